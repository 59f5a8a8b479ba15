//! Checks that a project's records agree with each other.

use atodds_core::arbiter;

use crate::{Result, Session, store::Tx};

impl Session<'_> {
    /// What is wrong with the database or the project. Empty when all is well.
    pub fn faults(&self) -> Result<Vec<String>> {
        // The database is every project's, so its faults are not one project's to see.
        let mut faults =
            if self.is_confined() { Vec::new() } else { self.engine.store.damage()? };
        if faults.is_empty() {
            faults = self.read(|viewer| inconsistencies(viewer.tx))?;
        }
        Ok(faults)
    }
}

pub(crate) fn inconsistencies(tx: &Tx) -> Result<Vec<String>> {
    let counters = tx.counters()?;
    let mut faults = Vec::new();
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
