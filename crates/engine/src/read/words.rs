//! Word search, ranked by BM25 within one project.

use std::collections::{HashMap, HashSet};

use atodds_core::{records::ClaimId, text::terms};

use crate::{
    Result,
    store::{Posting, Tx},
};

/// A term in more claims than this says little, and only its newest claims are read.
const POSTINGS_PER_TERM: usize = 500;
/// Of a long text, whose other terms would each cost a query.
const MOST_TERMS: usize = 64;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.5;
/// Claims are sentences, so a fixed usual length serves as well as a measured one.
const USUAL_TERMS: f64 = 10.0;

pub struct WordHit {
    pub claim: ClaimId,
    pub confirmed: bool,
    pub score: f64,
}

/// The best `limit` confirmed claims and the best `limit` others, best first.
pub fn search(tx: &Tx, text: &str, limit: usize) -> Result<Vec<WordHit>> {
    let claims = f64::from(tx.counters()?.claims);
    let mut hits: HashMap<ClaimId, WordHit> = HashMap::new();
    let mut seen = HashSet::new();
    for term in terms(text).into_iter().filter(|it| seen.insert(it.clone())).take(MOST_TERMS) {
        let postings = tx.postings(&term, POSTINGS_PER_TERM)?;
        // Where the list is cut, its density among the newest claims stands for the rest.
        let oldest = postings
            .iter()
            .map(|it| it.claim.0)
            .min()
            .filter(|_| postings.len() >= POSTINGS_PER_TERM);
        let having = postings.len() as f64
            * oldest.map_or(1.0, |id| claims / (claims - f64::from(id) + 1.0));
        let rarity = (1.0 + ((claims - having).max(0.0) + 0.5) / (having + 0.5)).ln();
        for Posting { claim, confirmed, occurrences, length } in postings {
            let occurrences = f64::from(occurrences);
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * f64::from(length) / USUAL_TERMS;
            hits.entry(claim).or_insert(WordHit { claim, confirmed, score: 0.0 }).score +=
                rarity * occurrences * (SATURATION + 1.0) / (occurrences + SATURATION * length);
        }
    }
    let mut hits: Vec<WordHit> = hits.into_values().collect();
    hits.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.claim.cmp(&a.claim)));
    let mut taken = [0, 0];
    hits.retain(|hit| {
        let taken = &mut taken[usize::from(hit.confirmed)];
        *taken += 1;
        *taken <= limit
    });
    Ok(hits)
}
