//! End dates. A claim expires by the clock and with no write, so what it held is let go by whoever next looks.

use atodds_core::{
    Result,
    records::{Claim, Draft, Tension, Timestamp},
};
use atodds_detect::expiry::end_in;

use super::Mode;
use crate::{
    Session,
    store::{Access, Tx},
};

/// Gives a new claim the end that its text names, unless it was given one.
pub fn with_end_from_text(claim: Claim, draft: &Draft) -> Claim {
    if claim.expires_at.is_some() {
        return claim;
    }
    let end = end_in(&claim.text, claim.true_at());
    // No one knows when a line of a file was written, so its end must not depend on that.
    let is_fixed = |at| end_in(&claim.text, Timestamp::UNIX_EPOCH).is_some_and(|end| end.at == at);
    match end.filter(|end| draft.origin.is_none() || is_fixed(end.at)) {
        Some(end) => Claim {
            expires_at: Some(end.at),
            lasting_text: end.lasting_text,
            ..claim
        },
        None => claim,
    }
}

/// Returns the end that was given for a claim and has yet to come, which new words for it keep.
pub fn given_end(claim: &Claim, now: Timestamp) -> Option<Timestamp> {
    let in_text = end_in(&claim.text, claim.true_at()).map(|end| end.at);
    claim
        .expires_at
        .filter(|end| *end > now && Some(*end) != in_text)
}

fn lapsed_holds(tx: &Tx, now: Timestamp) -> Result<Vec<Tension>> {
    let mut lapsed = Vec::new();
    for holder in tx.claims_by_id(&tx.expired_holders(now)?)?.into_values() {
        let mut tensions = tx.tensions_of(holder.id)?;
        tensions.retain(|tension| {
            tension.hold.is_some_and(|hold| hold.by == holder.id)
                && !holder.status.has_ended()
                && holder.has_expired_in(tension.fact_of(holder.id), now)
        });
        lapsed.extend(tensions);
    }
    Ok(lapsed)
}

impl Session<'_> {
    /// Checks again the claims that expired ones held, with the powers of their writes. A caller who
    /// cannot write leaves that to the next.
    pub(crate) fn release_from_expired(&self) {
        let is_due =
            || Result::Ok(!lapsed_holds(&self.begin(Access::Read)?, self.engine.now())?.is_empty());
        if !is_due().unwrap_or_default() {
            return;
        }
        let _ = self.without_key().change(Mode::Commit, &[], |change| {
            change.start_rechecking()?;
            for mut tension in lapsed_holds(change.tx, change.now)? {
                change
                    .to_check
                    .extend(tension.hold.take().map(|hold| hold.claim));
                change.tx.save_tension(&tension)?;
                change.mark_outdated(&tension);
            }
            change.effects()
        });
    }
}
