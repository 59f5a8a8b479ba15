//! Flags a rule that says to skip what another demands outright: an exception that was never granted.
//!
//! For example, "Always run the linter" clashes with "For hotfixes, skip the linter".

use atodds_core::{
    records::{Check, Evidence},
    text::{Span, Word, is_function_word, stem, words},
};

use crate::negation::{self, Negation};

const CARRIES_OUT: [&str; 4] = ["run", "do", "perform", "get"];
const DETERMINERS: [&str; 6] = ["a", "an", "the", "all", "any", "every"];
const ENDS_PHRASE: [&str; 12] = [
    "before", "after", "until", "during", "first", "entirely", "because", "even", "only", "here",
    "without", "unless",
];
const LONGEST_PHRASE: usize = 4;

/// The thing demanded or waived.
struct Thing {
    /// The stems of its words, of which the last is the noun.
    words: Vec<String>,
    span: Span,
}

/// What a text demands outright, and what it says to skip.
pub struct Duties {
    demanded: Vec<Thing>,
    waived: Vec<Thing>,
}

impl Duties {
    pub fn of(text: &str) -> Self {
        let words = words(text);
        Self {
            demanded: demanded(&words),
            waived: waived(&words),
        }
    }

    /// Finds a demand of these that the other text waives, and returns where each names it.
    fn waived_by(&self, other: &Self) -> Option<(Span, Span)> {
        self.demanded.iter().find_map(|thing| {
            // "Unit tests" are tests, and are not "browser tests".
            let is_same_thing = |waived: &&Thing| {
                waived.words.ends_with(&thing.words) || thing.words.ends_with(&waived.words)
            };
            Some((thing.span, other.waived.iter().find(is_same_thing)?.span))
        })
    }

    pub fn clash(&self, newer: &Self) -> Option<Evidence> {
        let other_way = || newer.waived_by(self).map(|(b, a)| (a, b));
        let (span_a, span_b) = self.waived_by(newer).or_else(other_way)?;
        Some(Evidence::between(Check::Waiver, span_a, span_b))
    }
}

fn is(words: &[Word], at: usize, wanted: &[&str]) -> bool {
    words
        .get(at)
        .is_some_and(|word| !word.code && wanted.contains(&word.text.as_str()))
}

fn denies(words: &[Word], at: usize) -> bool {
    negation::at(words, at) == Some(Negation::Verb)
}

fn waives(words: &[Word], at: usize) -> bool {
    negation::at(words, at) == Some(Negation::Omission)
}

fn opens_clause(words: &[Word], at: usize) -> bool {
    at == 0 || is(words, at - 1, &[",", ":", ";", ".", "then", "and"])
}

fn is_in_phrase(word: &Word) -> bool {
    let text = word.text.as_str();
    word.code
        || text == "-"
        || (text.contains(char::is_alphabetic)
            && !is_function_word(text)
            && !ENDS_PHRASE.contains(&text))
}

/// The noun phrase that starts here, and where it ends.
fn thing_at(words: &[Word], at: usize) -> Option<(Thing, usize)> {
    let start = at + usize::from(is(words, at, &DETERMINERS));
    let ahead = words.get(start..)?.iter().take(LONGEST_PHRASE + 1);
    let length = ahead.take_while(|word| is_in_phrase(word)).count();
    if length > LONGEST_PHRASE {
        return None;
    }
    let phrase = words.get(start..start + length)?;
    let span = Span::covering(phrase.iter().map(|word| word.span))?;
    Some((
        Thing {
            words: phrase.iter().map(|word| stem(&word.text)).collect(),
            span,
        },
        start + length,
    ))
}

fn waived(words: &[Word]) -> Vec<Thing> {
    // After a denial such as "Never:", a "skip" is a demand and not a waiver.
    let before_denial = (0..words.len()).find(|&at| denies(words, at));
    let orders = |at: &usize| {
        waives(words, *at) && (opens_clause(words, *at) || is(words, at - 1, &["may", "can"]))
    };
    let places = (0..before_denial.unwrap_or(words.len())).filter(orders);
    places
        .filter_map(|at| Some(thing_at(words, at + 1)?.0))
        .collect()
}

fn demanded(words: &[Word]) -> Vec<Thing> {
    if (0..words.len()).any(|at| is(words, at, &["unless", "except", "exception", "otherwise"])) {
        return Vec::new();
    }
    let denial = (0..words.len()).find(|&at| denies(words, at));
    let demand_at = |at: usize| {
        let is_denied = denial.is_some_and(|denial| denial < at);
        let follows_denial = is_denied && (denies(words, at - 1) || is(words, at - 1, &[":"]));
        let is_ordered = at > 0 && !is_denied && is(words, at - 1, &["always", "must"]);
        if (is(words, at, &["without"]) && is_denied)
            || (waives(words, at) && follows_denial)
            || (is(words, at, &CARRIES_OUT) && is_ordered)
        {
            return thing_at(words, at + 1);
        }
        if !opens_clause(words, at) {
            return None;
        }
        let (thing, end) = thing_at(words, at)?;
        (is(words, end, &["is", "are"]) && is(words, end + 1, &["mandatory", "required"]))
            .then_some((thing, end + 2))
    };
    // "Required in production" leaves room for the other cases, and "on every write" does not.
    let is_outright = |end: usize| {
        !is(words, end, &["in", "on", "for", "when", "if", "only"])
            || is(words, end + 1, &["every", "all", "any", "each"])
    };
    (0..words.len())
        .filter_map(demand_at)
        .filter(|(_, end)| is_outright(*end))
        .map(|(thing, _)| thing)
        .collect()
}
