//! What the forms on a tension's page do.

use atodds_api::{
    ExplainTension, GetTension, ListTensions, RateTension, ReopenTension, ResolveTension,
};
use atodds_core::{
    Result,
    records::{TensionId, TensionStatus},
};
use axum::response::Response;

use super::{ruling_form, tension};
use crate::web::{visit::Visit, warning::Warning};

pub fn act(visit: &Visit, id: TensionId) -> Result<Response> {
    perform(visit, id).or_else(|error| tension::show(visit, id, Some(&error)))
}

fn perform(visit: &Visit, id: TensionId) -> Result<Response> {
    let done = match visit.fields.text("act") {
        "reopen" => {
            let reason = visit.fields.get("why");
            visit.act(ReopenTension { id, reason }).map(|_| "reopened")
        }
        "rate" => {
            let impact = visit.fields.required("impact")?;
            visit.act(RateTension { id, impact }).map(|_| "rated")
        }
        _ => return resolve(visit, id),
    };
    Ok(visit.redirect(format!("/tensions/{id}?done={}&id={id}", done?)))
}

/// Makes the ruling, and goes to the next open tension or else to the list.
fn resolve(visit: &Visit, id: TensionId) -> Result<Response> {
    let view = visit.call(GetTension { id })?;
    let ruling = ruling_form::typed(visit, &view)?;
    let request = || ResolveTension::new(id, ruling.clone());
    let path = format!("/tensions/{id}");
    let sides = view.record.sides.both().map(String::from);
    let warning = Warning {
        path: &path,
        back: &path,
        verb: "Settle",
        expected: [&sides[..], &[id.to_string()]].concat(),
    };
    if let Some(page) = warning.page_if_needed(visit, || Ok(visit.rehearse(request())?.effects))? {
        return Ok(page);
    }
    let next = visit
        .call(ExplainTension { id })?
        .queue
        .and_then(|place| place.next);
    visit.act(request())?;
    Ok(visit.redirect(match still_open_or_first(visit, next)? {
        Some(next) => format!("/tensions/{next}?done=settled&id={id}"),
        None => format!("/tensions?done=settled&id={id}"),
    }))
}

/// Falls back on the first open tension, since a ruling may also have closed the one that was next.
fn still_open_or_first(visit: &Visit, next: Option<TensionId>) -> Result<Option<TensionId>> {
    let is_open = |id| {
        visit
            .call(GetTension { id })
            .is_ok_and(|view| view.record.status == TensionStatus::Open)
    };
    if next.is_some_and(is_open) {
        return Ok(next);
    }
    let first = visit.call(ListTensions {
        limit: Some(1),
        ..ListTensions::default()
    })?;
    Ok(first.tensions.first().map(|view| view.record.id))
}
