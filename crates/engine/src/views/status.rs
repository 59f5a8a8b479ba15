//! What a project holds, and what in it needs a person.

use std::collections::BTreeMap;

use atodds_core::{
    context::{Context, Entry},
    records::{By, TensionId, Time, Timestamp},
};
use atodds_detect::SkippedCheck;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::views::{AuditSummary, ClaimView, Notice, SuspectView, TensionView};

/// Each list holds at most the limit; `counts` has the totals.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub project: String,
    pub caller: By,
    pub counts: Counts,
    pub last_audit: Option<AuditSummary>,
    /// Why the reader's last try in the background failed, if it did. It is tried again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reader_failure: Option<String>,
    pub inbox: Vec<Notice>,
    pub disputed: Vec<TensionView>,
    pub stale: Vec<ClaimView>,
    /// Active claims that are past their end, the latest first.
    #[serde(default)]
    pub expired: Vec<ClaimView>,
    pub unanswered: Vec<ClaimView>,
    pub challenges: Vec<Challenge>,
    /// Tensions that have a proposal waiting.
    pub proposals: Vec<TensionView>,
    /// Claims whose line an import found edited or gone, and could not end.
    pub file_changes: Vec<ClaimView>,
    pub suspects: Vec<SuspectView>,
    pub agent_rank: Vec<TensionView>,
    pub over_limit: Vec<TensionView>,
    /// With `weeks`, the tensions of each. The last one ends now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weeks: Option<Vec<Week>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub claims: Tallies,
    pub tensions: Tallies,
    pub inbox: usize,
    pub disputed: usize,
    pub stale: usize,
    #[serde(default)]
    pub expired: usize,
    pub unanswered: usize,
    pub challenges: usize,
    pub proposals: usize,
    pub file_changes: usize,
    pub suspects: usize,
    pub agent_rank: usize,
    pub over_limit: usize,
    /// Claims that the models have yet to check.
    pub unchecked: usize,
}

/// An agent's claim against one that a person backs, or that restates one that a person retired.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Challenge {
    pub tension: TensionView,
    /// How many more times agents have said it.
    pub repeats: u32,
}

pub type Tallies = BTreeMap<String, usize>;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub project: String,
    /// By status.
    pub claims: Tallies,
    /// By status.
    pub tensions: Tallies,
    pub open_by_impact: Tallies,
    pub suspects: usize,
    pub events: u32,
}

/// Seven days' worth of tensions.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Week {
    #[schemars(with = "Time")]
    pub start: Timestamp,
    pub opened: usize,
    pub settled: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContextReply {
    #[serde(flatten)]
    pub context: Context,
    /// With `lookAhead`, what that many more tokens would let in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_in_line: Option<Vec<Entry>>,
    /// With `checkout`, the confirmed claims that are not served because it lacks their lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_lines: Vec<ClaimView>,
    /// With `conversation`, what has become of the things that it has had and said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conversation: Option<ConversationNews>,
    pub skipped_checks: Vec<SkippedCheck>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConversationNews {
    /// The tensions that it has had, and that still wait for a person.
    pub still_open: Vec<TensionId>,
    /// The ids in `had` of entries that no longer hold.
    pub withdrawn: Vec<String>,
    /// Whether the block has a question for the user.
    pub has_question: bool,
    /// The tensions that the user has answered in a chat, and has yet to settle.
    pub answered: Vec<TensionId>,
    /// The unconfirmed claims that it has relayed, the newest first.
    pub kept: Vec<ClaimView>,
}
