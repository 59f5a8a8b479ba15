//! What a caller's checkout changes about the claims that came from instruction files.

use atodds_core::{
    Result,
    context::Overruled,
    records::{Claim, ClaimId, ClaimStatus},
};
use atodds_detect::CheckoutLines;

use crate::store::Tx;

/// A file that a great many rulings have overtaken is better mended than corrected line by line.
const MOST_OVERRULED: usize = 20;

#[derive(Default)]
pub struct InCheckout {
    /// Confirmed lines that the checkout lacks.
    pub missing: Vec<Claim>,
    /// Claims that are held only by lines that the checkout lacks, and so count here.
    pub freed: Vec<ClaimId>,
    /// Lines that the host loads, though a person has decided otherwise.
    pub overruled: Vec<Overruled>,
}

/// Whether the claim is anything to this caller. With no checkout, only imported lines are.
pub fn counts(claim: &Claim, checkout: Option<&CheckoutLines>) -> bool {
    match checkout {
        Some(lines) => !lines.lacks(claim),
        None => !claim.is_only_followed(),
    }
}

pub fn compare_with(tx: &Tx, lines: &CheckoutLines) -> Result<InCheckout> {
    let mut found = InCheckout::default();
    for line in tx.claims_of_files(false)? {
        if lines.lacks(&line) {
            found.freed.extend(freed_from(tx, &line, lines)?);
            if line.is_confirmed() && line.status.is_in_service() {
                found.missing.push(line);
            }
        } else if !line.status.is_in_service() && line.is_line() && lines.host_loads(&line) {
            found.overruled.extend(overruled(tx, line, lines)?);
        }
    }
    found.overruled.truncate(MOST_OVERRULED);
    Ok(found)
}

fn freed_from(tx: &Tx, line: &Claim, lines: &CheckoutLines) -> Result<Vec<ClaimId>> {
    let mut freed = Vec::new();
    let holds = tx
        .tensions_of(line.id)?
        .into_iter()
        .filter_map(|tension| tension.hold);
    for held in holds.filter(|hold| hold.by == line.id) {
        let mut is_free = tx.claim(held.claim)?.status == ClaimStatus::Held;
        for tension in tx.tensions_of(held.claim)? {
            if let Some(hold) = tension.hold.filter(|hold| hold.claim == held.claim) {
                // What a person has retired stays out, whichever lines come and go.
                let holder = tx.claim(hold.by)?;
                is_free &= lines.lacks(&holder) && !holder.status.has_ended();
            }
        }
        if is_free {
            freed.push(held.claim);
        }
    }
    Ok(freed)
}

/// Finds the ruling or the confirmed claim that has taken a line out of service, if one has.
fn overruled(tx: &Tx, line: Claim, lines: &CheckoutLines) -> Result<Option<Overruled>> {
    let same = tx.claims_saying(&line.text)?;
    if same
        .iter()
        .any(|twin| twin.is_confirmed() && twin.status.is_in_service())
    {
        return Ok(None);
    }
    for tension in tx.tensions_of(line.id)? {
        let standing = match tension.hold {
            Some(hold) if hold.claim == line.id => Some(hold.by),
            _ if line.ended_by_ruling == Some(tension.id) => line.superseded_by,
            _ => continue,
        };
        let standing = standing.map(|id| tx.claim(id)).transpose()?;
        let stands = |claim: &Claim| {
            claim.status == ClaimStatus::Active && claim.is_confirmed() && !lines.lacks(claim)
        };
        if standing.as_ref().is_none_or(stands) {
            return Ok(Some(Overruled {
                tension,
                words: line,
                standing,
            }));
        }
    }
    Ok(None)
}
