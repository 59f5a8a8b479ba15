//! What owners manage: actors, tokens and settings.

use atodds_core::{
    limits,
    records::{About, Actor, ActorKind, EventKind, Role, Settings, Timestamp, field_key},
    text::excerpt,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{
    Engine, Error, Owner, Result, Session,
    error::screen,
    store::{ADMIN_LOG, Access, Tx},
};

const LOCAL_AGENT: &str = "agent";

/// All that is known of a token, apart from its hash.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenInfo {
    pub id: String,
    pub actor: String,
    /// The only project that it reaches, if it is bound to one.
    pub project: Option<String>,
    pub created_at: Timestamp,
    pub revoked: bool,
}

/// The one time that a token's secret is seen.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IssuedToken {
    pub token: String,
    pub token_id: String,
    pub actor: Actor,
    pub project: Option<String>,
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A token is 256 random bits, so a fast hash is enough.
pub(crate) fn hash_token(token: &str) -> String {
    hex(&Sha256::digest(token.trim()))
}

fn check_actor_name(name: &str) -> Result<()> {
    limits::check_name("name", name)?;
    screen("name", name, limits::NAME_CHARS)
}

impl Engine {
    /// Gives a new store its local person, who owns it, and its local agent. Returns the owner
    /// if this call made them, and changes nothing otherwise.
    pub fn found(&self, login_name: &str) -> Result<Option<Actor>> {
        let is_founded = |tx: &dyn Tx| Ok::<_, Error>(tx.local_actor(ActorKind::Human)?.is_some());
        if is_founded(&*self.store.begin(ADMIN_LOG, Access::Read)?)? {
            return Ok(None);
        }
        let usable =
            check_actor_name(login_name).is_ok() && !login_name.eq_ignore_ascii_case(LOCAL_AGENT);
        let name = if usable { login_name } else { "owner" };
        let tx = self.store.begin(ADMIN_LOG, Access::Write { actor: name })?;
        if is_founded(&*tx)? {
            return Ok(None);
        }
        let person =
            Actor { name: name.into(), kind: ActorKind::Human, role: Role::Owner, operator: None };
        let agent = Actor {
            name: LOCAL_AGENT.into(),
            kind: ActorKind::Agent,
            role: Role::Member,
            operator: Some(name.into()),
        };
        tx.add_actor(&person, true)?;
        tx.add_actor(&agent, true)?;
        tx.commit()?;
        Ok(Some(person))
    }
}

impl Session<'_> {
    pub fn actors(&self) -> Result<Vec<Actor>> {
        self.require_whole_store()?;
        self.begin(Access::Read)?.actors()
    }

    pub fn settings(&self) -> Result<Settings> {
        self.begin(Access::Read)?.settings()
    }

    pub(crate) fn require_whole_store(&self) -> Result<()> {
        if self.confined {
            return Err(Error::forbidden(format!(
                "the token is for the project {} alone, and actors and tokens belong to the whole store",
                self.project
            )));
        }
        Ok(())
    }
}

impl Owner<'_> {
    fn administer<T>(&self, act: impl FnOnce(&dyn Tx) -> Result<T>) -> Result<T> {
        self.require_whole_store()?;
        let tx = self.engine.store.begin(ADMIN_LOG, self.write_access())?;
        let done = act(&*tx)?;
        tx.commit()?;
        Ok(done)
    }

    /// An agent with no operator works for the caller. `bind` confines the token to this project.
    pub fn add_actor(&self, mut actor: Actor, bind: bool) -> Result<IssuedToken> {
        check_actor_name(&actor.name)?;
        self.administer(|tx| {
            if let Some(existing) = tx.actor(&actor.name)? {
                return Err(Error::wrong_state(format!(
                    "there is already an actor named `{}`",
                    existing.name
                ))
                .hint(format!("for another token, run `atodds token create {}`", existing.name)));
            }
            actor.operator = match (actor.kind, actor.role, &actor.operator) {
                (ActorKind::Agent, Role::Owner, _) => {
                    return Err(Error::invalid("an agent is never an owner"));
                }
                (ActorKind::Human, _, Some(_)) => {
                    return Err(Error::invalid("only an agent has an operator"));
                }
                (ActorKind::Human, _, None) => None,
                (ActorKind::Agent, _, named) => {
                    let operator = find_actor(tx, named.as_deref().unwrap_or(&self.actor.name))?;
                    if operator.kind != ActorKind::Human {
                        return Err(Error::invalid(format!(
                            "the operator must be a person, and `{}` is an agent",
                            operator.name
                        )));
                    }
                    Some(operator.name)
                }
            };
            tx.add_actor(&actor, false)?;
            self.log(tx, EventKind::ActorAdded, About::default().detail(&actor.name))?;
            self.issue(tx, actor, bind)
        })
    }

    pub fn create_token(&self, actor: &str, bind: bool) -> Result<IssuedToken> {
        self.administer(|tx| self.issue(tx, find_actor(tx, actor)?, bind))
    }

    fn issue(&self, tx: &dyn Tx, actor: Actor, bind: bool) -> Result<IssuedToken> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)
            .map_err(|error| Error::storage(format!("no randomness for a token: {error}")))?;
        let token = format!("atodds_{}", hex(&secret));
        let hash = hash_token(&token);
        let project = bind.then(|| self.project.clone());
        let id = format!("k-{hash:.10}");
        let info = TokenInfo {
            id: id.clone(),
            actor: actor.name.clone(),
            project: project.clone(),
            created_at: self.engine.now(),
            revoked: false,
        };
        tx.add_token(&info, &hash)?;
        self.log(tx, EventKind::TokenCreated, About::default().detail(&id))?;
        Ok(IssuedToken { token, token_id: id, actor, project })
    }

    pub fn tokens(&self) -> Result<Vec<TokenInfo>> {
        self.require_whole_store()?;
        self.begin(Access::Read)?.tokens()
    }

    pub fn revoke_token(&self, id: &str) -> Result<TokenInfo> {
        self.administer(|tx| {
            let token = tx.tokens()?.into_iter().find(|token| token.id == id);
            // The argument is not repeated, in case it is a token and not an id.
            let token = token.ok_or_else(|| {
                Error::not_found("no token has that id").hint("`atodds token list` shows the ids")
            })?;
            tx.revoke_token(id)?;
            self.log(tx, EventKind::TokenRevoked, About::default().detail(id))?;
            Ok(TokenInfo { revoked: true, ..token })
        })
    }

    /// `None` means never, for the settings that allow it.
    pub fn change_setting(&self, name: &str, value: Option<u32>) -> Result<Settings> {
        let tx = self.begin(self.write_access())?;
        let Ok(Value::Object(mut fields)) = serde_json::to_value(tx.settings()?) else {
            return Err(Error::storage("the settings are damaged"));
        };
        let key = fields.keys().find(|key| field_key(key) == field_key(name)).cloned();
        let key = key.ok_or_else(|| {
            Error::invalid(format!("there is no setting {}", excerpt(name)))
                .hint("`atodds settings` lists them")
        })?;
        let before = fields.insert(key.clone(), value.into());
        let settings = Settings::deserialize(Value::Object(fields))
            .map_err(|_| Error::invalid(format!("`{key}` must be a number")))?;
        tx.save_settings(&settings)?;
        self.log(
            &*tx,
            EventKind::SettingChanged,
            About::default().detail(key).moving(before, Value::from(value)),
        )?;
        tx.commit()?;
        Ok(settings)
    }
}

fn find_actor(tx: &dyn Tx, name: &str) -> Result<Actor> {
    tx.actor(name)?.ok_or_else(|| {
        Error::not_found(format!("there is no actor {}", excerpt(name)))
            .hint("`atodds actor list` shows them")
    })
}
