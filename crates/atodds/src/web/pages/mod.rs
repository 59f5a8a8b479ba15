//! One file for each section. A form that fails shows its page again, with what was typed.

mod admin;
mod claim;
mod claim_form;
mod claims;
mod context;
mod lists;
mod overview;
mod tension;
mod tension_forms;

use atodds_engine::{Error, Result};
use axum::response::Response;

use super::visit::Visit;

pub fn route(visit: &Visit, is_post: bool, page: &[&str]) -> Result<Response> {
    match (is_post, page) {
        (false, []) => overview::show(visit),
        (false, ["tensions"]) => lists::tensions(visit),
        (false, ["tensions", "new"]) => tension_forms::new(visit, None),
        (true, ["tensions", "new"]) => tension_forms::create(visit),
        (false, ["tensions", id]) => tension::show(visit, id.parse()?, None),
        (false, ["tensions", id, "delete"]) => {
            tension_forms::confirm_deletion(visit, id.parse()?, None)
        }
        (true, ["tensions", id, "delete"]) => tension_forms::delete(visit, id.parse()?),
        (true, ["tensions", id]) => tension::act(visit, id.parse()?),
        (false, ["suspects"]) => lists::suspects(visit, None),
        (true, ["suspects"]) => lists::decide_suspect(visit),
        (false, ["rulings"]) => lists::rulings(visit),
        (false, ["inbox"]) => lists::inbox(visit),
        (true, ["inbox"]) => lists::read_inbox(visit),
        (false, ["projects"]) => lists::projects(visit),
        (false, ["claims"]) => claims::list(visit, None),
        (true, ["claims"]) => claims::confirm(visit),
        (false, ["claims", "new"]) => claim_form::start(visit),
        (true, ["claims", "new"]) => claim_form::submit(visit),
        (false, ["claims", id]) => claim::show(visit, id.parse()?, None),
        (true, ["claims", id]) => claim::act(visit, id.parse()?),
        (false, ["context"]) => context::preview(visit),
        (_, ["admin", tab]) => admin::answer(visit, tab, is_post),
        _ => Err(Error::not_found("there is no such page")),
    }
}
