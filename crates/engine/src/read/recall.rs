//! Search by meaning and by words together.

use atodds_core::{
    Result, limits,
    records::{ClaimId, ClaimStatus},
    vector::cosine,
};
use atodds_detect::{SkippedCheck, Step};
use foldhash::{HashMap, HashSet};

use crate::{
    Session,
    paging::{page, parse_cursor},
    store::{Access, Among, Tx},
    views::{Hit, Recalled},
    word_search::WordMatches,
};

const WORDS_WEIGHT: f64 = 0.25;
/// How much of the nearest claims' mean is taken from a query. The mean of a few counts for less.
const SHARED_WEIGHT: f32 = 0.65;
const FEW_CLAIMS: usize = 10;
/// With no word in common, a claim must be at least this close in meaning.
const LEAST_MEANING: f64 = 0.2;
/// A withheld claim ranks below a served one that matches equally well.
const WITHHELD_WEIGHT: f64 = 0.85;
/// This many matches by meaning, and as many by words, are ranked, unless a page reaches further.
const USUAL_DEPTH: usize = 100;
/// How many of the best matches count as used.
const MATCHES_COUNTED_AS_USED: usize = 3;

/// The text of a task or a search, with its vectors.
pub(super) struct Query {
    text: String,
    vectors: Vec<Vec<f32>>,
    model: Option<String>,
    pub skipped: Vec<SkippedCheck>,
}

impl Query {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Runs `search` for each passage, and keeps each claim's best cosine. It needs a model to find any.
    fn best_cosines(
        &self,
        search: impl Fn(&str, &[f32]) -> Result<Vec<(ClaimId, f32)>>,
    ) -> Result<Meanings> {
        let mut best = Meanings::default();
        let Some(model) = self.model.as_deref() else {
            return Ok(best);
        };
        for vector in &self.vectors {
            for (claim, cosine) in search(model, vector)? {
                let best = best.entry(claim).or_default();
                *best = best.max(cosine.into());
            }
        }
        Ok(best)
    }

    pub fn nearest(&self, tx: &Tx, among: Among, limit: usize) -> Result<Meanings> {
        self.best_cosines(|model, vector| tx.nearest(model, vector, among, limit))
    }

    /// Returns the best matches by meaning and by words, `depth` of each, best first.
    pub fn ranked(&self, tx: &Tx, depth: usize) -> Result<Vec<(ClaimId, f64)>> {
        let nearest = self.nearest(tx, Among::All, depth)?;
        let word_hits = WordMatches::find(tx, self.text())?.best(depth);
        let close = nearest
            .iter()
            .filter(|(_, cosine)| **cosine >= LEAST_MEANING)
            .map(|(claim, _)| *claim);
        let mut scores = self.distinctive_cosines(
            tx,
            &nearest,
            close.chain(word_hits.iter().map(|hit| hit.claim)),
        )?;
        let best = word_hits.first().map_or(1.0, |hit| hit.score);
        let by_words: HashMap<ClaimId, f64> = word_hits
            .iter()
            .map(|hit| (hit.claim, hit.score / best))
            .collect();
        let weight = if scores.is_empty() { 1.0 } else { WORDS_WEIGHT };
        for (claim, score) in by_words {
            *scores.entry(claim).or_default() += weight * score;
        }

        let mut ranked: Vec<(ClaimId, f64)> = scores.into_iter().collect();
        ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        Ok(ranked)
    }

    /// Compares `claims` with what sets the query apart. What its nearest claims all share,
    /// such as the name of the person whom they are about, cannot tell them from each other.
    fn distinctive_cosines(
        &self,
        tx: &Tx,
        nearest: &Meanings,
        claims: impl Iterator<Item = ClaimId>,
    ) -> Result<Meanings> {
        let Some(model) = &self.model else {
            return Ok(Meanings::default());
        };
        let mut by_cosine = Vec::from_iter(nearest);
        by_cosine.sort_unstable_by(|a, b| b.1.total_cmp(a.1).then(a.0.cmp(b.0)));
        let crowd = Vec::from_iter(by_cosine.iter().take(USUAL_DEPTH).map(|(claim, _)| **claim));
        let mut claims: Vec<ClaimId> = claims.collect();
        claims.sort_unstable();
        claims.dedup();
        let vectors = tx.vectors_of(model, &[&crowd[..], &claims].concat())?;
        self.best_cosines(|_, query| {
            let mut apart = query.to_vec();
            let share = SHARED_WEIGHT / (crowd.len() + FEW_CLAIMS) as f32;
            for vector in crowd.iter().filter_map(|claim| vectors.get(claim)?.first()) {
                for (value, shared) in apart.iter_mut().zip(vector) {
                    *value -= share * shared;
                }
            }
            let length = cosine(&apart, &apart).sqrt().max(f32::EPSILON);
            let passages = claims
                .iter()
                .filter_map(|claim| vectors.get_key_value(claim));
            Ok(passages
                .flat_map(|(claim, all)| {
                    all.iter()
                        .map(|passage| (*claim, cosine(&apart, passage) / length))
                })
                .collect())
        })
    }

    /// Adds the cosines of those claims that `known` lacks.
    pub fn measure(
        &self,
        tx: &Tx,
        claims: impl Iterator<Item = ClaimId>,
        known: &mut Meanings,
    ) -> Result<()> {
        let missing: Vec<ClaimId> = claims.filter(|claim| !known.contains_key(claim)).collect();
        known.extend(self.best_cosines(|model, vector| tx.cosines(model, vector, &missing))?);
        Ok(())
    }
}

pub(super) type Meanings = HashMap<ClaimId, f64>;

impl Session<'_> {
    pub(super) fn query(&self, field: &str, text: &str) -> Result<Query> {
        limits::check_text(field, text, limits::CLAIM_CHARS)?;
        self.engine.detector.searches.count_one();
        let (vectors, mut skipped) = match self.engine.detector.query_vectors(text) {
            Ok(vectors) => (vectors, Vec::new()),
            Err(missing) => (Vec::new(), vec![missing]),
        };
        if let Err(error) = self.embed_missing(Access::Upkeep) {
            let reason =
                format!("some claims have no vector yet, and were matched by words alone: {error}");
            skipped.push(SkippedCheck::for_now(Step::Embedding, reason));
        }
        Ok(Query {
            text: text.to_owned(),
            vectors,
            model: self.engine.detector.vectors_id().ok(),
            skipped,
        })
    }

    /// A prompt cannot wait for a whole project to be indexed, and is matched by words until that is done.
    pub(super) fn query_at_once(&self, task: &str) -> Result<Query> {
        if !self.lacks_many_vectors()? {
            return self.query("task", task);
        }
        let skipped = vec![SkippedCheck::for_now(
            Step::Embedding,
            "many claims have no vector yet, so words alone were matched",
        )];
        Ok(Query {
            text: task.to_owned(),
            vectors: Vec::new(),
            model: None,
            skipped,
        })
    }

    /// Returns the index's own answer, nearest first, for comparison with an exact search.
    pub fn nearest(&self, text: &str, limit: usize) -> Result<Vec<ClaimId>> {
        let query = self.query("query", text)?;
        let mut nearest =
            Vec::from_iter(self.read(|viewer| query.nearest(viewer.tx, Among::All, limit))?);
        nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(nearest.into_iter().map(|(claim, _)| claim).collect())
    }

    /// Finds claims of every status, each labelled with it.
    pub fn recall(&self, text: &str, limit: usize, cursor: Option<&str>) -> Result<Recalled> {
        let query = self.query("query", text)?;
        let (recalled, used) = self.read(|viewer| {
            let end = parse_cursor::<usize>(cursor)?
                .unwrap_or(0)
                .saturating_add(limit);
            let depth = if end < USUAL_DEPTH {
                USUAL_DEPTH
            } else {
                limits::PAGE_ITEMS
            };
            let ranked = served_first(viewer.tx, query.ranked(viewer.tx, depth)?, end)?;
            let total = ranked.len();
            let (ranked, next_cursor) = page(ranked, limit, cursor)?;
            let ids: Vec<ClaimId> = ranked.iter().map(|(id, _)| *id).collect();
            let mut claims = viewer.tx.claims_by_id(&ids)?;
            let (mut results, mut used) = (Vec::new(), Vec::new());
            for (id, score) in ranked {
                let Some(claim) = claims.remove(&id).filter(|claim| !claim.purged) else {
                    continue;
                };
                if !self.is_for_here(&claim) && !self.actor.by().is_person() {
                    continue;
                }
                let is_among_best = cursor.is_none() && results.len() < MATCHES_COUNTED_AS_USED;
                if is_among_best && claim.status == ClaimStatus::Active && !claim.is_backed() {
                    used.push(id);
                }
                results.push(Hit {
                    claim: viewer.claim(claim),
                    score: (score * 1e4).round() / 1e4,
                });
            }
            let recalled = Recalled {
                results,
                total,
                next_cursor,
                skipped_checks: query.skipped.clone(),
            };
            Ok((recalled, used))
        })?;
        self.record_use(&used);
        Ok(recalled)
    }
}

/// Puts the first `count` in their final order.
fn served_first(
    tx: &Tx,
    mut ranked: Vec<(ClaimId, f64)>,
    count: usize,
) -> Result<Vec<(ClaimId, f64)>> {
    let found: Vec<ClaimId> = ranked.iter().map(|(claim, _)| *claim).collect();
    // If none of the first is withheld, none of the rest can pass them.
    let first = &found[..count.min(found.len())];
    if tx.withheld_among(first)?.is_empty() {
        return Ok(ranked);
    }
    let withheld = HashSet::from_iter(tx.withheld_among(&found)?);
    for (claim, score) in &mut ranked {
        if withheld.contains(&*claim) {
            *score *= WITHHELD_WEIGHT;
        }
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked)
}
