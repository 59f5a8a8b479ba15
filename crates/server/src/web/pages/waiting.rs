//! What waits for a person beside the open tensions. The overview shows the start of each queue.

use atodds_api::{GetStatus, wording::count};
use atodds_core::{Error, Result, limits};
use atodds_engine::views::{ClaimView, Status, TensionView};
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{
    layout, parts,
    visit::{PAGE_ITEMS, Visit},
};

enum Items {
    Claims(Vec<ClaimView>),
    /// Each comes with why it is stale.
    Stale(Vec<(ClaimView, Markup)>),
    Tensions(Vec<TensionView>),
}

pub struct Queue {
    pub name: &'static str,
    pub about: &'static str,
    pub total: usize,
    items: Items,
}

impl Queue {
    pub fn rows(&self, visit: &Visit, skip: usize, most: usize) -> Markup {
        fn part<T: Clone>(items: &[T], skip: usize, most: usize) -> Vec<T> {
            items.iter().skip(skip).take(most).cloned().collect()
        }
        match &self.items {
            Items::Claims(claims) => parts::claim_rows(visit, &part(claims, skip, most)),
            Items::Tensions(tensions) => parts::tension_rows(visit, &part(tensions, skip, most)),
            Items::Stale(stale) => html! {
                ul.rows {
                    @for (view, why) in part(stale, skip, most) {
                        li { div { (parts::claim_line(visit, &view, &[])) p.evidence { (why) } } }
                    }
                }
            },
        }
    }
}

/// The claims that the checkout contradicts come first.
fn stale(visit: &Visit, status: &Status) -> Queue {
    let outdated = visit.outdated();
    let is_outdated = |view: &&ClaimView| {
        outdated
            .iter()
            .any(|(other, _)| other.record.id == view.record.id)
    };
    let (both, old): (Vec<_>, Vec<_>) = status.stale.iter().partition(is_outdated);
    let contradicted = outdated
        .iter()
        .map(|(view, evidence)| (view.clone(), parts::message(evidence)));
    let unverified = old.into_iter().map(|view| {
        (
            view.clone(),
            html! { "Last verified " (parts::when(view.record.verified_at)) },
        )
    });
    Queue {
        name: "stale",
        about: "These may no longer be so. Confirm or retire each.",
        total: status.counts.stale + outdated.len() - both.len(),
        items: Items::Stale(contradicted.chain(unverified).collect()),
    }
}

pub fn queues(visit: &Visit, status: &Status) -> [Queue; 5] {
    let counts = &status.counts;
    let queue = |name, about, total, items| Queue {
        name,
        about,
        total,
        items,
    };
    let challenges = status
        .challenges
        .iter()
        .map(|challenge| challenge.tension.clone());
    [
        stale(visit, status),
        queue(
            "expired",
            "Their last day has passed. Retire each, or supersede it with a new one.",
            counts.expired,
            Items::Claims(status.expired.clone()),
        ),
        queue(
            "unanswered",
            "Questions that are waiting for an answer.",
            counts.unanswered,
            Items::Claims(status.unanswered.clone()),
        ),
        queue(
            "challenges",
            "An agent contradicted a person. The person's claim stands.",
            counts.challenges,
            Items::Tensions(challenges.collect()),
        ),
        queue(
            "proposals",
            "Suggested answers that a person can accept.",
            counts.proposals,
            Items::Tensions(status.proposals.clone()),
        ),
    ]
}

pub fn show(visit: &Visit) -> Result<Response> {
    let skip = visit
        .fields
        .number::<usize>("cursor")?
        .unwrap_or(0)
        .min(limits::PAGE_ITEMS);
    let end = (skip + PAGE_ITEMS).min(limits::PAGE_ITEMS);
    let status = visit.call(GetStatus {
        limit: Some(end),
        as_of: None,
        weeks: None,
    })?;
    let queue = queues(visit, &status)
        .into_iter()
        .find(|queue| queue.name == visit.subject());
    let queue = queue.ok_or_else(|| Error::not_found("there is no such page"))?;
    let next = (end < queue.total.min(limits::PAGE_ITEMS)).then(|| end.to_string());
    let title = parts::words(queue.name);
    let content = html! {
        (parts::heading(&title, queue.about, &html! {}))
        p.meta { (count(queue.total, "item")) }
        @if queue.total > 0 { (queue.rows(visit, skip, PAGE_ITEMS)) }
        (parts::pager(visit, next.as_deref()))
    };
    layout::page(visit, "", &title, None, &content)
}
