//! The published fields of a claim and of a tension.
//!
//! They are listed apart from the stored records, so that a change to what is stored changes no reply.

use atodds_core::{
    records::{
        Attribution, By, Claim, ClaimId, ClaimStatus, Enforcement, Evidence, Hold, Impact, Kind,
        Layer, Note, Pair, Proposal, Rule, Ruling, Tension, TensionId, TensionStatus, TensionType,
        Time, Timestamp, Usage,
    },
    scope::Scope,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One standing statement. Its text never changes, except that `purge` erases it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimRecord {
    pub id: ClaimId,
    pub text: String,
    pub tags: Vec<String>,
    pub kind: Kind,
    pub layer: Layer,
    pub strength: u8,
    pub scope: Scope,
    pub confidence: f64,
    pub load_bearing: bool,
    pub source: Option<String>,
    pub relayed: bool,
    pub asserted_by: By,
    #[schemars(with = "Time")]
    pub asserted_at: Timestamp,
    pub confirmed_by: Option<By>,
    #[schemars(with = "Time")]
    pub verified_at: Timestamp,
    /// When it stops being served.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub expires_at: Option<Timestamp>,
    /// The facts that are still served after that, if the end date belongs to only one of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasting_text: Option<String>,
    /// When it was true, if that was not when it was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub observed_at: Option<Timestamp>,
    pub status: ClaimStatus,
    pub superseded_by: Option<ClaimId>,
    /// The tension whose resolution ended this claim, which reopening it undoes.
    pub ended_by_ruling: Option<TensionId>,
    /// The tension whose resolution wrote this claim, as its pattern or merged text.
    pub made_by_ruling: Option<TensionId>,
    /// The note whose other facts this claim carries on, after that note lost on one point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest_of: Option<ClaimId>,
    /// The tool calls that a hook stops, while the claim is in the `enforced` layer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enforcement: Option<Enforcement>,
    pub notes: Vec<Note>,
    pub purged: bool,
    /// Everyone who has said it, the asserter first.
    #[serde(default)]
    pub sources: Vec<Attribution>,
    #[serde(default)]
    pub usage: Usage,
}

impl From<Claim> for ClaimRecord {
    fn from(claim: Claim) -> Self {
        Self {
            id: claim.id,
            text: claim.text,
            tags: claim.tags,
            kind: claim.kind,
            layer: claim.layer,
            strength: claim.strength,
            scope: claim.scope,
            confidence: claim.confidence,
            load_bearing: claim.load_bearing,
            source: claim.source,
            relayed: claim.relayed,
            asserted_by: claim.asserted_by,
            asserted_at: claim.asserted_at,
            confirmed_by: claim.confirmed_by,
            verified_at: claim.verified_at,
            expires_at: claim.expires_at,
            lasting_text: claim.lasting_text,
            observed_at: claim.observed_at,
            status: claim.status,
            superseded_by: claim.superseded_by,
            ended_by_ruling: claim.ended_by_ruling,
            made_by_ruling: claim.made_by_ruling,
            rest_of: claim.rest_of,
            enforcement: claim.enforcement,
            notes: claim.notes,
            purged: claim.purged,
            sources: claim.sources,
            usage: claim.usage,
        }
    }
}

/// Scans and edits of files work on claims, wherever the store is.
impl From<ClaimRecord> for Claim {
    fn from(record: ClaimRecord) -> Self {
        Self {
            id: record.id,
            text: record.text,
            tags: record.tags,
            kind: record.kind,
            layer: record.layer,
            strength: record.strength,
            scope: record.scope,
            confidence: record.confidence,
            load_bearing: record.load_bearing,
            source: record.source,
            relayed: record.relayed,
            asserted_by: record.asserted_by,
            asserted_at: record.asserted_at,
            confirmed_by: record.confirmed_by,
            verified_at: record.verified_at,
            expires_at: record.expires_at,
            lasting_text: record.lasting_text,
            observed_at: record.observed_at,
            status: record.status,
            superseded_by: record.superseded_by,
            ended_by_ruling: record.ended_by_ruling,
            made_by_ruling: record.made_by_ruling,
            rest_of: record.rest_of,
            enforcement: record.enforcement,
            notes: record.notes,
            purged: record.purged,
            sources: record.sources,
            usage: record.usage,
        }
    }
}

/// Two claims that cannot both be true, and the question that settles it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TensionRecord {
    pub id: TensionId,
    pub sides: Pair,
    pub actionable_question: String,
    #[serde(rename = "type")]
    pub kind: TensionType,
    pub impact: Impact,
    pub status: TensionStatus,
    pub rule: Rule,
    pub evidence: Evidence,
    #[schemars(with = "Time")]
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

impl From<Tension> for TensionRecord {
    fn from(tension: Tension) -> Self {
        Self {
            id: tension.id,
            sides: tension.sides,
            actionable_question: tension.actionable_question,
            kind: tension.kind,
            impact: tension.impact,
            status: tension.status,
            rule: tension.rule,
            evidence: tension.evidence,
            detected_at: tension.detected_at,
            raised_by: tension.raised_by,
            hold: tension.hold,
            relapse_of: tension.relapse_of,
            mooted_by: tension.mooted_by,
            remainder: tension.remainder,
            proposals: tension.proposals,
            resolution: tension.resolution,
            earlier_resolutions: tension.earlier_resolutions,
        }
    }
}
