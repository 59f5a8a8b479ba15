//! Writing claims, and acting on them.

use atodds_core::{
    Error, Result, limits,
    records::{
        ClaimId, ClaimStatus, Draft, Enforcement, GivenStrength, Kind, Layer, Tier, Time, Timestamp,
    },
    scope::Scope,
};
use atodds_engine::{
    ClaimQuery, Purge, Session,
    views::{Captured, ClaimPage, ClaimView, Done, Purged, Receipt, Rechecked, Story},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    operation::{Operation, USUAL_PAGE_ITEMS},
    route::{Needs, Route},
};

/// A claim to write. Who asserts it, and with what authority, comes from the token.
#[derive(Clone, Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ClaimInput {
    #[schemars(length(min = 1, max = limits::CLAIM_CHARS))]
    pub text: String,
    #[schemars(length(max = limits::LIST_ITEMS))]
    pub tags: Option<Vec<String>>,
    pub kind: Option<Kind>,
    /// Only a person sets `core` or `enforced`.
    pub layer: Option<Layer>,
    /// Higher is stronger. Give at most one of `strength`, `importance` and `priority`.
    #[schemars(range(min = 0, max = 100))]
    pub strength: Option<f64>,
    #[schemars(range(min = 0, max = 100))]
    pub importance: Option<f64>,
    /// Lower is stronger.
    #[schemars(range(min = 1, max = 90))]
    pub priority: Option<f64>,
    pub scope: Option<Scope>,
    #[schemars(range(min = 0, max = 1))]
    pub confidence: Option<f64>,
    /// Other work rests on the claim.
    pub load_bearing: Option<bool>,
    /// A file and line, a URL or a conversation.
    pub source: Option<String>,
    /// The words come from a person's message. This gives no authority.
    pub relayed: Option<bool>,
    /// The claim that this one replaces.
    pub supersedes: Option<ClaimId>,
    /// With `supersedes`: whether the fields that are not given stay as they were. True by default.
    pub inherit: Option<bool>,
    /// With `supersedes` of a claim that the caller confirmed: the rulings that upheld it hold for the new words too.
    pub keep_rulings: Option<bool>,
    /// When it stops being served. By default that is the end date in its text, if it plainly has one.
    #[schemars(with = "Option<Time>")]
    pub expires_at: Option<Timestamp>,
    /// When it was true, if not now. Of two unconfirmed claims that conflict, the later observed is served.
    #[schemars(with = "Option<Time>")]
    pub observed_at: Option<Timestamp>,
    /// Stores it even if it looks as if it holds a secret. Only a person can.
    pub allow_secret: Option<bool>,
}

impl ClaimInput {
    pub fn into_draft(self) -> Result<Draft> {
        let given = GivenStrength {
            strength: self.strength,
            importance: self.importance,
            priority: self.priority,
        };
        let strength = given.read()?;
        Ok(Draft {
            text: self.text,
            tags: self.tags.unwrap_or_default(),
            kind: self.kind,
            layer: self.layer,
            strength,
            scope: self.scope.unwrap_or_default(),
            confidence: self.confidence,
            load_bearing: self.load_bearing.unwrap_or_default(),
            source: self.source,
            relayed: self.relayed.unwrap_or_default(),
            supersedes: self.supersedes,
            starts_afresh: self.inherit == Some(false),
            keeps_rulings: self.keep_rulings.unwrap_or_default(),
            expires_at: self.expires_at,
            observed_at: self.observed_at,
            allow_secret: self.allow_secret.unwrap_or_default(),
            origin: None,
        })
    }
}

impl From<Draft> for ClaimInput {
    fn from(draft: Draft) -> Self {
        Self {
            text: draft.text,
            tags: Some(draft.tags),
            kind: draft.kind,
            layer: draft.layer,
            strength: draft.strength.map(f64::from),
            importance: None,
            priority: None,
            scope: Some(draft.scope),
            confidence: draft.confidence,
            load_bearing: Some(draft.load_bearing),
            source: draft.source,
            relayed: Some(draft.relayed),
            supersedes: draft.supersedes,
            inherit: draft.starts_afresh.then_some(false),
            keep_rulings: draft.keeps_rulings.then_some(true),
            expires_at: draft.expires_at,
            observed_at: draft.observed_at,
            allow_secret: draft.allow_secret.then_some(true),
        }
    }
}

fn drafts(items: Vec<ClaimInput>) -> Result<Vec<Draft>> {
    let draft = |(number, item): (usize, ClaimInput)| {
        item.into_draft()
            .map_err(|error| error.at(format!("claim {number}")))
    };
    (1..).zip(items).map(draft).collect()
}

fn only_reply<T>(mut replies: Vec<T>) -> Result<T> {
    replies
        .pop()
        .ok_or_else(|| Error::internal("the write gave no receipt"))
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Receipts {
    pub receipts: Vec<Receipt>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Confirmations {
    pub claims: Vec<Done<ClaimView>>,
}

/// Check a claim and write it. A claim that conflicts is written too: the receipt says what became of it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Remember(pub ClaimInput);

impl Operation for Remember {
    type Reply = Receipt;
    const ROUTE: Route = Route::change("/v1/claims", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        only_reply(session.remember(&[self.0.into_draft()?])?)
    }
}

/// Write a batch. It is checked against the store and itself, and committed whole.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Checkpoint {
    #[schemars(length(max = limits::CHECKPOINT_ITEMS))]
    pub items: Vec<ClaimInput>,
}

impl Operation for Checkpoint {
    type Reply = Receipts;
    const ROUTE: Route = Route::change("/v1/checkpoints", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Receipts {
            receipts: session.remember(&drafts(self.items)?)?,
        })
    }
}

/// Get the receipt that a claim would get. Nothing is written.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CheckClaim(pub ClaimInput);

impl Operation for CheckClaim {
    type Reply = Receipt;
    const ROUTE: Route = Route::post("/v1/check", Needs::Reader).queued();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        only_reply(session.check(&[self.0.into_draft()?])?)
    }
}

/// Get the receipts that a batch would get. Nothing is written.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckCheckpoint {
    #[schemars(length(max = limits::CHECKPOINT_ITEMS))]
    pub items: Vec<ClaimInput>,
}

impl Operation for CheckCheckpoint {
    type Reply = Receipts;
    const ROUTE: Route = Route::post("/v1/checkpoints/check", Needs::Reader).queued();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Receipts {
            receipts: session.check(&drafts(self.items)?)?,
        })
    }
}

/// List claims. The newest come first or, with `search`, the best matches.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListClaims {
    pub status: Option<ClaimStatus>,
    pub kind: Option<Kind>,
    pub layer: Option<Layer>,
    pub tier: Option<Tier>,
    pub confirmed: Option<bool>,
    /// The actor who first said it.
    pub author: Option<String>,
    /// Words, or a claim's id.
    pub search: Option<String>,
    /// Adds `total` to the reply.
    pub count: Option<bool>,
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for ListClaims {
    type Reply = ClaimPage;
    const ROUTE: Route = Route::get("/v1/claims");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let query = ClaimQuery {
            status: self.status,
            kind: self.kind,
            layer: self.layer,
            tier: self.tier,
            confirmed: self.confirmed,
            author: self.author.as_deref(),
            counts: self.count.unwrap_or_default(),
            search: self.search.as_deref(),
        };
        session.claims(
            query,
            self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            self.cursor.as_deref(),
        )
    }
}

/// Get a claim.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetClaim {
    pub id: ClaimId,
}

impl Operation for GetClaim {
    type Reply = ClaimView;
    const ROUTE: Route = Route::get("/v1/claims/{id}");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.claim(self.id)
    }
}

/// Get a claim's provenance, tensions and events.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExplainClaim {
    pub id: ClaimId,
}

impl Operation for ExplainClaim {
    type Reply = Story;
    const ROUTE: Route = Route::get("/v1/claims/{id}/why");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.why_claim(self.id)
    }
}

const CONFIRM: &str = "confirm a claim";

/// Vouch for a claim, or verify it again.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConfirmClaim {
    pub id: ClaimId,
}

impl Operation for ConfirmClaim {
    type Reply = Done<ClaimView>;
    const ROUTE: Route = Route::change("/v1/claims/{id}/confirm", Needs::Person(CONFIRM));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        only_reply(session.person(CONFIRM)?.confirm(&[self.id])?)
    }
}

/// Vouch for several claims. All are confirmed, or none.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConfirmClaims {
    #[schemars(length(max = limits::CHECKPOINT_ITEMS))]
    pub ids: Vec<ClaimId>,
}

impl Operation for ConfirmClaims {
    type Reply = Confirmations;
    const ROUTE: Route = Route::change("/v1/confirmations", Needs::Person(CONFIRM));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Confirmations {
            claims: session.person(CONFIRM)?.confirm(&self.ids)?,
        })
    }
}

/// Withdraw a claim. An agent may withdraw only what is unprotected and undisputed.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RetireClaim {
    pub id: ClaimId,
    /// Needed if the claim is disputed, or another person's.
    pub reason: Option<String>,
}

impl Operation for RetireClaim {
    type Reply = Done<ClaimView>;
    const ROUTE: Route = Route::change("/v1/claims/{id}/retire", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.retire(self.id, self.reason.as_deref())
    }
}

const ENFORCE: &str = "enforce a claim";

/// Have coding agents' hooks stop the tool calls that go against a claim, and vouch for it. This
/// replaces what it stopped before, so with no globs it stops nothing.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EnforceClaim {
    pub id: ClaimId,
    /// Globs of shell commands. A command matches with or without further arguments.
    #[schemars(length(max = limits::LIST_ITEMS))]
    pub commands: Option<Vec<String>>,
    /// Globs, from the project's root, of files that are not to be changed.
    #[schemars(length(max = limits::LIST_ITEMS))]
    pub paths: Option<Vec<String>>,
    /// Ask the person, instead of refusing the call.
    pub ask: Option<bool>,
}

impl Operation for EnforceClaim {
    type Reply = Done<ClaimView>;
    const ROUTE: Route = Route::change("/v1/claims/{id}/enforce", Needs::Person(ENFORCE));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let enforcement = Enforcement {
            commands: self.commands.unwrap_or_default(),
            paths: self.paths.unwrap_or_default(),
            ask: self.ask.unwrap_or_default(),
        };
        session.person(ENFORCE)?.enforce(self.id, &enforcement)
    }
}

const PURGE: &str = "purge a claim";

/// Erase a claim's text everywhere, for good.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PurgeClaim {
    pub id: ClaimId,
    /// Needed if the claim is disputed, or another person's.
    pub reason: Option<String>,
    /// Also erases the reasons that hold a claim of under four words, which they may do by chance.
    pub everywhere: Option<bool>,
    /// Only says what would be erased.
    pub dry_run: Option<bool>,
}

impl Operation for PurgeClaim {
    type Reply = Done<Purged>;
    const ROUTE: Route = Route::change("/v1/claims/{id}/purge", Needs::Person(PURGE));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let purge = Purge {
            reason: self.reason.as_deref(),
            everywhere: self.everywhere.unwrap_or_default(),
            dry_run: self.dry_run.unwrap_or_default(),
        };
        session.person(PURGE)?.purge(self.id, purge)
    }
}

/// Check the claims that were written while the models were missing.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recheck {
    /// By default, all of them.
    pub limit: Option<usize>,
}

impl Operation for Recheck {
    type Reply = Done<Rechecked>;
    const ROUTE: Route = Route::post("/v1/rechecks", Needs::Writer)
        .queued()
        .idempotent();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.catch_up(self.limit.unwrap_or(usize::MAX))
    }
}

/// Capture the standing claims in a user's message, as `relayed`. A message that answers an open
/// tension files a proposal, and "scratch that" takes back what the same `source` last had captured.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CaptureTurn {
    pub user_message: String,
    /// An assistant's words are never captured, and this is not stored.
    pub assistant_response: Option<String>,
    /// Names the conversation.
    pub source: Option<String>,
    /// True by default. If false, what is taken from the message is saved, and checked after the reply.
    pub wait: Option<bool>,
}

impl Operation for CaptureTurn {
    type Reply = Captured;
    const ROUTE: Route = Route::change("/v1/turns", Needs::Writer);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.capture(
            &self.user_message,
            self.source.as_deref(),
            self.wait.unwrap_or(true),
        )
    }

    /// A message that is only saved needs no judge.
    fn is_queued(&self) -> bool {
        self.wait != Some(false)
    }
}
