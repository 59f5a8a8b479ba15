//! The order in which claims call on the budget.

use super::Candidate;
use crate::records::{Claim, Settings, Tier, Timestamp, days_between};

const RECENCY_HALF_LIFE_DAYS: f64 = 45.0;

/// How well a claim matches a task. It depends on that claim alone, so no write can lower it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Relevance {
    /// Cosine of the embeddings, or zero without a model.
    pub meaning: f64,
    /// The share of the task's terms that the claim has.
    pub words: f64,
}

impl Relevance {
    pub fn is_relevant(self) -> bool {
        self.meaning >= 0.25 || self.words > 0.0
    }

    pub fn is_strong(self) -> bool {
        self.meaning >= 0.5 || self.words >= 0.6
    }
}

pub(super) fn order<'a>(
    candidates: &[Candidate<'a>],
    now: Timestamp,
    settings: &Settings,
) -> Vec<&'a Claim> {
    let mut ranked: Vec<_> = candidates
        .iter()
        .filter_map(|&Candidate { claim, relevance, shift }| {
            let relevant = relevance.is_none_or(Relevance::is_relevant);
            let class = match (claim.tier(now, settings), relevant, claim.is_confirmed()) {
                (Tier::L3, ..) if !relevance.is_some_and(Relevance::is_strong) => return None,
                (Tier::L1, ..) => 0,
                (_, true, true) => 1,
                (_, true, false) => 2,
                (_, false, true) => 3,
                (_, false, false) => 4,
            };
            // The shift is within a class, and no class has both confirmed and unconfirmed claims.
            Some((class, score(claim, relevance.unwrap_or_default(), now) + shift, claim))
        })
        .collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(b.2.id.cmp(&a.2.id)));
    ranked.into_iter().map(|(_, _, claim)| claim).collect()
}

fn score(claim: &Claim, relevance: Relevance, now: Timestamp) -> f64 {
    let recency =
        0.5_f64.powf(days_between(claim.verified_at, now).floor() / RECENCY_HALF_LIFE_DAYS);
    // Agents drive use, so it must not reorder what people confirmed.
    let uses = if claim.is_confirmed() { 0.0 } else { f64::from(claim.usage.count) };
    relevance.meaning.max(0.0)
        + 0.4 * relevance.words
        + 0.2 * f64::from(claim.strength) / 100.0
        + 0.1 * f64::from(claim.layer as u8)
        + 0.06 * recency
        + 0.04 * uses / (uses + 3.0)
}
