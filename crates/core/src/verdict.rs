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
    /// How likely it is that they say the same, whether or not they are close enough to merge.
    #[serde(skip)]
    pub sameness: f64,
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
    /// The claims that they were the nearest of.
    pub among: usize,
}

impl Crowd {
    /// Below this cosine the judge is not asked, since the texts are about different things. The more
    /// claims there are, the nearer some come by chance: the bar rises from 100 claims to 2,000.
    pub fn least_cosine(self) -> f32 {
        0.15 + 0.2 * ((self.among as f32 / 100.0).ln() / 20_f32.ln()).clamp(0.0, 1.0)
    }
}

/// A write is compared with many neighbours, each a chance for a false alarm, and the far ones
/// most of all. These are the log-odds that a pair loses for it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
pub struct Discount {
    /// For being one of a full set of neighbours.
    pub crowded: f64,
    /// For each unit of cosine by which it trails the nearest neighbour.
    pub behind: f64,
    /// For each unit of cosine by which it falls short of being on the same topic.
    pub distant: f64,
}

impl Discount {
    pub const NONE: Self = Self { crowded: 0.0, behind: 0.0, distant: 0.0 };
    const SAME_TOPIC: f32 = 0.55;

    pub fn apply(self, probability: f64, cosine: f32, crowd: Crowd) -> f64 {
        let fullness =
            (crowd.size.saturating_sub(1) as f64 / (NEIGHBOURS_BY_MEANING - 1) as f64).min(1.0);
        let distance = f64::from((Self::SAME_TOPIC - cosine).max(0.0));
        let loss = self.behind * f64::from((crowd.nearest - cosine).max(0.0))
            + fullness * (self.crowded + self.distant * distance);
        probability / (probability + (1.0 - probability) * loss.exp())
    }
}

/// What the judge said of a pair, and where the pair stands among the neighbours.
#[derive(Debug, Clone, Copy)]
pub struct Judged {
    pub opinion: Opinion,
    pub thresholds: Thresholds,
    pub cosine: f32,
    pub crowd: Crowd,
}

/// Below this, the judge vetoes a rule that took another subject or scope for another value.
const VETO_BELOW: f64 = 0.3;

impl Comparison {
    pub const COMPATIBLE: Self =
        Self { verdict: Verdict::Compatible, score: 0.0, evidence: None, sameness: 0.0 };

    pub fn same_words() -> Self {
        let evidence = Some(Evidence::certain(Check::SameWords));
        Self { verdict: Verdict::Duplicate, score: 0.0, evidence, sameness: 1.0 }
    }

    pub fn of(verdict: Verdict, evidence: Evidence) -> Self {
        Self { verdict, score: evidence.score, evidence: Some(evidence), sameness: 0.0 }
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
    judged: Option<Judged>,
) -> Comparison {
    let round = |score: f64| (score * 1e4).round() / 1e4;
    match (finding, judged) {
        (Finding::Same, _) => Comparison::same_words(),
        (Finding::AmountsAgree, _) | (Finding::Unknown, None) => Comparison::COMPATIBLE,
        (Finding::Clash(evidence), Some(Judged { opinion, .. }))
            if opinion.contradiction < VETO_BELOW =>
        {
            Comparison::of(
                Verdict::Suspect,
                Evidence { score: round(opinion.contradiction), ..evidence },
            )
        }
        (Finding::Clash(evidence), _) => Comparison::of(Verdict::Contradiction, evidence),
        (Finding::Unknown, Some(Judged { opinion, thresholds: at, cosine, crowd })) => {
            let score = round(at.discount.apply(opinion.contradiction, cosine, crowd));
            // A suspect costs little, so it is not discounted.
            if opinion.contradiction >= at.suspect && opinion.duplicate < at.duplicate {
                let (span_a, span_b) = rules::differing_spans(older, newer).unzip();
                let certain = score >= at.contradiction;
                let verdict = if certain { Verdict::Contradiction } else { Verdict::Suspect };
                Comparison::of(verdict, Evidence { check: Check::Judge, score, span_a, span_b })
            } else if opinion.duplicate >= at.duplicate && rules::loses_nothing(older, newer) {
                let evidence =
                    Evidence { score: round(opinion.duplicate), ..Evidence::certain(Check::Judge) };
                Comparison {
                    verdict: Verdict::Duplicate,
                    score,
                    evidence: Some(evidence),
                    sameness: 1.0,
                }
            } else {
                Comparison { score, sameness: opinion.duplicate, ..Comparison::COMPATIBLE }
            }
        }
    }
}
