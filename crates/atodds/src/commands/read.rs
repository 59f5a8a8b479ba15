//! `context`, `recall`, `list`, `status`, `why` and `log`.

use atodds_api::{
    Backend, GetContext, GetStatus, ListClaims, ListEvents, ReadInbox, Recall, wording::count,
};
use atodds_core::Result;
use atodds_engine::views::{ClaimRecord, ClaimView, Hit, Recalled, Status};
use atodds_models::Verify;
use atodds_scan::Host;
use atodds_workspace::{
    IfMissing, checkout,
    outdated::{self, Outdated},
    paths, personal, yielding,
};
use serde::Serialize;

use super::{models, notes::note_skipped};
use crate::{
    app::App,
    args::{List, Queue},
    output, render,
};

/// `status` has to be quick, so it checks only the newest claims against the repository.
const CHECKED_BY_STATUS: usize = 1_000;

pub fn context(app: &App, mut request: GetContext, host: Option<Host>) -> Result<()> {
    let host = host.or(app.config.host());
    // A person who names no host sees the lines of every folder. With a path, their scopes decide.
    let named = (host.is_some() && request.path.is_none())
        .then(|| paths::named_in(&app.config, request.task.as_deref().unwrap_or_default()));
    // With no store there is nothing to rank, so no model is worth fetching.
    if !app.has_backend() && app.personal_if_any().is_none() {
        request.task = None;
    }
    let own = personal::Pending::start(app, &request);
    let reply = app.with_backend(IfMissing::Empty, |backend| {
        // Today's checkout says nothing about an earlier time.
        if request.as_of.is_none() {
            request.checkout = checkout::lines(&app.config, backend, host, named.as_deref())?;
        }
        own.add_to(backend.call(request)?, backend)
    })?;
    note_skipped(app, &reply.skipped_checks);
    if !reply.missing_lines.is_empty() {
        let lines = count(reply.missing_lines.len(), "confirmed line");
        output::note(&format!(
            "this checkout lacks {lines}, which `atodds status` lists"
        ));
    }
    app.out.show(&reply, || reply.context.text.clone())
}

pub fn recall(app: &App, request: Recall) -> Result<()> {
    #[derive(Serialize)]
    struct Reply<'a> {
        #[serde(flatten)]
        recalled: &'a Recalled,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        personal: &'a [Hit],
    }
    let own = personal::hits_beside(app, &request)?;
    let (recalled, lines) = app.with_backend(IfMissing::Empty, |backend| {
        Ok((
            backend.call(request)?,
            checkout::lines(&app.config, backend, None, None)?,
        ))
    })?;
    note_skipped(app, &recalled.skipped_checks);
    app.out.show(
        &Reply {
            recalled: &recalled,
            personal: &own,
        },
        || {
            render::claim::hits(&recalled, &own, |claim| {
                checkout::lacks(lines.as_ref(), claim)
            })
        },
    )
}

pub fn list(app: &App, args: List) -> Result<()> {
    let request = ListClaims {
        status: args.status.parse().ok(),
        kind: args.kind,
        layer: args.layer,
        confirmed: args.unconfirmed.then_some(false),
        search: args.search,
        limit: Some(args.page.limit),
        cursor: args.page.cursor,
        ..ListClaims::default()
    };
    let (page, lines) = app.with_backend(IfMissing::Empty, |backend| {
        Ok((
            backend.call(request)?,
            checkout::lines(&app.config, backend, None, None)?,
        ))
    })?;
    app.out.show(&page, || {
        render::claim::page(&page, |claim| checkout::lacks(lines.as_ref(), claim))
    })
}

/// The store knows of the lines that left the checkout which it last saw. This lists the caller's own.
fn list_missing_lines(
    app: &App,
    backend: Backend,
    status: &mut Status,
    limit: Option<usize>,
) -> Result<()> {
    let Some(lines) = checkout::lines(&app.config, backend, None, None)? else {
        return Ok(());
    };
    let is_listed_whole = status.file_changes.len() == status.counts.file_changes;
    let mut missing = std::mem::take(&mut status.file_changes);
    missing.retain(|claim| !claim.human_confirmed && checkout::lacks(Some(&lines), claim));
    let request = GetContext {
        checkout: Some(lines),
        budget: Some(0),
        ..GetContext::default()
    };
    missing.splice(..0, backend.call(request)?.missing_lines);
    if is_listed_whole || missing.len() > status.counts.file_changes {
        status.counts.file_changes = missing.len();
    }
    missing.truncate(limit.unwrap_or(usize::MAX));
    status.file_changes = missing;
    Ok(())
}

/// A claim that the repository contradicts is stale whatever its age, and comes first.
fn list_as_stale(status: &mut Status, outdated: &[Outdated], limit: Option<usize>) {
    let mut stale: Vec<ClaimView> = outdated.iter().map(|found| found.claim.clone()).collect();
    status.counts.stale += outdated.len();
    for old in std::mem::take(&mut status.stale) {
        if outdated
            .iter()
            .any(|found| found.claim.record.id == old.record.id)
        {
            status.counts.stale -= 1;
        } else {
            stale.push(old);
        }
    }
    stale.truncate(limit.unwrap_or(usize::MAX));
    status.stale = stale;
}

/// Returns whether a tension is open, or one of the `also` queues has anything in it.
pub fn status(app: &App, request: GetStatus, mark_read: bool, also: &[Queue]) -> Result<bool> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Reply {
        #[serde(flatten)]
        status: Status,
        contradicts_repository: Vec<Outdated>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        giving_way: Vec<GivingWay>,
        models: Vec<models::Listed>,
    }
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct GivingWay {
        personal: ClaimRecord,
        project: ClaimRecord,
    }
    // The status of one store is shown whether or not the other answers.
    let giving_way = match request.as_of {
        None => yielding::all(app.project()).unwrap_or_default(),
        Some(_) => Vec::new(),
    };
    app.with_backend(IfMissing::Empty, |backend| {
        let (limit, is_of_today) = (request.limit, request.as_of.is_none());
        let mut status = backend.call(request)?;
        if is_of_today {
            list_missing_lines(app, backend, &mut status, limit)?;
        }
        let checked = if is_of_today && !app.config.is_personal() {
            CHECKED_BY_STATUS
        } else {
            0
        };
        let mut outdated = outdated::among_newest(app, backend, checked)?;
        list_as_stale(&mut status, &outdated, limit);
        outdated.truncate(limit.unwrap_or(usize::MAX));
        let reply = Reply {
            status,
            contradicts_repository: outdated,
            giving_way: giving_way
                .iter()
                .cloned()
                .map(|(own, teams)| GivingWay {
                    personal: own.into(),
                    project: teams.into(),
                })
                .collect(),
            models: models::listed(app, Verify::Size),
        };
        // A server has its own models, and its receipts say what they skipped.
        let degradation = if app.config.server.is_none() {
            models::degradation(&reply.models)
        } else {
            None
        };
        app.out.show(&reply, || {
            render::status::status(
                &reply.status,
                &reply.contradicts_repository,
                &giving_way,
                degradation.as_deref(),
            )
        })?;
        if mark_read && let Some(newest) = reply.status.inbox.first() {
            backend.call(ReadInbox {
                through: Some(newest.event.seq),
                from: None,
            })?;
        }
        let counts = &reply.status.counts;
        let waiting = also.iter().map(|queue| match queue {
            Queue::Stale => counts.stale,
            Queue::Unanswered => counts.unanswered,
            Queue::Challenges => counts.challenges,
            Queue::Suspects => counts.suspects,
        });
        Ok(counts.disputed + waiting.sum::<usize>() > 0)
    })
}

pub fn why(app: &App, id: &str) -> Result<()> {
    let story = app.with_backend(IfMissing::Fail, |backend| backend.why(id))?;
    app.out.show(&story, || render::event::story(&story))
}

pub fn log(app: &App, request: ListEvents) -> Result<()> {
    let page = app.with_backend(IfMissing::Empty, |backend| backend.call(request))?;
    app.out.show(&page, || {
        render::event::events(&page.events) + &render::more(page.next_cursor.as_deref())
    })
}
