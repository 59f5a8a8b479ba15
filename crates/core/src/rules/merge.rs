//! Two claims merge only if neither loses anything: the same polarity, numbers, names and scope.

use super::{
    announces_change,
    reading::{Force, Part, Reading},
};
use crate::text::{is_case_sensitive, normalise, stem};

const DENIALS: [&str; 12] = [
    "not",
    "no",
    "never",
    "nobody",
    "nothing",
    "none",
    "neither",
    "forbidden",
    "prohibited",
    "banned",
    "disallowed",
    "avoid",
];
/// These say no without a word of denial: "kept out", "only signed", "is refused".
const RESTRICTIONS: [&str; 20] = [
    "only", "out", "off", "without", "non", "instead", "rather", "except", "sole", "limit", "cap",
    "refus", "reject", "exclud", "block", "ignor", "omit", "skip", "disabl", "deni",
];
/// With these, a denial states a requirement: "no release without a review".
const SECOND_DENIALS: [&str; 3] = ["without", "until", "unless"];
const IGNORED: [&str; 10] = ["a", "an", "the", "our", "please", "do", "does", ".", ",", "!"];

/// Certain without a model: the same words in the same order, but for articles and contractions.
pub fn say_the_same(a: &Reading, b: &Reading) -> bool {
    let wording = |reading: &Reading| {
        let is_part =
            |start| reading.parts.binary_search_by_key(&start, |part| part.span.start).is_ok();
        let kept = reading.words.iter().filter(|word| {
            !reading.is_in_amount(word)
                && (!IGNORED.contains(&word.text.as_str()) || is_part(word.span.start))
        });
        kept.map(|word| if word.text == "never" { "not".into() } else { word.text.clone() })
            .collect::<Vec<_>>()
    };
    normalise(&a.text) == normalise(&b.text)
        || (a.has_same_proposition(b)
            && wording(a) == wording(b)
            && keeps_spelling(a, b)
            && keeps_spelling(b, a))
}

/// What a paraphrase that the judge proposes must still pass.
pub fn loses_nothing(a: &Reading, b: &Reading) -> bool {
    let (one, other) = (denies(a), denies(b));
    // One proposition with another force is a denial, whatever other words it has.
    let is_opposed =
        a.has_same_proposition(b) && (a.force == Force::Denied) != (b.force == Force::Denied);
    (one.is_none() || other.is_none() || one == other)
        && !is_opposed
        // The judge loses its way among several negations.
        && denials(a).max(denials(b)) < 2
        && a.asks == b.asks
        && announces_change(&a.text) == announces_change(&b.text)
        && keeps_details(a, b)
        && keeps_details(b, a)
}

/// "No more than five" is a bound, and no denial.
fn denials(reading: &Reading) -> usize {
    let plain = reading.words.iter().filter(|word| !word.code && !reading.is_in_amount(word));
    plain.filter(|word| DENIALS.contains(&word.text.as_str())).count()
}

/// None where the words alone do not tell, and the judge's reading has to do.
fn denies(reading: &Reading) -> Option<bool> {
    if reading.force != Force::Optional && denials(reading) > 0 {
        return (!reading.has_word(&SECOND_DENIALS)).then_some(true);
    }
    let restricts =
        reading.has_word(&RESTRICTIONS) || reading.stems().any(|it| RESTRICTIONS.contains(&it));
    (!restricts).then_some(false)
}

/// Whether every amount and name of `from` is in `to`.
fn keeps_details(from: &Reading, to: &Reading) -> bool {
    let has_amount = |part: &Part| {
        let super::reading::Atom::Amount(amount) = &part.atom else { return true };
        // "One" and "a day" are as often grammar as arithmetic.
        let is_article =
            ["one", "a", "an"].contains(&from.words[part.at + amount.bound_words].text.as_str());
        let mut comparable =
            to.amounts().map(|(_, it)| it).filter(|it| it.dimension == amount.dimension).peekable();
        (is_article && comparable.peek().is_none())
            || comparable.any(|it| it.has_value_of(amount) && !it.excludes(amount))
    };
    let has_name = |part: &Part| {
        let word = &from.words[part.at];
        let identifies =
            part.is_name() || word.text.contains(|c: char| c.is_ascii_digit() || "_/".contains(c));
        let Some(name) = part.stem().filter(|_| identifies) else { return true };
        to.stems().any(|it| it == name || stem(it) == stem(name))
    };
    from.parts.iter().all(|part| has_amount(part) && has_name(part)) && keeps_spelling(from, to)
}

/// `-d` is not `-D`, 1.20 or 02134 may be a version or a code, and quoted words are exact.
fn keeps_spelling(from: &Reading, to: &Reading) -> bool {
    let is_padded = |token: &str| {
        let is_number = token.len() > 1 && token.chars().all(|c| c.is_ascii_digit() || c == '.');
        is_number && if token.contains('.') { token.ends_with('0') } else { token.starts_with('0') }
    };
    let mut tokens = from
        .text
        .split_whitespace()
        .map(|token| token.trim_matches(|c: char| !c.is_alphanumeric() && c != '-'));
    let mut quoted = from.text.split(['"', '“', '”']).skip(1).step_by(2);
    quoted.all(|words| to.text.contains(words.trim_end_matches(['.', ','])))
        && tokens.all(|token| {
            !(is_case_sensitive(token) || is_padded(token))
                || token == "-"
                || to.text.contains(token)
        })
}
