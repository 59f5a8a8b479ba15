//! Joins what the rules and the judge found, so that each covers the other's blind spots.

use serde::Serialize;

use crate::{
    limits::NEIGHBOURS_BY_MEANING,
    records::{Check, Evidence},
    rules::{self, Finding, Reading},
};

crate::named_enum!(
    /// In rising order of what it asks of a person.
    Verdict {
        Compatible = "compatible",
        Duplicate = "duplicate",
        Suspect = "suspect",
        Contradiction = "contradiction",
    }
);

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    /// How likely a contradiction is, from 0 to 1.
    pub score: f64,
    /// None for a compatible pair.
    pub evidence: Option<Evidence>,
}

/// The judge's probabilities.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Opinion {
    pub contradiction: f64,
    pub duplicate: f64,
}

/// Where a judge's probabilities become verdicts. A threshold above 1 is never reached.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
pub struct Thresholds {
    pub contradiction: f64,
    pub suspect: f64,
    pub duplicate: f64,
    pub discount: Discount,
}

/// The neighbours that a write is compared with. A lone pair has the default.
#[derive(Debug, Clone, Copy, Default)]
pub struct Crowd {
    pub size: usize,
    /// The cosine of the nearest.
    pub nearest: f32,
}

/// A write meets many neighbours, and most false alarms come from the far ones. These are the
/// log-odds that a pair loses for each unit of cosine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, serde::Deserialize)]
pub struct Discount {
    /// By which it trails the nearest neighbour.
    pub behind: f64,
    /// By which it falls short of being on the same topic.
    pub distant: f64,
}

impl Discount {
    const SAME_TOPIC: f32 = 0.55;

    pub fn apply(self, probability: f64, cosine: f32, crowd: Crowd) -> f64 {
        let crowded =
            (crowd.size.saturating_sub(1) as f64 / (NEIGHBOURS_BY_MEANING - 1) as f64).min(1.0);
        let loss = self.behind * f64::from((crowd.nearest - cosine).max(0.0))
            + self.distant * crowded * f64::from((Self::SAME_TOPIC - cosine).max(0.0));
        probability / (probability + (1.0 - probability) * loss.exp())
    }
}

impl Comparison {
    pub const COMPATIBLE: Self = Self { verdict: Verdict::Compatible, score: 0.0, evidence: None };

    pub fn same_words() -> Self {
        let evidence = Some(Evidence::certain(Check::SameWords));
        Self { verdict: Verdict::Duplicate, score: 0.0, evidence }
    }

    pub fn of(verdict: Verdict, evidence: Evidence) -> Self {
        Self { verdict, score: evidence.score, evidence: Some(evidence) }
    }
}

/// Whether the judge could change what the rules found.
pub fn needs_judge(finding: &Finding) -> bool {
    match finding {
        Finding::Clash(evidence) => !rules::is_proof(evidence.check),
        Finding::Unknown => true,
        Finding::Same | Finding::AmountsAgree => false,
    }
}

pub fn combine(
    older: &Reading,
    newer: &Reading,
    finding: Finding,
    judged: Option<(Opinion, Thresholds)>,
) -> Comparison {
    let round = |score: f64| (score * 1e4).round() / 1e4;
    match (finding, judged) {
        (Finding::Same, _) => Comparison::same_words(),
        (Finding::AmountsAgree, _) | (Finding::Unknown, None) => Comparison::COMPATIBLE,
        // The judge vetoes a rule that took another subject or scope for another value.
        (Finding::Clash(evidence), Some((opinion, at))) if opinion.contradiction < at.suspect => {
            Comparison::of(
                Verdict::Suspect,
                Evidence { score: round(opinion.contradiction), ..evidence },
            )
        }
        (Finding::Clash(evidence), _) => Comparison::of(Verdict::Contradiction, evidence),
        (Finding::Unknown, Some((opinion, at))) => {
            let score = round(opinion.contradiction);
            if opinion.contradiction >= at.suspect {
                let (span_a, span_b) = rules::differing_spans(older, newer).unzip();
                let certain = opinion.contradiction >= at.contradiction;
                let verdict = if certain { Verdict::Contradiction } else { Verdict::Suspect };
                Comparison::of(verdict, Evidence { check: Check::Judge, score, span_a, span_b })
            } else if opinion.duplicate >= at.duplicate && rules::loses_nothing(older, newer) {
                let evidence =
                    Evidence { score: round(opinion.duplicate), ..Evidence::certain(Check::Judge) };
                Comparison { verdict: Verdict::Duplicate, score, evidence: Some(evidence) }
            } else {
                Comparison { score, ..Comparison::COMPATIBLE }
            }
        }
    }
}
