use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{By, ClaimId, Note, Pair, Standing, TensionId, Time, Timestamp};
use crate::{scope::Scope, text::Span};

named_enum!(
    pub enum TensionType {
        ContradictoryGuidance,
        ScopeOverlap,
        PrecedenceUnclear,
    }
);

named_enum!(
    pub enum Impact {
        Low,
        Medium,
        High,
        Critical,
    }
);

named_enum!(
    pub enum TensionStatus {
        Open,
        Noted,
        Resolved,
        Accepted,
        Moot,
    }
);

impl TensionStatus {
    /// No person has ruled on it, and both sides are alive.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Open | Self::Noted)
    }

    pub fn is_settled(self) -> bool {
        matches!(self, Self::Resolved | Self::Accepted)
    }
}

named_enum!(
    /// The arbiter's reason.
    pub enum Rule {
        OwnUpdate,
        HumansDisagree,
        HumanStands,
        HumanCorrects,
        TooRiskyToRank,
        AgentRank,
        Reported,
        OverLimit,
        HumanRetired,
    }
);

named_enum!(
    pub enum Outcome {
        AWins,
        BWins,
        Merged,
        BothRetired,
        APrecedes,
        BPrecedes,
        BothStand,
        NotAConflict,
    }
);

impl Outcome {
    /// Whether it ends side A, and whether it ends side B.
    pub fn ends(self) -> [bool; 2] {
        match self {
            Self::AWins => [false, true],
            Self::BWins => [true, false],
            Self::Merged | Self::BothRetired => [true, true],
            Self::APrecedes | Self::BPrecedes | Self::BothStand | Self::NotAConflict => {
                [false, false]
            }
        }
    }

    /// The same outcome, with A and B the other way round.
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::AWins => Self::BWins,
            Self::BWins => Self::AWins,
            Self::APrecedes => Self::BPrecedes,
            Self::BPrecedes => Self::APrecedes,
            other => other,
        }
    }

    pub fn winner(self, sides: Pair) -> Option<ClaimId> {
        match self {
            Self::AWins => Some(sides.a),
            Self::BWins => Some(sides.b),
            _ => None,
        }
    }
}

named_enum!(
    /// What found that two texts clash or repeat each other.
    pub enum Check {
        Negation,
        Modality,
        Waiver,
        Quantity,
        Value,
        AnnouncedChange,
        SameWords,
        Judge,
        SecondOpinion,
        Reader,
        Relapse,
        Retired,
        Supersedes,
        Reported,
    }
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub check: Check,
    pub score: f64,
    pub span_a: Option<Span>,
    pub span_b: Option<Span>,
    /// The fact that clashes, if the older claim holds several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fact_a: Option<Span>,
    /// The fact that clashes, if the newer claim holds several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fact_b: Option<Span>,
    /// Why both cannot hold, in the words of the reader that found it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Evidence {
    pub fn certain(check: Check) -> Self {
        Self {
            check,
            score: 1.0,
            span_a: None,
            span_b: None,
            fact_a: None,
            fact_b: None,
            reason: None,
        }
    }

    pub fn between(check: Check, a: Span, b: Span) -> Self {
        Self {
            span_a: Some(a),
            span_b: Some(b),
            ..Self::certain(check)
        }
    }

    /// What to highlight in each text: the clashing words, or else the fact that holds them.
    pub fn marks(&self) -> [Option<Span>; 2] {
        [self.span_a.or(self.fact_a), self.span_b.or(self.fact_b)]
    }

    /// The same finding with no places in the texts and no words about them, for when a text has changed or gone.
    #[must_use]
    pub fn unmarked(&self) -> Self {
        Self {
            score: self.score,
            ..Self::certain(self.check)
        }
    }
}

/// Two claims that cannot both be true, and the question that settles it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tension {
    pub id: TensionId,
    pub sides: Pair,
    pub actionable_question: String,
    #[serde(rename = "type")]
    pub kind: TensionType,
    pub impact: Impact,
    pub status: TensionStatus,
    pub rule: Rule,
    pub evidence: Evidence,
    pub detected_at: Timestamp,
    /// Whose act opened or noted it. An agent's counts against the allowance.
    pub raised_by: By,
    pub hold: Option<Hold>,
    /// The settled tension whose loser this one restates.
    pub relapse_of: Option<TensionId>,
    /// The event that made it moot.
    pub mooted_by: Option<u32>,
    /// The claim that carries on the other facts of the side that lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remainder: Option<ClaimId>,
    pub proposals: Vec<Proposal>,
    pub resolution: Option<Ruling>,
    pub earlier_resolutions: Vec<Ruling>,
}

impl Tension {
    /// The fact of this side that clashes, if the evidence names one.
    pub fn fact_of(&self, side: ClaimId) -> Option<Span> {
        if side == self.sides.a {
            self.evidence.fact_a
        } else {
            self.evidence.fact_b
        }
    }

    /// The outcome that a person last gave in a chat, which they have yet to confirm.
    pub fn relayed_answer(&self) -> Option<Outcome> {
        let latest = self.proposals.iter().rfind(|proposal| proposal.relayed);
        latest.map(|proposal| proposal.outcome)
    }

    /// What its ruling says of each claim that goes on being served.
    pub fn notes(&self) -> Vec<(ClaimId, Note)> {
        let (Some(ruling), Pair { a, b }) = (&self.resolution, self.sides) else {
            return Vec::new();
        };
        let standings = match ruling.outcome {
            Outcome::AWins => vec![(a, Standing::Upheld, b)],
            Outcome::BWins => vec![(b, Standing::Upheld, a)],
            Outcome::Merged => Vec::from_iter(
                ruling
                    .merged_claim
                    .map(|merged| (merged, Standing::Merged, a)),
            ),
            Outcome::APrecedes => vec![(a, Standing::Precedes, b), (b, Standing::Yields, a)],
            Outcome::BPrecedes => vec![(b, Standing::Precedes, a), (a, Standing::Yields, b)],
            Outcome::BothStand => vec![(a, Standing::Coexists, b), (b, Standing::Coexists, a)],
            Outcome::BothRetired | Outcome::NotAConflict => Vec::new(),
        };
        let note = |(claim, standing, other)| {
            (
                claim,
                Note {
                    tension: self.id,
                    standing,
                    other,
                    reason: ruling.reason.clone(),
                },
            )
        };
        standings.into_iter().map(note).collect()
    }
}

/// The side that lost under a rule. The hold passes to the successors of the side that won.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hold {
    pub claim: ClaimId,
    pub by: ClaimId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub outcome: Outcome,
    pub reason: String,
    pub pattern: Option<String>,
    pub text: Option<String>,
    pub relayed: bool,
    pub proposed_by: By,
    #[schemars(with = "Time")]
    pub proposed_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Resolution")]
pub struct Ruling {
    pub outcome: Outcome,
    pub reason: String,
    pub pattern: Option<String>,
    pub pattern_claim: Option<ClaimId>,
    pub merged_claim: Option<ClaimId>,
    /// The sides' scopes before the ruling changed them, for reopening.
    pub earlier_scopes: Option<[Scope; 2]>,
    pub resolved_by: By,
    #[schemars(with = "Time")]
    pub resolved_at: Timestamp,
}

/// A pair that may conflict. It hides nothing and is never pinned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Suspect {
    pub sides: Pair,
    pub evidence: Evidence,
    pub detected_at: Timestamp,
    /// The verdict of an agent that has read the pair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub by: By,
    pub conflict: bool,
}

impl Proposal {
    /// From words in which a person took a side.
    pub fn in_words(outcome: Outcome, words: &str, relayed: bool, by: &By, now: Timestamp) -> Self {
        let reason = words
            .trim()
            .chars()
            .take(crate::limits::REASON_CHARS)
            .collect();
        Self {
            outcome,
            reason,
            pattern: None,
            text: None,
            relayed,
            proposed_by: by.clone(),
            proposed_at: now,
        }
    }
}

impl Suspect {
    pub fn new(sides: Pair, evidence: Evidence, detected_at: Timestamp) -> Self {
        Self {
            sides,
            evidence,
            detected_at,
            review: None,
        }
    }
}
