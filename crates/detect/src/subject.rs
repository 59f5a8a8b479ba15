//! A text made ready for comparison: its facts, each read by the rules and embedded.

use atodds_core::text::TermSet;

use crate::{
    Detector, SkippedCheck, Step,
    diff::{self, Shape, Token},
    facts::{self, Fact},
    language,
    rules::{self, Conditional, Reading, clauses},
    wording,
};

pub struct Subject {
    pub text: String,
    /// What [`rules::exact_wording`] makes of the text.
    pub(crate) wording: String,
    /// Never empty.
    pub(crate) facts: Vec<ReadFact>,
    /// What cannot run on this text.
    pub skipped: Vec<SkippedCheck>,
}

/// A fact with all that is worked out from its words alone.
pub(crate) struct ReadFact {
    pub fact: Fact,
    pub wording: String,
    pub reading: Reading,
    pub conditional: Option<Conditional>,
    pub tokens: Vec<Token>,
    pub terms: TermSet,
    /// The terms that follow a negation in their clause.
    pub denied: TermSet,
    pub label: Option<TermSet>,
    pub announces_change: bool,
    pub is_rule: bool,
    pub asks: bool,
    /// Empty without an embedder.
    pub vector: Vec<f32>,
    /// Whether it is in a language that the models know.
    pub legible: bool,
}

impl ReadFact {
    fn new(fact: Fact, vector: Vec<f32>, legible: bool) -> Self {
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
        let [only] = &self.tokens[..] else { return false };
        only.key.is_ascii()
            && (only.shape == Shape::Code || only.key.contains(|c: char| c.is_ascii_digit()))
    }

    pub fn is_plain(&self) -> bool {
        self.label.is_none() && self.tokens.iter().all(|token| token.shape != Shape::Code)
    }

    /// From 0 to 1: the mean of how near the two are in meaning and in words.
    pub fn likeness(&self, other: &Self) -> f32 {
        let in_words = self.terms.likeness(&other.terms);
        if self.vector.is_empty() || !(self.legible || other.legible) {
            return in_words;
        }
        in_words.midpoint(cosine(&self.vector, &other.vector))
    }
}

impl Subject {
    /// One for each fact, or none without an embedder.
    pub fn vectors(&self) -> Vec<Vec<f32>> {
        let vectors = self.facts.iter().map(|fact| fact.vector.clone());
        vectors.filter(|vector| !vector.is_empty()).collect()
    }

    /// Each fact's text and, where it means something, its vector.
    pub fn queries(&self) -> impl Iterator<Item = (&str, Option<&[f32]>)> {
        self.facts
            .iter()
            .map(|read| (read.fact.text.as_str(), read.legible.then_some(read.vector.as_slice())))
    }

    /// Whether its one fact is all that it says. The "2." before a step says something too.
    pub(crate) fn is_one_statement(&self) -> bool {
        let [only] = &self.facts[..] else { return false };
        let start = only.fact.label.unwrap_or(only.fact.span).start;
        self.text.chars().take(start).all(|c| !c.is_alphanumeric() && c != '+' && c != '#')
    }
}

/// Vectors have unit length. Eight running sums let the compiler use vector instructions.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

impl Detector {
    /// Embeds the texts together.
    pub fn subjects(&self, texts: &[&str]) -> Vec<Subject> {
        self.embed(texts, texts.iter().map(|text| facts::split(text)).collect())
    }

    /// A task or a search is about one thing, so it is split only if it is too long to read whole.
    pub fn query(&self, text: &str) -> Subject {
        if text.chars().count() > facts::FACT_CHARS {
            return self.subject(text);
        }
        let embedded = self.embed(&[text], vec![vec![Fact::whole(text)]]).pop();
        embedded.unwrap_or_else(|| self.subject(text))
    }

    fn embed(&self, texts: &[&str], split: Vec<Vec<Fact>>) -> Vec<Subject> {
        let all: Vec<&str> = split.iter().flatten().map(|fact| fact.text.as_str()).collect();
        let embedded = self.embedder().and_then(|embedder| {
            embedder.embed(&all).map_err(|error| SkippedCheck::for_now(Step::Embedding, error))
        });
        let mut vectors = embedded.map(Vec::into_iter);
        let subject = |(text, facts): (&&str, Vec<Fact>)| {
            let own = vectors.as_mut().map(|vectors| vectors.take(facts.len()).collect());
            self.assemble(text, facts, own.map_err(|skipped| skipped.clone()))
        };
        texts.iter().zip(split).map(subject).collect()
    }

    pub fn subject(&self, text: &str) -> Subject {
        let embedded = self.subjects(&[text]).pop();
        embedded.unwrap_or_else(|| self.assemble(text, facts::split(text), Ok(Vec::new())))
    }

    /// Uses the stored vectors if there is one for each fact.
    pub fn stored_subject(&self, text: &str, vectors: Vec<Vec<f32>>) -> Subject {
        let facts = facts::split(text);
        if vectors.len() == facts.len() {
            self.assemble(text, facts, Ok(vectors))
        } else {
            self.subject(text)
        }
    }

    fn assemble(
        &self,
        text: &str,
        facts: Vec<Fact>,
        vectors: Result<Vec<Vec<f32>>, SkippedCheck>,
    ) -> Subject {
        let mut skipped = Vec::new();
        let vectors = vectors.unwrap_or_else(|missing| {
            skipped.extend([missing, SkippedCheck::for_now(Step::Judge, "it needs the embedder")]);
            Vec::new()
        });
        let mut vectors = vectors.into_iter();
        let read = |fact: Fact| {
            let vector = vectors.next().unwrap_or_default();
            let legible = !vector.is_empty() && self.knows_language(&fact.text);
            ReadFact::new(fact, vector, legible)
        };
        let facts: Vec<ReadFact> = facts.into_iter().map(read).collect();
        if skipped.is_empty() && facts.iter().any(|fact| !fact.legible) {
            skipped.push(language::not_known());
        }
        Subject { text: text.to_owned(), wording: rules::exact_wording(text), facts, skipped }
    }
}
