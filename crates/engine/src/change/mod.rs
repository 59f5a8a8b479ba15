//! One act on a project, in one transaction: its claims, tensions and events commit together.

mod allowance;
mod audit;
mod capture;
mod catch_up;
mod checker;
mod claims;
mod enforce;
mod eraser;
mod expiry;
mod files;
mod flag;
mod inspect;
mod merge;
mod neighbours;
mod purge;
mod raise;
mod reading;
mod rejection;
mod remainder;
mod remember;
mod report;
mod resolve;
mod retired;
mod revisit;
mod staleness;
mod take_back;
mod trying;

use std::{
    cell::Cell,
    collections::{BTreeSet, HashSet},
};

use atodds_core::{
    Result, arbiter,
    records::{
        Action, By, Claim, ClaimChange, ClaimId, ClaimStatus, Pair, Tension, TensionChange,
        TensionId, TensionStatus, Timestamp,
    },
};
use atodds_detect::SkippedCheck;
use checker::Checker;

use crate::{
    Session,
    actors::person_behind,
    store::{Exemption, Tx},
    viewer::Viewer,
    views::{Changed, Done, Effects, SuspectNote},
};

pub use audit::FileLine;
pub use purge::Purge;
pub use reading::PacketQuery;
pub use report::{Report, ReportSide};
pub use resolve::RulingDraft;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Commit,
    DryRun,
}

/// The state of one try at an act.
struct Change<'a> {
    session: &'a Session<'a>,
    tx: &'a Tx<'a>,
    checker: &'a Checker<'a>,
    by: By,
    now: Timestamp,
    /// The first id that this act gives out: claims from here on are one batch.
    first_new_claim: u32,
    /// Claims whose status must be worked out again.
    outdated: BTreeSet<ClaimId>,
    /// Claims that must be checked whatever their status: new from a ruling, or newly confirmed.
    to_check: BTreeSet<ClaimId>,
    /// Pairs that this act has dealt with itself.
    exempt: HashSet<Pair>,
    /// The store is checking earlier writes again, with their powers.
    is_rechecking: bool,
    /// Claims have been checked before, so a missing model leaves none of them waiting.
    is_auditing: bool,
    /// How many suspects an audit has dropped in this act.
    dropped_suspects: usize,
    rulings_changed: Cell<bool>,
    /// An open tension has closed, so one that was over the agents' allowance may now fit.
    has_freed_allowance: Cell<bool>,
    trail: Trail,
}

/// What has happened since the last receipt.
#[derive(Default)]
struct Trail {
    tensions: BTreeSet<TensionId>,
    suspects: Vec<(ClaimId, ClaimId, f64)>,
    remainders: Vec<ClaimId>,
    changed: Vec<Changed>,
    skipped: Vec<SkippedCheck>,
}

impl<'a> Change<'a> {
    fn new(session: &'a Session<'a>, tx: &'a Tx<'a>, checker: &'a Checker<'a>) -> Result<Self> {
        Ok(Self {
            session,
            tx,
            checker,
            by: session.actor.by(),
            now: session.stamp(tx)?,
            first_new_claim: tx.counters()?.claims.saturating_add(1),
            outdated: BTreeSet::new(),
            to_check: BTreeSet::new(),
            exempt: HashSet::new(),
            is_rechecking: false,
            is_auditing: false,
            dropped_suspects: 0,
            rulings_changed: Cell::new(false),
            has_freed_allowance: Cell::new(false),
            trail: Trail::default(),
        })
    }

    /// Appends an event, and does what follows from its kind. Returns its number.
    fn log(&self, action: Action, reason: Option<&str>) -> Result<u32> {
        self.checker.require_wanted()?;
        let event = self
            .session
            .log_at(self.tx, self.now, action.clone(), reason)?;
        match action {
            Action::OnClaim {
                change: ClaimChange::Purged,
                ..
            } => self.rulings_changed.set(true),
            Action::OnTension { change, .. } => {
                if matches!(
                    change,
                    TensionChange::Resolved { .. }
                        | TensionChange::Reopened { .. }
                        | TensionChange::Deleted { .. }
                ) {
                    self.rulings_changed.set(true);
                }
                if change.earlier_status() == Some(TensionStatus::Open) {
                    self.has_freed_allowance.set(true);
                }
                if change.is_news() {
                    self.tx.post(event, self.session.engine.now())?;
                }
            }
            _ => {}
        }
        Ok(event)
    }

    fn start_rechecking(&mut self) -> Result<()> {
        self.is_rechecking = true;
        self.tx.allow(&Exemption::Rechecks)
    }

    /// Whether this act wrote the claim.
    fn is_new(&self, claim: ClaimId) -> bool {
        claim.0 >= self.first_new_claim
    }

    /// Whether the claim was served or disputed before this act, going by its stored status.
    fn was_in_service(&self, claim: &Claim) -> bool {
        claim.status.is_in_service() && !self.is_new(claim.id)
    }

    fn viewer(&self) -> Result<Viewer<'_>> {
        Viewer::new(self.tx, self.now)
    }

    fn note_change(&mut self, id: impl ToString, from: impl ToString, to: impl ToString) {
        let (id, from, to) = (id.to_string(), from.to_string(), to.to_string());
        let changed = &mut self.trail.changed;
        // Steps that follow on from each other are reported as one.
        let previous_step = changed
            .iter()
            .position(|step| step.id == id && step.to == from);
        match previous_step {
            Some(at) if changed[at].from == to => {
                changed.remove(at);
            }
            Some(at) => changed[at].to = to,
            None => changed.push(Changed { id, from, to }),
        }
    }

    /// Saves a claim whose status has changed, with its event. `ruling` is the tension that caused it.
    fn move_claim(
        &mut self,
        claim: &mut Claim,
        to: ClaimStatus,
        ruling: Option<TensionId>,
        reason: Option<&str>,
    ) -> Result<u32> {
        let from = std::mem::replace(&mut claim.status, to);
        self.tx.update_claim(claim)?;
        self.note_change(claim.id, from, to);
        let change = ClaimChange::StatusChanged {
            from,
            to,
            successor: claim.superseded_by,
            ruling,
        };
        self.log(Action::on_claim(claim.id, change), reason)
    }

    /// Saves a tension whose status or hold has changed, with its event.
    fn move_tension(
        &mut self,
        tension: &Tension,
        change: TensionChange,
        reason: Option<&str>,
    ) -> Result<u32> {
        self.tx.save_tension(tension)?;
        self.tx.withdraw_notices(tension.id)?;
        self.mark_outdated(tension);
        if let Some(from) = change.earlier_status()
            && from != tension.status
        {
            self.note_change(tension.id, from, tension.status);
        }
        self.log(Action::on_tension(tension, change), reason)
    }

    /// Saves a tension that the arbiter has decided, and puts it in the receipt.
    fn raise(&mut self, tension: &Tension, from: Option<TensionStatus>) -> Result<u32> {
        self.trail.tensions.insert(tension.id);
        let change = TensionChange::Raised {
            from,
            to: tension.status,
            rule: tension.rule,
        };
        self.move_tension(tension, change, None)
    }

    fn mark_outdated(&mut self, tension: &Tension) {
        let resolutions = tension
            .resolution
            .iter()
            .chain(&tension.earlier_resolutions);
        let written = resolutions
            .flat_map(|ruling| ruling.pattern_claim.into_iter().chain(ruling.merged_claim));
        self.outdated
            .extend(tension.sides.both().into_iter().chain(written));
    }

    /// The status that the claim's tensions give it now, which may not be saved yet.
    fn due_status(&self, claim: &Claim) -> Result<ClaimStatus> {
        Ok(arbiter::status(claim, &self.tx.tensions_bearing_on(claim)?))
    }

    /// Works out every status that may have changed. What is about to be served is checked first.
    fn update_statuses(&mut self) -> Result<()> {
        while let Some(id) = self.to_check.first().or(self.outdated.first()).copied() {
            let mut claim = self.tx.claim(id)?;
            let coming_back = claim.status != ClaimStatus::Active
                && self.due_status(&claim)? == ClaimStatus::Active;
            if (self.to_check.remove(&id) || coming_back) && !claim.status.has_ended() {
                self.recheck(&claim)?;
            }
            self.outdated.remove(&id);
            let due = self.due_status(&claim)?;
            if due != claim.status {
                let was_held = claim.status == ClaimStatus::Held;
                self.move_claim(&mut claim, due, None, None)?;
                if due == ClaimStatus::Held {
                    self.keep_rest_of_held(&claim)?;
                } else if was_held {
                    self.end_rest(id, Some(id))?;
                }
            }
        }
        Ok(())
    }

    /// Brings statuses up to date, and returns what has happened since the last call.
    fn effects(&mut self) -> Result<Effects> {
        self.update_statuses()?;
        if self.has_freed_allowance.take() {
            self.open_waiting()?;
            self.update_statuses()?;
        }
        let trail = std::mem::take(&mut self.trail);
        let viewer = self.viewer()?;
        let suspect = |(with, claim, score)| {
            Ok(SuspectNote {
                claim: viewer.claim_by_id(claim)?,
                with,
                score,
            })
        };
        Ok(Effects {
            tensions: trail
                .tensions
                .into_iter()
                .map(|id| viewer.tension(self.tx.tension(id)?))
                .collect::<Result<_>>()?,
            suspects: trail
                .suspects
                .into_iter()
                .map(suspect)
                .collect::<Result<_>>()?,
            remainders: viewer.claims(&trail.remainders)?,
            changed: trail.changed,
            skipped_checks: trail.skipped,
        })
    }

    /// Finishes the act, and returns its subject together with its effects.
    fn done<T>(&mut self, subject: impl FnOnce(&Viewer) -> Result<T>) -> Result<Done<T>> {
        let effects = self.effects()?;
        Ok(Done {
            subject: subject(&self.viewer()?)?,
            effects,
        })
    }

    /// Puts an event in the inbox of the person behind each claim.
    fn tell(&self, event: u32, claims: &[ClaimId], even_the_caller: bool) -> Result<()> {
        for &id in claims {
            let person = person_behind(self.tx, &self.tx.claim(id)?)?;
            if let Some(person) = person
                && (even_the_caller || person != self.by.name)
            {
                self.tx.notify(&person, event)?;
            }
        }
        Ok(())
    }
}
