//! Who is calling. An actor's kind is read from the record that the credential names.

use std::ops::Deref;

use atodds_core::{
    limits,
    records::{About, Actor, ActorKind, Event, EventKind, Role},
};

use crate::{
    DEFAULT_PROJECT, Engine, Error, Result,
    admin::hash_token,
    error::screen,
    store::{ADMIN_LOG, Access, Tx},
};

pub enum Credential<'a> {
    Token(&'a str),
    /// A token offered where the caller must be an agent, with the name of what says so.
    AgentToken {
        token: &'a str,
        marker: &'a str,
    },
    LocalPerson,
    LocalAgent,
}

/// An authenticated actor in one project. Only [`Engine::session`] makes one.
pub struct Session<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) actor: Actor,
    pub(crate) project: String,
    /// Set when the credential reaches no other project.
    pub(crate) confined: bool,
}

/// Proof that the caller is a person. What only a person may do is a method of this.
#[derive(Clone, Copy)]
pub struct Human<'a>(&'a Session<'a>);

/// Proof that the caller is an owner.
#[derive(Clone, Copy)]
pub struct Owner<'a>(&'a Session<'a>);

impl<'a> Deref for Human<'a> {
    type Target = Session<'a>;

    fn deref(&self) -> &Session<'a> {
        self.0
    }
}

impl<'a> Deref for Owner<'a> {
    type Target = Session<'a>;

    fn deref(&self) -> &Session<'a> {
        self.0
    }
}

impl Engine {
    /// With no project named: the one that the token is bound to, or the default.
    pub fn session(&self, credential: &Credential, project: Option<&str>) -> Result<Session<'_>> {
        if let Some(project) = project {
            limits::check_name("project", project)?;
            screen("project", project, limits::NAME_CHARS)?;
        }
        let tx = self.store.begin(ADMIN_LOG, Access::Read)?;
        let (actor, bound_to) = match *credential {
            Credential::LocalPerson => (tx.local_actor(ActorKind::Human)?, None),
            Credential::LocalAgent => (tx.local_actor(ActorKind::Agent)?, None),
            Credential::Token(token) | Credential::AgentToken { token, .. } => {
                let found =
                    tx.token(&hash_token(token))?.filter(|it| !it.revoked).ok_or_else(|| {
                        Error::unauthenticated("the token is unknown to this store, or revoked")
                            .hint("an owner can make a new one with `atodds token create NAME`")
                    })?;
                (tx.actor(&found.actor)?, found.project)
            }
        };
        let actor = actor.ok_or_else(|| {
            Error::unauthenticated("the store has no such actor").hint("run `atodds init`")
        })?;
        if let (Credential::AgentToken { marker, .. }, ActorKind::Human) = (credential, actor.kind)
        {
            return Err(Error::forbidden(format!(
                "a person's token is refused while {marker} marks the caller as an agent"
            ))
            .hint("give the agent a token of its own: `atodds actor add NAME --kind agent`"));
        }
        if let Some((bound_to, named)) = bound_to.as_deref().zip(project).filter(|(a, b)| a != b) {
            return Err(Error::forbidden(format!(
                "the token is for the project {bound_to}, not {named}"
            )));
        }
        let project = project.or(bound_to.as_deref()).unwrap_or(DEFAULT_PROJECT).to_owned();
        Ok(Session { engine: self, actor, project, confined: bound_to.is_some() })
    }
}

impl Session<'_> {
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    pub fn project(&self) -> &str {
        &self.project
    }

    /// `act` completes the sentence "only a person can ...".
    pub fn human(&self, act: &str) -> Result<Human<'_>> {
        match self.actor.kind {
            ActorKind::Human => Ok(Human(self)),
            ActorKind::Agent => Err(Error::forbidden(format!("only a person can {act}, and the caller is the agent `{}`", self.actor.name))
                .hint("ask a person to run this in their own terminal; an agent can suggest an answer with `atodds tensions propose`")),
        }
    }

    pub fn owner(&self, act: &str) -> Result<Owner<'_>> {
        self.human(act)?;
        match self.actor.role {
            Role::Owner => Ok(Owner(self)),
            role => Err(Error::forbidden(format!(
                "only an owner can {act}, and `{}` is a {role}",
                self.actor.name
            ))
            .hint("`atodds actor list` shows the owners")),
        }
    }

    pub(crate) fn require_writer(&self) -> Result<()> {
        match self.actor.role {
            Role::Reader => Err(Error::forbidden(format!(
                "`{}` is a reader, and cannot write",
                self.actor.name
            ))
            .hint("ask an owner for a member's token")),
            Role::Member | Role::Owner => Ok(()),
        }
    }

    pub(crate) fn begin(&self, access: Access) -> Result<Box<dyn Tx + '_>> {
        self.engine.store.begin(&self.project, access)
    }

    pub(crate) fn write_access(&self) -> Access<'_> {
        Access::Write { actor: &self.actor.name }
    }

    /// Appends an event in the caller's name, and returns its number.
    pub(crate) fn log(&self, tx: &dyn Tx, kind: EventKind, about: About) -> Result<u32> {
        let seq = tx.next_id(|counters| &mut counters.events)?;
        tx.add_event(&Event { seq, at: self.engine.now(), by: self.actor.by(), kind, about })?;
        Ok(seq)
    }
}
