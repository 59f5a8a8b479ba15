//! The write path: screen, detect, then merge or store and arbitrate.

use atodds_core::{
    Error, Result, limits,
    records::{
        Action, Attribution, Check, Claim, ClaimChange, ClaimId, ClaimStatus, Draft, Evidence,
        Layer, Pair, Tension, TensionStatus,
    },
};

use super::{
    Change, Mode,
    claims::{require_live, why_no_agent_ends},
    expiry::{given_end, with_end_from_text},
    inspect::{Clash, Inspection},
    rejection::rejection,
};
use crate::{
    Session,
    views::{Effects, Receipt, Related, WriteOutcome},
};

impl Session<'_> {
    /// Writes a checkpoint. Its drafts are checked against the store and each other, and are
    /// committed together.
    pub fn remember(&self, drafts: &[Draft]) -> Result<Vec<Receipt>> {
        self.write_all(Mode::Commit, drafts)
    }

    /// Returns the receipts that [`Self::remember`] would give, with nothing written.
    pub fn check(&self, drafts: &[Draft]) -> Result<Vec<Receipt>> {
        self.write_all(Mode::DryRun, drafts)
    }

    fn write_all(&self, mode: Mode, drafts: &[Draft]) -> Result<Vec<Receipt>> {
        limits::check_count(
            "claims in one checkpoint",
            drafts.len(),
            limits::CHECKPOINT_ITEMS,
        )?;
        let confirmed = self.actor.by().is_person();
        let located = |index: usize| {
            move |error: Error| {
                if drafts.len() > 1 {
                    error.at(format!("claim {}", index + 1))
                } else {
                    error
                }
            }
        };
        for (index, draft) in drafts.iter().enumerate() {
            self.check_draft(draft).map_err(located(index))?;
        }
        let storable = drafts.iter().filter(|draft| rejection(draft).is_none());
        let texts: Vec<&str> = storable.map(|draft| draft.text.trim()).collect();
        self.change(mode, &texts, |change| {
            let write = |(index, draft)| change.remember(draft, confirmed).map_err(located(index));
            drafts.iter().enumerate().map(write).collect()
        })
    }

    pub(super) fn check_draft(&self, draft: &Draft) -> Result<()> {
        draft.validate()?;
        if let Some(layer) = draft.layer.filter(|layer| *layer > Layer::Memory) {
            self.person(&format!("put a claim in the `{layer}` layer"))?;
        }
        if draft.allow_secret {
            self.person("store what looks like a secret")?;
        }
        Ok(())
    }
}

/// Where a text ended up.
struct Admitted {
    claim: ClaimId,
    merged: bool,
    /// The claims that may be about the same thing, the likeliest first.
    related: Vec<ClaimId>,
}

impl Change<'_> {
    pub(super) fn remember(&mut self, draft: &Draft, confirmed: bool) -> Result<Receipt> {
        if let Some(reason) = self.rejection(draft, confirmed)? {
            return Ok(Receipt {
                outcome: WriteOutcome::Rejected,
                claim: None,
                reason: Some(reason),
                related: Vec::new(),
                effects: Effects::default(),
            });
        }
        let Admitted {
            claim,
            merged,
            related,
        } = self.admit(draft, confirmed)?;
        let mut effects = self.effects()?;
        let claim = self.viewer()?.claim_by_id(claim)?;
        let outcome = if merged {
            WriteOutcome::Merged
        } else {
            match claim.record.status {
                ClaimStatus::Disputed => WriteOutcome::Disputed,
                ClaimStatus::Held => WriteOutcome::Held,
                _ => WriteOutcome::Stored,
            }
        };
        // The outcome says where a new claim landed; it had no status before.
        if !merged {
            let id = claim.record.id.to_string();
            effects.changed.retain(|changed| changed.id != id);
        }
        let related = self.related(claim.record.id, &related)?;
        Ok(Receipt {
            outcome,
            claim: Some(claim),
            reason: None,
            related,
            effects,
        })
    }

    /// Returns the candidates that are served now and have no tension with the claim.
    fn related(&self, claim: ClaimId, candidates: &[ClaimId]) -> Result<Vec<Related>> {
        let mut related = Vec::new();
        for other in self.viewer()?.claims(candidates)? {
            let is_wanted = related.len() < limits::RELATED_PER_WRITE
                && other.record.status == ClaimStatus::Active
                && !other.expired
                && (self.session.said_in.is_none()
                    || self.session.is_for_here(&self.tx.claim(other.record.id)?));
            if is_wanted
                && self
                    .tx
                    .tension_between(Pair::new(claim, other.record.id))?
                    .is_none()
            {
                related.push(Related { claim: other });
            }
        }
        Ok(related)
    }

    pub(super) fn next_claim_id(&self) -> Result<ClaimId> {
        Ok(ClaimId(self.tx.counters()?.claims.saturating_add(1)))
    }

    pub(super) fn next_claim(&self, draft: &Draft, confirmed: bool) -> Result<Claim> {
        let claim = draft.to_claim(self.next_claim_id()?, &self.by, confirmed, self.now);
        let sources = vec![self.attribution(draft)];
        Ok(with_end_from_text(Claim { sources, ..claim }, draft))
    }

    pub(super) fn attribution(&self, draft: &Draft) -> Attribution {
        Attribution {
            said_in: self.session.said_in.clone(),
            ..draft.attribution(&self.by, self.now)
        }
    }

    /// Checks a draft, and merges it into its twin or stores it as a new claim.
    fn admit(&mut self, given: &Draft, confirmed: bool) -> Result<Admitted> {
        let predecessor = given.supersedes.map(|id| self.tx.claim(id)).transpose()?;
        let draft = match &predecessor {
            Some(predecessor) => given.succeeding(predecessor, confirmed),
            None => given.clone(),
        };
        let mut claim = self.next_claim(&draft, confirmed)?;
        if let Some(predecessor) = &predecessor {
            if !draft.starts_afresh {
                claim.expires_at = claim.expires_at.or(given_end(predecessor, self.now));
            }
            if draft.keeps_rulings
                && claim.confirmed_by.is_some()
                && claim.confirmed_by == predecessor.confirmed_by
            {
                let upheld = predecessor.notes.iter().filter(|note| note.upholds());
                claim.notes = upheld.cloned().collect();
            }
        }
        let mut found = self.inspect(&claim)?;

        // The draft may replace two claims: the one that it names, and its twin.
        let mut replaced: Vec<ClaimId> = Vec::new();
        if let Some(predecessor) = predecessor {
            if claim.layer == Layer::Enforced {
                claim.enforcement.clone_from(&predecessor.enforcement);
            }
            replaced.extend(self.claim_to_replace(predecessor, confirmed, &mut found)?);
        }
        if draft.origin.is_none() && !confirmed {
            found
                .duplicates
                .retain(|(twin, _)| !would_be_lost_in(twin, &draft));
        }
        if let Some(twin) = self.twin(&found)? {
            let twin_tensions = self.tensions_outlasting(twin.id, &replaced)?;
            if !replaces_twin(confirmed, &twin, &twin_tensions) {
                return Ok(Admitted {
                    claim: self.merge(twin, given, confirmed, &replaced)?,
                    merged: true,
                    related: Vec::new(),
                });
            }
            inherit_fields(&mut claim, &twin, &draft);
            inherit_clashes(&mut found, twin.id, &twin_tensions);
            replaced.push(twin.id);
        }

        let related = std::mem::take(&mut found.related);
        self.store(&claim, found, &replaced)?;
        Ok(Admitted {
            claim: claim.id,
            merged: false,
            related,
        })
    }

    /// Returns the claim's tensions, except those with a claim that is being replaced.
    fn tensions_outlasting(&self, claim: ClaimId, replaced: &[ClaimId]) -> Result<Vec<Tension>> {
        let mut tensions = self.tx.tensions_of(claim)?;
        tensions.retain(|tension| {
            tension
                .sides
                .other(claim)
                .is_some_and(|other| !replaced.contains(&other))
        });
        Ok(tensions)
    }

    /// Stores a new claim with what the arbiter decides. A claim that is held replaces nothing.
    fn store(&mut self, claim: &Claim, found: Inspection, replaced: &[ClaimId]) -> Result<()> {
        self.insert(claim)?;
        if let Some(restated) = &found.retired {
            self.hold_restatement(claim, restated)?;
        }
        let decided = self.arbitrate(claim, &found.clashes, None)?;
        self.record(claim, decided, found)?;
        if self.due_status(claim)? != ClaimStatus::Held {
            for &old in replaced {
                self.supersede(old, claim.id)?;
            }
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, claim: &Claim) -> Result<()> {
        self.tx.next_id(|counters| &mut counters.claims)?;
        self.tx.add_claim(claim)?;
        if let Some(model) = self.checker.model() {
            self.tx.add_vectors(
                &model,
                claim.id,
                &self.checker.subject(self.tx, claim)?.vectors(),
            )?;
        }
        let change = ClaimChange::Asserted {
            status: claim.status,
            confirmed: claim.is_confirmed(),
            ruling: claim.made_by_ruling,
        };
        self.log(Action::on_claim(claim.id, change), None)?;
        Ok(())
    }

    /// Returns the claim that `supersedes` may end, and takes it out of `found`. If another person
    /// confirmed that claim, it is not replaced, and a clash is added instead.
    fn claim_to_replace(
        &self,
        old: Claim,
        confirmed: bool,
        found: &mut Inspection,
    ) -> Result<Option<ClaimId>> {
        let id = old.id;
        require_live(&old)?;
        if !confirmed && let Some(protection) = why_no_agent_ends(&old) {
            return Err(Error::forbidden(format!(
                "only a person's confirmed claim can replace {id}: {protection}"
            ))
            .hint("write the claim without `supersedes`, and any conflict is put to a person"));
        }
        if let Some(other) = &old.confirmed_by
            && *other != self.by
        {
            if !old.status.is_in_service() {
                return Err(Error::forbidden(format!(
                    "{id} is `{}`'s, and is not served as it is",
                    other.name
                ))
                .hint("write the claim without `supersedes`"));
            }
            if found.duplicates.iter().all(|(twin, _)| twin.id != id) {
                found.add_clash(Clash::new(id, Evidence::certain(Check::Supersedes)));
            }
            return Ok(None);
        }
        found.forget(id);
        for rest in self.rests_ending_with(id)? {
            found.clashes.retain(|clash| clash.with != rest);
            found.suspects.retain(|suspect| suspect.with != rest);
        }
        Ok(Some(id))
    }
}

/// What merges into a line is served only where the line is, which may be nowhere, or one branch.
fn would_be_lost_in(twin: &Claim, draft: &Draft) -> bool {
    twin.status.is_in_service()
        && (twin.has_left_its_files() || (draft.relayed && twin.is_only_followed()))
}

/// Whether a draft takes its twin's place instead of merging into it. A person's words replace an
/// agent's, unless that would close a dispute or shed a ruling.
fn replaces_twin(confirmed: bool, twin: &Claim, tensions: &[Tension]) -> bool {
    let has_dispute_or_ruling = tensions
        .iter()
        .any(|tension| tension.status == TensionStatus::Open || tension.status.is_settled());
    confirmed && !twin.is_confirmed() && !has_dispute_or_ruling
}

/// A restatement keeps what its twin had, unless it says otherwise.
fn inherit_fields(claim: &mut Claim, twin: &Claim, draft: &Draft) {
    claim.kind = draft.kind.unwrap_or(twin.kind);
    claim.layer = draft.layer.unwrap_or(twin.layer);
    claim.strength = draft.strength.unwrap_or(twin.strength);
    claim.absorb(twin);
}

/// What the twin was known to conflict with is decided afresh for its restatement.
fn inherit_clashes(found: &mut Inspection, twin: ClaimId, tensions: &[Tension]) {
    for tension in tensions {
        if tension.status == TensionStatus::Noted
            && let Some(other) = tension.sides.other(twin)
        {
            let clash = Clash::new(other, tension.evidence.unmarked());
            found.add_clash(Clash {
                relapse_of: tension.relapse_of,
                ..clash
            });
        }
    }
}
