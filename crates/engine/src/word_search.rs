//! Word search, ranked by BM25 within one project.

use std::{cmp::Reverse, collections::HashSet};

use atodds_core::{Result, records::ClaimId, text::terms};
use foldhash::{HashMap, HashMapExt};

use crate::store::{POSTINGS_PER_TERM, Posting, Tx};

/// Only this many terms of a long text are searched for, since each costs a query.
const MOST_TERMS: usize = 64;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.5;
/// Claims are sentences, so a fixed usual length serves as well as a measured one.
const USUAL_TERMS: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct WordHit {
    pub claim: ClaimId,
    pub backed: bool,
    pub score: f64,
    /// How many of the text's terms the claim has.
    terms: u16,
}

/// The claims that have a term of a text.
pub struct WordMatches {
    hits: Vec<WordHit>,
    /// Where each claim is in `hits`.
    places: HashMap<ClaimId, u32>,
    terms: usize,
}

impl WordMatches {
    pub fn find(tx: &Tx, text: &str) -> Result<Self> {
        let claims = f64::from(tx.counters()?.claims);
        let (mut terms, mut seen) = (terms(text), HashSet::new());
        terms.retain(|term| seen.insert(term.clone()));
        let of_terms = tx.postings(&terms[..terms.len().min(MOST_TERMS)])?;
        let most_hits = of_terms.iter().map(|postings| postings.list.len()).sum();
        let mut matches = Self {
            hits: Vec::with_capacity(most_hits),
            places: HashMap::with_capacity(most_hits),
            terms: terms.len(),
        };
        for postings in of_terms {
            let rarity = rarity_of(&postings.list, claims);
            for posting in &postings.list {
                matches.add(posting, rarity);
            }
        }
        Ok(matches)
    }

    fn add(&mut self, posting: &Posting, rarity: f64) {
        let place = *self.places.entry(posting.claim).or_insert_with(|| {
            self.hits.push(WordHit {
                claim: posting.claim,
                backed: posting.backed,
                score: 0.0,
                terms: 0,
            });
            self.hits.len() as u32 - 1
        });
        let occurrences = f64::from(posting.occurrences);
        let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * f64::from(posting.length) / USUAL_TERMS;
        let hit = &mut self.hits[place as usize];
        hit.score +=
            rarity * occurrences * (SATURATION + 1.0) / (occurrences + SATURATION * length);
        hit.terms += 1;
    }

    /// Returns the best `limit` backed claims and the best `limit` others, best first.
    pub fn best(&self, limit: usize) -> Vec<WordHit> {
        // The bits of positive floats sort as the floats do, and whole numbers are quicker to compare.
        let best_first = |hit: &WordHit| Reverse((hit.score.to_bits(), hit.claim));
        let mut best = Vec::new();
        for backed in [true, false] {
            let mut alike = Vec::with_capacity(self.hits.len());
            alike.extend(self.hits.iter().filter(|hit| hit.backed == backed));
            if alike.len() > limit {
                alike.select_nth_unstable_by_key(limit, best_first);
            }
            best.extend(alike.iter().take(limit));
        }
        best.sort_unstable_by_key(best_first);
        best
    }

    /// Returns the share of the text's terms that the claim has.
    pub fn share_in(&self, claim: ClaimId) -> f64 {
        let place = self.places.get(&claim);
        place.map_or(0.0, |&place| {
            f64::from(self.hits[place as usize].terms) / self.terms as f64
        })
    }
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
