//! Chooses the claims that a reader compares a claim with.

use std::collections::BTreeMap;

use atodds_core::{
    Result,
    records::{Claim, ClaimId, Pair},
};
use atodds_detect::scope::can_meet;

use crate::{
    change::checker::Checker,
    reading_ledger::Pass,
    speakers::are_about_two_speakers,
    store::{Among, Tx},
    word_search::WordMatches,
};

const NEIGHBOURS: usize = 5;
/// Each search looks this deep, since many of the nearest claims belong to the other pass.
const DEPTH: usize = 64;
const DEEPEST: usize = 4_096;
const CANDIDATES_PER_SEARCH: usize = 8;

/// Returns the nearest claims that this pass pairs `claim` with, the nearest first.
pub fn find(tx: &Tx, checker: &Checker, pass: Pass, claim: &Claim) -> Result<Vec<Claim>> {
    let subject = checker.subject(tx, claim)?;
    let model = checker.model();
    let mut rankings: Vec<Vec<ClaimId>> = Vec::new();
    for (text, vector) in subject.queries() {
        if let Some((model, vector)) = model.as_ref().zip(vector) {
            for among in [Among::Backed, Among::All] {
                rankings.push(ranking(pass, claim.id, |depth| {
                    let nearest = tx.nearest(model, vector, among, depth)?;
                    Ok(nearest.into_iter().map(|(id, _)| id).collect())
                })?);
            }
        }
        let matches = WordMatches::find(tx, text)?;
        rankings.push(ranking(pass, claim.id, |depth| {
            Ok(matches.best(depth).iter().map(|hit| hit.claim).collect())
        })?);
    }

    let mut candidates = BTreeMap::new();
    for ranking in rankings {
        let mut claims = tx.claims_by_id(&ranking)?;
        let ranked = ranking.iter().filter_map(|id| claims.remove(id));
        let paired = ranked.filter(|other| is_paired(tx, pass, claim, other));
        candidates.extend(
            paired
                .take(CANDIDATES_PER_SEARCH)
                .map(|other| (other.id, other)),
        );
    }
    let mut scored = Vec::new();
    for other in candidates.into_values() {
        if tx.tension_between(Pair::new(claim.id, other.id))?.is_none() {
            scored.push((subject.likeness(&*checker.subject(tx, &other)?), other));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(NEIGHBOURS);
    Ok(scored.into_iter().map(|(_, other)| other).collect())
}

/// Runs one search. The nearest claims of an old one may all be newer, so where only older ones count,
/// it looks further until there are enough.
fn ranking(
    pass: Pass,
    own: ClaimId,
    search: impl Fn(usize) -> Result<Vec<ClaimId>>,
) -> Result<Vec<ClaimId>> {
    if pass == Pass::Confirmed {
        return search(DEPTH);
    }
    let mut depth = DEPTH;
    loop {
        let mut ids = search(depth)?;
        let is_exhausted = ids.len() < depth || depth >= DEEPEST;
        ids.retain(|&id| id < own);
        if is_exhausted || ids.len() >= NEIGHBOURS {
            ids.truncate(DEPTH);
            return Ok(ids);
        }
        depth *= 8;
    }
}

/// A pair is read with its newer claim. A claim may be confirmed long after it was written, though,
/// so two confirmed ones are paired in either order.
fn is_paired(tx: &Tx, pass: Pass, claim: &Claim, other: &Claim) -> bool {
    let are_confirmed = claim.is_confirmed() && other.is_confirmed();
    let is_in_pass = match pass {
        Pass::Confirmed => are_confirmed && other.id != claim.id,
        Pass::Mixed => !are_confirmed && other.id < claim.id,
    };
    is_in_pass
        && other.status.is_in_service()
        && can_meet(&claim.scope, &other.scope)
        && !are_about_two_speakers(tx, claim, other)
}
