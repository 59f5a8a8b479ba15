//! One tension: both sides, and the form that settles it.

use atodds_api::{ExplainTension, GetClaim, GetTension, wording};
use atodds_core::{
    Code, Error, Result,
    records::{Claim, Proposal, TensionId, TensionStatus},
};
use atodds_detect::question::explain;
use atodds_engine::views::{QueuePlace, TensionView};
use axum::response::Response;
use maud::{Markup, html};

use super::ruling_form;
use crate::web::{
    layout,
    parts::{self, Words},
    visit::Visit,
};

fn proposal_notice(visit: &Visit, view: &TensionView, proposal: &Proposal) -> Markup {
    let id = view.record.id;
    let hidden_fields = [
        ("outcome", Some(proposal.outcome.as_str())),
        ("reason", Some(proposal.reason.as_str())),
        ("text", proposal.text.as_deref()),
        ("pattern", proposal.pattern.as_deref()),
    ];
    html! {
        div.notice.info {
            p {
                strong { "Proposed: " (parts::outcome(proposal.outcome, &parts::words_of(view))) } ", because "
                q.words { (parts::text(&proposal.reason)) }
            }
            @for (label, words) in [("New claim: ", &proposal.text), ("Lesson: ", &proposal.pattern)] {
                @if let Some(words) = words { p { (label) bdi.words { (parts::text(words)) } } }
            }
            p.meta {
                (parts::who(&proposal.proposed_by))
                @if proposal.relayed { ", relaying a person's words" }
                " · " (parts::when(proposal.proposed_at))
            }
            // The form carries what is shown, so a later proposal cannot be accepted in its place.
            @if visit.may_act() {
                (visit.form(format!("/tensions/{id}"), "", html! {
                    @for (name, value) in hidden_fields {
                        input type="hidden" name=(name) value=[value];
                    }
                    button { "Accept this proposal" }
                }))
            }
        }
    }
}

fn advice(visit: &Visit, view: &TensionView) -> Markup {
    let advice = &view.recommendation;
    let earlier = view
        .record
        .relapse_of
        .and_then(|id| visit.call(GetTension { id }).ok());
    html! {
        @if let Some(outcome) = advice.outcome {
            p {
                strong { "Recommendation: " }
                (parts::outcome(outcome, &parts::words_of(view))) ", because " (advice.reason) "."
            }
        }
        @if let Some((earlier, ruling)) = earlier.as_ref().zip(view.earlier_ruling.as_ref()) {
            div.notice.info {
                p { "This was settled before, in " (parts::link(visit, earlier.record.id)) "." }
                (parts::standing_ruling(visit, earlier, ruling))
            }
        }
        @for precedent in &view.precedents {
            @let words = Words::pair([&precedent.text_a, &precedent.text_b], None);
            div.notice {
                p {
                    "Resembles " (parts::link(visit, precedent.tension)) ": "
                    q { (words[0].cut(parts::NAMING_CHARS)) } " against "
                    q { (words[1].cut(parts::NAMING_CHARS)) }
                }
                (parts::ruling(visit, &precedent.resolution, &words))
            }
        }
    }
}

/// Returns the claim that has ended since the ruling, which keeps the tension from being reopened.
fn ended_since(visit: &Visit, view: &TensionView) -> Option<Claim> {
    let merged = view
        .record
        .resolution
        .as_ref()
        .and_then(|ruling| ruling.merged_claim);
    let merged = merged.and_then(|id| visit.call(GetClaim { id }).ok());
    let all = [&view.claim_a, &view.claim_b].into_iter().chain(&merged);
    all.map(|side| Claim::from(side.record.clone()))
        .find(|claim| !claim.lets_reopen(view.record.id))
}

fn other_actions(visit: &Visit, view: &TensionView) -> Markup {
    let path = format!("/tensions/{}", view.record.id);
    html! {
        section.card.stack {
            h2 { "Other actions" }
            @if let Some(ended) = ended_since(visit, view) {
                p.quiet { "It cannot be reopened, because " (parts::link(visit, ended.id)) " has ended since." }
            } @else if view.record.status != TensionStatus::Open {
                p.quiet { "If you reopen it, neither claim is served until it is settled again." }
                (visit.form(&path, "filters", html! {
                    label.grow {
                        "Why reopen it (optional)"
                        input name="why" value=(visit.fields.text("why"));
                    }
                    button name="act" value="reopen" { "Reopen" }
                }))
            }
            (visit.form(&path, "filters", html! {
                (parts::impact_select(visit, "Choose"))
                button name="act" value="rate" { "Change impact" }
            }))
            p.danger {
                a href=(visit.url(format!("{path}/delete"))) { "Delete this tension…" } " "
                span.quiet { "It erases the record and its rulings." }
            }
        }
    }
}

fn heading(visit: &Visit, view: &TensionView, place: &QueuePlace) -> Markup {
    let tension = &view.record;
    let step = |to: Option<TensionId>, key: &str, label: &str| {
        html! {
            @if let Some(to) = to {
                a.button href=(visit.url(format!("/tensions/{to}"))) data-key=(key) { (label) }
            }
        }
    };
    html! {
        div.heading {
            div {
                p.meta {
                    (parts::badge(tension.impact)) " " (parts::badge(tension.status)) " "
                    span.id { (tension.id) }
                    @if let Some(number) = place.number {
                        " · " (number) " of " (place.open) " open"
                    }
                }
                h1.words { (Words::of(parts::question(view)).whole()) }
                @if let Some(reason) = &tension.evidence.reason {
                    p.words { span.quiet { "The reader's reason: " } (Words::of(reason).whole()) }
                }
                p.quiet {
                    (parts::words(explain(tension.evidence.check))) "; "
                    (wording::rule(tension.rule)) "."
                }
            }
            div.actions {
                (step(place.previous, "k", "Previous")) (step(place.next, "j", "Next open"))
            }
        }
    }
}

pub fn show(visit: &Visit, id: TensionId, error: Option<&Error>) -> Result<Response> {
    let story = visit.call(ExplainTension { id })?;
    let place = story.queue.clone().unwrap_or_default();
    let view = story
        .tensions
        .first()
        .ok_or_else(|| Error::not_found("there is no such tension"))?;
    let tension = &view.record;
    let has_draft = visit.fields.get("reason").is_some();
    let was_settled_meanwhile = tension.resolution.is_some()
        && has_draft
        && error.is_some_and(|error| error.code == Code::WrongState);
    let is_own_ruling = tension
        .resolution
        .as_ref()
        .is_some_and(|ruling| ruling.resolved_by == visit.actor().by());
    let content = html! {
        (heading(visit, view, &place))
        @if was_settled_meanwhile {
            p.notice.bad role="alert" {
                @if is_own_ruling { "You have settled this already, on another page. That ruling stands" }
                @else { "Someone else settled this while you were writing. Their ruling stands" }
                ", and what you typed is kept below."
            }
        } @else {
            (parts::problem(error))
        }
        (parts::sides(visit, [&view.claim_a, &view.claim_b], &tension.evidence, true))
        @if let Some(ruling) = &tension.resolution {
            section.notice.good { h2 { "Ruling" } (parts::standing_ruling(visit, view, ruling)) }
        }
        @if tension.status.is_live() {
            (advice(visit, view))
            @for proposal in &tension.proposals { (proposal_notice(visit, view, proposal)) }
        }
        @if visit.may_act() && (tension.status.is_live() || has_draft) {
            (ruling_form::form(visit, view))
        }
        div.columns {
            section.card {
                h2 { "History" }
                @for earlier in &tension.earlier_resolutions {
                    div.notice {
                        p.quiet { "An earlier ruling, since reopened" } (parts::ruling(visit, earlier, &parts::words_of(view)))
                    }
                }
                (parts::timeline(visit, &story.events))
            }
            @if visit.may_act() { (other_actions(visit, view)) }
        }
    };
    layout::page(
        visit,
        "/tensions",
        &format!("Tension {id}"),
        error,
        &content,
    )
}
