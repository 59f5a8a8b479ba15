//! What has happened to the reader's claims.

use atodds_api::{GetInbox, ReadInbox};
use atodds_core::{Result, records::ClaimStatus};
use atodds_engine::views::{ClaimView, Notice};
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{
    layout, parts,
    visit::{PAGE_ITEMS, Visit},
};

fn fate(visit: &Visit, view: &ClaimView) -> Markup {
    let (claim, reader) = (&view.record, visit.actor().by());
    html! {
        @if claim.asserted_by == reader || claim.confirmed_by == Some(reader) { "Your claim" }
        @else { "The claim of " (parts::text(&claim.asserted_by.name)) }
        @match claim.status {
            ClaimStatus::Active if view.expired => " has expired:",
            ClaimStatus::Active => " is served:",
            ClaimStatus::Disputed => " waits for a ruling:",
            ClaimStatus::Held => " is held, and not served:",
            ClaimStatus::Superseded => " was replaced, and is no longer served:",
            ClaimStatus::Retired => " was retired, and is no longer served:",
        }
    }
}

fn notice(visit: &Visit, notice: &Notice) -> Markup {
    let words = match &notice.claims[..] {
        [a, b] => parts::Words::pair([&a.record.text, &b.record.text], None).to_vec(),
        all => all
            .iter()
            .map(|view| parts::Words::of(&view.record.text))
            .collect(),
    };
    html! {
        (parts::event(visit, &notice.event, std::slice::from_ref(&notice.event)))
        @for (view, words) in notice.claims.iter().zip(words) {
            p.line {
                (parts::link(visit, view.record.id))
                span { strong { (fate(visit, view)) } " " (words.cut(parts::LISTED_CHARS)) }
            }
        }
    }
}

pub fn show(visit: &Visit) -> Result<Response> {
    let inbox = visit.call(GetInbox {
        limit: Some(PAGE_ITEMS),
        cursor: visit.fields.get("cursor"),
    })?;
    let mark_read = html! {
        @if let Some((newest, oldest)) = inbox.notices.first().zip(inbox.notices.last()) {
            (visit.form("/inbox", "", html! {
                input type="hidden" name="from" value=(oldest.event.seq);
                button name="through" value=(newest.event.seq) {
                    @if inbox.total > inbox.notices.len() { "Mark these " (inbox.notices.len()) " as read" }
                    @else { "Mark as read" }
                }
            }))
        }
    };
    let content = html! {
        (parts::heading("Inbox", "What has happened to your claims, and to those of your agents.", &mark_read))
        @if inbox.notices.is_empty() {
            (parts::empty("You are up to date", "You are told here when a claim of yours is disputed, challenged or overruled."))
        } @else {
            ul.rows { @for one in &inbox.notices { li.tension { (notice(visit, one)) } } }
        }
        (parts::pager(visit, inbox.next_cursor.as_deref()))
    };
    layout::page(visit, "/inbox", "Inbox", None, &content)
}

pub fn mark_read(visit: &Visit) -> Result<Response> {
    let fields = &visit.fields;
    visit.call(ReadInbox {
        from: fields.number("from")?,
        through: fields.number("through")?,
    })?;
    Ok(visit.redirect("/inbox"))
}
