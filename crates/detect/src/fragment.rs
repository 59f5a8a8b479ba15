//! Tells a line that means nothing once it is taken out of its file.
//!
//! ```text
//! Use the invocations above.
//! It also regenerates the client.
//! ```

use atodds_core::text::{Word, words};

/// A line that opens with one of these goes on from the line before.
const CONTINUING: [&str; 21] = [
    "it",
    "it's",
    "its",
    "they",
    "they're",
    "them",
    "their",
    "that",
    "that's",
    "both",
    "otherwise",
    "then",
    "instead",
    "however",
    "but",
    "and",
    "or",
    "so",
    "e.g",
    "i.e",
    "same",
];
/// These point at other text wherever they stand.
const POINTING: [&str; 6] = [
    "these",
    "those",
    "aforementioned",
    "former",
    "latter",
    "respectively",
];
/// After "this", these name something that the reader has at hand.
const AT_HAND: [&str; 7] = [
    "repo",
    "repository",
    "project",
    "codebase",
    "monorepo",
    "workspace",
    "app",
];
const FEWEST_WORDS: usize = 3;

pub fn is_fragment(line: &str) -> bool {
    let mut all = words(line);
    all.retain(|word| word.code || word.text.contains(char::is_alphanumeric));
    // Scripts without spaces make one word of a whole sentence.
    let is_short = all.len() < FEWEST_WORDS && line.is_ascii() && !line.ends_with(['.', '!']);
    is_short || line.trim_end().ends_with(':') || (0..all.len()).any(|at| points_away(&all, at))
}

fn points_away(all: &[Word], at: usize) -> bool {
    let word = all[at].text.as_str();
    let next = all.get(at + 1).map(|next| next.text.as_str());
    let before = at.checked_sub(1).map(|at| all[at].text.as_str());
    match word {
        _ if all[at].code => false,
        "this" if next.is_some_and(|next| AT_HAND.contains(&next)) => false,
        // "Below 80%" is a bound.
        "above" | "below" => !next.is_some_and(|next| next.starts_with(char::is_numeric)),
        "following" => before == Some("the"),
        "this" => true,
        _ => POINTING.contains(&word) || (at == 0 && CONTINUING.contains(&word)),
    }
}
