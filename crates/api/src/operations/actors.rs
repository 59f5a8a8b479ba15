//! The caller, the other actors, and their tokens.

use atodds_core::{
    Result, limits,
    records::{Actor, ActorKind, Role, TokenInfo},
};
use atodds_engine::{
    Session, TokenTerms,
    views::{ActorChanged, IssuedToken, TokenPage, UserTokens},
};
use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    operation::{Operation, USUAL_PAGE_ITEMS},
    route::{Needs, Route},
};

const USER_TOKEN_SECONDS: u32 = 3_600;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Caller {
    pub actor: Actor,
    pub project: String,
    /// Whether the token reaches no other project.
    pub confined: bool,
}

/// Get the actor and project that the token stands for.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetCaller {}

impl Operation for GetCaller {
    type Reply = Caller;
    const ROUTE: Route = Route::get("/v1/me");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Caller {
            actor: session.actor().clone(),
            project: session.project().into(),
            confined: session.is_confined(),
        })
    }
}

const TOKENS: &str = "manage tokens";

/// Make short-lived tokens for an end user and for their agent. The project is made if need be.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CreateUserTokens {
    pub key: String,
    /// True by default. A renewal sends false, so that a deleted user stays deleted.
    pub create: Option<bool>,
    /// In seconds, 3600 by default.
    #[schemars(range(min = 1, max = limits::TOKEN_SECONDS))]
    pub expires_in: Option<u32>,
}

impl Operation for CreateUserTokens {
    type Reply = UserTokens;
    const ROUTE: Route =
        Route::post("/v1/projects/{key}/user-tokens", Needs::Owner(TOKENS)).creating();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.in_project(&self.key)?.owner(TOKENS)?.user_tokens(
            self.expires_in.unwrap_or(USER_TOKEN_SECONDS),
            self.create.unwrap_or(true),
        )
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Actors {
    pub actors: Vec<Actor>,
}

/// List the store's people and agents.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListActors {}

impl Operation for ListActors {
    type Reply = Actors;
    const ROUTE: Route = Route::get("/v1/actors");

    fn run(self, session: &Session) -> Result<Self::Reply> {
        Ok(Actors {
            actors: session.actors()?,
        })
    }
}

/// Returns the session in which to make a token, and its terms. Naming a project binds it there.
fn token_terms<'a>(
    session: &Session<'a>,
    project: Option<String>,
    seconds: Option<u32>,
) -> Result<(Session<'a>, TokenTerms)> {
    let there = session.in_project(project.as_deref().unwrap_or(session.project()))?;
    Ok((
        there,
        TokenTerms {
            bind: project.is_some(),
            seconds,
        },
    ))
}

const ADD_ACTOR: &str = "add an actor";

/// Add a person or an agent, and make its first token.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddActor {
    pub name: String,
    pub kind: ActorKind,
    /// `member` by default. An agent is never an owner.
    pub role: Option<Role>,
    /// The person that an agent works for. By default, the caller.
    pub operator: Option<String>,
    /// The only project that the token reaches.
    pub project: Option<String>,
    /// In seconds. By default the token never expires.
    #[schemars(range(min = 1, max = limits::TOKEN_SECONDS))]
    pub expires_in: Option<u32>,
}

impl Operation for AddActor {
    type Reply = IssuedToken;
    const ROUTE: Route = Route::post("/v1/actors", Needs::Owner(ADD_ACTOR)).creating();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let (session, terms) = token_terms(session, self.project, self.expires_in)?;
        let actor = Actor {
            name: self.name,
            kind: self.kind,
            role: self.role.unwrap_or(Role::Member),
            operator: self.operator,
            removed: false,
        };
        session.owner(ADD_ACTOR)?.add_actor(actor, terms)
    }
}

const CHANGE_ROLE: &str = "change a role";

/// Change an actor's role. The last owner stays one.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ChangeRole {
    pub name: String,
    pub role: Role,
}

impl Operation for ChangeRole {
    type Reply = ActorChanged;
    const ROUTE: Route = Route::new(
        Method::PUT,
        "/v1/actors/{name}/role",
        Needs::Owner(CHANGE_ROLE),
    );

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session
            .owner(CHANGE_ROLE)?
            .change_role(&self.name, self.role)
    }
}

const REMOVE_ACTOR: &str = "remove an actor";

/// Remove an actor, with its tokens and the agents that work for it. What they wrote stays.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveActor {
    pub name: String,
}

impl Operation for RemoveActor {
    type Reply = ActorChanged;
    const ROUTE: Route = Route::new(
        Method::DELETE,
        "/v1/actors/{name}",
        Needs::Owner(REMOVE_ACTOR),
    );

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.owner(REMOVE_ACTOR)?.remove_actor(&self.name)
    }
}

/// List the tokens, without their secrets.
#[derive(Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListTokens {
    /// Lists only this actor's.
    pub actor: Option<String>,
    #[schemars(range(min = 1, max = limits::PAGE_ITEMS))]
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

impl Operation for ListTokens {
    type Reply = TokenPage;
    const ROUTE: Route = Route::new(Method::GET, "/v1/tokens", Needs::Owner(TOKENS));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.owner(TOKENS)?.tokens(
            self.actor.as_deref(),
            self.limit.unwrap_or(USUAL_PAGE_ITEMS),
            self.cursor.as_deref(),
        )
    }
}

/// Make a token. Its secret is shown only here.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CreateToken {
    /// By default, the caller.
    pub actor: Option<String>,
    /// The only project that it reaches.
    pub project: Option<String>,
    /// In seconds. By default it never expires.
    #[schemars(range(min = 1, max = limits::TOKEN_SECONDS))]
    pub expires_in: Option<u32>,
}

impl Operation for CreateToken {
    type Reply = IssuedToken;
    const ROUTE: Route = Route::post("/v1/tokens", Needs::Owner(TOKENS))
        .creating()
        .keyed();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        let (session, terms) = token_terms(session, self.project, self.expires_in)?;
        session.owner(TOKENS)?.create_token(
            self.actor.as_deref().unwrap_or(&session.actor().name),
            terms,
        )
    }
}

const AGENT_TOKEN: &str = "make a token";

/// Make a token for the caller's own agent. It reaches what the caller's does, and ends with it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CreateAgentToken {}

impl Operation for CreateAgentToken {
    type Reply = IssuedToken;
    const ROUTE: Route =
        Route::post("/v1/me/agent-token", Needs::AnyPerson(AGENT_TOKEN)).creating();

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.person(AGENT_TOKEN)?.agent_token()
    }
}

/// End a token, and those that were made with it for an agent or a browser.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RevokeToken {
    pub id: String,
}

impl Operation for RevokeToken {
    type Reply = TokenInfo;
    const ROUTE: Route = Route::new(Method::DELETE, "/v1/tokens/{id}", Needs::Owner(TOKENS));

    fn run(self, session: &Session) -> Result<Self::Reply> {
        session.owner(TOKENS)?.revoke_token(&self.id)
    }
}
