//! The fields of forms. Each shows again what was sent in it.

use atodds_core::records::Impact;
use maud::{Markup, html};

use super::small::words;
use crate::web::visit::Visit;

fn option_label(option: &str) -> String {
    match option {
        "L0" => "L0: in a tension".into(),
        "L1" => "L1: standing rule".into(),
        "L2" => "L2: served when relevant".into(),
        "L3" => "L3: long unused".into(),
        "noted" => "Decided by a rule".into(),
        "accepted" => "Both stand".into(),
        other => words(other),
    }
}

pub fn tick(visit: &Visit, name: &str, label: &Markup) -> Markup {
    html! {
        label.tick {
            input type="checkbox" name=(name) checked[visit.fields.get(name).is_some()];
            span { (label) }
        }
    }
}

/// Shows a drop-down list. With `any`, its first option has that label and an empty value.
pub fn select(
    visit: &Visit,
    name: &str,
    label: &str,
    any: Option<&str>,
    options: &[&str],
) -> Markup {
    html! {
        label {
            (label)
            select name=(name) {
                @if let Some(any) = any { option value="" { (any) } }
                @for option in options {
                    option value=(option) selected[visit.fields.text(name) == *option] {
                        (option_label(option))
                    }
                }
            }
        }
    }
}

pub fn impact_select(visit: &Visit, any: &str) -> Markup {
    select(
        visit,
        "impact",
        "Impact",
        Some(any),
        &Impact::NAMES.iter().rev().copied().collect::<Vec<_>>(),
    )
}

pub fn input(visit: &Visit, name: &str, label: &str, required: bool) -> Markup {
    html! {
        label {
            (label)
            input name=(name) value=(visit.fields.text(name)) required[required] autocomplete="off";
        }
    }
}

pub fn area(visit: &Visit, name: &str, label: &str, required: bool) -> Markup {
    // A browser drops the first line break of a text area, so that one is ours.
    html! {
        label {
            (label)
            textarea name=(name) rows="2" required[required] { "\n" (visit.fields.text(name)) }
        }
    }
}

pub fn search(visit: &Visit) -> Markup {
    html! {
        label.grow {
            "Search"
            input type="search" name="search" value=(visit.fields.text("search")) data-key="/";
        }
    }
}

pub fn pager(visit: &Visit, next: Option<&str>) -> Markup {
    let is_later = visit.fields.get("cursor").is_some();
    html! {
        @if is_later || next.is_some() {
            nav.pager aria-label="Pages" {
                @if is_later { a.button href=(visit.fields.with_cursor(None)) { "First page" } }
                @if next.is_some() {
                    a.button href=(visit.fields.with_cursor(next)) rel="next" { "Next page" }
                }
            }
        }
    }
}
