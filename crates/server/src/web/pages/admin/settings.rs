//! A project's settings.

use atodds_api::{self as api, wording};
use atodds_core::{Error, Result};
use maud::{Markup, html};
use serde_json::{Map, Value, json};

use super::outcome::Outcome;
use crate::web::{parts, visit::Visit};

fn current_settings(visit: &Visit) -> Result<Map<String, Value>> {
    Ok(json!(visit.call(api::GetSettings {})?)
        .as_object()
        .cloned()
        .unwrap_or_default())
}

fn meaning(setting: &str) -> &'static str {
    match setting {
        "agentAllowance" => "Characters of context that tensions caused by agents may take",
        "auditDays" => "Days between audits, or never",
        "dialogRulings" => "On a local store, answers in a coding agent's dialog are rulings",
        "learning" => "Rulings shift the ranking of unconfirmed claims",
        "unusedDays" => "Days unused before an unconfirmed claim is served only on a strong match",
        _ => "Days unverified before such a claim is stale, or never",
    }
}

pub fn panel(visit: &Visit) -> Result<Markup> {
    let all = current_settings(visit)?;
    let content = html! {
        @for (name, value) in &all {
            @let now = wording::setting(value);
            @let shown = edit_of(visit, name).unwrap_or_else(|| now.clone());
            input type="hidden" name={ "was." (name) } value=(now);
            label.setting {
                span { (parts::words(name)) span.meta { (meaning(name)) } }
                @if value.is_boolean() {
                    select name=(name) {
                        @for option in ["on", "off"] {
                            option selected[shown == option] { (option) }
                        }
                    }
                } @else {
                    input name=(name) value=(shown) required;
                }
            }
        }
        div.actions { button.primary { "Save" } }
    };
    Ok(visit.form("/admin/settings", "card stack", content))
}

/// Returns what was typed for a setting, if that is not what the form showed.
fn edit_of(visit: &Visit, name: &str) -> Option<String> {
    visit
        .fields
        .get(name)
        .filter(|typed| typed != visit.fields.text(&format!("was.{name}")))
}

/// Saves only what was edited, and only if all of that can be saved.
pub fn change(visit: &Visit) -> Result<Outcome> {
    let mut edits = Vec::new();
    for (name, value) in current_settings(visit)? {
        let (now, label) = (wording::setting(&value), parts::words(&name));
        let Some(typed) = edit_of(visit, &name).filter(|typed| *typed != now) else {
            continue;
        };
        if visit
            .fields
            .get(&format!("was.{name}"))
            .is_some_and(|was| was != now)
        {
            return Err(Error::wrong_state(format!(
                "nothing was saved, because someone has just set {label} to {now}"
            ))
            .hint("save again to replace that"));
        }
        let rehearsed =
            api::ChangeSetting::typed(name.clone(), &typed).and_then(|edit| visit.rehearse(edit));
        rehearsed.map_err(|mut error| {
            error.message = error.message.replace(&format!("`{name}`"), "it");
            error.at(format!("nothing was saved. {label}"))
        })?;
        edits.push(api::ChangeSetting::typed(name, &typed)?);
    }
    for edit in edits {
        visit.call(edit)?;
    }
    Ok(Outcome::Done("saved"))
}
