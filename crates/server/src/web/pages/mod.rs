//! One file for each section. A form that fails shows its page again, with what was typed.

mod admin;
mod claim;
mod claim_form;
mod claims;
mod context;
mod deleting;
mod erasing;
mod inbox;
mod lists;
mod overview;
mod recording;
mod ruling_form;
mod suspects;
mod tension;
mod tension_acts;
mod waiting;

use atodds_core::Error;
use axum::Router;

use super::handlers::{act, show, show_queued};
use crate::state::Server;

pub fn routes() -> Router<&'static Server> {
    let pages = [
        ("", show(overview::show)),
        ("/tensions", show(lists::tensions)),
        ("/tensions/new", show(|visit| recording::form(visit, None))),
        ("/tensions/new", act(recording::submit)),
        (
            "/tensions/{id}",
            show(|visit| tension::show(visit, visit.id()?, None)),
        ),
        (
            "/tensions/{id}",
            act(|visit| tension_acts::act(visit, visit.id()?)),
        ),
        (
            "/tensions/{id}/delete",
            show_queued(|visit| deleting::confirm_deletion(visit, visit.id()?, None)),
        ),
        (
            "/tensions/{id}/delete",
            act(|visit| deleting::delete(visit, visit.id()?)),
        ),
        ("/suspects", show(|visit| suspects::list(visit, None))),
        ("/suspects", act(suspects::decide)),
        ("/rulings", show(lists::rulings)),
        ("/inbox", show(inbox::show)),
        ("/inbox", act(inbox::mark_read)),
        ("/projects", show(lists::projects)),
        ("/claims", show(|visit| claims::list(visit, None))),
        ("/claims", act(claims::confirm)),
        ("/claims/new", show(claim_form::start)),
        ("/claims/new", act(claim_form::submit)),
        (
            "/claims/{id}",
            show(|visit| claim::show(visit, visit.id()?, None)),
        ),
        ("/claims/{id}", act(|visit| claim::act(visit, visit.id()?))),
        (
            "/claims/{id}/erase",
            show_queued(|visit| erasing::form(visit, visit.id()?, None)),
        ),
        (
            "/claims/{id}/erase",
            act(|visit| erasing::submit(visit, visit.id()?)),
        ),
        ("/waiting/{id}", show(waiting::show)),
        ("/context", show_queued(context::preview)),
        (
            "/admin/{id}",
            show(|visit| admin::answer(visit, visit.subject(), false)),
        ),
        (
            "/admin/{id}",
            act(|visit| admin::answer(visit, visit.subject(), true)),
        ),
        (
            "/{*unknown}",
            show(|_| Err(Error::not_found("there is no such page"))),
        ),
    ];
    let mut router = Router::new();
    for (path, page) in pages {
        router = router.route(&format!("/p/{{project}}{path}"), page);
    }
    router
}
