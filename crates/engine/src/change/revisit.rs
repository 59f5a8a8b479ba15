//! A person's other acts on a tension: reopening it, rating it and deleting it.

use std::collections::BTreeSet;

use atodds_core::{
    Error, NextStep, Result, limits,
    records::{
        Action, Claim, ClaimStatus, Impact, Tension, TensionChange, TensionId, TensionStatus,
    },
    secrets,
};

use super::{
    Change, Mode,
    claims::{Ending, require_live},
};
use crate::{
    Person,
    views::{Deleted, Done, TensionView},
};

impl Person<'_> {
    /// Puts both sides back in dispute. It also turns a noted tension into an open one.
    pub fn reopen(&self, id: TensionId, reason: Option<&str>) -> Result<Done<TensionView>> {
        if let Some(reason) = reason {
            secrets::screen("reason", reason, limits::REASON_CHARS)?;
        }
        self.change(Mode::Commit, &[], |change| {
            change.reopen(change.tx.tension(id)?, reason)?;
            change.done(|viewer| viewer.tension(viewer.tx.tension(id)?))
        })
    }

    pub fn set_impact(&self, id: TensionId, impact: Impact) -> Result<Done<TensionView>> {
        self.change(Mode::Commit, &[], |change| {
            let mut tension = change.tx.tension(id)?;
            let was = std::mem::replace(&mut tension.impact, impact);
            change.tx.save_tension(&tension)?;
            change.log(
                Action::on_tension(
                    &tension,
                    TensionChange::Rated {
                        from: was,
                        to: impact,
                    },
                ),
                None,
            )?;
            change.done(|viewer| viewer.tension(tension))
        })
    }

    /// Removes the record. It revives no loser: a claim that only this tension held is retired.
    pub fn delete_tension(&self, id: TensionId, reason: &str) -> Result<Done<Deleted>> {
        secrets::screen("reason", reason, limits::REASON_CHARS)?;
        self.change(Mode::Commit, &[], |change| {
            let tension = change.tx.tension(id)?;
            change.tx.delete_tension(id)?;
            change.tx.withdraw_notices(id)?;
            change.drop_notes(&tension)?;
            change.exempt.insert(tension.sides);
            change.mark_outdated(&tension);
            change.note_change(id, tension.status, "deleted");
            let deleted = TensionChange::Deleted {
                from: tension.status,
            };
            let event = change.log(Action::on_tension(&tension, deleted), Some(reason))?;
            change.tell(event, &tension.sides.both(), false)?;
            if let Some(hold) = tension.hold
                && !atodds_core::arbiter::is_under_hold(
                    hold.claim,
                    &change.tx.tensions_of(hold.claim)?,
                )
            {
                change.end(
                    hold.claim,
                    &Ending {
                        reason: Some(reason),
                        ..Ending::default()
                    },
                )?;
            }
            change.done(|_| Ok(Deleted { deleted: id }))
        })
    }
}

impl Change<'_> {
    pub(super) fn reopen(&mut self, mut tension: Tension, reason: Option<&str>) -> Result<()> {
        let (id, was) = (tension.id, tension.status);
        if was == TensionStatus::Open {
            return Err(Error::wrong_state(format!("{id} is open already"))
                .hint(NextStep::Resolve(id.into())));
        }
        let resolution = tension.resolution.take();
        let merged_claim = resolution.as_ref().and_then(|ruling| ruling.merged_claim);
        for claim in tension.sides.both().into_iter().chain(merged_claim) {
            let usable = require_reopenable(&self.tx.claim(claim)?, id);
            usable.map_err(|error| error.at(format!("{id} cannot be reopened")))?;
        }

        tension.earlier_resolutions.extend(resolution.clone());
        (tension.status, tension.hold, tension.mooted_by) = (TensionStatus::Open, None, None);
        tension.raised_by = self.by.clone();
        // Old proposals would make it too easy to accept the undone ruling again.
        if resolution.is_some() {
            tension.proposals.clear();
        }
        let event = self.move_tension(&tension, TensionChange::Reopened { from: was }, reason)?;
        self.tell(event, &tension.sides.both(), true)?;
        self.drop_notes(&tension)?;

        let earlier_scopes = resolution.and_then(|ruling| ruling.earlier_scopes);
        for (index, side) in tension.sides.both().into_iter().enumerate() {
            self.end_rest(side, Some(side))?;
            let mut claim = self.tx.claim(side)?;
            if let Some(scopes) = &earlier_scopes {
                self.set_scope(&mut claim, scopes[index].clone());
                self.tx.update_claim(&claim)?;
            }
            if claim.status.has_ended() {
                (claim.superseded_by, claim.ended_by_ruling) = (None, None);
                self.move_claim(&mut claim, ClaimStatus::Disputed, Some(id), None)?;
            }
        }
        Ok(())
    }

    fn drop_notes(&self, tension: &Tension) -> Result<()> {
        let merged = tension
            .resolution
            .iter()
            .chain(&tension.earlier_resolutions)
            .filter_map(|ruling| ruling.merged_claim);
        for id in tension.sides.both().into_iter().chain(merged) {
            // New words for a claim may have kept its ruling.
            let mut next = Some(id);
            let mut seen = BTreeSet::new();
            while let Some(id) = next.filter(|id| seen.insert(*id)) {
                let mut claim = self.tx.claim(id)?;
                claim.notes.retain(|note| note.tension != tension.id);
                self.tx.update_claim(&claim)?;
                next = claim.superseded_by;
            }
        }
        Ok(())
    }
}

fn require_reopenable(claim: &Claim, tension: TensionId) -> Result<()> {
    if claim.lets_reopen(tension) {
        return Ok(());
    }
    if claim.purged {
        return Err(Error::wrong_state(format!("{} was purged", claim.id)));
    }
    require_live(claim)
}
