//! The order in which claims call on the budget.

use super::{Candidate, Relevance};
use crate::records::{Claim, Settings, Tier, Timestamp, days_between};

const RECENCY_HALF_LIFE_DAYS: f64 = 45.0;

/// The groups in which claims call on the budget, the first first. Within one, the scores decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    StandingRule,
    RelevantConfirmed,
    RelevantBacked,
    RelevantProtected,
    Relevant,
    OtherBacked,
    OtherProtected,
    Other,
}

impl Class {
    fn of(claim: &Claim, tier: Tier, is_relevant: bool) -> Self {
        match is_relevant {
            _ if tier == Tier::L1 => Self::StandingRule,
            true if claim.is_confirmed() => Self::RelevantConfirmed,
            true if claim.is_backed() => Self::RelevantBacked,
            true if claim.is_protected() => Self::RelevantProtected,
            true => Self::Relevant,
            false if claim.is_backed() => Self::OtherBacked,
            false if claim.is_protected() => Self::OtherProtected,
            false => Self::Other,
        }
    }

    /// Whether a person backs these claims, and they bear on the task.
    pub fn is_due(self) -> bool {
        self <= Self::RelevantBacked
    }
}

pub(super) fn order<'a>(
    candidates: &[Candidate<'a>],
    now: Timestamp,
    settings: &Settings,
) -> Vec<(Class, &'a Claim)> {
    let mut ranked = Vec::new();
    for &Candidate {
        claim,
        relevance,
        shift,
    } in candidates
    {
        let tier = claim.tier(now, settings);
        if tier == Tier::L3 && !relevance.is_some_and(Relevance::is_strong) {
            continue;
        }
        let class = Class::of(claim, tier, relevance.is_none_or(Relevance::is_relevant));
        let matched = relevance.unwrap_or_default().score() + shift;
        // Agents can protect claims of their own, so among those nothing that they choose counts,
        // and the oldest goes first. A later write then cannot push an earlier one out.
        let (score, place) = if claim.is_protected() && !claim.is_backed() {
            (matched, i64::from(claim.id.0))
        } else if claim.is_line() {
            // A file reads from the top.
            (matched + weight(claim, now), i64::from(claim.id.0))
        } else {
            (matched + weight(claim, now), -i64::from(claim.id.0))
        };
        ranked.push((class, score, place, claim));
    }
    ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
    ranked
        .into_iter()
        .map(|(class, _, _, claim)| (class, claim))
        .collect()
}

/// What counts for a claim whatever the task is.
fn weight(claim: &Claim, now: Timestamp) -> f64 {
    let recency =
        0.5_f64.powf(days_between(claim.verified_at, now).floor() / RECENCY_HALF_LIFE_DAYS);
    // Agents drive use, so it must not reorder what people back.
    let uses = if claim.is_backed() {
        0.0
    } else {
        f64::from(claim.usage.count)
    };
    0.2 * f64::from(claim.strength) / 100.0
        + 0.1 * f64::from(claim.layer as u8)
        + 0.06 * recency
        + 0.04 * uses / (uses + 3.0)
}
