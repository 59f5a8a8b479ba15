//! Refuses an act that was decided on from an old view of the project.

use std::collections::BTreeSet;

use atodds_core::{
    Error, Result,
    records::{Action, ClaimChange, TensionChange},
};

use crate::store::{EventFilter, Tx};

/// Runs `act`, and fails if a claim that it touches has changed since the event `seen`.
pub fn refusing_if_changed<T>(
    tx: &Tx,
    seen: Option<u32>,
    act: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let Some(seen) = seen else { return act() };
    let start = tx.counters()?.events;
    let done = act()?;
    let own = tx.events(&EventFilter {
        after: Some(start),
        ..EventFilter::default()
    })?;
    let own = own
        .iter()
        .filter(|event| !matches!(event.action, Action::SuspectNoted { .. }));
    for claim in BTreeSet::from_iter(own.flat_map(|event| event.action.claims())) {
        let meanwhile = EventFilter {
            claim: Some(claim),
            after: Some(seen),
            before: Some(start.saturating_add(1)),
            ..EventFilter::default()
        };
        if let Some(event) = tx
            .events(&meanwhile)?
            .iter()
            .rfind(|event| changes_standing(&event.action))
        {
            let message = format!(
                "nothing was done, because {} has written or changed {claim} since you saw this",
                event.by.name
            );
            return Err(Error::wrong_state(message)
                .hint("look at how things stand now, and send it again if you still mean it"));
        }
    }
    Ok(done)
}

/// Agents repeat and propose all day, which must not keep a person from acting.
fn changes_standing(action: &Action) -> bool {
    match action {
        Action::OnClaim { change, .. } => !matches!(
            change,
            ClaimChange::Repeated | ClaimChange::RemovalProposed { .. }
        ),
        Action::OnTension { change, .. } => !matches!(
            change,
            TensionChange::ProposalFiled { .. } | TensionChange::Rated { .. }
        ),
        _ => false,
    }
}
