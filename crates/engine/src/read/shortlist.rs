//! Ranks claims for a task from the indexes alone, so that only the best of them need be read.

use atodds_core::{Result, context::Relevance, records::ClaimId};

use super::recall::{Meanings, Query};
use crate::{
    store::{Among, Tx},
    word_search::WordMatches,
};

pub struct Shortlist<'a> {
    tx: &'a Tx<'a>,
    task: &'a Query,
    words: WordMatches,
    pub meanings: Meanings,
}

impl<'a> Shortlist<'a> {
    pub fn new(tx: &'a Tx<'a>, task: &'a Query) -> Result<Self> {
        Ok(Self {
            tx,
            task,
            words: WordMatches::find(tx, task.text())?,
            meanings: Meanings::default(),
        })
    }

    /// Lists the relevant claims among the first `depth` by meaning and by words, the best first.
    pub fn best(&mut self, among: Among, depth: usize) -> Result<Vec<ClaimId>> {
        let nearest = self.task.nearest(self.tx, among, depth)?;
        let by_words = if nearest.is_empty() { depth } else { depth / 2 };
        let mut hits = self.words.best(by_words);
        hits.retain(|hit| hit.backed || among == Among::All);
        let mut ids = Vec::from_iter(nearest.keys().copied());
        ids.extend(hits.iter().map(|hit| hit.claim));
        self.meanings.extend(nearest);
        ids.sort_unstable();
        ids.dedup();
        self.task
            .measure(self.tx, ids.iter().copied(), &mut self.meanings)?;

        let mut ranked = Vec::with_capacity(ids.len());
        for id in ids {
            let relevance = self.relevance_of(id);
            if relevance.is_relevant() {
                ranked.push((relevance.score(), id));
            }
        }
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        Ok(ranked.into_iter().map(|(_, id)| id).collect())
    }

    /// Lists what the searches by meaning have found so far, relevant or not.
    pub fn all_found(&self) -> Vec<ClaimId> {
        self.meanings.keys().copied().collect()
    }

    /// This may be too low, since only a long task's first words are looked up, and only the newest claims with each.
    pub fn relevance_of(&self, claim: ClaimId) -> Relevance {
        Relevance {
            meaning: self.meanings.get(&claim).copied().unwrap_or_default(),
            words: self.words.share_in(claim),
        }
    }
}
