//! Checks a whole project again, a few claims to a transaction, so that it can stop anywhere.
//!
//! Each check has the powers of the write that it repeats, and it only ever raises: no path here ends a claim or a tension.

mod findings;

use atodds_core::{
    Result, limits,
    records::{Action, Check, ClaimId, TensionChange, after_seconds},
    secrets,
};
use atodds_detect::SkippedCheck;

use super::{Change, Mode, inspect::Inspection};
use crate::{
    Engine, Session,
    audit_ledger::{Checks, LEASE_SECONDS, Ledger, Run, StoredFinding},
    reading_ledger::ReadingLedger,
    store::{ClaimFilter, EventFilter},
    viewer::Viewer,
    views::{Audit, AuditSummary, FoundKind},
};

pub use findings::FileLine;

const CLAIMS_PER_STEP: usize = 16;
/// Each list in a report is cut to this length.
const MAX_LISTED: usize = 200;
const PLACE_CHARS: usize = 4_200;

impl Session<'_> {
    /// Makes one step, and finishes if it was the last. `restart` forgets what was checked before.
    /// `lines` are those of the project's instruction files, if the caller can see them.
    pub fn audit(&self, restart: bool, lines: Option<&[FileLine]>) -> Result<Audit> {
        self.require_writer()?;
        for line in lines.unwrap_or_default() {
            limits::check_text("place", &line.place, PLACE_CHARS)?;
            secrets::screen_name("place", &line.place)?;
        }
        let (checks, skipped_checks) = self.prepare_checks(restart)?;
        let was_last_step = self.change(Mode::Commit, &[], |change| {
            change.audit_step(&checks, restart)
        })?;
        if was_last_step {
            let (findings, digest) = self.findings(lines)?;
            self.finish_audit(findings, digest)?;
        } else {
            crate::store::give_way();
        }
        Ok(Audit {
            skipped_checks,
            ..self.last_audit()?
        })
    }

    /// Loads the models if there is anything to check. Without them, the rules run alone.
    fn prepare_checks(&self, restart: bool) -> Result<(Checks, Vec<SkippedCheck>)> {
        let detector = &self.engine.detector;
        let checks = Checks {
            models: Some(detector.checks_id()),
            by_person: self.actor.by().is_person(),
        };
        let has_work = self.read(|viewer| {
            let ledger = Ledger::read(viewer.tx)?;
            Ok(ledger.is_running || ledger.checked_through(&checks) < viewer.tx.counters()?.claims)
        })?;
        if restart || has_work {
            if let Err(missing) = detector.load_models() {
                return Ok((
                    Checks {
                        models: None,
                        ..checks
                    },
                    vec![missing],
                ));
            }
            self.embed_missing(self.write_access())?;
        }
        Ok((checks, Vec::new()))
    }

    /// Returns the findings, and the hash of the lines that they stand for. Lines are searched again
    /// only if they or the rulings have changed.
    fn findings(&self, lines: Option<&[FileLine]>) -> Result<(Vec<StoredFinding>, String)> {
        let (ledger, mut found, losers) = self.read(|viewer| {
            let tx = viewer.tx;
            Ok((
                Ledger::read(tx)?,
                findings::in_store(tx)?,
                findings::losers(tx)?,
            ))
        })?;
        if let Some(lines) = lines {
            let digest = findings::digest(lines, &losers);
            if digest != ledger.files_digest {
                found.extend(findings::in_files(&self.engine.detector, lines, &losers));
                return Ok((found, digest));
            }
        }
        let still_holds = |finding: &StoredFinding| {
            finding.place.is_some()
                && losers
                    .iter()
                    .any(|loser| finding.claims.first() == Some(&loser.id))
        };
        found.extend(ledger.findings.into_iter().filter(still_holds));
        Ok((found, ledger.files_digest))
    }

    fn finish_audit(&self, mut findings: Vec<StoredFinding>, files_digest: String) -> Result<()> {
        let tx = self.begin(self.write_access())?;
        let mut ledger = Ledger::read(&tx)?;
        // Another caller may have finished it, or started a new one.
        let Some(mut run) = ledger
            .runs
            .pop_if(|run| ledger.is_running && run.has_no_claim_left())
        else {
            return Ok(());
        };
        let count = |kind| {
            findings
                .iter()
                .filter(|finding| finding.kind == kind)
                .count()
        };
        ledger.last = Some(AuditSummary {
            finished_at: self.engine.now(),
            by: self.actor.by(),
            checked: run.checked,
            tensions: run.raised.len(),
            suspects: run.suspects,
            duplications: count(FoundKind::Duplication),
            weak_placements: count(FoundKind::WeakPlacement),
            relapses: count(FoundKind::Relapse),
        });
        findings.sort_by_key(|finding| finding.kind);
        findings.truncate(MAX_LISTED);
        run.raised.truncate(MAX_LISTED);
        ledger.finished.retain(|(checks, _)| *checks != run.checks);
        ledger.finished.push((run.checks, run.highest));
        Ledger {
            is_running: false,
            raised: run.raised,
            findings,
            files_digest,
            leased_until: None,
            ..ledger
        }
        .save(&tx)?;
        // An audit is of the whole project, so the reader now goes back to the first claim.
        if self.engine.detector.reader.is_some() {
            let mut reading = ReadingLedger::read(&tx)?;
            reading.floor = Some(0);
            reading.save(&tx)?;
        }
        tx.commit()
    }

    /// Returns true if the scheduled audit is due. Of all callers that ask, only one is told so.
    pub fn take_due_audit(&self) -> Result<bool> {
        // Most callers find nothing due, and so never wait for the write lock.
        let is_due = |viewer: &Viewer| Ledger::read(viewer.tx)?.is_due(viewer.tx, viewer.now);
        if self.require_writer().is_err() || !self.read(is_due)? {
            return Ok(false);
        }
        let (tx, now) = (self.begin(self.write_access())?, self.engine.now());
        let mut ledger = Ledger::read(&tx)?;
        if !ledger.is_due(&tx, now)? {
            return Ok(false);
        }
        ledger.leased_until = Some(after_seconds(now, LEASE_SECONDS));
        ledger.save(&tx)?;
        tx.commit()?;
        Ok(true)
    }
}

impl Change<'_> {
    /// Checks the next few claims, and returns whether none is left.
    fn audit_step(&mut self, checks: &Checks, restart: bool) -> Result<bool> {
        // The project may have been deleted since the last step, and must then get no new rows.
        if !self.tx.project_exists()? {
            return Ok(false);
        }
        let mut ledger = Ledger::read(self.tx)?;
        if restart {
            ledger.finished.clear();
            ledger.runs.clear();
        }
        let mut run = ledger.take_run(checks, self.tx.counters()?.claims);
        self.audit_next_claims(&mut run)?;
        let is_last = run.has_no_claim_left();
        ledger.runs.push(run);
        ledger.is_running = true;
        ledger.leased_until = Some(after_seconds(self.session.engine.now(), LEASE_SECONDS));
        ledger.save(self.tx)?;
        Ok(is_last)
    }

    fn audit_next_claims(&mut self, run: &mut Run) -> Result<()> {
        let filter = ClaimFilter {
            before: Some(ClaimId(run.before)),
            ..ClaimFilter::default()
        };
        let mut ids = self.tx.claim_ids_where(&filter, CLAIMS_PER_STEP)?;
        ids.retain(|id| id.0 > run.lowest);
        let suspects_before = self.tx.count_suspects()?;
        self.is_auditing = true;
        self.start_rechecking()?;
        self.open_waiting()?;
        self.update_statuses()?;
        for &id in &ids {
            if self.tx.claim(id)?.status.is_in_service() {
                self.exempt_deleted_pairs(id)?;
                self.to_check.insert(id);
                self.update_statuses()?;
                run.checked += 1;
            }
        }
        run.before = ids.last().map_or(run.lowest + 1, |id| id.0);
        run.raised.extend(std::mem::take(&mut self.trail.tensions));
        run.suspects +=
            (self.tx.count_suspects()? + self.dropped_suspects).saturating_sub(suspects_before);
        Ok(())
    }

    /// Drops the suspects that an earlier judge listed against older claims and today's does not.
    /// What a reader or a person said of a pair is not the judge's to take back.
    pub(super) fn drop_outdated_suspects(
        &mut self,
        claim: ClaimId,
        found: &Inspection,
    ) -> Result<()> {
        if found.incomplete || !self.session.engine.detector.has_trained_judge() {
            return Ok(());
        }
        for suspect in self.tx.suspects_against_older(claim)? {
            let is_listed = found
                .suspects
                .iter()
                .chain(&found.clashes)
                .any(|clash| clash.with == suspect.sides.a);
            let is_vouched_for = suspect.review.is_some_and(|review| review.conflict)
                || matches!(
                    suspect.evidence.check,
                    Check::Reported | Check::Reader | Check::SecondOpinion
                );
            if !is_listed && !is_vouched_for {
                self.tx.delete_suspect(suspect.sides)?;
                self.dropped_suspects += 1;
            }
        }
        Ok(())
    }

    pub(super) fn forget_audited_places(&self, is_purged: impl Fn(&str) -> bool) -> Result<()> {
        let mut ledger = Ledger::read(self.tx)?;
        ledger
            .findings
            .retain(|finding| !finding.place.as_deref().is_some_and(&is_purged));
        ledger.save(self.tx)
    }

    /// Exempts the pairs whose tension a person deleted, so that no audit raises it again.
    pub(super) fn exempt_deleted_pairs(&mut self, claim: ClaimId) -> Result<()> {
        let events = self.tx.events(&EventFilter {
            claim: Some(claim),
            ..EventFilter::default()
        })?;
        for event in events {
            if let Action::OnTension {
                sides,
                change: TensionChange::Deleted { .. },
                ..
            } = event.action
            {
                self.exempt.insert(sides);
            }
        }
        Ok(())
    }
}

impl Engine {
    /// Runs the audit of each project that is due. Returns their keys.
    pub fn run_due_audits(&self) -> Result<Vec<String>> {
        self.in_each_project(|session| {
            let is_due = session.take_due_audit()?;
            while is_due && !session.audit(false, None)?.done {}
            Ok(is_due)
        })
    }
}
