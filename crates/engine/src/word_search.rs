//! Word search, ranked by BM25 within one project.

use std::collections::HashSet;

use atodds_core::{Result, records::ClaimId, text::terms};
use foldhash::{HashMap, HashMapExt};

use crate::store::{POSTINGS_PER_TERM, Posting, Tx};

/// Only this many terms of a long text are searched for, since each costs a query.
const MOST_TERMS: usize = 64;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.5;
/// Claims are sentences, so a fixed usual length serves as well as a measured one.
const USUAL_TERMS: f64 = 10.0;

pub struct WordHit {
    pub claim: ClaimId,
    pub backed: bool,
    pub score: f64,
}

/// Returns the best `limit` backed claims and the best `limit` others, best first.
pub fn search(tx: &Tx, text: &str, limit: usize) -> Result<Vec<WordHit>> {
    let claims = f64::from(tx.counters()?.claims);
    let (mut terms, mut seen) = (terms(text), HashSet::new());
    terms.retain(|term| seen.insert(term.clone()));
    terms.truncate(MOST_TERMS);
    let of_terms = tx.postings(&terms)?;
    let most_hits = of_terms.iter().map(|postings| postings.list.len()).sum();
    let mut hits: HashMap<ClaimId, WordHit> = HashMap::with_capacity(most_hits);
    for postings in of_terms {
        let postings = &postings.list;
        let rarity = rarity_of(postings, claims);
        for &Posting {
            claim,
            backed,
            occurrences,
            length,
        } in postings
        {
            let occurrences = f64::from(occurrences);
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * f64::from(length) / USUAL_TERMS;
            let hit = hits.entry(claim).or_insert(WordHit {
                claim,
                backed,
                score: 0.0,
            });
            hit.score +=
                rarity * occurrences * (SATURATION + 1.0) / (occurrences + SATURATION * length);
        }
    }
    let best_first =
        |a: &WordHit, b: &WordHit| b.score.total_cmp(&a.score).then(b.claim.cmp(&a.claim));
    let mut groups: [Vec<WordHit>; 2] = hits
        .into_values()
        .partition::<Vec<_>, _>(|hit| hit.backed)
        .into();
    for hits in groups.iter_mut().filter(|hits| hits.len() > limit) {
        hits.select_nth_unstable_by(limit, best_first);
        hits.truncate(limit);
    }
    let mut hits: Vec<WordHit> = groups.into_iter().flatten().collect();
    hits.sort_unstable_by(best_first);
    Ok(hits)
}

/// Returns the inverse document frequency of a term, in a project with this many claims.
fn rarity_of(postings: &[Posting], claims: f64) -> f64 {
    let mut having = postings.len() as f64;
    // Where the list is cut, its density among the newest claims stands for the rest.
    if postings.len() >= POSTINGS_PER_TERM
        && let Some(oldest) = postings.iter().map(|posting| posting.claim.0).min()
    {
        having *= claims / (claims - f64::from(oldest) + 1.0);
    }
    (1.0 + ((claims - having).max(0.0) + 0.5) / (having + 0.5)).ln()
}
