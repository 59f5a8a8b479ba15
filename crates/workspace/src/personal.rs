//! Serves the user's own store beside the project's. The two meet only here, on the user's machine.

use std::thread::{self, JoinHandle};

use atodds_api::{Backend, GetClaim, GetContext, Recall};
use atodds_core::{
    Error, Result,
    context::{Context, DEFAULT_BUDGET, estimate_tokens, yielding_line},
    records::{Claim, ClaimId, Tier},
};
use atodds_engine::views::{ContextReply, Hit};

use crate::{IfMissing, Workspace, yielding};

/// Personal claims come on top of the budget, so that they crowd out none of the team's. They get
/// this fraction of it.
const SHARE_OF_BUDGET: usize = 4;
const LEAST_TOKENS: usize = 100;
/// A context cannot be asked for in fewer bytes.
const LEAST_BYTES: usize = 1_000;

/// Returns the request that the personal store gets, where the project's gets `asked`.
pub fn request_beside(asked: &GetContext) -> GetContext {
    let budget = asked.budget.unwrap_or(DEFAULT_BUDGET);
    GetContext {
        task: asked.task.clone(),
        budget: Some((budget / SHARE_OF_BUDGET).max(LEAST_TOKENS.min(budget))),
        path: asked.path.clone(),
        max_bytes: asked.max_bytes,
        relevant_only: asked.relevant_only,
        look_ahead: asked.look_ahead.map(|_| 0),
        as_of: asked.as_of,
        ..GetContext::default()
    }
}

/// The personal block, and the claims that it serves.
struct Fetched {
    reply: ContextReply,
    claims: Vec<Claim>,
}

impl Fetched {
    fn read(own: &Workspace, request: GetContext) -> Result<Self> {
        let fetched = own.with_backend(IfMissing::Fail, |backend| {
            let reply = backend.call(request)?;
            let claim = |(id, _)| Ok(Claim::from(backend.call(GetClaim { id })?.record));
            let claims = served(&reply.context).map(claim).collect::<Result<_>>()?;
            Ok(Self { reply, claims })
        });
        fetched.map_err(|error| error.at("the personal store"))
    }

    /// A claim that conflicts with a confirmed one of the project's is shown as giving way.
    fn beside(
        mut self,
        own: &Workspace,
        project: Backend,
        teams: &Context,
    ) -> Result<ContextReply> {
        let confirmed = served(teams).filter(|(_, line)| line.starts_with("- [confirmed"));
        for (claim, standing) in
            yielding::among(own, &self.claims, &Vec::from_iter(confirmed), project)?
        {
            replace_line(
                &mut self.reply.context,
                claim.id,
                yielding_line(&claim, &standing),
            );
        }
        Ok(self.reply)
    }
}

/// Returns the personal block that goes with the project's, in what that leaves of a host's cap.
pub fn context(
    own: &Workspace,
    mut request: GetContext,
    project: Backend,
    teams: &Context,
) -> Result<ContextReply> {
    request.max_bytes = request
        .max_bytes
        .map(|most| most.saturating_sub(teams.text.len()).max(LEAST_BYTES));
    Fetched::read(own, request)?.beside(own, project, teams)
}

/// A personal context that is being fetched while the project's store is opened and read.
pub struct Pending(Option<(Workspace, JoinHandle<Result<Fetched>>)>);

impl Pending {
    pub fn start(workspace: &Workspace, asked: &GetContext) -> Self {
        Self(workspace.personal_if_any().map(|own| {
            let (store, mut request) = (own.personal(), request_beside(asked));
            request.max_bytes = asked
                .max_bytes
                .map(|most| (most / SHARE_OF_BUDGET).max(LEAST_BYTES));
            (own, thread::spawn(move || Fetched::read(&store, request)))
        }))
    }

    /// Puts the personal block after the project's, if the user has such a store.
    pub fn add_to(self, mut reply: ContextReply, project: Backend) -> Result<ContextReply> {
        let Some((own, fetching)) = self.0 else {
            return Ok(reply);
        };
        let fetched = fetching
            .join()
            .map_err(|_| Error::internal("the personal store could not be read"))??;
        let mut added = fetched.beside(&own, project, &reply.context)?.context;
        for entry in added.entries.iter_mut().chain(&mut added.overruled) {
            entry.id = own.config.label(&entry.id);
        }
        let teams = &mut reply.context;
        teams.text = after(&teams.text, &added.text);
        teams.total_tokens += added.total_tokens;
        teams.entries.extend(added.entries);
        teams.overruled.extend(added.overruled);
        Ok(reply)
    }
}

/// Puts one block after another.
pub fn after(first: &str, second: &str) -> String {
    let gap = if first.is_empty() || second.is_empty() {
        ""
    } else {
        "\n"
    };
    format!("{first}{gap}{second}")
}

/// Returns what a search of the project also finds in the personal store. Later pages find nothing.
pub fn hits_beside(workspace: &Workspace, asked: &Recall) -> Result<Vec<Hit>> {
    let Some(own) = workspace
        .personal_if_any()
        .filter(|_| asked.cursor.is_none())
    else {
        return Ok(Vec::new());
    };
    let request = Recall {
        query: asked.query.clone(),
        limit: asked.limit,
        cursor: None,
        as_of: asked.as_of,
    };
    own.with_backend(IfMissing::Fail, |backend| {
        Ok(backend.call(request)?.results)
    })
}

fn served(context: &Context) -> impl Iterator<Item = (ClaimId, &str)> {
    let claims = context
        .entries
        .iter()
        .filter(|entry| entry.tier != Tier::L0);
    claims.filter_map(|entry| Some((entry.id.parse().ok()?, entry.text.as_str())))
}

fn replace_line(context: &mut Context, id: ClaimId, line: String) {
    if let Some(entry) = context
        .entries
        .iter_mut()
        .find(|entry| entry.id == id.to_string())
    {
        context.text = context.text.replacen(&entry.text, &line, 1);
        context.total_tokens = estimate_tokens(&context.text);
        entry.text = line;
    }
}
