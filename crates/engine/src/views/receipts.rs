//! What an act did.

use atodds_core::{named_enum, records::ClaimId};
use atodds_detect::SkippedCheck;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClaimView;
use crate::views::TensionView;

named_enum!(
    pub enum WriteOutcome {
        Stored,
        Merged,
        Disputed,
        Held,
        Rejected,
    }
);

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub outcome: WriteOutcome,
    /// None when rejected.
    pub claim: Option<ClaimView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Up to three served claims that may be about the same thing, the likeliest first. The check
    /// found no contradiction in them, but it misses some, so a caller that can read should.
    #[serde(default)]
    pub related: Vec<Related>,
    #[serde(flatten)]
    pub effects: Effects,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    pub claim: ClaimView,
}

/// One line of an import's answer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum FileImport {
    Row {
        /// File and line.
        place: String,
        /// An earlier import had the same line.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unchanged: bool,
        #[serde(flatten)]
        receipt: Receipt,
    },
    /// A claim whose line has left its file: `retired`, `superseded` or, if the importer may not end it, `proposed`.
    Lost {
        outcome: String,
        claim: ClaimView,
        reason: String,
        #[serde(flatten)]
        effects: Effects,
    },
}

impl FileImport {
    pub fn into_receipt(self) -> Option<Receipt> {
        match self {
            Self::Row { receipt, .. } => Some(receipt),
            Self::Lost { .. } => None,
        }
    }

    pub fn effects(&self) -> &Effects {
        match self {
            Self::Row { receipt, .. } => &receipt.effects,
            Self::Lost { effects, .. } => effects,
        }
    }
}

/// Everything that an act changed, and every check that could not run.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    pub tensions: Vec<TensionView>,
    pub suspects: Vec<SuspectNote>,
    /// New claims that carry on the other facts of notes that lost on one point.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remainders: Vec<ClaimView>,
    pub changed: Vec<Changed>,
    pub skipped_checks: Vec<SkippedCheck>,
}

impl Effects {
    pub fn add(&mut self, more: Self) {
        self.tensions.extend(more.tensions);
        self.suspects.extend(more.suspects);
        self.remainders.extend(more.remainders);
        self.changed.extend(more.changed);
        atodds_detect::add_skipped(&mut self.skipped_checks, more.skipped_checks);
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SuspectNote {
    /// The existing claim that may conflict.
    pub claim: ClaimView,
    /// The claim that was being checked.
    pub with: ClaimId,
    pub score: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Changed {
    pub id: String,
    pub from: String,
    pub to: String,
}

/// The thing acted on, as it now stands, and the act's other effects.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Done")]
pub struct Done<T> {
    #[serde(flatten)]
    pub subject: T,
    #[serde(flatten)]
    pub effects: Effects,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Captured {
    /// One for each standing claim.
    pub receipts: Vec<Receipt>,
    /// The tensions that the message answered, each with its new proposal.
    pub proposals: Vec<TensionView>,
    /// The claims that the conversation had relayed, and that the message took back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taken_back: Vec<Done<ClaimView>>,
    /// The message is saved, and will be checked shortly.
    pub queued: bool,
    pub skipped_checks: Vec<SkippedCheck>,
}
