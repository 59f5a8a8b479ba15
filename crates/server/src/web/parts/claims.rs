//! A claim's marks and provenance, and lists of claims.

use atodds_core::records::{Enforcement, Layer, day, last_day};
use atodds_engine::views::ClaimView;
use maud::{Markup, html};

use super::{
    small::{badge, when, who, words},
    words::{LISTED_CHARS, Words, text},
};
use crate::web::visit::Visit;

pub fn marks(view: &ClaimView) -> Markup {
    let claim = &view.record;
    let authority = if view.human_confirmed {
        "confirmed"
    } else if claim.relayed {
        "relayed"
    } else {
        "unconfirmed"
    };
    html! {
        @if view.expired && !claim.status.has_ended() { (badge("expired")) } @else { (badge(claim.status)) } " "
        (badge(authority))
        @if claim.layer != Layer::Memory { " " (badge(claim.layer)) }
        @if claim.load_bearing { " " (badge("load-bearing")) }
    }
}

pub fn provenance(view: &ClaimView) -> Markup {
    let claim = &view.record;
    html! {
        dl.facts {
            dt { "Said by" }
            dd {
                (who(&claim.asserted_by))
                @if view.times_said() > 1 {
                    span.quiet { " · " (view.times_said()) " times in all" }
                }
            }
            @if let Some(speaker) = &view.speaker { dt { "“I” is" } dd { (text(speaker)) } }
            dt { "When" } dd { (when(claim.asserted_at)) }
            @if let Some(time) = claim.observed_at { dt { "True on" } dd { (day(time)) } }
            @if let Some(end) = claim.expires_at {
                dt { "Last day" }
                dd {
                    (last_day(end))
                    @if claim.lasting_text.is_some() { span.quiet { " · its other facts stay" } }
                }
            }
            @if let Some(enforcement) = &claim.enforcement { (enforced(enforcement)) }
            dt { "Source" }
            dd {
                @match &claim.source {
                    Some(source) => (text(source)),
                    None => span.quiet { "None given" }
                }
            }
            dt { "Confirmed by" }
            dd {
                @match &claim.confirmed_by {
                    Some(by) => (who(by)),
                    None => span.quiet { "No one" }
                }
            }
            dt { "Kind" } dd { (words(claim.kind.as_str())) }
            @if !claim.scope.paths.is_empty() {
                dt { "Applies in" } dd { (text(&claim.scope.paths.join(", "))) }
            }
            @if let Some(condition) = &claim.scope.when {
                dt { "Applies when" } dd { (text(condition)) }
            }
            @if !claim.tags.is_empty() { dt { "Tags" } dd { (text(&claim.tags.join(", "))) } }
        }
    }
}

fn enforced(enforcement: &Enforcement) -> Markup {
    html! {
        dt { @if enforcement.ask { "Hooks ask before" } @else { "Hooks refuse" } }
        dd {
            @for glob in &enforcement.commands { p { "running " code { (text(glob)) } } }
            @for glob in &enforcement.paths { p { "changing " code { (text(glob)) } } }
        }
    }
}

/// Cuts a claim for a list. If another in the list starts alike, the cut keeps where they differ.
pub fn listed(view: &ClaimView, among: &[ClaimView]) -> Markup {
    let own = view.record.text.as_str();
    let shared_start = |other: &&str| {
        own.chars()
            .zip(other.chars())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let others = among.iter().map(|other| other.record.text.as_str());
    let twin = others
        .filter(|other| *other != own)
        .max_by_key(shared_start);
    match twin.filter(|twin| shared_start(twin) > LISTED_CHARS / 4) {
        Some(twin) => Words::pair([own, twin], None)[0].cut(LISTED_CHARS),
        None => Words::of(own).cut(LISTED_CHARS),
    }
}

pub fn claim_facts(view: &ClaimView) -> Markup {
    let claim = &view.record;
    html! {
        span.id { (claim.id) } " " (marks(view)) " " (claim.kind) " · " (who(&claim.asserted_by))
        @if let Some(speaker) = view.speaker.as_ref().filter(|name| **name != claim.asserted_by.name) { " for " (text(speaker)) }
        " · " (when(claim.asserted_at))
        @if let Some(end) = claim.expires_at { " · until " (last_day(end)) }
    }
}

pub fn claim_line(visit: &Visit, view: &ClaimView, among: &[ClaimView]) -> Markup {
    html! {
        a.title href=(visit.url(format!("/claims/{}", view.record.id))) data-row { (listed(view, among)) }
        p.meta { (claim_facts(view)) }
    }
}

pub fn claim_rows(visit: &Visit, claims: &[ClaimView]) -> Markup {
    html! { ul.rows { @for view in claims { li { div { (claim_line(visit, view, claims)) } } } } }
}

pub fn glossary() -> Markup {
    html! {
        details {
            summary { "What these words mean" }
            dl.facts {
                dt { "Status" } dd { "Agents are served active claims. A disputed one waits for a ruling, and a held one has lost to another." }
                dt { "Layer" } dd { "Memory is served when it fits, core always. An enforced claim also stops tool calls." }
                dt { "Tier" } dd { "A claim's place in a context: tensions first, then standing rules, then the rest. The long unused come last." }
                dt { "Strength" } dd { "From 0 to 100. When a budget is tight, the stronger claim goes first." }
                dt { "Authority" } dd { "A person has vouched for a confirmed claim. A relayed one is a person's words, as an agent passed them on." }
            }
        }
    }
}
