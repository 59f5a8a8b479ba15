//! The form that settles a tension, and reading what was typed in it.

use atodds_core::{Error, Result, limits, records::Outcome, scope::Scope};
use atodds_engine::{
    RulingDraft,
    views::{ClaimView, TensionView},
};
use maud::{Markup, html};

use crate::web::{parts, visit::Visit};

fn outcome_options(visit: &Visit, view: &TensionView) -> Markup {
    let [a, b] = parts::words_of(view);
    html! {
        div.options {
            @for (number, option) in (1..).zip(&view.options) {
                label.option {
                    input type="radio" name="outcome" value=(option.outcome) required
                        data-key=(number)
                        checked[visit.fields.text("outcome") == option.outcome.as_str()];
                    span {
                        @match option.outcome {
                            Outcome::AWins => { "A holds: " (a.cut(parts::NAMING_CHARS)) }
                            Outcome::BWins => { "B holds: " (b.cut(parts::NAMING_CHARS)) }
                            _ => (option.label),
                        }
                        @if view.recommendation.outcome == Some(option.outcome) {
                            " " (parts::badge("advised"))
                        }
                    }
                    kbd.keys { (number) }
                }
            }
        }
    }
}

/// The fields start with the scope that the side has.
fn scope_fields(visit: &Visit, letter: &str, side: &ClaimView) -> Markup {
    let (scope, [when, paths]) = (
        &side.record.scope,
        ["when", "paths"].map(|name| format!("{name}{letter}")),
    );
    let shown = |name: &str, now: String| visit.fields.all(name).next().map_or(now, str::to_owned);
    html! {
        div.stack {
            label {
                "When " (letter) " applies"
                input name=(when) value=(shown(&when, scope.when.clone().unwrap_or_default())) autocomplete="off";
            }
            label {
                "Where " (letter) " applies, one glob a line"
                textarea name=(paths) rows="2" { "\n" (shown(&paths, scope.paths.join("\n"))) }
            }
        }
    }
}

pub fn form(visit: &Visit, view: &TensionView) -> Markup {
    let (id, is_live) = (view.record.id, view.record.status.is_live());
    let content = html! {
        fieldset {
            legend { h2 { @if is_live { "Your ruling" } @else { "What you had typed" } } }
            (outcome_options(visit, view))
        }
        div.if-merged { (parts::area(visit, "text", "The new claim, which replaces both", false)) }
        div.if-both.columns {
            @for (letter, side) in [("A", &view.claim_a), ("B", &view.claim_b)] { (scope_fields(visit, letter, side)) }
        }
        label {
            "Why?"
            textarea name="reason" rows="2" required maxlength=(limits::REASON_CHARS) data-key="r" {
                "\n" (visit.fields.text("reason"))
            }
        }
        (parts::input(visit, "pattern", "A lesson to keep for next time (optional)", false))
        div.actions {
            @if is_live { button.primary { "Settle" } }
            @else { button name="act" value="overrule" { "Reopen and rule this way instead" } }
            span.meta.keys {
                kbd { "1" } "–" kbd { "8" } " choose, then type · " kbd { "Ctrl" } "+" kbd { "Enter" }
                " settle · " kbd { "j" } " " kbd { "k" } " next, previous"
            }
        }
    };
    visit.form(format!("/tensions/{id}"), "card stack verdict", content)
}

pub fn typed(visit: &Visit, view: &TensionView) -> Result<RulingDraft> {
    let fields = &visit.fields;
    let outcome: Outcome = fields.required("outcome")?;
    let mut ruling = RulingDraft::new(outcome, fields.text("reason"));
    ruling.pattern = fields.get("pattern");
    ruling.reopens = fields.text("act") == "overrule";
    if outcome == Outcome::Merged {
        ruling.text = fields.get("text");
    }
    if outcome == Outcome::BothStand {
        let scopes = [
            typed_scope(visit, "A", &view.claim_a)?,
            typed_scope(visit, "B", &view.claim_b)?,
        ];
        if scopes[0].is_same_as(&scopes[1]) {
            return Err(Error::invalid(
                "both claims would apply in the same places, so agents would get both",
            )
            .hint("say when or where at least one of them applies, or choose which goes first"));
        }
        ruling.scopes = scopes.map(|scope| Some(scope).filter(|scope| !scope.is_empty()));
    }
    Ok(ruling)
}

/// A form with no such fields, as a proposal's is, leaves the scope as it is.
fn typed_scope(visit: &Visit, letter: &str, side: &ClaimView) -> Result<Scope> {
    let (now, [when, paths]) = (
        &side.record.scope,
        ["when", "paths"].map(|name| format!("{name}{letter}")),
    );
    if visit.fields.all(&when).next().is_none() {
        return Ok(now.clone());
    }
    let typed = Scope {
        paths: visit.fields.list(&paths, '\n'),
        when: visit.fields.get(&when),
    };
    if now.updated_with(&typed) != typed {
        return Err(Error::invalid(format!(
            "a ruling can change when and where {letter} applies, but cannot leave that empty"
        ))
        .hint("write ** for everywhere, or always for any time"));
    }
    Ok(typed)
}
