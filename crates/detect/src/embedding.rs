//! Turns texts into subjects: splits them into facts, and embeds each.

use atodds_models::Purpose;

use crate::{
    Detector, SkippedCheck, Step,
    facts::{self, Fact},
    language, rules,
    subject::{ReadFact, Subject},
};

fn failed(error: atodds_models::Error) -> SkippedCheck {
    SkippedCheck::for_now(Step::Embedding, error)
}

impl Detector {
    /// Whether the models in use can read the text.
    pub fn knows_language(&self, text: &str) -> bool {
        self.embedder().is_ok_and(|embedder| {
            !embedder.is_english_only()
                || language::is_english(text, |word| embedder.has_word(word))
        })
    }

    /// Embeds a task or a search. It is about one thing, so it is split only if it is too long to read whole.
    /// A part in a language that the model does not know gets no vector.
    pub fn query_vectors(&self, text: &str) -> Result<Vec<Vec<f32>>, SkippedCheck> {
        let embedder = self.embedder_for(Purpose::Search)?;
        let facts = if text.chars().count() > facts::FACT_CHARS {
            facts::split(text)
        } else {
            vec![Fact::whole(text)]
        };
        let parts = facts.iter().map(|fact| fact.text.as_str());
        let legible = Vec::from_iter(parts.filter(|part| self.knows_language(part)));
        embedder.embed_queries(&legible).map_err(failed)
    }

    /// Makes a subject of each text, and embeds all of their facts in one call.
    pub fn subjects(&self, texts: &[&str]) -> Vec<Subject> {
        let split: Vec<Vec<Fact>> = texts.iter().map(|text| facts::split(text)).collect();
        let all: Vec<&str> = split
            .iter()
            .flatten()
            .map(|fact| fact.text.as_str())
            .collect();
        let embedded = self
            .embedder()
            .and_then(|embedder| embedder.embed(&all).map_err(failed));
        let mut vectors = embedded.map(Vec::into_iter);
        let subject = |(text, facts): (&&str, Vec<Fact>)| {
            let own = vectors
                .as_mut()
                .map(|vectors| vectors.take(facts.len()).collect());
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
            skipped.extend([
                missing,
                SkippedCheck::for_now(Step::Judge, "it needs the embedder"),
            ]);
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
        Subject {
            text: text.to_owned(),
            wording: rules::exact_wording(text),
            facts,
            skipped,
        }
    }
}
