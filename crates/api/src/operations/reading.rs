//! Context, search, and what is waiting for people.

use atodds_core::{
    Error, Result,
    context::DEFAULT_BUDGET,
    limits,
    records::{Time, Timestamp},
};
use atodds_engine::{
    CheckoutLines, ContextQuery, Conversation, LogQuery, Session,
    views::{ContextReply, Inbox, LogPage, Recalled, Settled, Stats, Status},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    operation::{Operation, USUAL_PAGE_ITEMS},
    route::{Needs, Route},
};

/// Get the block for a prompt. It has every open tension, then the claims that fit the budget.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetContext {
    /// What the agent is about to do.
    pub task: Option<String>,
    /// Tokens for claims, 2000 by default. Open tensions come on top.
    pub budget: Option<usize>,
    /// Serves a standing rule that is longer than the whole budget on top of it. By default it is
    /// true if no budget is given.
    pub long_rules_on_top: Option<bool>,
    /// A file or folder, from the project's root. Claims that are scoped elsewhere are left out.
    pub path: Option<String>,
    /// Texts that are in the prompt already. Claims in the same words are left out.
    pub already_loaded: Option<Vec<String>>,
    /// The lines of the caller's instruction files. A file's claim is then served only if its line is among
    /// `unloaded`. Without it, the imported lines are served.
    pub checkout: Option<CheckoutLines>,
    /// Serves only what this conversation has not had, and says what has changed since.
    pub conversation: Option<Conversation>,
    /// A cap on the whole block in UTF-8. If tensions do not fit, its first line says so.
    #[schemars(range(min = 1000))]
    pub max_bytes: Option<usize>,
    /// Serves only the claims that match the task.
    pub relevant_only: Option<bool>,
    /// Makes it a preview, in which no claim counts as used. The reply lists what this many more tokens would let in.
    pub look_ahead: Option<usize>,
    /// Answers as of this time, from the events.
    #[schemars(with = "Option<Time>")]
    pub as_of: Option<Timestamp>,
}

impl Operation for GetContext {
    type Reply = ContextReply;
    const ROUTE: Route = Route::post("/v1/context", Needs::Reader);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        if self.max_bytes.is_some_and(|most| most < 1000) {
            return Err(Error::invalid("`maxBytes` must be at least 1000"));
        }
        let query = ContextQuery {
            task: self.task.as_deref(),
            budget: self.budget.unwrap_or(DEFAULT_BUDGET),
            long_rules_on_top: self.long_rules_on_top.unwrap_or(self.budget.is_none()),
            path: self.path.as_deref(),
            already_loaded: self.already_loaded.as_deref().unwrap_or_default(),
            checkout: self.checkout.as_ref(),
            conversation: self.conversation.as_ref(),
            max_bytes: self.max_bytes,
            relevant_only: self.relevant_only.unwrap_or_default(),
            look_ahead: self.look_ahead,
        };
        session.as_of(self.as_of, |session| session.context(query))
    }

    /// Going back in time reads a whole project.
    fn is_queued(&self) -> bool {
        self.as_of.is_some()
    }
}

/// Search claims by meaning and by words. Claims of every status are found.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recall {
    pub query: String,
    /// Answers as of this time, from the events.
    #[schemars(with = "Option<Time>")]
    pub as_of: Option<Timestamp>,
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for Recall {
    type Reply = Recalled;
    const ROUTE: Route = Route::post("/v1/recall", Needs::Reader);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.as_of(self.as_of, |session| {
            session.recall(
                &self.query,
                self.limit.unwrap_or(10),
                self.cursor.as_deref(),
            )
        })
    }

    /// Going back in time reads a whole project.
    fn is_queued(&self) -> bool {
        self.as_of.is_some()
    }
}

/// Get what is disputed, stale and unanswered.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetStatus {
    /// How many of each list, 20 by default.
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// Answers as of this time, from the events.
    #[schemars(with = "Option<Time>")]
    pub as_of: Option<Timestamp>,
    /// Also counts the tensions that were raised and settled in each of this many weeks.
    #[schemars(range(max = limits::WEEKS))]
    pub weeks: Option<u32>,
}

impl Operation for GetStatus {
    type Reply = Status;
    const ROUTE: Route = Route::get("/v1/status");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.as_of(self.as_of, |session| {
            let mut status = session.status(self.limit.unwrap_or(20))?;
            status.weeks = self.weeks.map(|count| session.weeks(count)).transpose()?;
            Ok(status)
        })
    }

    /// Going back in time reads a whole project.
    fn is_queued(&self) -> bool {
        self.as_of.is_some()
    }
}

/// Count claims and tensions.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetStats {}

impl Operation for GetStats {
    type Reply = Stats;
    const ROUTE: Route = Route::get("/v1/stats");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.stats()
    }
}

/// List what has happened to the caller's claims, and to those of the caller's agents.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetInbox {
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for GetInbox {
    type Reply = Inbox;
    const ROUTE: Route = Route::get("/v1/inbox");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.inbox(
            self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            self.cursor.as_deref(),
        )
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Unread {
    pub unread: usize,
}

/// Mark the caller's inbox as read.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReadInbox {
    /// The `seq` of the newest notice that was seen. By default, all are.
    pub through: Option<u32>,
    /// The `seq` of the oldest that was seen.
    pub from: Option<u32>,
}

impl Operation for ReadInbox {
    type Reply = Unread;
    const ROUTE: Route = Route::post("/v1/inbox/read", Needs::Reader);

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Unread {
            unread: session.mark_inbox_read(self.from, self.through)?,
        })
    }
}

/// List the latest events, oldest first. The next page goes further back.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListEvents {
    /// For an owner: the store's own log, of actors, tokens and projects.
    pub admin: Option<bool>,
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for ListEvents {
    type Reply = LogPage;
    const ROUTE: Route = Route::get("/v1/events");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.events(LogQuery {
            limit: self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            cursor: self.cursor.as_deref(),
            admin: self.admin.unwrap_or_default(),
        })
    }
}

/// Get every confirmed claim and standing ruling, to compare files with.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetSettled {}

impl Operation for GetSettled {
    type Reply = Settled;
    const ROUTE: Route = Route::get("/v1/settled").queued();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.settled()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Faults {
    pub faults: Vec<String>,
}

/// Check that the project's records agree with each other, and with its events.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListFaults {}

impl Operation for ListFaults {
    type Reply = Faults;
    const ROUTE: Route = Route::get("/v1/faults").queued();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Faults {
            faults: session.faults()?,
        })
    }
}
