//! What the tools reply: the parts of the public JSON that a model has a use for.

use atodds_core::{
    learning::Factor,
    records::{
        self, By, ClaimId, ClaimStatus, Impact, Kind, Layer, Note, Proposal, Rule, TensionId,
        TensionStatus, TensionType, Timestamp,
    },
    scope::Scope,
};
use atodds_detect::{SkippedCheck, recommendation::Recommendation};
use atodds_engine::views;
use serde::Serialize;

fn all<View, Reply: From<View>>(items: Vec<View>) -> Vec<Reply> {
    items.into_iter().map(Reply::from).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    id: ClaimId,
    text: String,
    tags: Vec<String>,
    kind: Kind,
    layer: Layer,
    scope: Scope,
    load_bearing: bool,
    source: Option<String>,
    relayed: bool,
    asserted_by: By,
    asserted_at: Timestamp,
    confirmed_by: Option<By>,
    status: ClaimStatus,
    superseded_by: Option<ClaimId>,
    ended_by_ruling: Option<TensionId>,
    made_by_ruling: Option<TensionId>,
    rest_of: Option<ClaimId>,
    notes: Vec<Note>,
    human_confirmed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    expired: bool,
}

impl From<views::ClaimView> for Claim {
    fn from(view: views::ClaimView) -> Self {
        let record = view.record;
        Self {
            id: record.id,
            text: record.text,
            tags: record.tags,
            kind: record.kind,
            layer: record.layer,
            scope: record.scope,
            load_bearing: record.load_bearing,
            source: record.source,
            relayed: record.relayed,
            asserted_by: record.asserted_by,
            asserted_at: record.asserted_at,
            confirmed_by: record.confirmed_by,
            status: record.status,
            superseded_by: record.superseded_by,
            ended_by_ruling: record.ended_by_ruling,
            made_by_ruling: record.made_by_ruling,
            rest_of: record.rest_of,
            notes: record.notes,
            human_confirmed: view.human_confirmed,
            speaker: view.speaker,
            observed_at: record.observed_at,
            expires_at: record.expires_at,
            expired: view.expired,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tension {
    id: TensionId,
    actionable_question: String,
    #[serde(rename = "type")]
    kind: TensionType,
    impact: Impact,
    status: TensionStatus,
    rule: Rule,
    relapse_of: Option<TensionId>,
    remainder: Option<ClaimId>,
    proposals: Vec<Proposal>,
    resolution: Option<records::Ruling>,
    earlier_resolutions: Vec<records::Ruling>,
    claim_a: Claim,
    claim_b: Claim,
    recommendation: Recommendation,
    earlier_ruling: Option<records::Ruling>,
    precedents: Vec<views::Precedent>,
}

impl From<views::TensionView> for Tension {
    fn from(view: views::TensionView) -> Self {
        let record = view.record;
        Self {
            id: record.id,
            actionable_question: record.actionable_question,
            kind: record.kind,
            impact: record.impact,
            status: record.status,
            rule: record.rule,
            relapse_of: record.relapse_of,
            remainder: record.remainder,
            proposals: record.proposals,
            resolution: record.resolution,
            earlier_resolutions: record.earlier_resolutions,
            claim_a: view.claim_a.into(),
            claim_b: view.claim_b.into(),
            recommendation: view.recommendation,
            earlier_ruling: view.earlier_ruling,
            precedents: view.precedents,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Suspect {
    claim_a: Claim,
    claim_b: Claim,
    score: f64,
    review: Option<records::Review>,
}

impl From<views::SuspectView> for Suspect {
    fn from(view: views::SuspectView) -> Self {
        Self {
            claim_a: view.claim_a.into(),
            claim_b: view.claim_b.into(),
            score: view.score,
            review: view.review,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SuspectNote {
    claim: Claim,
    with: ClaimId,
    score: f64,
}

impl From<views::SuspectNote> for SuspectNote {
    fn from(view: views::SuspectNote) -> Self {
        Self {
            claim: view.claim.into(),
            with: view.with,
            score: view.score,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    tensions: Vec<Tension>,
    suspects: Vec<SuspectNote>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remainders: Vec<Claim>,
    changed: Vec<views::Changed>,
    skipped_checks: Vec<SkippedCheck>,
}

impl From<views::Effects> for Effects {
    fn from(view: views::Effects) -> Self {
        Self {
            tensions: all(view.tensions),
            suspects: all(view.suspects),
            remainders: all(view.remainders),
            changed: view.changed,
            skipped_checks: view.skipped_checks,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Related {
    claim: Claim,
}

impl From<views::Related> for Related {
    fn from(view: views::Related) -> Self {
        Self {
            claim: view.claim.into(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    outcome: views::WriteOutcome,
    claim: Option<Claim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    related: Vec<Related>,
    #[serde(flatten)]
    effects: Effects,
}

impl From<views::Receipt> for Receipt {
    fn from(view: views::Receipt) -> Self {
        Self {
            outcome: view.outcome,
            claim: view.claim.map(Into::into),
            reason: view.reason,
            related: all(view.related),
            effects: view.effects.into(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    claim: Claim,
    score: f64,
}

impl From<views::Hit> for Hit {
    fn from(view: views::Hit) -> Self {
        Self {
            claim: view.claim.into(),
            score: view.score,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recalled {
    results: Vec<Hit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    personal: Vec<Hit>,
    total: usize,
    next_cursor: Option<String>,
    skipped_checks: Vec<SkippedCheck>,
}

impl Recalled {
    pub fn new(view: views::Recalled, personal: Vec<views::Hit>) -> Self {
        Self {
            personal: all(personal),
            results: all(view.results),
            total: view.total,
            next_cursor: view.next_cursor,
            skipped_checks: view.skipped_checks,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TensionPage {
    tensions: Vec<Tension>,
    total: usize,
    next_cursor: Option<String>,
}

impl From<views::TensionPage> for TensionPage {
    fn from(view: views::TensionPage) -> Self {
        Self {
            tensions: all(view.tensions),
            total: view.total,
            next_cursor: view.next_cursor,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Story {
    claim: Option<Claim>,
    ranking: Vec<Factor>,
    tensions: Vec<Tension>,
    related: Vec<Claim>,
    events: Vec<records::Event>,
}

impl From<views::Story> for Story {
    fn from(view: views::Story) -> Self {
        Self {
            claim: view.claim.map(Into::into),
            ranking: view.ranking,
            tensions: all(view.tensions),
            related: all(view.related),
            events: view.events,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    #[serde(flatten)]
    event: records::Event,
    claims: Vec<Claim>,
}

impl From<views::Notice> for Notice {
    fn from(view: views::Notice) -> Self {
        Self {
            event: view.event,
            claims: all(view.claims),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Challenge {
    tension: Tension,
    repeats: u32,
}

impl From<views::Challenge> for Challenge {
    fn from(view: views::Challenge) -> Self {
        Self {
            tension: view.tension.into(),
            repeats: view.repeats,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    project: String,
    caller: By,
    counts: views::Counts,
    last_audit: Option<views::AuditSummary>,
    inbox: Vec<Notice>,
    disputed: Vec<Tension>,
    stale: Vec<Claim>,
    expired: Vec<Claim>,
    unanswered: Vec<Claim>,
    challenges: Vec<Challenge>,
    proposals: Vec<Tension>,
    file_changes: Vec<Claim>,
    suspects: Vec<Suspect>,
    agent_rank: Vec<Tension>,
    over_limit: Vec<Tension>,
}

impl From<views::Status> for Status {
    fn from(view: views::Status) -> Self {
        Self {
            project: view.project,
            caller: view.caller,
            counts: view.counts,
            last_audit: view.last_audit,
            inbox: all(view.inbox),
            disputed: all(view.disputed),
            stale: all(view.stale),
            expired: all(view.expired),
            unanswered: all(view.unanswered),
            challenges: all(view.challenges),
            proposals: all(view.proposals),
            file_changes: all(view.file_changes),
            suspects: all(view.suspects),
            agent_rank: all(view.agent_rank),
            over_limit: all(view.over_limit),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reported {
    Tension(Box<Tension>),
    Suspect { suspect: Box<Suspect> },
}

impl From<views::Reported> for Reported {
    fn from(view: views::Reported) -> Self {
        match view {
            views::Reported::Tension(tension) => Self::Tension(Box::new((*tension).into())),
            views::Reported::Suspect { suspect } => Self::Suspect {
                suspect: Box::new((*suspect).into()),
            },
        }
    }
}

#[derive(Serialize)]
pub struct Done<T> {
    #[serde(flatten)]
    subject: T,
    #[serde(flatten)]
    effects: Effects,
}

impl<View, T: From<View>> From<views::Done<View>> for Done<T> {
    fn from(view: views::Done<View>) -> Self {
        Self {
            subject: view.subject.into(),
            effects: view.effects.into(),
        }
    }
}
