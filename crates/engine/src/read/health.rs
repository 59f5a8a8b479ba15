//! Checks that a project's records agree with each other.

use atodds_core::{arbiter, replay::State};

use crate::{
    Result, Session,
    store::{EventFilter, Tx},
};

impl Session<'_> {
    /// What is wrong with the database or the project. Empty when all is well.
    pub fn faults(&self) -> Result<Vec<String>> {
        // The database is every project's, so its faults are not one project's to see.
        let mut faults =
            if self.is_confined() { Vec::new() } else { self.engine.store.damage()? };
        if faults.is_empty() {
            faults = self.read(|viewer| {
                Ok([inconsistencies(viewer.tx)?, departures_from_events(viewer.tx)?].concat())
            })?;
        }
        Ok(faults)
    }
}

pub(crate) fn inconsistencies(tx: &Tx) -> Result<Vec<String>> {
    let counters = tx.counters()?;
    let mut faults = Vec::new();
    if counters.claims.max(counters.tensions).max(counters.events) > u32::MAX / 2 {
        faults.push("the last ids given out leave too few for later writes".into());
    }
    if tx.events(&EventFilter::default())?.iter().any(|event| event.seq > counters.events) {
        faults.push("an event is past the last id given out".into());
    }
    for claim in tx.claims(None)? {
        let (id, due) = (claim.id, arbiter::status(&claim, &tx.tensions_bearing_on(&claim)?));
        if due != claim.status {
            faults.push(format!("{id} is {}, but its tensions make it {due}", claim.status));
        }
        if claim.confirmed_by.as_ref().is_some_and(|by| !by.is_human()) {
            faults.push(format!("{id} is confirmed by an agent"));
        }
        if let Some(successor) = claim.superseded_by
            && tx.find_claim(successor)?.is_none()
        {
            faults.push(format!("{id} is superseded by {successor}, which is missing"));
        }
        if id.0 > counters.claims {
            faults.push(format!("{id} is past the last id given out"));
        }
    }
    for tension in tx.tensions(None)? {
        let id = tension.id;
        for side in tension.sides.both() {
            if tension.status.is_live() && tx.claim(side)?.status.has_ended() {
                faults.push(format!("{id} is {}, but {side} has ended", tension.status));
            }
        }
        if tension.status.is_settled()
            != tension.resolution.as_ref().is_some_and(|it| it.resolved_by.is_human())
        {
            faults.push(format!("{id} is {}, which does not fit its resolution", tension.status));
        }
        if id.0 > counters.tensions {
            faults.push(format!("{id} is past the last id given out"));
        }
    }
    Ok(faults)
}

/// Replays the events, and compares what they give with the records.
fn departures_from_events(tx: &Tx) -> Result<Vec<String>> {
    let events = tx.events(&EventFilter::default())?;
    let mut state = match State::after(&events) {
        Ok(_) if events.len() != tx.counters()?.events as usize => {
            return Ok(vec!["the last events are missing".into()]);
        }
        Ok(state) => state,
        Err(seq) => {
            return Ok(vec![format!(
                "event {seq} is missing, or does not follow from those before it"
            )]);
        }
    };
    let mut faults = Vec::new();
    for claim in tx.claims(None)? {
        let replayed = state
            .claims
            .remove(&claim.id)
            .map(|it| (it.status, it.confirmed_by, it.superseded_by, it.ended_by_ruling));
        if replayed
            != Some((claim.status, claim.confirmed_by, claim.superseded_by, claim.ended_by_ruling))
        {
            faults.push(format!("{} is not as its events leave it", claim.id));
        }
    }
    for tension in tx.tensions(None)? {
        let replayed = state
            .tensions
            .remove(&tension.id)
            .map(|it| (it.sides, it.status, it.rule, it.ruling.and_then(|it| it.about.detail)));
        if replayed
            != Some((
                tension.sides,
                tension.status,
                tension.rule,
                tension.resolution.map(|it| it.outcome.to_string()),
            ))
        {
            faults.push(format!("{} is not as its events leave it", tension.id));
        }
    }
    let missing = state
        .claims
        .keys()
        .map(ToString::to_string)
        .chain(state.tensions.keys().map(ToString::to_string));
    faults.extend(missing.map(|id| format!("{id} is in the events, but has no record")));
    Ok(faults)
}
