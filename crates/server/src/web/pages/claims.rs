//! The list of claims.

use atodds_api::{ConfirmClaims, Confirmations, ListClaims, wording::count};
use atodds_core::{
    Error, Result,
    records::{ClaimId, ClaimStatus, Kind, Layer},
};
use atodds_engine::views::{ClaimView, Effects};
use axum::response::Response;
use maud::{Markup, html};

use super::claim::first_opened;
use crate::web::{
    layout, parts,
    visit::{PAGE_ITEMS, Visit},
    warning::Warning,
};

const FILTERS: [&str; 7] = [
    "search",
    "status",
    "kind",
    "layer",
    "tier",
    "authority",
    "author",
];

/// Shows the claims with tick boxes. The filters go along, so that the form returns to the same list.
fn selectable_rows(visit: &Visit, claims: &[ClaimView]) -> Markup {
    let fields = &visit.fields;
    let can_confirm =
        |status| visit.may_act() && matches!(status, ClaimStatus::Active | ClaimStatus::Held);
    html! {
        @for name in FILTERS.into_iter().chain(["cursor"]) { input type="hidden" name=(name) value=(fields.text(name)); }
        @if claims.iter().any(|view| can_confirm(view.record.status)) {
            div.actions {
                label.tick { input type="checkbox" data-all; "Select all" }
                button { "Confirm selected" }
            }
        }
        ul.rows {
            @for view in claims {
                @let id = view.record.id;
                li {
                    @if visit.may_act() {
                        input type="checkbox" name="claim" value=(id) aria-label={ "Select " (id) }
                            disabled[!can_confirm(view.record.status)]
                            checked[fields.all("claim").any(|ticked| ticked == id.to_string())];
                    }
                    div { (parts::claim_line(visit, view, claims)) }
                }
            }
        }
    }
}

pub fn list(visit: &Visit, error: Option<&Error>) -> Result<Response> {
    let fields = &visit.fields;
    let listed = visit.call(ListClaims {
        author: fields.get("author"),
        count: Some(true),
        status: fields.choice("status")?,
        kind: fields.choice("kind")?,
        layer: fields.choice("layer")?,
        tier: fields.choice("tier")?,
        confirmed: fields
            .get("authority")
            .map(|authority| authority == "confirmed"),
        search: fields.get("search"),
        limit: Some(PAGE_ITEMS),
        cursor: fields.get("cursor"),
    });
    // A mistyped author is shown beside the filters, where it can be mended.
    let error = error.or(listed.as_ref().err());
    let (claims, total, next) = match &listed {
        Ok(page) => (
            &page.claims[..],
            page.total.unwrap_or(0),
            page.next_cursor.as_deref(),
        ),
        Err(_) => (&[][..], 0, None),
    };
    let add = html! {
        @if visit.may_act() { a.button.primary href=(visit.url("/claims/new")) { "Add a claim" } }
    };
    let content = html! {
        (parts::heading(
            "Claims",
            "Everything that has been said, whether or not it is served.",
            &add,
        ))
        (parts::problem(error))
        form.filters role="search" {
            (parts::search(visit))
            (parts::select(visit, "status", "Status", Some("Any"), ClaimStatus::NAMES))
            (parts::select(visit, "kind", "Kind", Some("Any"), Kind::NAMES))
            (parts::select(visit, "layer", "Layer", Some("Any"), Layer::NAMES))
            (parts::select(visit, "tier", "Tier", Some("Any"), &["L0", "L1", "L2", "L3"]))
            (parts::select(
                visit,
                "authority",
                "Authority",
                Some("Any"),
                &["confirmed", "unconfirmed"],
            ))
            div.narrow { (parts::input(visit, "author", "Said by", false)) }
            button { "Filter" }
        }
        (parts::glossary())
        @if !claims.is_empty() {
            p.meta { (count(total, "claim")) }
            (visit.form("/claims", "", selectable_rows(visit, claims)))
        } @else if FILTERS.iter().any(|name| fields.get(name).is_some()) {
            (parts::empty("No claim matches", "Try other words, or fewer filters."))
        } @else {
            (parts::empty(
                "No claims yet",
                "Add one here, or bring in your instruction files with `atodds import .`",
            ))
        }
        (parts::pager(visit, next))
    };
    layout::page(visit, "/claims", "Claims", error, &content)
}

pub fn confirm(visit: &Visit) -> Result<Response> {
    confirm_selected(visit).or_else(|error| list(visit, Some(&error)))
}

fn confirm_selected(visit: &Visit) -> Result<Response> {
    let ids: Vec<ClaimId> = visit
        .fields
        .all("claim")
        .map(str::parse)
        .collect::<Result<_>>()?;
    if ids.is_empty() {
        return Err(Error::invalid("no claim is selected"));
    }
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(
        FILTERS
            .into_iter()
            .chain(["cursor"])
            .map(|name| (name, visit.fields.text(name))),
    );
    let same_list = format!("/claims?{}", query.finish());
    let selection: String = ids.iter().map(|id| format!("&claim={id}")).collect();
    let request = || ConfirmClaims { ids: ids.clone() };
    let warning = Warning {
        path: "/claims",
        back: &format!("{same_list}{selection}"),
        verb: "Confirm",
        expected: ids.iter().map(ClaimId::to_string).collect(),
    };
    if let Some(page) =
        warning.page_if_needed(visit, || visit.rehearse(request()).map(all_effects))?
    {
        return Ok(page);
    }
    let effects = all_effects(visit.act(request())?);
    Ok(visit.redirect(first_opened(&effects).unwrap_or(format!("{same_list}&done=confirmed"))))
}

fn all_effects(done: Confirmations) -> Effects {
    let mut all = Effects::default();
    done.claims.into_iter().for_each(|one| all.add(one.effects));
    all
}
