//! Labels, messages, links and the like.

use atodds_api::wording;
use atodds_core::{
    Error,
    records::{By, Timestamp},
};
use maud::{Markup, html};

use super::words::text;
use crate::web::{hints, visit::Visit};

/// Turns a name from the API, such as `staleFactDays` or `not_a_conflict`, into a label.
pub fn words(name: &str) -> String {
    let mut label = String::new();
    for c in name.chars() {
        if c.is_uppercase() {
            label.push(' ');
            label.push(c.to_ascii_lowercase());
        } else if label.is_empty() {
            label.push(c.to_ascii_uppercase());
        } else if c == '_' {
            label.push(' ');
        } else {
            label.push(c);
        }
    }
    label
}

/// Shows one of our own messages, in which backticks mark code.
pub fn message(sentence: &str) -> Markup {
    html! {
        @for (at, piece) in sentence.split('`').enumerate() {
            @if at % 2 == 1 { code { (text(piece)) } }
            @else { (text(piece)) }
        }
    }
}

pub fn problem(error: Option<&Error>) -> Markup {
    html! {
        @if let Some(error) = error {
            div.notice.bad role="alert" {
                p.sentence { (message(&hints::in_page_words(&error.message))) }
                @if let Some(hint) = hints::advice(error) {
                    p.sentence { (message(&hint)) }
                }
            }
        }
    }
}

pub fn empty(title: &str, advice: &str) -> Markup {
    html! { div.empty { p { strong { (title) } } p.quiet { (message(advice)) } } }
}

pub fn heading(title: &str, about: &str, actions: &Markup) -> Markup {
    html! { div.heading { div { h1 { (title) } p.quiet { (about) } } (actions) } }
}

/// Links to a claim or a tension.
pub fn link(visit: &Visit, id: impl ToString) -> Markup {
    let id = id.to_string();
    let section = if id.starts_with('t') {
        "tensions"
    } else {
        "claims"
    };
    html! { a.id href=(visit.url(format!("/{section}/{id}"))) { (id) } }
}

pub fn badge(name: impl ToString) -> Markup {
    let name = name.to_string();
    html! { span class={ "badge " (name) } { (name.replace('_', " ")) } }
}

pub fn who(by: &By) -> Markup {
    html! {
        bdi { (text(&by.name)) } " "
        span.quiet { @if by.is_person() { "(person)" } @else { "(agent)" } }
    }
}

pub fn when(at: Timestamp) -> Markup {
    html! { time datetime=(at) { (wording::time(at)) } }
}
