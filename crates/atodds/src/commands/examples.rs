//! `export --examples`: rulings as labelled pairs.

use atodds_api::{Backend, ListRulings};
use atodds_core::{
    Result, limits,
    records::{ClaimId, Outcome},
};
use atodds_engine::views::TensionView;
use serde_json::json;

use crate::args::Examples;

fn labelled(view: &TensionView) -> Option<String> {
    let (tension, ruling) = (&view.record, view.record.resolution.as_ref()?);
    let [a, b] = [&view.claim_a.record, &view.claim_b.record];
    let winner: Option<ClaimId> = ruling.outcome.winner(tension.sides);
    let example = json!({
        "tension": tension.id,
        "a": a.text,
        "b": b.text,
        "label": if ruling.outcome == Outcome::NotAConflict { "compatible" } else { "contradiction" },
        "outcome": ruling.outcome,
        "winner": winner.map(|id| if id == a.id { "a" } else { "b" }),
        "reason": ruling.reason,
        "pattern": ruling.pattern,
        "check": tension.evidence.check,
        "assertedBy": [a.asserted_by, b.asserted_by],
        "kinds": [a.kind, b.kind],
        "sources": [a.source, b.source],
    });
    Some(format!("{example}\n"))
}

/// Writes a false alarm as the mark for a compatible pair and the two texts, separated by tabs.
fn false_alarm(view: &TensionView) -> Option<String> {
    if view.record.resolution.as_ref()?.outcome != Outcome::NotAConflict {
        return None;
    }
    let is_break = |c: char| c.is_whitespace() || c.is_control();
    let [a, b] = [&view.claim_a, &view.claim_b].map(|side| {
        side.record
            .text
            .split(is_break)
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    });
    Some(format!("c\t{a}\t{b}\n"))
}

/// Returns a line for each ruling, oldest first. Rulings with a purged side are left out.
pub fn lines(backend: Backend, form: Examples) -> Result<Vec<String>> {
    let (mut lines, mut cursor) = (Vec::new(), None);
    loop {
        let page = backend.call(ListRulings {
            search: None,
            reopened: None,
            limit: Some(limits::PAGE_ITEMS),
            cursor,
        })?;
        let unpurged = page
            .tensions
            .iter()
            .filter(|view| !view.claim_a.record.purged && !view.claim_b.record.purged);
        lines.extend(unpurged.filter_map(if form == Examples::Training {
            false_alarm
        } else {
            labelled
        }));
        cursor = page.next_cursor;
        if cursor.is_none() {
            lines.reverse();
            return Ok(lines);
        }
    }
}
