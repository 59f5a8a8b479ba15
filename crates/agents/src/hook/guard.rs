//! Stops a tool call that goes against an enforced claim.

use std::{fmt::Write, sync::Arc, time::Duration};

use atodds_api::ListClaims;
use atodds_core::{
    Error, Result, limits,
    records::{Enforcement, Layer, Standing},
    text::excerpt_of,
};
use atodds_engine::views::ClaimRecord;
use atodds_workspace::{Config, Workspace, paths};

use super::{
    reply::{Reply, Stop, shortened},
    tool_call::Acts,
    waiting,
};

const TIMEOUT: Duration = Duration::from_secs(2);
const QUOTED_CHARS: usize = 1_000;

pub fn check(workspace: &Arc<Workspace>, acts: &Acts, reply: &mut Reply) {
    check_in(workspace, acts, reply);
    if let Some(own) = workspace.personal_if_any() {
        check_in(&Arc::new(own), acts, reply);
    }
}

fn check_in(workspace: &Arc<Workspace>, acts: &Acts, reply: &mut Reply) {
    if !workspace.has_backend() && !workspace.config.is_store_named {
        return;
    }
    let claims =
        match waiting::at_most(TIMEOUT, workspace, enforced).unwrap_or_else(waiting::too_late) {
            Ok(claims) => claims,
            Err(error) => return report_failure(&error, reply),
        };
    let files = acts.changed_files.iter();
    let files: Vec<String> = files
        .filter_map(|file| paths::in_project(&workspace.config, file))
        .collect();
    let stop_for = |claim: &ClaimRecord| {
        let enforcement = claim
            .enforcement
            .as_ref()
            .filter(|_| claim.status.is_in_service())?;
        let act = stopped_act(enforcement, &acts.commands, &files)?;
        Some(Stop {
            asks: enforcement.ask,
            reason: reason(&workspace.config, claim, &act),
        })
    };
    // A refusal goes before a question.
    reply.stop = reply
        .stop
        .take()
        .into_iter()
        .chain(claims.iter().filter_map(stop_for))
        .min_by_key(|stop| stop.asks);
}

/// A store that is down must not stop all work, so the call goes ahead.
pub fn report_failure(error: &Error, reply: &mut Reply) {
    let cause = shortened(&error.message);
    reply.notify(&format!(
        "this call was not checked against the enforced claims: {cause}"
    ));
}

fn enforced(workspace: &Workspace) -> Result<Vec<ClaimRecord>> {
    waiting::read(workspace, |backend| {
        let (mut claims, mut cursor) = (Vec::new(), None);
        loop {
            let request = ListClaims {
                layer: Some(Layer::Enforced),
                limit: Some(limits::PAGE_ITEMS),
                cursor,
                ..ListClaims::default()
            };
            let page = backend.call_with_timeout(TIMEOUT, request)?;
            claims.extend(
                page.claims
                    .into_iter()
                    .filter(|claim| !claim.expired)
                    .map(|claim| claim.record),
            );
            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok(claims);
            }
        }
    })
}

fn stopped_act(enforcement: &Enforcement, commands: &[String], files: &[String]) -> Option<String> {
    if let Some(command) = commands
        .iter()
        .find(|command| enforcement.stops_command(command))
    {
        return Some(format!("The command {}", excerpt_of(command, 200)));
    }
    let file = files
        .iter()
        .find(|file| enforcement.stops_change_of(file))?;
    Some(format!("A change to {}", excerpt_of(file, 200)))
}

fn reason(config: &Config, claim: &ClaimRecord, act: &str) -> String {
    let words = excerpt_of(&claim.text, QUOTED_CHARS);
    let who = if config.is_personal() { "user" } else { "team" };
    let mut reason = format!(
        "{act} goes against a rule that the {who} enforces with atodds: {words} ({}).",
        config.label(claim.id)
    );
    let mut rulings = claim.notes.iter();
    if let Some(note) = rulings.rfind(|note| note.standing != Standing::Yields) {
        let _ = write!(
            reason,
            " It was settled in {}: {}.",
            note.tension,
            excerpt_of(&note.reason, QUOTED_CHARS)
        );
    }
    reason
}
