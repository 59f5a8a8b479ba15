//! Adding a claim. What it would conflict with is shown before it can be saved.

use atodds_api::{CheckClaim, ClaimInput, GetClaim, Remember};
use atodds_core::{
    Error, Result,
    records::{ClaimId, Kind, Layer, Timestamp, last_day},
    scope::Scope,
    secrets,
};
use atodds_detect::expiry;
use atodds_engine::views::{ClaimView, Receipt, WriteOutcome};
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{fields::Fields, guard, layout, parts, visit::Visit};

fn predecessor(visit: &Visit) -> Result<Option<ClaimView>> {
    let id = visit.fields.choice::<ClaimId>("supersedes")?;
    id.map(|id| visit.call(GetClaim { id })).transpose()
}

/// Fills the form with all that the old claim has. An answer to a question starts with no words, as a fact.
fn fields_of(old: &ClaimView, is_answer: bool) -> Result<Fields> {
    let claim = &old.record;
    let ticked = |is_ticked: bool| if is_ticked { "on" } else { "" }.to_owned();
    let (text, kind) = if is_answer {
        ("", Kind::Fact)
    } else {
        (claim.text.as_str(), claim.kind)
    };
    // An end that the words themselves give is read from the new words.
    let given_end = claim
        .expires_at
        .filter(|_| !old.expired && expiry::end_in(&claim.text, claim.asserted_at).is_none());
    let pairs = [
        ("supersedes", claim.id.to_string()),
        ("text", text.to_owned()),
        ("kind", kind.to_string()),
        ("layer", claim.layer.to_string()),
        ("tags", claim.tags.join(", ")),
        ("paths", claim.scope.paths.join("\n")),
        ("when", claim.scope.when.clone().unwrap_or_default()),
        ("source", claim.source.clone().unwrap_or_default()),
        ("until", given_end.map(last_day).unwrap_or_default()),
        ("loadBearing", ticked(claim.load_bearing)),
        ("keepRulings", ticked(true)),
    ];
    Fields::new(pairs.map(|(name, value)| (name.to_owned(), value)).into())
}

fn typed_claim(visit: &Visit) -> Result<ClaimInput> {
    let fields = &visit.fields;
    let end = |day: String| {
        expiry::parse_end(&day, Timestamp::now())
            .ok_or_else(|| Error::invalid("the last day is not a date"))
    };
    Ok(ClaimInput {
        // The form shows every other field, so what it sends is what is saved.
        inherit: Some(false),
        strength: predecessor(visit)?.map(|old| old.record.strength.into()),
        keep_rulings: Some(fields.get("keepRulings").is_some()),
        expires_at: fields.get("until").map(end).transpose()?,
        text: fields.text("text").to_owned(),
        kind: fields.choice("kind")?,
        layer: fields.choice("layer")?,
        tags: Some(fields.list("tags", ',')),
        scope: Some(Scope {
            paths: fields.list("paths", '\n'),
            when: fields.get("when"),
        }),
        source: fields.get("source"),
        load_bearing: Some(fields.get("loadBearing").is_some()),
        supersedes: fields.choice("supersedes")?,
        allow_secret: fields.get("allowSecret").is_some().then_some(true),
        ..ClaimInput::default()
    })
}

/// Hashes every field, so that a claim that was edited after its check is checked again.
fn fingerprint(claim: &ClaimInput) -> String {
    guard::form_token(&serde_json::json!(claim).to_string())
}

fn preview(visit: &Visit, receipt: &Receipt) -> Markup {
    let effects = &receipt.effects;
    let own = receipt.claim.as_ref().map(|view| view.record.id);
    let (class, verdict) = match receipt.outcome {
        WriteOutcome::Rejected => ("bad", "It cannot be saved."),
        WriteOutcome::Merged => ("info", "It repeats a claim that is already there."),
        WriteOutcome::Disputed => ("bad", "It conflicts, and saving it opens a tension."),
        WriteOutcome::Held => ("bad", "It conflicts, and would not be served."),
        WriteOutcome::Stored if effects.tensions.is_empty() => ("good", "No conflict was found."),
        WriteOutcome::Stored => (
            "info",
            "It conflicts, and would be served in place of this.",
        ),
    };
    let opened = effects
        .tensions
        .iter()
        .map(|tension| tension.record.id.to_string());
    let expected: Vec<String> = opened.chain(visit.fields.get("supersedes")).collect();
    let others = effects.tensions.iter().map(|tension| {
        if Some(tension.claim_a.record.id) == own {
            &tension.claim_b
        } else {
            &tension.claim_a
        }
    });
    let repeated = if receipt.outcome == WriteOutcome::Merged {
        receipt.claim.as_ref()
    } else {
        None
    };
    let related = receipt
        .related
        .iter()
        .map(|related| &related.claim)
        .filter(|view| {
            effects
                .suspects
                .iter()
                .all(|suspect| suspect.claim.record.id != view.record.id)
        });
    html! {
        div class={ "notice " (class) } role="status" {
            p {
                strong { (verdict) }
                @if let Some(reason) = &receipt.reason { " " (parts::message(reason)) }
            }
            @for view in repeated.into_iter().chain(others) {
                p.line {
                    (parts::link(visit, view.record.id))
                    span {
                        (parts::short(&view.record.text)) " "
                        span.meta { "— " (parts::who(&view.record.asserted_by)) }
                    }
                }
            }
            (parts::consequence_list(&parts::consequences(visit, effects, &expected)))
            @for suspect in &effects.suspects {
                p.line {
                    (parts::link(visit, suspect.claim.record.id))
                    span { "May conflict: " (parts::short(&suspect.claim.record.text)) }
                }
            }
            @for view in related {
                p.line {
                    (parts::link(visit, view.record.id))
                    span { "Related: " (parts::short(&view.record.text)) }
                }
            }
            @for skipped in effects.skipped_checks.iter().take(1) {
                p.meta { "Not fully checked: " (parts::message(&skipped.reason)) }
            }
        }
    }
}

fn optional_fields(visit: &Visit) -> Markup {
    let looks_secret = ["text", "tags", "source", "when", "paths"]
        .iter()
        .any(|field| secrets::find(visit.fields.text(field)).is_some());
    let has_details = ["when", "paths", "tags", "source", "until"]
        .iter()
        .any(|name| visit.fields.get(name).is_some());
    html! {
        div.filters {
            (parts::select(visit, "kind", "Kind", Some("Default"), Kind::NAMES))
            (parts::select(visit, "layer", "Layer", Some("Default"), Layer::NAMES))
            (parts::tick(visit, "loadBearing", &html! { "Other work rests on it" }))
            @if looks_secret { (parts::tick(visit, "allowSecret", &html! { "It holds no real secret" })) }
        }
        details open[has_details] {
            summary { "Scope, tags, source and last day" }
            div.columns {
                (parts::input(visit, "when", "Applies when", false))
                (parts::area(visit, "paths", "Applies in, one glob a line", false))
                (parts::input(visit, "tags", "Tags, with commas between", false))
                (parts::input(visit, "source", "Source", false))
                label { "Last day" input type="date" name="until" value=(visit.fields.text("until")); }
            }
        }
        (parts::glossary())
    }
}

fn form(
    visit: &Visit,
    checked: Option<(&Receipt, String)>,
    error: Option<&Error>,
) -> Result<Response> {
    let old = predecessor(visit)?;
    let title = if old.is_some() {
        "Supersede a claim"
    } else {
        "Add a claim"
    };
    let own = old
        .iter()
        .filter(|old| old.record.confirmed_by == Some(visit.actor().by()));
    let upholding: Vec<_> = own
        .flat_map(|old| &old.record.notes)
        .filter(|note| note.upholds())
        .collect();
    let can_save = checked
        .as_ref()
        .filter(|(receipt, _)| receipt.outcome != WriteOutcome::Rejected);
    let content = html! {
        (parts::heading(
            title,
            "One standing statement. You see what it conflicts with before it is saved.",
            &html! {},
        ))
        (parts::problem(error))
        @if let Some(old) = &old { (parts::claim_rows(visit, std::slice::from_ref(old))) }
        (visit.form("/claims/new", "card stack", html! {
            input type="hidden" name="supersedes" value=(visit.fields.text("supersedes"));
            label { "Claim" textarea name="text" rows="3" required autofocus { "\n" (visit.fields.text("text")) } }
            @if let Some((receipt, _)) = &checked { (preview(visit, receipt)) }
            @if !upholding.is_empty() {
                (parts::tick(visit, "keepRulings", &html! {
                    "The ruling's reason holds for the new words too:"
                    @for note in &upholding { " " q { (parts::text(&note.reason)) } }
                }))
            }
            (optional_fields(visit))
            div.actions {
                @if let Some((_, fingerprint)) = can_save {
                    button.primary name="checked" value=(fingerprint) { "Save" }
                    button { "Check again" }
                } @else {
                    button.primary { "Check for conflicts" }
                }
            }
        }))
    };
    layout::page(visit, "/claims", title, error, &content)
}

pub fn start(visit: &Visit) -> Result<Response> {
    let Some(old) = predecessor(visit)? else {
        return form(visit, None, None);
    };
    let fields = fields_of(&old, visit.fields.get("answer").is_some())?;
    form(&visit.showing(fields), None, None)
}

pub fn submit(visit: &Visit) -> Result<Response> {
    check_or_save(visit).or_else(|error| form(visit, None, Some(&error)))
}

fn check_or_save(visit: &Visit) -> Result<Response> {
    let claim = typed_claim(visit)?;
    let fingerprint = fingerprint(&claim);
    let mut refusal = None;
    if visit.fields.text("checked") == fingerprint {
        match visit.act(Remember(claim.clone())) {
            Ok(Receipt {
                claim: Some(saved), ..
            }) => {
                return Ok(
                    visit.redirect(format!("/claims/{0}?done=saved&id={0}", saved.record.id))
                );
            }
            other => refusal = other.err(),
        }
    }
    // After a refusal too, the person sees what saving would do now.
    let receipt = visit.call(CheckClaim(claim))?;
    form(visit, Some((&receipt, fingerprint)), refusal.as_ref())
}
