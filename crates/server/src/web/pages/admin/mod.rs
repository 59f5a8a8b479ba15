//! For owners: settings, webhooks, actors and tokens.

mod actors;
mod outcome;
mod settings;
mod tokens;
mod webhooks;

use atodds_api::Needs;
use atodds_core::{Error, Result};
use axum::response::Response;
use maud::html;
use outcome::Outcome;

use crate::web::{fields::Fields, layout, parts, visit::Visit};

/// The last two tabs concern the whole store, so a sign-in for one project does not get them.
const TABS: [&str; 4] = ["settings", "webhooks", "actors", "tokens"];

fn perform(visit: &Visit, tab: &str) -> Result<Outcome> {
    match tab {
        "tokens" => tokens::change(visit),
        "webhooks" => webhooks::change(visit),
        "actors" => actors::change(visit),
        _ => settings::change(visit),
    }
}

pub fn answer(visit: &Visit, tab: &str, is_post: bool) -> Result<Response> {
    visit.require(Needs::Owner("see these pages"))?;
    let tabs = &TABS[..if visit.is_confined() { 2 } else { 4 }];
    if !tabs.contains(&tab) {
        return Err(Error::not_found("there is no such page"));
    }
    let (mut notice, mut error) = (None, None);
    if is_post {
        match perform(visit, tab) {
            Ok(Outcome::Done(done)) => {
                return Ok(visit.redirect(format!("/admin/{tab}?done={done}")));
            }
            Ok(Outcome::Notice(words)) => notice = Some(words),
            Err(failure) => error = Some(failure),
        }
    }
    // After a success the forms start afresh, so that the next person does not get the last one's role.
    let visit = &if notice.is_some() {
        visit.showing(Fields::default())
    } else {
        visit.clone()
    };
    let panel = match tab {
        "actors" => actors::panel(visit)?,
        "tokens" => tokens::panel(visit)?,
        "webhooks" => webhooks::panel(visit)?,
        _ => settings::panel(visit)?,
    };
    let content = html! {
        (parts::heading(
            "Admin",
            "Settings and webhooks are this project's. Actors and tokens belong to the whole store.",
            &html! {},
        ))
        nav.tabs aria-label="Admin" {
            @for name in tabs {
                a href=(visit.url(format!("/admin/{name}")))
                    aria-current=[(*name == tab).then_some("page")]
                {
                    (parts::words(name))
                }
            }
        }
        (parts::problem(error.as_ref()))
        @if let Some(notice) = notice { (notice) }
        (panel)
    };
    layout::page(
        visit,
        "/admin/settings",
        &parts::words(tab),
        error.as_ref(),
        &content,
    )
}
