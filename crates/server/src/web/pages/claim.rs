//! One claim, and why it is as it is.

use atodds_api::{ConfirmClaim, ExplainClaim, Operation, RetireClaim, wording};
use atodds_core::{
    Error, Result,
    records::{ClaimId, ClaimStatus, Kind, TensionStatus, Tier},
};
use atodds_engine::views::{ClaimView, Done, Effects};
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{layout, parts, visit::Visit, warning::Warning};

fn status_in_words(visit: &Visit, view: &ClaimView) -> Markup {
    let claim = &view.record;
    html! {
        @match (claim.status, view.tier) {
            _ if claim.purged => "Its words were erased.",
            (ClaimStatus::Active, _) if view.expired => "Its last day has passed, so it is no longer served.",
            (ClaimStatus::Active, Tier::L1) => {
                "Agents get it as a standing rule, before anything else."
            },
            (ClaimStatus::Active, Tier::L3) => {
                "It has long gone unused, so agents get it only on a strong match."
            },
            (ClaimStatus::Active, _) => "Agents get it when it is relevant and fits.",
            (ClaimStatus::Disputed, _) => {
                "It is a side of an open tension, and agents see it only as that."
            },
            (ClaimStatus::Held, _) => {
                "It lost to another claim under a rule. It is kept, and never served."
            },
            (ClaimStatus::Retired, _) => "It was withdrawn, and is no longer served.",
            (ClaimStatus::Superseded, _) => {
                "It was replaced"
                @if let Some(successor) = claim.superseded_by {
                    " by " (parts::link(visit, successor))
                }
                "."
            }
        }
    }
}

fn actions(visit: &Visit, view: &ClaimView) -> Markup {
    let (id, claim) = (view.record.id, &view.record);
    let path = format!("/claims/{id}");
    html! {
        section.card.stack {
            h2 { "Actions" }
            @if !claim.status.has_ended() {
                (visit.form(&path, "actions", html! {
                    @if claim.status != ClaimStatus::Disputed && !view.expired {
                        button.primary name="act" value="confirm" {
                            @if view.human_confirmed { "It still holds" } @else { "Confirm" }
                        }
                    }
                    @if claim.kind == Kind::Question {
                        a.button href=(visit.url(format!("/claims/new?supersedes={id}&answer=yes"))) { "Answer" }
                    }
                    a.button href=(visit.url(format!("/claims/new?supersedes={id}"))) { "Supersede" }
                    a.button href=(visit.url(format!("/tensions/new?claimA={id}"))) { "Conflicts with…" }
                }))
                (visit.form(&path, "filters", html! {
                    label.grow { "Why retire it" input name="reason" value=(visit.fields.text("reason")); }
                    button name="act" value="retire" { "Retire" }
                }))
            }
            p.danger {
                a href=(visit.url(format!("{path}/erase"))) { "Erase its words…" } " "
                span.quiet { "For something private. Retiring keeps the words." }
            }
        }
    }
}

pub fn show(visit: &Visit, id: ClaimId, error: Option<&Error>) -> Result<Response> {
    let story = visit.call(ExplainClaim { id })?;
    let view = story
        .claim
        .as_ref()
        .ok_or_else(|| Error::not_found("there is no such claim"))?;
    let claim = &view.record;
    let content = html! {
        div.heading { div { h1 { "Claim " (id) } p.quiet { (status_in_words(visit, view)) } } }
        (parts::problem(error))
        div.side {
            p.meta {
                (parts::marks(view)) " Tier " (format!("{:?}", view.tier)) " · strength "
                (claim.strength) " · verified " (parts::when(claim.verified_at))
            }
            p.statement.long[claim.text.len() > parts::NAMING_CHARS] dir="auto" { (parts::Words::of(&claim.text).whole()) }
            (parts::provenance(view))
        }
        @for (_, evidence) in visit.outdated().iter().filter(|(other, _)| other.record.id == id) {
            p.notice.bad { "The repository disagrees: " (parts::message(evidence)) }
        }
        (parts::glossary())
        div.columns {
            section.card {
                h2 { "Why it is like this" }
                (parts::timeline(visit, &story.events))
                @if !story.ranking.is_empty() {
                    h3 { "How rulings have moved it in contexts" }
                    @for factor in &story.ranking { p.meta { (wording::factor(factor)) } }
                }
            }
            @if visit.may_act() && !claim.purged { (actions(visit, view)) }
        }
        @if !story.tensions.is_empty() {
            h2 { "Its tensions" } (parts::tension_rows(visit, &story.tensions))
        }
        @if !story.related.is_empty() {
            h2 { "Related claims" } (parts::claim_rows(visit, &story.related))
        }
    };
    layout::page(visit, "/claims", &format!("Claim {id}"), error, &content)
}

pub fn act(visit: &Visit, id: ClaimId) -> Result<Response> {
    let done = match visit.fields.text("act") {
        "confirm" => perform(visit, id, ["Confirm", "confirmed"], || ConfirmClaim { id }),
        "retire" => perform(visit, id, ["Retire", "retired"], || RetireClaim {
            id,
            reason: visit.fields.get("reason"),
        }),
        _ => Err(Error::invalid("the form names no action")),
    };
    done.or_else(|error| show(visit, id, Some(&error)))
}

fn perform<O: Operation<Reply = Done<ClaimView>>>(
    visit: &Visit,
    id: ClaimId,
    [verb, done]: [&str; 2],
    request: impl Fn() -> O,
) -> Result<Response> {
    let path = format!("/claims/{id}");
    let warning = Warning {
        path: &path,
        back: &path,
        verb,
        expected: vec![id.to_string()],
    };
    if let Some(page) = warning.page_if_needed(visit, || Ok(visit.rehearse(request())?.effects))? {
        return Ok(page);
    }
    let effects = visit.act(request())?.effects;
    Ok(visit.redirect(first_opened(&effects).unwrap_or(format!("{path}?done={done}&id={id}"))))
}

/// Returns the page of a tension that an act has opened, which matters more than that the act is done.
pub fn first_opened(effects: &Effects) -> Option<String> {
    let opened = effects
        .tensions
        .iter()
        .find(|view| view.record.status == TensionStatus::Open)?;
    Some(format!(
        "/tensions/{0}?done=opened&id={0}",
        opened.record.id
    ))
}
