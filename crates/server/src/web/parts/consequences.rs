//! Says what an act would do beside what its button says.

use atodds_api::{GetClaim, GetTension};
use atodds_core::records::{ClaimId, TensionId, TensionStatus};
use atodds_engine::views::{Changed, Effects};
use maud::{Markup, html};

use super::{
    small::{link, who},
    tensions::words_of,
    words::{NAMING_CHARS, Words},
};
use crate::web::visit::Visit;

/// Returns a sentence for each of a rehearsal's effects. `expected` has the ids of the claims and
/// tensions whose change goes without saying.
pub fn consequences(visit: &Visit, effects: &Effects, expected: &[String]) -> Vec<Markup> {
    let mut sentences = Vec::new();
    for view in &effects.tensions {
        if view.record.status == TensionStatus::Open
            && !expected.contains(&view.record.id.to_string())
        {
            let [a, b] = words_of(view).map(|words| words.cut(NAMING_CHARS));
            sentences.push(html! { "A tension opens between " q { (a) } " and " q { (b) } "." });
        }
    }
    for changed in effects
        .changed
        .iter()
        .filter(|changed| !expected.contains(&changed.id))
    {
        sentences.extend(of_claim(visit, changed).or_else(|| of_tension(visit, changed)));
    }
    sentences
}

fn of_claim(visit: &Visit, changed: &Changed) -> Option<Markup> {
    let fate = match changed.to.as_str() {
        "active" => "will be served to agents",
        "disputed" => "will no longer be served, until a person settles the tension",
        "held" => "will be held, and no longer served",
        "retired" => "will be retired",
        "superseded" => "will be replaced",
        _ => return None,
    };
    let id: ClaimId = changed.id.parse().ok()?;
    let claim = visit.call(GetClaim { id }).ok()?.record;
    Some(html! {
        q { (Words::of(&claim.text).cut(NAMING_CHARS)) } " (" (link(visit, id))
        @if let Some(by) = &claim.confirmed_by { ", confirmed by " (who(by)) }
        ") " strong { (fate) } "."
    })
}

fn of_tension(visit: &Visit, changed: &Changed) -> Option<Markup> {
    let id: TensionId = changed.id.parse().ok().filter(|_| changed.from == "open")?;
    let [a, b] =
        words_of(&visit.call(GetTension { id }).ok()?).map(|words| words.cut(NAMING_CHARS));
    Some(html! {
        "The open tension " (link(visit, id)) ", between " q { (a) } " and " q { (b) } ", "
        strong { "will close with no ruling" } "."
    })
}

pub fn consequence_list(sentences: &[Markup]) -> Markup {
    html! {
        @if !sentences.is_empty() { ul.consequences { @for sentence in sentences { li { (sentence) } } } }
    }
}
