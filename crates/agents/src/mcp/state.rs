//! One MCP server: where it runs, and how its tools reach the store.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use atodds_api::{Admitted, Backend, blocking};
use atodds_core::{
    Error, Result,
    records::{Row, TensionId},
};
use atodds_scan::{Finding, Host};
use atodds_workspace::{IfMissing, Workspace};
use axum::http::request::Parts;
use rmcp::{RoleServer, service::RequestContext};

pub type Context = RequestContext<RoleServer>;

#[derive(Clone, Copy)]
pub enum Home {
    /// This process is the agent's own, and sees its repository.
    Machine(&'static Workspace, Option<Host>),
    /// Each request brings its own caller.
    Server,
}

#[derive(Clone)]
pub struct Mcp {
    pub home: Home,
    pub personal: Option<&'static Workspace>,
    pub dialogs: Arc<Mutex<Pending>>,
    pub scanned: Arc<Mutex<Scanned>>,
}

/// What a call does to the store.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Read,
    /// Waits in a server's queue and may write, but makes no store where there is none.
    Judge,
    Write,
}

pub fn admitted(context: &Context) -> Result<&Admitted> {
    let parts = context.extensions.get::<Parts>();
    parts
        .and_then(|parts| parts.extensions.get())
        .ok_or_else(|| Error::unauthenticated("the request has no token"))
}

impl Mcp {
    pub fn new(home: Home) -> Self {
        let personal = match home {
            // A machine's server is made once, and lives as long as the process.
            Home::Machine(workspace, _) => Some(&*Box::leak(Box::new(workspace.personal()))),
            Home::Server => None,
        };
        Self {
            home,
            personal,
            dialogs: Arc::default(),
            scanned: Arc::default(),
        }
    }

    pub async fn with_backend<T: Send + 'static>(
        &self,
        context: &Context,
        work: Work,
        act: impl FnOnce(Backend) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.home {
            Home::Machine(workspace, _) => {
                let if_missing = match work {
                    Work::Write => IfMissing::Create,
                    _ if workspace.config.is_store_named => IfMissing::Fail,
                    _ => IfMissing::Empty,
                };
                blocking(move || workspace.with_backend(if_missing, act)).await
            }
            Home::Server => {
                let Admitted { session, queue, .. } = admitted(context)?;
                let own = session.clone();
                if work == Work::Read {
                    blocking(move || act(Backend::Local(&own))).await
                } else {
                    let act = move |waited| act(Backend::Local(&own.having_waited(waited)));
                    queue.run(session.project(), act).await
                }
            }
        }
    }
}

/// The forms that have been sent and not answered, by their `requestState`.
pub type Pending = HashMap<String, Asked>;

/// What a form was about.
pub struct Asked {
    pub tension: TensionId,
    /// The words that it offered in place of both claims.
    pub new_words: Option<String>,
}

/// A scan leaves nothing in the store, so its pairs are remembered for as long as this process runs.
#[derive(Default)]
pub struct Scanned {
    pub pairs: HashMap<String, (Finding, [Row; 2])>,
    pub reviewed: HashSet<String>,
}
