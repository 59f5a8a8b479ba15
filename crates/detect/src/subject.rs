//! A text made ready for comparison: its facts, each read by the rules and embedded.

use atodds_core::{text::TermSet, vector::cosine};

use crate::{
    SkippedCheck,
    diff::{self, Shape, Token},
    facts::{self, Fact},
    rules::{self, Conditional, Reading, clauses},
    wording,
};

pub struct Subject {
    pub text: String,
    /// What [`rules::exact_wording`] makes of the text.
    pub(crate) wording: String,
    /// There is always at least one.
    pub(crate) facts: Vec<ReadFact>,
    /// The checks that cannot run on this text.
    pub skipped: Vec<SkippedCheck>,
}

/// A fact with all that is worked out from its words alone.
pub(crate) struct ReadFact {
    pub fact: Fact,
    pub wording: String,
    pub reading: Reading,
    pub conditional: Option<Conditional>,
    pub duties: rules::Duties,
    pub tokens: Vec<Token>,
    pub terms: TermSet,
    /// The terms that follow a negation in their clause.
    pub denied: TermSet,
    pub label: Option<TermSet>,
    pub announces_change: bool,
    pub is_rule: bool,
    pub asks: bool,
    /// The fact's embedding, which is empty without an embedder.
    pub vector: Vec<f32>,
    /// Whether it is in a language that the models know.
    pub legible: bool,
}

impl ReadFact {
    pub fn new(fact: Fact, vector: Vec<f32>, legible: bool) -> Self {
        let text = &fact.text;
        let mut denied = String::new();
        for clause in clauses::split(text) {
            for word in &clause.words[clause.denied_from.unwrap_or(clause.words.len())..] {
                denied.extend([&word.text, " "]);
            }
        }
        Self {
            wording: rules::exact_wording(text),
            reading: Reading::new(text),
            conditional: rules::split_condition(text),
            duties: rules::Duties::of(text),
            tokens: diff::tokens(text),
            terms: TermSet::of(text),
            denied: TermSet::of(&denied),
            label: facts::opening_label(text).map(|label| TermSet::of(&label)),
            announces_change: rules::announces_change(text),
            is_rule: wording::is_rule(text),
            asks: wording::asks(text),
            vector,
            legible,
            fact,
        }
    }

    /// Whether it is only a name such as "build42" or `src/app.ts`, with nothing said of it.
    pub fn is_bare_name(&self) -> bool {
        let [only] = &self.tokens[..] else {
            return false;
        };
        only.key.is_ascii()
            && (only.shape == Shape::Code || only.key.contains(|c: char| c.is_ascii_digit()))
    }

    pub fn is_plain(&self) -> bool {
        self.label.is_none() && self.tokens.iter().all(|token| token.shape != Shape::Code)
    }

    /// The mean of how near the two facts are in meaning and in words, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let in_words = self.terms.likeness(&other.terms);
        if self.vector.is_empty() || !(self.legible || other.legible) {
            return in_words;
        }
        in_words.midpoint(cosine(&self.vector, &other.vector))
    }
}

impl Subject {
    /// Returns one vector for each fact, or none without an embedder.
    pub fn vectors(&self) -> Vec<Vec<f32>> {
        let vectors = self.facts.iter().map(|fact| fact.vector.clone());
        vectors.filter(|vector| !vector.is_empty()).collect()
    }

    /// Estimates the memory that it takes.
    pub fn bytes(&self) -> usize {
        let of_fact = |read: &ReadFact| size_of::<ReadFact>() + size_of_val(&read.vector[..]);
        // The rules' readings hold each word several times.
        40 * self.text.len() + self.facts.iter().map(of_fact).sum::<usize>()
    }

    /// Each fact's text and, where it means something, its vector.
    pub fn queries(&self) -> impl Iterator<Item = (&str, Option<&[f32]>)> {
        self.facts.iter().map(|read| {
            (
                read.fact.text.as_str(),
                read.legible.then_some(read.vector.as_slice()),
            )
        })
    }

    /// How near the two texts' closest facts are, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let pairs = self
            .facts
            .iter()
            .flat_map(|own| other.facts.iter().map(|theirs| own.likeness(theirs)));
        pairs.fold(0.0, f32::max)
    }

    /// Whether its one fact is all that it says. The "2." before a step says something too.
    pub(crate) fn is_one_statement(&self) -> bool {
        let [only] = &self.facts[..] else {
            return false;
        };
        let start = only.fact.label.unwrap_or(only.fact.span).start;
        self.text
            .chars()
            .take(start)
            .all(|c| !c.is_alphanumeric() && c != '+' && c != '#')
    }
}
