//! Tensions, rulings and suspects.

use atodds_core::{
    Result, limits, named_enum,
    records::{ClaimId, Impact, Outcome, TensionId},
    scope::Scope,
};
use atodds_engine::{
    Report, ReportSide, RulingDraft, Session, TensionQuery,
    views::{Deleted, Done, Reported, Story, SuspectPage, TensionPage, TensionView},
};
use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    operation::{Operation, USUAL_PAGE_ITEMS},
    route::{Needs, Route},
};

named_enum!(
    #[derive(Default)]
    pub enum StatusFilter {
        #[default]
        Open,
        Noted,
        Resolved,
        Accepted,
        Moot,
        All,
    }
);

/// List tensions, most severe first.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListTensions {
    /// `open` by default.
    pub status: Option<StatusFilter>,
    pub impact: Option<Impact>,
    /// Words that must all be in its sides, question or ruling.
    pub search: Option<String>,
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for ListTensions {
    type Reply = TensionPage;
    const ROUTE: Route = Route::get("/v1/tensions");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        // `all` is no status of a tension, so it becomes no filter.
        let status = self.status.unwrap_or_default().as_str().parse().ok();
        let query = TensionQuery {
            status,
            impact: self.impact,
            search: self.search.as_deref(),
        };
        session.tensions(
            query,
            self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            self.cursor.as_deref(),
        )
    }
}

/// Get a tension, with both of its claims.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetTension {
    pub id: TensionId,
}

impl Operation for GetTension {
    type Reply = TensionView;
    const ROUTE: Route = Route::get("/v1/tensions/{id}");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.tension(self.id)
    }
}

/// Get a tension with its events.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExplainTension {
    pub id: TensionId,
}

impl Operation for ExplainTension {
    type Reply = Story;
    const ROUTE: Route = Route::get("/v1/tensions/{id}/why");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.why_tension(self.id)
    }
}

/// A text, which matches an existing claim or becomes the caller's, or the id of a claim.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"expected a text, or {"id": "c-1"}"#
)]
pub enum SideInput {
    Text(String),
    Claim { id: ClaimId },
}

impl SideInput {
    /// Reads a side that was typed as one text. A text that reads as a claim's id is taken as one.
    pub fn typed(text: String) -> Self {
        text.parse()
            .map_or(Self::Text(text), |id| Self::Claim { id })
    }
}

/// Record a tension by hand. A pair that has one returns it. An agent's report leaves only a
/// suspect if it could take a protected claim out of service.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CreateTension {
    pub claim_a: SideInput,
    pub claim_b: SideInput,
    #[schemars(length(max = limits::LINE_CHARS))]
    pub actionable_question: Option<String>,
    /// What an agent might do while it is open. By default it is rated from the texts.
    pub impact: Option<Impact>,
}

impl Operation for CreateTension {
    type Reply = Done<Reported>;
    const ROUTE: Route = Route::change("/v1/tensions", Needs::Writer).creating();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let sides = [self.claim_a, self.claim_b].map(|side| match side {
            SideInput::Text(text) => ReportSide::Text(text),
            SideInput::Claim { id } => ReportSide::Id(id),
        });
        session.report(&Report {
            sides,
            question: self.actionable_question,
            impact: self.impact,
        })
    }
}

/// Say that two claims conflict, such as a new one and one of its `related`. It counts as a
/// detection: two agents' notes are ranked, and an agent's is held against a person's.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FlagConflict {
    pub claim_a: ClaimId,
    pub claim_b: ClaimId,
}

impl Operation for FlagConflict {
    type Reply = Done<Reported>;
    const ROUTE: Route = Route::change("/v1/conflicts", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.flag(self.claim_a, self.claim_b)
    }
}

const RESOLVE: &str = "resolve a tension";

/// Settle a tension, and say why.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ResolveTension {
    pub id: TensionId,
    /// A is the older claim.
    pub outcome: Outcome,
    #[schemars(length(min = 1, max = limits::REASON_CHARS))]
    pub reason: String,
    /// A lesson to keep and serve.
    pub pattern: Option<String>,
    /// The new claim, for `merged`.
    pub text: Option<String>,
    /// For `both_stand`. The side keeps its paths or its condition if that part is not given.
    pub scope_a: Option<Scope>,
    /// For `both_stand`. The side keeps its paths or its condition if that part is not given.
    pub scope_b: Option<Scope>,
    /// If it is settled, reopens it and rules again in one step.
    pub reopen: Option<bool>,
}

impl Operation for ResolveTension {
    type Reply = Done<TensionView>;
    const ROUTE: Route = Route::change("/v1/tensions/{id}/resolve", Needs::Person(RESOLVE));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let ruling = RulingDraft {
            pattern: self.pattern,
            text: self.text,
            scopes: [self.scope_a, self.scope_b],
            reopens: self.reopen.unwrap_or_default(),
            ..RulingDraft::new(self.outcome, &self.reason)
        };
        session.person(RESOLVE)?.resolve(self.id, &ruling)
    }
}

impl ResolveTension {
    pub fn new(id: TensionId, ruling: RulingDraft) -> Self {
        let RulingDraft {
            outcome,
            reason,
            pattern,
            text,
            scopes: [scope_a, scope_b],
            reopens,
        } = ruling;
        Self {
            id,
            outcome,
            reason,
            pattern,
            text,
            scope_a,
            scope_b,
            reopen: reopens.then_some(true),
        }
    }
}

/// Suggest a ruling. It changes nothing until a person makes it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProposeRuling {
    pub id: TensionId,
    pub outcome: Outcome,
    #[schemars(length(min = 1, max = limits::REASON_CHARS))]
    pub reason: String,
    pub pattern: Option<String>,
    /// The new claim, for `merged`.
    pub text: Option<String>,
    /// The answer comes from a person's message.
    pub relayed: Option<bool>,
}

impl Operation for ProposeRuling {
    type Reply = Done<TensionView>;
    const ROUTE: Route = Route::change("/v1/tensions/{id}/proposals", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let ruling = RulingDraft {
            pattern: self.pattern,
            text: self.text,
            ..RulingDraft::new(self.outcome, &self.reason)
        };
        session.propose(self.id, &ruling, self.relayed.unwrap_or_default())
    }
}

impl ProposeRuling {
    pub fn new(id: TensionId, ruling: RulingDraft, relayed: bool) -> Self {
        let RulingDraft {
            outcome,
            reason,
            pattern,
            text,
            ..
        } = ruling;
        Self {
            id,
            outcome,
            reason,
            pattern,
            text,
            relayed: Some(relayed),
        }
    }
}

const REOPEN: &str = "reopen a tension";

/// Put both sides back in dispute. The earlier ruling is kept.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReopenTension {
    pub id: TensionId,
    pub reason: Option<String>,
}

impl Operation for ReopenTension {
    type Reply = Done<TensionView>;
    const ROUTE: Route = Route::change("/v1/tensions/{id}/reopen", Needs::Person(REOPEN));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session
            .person(REOPEN)?
            .reopen(self.id, self.reason.as_deref())
    }
}

const RATE: &str = "change an impact";

/// Change a tension's impact.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RateTension {
    pub id: TensionId,
    pub impact: Impact,
}

impl Operation for RateTension {
    type Reply = Done<TensionView>;
    const ROUTE: Route = Route::change("/v1/tensions/{id}/impact", Needs::Person(RATE));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.person(RATE)?.set_impact(self.id, self.impact)
    }
}

const DELETE: &str = "delete a tension";

/// Remove a tension and its rulings, for good. No loser comes back.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DeleteTension {
    pub id: TensionId,
    #[schemars(length(min = 1, max = limits::REASON_CHARS))]
    pub reason: String,
}

impl Operation for DeleteTension {
    type Reply = Done<Deleted>;
    const ROUTE: Route = Route::new(Method::DELETE, "/v1/tensions/{id}", Needs::Person(DELETE))
        .queued()
        .keyed();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session
            .person(DELETE)?
            .delete_tension(self.id, &self.reason)
    }
}

/// List the settled tensions, the latest ruling first.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListRulings {
    /// Also lists the tensions whose ruling was reopened.
    pub reopened: Option<bool>,
    pub search: Option<String>,
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for ListRulings {
    type Reply = TensionPage;
    const ROUTE: Route = Route::get("/v1/rulings");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.rulings(
            self.search.as_deref(),
            self.reopened.unwrap_or_default(),
            self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            self.cursor.as_deref(),
        )
    }
}

/// List the pairs that may conflict, the likeliest first.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListSuspects {
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for ListSuspects {
    type Reply = SuspectPage;
    const ROUTE: Route = Route::get("/v1/suspects");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.suspects(
            self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            self.cursor.as_deref(),
        )
    }
}

const DISMISS: &str = "dismiss a pair";

/// Rule that two claims do not conflict.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DismissSuspect {
    pub claim_a: ClaimId,
    pub claim_b: ClaimId,
    pub reason: String,
}

impl Operation for DismissSuspect {
    type Reply = Done<TensionView>;
    const ROUTE: Route = Route::change("/v1/suspects/dismiss", Needs::Person(DISMISS));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session
            .person(DISMISS)?
            .dismiss(self.claim_a, self.claim_b, &self.reason)
    }
}

/// Give a verdict on a suspect. A conflict is reported, and any other pair only moves down the list.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReviewSuspect {
    pub claim_a: ClaimId,
    pub claim_b: ClaimId,
    pub conflict: bool,
}

impl Operation for ReviewSuspect {
    type Reply = Done<Reported>;
    const ROUTE: Route = Route::change("/v1/suspects/review", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.review(self.claim_a, self.claim_b, self.conflict)
    }
}
