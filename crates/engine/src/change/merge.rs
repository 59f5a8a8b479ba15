//! Merges a draft into its twin, the stored claim that says the same. It adds a source, not a claim.

use atodds_core::{
    Result,
    records::{
        Action, Amendment, Attribution, Check, Claim, ClaimChange, ClaimId, ClaimStatus, Draft,
        Outcome, Pair, Proposal, Rule, Tension, TensionStatus,
    },
};

use super::{Change, inspect::Inspection};

impl Change<'_> {
    /// Picks the duplicate to merge into. A paraphrase that clashes where its twin does not is no
    /// duplicate.
    pub(super) fn twin(&self, found: &Inspection) -> Result<Option<Claim>> {
        let mut ranked: Vec<_> = found.duplicates.iter().collect();
        ranked.sort_by_key(|(claim, same_words)| {
            (
                !same_words,
                !claim.status.is_in_service(),
                !claim.is_confirmed(),
                !claim.is_protected(),
            )
        });
        for (twin, same_words) in ranked {
            let mut nothing_new = true;
            for clash in &found.clashes {
                if *same_words && clash.evidence.check != Check::Supersedes {
                    continue;
                }
                nothing_new &= self
                    .tx
                    .tension_between(Pair::new(twin.id, clash.with))?
                    .is_some();
            }
            if nothing_new {
                return Ok(Some(twin.clone()));
            }
        }
        Ok(None)
    }

    /// Adds the draft to its twin as another source. Returns the twin's id.
    pub(super) fn merge(
        &mut self,
        mut twin: Claim,
        draft: &Draft,
        confirmed: bool,
        replaced: &[ClaimId],
    ) -> Result<ClaimId> {
        let id = twin.id;
        let wording = (draft.text.trim() != twin.text).then(|| draft.text.trim().to_owned());
        let was_only_followed = twin.is_only_followed();
        twin.attribute(Attribution {
            wording,
            ..self.attribution(draft)
        });
        if was_only_followed && !twin.is_only_followed() {
            self.to_check.insert(id);
        }
        self.log(Action::on_claim(id, ClaimChange::Repeated), None)?;
        if confirmed {
            let before = twin.clone();
            draft.amend(&mut twin);
            for event in self.log_amendments(&before, &twin)? {
                self.tell(event, &[id], false)?;
            }
        }
        self.tx.update_claim(&twin)?;
        if !confirmed {
            self.pass_on_protection(id, draft)?;
        }
        let is_held_by_another = |tension: &Tension| {
            tension
                .hold
                .is_some_and(|hold| hold.claim == id && !replaced.contains(&hold.by))
        };
        if confirmed || !self.tx.tensions_of(id)?.iter().any(is_held_by_another) {
            for &old in replaced {
                self.supersede(old, id)?;
            }
        }
        if confirmed && self.due_status(&twin)? != ClaimStatus::Disputed {
            self.mark_confirmed(id)?;
        }
        self.take_side(id, draft, confirmed)?;
        Ok(id)
    }

    /// Puts the tensions that withhold the twin in the receipt. A person's words for one side of
    /// a dispute are filed as a proposal.
    fn take_side(&mut self, twin: ClaimId, draft: &Draft, confirmed: bool) -> Result<()> {
        for tension in self.tx.tensions_of(twin)? {
            let disputes =
                tension.status == TensionStatus::Open && tension.sides.other(twin).is_some();
            if disputes || tension.hold.is_some_and(|hold| hold.claim == twin) {
                self.trail.tensions.insert(tension.id);
            }
            if disputes && (confirmed || draft.relayed) {
                let outcome = if tension.sides.a == twin {
                    Outcome::AWins
                } else {
                    Outcome::BWins
                };
                let proposal =
                    Proposal::in_words(outcome, &draft.text, !confirmed, &self.by, self.now);
                self.file_proposal(tension, proposal)?;
            }
        }
        Ok(())
    }

    /// Gives a claim the protection that a draft which repeats it would have had as a new claim.
    pub(super) fn pass_on_protection(&mut self, id: ClaimId, draft: &Draft) -> Result<()> {
        let before = self.tx.claim(id)?;
        if before.is_confirmed() || before.status.has_ended() {
            return Ok(());
        }
        let mut claim = before.clone();
        if draft.relayed && !claim.is_protected() {
            claim.relayed = true;
            self.release(id, |rule| rule == Rule::AgentRank)?;
        }
        claim.layer = claim.layer.max(draft.layer.unwrap_or_default());
        if !self.log_amendments(&before, &claim)?.is_empty() {
            self.tx.update_claim(&claim)?;
        }
        if self.by.is_person() && claim.is_backed() {
            // These holds were made while only an agent stood behind it.
            self.release(id, |rule| {
                matches!(rule, Rule::AgentRank | Rule::OverLimit | Rule::HumanRetired)
            })?;
        }
        Ok(())
    }

    /// Logs each field that differs, and returns the numbers of the events.
    pub(super) fn log_amendments(&mut self, before: &Claim, after: &Claim) -> Result<Vec<u32>> {
        let mut events = Vec::new();
        for amendment in Amendment::between(before, after) {
            let (field, from, to) = amendment.describe();
            self.note_change(after.id, format!("{field} {from}"), format!("{field} {to}"));
            events.push(self.log(
                Action::on_claim(after.id, ClaimChange::Amended(amendment)),
                None,
            )?);
        }
        Ok(events)
    }
}
