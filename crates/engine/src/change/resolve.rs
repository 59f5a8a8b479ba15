//! A person's ruling on a tension, and the proposals that lead up to one.

use atodds_core::{
    Error, NextStep, Result, limits,
    records::{
        Action, Claim, ClaimId, Draft, Kind, Outcome, Proposal, Ruling, Tension, TensionChange,
        TensionId, TensionStatus,
    },
    scope::Scope,
    secrets,
    text::quoted,
};
use atodds_detect::rules::exact_wording;

use super::{Change, Mode, claims::Ending, rejection::check_storable};
use crate::{
    Person, Session,
    views::{Done, TensionView},
};

#[derive(Debug, Clone)]
pub struct RulingDraft {
    pub outcome: Outcome,
    pub reason: String,
    pub pattern: Option<String>,
    /// The text of the new claim, for the outcome `merged`.
    pub text: Option<String>,
    /// For `both_stand`: new paths or conditions for the sides. A side keeps the part that is not given.
    pub scopes: [Option<Scope>; 2],
    /// Reopens the tension first, in the same act, if it is settled.
    pub reopens: bool,
}

impl RulingDraft {
    pub fn new(outcome: Outcome, reason: &str) -> Self {
        Self {
            outcome,
            reason: reason.trim().to_owned(),
            pattern: None,
            text: None,
            scopes: [None, None],
            reopens: false,
        }
    }

    pub fn validate(&self) -> Result<()> {
        secrets::screen("reason", &self.reason, limits::REASON_CHARS)?;
        for (field, text) in [("pattern", &self.pattern), ("text", &self.text)] {
            if let Some(text) = text {
                secrets::screen(field, text, limits::CLAIM_CHARS)?;
                check_storable(&Draft::new(text)).map_err(|error| error.at(field))?;
            }
        }
        for scope in self.scopes.iter().flatten() {
            scope.validate()?;
            scope
                .texts()
                .try_for_each(|text| secrets::screen("scope", text, limits::LINE_CHARS))?;
        }
        let is_merged = self.outcome == Outcome::Merged;
        if is_merged && self.text.is_none() {
            return Err(
                Error::invalid("`merged` needs the text of the new claim").hint(NextStep::GiveText)
            );
        }
        if !is_merged && self.text.is_some() {
            return Err(Error::invalid("a text goes only with the outcome `merged`"));
        }
        if self.outcome != Outcome::BothStand && self.scopes != [None, None] {
            return Err(Error::invalid(
                "scopes go only with the outcome `both_stand`",
            ));
        }
        Ok(())
    }
}

impl From<&Proposal> for RulingDraft {
    fn from(proposal: &Proposal) -> Self {
        let (pattern, text) = (proposal.pattern.clone(), proposal.text.clone());
        Self {
            pattern,
            text,
            ..Self::new(proposal.outcome, &proposal.reason)
        }
    }
}

fn require_undecided(tension: &Tension) -> Result<()> {
    let id = tension.id;
    if tension.status.is_live() {
        return Ok(());
    }
    match &tension.resolution {
        Some(ruling) => Err(Error::wrong_state(format!(
            "{id} is settled: `{}` ruled {} because {}",
            ruling.resolved_by.name,
            ruling.outcome,
            quoted(&ruling.reason)
        ))
        .hint(NextStep::Reopen(id.into()))),
        None => Err(
            Error::wrong_state(format!("{id} is moot, since one of its sides has ended"))
                .hint(NextStep::Explain(id.into())),
        ),
    }
}

impl Person<'_> {
    pub fn resolve(&self, id: TensionId, ruling: &RulingDraft) -> Result<Done<TensionView>> {
        ruling.validate()?;
        let texts: Vec<&str> = ruling
            .pattern
            .iter()
            .chain(&ruling.text)
            .map(|text| text.trim())
            .collect();
        self.change(Mode::Commit, &texts, |change| {
            let tension = change.tx.tension(id)?;
            if ruling.reopens && tension.status.is_settled() {
                change.reopen(tension, Some(&ruling.reason))?;
            }
            change.resolve(change.tx.tension(id)?, ruling)
        })
    }
}

impl Session<'_> {
    /// Suggests a ruling. It changes nothing until a person accepts it.
    pub fn propose(
        &self,
        id: TensionId,
        ruling: &RulingDraft,
        relayed: bool,
    ) -> Result<Done<TensionView>> {
        ruling.validate()?;
        self.change(Mode::Commit, &[], |change| {
            let tension = change.tx.tension(id)?;
            require_undecided(&tension)?;
            let RulingDraft {
                outcome,
                reason,
                pattern,
                text,
                ..
            } = ruling.clone();
            for words in pattern.iter().chain(&text).chain([&reason]) {
                change.check_not_purged(words)?;
            }
            let proposal = Proposal {
                outcome,
                reason,
                pattern,
                text,
                relayed,
                proposed_by: change.by.clone(),
                proposed_at: change.now,
            };
            change.file_proposal(tension, proposal)?;
            change.done(|viewer| viewer.tension(viewer.tx.tension(id)?))
        })
    }
}

impl Change<'_> {
    /// An actor has one proposal for each outcome; the events keep the reasons of earlier ones.
    pub(super) fn file_proposal(&mut self, mut tension: Tension, proposal: Proposal) -> Result<()> {
        let change = TensionChange::ProposalFiled {
            outcome: proposal.outcome,
        };
        self.log(Action::on_tension(&tension, change), Some(&proposal.reason))?;
        tension.proposals.retain(|earlier| {
            (&earlier.proposed_by, earlier.outcome) != (&proposal.proposed_by, proposal.outcome)
        });
        tension.proposals.push(proposal);
        self.tx.save_tension(&tension)
    }

    pub(super) fn resolve(
        &mut self,
        mut tension: Tension,
        ruling: &RulingDraft,
    ) -> Result<Done<TensionView>> {
        require_undecided(&tension)?;
        let (id, sides, was) = (tension.id, tension.sides, tension.status);
        let (a, b) = (self.tx.claim(sides.a)?, self.tx.claim(sides.b)?);
        let merged_claim = ruling
            .text
            .as_ref()
            .map(|text| self.write_merged(&tension, text, [&a, &b]))
            .transpose()?;
        let pattern_claim = self.write_pattern(&tension, ruling)?;
        tension.status = if ruling.outcome == Outcome::BothStand {
            TensionStatus::Accepted
        } else {
            TensionStatus::Resolved
        };
        tension.hold = None;
        tension.resolution = Some(Ruling {
            outcome: ruling.outcome,
            reason: ruling.reason.clone(),
            pattern: pattern_claim
                .map(|id| self.tx.claim(id))
                .transpose()?
                .map(|claim| claim.text),
            pattern_claim,
            merged_claim,
            earlier_scopes: (ruling.scopes != [None, None]).then_some([a.scope, b.scope]),
            resolved_by: self.by.clone(),
            resolved_at: self.now,
        });
        let change = TensionChange::Resolved {
            from: was,
            to: tension.status,
            outcome: ruling.outcome,
        };
        let event = self.move_tension(&tension, change, Some(&ruling.reason))?;
        self.tell(event, &sides.both(), false)?;

        self.apply_ruling(&tension, ruling, merged_claim)?;
        self.end_overturned(
            &tension,
            pattern_claim,
            merged_claim.or(ruling.outcome.winner(sides)),
        )?;
        self.done(|viewer| viewer.tension(viewer.tx.tension(id)?))
    }

    /// Adds the ruling's notes and scopes to the sides, and ends those that do not stand.
    fn apply_ruling(
        &mut self,
        tension: &Tension,
        ruling: &RulingDraft,
        merged: Option<ClaimId>,
    ) -> Result<()> {
        let [a, b] = tension.sides.both();
        let ending = |successor| Ending {
            successor,
            ruling: Some(tension.id),
            reason: Some(&ruling.reason),
        };
        for (id, note) in tension.notes() {
            let mut claim = self.tx.claim(id)?;
            claim.notes.push(note);
            if let Some(given) = &ruling.scopes[usize::from(id == b)] {
                let scope = claim.scope.updated_with(given);
                self.set_scope(&mut claim, scope);
            }
            self.tx.update_claim(&claim)?;
        }
        match ruling.outcome.winner(tension.sides) {
            Some(winner) => {
                self.mark_confirmed(winner)?;
                let loser = if winner == a { b } else { a };
                // If the winner had been held, it is whole again, and must be so before the loser's
                // rest is written into the same tension.
                self.end_rest(winner, Some(winner))?;
                self.end(loser, &ending(Some(winner)))?;
                self.keep_rest(&self.tx.claim(loser)?, vec![self.tx.tension(tension.id)?])
            }
            None if matches!(ruling.outcome, Outcome::Merged | Outcome::BothRetired) => {
                self.end(a, &ending(merged))?;
                self.end(b, &ending(merged))
            }
            None => Ok(()),
        }
    }

    pub(super) fn set_scope(&mut self, claim: &mut Claim, scope: Scope) {
        if claim.scope != scope {
            self.note_change(claim.id, &claim.scope, &scope);
            claim.scope = scope;
        }
    }

    fn write_merged(
        &mut self,
        tension: &Tension,
        text: &str,
        [a, b]: [&Claim; 2],
    ) -> Result<ClaimId> {
        let mut claim = self.next_claim(&Draft::new(text), true)?;
        claim.kind = if b.kind == Kind::Constraint {
            b.kind
        } else {
            a.kind
        };
        claim.layer = a.layer.max(b.layer);
        claim.strength = a.strength.max(b.strength);
        claim.scope = a.scope.joined_with(&b.scope);
        claim.absorb(a);
        claim.absorb(b);
        self.write_from_ruling(claim, tension.id)
    }

    /// Returns the ruling's pattern claim. That of an earlier, reopened ruling is kept if this one
    /// gives the same pattern, or gives none and has the same outcome.
    fn write_pattern(
        &mut self,
        tension: &Tension,
        ruling: &RulingDraft,
    ) -> Result<Option<ClaimId>> {
        if let Some(earlier) = tension.earlier_resolutions.last()
            && let Some(kept) = earlier
                .pattern_claim
                .map(|id| self.tx.claim(id))
                .transpose()?
            && !kept.status.has_ended()
            && ruling
                .pattern
                .as_ref()
                .map_or(earlier.outcome == ruling.outcome, |pattern| {
                    exact_wording(pattern) == exact_wording(&kept.text)
                })
        {
            return Ok(Some(kept.id));
        }
        let Some(text) = &ruling.pattern else {
            return Ok(None);
        };
        let claim = self.next_claim(
            &Draft {
                kind: Some(Kind::Pattern),
                ..Draft::new(text)
            },
            true,
        )?;
        self.write_from_ruling(claim, tension.id).map(Some)
    }

    fn write_from_ruling(&mut self, claim: Claim, tension: TensionId) -> Result<ClaimId> {
        let id = claim.id;
        self.insert(&Claim {
            made_by_ruling: Some(tension),
            ..claim
        })?;
        self.to_check.insert(id);
        Ok(id)
    }

    /// Ends what an earlier ruling wrote and this one does not keep.
    fn end_overturned(
        &mut self,
        tension: &Tension,
        pattern: Option<ClaimId>,
        upheld: Option<ClaimId>,
    ) -> Result<()> {
        let Some(earlier) = tension.earlier_resolutions.last() else {
            return Ok(());
        };
        let reason = format!("{} was settled again", tension.id);
        for (old, successor) in [
            (earlier.pattern_claim, pattern),
            (earlier.merged_claim, upheld),
        ] {
            if let Some(old) = old
                && Some(old) != successor
                && !self.tx.claim(old)?.status.has_ended()
            {
                self.end(
                    old,
                    &Ending {
                        successor,
                        ruling: None,
                        reason: Some(&reason),
                    },
                )?;
            }
        }
        Ok(())
    }
}
