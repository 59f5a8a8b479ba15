//! An actor at work in one project, and the proofs of what it may do.

use std::{
    ops::Deref,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use atodds_core::{
    Error, NextStep, Result, limits,
    records::{Action, Actor, ActorKind, Claim, Event, Role, Timestamp, TokenInfo, days_before},
    secrets,
};

use crate::{
    Engine,
    store::{Access, LONGEST_WAIT, Tx},
};

/// However long a caller has queued, it waits out a brief write.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);

/// An authenticated actor in one project. Only [`Engine::session`] makes one.
#[derive(Clone)]
pub struct Session<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) actor: Actor,
    pub(crate) project: String,
    pub(crate) token: Option<TokenInfo>,
    pub(crate) key: Option<IdempotencyKey>,
    /// In a personal store, stands for the project that the caller is working in.
    pub(crate) said_in: Option<String>,
    pub(crate) caution: Caution,
    pub(crate) abandoned: Option<Arc<AtomicBool>>,
    pub(crate) waited: Duration,
}

/// What keeps a session's acts from doing something that its caller has not seen.
#[derive(Clone, Copy, Default)]
pub struct Caution {
    /// Each act is rolled back, and only says what it would do.
    pub is_rehearsal: bool,
    /// The last event that the caller has seen. An act is refused if what it touches has changed since.
    pub seen: Option<u32>,
}

/// Proof that the caller is a person. What only a person may do is a method of this.
#[derive(Clone, Copy)]
pub struct Person<'a>(&'a Session<'a>);

/// Proof that the caller is an owner.
#[derive(Clone, Copy)]
pub struct Owner<'a>(&'a Session<'a>);

impl<'a> Deref for Person<'a> {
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

impl<'a> Session<'a> {
    pub(crate) fn new(
        engine: &'a Engine,
        actor: Actor,
        project: String,
        token: Option<TokenInfo>,
    ) -> Self {
        Self {
            engine,
            actor,
            project,
            token,
            key: None,
            said_in: None,
            caution: Caution::default(),
            abandoned: None,
            waited: Duration::ZERO,
        }
    }

    /// Returns the same caller in another project, if the credential reaches it.
    pub fn in_project(&self, project: &str) -> Result<Self> {
        limits::check_name("project", project)?;
        secrets::screen_name("project", project)?;
        if project.chars().all(|c| c == '.') {
            return Err(Error::invalid(
                "`project` cannot be dots alone, since it goes in URLs",
            ));
        }
        if self.is_confined() && project != self.project {
            return Err(Error::forbidden(format!(
                "the token is for the project {}, not {project}",
                self.project
            )));
        }
        Ok(Self {
            project: project.to_owned(),
            ..self.clone()
        })
    }

    /// With a `project`, makes it a session in a person's own store. What they have not confirmed is then served only where
    /// `project` is the one that it was said in.
    #[must_use]
    pub fn personal(self, project: Option<String>) -> Self {
        Self {
            said_in: project,
            ..self
        }
    }

    #[must_use]
    pub fn with_caution(self, caution: Caution) -> Self {
        Self { caution, ..self }
    }

    /// Once the flag is set, a large act stops and writes nothing.
    #[must_use]
    pub fn abandoned_when(self, flag: Arc<AtomicBool>) -> Self {
        Self {
            abandoned: Some(flag),
            ..self
        }
    }

    /// Counts the time that the caller has spent in a queue against its wait for the write lock.
    #[must_use]
    pub fn having_waited(self, waited: Duration) -> Self {
        Self { waited, ..self }
    }

    /// Returns the number of the project's last event.
    pub fn last_event(&self) -> Result<u32> {
        Ok(self.begin(Access::Read)?.counters()?.events)
    }

    /// Whether the claim is for the project that the caller is working in.
    pub(crate) fn is_for_here(&self, claim: &Claim) -> bool {
        self.said_in.is_none()
            || claim.is_confirmed()
            || claim
                .sources
                .iter()
                .any(|source| source.said_in == self.said_in)
    }

    /// Whether the credential reaches no other project.
    pub fn is_confined(&self) -> bool {
        self.token
            .as_ref()
            .is_some_and(|token| token.project.is_some())
    }

    pub fn token(&self) -> Option<&TokenInfo> {
        self.token.as_ref()
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    pub fn project(&self) -> &str {
        &self.project
    }

    /// `act` completes the sentence "only a person can ...".
    pub fn person(&self, act: &str) -> Result<Person<'_>> {
        require_person(&self.actor, act).map(|()| Person(self))
    }

    pub fn owner(&self, act: &str) -> Result<Owner<'_>> {
        self.person(act)?;
        match self.actor.role {
            Role::Owner => Ok(Owner(self)),
            role => Err(Error::forbidden(format!(
                "only an owner can {act}, and `{}` is a {role}",
                self.actor.name
            ))
            .hint(NextStep::ListActors)),
        }
    }

    pub fn require_writer(&self) -> Result<()> {
        match self.actor.role {
            Role::Reader => Err(Error::forbidden(format!(
                "`{}` is a reader, and cannot write",
                self.actor.name
            ))
            .hint("ask an owner for a member's token")),
            Role::Member | Role::Owner => Ok(()),
        }
    }

    pub(crate) fn begin(&self, access: Access) -> Result<Tx<'_>> {
        let tx = self.engine.store.begin(&self.project, access)?;
        // A write that was waiting must not bring back a project that was deleted meanwhile.
        if let (Access::Write { .. }, Some(token)) = (access, &self.token)
            && tx.token(&token.id)?.is_none_or(|token| token.revoked)
        {
            return Err(Error::unauthenticated("the token has just been revoked"));
        }
        Ok(tx)
    }

    pub(crate) fn longest_wait(&self) -> Duration {
        LONGEST_WAIT.saturating_sub(self.waited).max(SHORTEST_WAIT)
    }

    pub(crate) fn write_access(&self) -> Access<'_> {
        Access::Write {
            actor: &self.actor.name,
            longest_wait: self.longest_wait(),
        }
    }

    /// Appends an event in the caller's name, and returns its number.
    pub(crate) fn log(&self, tx: &Tx, action: Action) -> Result<u32> {
        self.log_at(tx, self.stamp(tx)?, action, None)
    }

    /// Returns a new act's time. It stands still while the clock is behind the log, to keep the log in
    /// order. A last event that is over a year ahead of a plausible clock was itself stamped wrongly.
    pub(crate) fn stamp(&self, tx: &Tx) -> Result<Timestamp> {
        let now = self.engine.now();
        let Some(last) = tx
            .event(tx.counters()?.events)?
            .filter(|last| last.at > now)
        else {
            return Ok(now);
        };
        let is_plausible = tx.event(1)?.is_some_and(|first| first.at <= now);
        let is_misdated = is_plausible && days_before(last.at, 366) > now;
        Ok(if is_misdated { now } else { last.at })
    }

    pub(crate) fn log_at(
        &self,
        tx: &Tx,
        at: Timestamp,
        action: Action,
        reason: Option<&str>,
    ) -> Result<u32> {
        let seq = tx.next_id(|counters| &mut counters.events)?;
        let reason = reason.map(str::to_owned);
        tx.add_event(&Event {
            seq,
            at,
            by: self.actor.by(),
            action,
            reason,
        })?;
        Ok(seq)
    }
}

/// Refuses an agent, and grants nothing. `act` completes the sentence "only a person can ...".
pub fn require_person(actor: &Actor, act: &str) -> Result<()> {
    if actor.kind == ActorKind::Human {
        return Ok(());
    }
    let name = &actor.name;
    Err(Error::forbidden(format!(
        "only a person can {act}, and the caller is the agent `{name}`"
    ))
    .hint(NextStep::AskPerson))
}

#[derive(Clone)]
pub struct IdempotencyKey {
    /// The key is hashed, since a caller may put anything in it.
    pub key: String,
    pub request_digest: String,
}
