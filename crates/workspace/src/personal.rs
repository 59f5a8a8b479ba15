//! Serves the user's own store beside the project's. The two meet only here, on the user's machine.

use atodds_api::{Backend, GetClaim, GetContext, Recall};
use atodds_core::{
    Result,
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

/// Returns the personal block that goes with the project's. A claim in it that conflicts with a
/// confirmed one of the project's is shown as giving way.
pub fn context(
    own: &Workspace,
    mut request: GetContext,
    project: Backend,
    teams: &Context,
) -> Result<ContextReply> {
    request.max_bytes = request
        .max_bytes
        .map(|most| most.saturating_sub(teams.text.len()).max(LEAST_BYTES));
    let fetched = own.with_backend(IfMissing::Fail, |backend| {
        let mut reply = backend.call(request)?;
        let confirmed = served(teams).filter(|(_, line)| line.starts_with("- [confirmed"));
        let confirmed: Vec<(ClaimId, &str)> = confirmed.collect();
        if confirmed.is_empty() {
            return Ok(reply);
        }
        let claim = |(id, _)| Ok(Claim::from(backend.call(GetClaim { id })?.record));
        let claims: Vec<Claim> = served(&reply.context).map(claim).collect::<Result<_>>()?;
        for (claim, standing) in yielding::among(own, &claims, &confirmed, project)? {
            replace_line(
                &mut reply.context,
                claim.id,
                yielding_line(&claim, &standing),
            );
        }
        Ok(reply)
    });
    fetched.map_err(|error| error.at("the personal store"))
}

/// Returns the project's context, followed by the personal one if the user has such a store.
pub fn context_of_both(
    workspace: &Workspace,
    project: Backend,
    request: GetContext,
) -> Result<ContextReply> {
    let beside = request_beside(&request);
    let mut reply = project.call(request)?;
    let Some(own) = workspace.personal_if_any() else {
        return Ok(reply);
    };
    let mut added = context(&own, beside, project, &reply.context)?.context;
    let teams = &mut reply.context;
    for entry in added.entries.iter_mut().chain(&mut added.overruled) {
        entry.id = own.config.label(&entry.id);
    }
    teams.text = after(&teams.text, &added.text);
    teams.total_tokens = estimate_tokens(&teams.text);
    teams.entries.extend(added.entries);
    teams.overruled.extend(added.overruled);
    Ok(reply)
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
        entry.text = line;
    }
}
