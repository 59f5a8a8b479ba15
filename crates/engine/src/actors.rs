//! People and agents. They belong to the whole store.

use atodds_core::{
    Error, NextStep, Result, limits,
    records::{Actor, ActorKind, By, Claim, Role},
    secrets,
    text::excerpt,
};

use crate::{
    Engine, Owner, Session,
    store::{ADMIN_LOG, Access, Tx},
};

const LOCAL_AGENT: &str = "agent";
/// The person of every project that an application keeps for one of its users.
pub const END_USER: &str = "end-user";

/// Returns the agent that works for a person who has logged in.
pub fn own_agent(person: &Actor) -> Actor {
    Actor::agent(
        &format!("{}-agent", person.name),
        person.role.min(Role::Member),
        &person.name,
    )
}

pub fn is_for_end_users(name: &str) -> bool {
    matches!(
        name.to_lowercase().strip_prefix(END_USER),
        Some("" | "-agent")
    )
}

pub fn check_actor_name(name: &str) -> Result<()> {
    limits::check_name("name", name)?;
    if is_for_end_users(name) {
        return Err(Error::invalid(format!(
            "the name `{name}` is kept for an application's users"
        )));
    }
    secrets::screen_name("name", name)
}

/// Adds an actor that atodds itself names, unless it is there.
pub fn ensure(tx: &Tx, actor: &Actor) -> Result<()> {
    limits::check_name("name", &actor.name)?;
    tx.add_actor(actor, false)?;
    let stored = find_any_actor(tx, &actor.name)?;
    if stored.removed {
        return Err(
            Error::forbidden(format!("an owner has removed `{}`", actor.name))
                .hint(NextStep::AddActorAgain),
        );
    }
    if (stored.kind, &stored.operator) != (actor.kind, &actor.operator) || stored.role > actor.role
    {
        return Err(Error::wrong_state(format!(
            "the name `{}` is taken by another actor",
            actor.name
        ))
        .hint("ask an owner for an agent's token"));
    }
    Ok(())
}

impl Engine {
    /// Whether the store has an owner.
    pub fn has_owner(&self) -> Result<bool> {
        has_owner(&self.store.begin(ADMIN_LOG, Access::Read)?)
    }

    /// Gives a new store its local person, who owns it, and its local agent. Returns the owner
    /// if this call made them, and changes nothing otherwise.
    pub fn create_owner(&self, login_name: &str) -> Result<Option<Actor>> {
        if self.has_owner()? {
            return Ok(None);
        }
        let usable =
            check_actor_name(login_name).is_ok() && !login_name.eq_ignore_ascii_case(LOCAL_AGENT);
        let name = if usable { login_name } else { "owner" };
        let tx = self.store.begin(ADMIN_LOG, Access::write(name))?;
        if has_owner(&tx)? {
            return Ok(None);
        }
        let person = Actor::person(name, Role::Owner);
        let agent = Actor::agent(LOCAL_AGENT, Role::Member, name);
        tx.add_actor(&person, true)?;
        tx.add_actor(&agent, true)?;
        tx.commit()?;
        Ok(Some(person))
    }
}

fn has_owner(tx: &Tx) -> Result<bool> {
    Ok(tx.local_actor(ActorKind::Human)?.is_some())
}

impl Session<'_> {
    pub fn actors(&self) -> Result<Vec<Actor>> {
        self.require_whole_store()?;
        let mut actors = self.begin(Access::Read)?.actors()?;
        actors.retain(|actor| !actor.removed);
        Ok(actors)
    }

    pub fn require_whole_store(&self) -> Result<()> {
        if self.is_confined() {
            return Err(Error::forbidden(format!(
                "the token is for the project {} alone, and actors and tokens belong to the whole store",
                self.project
            )));
        }
        Ok(())
    }
}

impl Owner<'_> {
    pub(crate) fn administer<T>(&self, act: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.require_whole_store()?;
        let tx = self.engine.store.begin(ADMIN_LOG, self.write_access())?;
        let done = act(&tx)?;
        tx.commit()?;
        Ok(done)
    }
}

pub fn find_actor(tx: &Tx, name: &str) -> Result<Actor> {
    let actor = find_any_actor(tx, name)?;
    if actor.removed {
        return Err(Error::not_found(format!(
            "the actor `{}` was removed",
            actor.name
        )));
    }
    Ok(actor)
}

/// Finds an actor even if it was removed.
pub fn find_any_actor(tx: &Tx, name: &str) -> Result<Actor> {
    tx.actor(name)?.ok_or_else(|| {
        Error::not_found(format!("there is no actor {}", excerpt(name))).hint(NextStep::ListActors)
    })
}

/// Returns the person who confirmed or asserted the claim, or the operator of the agent that did.
pub(crate) fn person_behind(tx: &Tx, claim: &Claim) -> Result<Option<String>> {
    person_of(
        tx,
        claim.confirmed_by.as_ref().unwrap_or(&claim.asserted_by),
    )
}

/// Returns the person, or the one that the agent works for.
pub(crate) fn person_of(tx: &Tx, by: &By) -> Result<Option<String>> {
    Ok(match by.kind {
        ActorKind::Human => Some(by.name.clone()),
        ActorKind::Agent => tx.actor(&by.name)?.and_then(|agent| agent.operator),
    })
}
