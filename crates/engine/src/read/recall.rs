//! Search by meaning and by words together.

use std::collections::HashMap;

use atodds_core::{
    limits,
    records::{ClaimId, ClaimStatus},
};
use serde::Serialize;

use super::{page, words};
use crate::{
    Result, Session,
    detect::{SkippedCheck, Step, Subject},
    store::{Access, Tx},
    views::ClaimView,
};

const WORDS_WEIGHT: f64 = 0.35;
/// With no word in common, a claim must be at least this close in meaning.
const LEAST_MEANING: f64 = 0.2;
/// What is not served ranks below what is, at a like match.
const WITHHELD_WEIGHT: f64 = 0.85;
/// How many of the best matches count as used.
const USED: usize = 3;

#[derive(Debug, Clone, Serialize)]
pub struct Hit {
    pub claim: ClaimView,
    pub score: f64,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recalled {
    pub results: Vec<Hit>,
    pub total: usize,
    pub next_cursor: Option<String>,
    pub skipped_checks: Vec<SkippedCheck>,
}

/// A task or a search, embedded.
pub(super) struct Query {
    subject: Subject,
    model: Option<String>,
    pub skipped: Vec<SkippedCheck>,
}

impl Query {
    /// Every claim's cosine with the closest passage of the query. Empty without a model.
    pub fn meanings(&self, tx: &dyn Tx) -> Result<HashMap<ClaimId, f64>> {
        let mut best: HashMap<ClaimId, f64> = HashMap::new();
        for (model, vector) in
            self.subject.queries().filter_map(|(_, vector)| self.model.as_deref().zip(vector))
        {
            for (claim, cosine) in tx.nearest(model, vector, usize::MAX)? {
                let best = best.entry(claim).or_default();
                *best = best.max(cosine.into());
            }
        }
        Ok(best)
    }
}

impl Session<'_> {
    pub(super) fn query(&self, field: &str, text: &str) -> Result<Query> {
        limits::check_text(field, text, limits::CLAIM_CHARS)?;
        let subject = self.engine.detector.subject(text);
        let mut skipped: Vec<SkippedCheck> =
            subject.skipped.iter().filter(|it| it.check == Step::Embedding).cloned().collect();
        if let Err(error) = self.embed_missing(Access::Upkeep) {
            let reason =
                format!("some claims have no vector yet, and were matched by words alone: {error}");
            skipped.push(SkippedCheck { check: Step::Embedding, reason, retry: true });
        }
        Ok(Query {
            subject,
            model: self.engine.detector.embedder().ok().map(|it| it.id()),
            skipped,
        })
    }

    /// Finds claims of every status, each labelled with it.
    pub fn recall(&self, text: &str, limit: usize, cursor: Option<&str>) -> Result<Recalled> {
        let query = self.query("query", text)?;
        let recalled = self.read(|viewer| {
            let mut scores = query.meanings(viewer.tx)?;
            let word_hits = words::search(viewer.tx, text)?;
            let best = word_hits.first().map_or(1.0, |hit| hit.score);
            let by_words: HashMap<ClaimId, f64> =
                word_hits.iter().map(|hit| (hit.claim, hit.score / best)).collect();
            scores
                .retain(|claim, meaning| *meaning >= LEAST_MEANING || by_words.contains_key(claim));
            let weight = if scores.is_empty() { 1.0 } else { WORDS_WEIGHT };
            for (claim, score) in by_words {
                *scores.entry(claim).or_default() += weight * score;
            }

            let mut ranked: Vec<(ClaimId, f64)> = scores.into_iter().collect();
            ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
            let total = ranked.len();
            let (ranked, next_cursor) = page(ranked, limit, cursor)?;
            let mut results = Vec::new();
            for (id, score) in ranked {
                let claim = viewer.claim_by_id(id)?;
                let score =
                    if claim.record.status.is_standing() { score } else { score * WITHHELD_WEIGHT };
                results.extend(
                    (!claim.record.purged)
                        .then_some(Hit { claim, score: (score * 1e4).round() / 1e4 }),
                );
            }
            results.sort_by(|a, b| b.score.total_cmp(&a.score));
            Ok(Recalled { results, total, next_cursor, skipped_checks: query.skipped.clone() })
        })?;
        let best = recalled
            .results
            .iter()
            .take(if cursor.is_none() { USED } else { 0 })
            .map(|hit| &hit.claim.record);
        let used: Vec<ClaimId> = best
            .filter(|it| it.status == ClaimStatus::Active && !it.is_confirmed())
            .map(|it| it.id)
            .collect();
        self.record_use(&used);
        Ok(recalled)
    }
}
