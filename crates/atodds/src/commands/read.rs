//! `context`, `recall`, `status`, `why` and `log`.

use atodds_core::text::excerpt;
use atodds_engine::{ContextQuery, Error, LogQuery, views::Status};
use atodds_models::Verify;
use atodds_scan::{Host, store};
use serde::Serialize;

use super::{models, note_skipped};
use crate::{
    app::{App, IfMissing},
    args::Queue,
    output::Result,
    render,
};

pub fn context(app: &App, query: ContextQuery, host: Option<Host>) -> Result<()> {
    let loaded =
        host.or(app.config.host()).map(|host| store::already_loaded(&app.config.root, host));
    let query = ContextQuery { already_loaded: &loaded.unwrap_or_default(), ..query };
    // With no store there is nothing to rank, so no model is worth fetching.
    let query = ContextQuery { task: query.task.filter(|_| app.has_store()), ..query };
    let reply = app.with_session(IfMissing::Empty, |session| Ok(session.context(query)?))?;
    note_skipped(app, &reply.skipped_checks);
    app.out.show(&reply, || reply.context.text.clone())
}

pub fn recall(app: &App, query: &str, limit: usize, cursor: Option<&str>) -> Result<()> {
    let recalled =
        app.with_session(IfMissing::Empty, |session| Ok(session.recall(query, limit, cursor)?))?;
    note_skipped(app, &recalled.skipped_checks);
    app.out.show(&recalled, || render::claim::hits(&recalled))
}

/// Returns whether a tension is open, or one of the `also` queues has anything in it.
pub fn status(app: &App, limit: usize, mark_read: bool, also: &[Queue]) -> Result<bool> {
    #[derive(Serialize)]
    struct Reply {
        #[serde(flatten)]
        status: Status,
        models: Vec<models::Listed>,
    }
    app.with_session(IfMissing::Empty, |session| {
        let reply =
            Reply { status: session.status(limit)?, models: models::listed(app, Verify::Size) };
        app.out.show(&reply, || {
            render::status::status(&reply.status, models::degradation(&reply.models).as_deref())
        })?;
        if mark_read {
            session.mark_inbox_read()?;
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
    let story = app.with_session(IfMissing::Fail, |session| {
        Ok(match (id.parse(), id.parse()) {
            (Ok(claim), _) => session.why_claim(claim),
            (_, Ok(tension)) => session.why_tension(tension),
            _ => Err(Error::invalid(format!("{} is not an id such as c-1 or t-1", excerpt(id)))
                .hint("find ids with `atodds recall`")),
        }?)
    })?;
    app.out.show(&story, || render::event::story(&story))
}

pub fn log(app: &App, query: LogQuery) -> Result<()> {
    let page = app.with_session(IfMissing::Empty, |session| Ok(session.events(query)?))?;
    app.out.show(&page, || {
        render::event::events(&page.events) + &render::more(page.next_cursor.as_deref())
    })
}
