//! Chooses the claims that a context is fitted from, without reading all of a large project.
//!
//! Backed claims are searched apart from the others, so agents cannot crowd one out here either.

use std::{collections::BTreeMap, sync::Arc};

use atodds_core::{
    Result,
    context::{Relevance, SHORTEST_LINE_TOKENS, estimate_tokens},
    records::{Claim, ClaimId, ClaimStatus, Tier},
    text::SoughtTerms,
};
use foldhash::{HashMap, HashSet};

use super::{
    recall::{Meanings, Query},
    shortlist::Shortlist,
};
use crate::{
    store::{Among, DownTo},
    viewer::Viewer,
};

/// A line in a context takes more than this, so a budget's worth of them is enough to choose from.
const LINE_TOKENS: usize = 20;
const FEWEST_CANDIDATES: usize = 64;
/// A list is followed to these multiples of a budget's worth, until it has given enough.
const DEPTHS: [usize; 3] = [1, 4, 16];
/// A budget's worth of relevant claims is read in this many steps, since fewer often fill it.
const STEPS: usize = 4;

pub struct Gathered {
    /// Each claim comes with its relevance, if there is a task.
    pub claims: Vec<(Arc<Claim>, Option<Relevance>)>,
    /// This many active claims were not read.
    pub unread: usize,
}

pub struct Wanted<'a> {
    pub budget: usize,
    /// These claims are considered beside those that a search finds.
    pub also: &'a [ClaimId],
    pub is_of_use: &'a dyn Fn(&Claim) -> bool,
    /// Whether a claim that is of use matches the task well enough to be served.
    pub matches: &'a dyn Fn(&Claim, Relevance) -> bool,
}

struct Reader<'a> {
    viewer: &'a Viewer<'a>,
    wanted: &'a Wanted<'a>,
    /// A budget's worth of claims.
    count: usize,
    seen: HashSet<ClaimId>,
    active: usize,
    kept: BTreeMap<ClaimId, Arc<Claim>>,
    /// The fewest tokens that a claim's line can take, for the claims that have been counted.
    tokens: HashMap<ClaimId, usize>,
}

impl Reader<'_> {
    fn read(&mut self, ids: &[ClaimId]) -> Result<()> {
        let new = Vec::from_iter(ids.iter().copied().filter(|id| self.seen.insert(*id)));
        for claim in self.viewer.tx.shared_claims(&new)? {
            self.active += usize::from(claim.status == ClaimStatus::Active);
            if (self.wanted.is_of_use)(&claim) {
                self.kept.insert(claim.id, claim);
            }
        }
        Ok(())
    }

    /// Whether a list that was asked for `depth` claims has ended, or has given enough that are wanted.
    fn has_followed_enough(&self, ids: &[ClaimId], depth: usize) -> bool {
        let kept = ids.iter().filter(|id| self.kept.contains_key(id)).count();
        ids.len() < depth || kept * 2 >= self.count
    }

    /// Reads down a ranked list. Returns whether it has read the whole list.
    fn follow(&mut self, mut list: impl FnMut(usize) -> Result<Vec<ClaimId>>) -> Result<bool> {
        for depth in DEPTHS.map(|times| self.count.saturating_mul(times)) {
            let ids = list(depth)?;
            self.read(&ids)?;
            if self.has_followed_enough(&ids, depth) {
                return Ok(ids.len() < depth);
            }
        }
        Ok(false)
    }

    /// Reads the relevant claims of all writers, the best first. With `may_stop`, it ends once the budget is
    /// filled by those that go before any unread one.
    fn follow_relevant(&mut self, shortlist: &mut Shortlist, may_stop: bool) -> Result<()> {
        for depth in DEPTHS.map(|times| self.count.saturating_mul(times)) {
            let (ids, mut reached) = (shortlist.best(Among::All, depth)?, HashSet::default());
            for step in ids.chunks(depth / STEPS) {
                self.read(step)?;
                reached.extend(step.iter().copied());
                let goes_first =
                    |claim: &Claim| claim.is_protected() || reached.contains(&claim.id);
                if may_stop && self.is_filled_by(shortlist, goes_first) {
                    return Ok(());
                }
            }
            if self.has_followed_enough(&ids, depth) {
                break;
            }
        }
        Ok(())
    }

    /// Whether the standing rules and relevant claims of a sort that have been read surely fill the budget.
    fn is_filled_by(&mut self, shortlist: &Shortlist, is_of_sort: impl Fn(&Claim) -> bool) -> bool {
        let Viewer { now, settings, .. } = self.viewer;
        let Wanted {
            budget, matches, ..
        } = *self.wanted;
        let mut total = 0;
        self.kept.values().any(|claim| {
            let relevance = shortlist.relevance_of(claim.id);
            let is_served = match claim.tier(*now, settings) {
                Tier::L1 => true,
                Tier::L3 => relevance.is_strong(),
                _ => relevance.is_relevant(),
            };
            if !is_served || !is_of_sort(claim) || !matches(claim, relevance) {
                return false;
            }
            let tokens = *self.tokens.entry(claim.id).or_insert_with(|| {
                SHORTEST_LINE_TOKENS + estimate_tokens(claim.text_at(*now).unwrap_or_default())
            });
            // A long claim may not fit at all.
            if tokens <= budget / 4 {
                total += tokens;
            }
            total > budget
        })
    }

    /// Reads each class of claims only if those that are served before it leave room. Returns the cosines
    /// that it has worked out.
    fn read_for_task(&mut self, task: &Query) -> Result<Meanings> {
        let tx = self.viewer.tx;
        let mut shortlist = Shortlist::new(tx, task)?;
        let has_all_rules = self.follow(|depth| tx.strongest(DownTo::StandingRules, depth))?;
        if has_all_rules && self.is_filled_by(&shortlist, Claim::is_rule) {
            return Ok(shortlist.meanings);
        }

        // Backed claims come first in both lists, so agents' writes cannot change which of them are read.
        self.follow(|depth| tx.strongest(DownTo::Protected, depth))?;
        self.follow(|depth| shortlist.best(Among::Backed, depth))?;
        if !has_all_rules {
            // An unread rule would go first, however little it matches.
            self.read(&shortlist.all_found())?;
        }
        if self.is_filled_by(&shortlist, Claim::is_backed) {
            return Ok(shortlist.meanings);
        }

        // An unread protected claim would go before the plain ones, so then the whole list is read.
        let has_all_protected = self.follow(|depth| tx.oldest_protected(depth))?;
        self.follow_relevant(&mut shortlist, has_all_protected)?;

        // Claims that are not relevant fill what is left.
        if !self.is_filled_by(&shortlist, |_| true) {
            self.read(&shortlist.all_found())?;
            self.follow(|depth| tx.strongest(DownTo::All, depth))?;
        }
        Ok(shortlist.meanings)
    }
}

pub fn gather(viewer: &Viewer, task: Option<&Query>, wanted: &Wanted) -> Result<Gathered> {
    let tx = viewer.tx;
    let active = tx.count_claims(ClaimStatus::Active)?;
    let mut reader = Reader {
        viewer,
        wanted,
        count: FEWEST_CANDIDATES.max(wanted.budget / LINE_TOKENS),
        seen: HashSet::default(),
        active: 0,
        kept: BTreeMap::new(),
        tokens: HashMap::default(),
    };
    let mut meanings = Meanings::default();
    if let Some(task) = task.filter(|_| active > reader.count) {
        meanings = reader.read_for_task(task)?;
    } else {
        reader.follow(|depth| tx.strongest(DownTo::All, depth))?;
        if reader.active < active {
            reader.follow(|depth| tx.oldest_protected(depth))?;
        }
    }
    reader.read(wanted.also)?;
    let notes = reader.kept.values().flat_map(|claim| &claim.notes);
    let partners = notes.filter(|note| !note.upholds());
    reader.read(&Vec::from_iter(partners.map(|note| note.other)))?;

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
