//! Chooses the claims that a context is fitted from, without reading all of a large project.
//!
//! Backed claims are searched apart from the others, so agents cannot crowd one out here either.

use std::{collections::BTreeMap, sync::Arc};

use atodds_core::{
    Result,
    context::{Relevance, SHORTEST_LINE_TOKENS, estimate_tokens, is_surely_over},
    records::{Claim, ClaimId, ClaimStatus},
    text::SoughtTerms,
};
use foldhash::HashSet;

use super::recall::{Meanings, Query};
use crate::{
    store::{Among, Tx},
    word_search,
};

/// A line in a context takes more than this, so a budget's worth of them is enough to choose from.
const LINE_TOKENS: usize = 20;
const FEWEST_CANDIDATES: usize = 64;

pub struct Gathered {
    /// Each claim comes with its relevance, if there is a task.
    pub claims: Vec<(Arc<Claim>, Option<Relevance>)>,
    /// This many active claims were not read.
    pub unread: usize,
}

struct Reader<'a> {
    tx: &'a Tx<'a>,
    wanted: &'a dyn Fn(&Claim) -> bool,
    seen: HashSet<ClaimId>,
    active: usize,
    kept: BTreeMap<ClaimId, Arc<Claim>>,
}

impl Reader<'_> {
    fn read(&mut self, ids: impl IntoIterator<Item = ClaimId>) -> Result<()> {
        let new: Vec<ClaimId> = ids.into_iter().filter(|id| self.seen.insert(*id)).collect();
        for claim in self.tx.shared_claims(&new)? {
            self.active += usize::from(claim.status == ClaimStatus::Active);
            if (self.wanted)(&claim) {
                self.kept.insert(claim.id, claim);
            }
        }
        Ok(())
    }

    /// Reads down a ranked list until it has given `count` claims, or has been followed far enough.
    fn follow(
        &mut self,
        count: usize,
        mut list: impl FnMut(usize) -> Result<Vec<ClaimId>>,
    ) -> Result<()> {
        for depth in [1, 4, 16].map(|times| count.saturating_mul(times)) {
            let ids = list(depth)?;
            self.read(ids.iter().copied())?;
            let kept = ids.iter().filter(|id| self.kept.contains_key(id)).count();
            if ids.len() < depth || kept * 2 >= count {
                break;
            }
        }
        Ok(())
    }

    fn follow_nearest(
        &mut self,
        task: &Query,
        among: Among,
        count: usize,
        meanings: &mut Meanings,
    ) -> Result<()> {
        let tx = self.tx;
        self.follow(count, |depth| {
            let nearest = task.nearest(tx, among, depth)?;
            meanings.extend(&nearest);
            Ok(nearest.into_keys().collect())
        })
    }

    /// Reads the claims that match the task, by meaning and then by words.
    fn read_relevant(
        &mut self,
        task: &Query,
        budget: usize,
        count: usize,
        meanings: &mut Meanings,
    ) -> Result<()> {
        self.follow_nearest(task, Among::Backed, count, meanings)?;
        // Relevant backed claims are served first, so others matter only if those leave room.
        let has_room = self.tokens_of_relevant_backed(meanings) < budget;
        if has_room {
            self.follow_nearest(task, Among::All, count, meanings)?;
        }
        let by_words = if meanings.is_empty() {
            count
        } else {
            count / 2
        };
        let hits = word_search::search(self.tx, task.text(), by_words)?;
        self.read(
            hits.iter()
                .filter(|hit| has_room || hit.backed)
                .map(|hit| hit.claim),
        )
    }

    /// Gives a low estimate. A long claim counts as a short one, since it may not fit at all.
    fn tokens_of_relevant_backed(&self, meanings: &Meanings) -> usize {
        let is_relevant = |claim: &&Arc<Claim>| {
            let meaning = meanings.get(&claim.id).copied().unwrap_or_default();
            claim.is_backed()
                && Relevance {
                    meaning,
                    words: 0.0,
                }
                .is_relevant()
        };
        let tokens = |claim: &Arc<Claim>| {
            let is_long = is_surely_over(&claim.text, LINE_TOKENS);
            let own = if is_long {
                LINE_TOKENS
            } else {
                estimate_tokens(&claim.text)
            };
            SHORTEST_LINE_TOKENS + own.min(LINE_TOKENS)
        };
        self.kept.values().filter(is_relevant).map(tokens).sum()
    }
}

/// `also` names claims to consider beside those that a search finds.
pub fn gather(
    tx: &Tx,
    task: Option<&Query>,
    budget: usize,
    also: &[ClaimId],
    wanted: &dyn Fn(&Claim) -> bool,
) -> Result<Gathered> {
    let count = FEWEST_CANDIDATES.max(budget / LINE_TOKENS);
    let active = tx.count_claims(ClaimStatus::Active)?;
    let mut reader = Reader {
        tx,
        wanted,
        seen: HashSet::default(),
        active: 0,
        kept: BTreeMap::new(),
    };
    let mut meanings = Meanings::default();
    // Backed claims come first here, so agents' writes cannot change which of them are read.
    reader.follow(count, |depth| tx.strongest(depth))?;
    if reader.active < active {
        reader.follow(count, |depth| tx.oldest_protected(depth))?;
    }
    if let Some(task) = task
        && reader.active < active
    {
        reader.read_relevant(task, budget, count, &mut meanings)?;
    }
    reader.read(also.iter().copied())?;
    let notes = reader.kept.values().flat_map(|claim| &claim.notes);
    let partners = notes.filter(|note| !note.upholds());
    reader.read(partners.map(|note| note.other).collect::<Vec<_>>())?;

    if let Some(task) = task {
        task.measure(tx, reader.kept.keys().copied(), &mut meanings)?;
    }
    let task_terms = task.map(|task| SoughtTerms::of(task.text()));
    let rated = |claim: Arc<Claim>| {
        let relevance = task_terms
            .as_ref()
            .map(|task_terms| relevance_of(&claim, task_terms, &meanings));
        (claim, relevance)
    };
    Ok(Gathered {
        unread: active.saturating_sub(reader.active),
        claims: reader.kept.into_values().map(rated).collect(),
    })
}

fn relevance_of(claim: &Claim, task_terms: &SoughtTerms, meanings: &Meanings) -> Relevance {
    Relevance {
        meaning: meanings.get(&claim.id).copied().unwrap_or_default(),
        words: task_terms.share_in(claim.tags.iter().chain([&claim.text])),
    }
}
