//! Word search, ranked by BM25 within one project.

use std::collections::{BTreeSet, HashMap};

use atodds_core::{records::ClaimId, text::terms};

use crate::{Result, store::Tx};

/// A term in more claims than this says little, and only its newest claims are read.
const POSTINGS_PER_TERM: usize = 5_000;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.5;
/// Claims are sentences, so a fixed usual length serves as well as a measured one.
const USUAL_TERMS: f64 = 10.0;

pub struct WordHit {
    pub claim: ClaimId,
    pub score: f64,
}

/// Best first.
pub fn search(tx: &dyn Tx, text: &str) -> Result<Vec<WordHit>> {
    let claims = f64::from(tx.counters()?.claims);
    let mut scores: HashMap<ClaimId, f64> = HashMap::new();
    for term in terms(text).into_iter().collect::<BTreeSet<_>>() {
        let postings = tx.postings(&term, POSTINGS_PER_TERM)?;
        let having = postings.len() as f64;
        let rarity = (1.0 + (claims - having + 0.5) / (having + 0.5)).ln();
        for posting in postings {
            let occurrences = f64::from(posting.occurrences);
            let length =
                1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * f64::from(posting.length) / USUAL_TERMS;
            *scores.entry(posting.claim).or_default() +=
                rarity * occurrences * (SATURATION + 1.0) / (occurrences + SATURATION * length);
        }
    }
    let mut hits: Vec<WordHit> =
        scores.into_iter().map(|(claim, score)| WordHit { claim, score }).collect();
    hits.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.claim.cmp(&a.claim)));
    Ok(hits)
}
