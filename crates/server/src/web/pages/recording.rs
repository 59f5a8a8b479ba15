//! Recording a tension by hand. Each side is picked from a search, or is plainly a new claim.

use atodds_api::{CreateTension, ExplainClaim, GetClaim, ListClaims, SideInput};
use atodds_core::{Error, Result, records::ClaimId};
use atodds_engine::views::{ClaimView, Reported};
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{layout, parts, visit::Visit, warning::Warning};

const PATH: &str = "/tensions/new";
const NEW: &str = "new";
const FOUND: usize = 5;

fn picked(visit: &Visit, letter: &str) -> Option<ClaimView> {
    let id = visit.fields.text(&format!("claim{letter}")).parse().ok()?;
    visit.call(GetClaim { id }).ok()
}

/// Lists the picked claim, then what the search finds or, with no search, what is like the other side.
fn choices(visit: &Visit, letter: &str, other: Option<&ClaimView>) -> Result<Vec<ClaimView>> {
    let mut choices = Vec::from_iter(picked(visit, letter));
    let like_other = other
        .filter(|_| choices.is_empty())
        .map(|other| other.record.text.clone());
    let Some(search) = visit.fields.get(&format!("find{letter}")).or(like_other) else {
        return Ok(choices);
    };
    let request = ListClaims {
        search: Some(search),
        limit: Some(FOUND * 4),
        ..ListClaims::default()
    };
    let mut found = visit.call(request)?.claims;
    found.retain(|view| {
        !view.record.status.has_ended()
            && choices
                .iter()
                .chain(other)
                .all(|known| known.record.id != view.record.id)
    });
    choices.extend(found.into_iter().take(FOUND));
    Ok(choices)
}

fn picker(visit: &Visit, letter: &str, title: &str, other: &str) -> Result<Markup> {
    let choices = choices(visit, letter, picked(visit, other).as_ref())?;
    let [name, find, text] = ["claim", "find", "text"].map(|name| format!("{name}{letter}"));
    let chosen = visit.fields.text(&name);
    Ok(html! {
        fieldset.picker.stack {
            legend { h2 { (title) } }
            div.filters {
                label.grow {
                    "Find claim " (letter) " by its words or id"
                    input type="search" name=(find) value=(visit.fields.text(&find));
                }
                button name="act" value="find" aria-label={ "Find " (letter) } { "Find" }
            }
            @if choices.is_empty() && visit.fields.get(&find).is_some() { p.quiet { "No claim in force matches." } }
            @for view in &choices {
                label.option {
                    input type="radio" name=(name) value=(view.record.id) checked[chosen == view.record.id.to_string()];
                    span { (parts::listed(view, &choices)) span.meta { (parts::claim_facts(view)) } }
                }
            }
            label.option {
                input type="radio" name=(name) value=(NEW) checked[chosen == NEW];
                "Make " (letter) " a new claim, confirmed by me"
            }
            div.if-new { (parts::area(visit, &text, &format!("The words of {letter}"), false)) }
        }
    })
}

pub fn form(visit: &Visit, error: Option<&Error>) -> Result<Response> {
    let content = html! {
        (parts::heading("Record a tension", "Neither side is served until someone settles it.", &html! {}))
        (parts::problem(error))
        (visit.form(PATH, "card stack", html! {
            div.columns {
                (picker(visit, "A", "One claim", "B")?)
                (picker(visit, "B", "The claim that it conflicts with", "A")?)
            }
            div.filters {
                div.grow { (parts::input(visit, "question", "The question that settles it (optional)", false)) }
                (parts::impact_select(visit, "Rate it from the words"))
            }
            div.actions { button.primary { "Record" } }
        }))
    };
    layout::page(visit, "/tensions", "Record a tension", error, &content)
}

fn side(visit: &Visit, letter: &str) -> Result<SideInput> {
    let fields = &visit.fields;
    match (
        fields.text(&format!("claim{letter}")),
        fields.get(&format!("text{letter}")),
    ) {
        (NEW, Some(text)) => Ok(SideInput::Text(text)),
        (NEW, None) => Err(Error::invalid(format!(
            "the new claim {letter} has no words"
        ))),
        (id, _) => {
            let id = id.parse().map_err(|_| {
                Error::invalid(format!("no claim is picked as {letter}"))
                    .hint("find one, and pick it")
            })?;
            Ok(SideInput::Claim { id })
        }
    }
}

pub fn submit(visit: &Visit) -> Result<Response> {
    if visit.fields.text("act") == "find" {
        return form(visit, None);
    }
    let request = || {
        Ok(CreateTension {
            claim_a: side(visit, "A")?,
            claim_b: side(visit, "B")?,
            actionable_question: visit.fields.get("question"),
            impact: visit.fields.choice("impact")?,
        })
    };
    record(visit, PATH, request).or_else(|error| form(visit, Some(&error)))
}

/// Records a tension for the form at `path`, and goes to its page.
pub fn record(
    visit: &Visit,
    path: &str,
    request: impl Fn() -> Result<CreateTension>,
) -> Result<Response> {
    let rehearsed = visit.rehearse(request()?)?;
    let Reported::Tension(view) = &rehearsed.subject else {
        return Err(Error::forbidden("only a person can record this tension"));
    };
    let (id, sides) = (view.record.id, view.record.sides.both());
    if has_tension(visit, sides) {
        return Ok(visit.redirect(format!("/tensions/{id}?done=known")));
    }
    let warning = Warning {
        path,
        back: path,
        verb: "Record",
        expected: [&sides.map(String::from)[..], &[id.to_string()]].concat(),
    };
    if let Some(page) = warning.page_if_needed(visit, || Ok(rehearsed.effects))? {
        return Ok(page);
    }
    Ok(visit.redirect(match visit.act(request()?)?.subject {
        Reported::Tension(view) => format!("/tensions/{0}?done=recorded&id={0}", view.record.id),
        Reported::Suspect { .. } => "/suspects".into(),
    }))
}

fn has_tension(visit: &Visit, [a, b]: [ClaimId; 2]) -> bool {
    let story = visit.call(ExplainClaim { id: a });
    story.is_ok_and(|story| {
        story
            .tensions
            .iter()
            .any(|view| view.record.sides.other(a) == Some(b))
    })
}
