//! Flags an announced change against a claim that still has the old state.
//!
//! For example, "We use Trello" clashes with "We switched from Trello to Linear".

use atodds_core::{
    records::{Check, Evidence},
    text::{Span, is_function_word, words},
};

use super::reading::{Part, Reading};

const MOVES: [&str; 7] = [
    "moved",
    "switched",
    "migrated",
    "changed",
    "upgraded",
    "downgraded",
    "relocated",
];
const OTHER_CHANGES: [&str; 12] = [
    "anymore",
    "now",
    "stopped",
    "replaced",
    "dropped",
    "henceforth",
    "renamed",
    "rescheduled",
    "raised",
    "lowered",
    "increased",
    "reduced",
];
const HAVING: [&str; 8] = ["use", "run", "on", "in", "live", "host", "store", "work"];

/// Whether the text says that things are no longer as they were.
pub fn announces_change(text: &str) -> bool {
    let words = words(text);
    let word = |at: usize| {
        words
            .get(at)
            .filter(|word| !word.code)
            .map_or("", |word| word.text.as_str())
    };
    // "Keys are replaced yearly" is a standing rule, and no news.
    let habitual = |at: usize| {
        (1..=2).any(|back| {
            at >= back && ["is", "are", "be", "not", "never"].contains(&word(at - back))
        })
    };
    (0..words.len()).any(|at| match (word(at), word(at + 1)) {
        ("no", "longer") => word(at + 2) != "than",
        ("as", "of") | ("going", "forward") | ("these", "days") | ("took" | "taken", "over") => {
            true
        }
        ("any", "more") => matches!(word(at + 2), "" | "."),
        ("now", _) => at == 0 || !["for", "right", "until"].contains(&word(at - 1)),
        ("anymore", _) => true,
        (verb, _) => (MOVES.contains(&verb) || OTHER_CHANGES.contains(&verb)) && !habitual(at),
    })
}

/// Finds "we moved from X to Y" or "we stopped using X" after an older "we use X".
pub fn clash(older: &Reading, newer: &Reading) -> Option<Evidence> {
    if !older.affirms() || older.past || !newer.affirms() {
        return None;
    }
    let (subject, left_behind, successor) =
        departure(newer).filter(|_| !announces_change(&older.text))?;
    let mentioned = older
        .parts
        .windows(left_behind.len())
        .find(|run| run.iter().zip(left_behind).all(|(a, b)| a.is_same_as(b)))?;
    // The older text may say nothing more than that this subject has the thing.
    let about = |stem: &&str| !is_function_word(stem) && !HAVING.contains(stem);
    let newer_stems: Vec<&str> = newer.stems().collect();
    let older_stems: Vec<&str> = older.stems().collect();
    let same_subject = older
        .stems()
        .filter(about)
        .all(|stem| newer_stems.contains(&stem))
        && subject
            .iter()
            .filter_map(Part::stem)
            .filter(about)
            .all(|stem| older_stems.contains(&stem));
    let has_successor = successor
        .iter()
        .any(|new| older.parts.iter().any(|old| old.is_same_as(new)));
    let span = |parts: &[Part]| Span::covering(parts.iter().map(|part| part.span));
    let check = if successor.is_empty() {
        Check::Negation
    } else {
        Check::AnnouncedChange
    };
    let span_b = span(successor).or(span(left_behind))?;
    (same_subject && !has_successor).then_some(Evidence::between(check, span(mentioned)?, span_b))
}

/// Returns who changed, what they left, and what they have now if the text says.
fn departure(reading: &Reading) -> Option<(&[Part], &[Part], &[Part])> {
    let word = |part: &Part| reading.words[part.at].text.as_str();
    let parts = reading.parts.as_slice();
    let verb = parts.iter().position(|part| {
        !part.subordinate
            && (MOVES.contains(&word(part)) || ["stopped", "replaced"].contains(&word(part)))
    })?;
    let opener = match word(&parts[verb]) {
        "replaced" => verb,
        "stopped" => {
            verb + parts[verb..]
                .iter()
                .take(2)
                .position(|part| word(part) == "using")?
        }
        _ => {
            verb + parts[verb..]
                .iter()
                .position(|part| ["from", "off"].contains(&word(part)))?
        }
    };
    let rest = &parts[opener + 1..];
    let cut = rest
        .iter()
        .position(|part| word(part) == "with" || reading.word_before(part, 1) == "to");
    let (left_behind, successor) = rest.split_at(cut.unwrap_or(rest.len()));
    let successor = successor
        .split_first()
        .filter(|(first, _)| word(first) == "with")
        .map_or(successor, |(_, rest)| rest);
    let named = successor
        .iter()
        .take_while(|part| part.is_name() || part.stem().is_none())
        .count();
    let successor = successor.get(..named.max(1)).unwrap_or_default();
    (!left_behind.is_empty()).then_some((&parts[..verb], left_behind, successor))
}
