//! Takes clashes to the arbiter, and records what it decides.

use atodds_core::{
    Result,
    arbiter::{self, Arriving, Basis, Conflict, Decision},
    context::tension_line,
    limits,
    records::{
        Action, By, Check, Claim, ClaimId, ClaimStatus, Pair, Rule, Suspect, Tension, TensionId,
        TensionStatus,
    },
};
use atodds_detect::{
    impact, question,
    recommendation::tension_type,
    rules::{announces_change, is_proof},
};

use super::{
    Change, Report,
    inspect::{Clash, Inspection},
    remainder::is_entangled,
};

/// A tension as it would be recorded, and the arbiter's decision on it.
pub struct Arbitrated {
    tension: Tension,
    /// Its status so far, if the pair has had a tension before.
    was: Option<TensionStatus>,
    existing: ClaimId,
    decision: Decision,
    raised_by: By,
}

/// A clash that is ready for the arbiter.
struct Case {
    existing: Claim,
    tension: Tension,
    /// The tension's status so far, if the pair has had one before.
    was: Option<TensionStatus>,
    basis: Basis,
}

impl Change<'_> {
    /// Checks a stored claim that is about to be served or confirmed.
    pub(super) fn recheck(&mut self, claim: &Claim) -> Result<()> {
        let mut found = self.inspect(claim)?;
        // Conflicts that lay dormant while a side was held or ended come back with it.
        for tension in self.tx.tensions_of(claim.id)? {
            if let Some(other) = tension.sides.other(claim.id)
                && is_dormant(&tension)
            {
                found.add_clash(Clash::new(other, tension.evidence));
            }
        }
        for clash in &mut found.clashes {
            clash.basis = self.basis_of(claim, clash.evidence.check, found.incomplete);
        }
        if let Some(restated) = found.retired.take()
            && (!self.was_in_service(claim)
                || self.basis_of(claim, restated.evidence.check, false) == Basis::Recheck)
        {
            self.hold_restatement(claim, &restated)?;
        }
        if self.is_auditing {
            self.drop_outdated_suspects(claim.id, &found)?;
        }
        let judged = self.arbitrate(claim, &found.clashes, None)?;
        self.record(claim, judged, found)
    }

    /// The caller chooses its own reader, and can switch off the judge that would veto a rule. So a
    /// later check is the store's own only where neither had a say.
    fn basis_of(&self, claim: &Claim, check: Check, lacks_judge: bool) -> Basis {
        let is_callers_word = matches!(
            check,
            Check::SecondOpinion | Check::Reader | Check::Reported
        ) || (lacks_judge && !is_proof(check));
        if self.is_rechecking && !is_callers_word {
            Basis::Recheck
        } else if self.is_rechecking && self.was_in_service(claim) {
            Basis::Hearsay
        } else {
            Basis::OwnAct
        }
    }

    /// Asks the arbiter about each clash. Nothing is recorded yet.
    pub(super) fn arbitrate(
        &self,
        arriving: &Claim,
        clashes: &[Clash],
        report: Option<&Report>,
    ) -> Result<Vec<Arbitrated>> {
        let was_in_service = self.was_in_service(arriving);
        let arriving = Claim {
            status: self.due_status(arriving)?,
            ..arriving.clone()
        };
        let mut cases: Vec<Case> = Vec::new();
        for clash in clashes {
            cases.extend(self.case_for(&arriving, clash, report)?);
        }
        if cases.is_empty() {
            return Ok(Vec::new());
        }

        let announces_change = announces_change(&arriving.text);
        let conflicts: Vec<Conflict> = cases
            .iter()
            .map(|case| {
                let (existing, tension) = (&case.existing, &case.tension);
                Conflict {
                    existing,
                    basis: case.basis,
                    impact: tension.impact,
                    announces_change,
                    relapse: tension.relapse_of.is_some(),
                    same_batch: [existing, &arriving]
                        .iter()
                        .all(|claim| self.is_new(claim.rest_of.unwrap_or(claim.id))),
                    existing_is_entangled: is_entangled(existing, tension, &arriving),
                    arriving_is_entangled: is_entangled(&arriving, tension, existing),
                    reported: report.is_some(),
                    rendered_chars: tension_line(tension, existing, &arriving).chars().count(),
                }
            })
            .collect();
        let decisions = arbiter::arbitrate(
            Arriving {
                claim: &arriving,
                was_in_service,
            },
            &conflicts,
            self.cause()?,
        );
        let judged = cases.into_iter().zip(decisions);
        Ok(judged
            .map(|(case, decision)| Arbitrated {
                raised_by: self.raiser(case.basis, [&case.existing, &arriving]),
                tension: case.tension,
                was: case.was,
                existing: case.existing.id,
                decision,
            })
            .collect())
    }

    /// Returns no case if the other claim is out of play, or the pair has a tension that is not
    /// dormant.
    fn case_for(
        &self,
        arriving: &Claim,
        clash: &Clash,
        report: Option<&Report>,
    ) -> Result<Option<Case>> {
        let stored = self.tx.claim(clash.with)?;
        let existing = Claim {
            status: self.due_status(&stored)?,
            ..stored
        };
        let earlier = self
            .tx
            .tension_between(Pair::new(arriving.id, existing.id))?;
        // The offline check would not find a reader's conflict again when a held claim comes back.
        let is_said =
            report.is_some() || (earlier.is_none() && clash.evidence.check == Check::Reader);
        let is_in_play =
            existing.status.is_in_service() || (is_said && existing.status == ClaimStatus::Held);
        let is_undecided = earlier.as_ref().is_none_or(is_dormant);
        if !is_in_play || !is_undecided {
            return Ok(None);
        }
        let evidence = earlier
            .as_ref()
            .map_or(&clash.evidence, |tension| &tension.evidence);
        let (older, newer) = if existing.id < arriving.id {
            (&existing, arriving)
        } else {
            (arriving, &existing)
        };
        let has_expired = older.has_expired_in(evidence.fact_a, self.now)
            || newer.has_expired_in(evidence.fact_b, self.now);
        if has_expired && report.is_none() {
            return Ok(None);
        }
        let was = earlier.as_ref().map(|tension| tension.status);
        let tension = match earlier {
            Some(earlier) => earlier,
            None => self.draft_tension(arriving, &existing, clash)?,
        };
        Ok(Some(Case {
            existing,
            tension,
            was,
            basis: clash.basis,
        }))
    }

    /// Says who raised a tension. What a later check finds between two backed claims counts as
    /// raised by the person who wrote them.
    fn raiser(&self, basis: Basis, mut sides: [&Claim; 2]) -> By {
        sides.sort_by_key(|side| std::cmp::Reverse(side.id));
        let authors = sides.map(|side| side.confirmed_by.as_ref().unwrap_or(&side.asserted_by));
        let is_between_people =
            basis == Basis::Recheck && sides.iter().all(|side| side.is_backed());
        let person = authors
            .into_iter()
            .find(|author| is_between_people && author.is_person());
        person.unwrap_or(&self.by).clone()
    }

    pub(super) fn draft_tension(
        &self,
        arriving: &Claim,
        existing: &Claim,
        clash: &Clash,
    ) -> Result<Tension> {
        let (a, b) = if existing.id < arriving.id {
            (existing, arriving)
        } else {
            (arriving, existing)
        };
        Ok(Tension {
            // This id only serves to measure its line. The real one is given when it is recorded.
            id: TensionId(self.tx.counters()?.tensions.saturating_add(1)),
            sides: Pair::new(a.id, b.id),
            actionable_question: clash
                .question
                .clone()
                .unwrap_or_else(|| question::ask(&a.text, &b.text, &clash.evidence)),
            kind: tension_type(&a.into(), &b.into()),
            impact: clash
                .impact
                .unwrap_or_else(|| impact::rate(&a.text, &b.text)),
            status: TensionStatus::Open,
            rule: Rule::Reported,
            evidence: clash.evidence.clone(),
            detected_at: self.now,
            raised_by: self.by.clone(),
            hold: None,
            relapse_of: clash.relapse_of,
            mooted_by: None,
            remainder: None,
            proposals: Vec::new(),
            resolution: None,
            earlier_resolutions: Vec::new(),
        })
    }

    /// Records the decisions, then the suspects, and whether the check must be repeated.
    pub(super) fn record(
        &mut self,
        claim: &Claim,
        judged: Vec<Arbitrated>,
        mut found: Inspection,
    ) -> Result<()> {
        self.record_decisions(claim.id, judged)?;
        found
            .suspects
            .sort_by(|a, b| b.evidence.score.total_cmp(&a.evidence.score));
        let mut room = limits::SUSPECTS_PER_WRITE;
        for suspect in found.suspects {
            let is_new = self
                .tx
                .tension_between(Pair::new(claim.id, suspect.with))?
                .is_none();
            if room > 0 && is_new && self.tx.claim(suspect.with)?.status.is_in_service() {
                self.record_suspect(claim.id, suspect)?;
                room -= 1;
            }
        }
        let duplicates = found
            .duplicates
            .iter()
            .map(|(twin, _)| twin.id)
            .chain(found.restated);
        for other in duplicates {
            self.tx.add_duplicate(Pair::new(claim.id, other))?;
        }
        if found.incomplete && self.is_auditing {
            Ok(())
        } else {
            self.tx.set_unchecked(claim.id, found.incomplete)
        }
    }

    pub(super) fn record_decisions(
        &mut self,
        arriving: ClaimId,
        judged: Vec<Arbitrated>,
    ) -> Result<()> {
        for Arbitrated {
            mut tension,
            was,
            existing,
            decision,
            raised_by,
        } in judged
        {
            let before = (tension.status, tension.rule, tension.hold);
            (tension.status, tension.rule, tension.hold) = match decision {
                Decision::Open(rule) => (TensionStatus::Open, rule, None),
                Decision::Noted(rule, hold) => (TensionStatus::Noted, rule, hold),
                Decision::Suspect => {
                    if was.is_none() {
                        self.record_suspect(arriving, Clash::new(existing, tension.evidence))?;
                    }
                    continue;
                }
            };
            if was.is_none() {
                tension.id = TensionId(self.tx.next_id(|counters| &mut counters.tensions)?);
            } else if before == (tension.status, tension.rule, tension.hold) {
                continue;
            }
            (tension.raised_by, tension.mooted_by) = (raised_by, None);
            let event = self.raise(&tension, was)?;
            self.tx.delete_suspect(Pair::new(arriving, existing))?;
            match (tension.status, tension.hold) {
                (TensionStatus::Open, _) => self.tell(event, &tension.sides.both(), true)?,
                (_, Some(hold)) if tension.rule == Rule::HumanStands => {
                    self.tell(event, &[hold.by], false)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn record_suspect(&mut self, arriving: ClaimId, clash: Clash) -> Result<()> {
        let sides = Pair::new(arriving, clash.with);
        self.trail
            .suspects
            .push((arriving, clash.with, clash.evidence.score));
        let evidence = clash.evidence;
        match self.tx.suspect(sides)? {
            None => {
                self.tx
                    .save_suspect(&Suspect::new(sides, evidence, self.now))?;
                self.log(Action::SuspectNoted { sides }, None)?;
            }
            // A reader's reason helps whoever looks at the pair.
            Some(known) if known.evidence.reason.is_none() && evidence.reason.is_some() => {
                self.tx.save_suspect(&Suspect { evidence, ..known })?;
            }
            Some(_) => {}
        }
        Ok(())
    }
}

/// Whether this is a known conflict that no rule and no person has decided.
fn is_dormant(tension: &Tension) -> bool {
    matches!(tension.status, TensionStatus::Noted | TensionStatus::Moot) && tension.hold.is_none()
}
