//! Deleting a tension.

use atodds_api::{DeleteTension, GetTension};
use atodds_core::{Error, Result, records::TensionId};
use axum::response::Response;
use maud::html;

use crate::web::{layout, parts, visit::Visit};

pub fn confirm_deletion(visit: &Visit, id: TensionId, error: Option<&Error>) -> Result<Response> {
    let view = visit.call(GetTension { id })?;
    let rehearsed = visit.rehearse(DeleteTension {
        id,
        reason: "a rehearsal".into(),
    })?;
    let consequences = parts::consequences(visit, &rehearsed.effects, &[id.to_string()]);
    let content = html! {
        (parts::heading(
            &format!("Delete {id}?"),
            "This cannot be undone. Its rulings go with it, and no overruled claim comes back.",
            &html! {},
        ))
        (parts::problem(error))
        (parts::sides(visit, [&view.claim_a, &view.claim_b], &view.record.evidence, false))
        (visit.form(format!("/tensions/{id}/delete"), "card stack", html! {
            (parts::consequence_list(&consequences))
            p.quiet {
                "If it is a false alarm, settle it as not a conflict instead, \
                and it will not be raised again."
            }
            (parts::input(visit, "reason", "Why delete it?", true))
            (parts::input(visit, "confirmation", &format!("Type {id} to confirm"), true))
            div.actions {
                button.destructive { "Delete for good" }
                a.button href=(visit.url(format!("/tensions/{id}"))) { "Keep it" }
            }
        }))
    };
    layout::page(visit, "/tensions", &format!("Delete {id}"), error, &content)
}

pub fn delete(visit: &Visit, id: TensionId) -> Result<Response> {
    let is_confirmed = visit.fields.text("confirmation").parse().ok() == Some(id);
    let done = if is_confirmed {
        visit.act(DeleteTension {
            id,
            reason: visit.fields.text("reason").to_owned(),
        })
    } else {
        Err(Error::invalid(format!(
            "nothing was deleted, because the confirmation is not {id}"
        )))
    };
    match done {
        Ok(_) => Ok(visit.redirect(format!("/tensions?done=deleted&id={id}"))),
        Err(error) => confirm_deletion(visit, id, Some(&error)),
    }
}
