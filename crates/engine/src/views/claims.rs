//! Claims, and lists of them.

use atodds_core::records::{ClaimId, Outcome, TensionId, Tier, times_said};
use atodds_detect::SkippedCheck;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClaimRecord;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Claim")]
pub struct ClaimView {
    #[serde(flatten)]
    pub record: ClaimRecord,
    pub human_confirmed: bool,
    pub tier: Tier,
    /// The person whom its "I" or "my" stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// All of it is past its end, so it is not served, whatever its status.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub expired: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Purged {
    /// The named claim, and every other that had the same text.
    pub purged: Vec<ClaimId>,
    /// Claims whose own text holds the purged words. They must be purged in their own right.
    pub still_quoted_by: Vec<ClaimId>,
    /// The ids of other tensions and claims that had a reason, question or proposal erased for
    /// quoting the words.
    pub erased_from: Vec<String>,
    /// The same, where the words are too few to be surely a quotation, and were left.
    pub still_in_reasons_of: Vec<String>,
    /// The lines of instruction files that the words were imported from. Purging edits no file.
    pub still_in_files: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rechecked {
    pub rechecked: usize,
    pub remaining: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimPage {
    pub claims: Vec<ClaimView>,
    /// If `count` was asked for. A search finds at most a thousand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    pub next_cursor: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    pub claim: ClaimView,
    pub score: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recalled {
    pub results: Vec<Hit>,
    pub total: usize,
    pub next_cursor: Option<String>,
    pub skipped_checks: Vec<SkippedCheck>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Settled {
    /// Those that are served.
    pub confirmed: Vec<ClaimRecord>,
    pub rulings: Vec<Ruled>,
    /// Losers whose words a person has since confirmed again.
    pub restored: Vec<ClaimId>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Ruled {
    pub tension: TensionId,
    pub sides: [ClaimRecord; 2],
    pub outcome: Outcome,
    pub reason: String,
    /// The winner or the merged claim.
    pub upheld: Option<ClaimRecord>,
}

impl ClaimView {
    pub fn times_said(&self) -> u32 {
        times_said(&self.record.sources)
    }
}
