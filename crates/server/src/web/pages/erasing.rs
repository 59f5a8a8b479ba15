//! Erasing a claim's words, after showing what else that will touch.

use atodds_api::{GetClaim, PurgeClaim};
use atodds_core::{Error, Result, records::ClaimId};
use atodds_engine::views::Purged;
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{layout, parts, visit::Visit};

fn links(visit: &Visit, ids: &[impl ToString]) -> Markup {
    html! { @for (at, id) in ids.iter().enumerate() { @if at > 0 { ", " } (parts::link(visit, id.to_string())) } }
}

fn claims(visit: &Visit, title: &str, ids: &[ClaimId]) -> Result<Markup> {
    let views: Vec<_> = ids
        .iter()
        .map(|&id| visit.call(GetClaim { id }))
        .collect::<Result<_>>()?;
    Ok(html! { @if !views.is_empty() { p { (title) } (parts::claim_rows(visit, &views)) } })
}

fn reach(visit: &Visit, foreseen: &Purged) -> Result<Markup> {
    let others = foreseen.purged.get(1..).unwrap_or_default();
    Ok(html! {
        (claims(visit, "These have the same words, and will be erased too:", others)?)
        p { "The questions, proposals and reasons of its own tensions will be erased." }
        @if !foreseen.erased_from.is_empty() {
            p { "What quotes it will be erased from " (links(visit, &foreseen.erased_from)) "." }
        }
        (claims(visit, "These hold its words among others, and stay unless you erase them too:", &foreseen.still_quoted_by)?)
        @for place in &foreseen.still_in_files {
            p { "The words stay in " code { (parts::text(place)) } ", which is yours to edit." }
        }
        @if !foreseen.still_in_reasons_of.is_empty() {
            p { "The reasons of " (links(visit, &foreseen.still_in_reasons_of)) " have these few words too, perhaps by chance." }
            (parts::tick(visit, "everywhere", &html! { "Erase those reasons as well" }))
        }
    })
}

pub fn form(visit: &Visit, id: ClaimId, error: Option<&Error>) -> Result<Response> {
    let view = visit.call(GetClaim { id })?;
    let foreseen = visit.call(PurgeClaim {
        id,
        reason: Some("a rehearsal".into()),
        everywhere: None,
        dry_run: Some(true),
    })?;
    let erased: Vec<String> = foreseen
        .subject
        .purged
        .iter()
        .map(ClaimId::to_string)
        .collect();
    let title = format!("Erase {id}?");
    let content = html! {
        (parts::heading(&title, "Its words, tags, scope and source go for good. Earlier exports, backups and webhook messages keep them.", &html! {}))
        (parts::problem(error))
        (parts::claim_rows(visit, &[view]))
        (visit.form(format!("/claims/{id}/erase"), "card stack", html! {
            (reach(visit, &foreseen.subject)?)
            (parts::consequence_list(&parts::consequences(visit, &foreseen.effects, &erased)))
            (parts::input(visit, "reason", "Why erase it? This is kept, so leave its words out", true))
            div.actions {
                button.destructive { "Erase for good" }
                a.button href=(visit.url(format!("/claims/{id}"))) { "Keep it" }
            }
        }))
    };
    layout::page(visit, "/claims", &title, error, &content)
}

pub fn submit(visit: &Visit, id: ClaimId) -> Result<Response> {
    let request = PurgeClaim {
        id,
        reason: visit.fields.get("reason"),
        everywhere: Some(visit.fields.get("everywhere").is_some()),
        dry_run: None,
    };
    match visit.act(request) {
        Ok(_) => Ok(visit.redirect(format!("/claims/{id}?done=erased&id={id}"))),
        Err(error) => form(visit, id, Some(&error)),
    }
}
