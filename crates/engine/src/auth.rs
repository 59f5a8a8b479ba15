//! Who is calling. An actor's kind is read from the record that the credential names.

use atodds_core::{
    Error, NextStep, Result,
    records::{ActorKind, Purpose},
};

use crate::{
    DEFAULT_PROJECT, Engine,
    session::Session,
    store::{ADMIN_LOG, Access},
};

pub enum Credential<'a> {
    Token(&'a str),
    /// A token offered where the caller must be an agent, and the name of the marker that says so.
    AgentToken {
        token: &'a str,
        marker: &'a str,
    },
    /// The secret in a signed-in browser's cookie.
    Browser(&'a str),
    LocalPerson,
    LocalAgent,
}

impl Engine {
    /// Authenticates a caller. If no project is named, the session is in the one that the token is
    /// bound to, or else in the default project.
    pub fn session(&self, credential: &Credential, project: Option<&str>) -> Result<Session<'_>> {
        let tx = self.store.begin(ADMIN_LOG, Access::Read)?;
        let token_holder = |secret, purpose| {
            let token = self.valid_token(&tx, secret, purpose)?;
            Ok::<_, Error>((tx.actor(&token.actor)?, Some(token)))
        };
        let (actor, token) = match *credential {
            Credential::LocalPerson => (tx.local_actor(ActorKind::Human)?, None),
            Credential::LocalAgent => (tx.local_actor(ActorKind::Agent)?, None),
            Credential::Token(token) | Credential::AgentToken { token, .. } => {
                token_holder(token, Purpose::Api)?
            }
            Credential::Browser(secret) => token_holder(secret, Purpose::Browser)?,
        };
        let actor = actor.filter(|actor| !actor.removed).ok_or_else(|| {
            Error::unauthenticated("the store has no such actor").hint(NextStep::CreateStore)
        })?;
        if let (Credential::AgentToken { marker, .. }, ActorKind::Human) = (credential, actor.kind)
        {
            return Err(Error::forbidden(format!(
                "a person's token is refused while {marker} marks the caller as an agent"
            ))
            .hint(NextStep::AddAgent));
        }
        let own_project = token
            .as_ref()
            .and_then(|token| token.project.clone())
            .unwrap_or(DEFAULT_PROJECT.into());
        let session = Session::new(self, actor, own_project, token);
        match project {
            Some(project) => session.in_project(project),
            None => Ok(session),
        }
    }
}
