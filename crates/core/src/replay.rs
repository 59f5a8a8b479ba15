//! The state that a project's events give.

use std::collections::BTreeMap;

use crate::records::{
    By, ClaimId, ClaimStatus, Event, EventKind, Pair, Rule, TensionId, TensionStatus, Timestamp,
};

#[derive(Debug, Clone, PartialEq)]
pub struct ClaimState {
    pub status: ClaimStatus,
    pub confirmed_by: Option<By>,
    pub verified_at: Timestamp,
    pub superseded_by: Option<ClaimId>,
    pub ended_by_ruling: Option<TensionId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TensionState {
    pub sides: Pair,
    pub status: TensionStatus,
    pub rule: Rule,
    /// The event that first raised it.
    pub raised: Event,
    /// The event of the ruling that stands.
    pub ruling: Option<Event>,
}

#[derive(Debug, Default)]
pub struct State {
    pub claims: BTreeMap<ClaimId, ClaimState>,
    pub tensions: BTreeMap<TensionId, TensionState>,
}

impl State {
    /// Fails with the number of the first event that does not follow from those before it.
    pub fn after(events: &[Event]) -> Result<Self, u32> {
        let mut state = Self::default();
        for (seq, event) in (1..).zip(events) {
            state.apply(event).filter(|()| event.seq == seq).ok_or(seq)?;
        }
        Ok(state)
    }

    fn apply(&mut self, event: &Event) -> Option<()> {
        let about = &event.about;
        let (from, to) = (about.from.as_deref(), about.to.as_deref().unwrap_or_default());
        match event.kind {
            EventKind::ClaimAsserted => {
                let claim = ClaimState {
                    status: to.parse().ok()?,
                    confirmed_by: (about.detail.as_deref() == Some("confirmed"))
                        .then(|| event.by.clone()),
                    verified_at: event.at,
                    superseded_by: None,
                    ended_by_ruling: None,
                };
                self.claims.insert(about.claim?, claim).is_none().then_some(())?;
            }
            EventKind::ClaimConfirmed => {
                let claim = self.claims.get_mut(&about.claim?)?;
                claim.confirmed_by.get_or_insert_with(|| event.by.clone());
                claim.verified_at = event.at;
            }
            EventKind::ClaimStatusChanged => {
                let claim = self
                    .claims
                    .get_mut(&about.claim?)
                    .filter(|it| Some(it.status.as_str()) == from)?;
                claim.status = to.parse().ok()?;
                (claim.superseded_by, claim.ended_by_ruling) =
                    (about.other_claim, about.tension.filter(|_| claim.status.has_ended()));
            }
            EventKind::TensionRaised => {
                let (status, rule) = (to.parse().ok()?, about.detail.as_deref()?.parse().ok()?);
                let new = TensionState {
                    sides: Pair::new(about.claim?, about.other_claim?),
                    status,
                    rule,
                    raised: event.clone(),
                    ruling: None,
                };
                let tension = self.tensions.entry(about.tension?).or_insert(new);
                (tension.status, tension.rule) = (status, rule);
            }
            EventKind::TensionResolved | EventKind::TensionReopened | EventKind::TensionMooted => {
                let tension = self
                    .tensions
                    .get_mut(&about.tension?)
                    .filter(|it| Some(it.status.as_str()) == from)?;
                tension.status = to.parse().ok()?;
                tension.ruling = tension.status.is_settled().then(|| event.clone());
            }
            EventKind::TensionDeleted => drop(self.tensions.remove(&about.tension?)?),
            _ => {}
        }
        Some(())
    }
}
