//! The one interface that commands, MCP and hooks are written against.

use atodds_core::records::ActorKind;
use atodds_engine::{Result, Session};

use crate::{
    api::{GetCaller, Operation},
    remote::Client,
};

#[derive(Clone, Copy)]
pub enum Backend<'a> {
    Local(&'a Session<'a>),
    Remote(&'a Client),
}

impl Backend<'_> {
    pub fn call<O: Operation>(&self, request: O) -> Result<O::Reply> {
        match self {
            Self::Local(session) => {
                O::ROUTE.needs.check(session).and_then(|()| request.run(session))
            }
            Self::Remote(client) => client.call(&request),
        }
    }

    pub fn is_person(&self) -> Result<bool> {
        Ok(self.call(GetCaller {})?.actor.kind == ActorKind::Human)
    }

    /// Refuses an agent before it is asked anything. `act` completes "only a person can ...".
    pub fn require_person(&self, act: &str) -> Result<()> {
        atodds_engine::require_person(&self.call(GetCaller {})?.actor, act)
    }
}
