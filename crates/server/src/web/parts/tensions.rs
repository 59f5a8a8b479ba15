//! Tensions and rulings. A ruling names claims by their words, since a letter means nothing outside its own tension.

use atodds_api::GetClaim;
use atodds_core::records::{Evidence, Outcome, Ruling};
use atodds_detect::question::FALLBACK;
use atodds_engine::views::{ClaimView, TensionView};
use maud::{Markup, html};

use super::{
    claims::{marks, provenance},
    small::{badge, link, when, who},
    words::{LISTED_CHARS, NAMING_CHARS, Words, short, text},
};
use crate::web::visit::Visit;

pub fn words_of(view: &TensionView) -> [Words; 2] {
    let texts = [&view.claim_a, &view.claim_b].map(|side| side.record.text.as_str());
    Words::pair(texts, Some(&view.record.evidence))
}

/// A question that only quotes the two claims is cut, since they stand right below it.
pub fn question(view: &TensionView) -> &str {
    let whole = &view.record.actionable_question;
    if whole.starts_with("Which is it: \"") {
        FALLBACK
    } else {
        whole
    }
}

pub fn outcome(outcome: Outcome, sides: &[Words; 2]) -> Markup {
    let [a, b] = sides
        .each_ref()
        .map(|words| html! { q { (words.cut(NAMING_CHARS)) } });
    html! {
        @match outcome {
            Outcome::AWins => { (a) " holds" }
            Outcome::BWins => { (b) " holds" }
            Outcome::Merged => "New words replace both",
            Outcome::BothRetired => "Neither holds",
            Outcome::APrecedes => { "Both hold, and " (a) " goes first" }
            Outcome::BPrecedes => { "Both hold, and " (b) " goes first" }
            Outcome::BothStand => "Both stand",
            Outcome::NotAConflict => "Not a conflict",
        }
    }
}

/// Shows two claims side by side, with their difference marked.
pub fn sides(visit: &Visit, claims: [&ClaimView; 2], evidence: &Evidence, in_full: bool) -> Markup {
    let words = Words::pair(claims.map(|view| view.record.text.as_str()), Some(evidence));
    html! {
        div.sides {
            @for ((letter, view), words) in ["A", "B"].into_iter().zip(claims).zip(words) {
                div.side {
                    p.meta { span.letter { (letter) } " " (link(visit, view.record.id)) " " (marks(view)) }
                    p.statement.long[view.record.text.len() > NAMING_CHARS] dir="auto" {
                        @if in_full { (words.whole()) } @else { (words.cut(LISTED_CHARS)) }
                    }
                    @if in_full { (provenance(view)) }
                    @else { p.meta { (who(&view.record.asserted_by)) } }
                }
            }
        }
    }
}

pub fn ruling(visit: &Visit, ruling: &Ruling, sides: &[Words; 2]) -> Markup {
    let merged = ruling
        .merged_claim
        .and_then(|id| visit.call(GetClaim { id }).ok());
    html! {
        p { strong { (outcome(ruling.outcome, sides)) } ", because " q.words { (text(&ruling.reason)) } }
        @if let Some(merged) = &merged {
            p { span.quiet { "The new words: " } (short(&merged.record.text)) " " (link(visit, merged.record.id)) }
        }
        @if let Some(pattern) = &ruling.pattern {
            p { span.quiet { "Lesson: " } bdi.words { (text(pattern)) } }
        }
        p.meta { (who(&ruling.resolved_by)) " · " (when(ruling.resolved_at)) }
    }
}

/// Shows the ruling that stands, with where each side applies if both do.
pub fn standing_ruling(visit: &Visit, view: &TensionView, standing: &Ruling) -> Markup {
    let words = words_of(view);
    html! {
        (ruling(visit, standing, &words))
        @if standing.outcome == Outcome::BothStand {
            @for (side, words) in [&view.claim_a, &view.claim_b].into_iter().zip(&words) {
                @let scope = &side.record.scope;
                p {
                    q { (words.cut(NAMING_CHARS)) } " applies"
                    @if scope.is_empty() { " everywhere else" }
                    @if !scope.paths.is_empty() { " in " code { (text(&scope.paths.join(", "))) } }
                    @if let Some(condition) = &scope.when { " when " q { (text(condition)) } }
                }
            }
        }
    }
}

pub fn tension_rows(visit: &Visit, tensions: &[TensionView]) -> Markup {
    html! { ul.rows { @for view in tensions { li.tension { (tension_row(visit, view)) } } } }
}

fn tension_row(visit: &Visit, view: &TensionView) -> Markup {
    let (tension, words) = (&view.record, words_of(view));
    html! {
        p.title {
            (badge(tension.impact)) " "
            a href=(visit.url(format!("/tensions/{}", tension.id))) data-row {
                (short(question(view))) " " span.id { (tension.id) }
            }
            @if tension.status.as_str() != "open" { " " (badge(tension.status)) }
            @if tension.status.is_live() && !tension.proposals.is_empty() { " " (badge("proposal")) }
        }
        @for ((letter, side), words) in [("A", &view.claim_a), ("B", &view.claim_b)].into_iter().zip(&words) {
            p.line {
                span.letter { (letter) }
                span { (words.cut(LISTED_CHARS)) " " span.meta { "— " (text(&side.record.asserted_by.name)) } }
            }
        }
        @if let Some(standing) = &tension.resolution {
            div.ruling { (standing_ruling(visit, view, standing)) }
        }
        @for earlier in tension.earlier_resolutions.iter().rev() {
            div.ruling.undone { p.quiet { "An earlier ruling, since reopened" } (ruling(visit, earlier, &words)) }
        }
    }
}
