//! A text made ready for comparison: its passages, each read by the rules and embedded.

use atodds_core::{
    rules::{Conditional, Reading, split_condition},
    text::{Span, TermSet, passages},
    verdict::Crowd,
};

use super::{Detector, SkippedCheck, Step};

const UNKNOWN_LANGUAGE: &str = "a text is in a language that the judge does not know, so only rules \
    and word search ran on it; ATODDS_MODELS=multilingual reads more languages";

pub struct Subject {
    pub text: String,
    pub(super) passages: Vec<Passage>,
    /// What cannot run on this text.
    pub skipped: Vec<SkippedCheck>,
}

pub(super) struct Passage {
    pub span: Span,
    pub reading: Reading,
    pub conditional: Option<Conditional>,
    pub terms: TermSet,
    /// Empty without an embedder.
    pub vector: Vec<f32>,
    /// Whether the models can read it.
    pub legible: bool,
}

impl Subject {
    pub fn vectors(&self) -> Vec<Vec<f32>> {
        self.passages.iter().map(|it| it.vector.clone()).filter(|it| !it.is_empty()).collect()
    }

    /// Its neighbours as a crowd. Each sentence of a long text has a nearest of its own.
    pub fn among<'a>(&self, neighbours: impl Iterator<Item = &'a Subject>) -> Crowd {
        let closeness = |other: &Subject| match (&self.passages[..], &other.passages[..]) {
            ([own], [other]) => cosine(&own.vector, &other.vector),
            _ => 0.0,
        };
        neighbours.fold(Crowd::default(), |crowd, other| Crowd {
            size: crowd.size + 1,
            nearest: crowd.nearest.max(closeness(other)),
            ..crowd
        })
    }

    /// Each passage's text and, where it means something, its vector.
    pub fn queries(&self) -> impl Iterator<Item = (&str, Option<&[f32]>)> {
        self.passages
            .iter()
            .map(|it| (it.reading.text.as_str(), it.legible.then_some(it.vector.as_slice())))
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
        let pieces: Vec<Vec<String>> =
            texts.iter().map(|text| Span::all_of(&passages(text), text)).collect();
        let all: Vec<&str> = pieces.iter().flatten().map(String::as_str).collect();
        let embedded = self.embedder().and_then(|embedder| {
            embedder.embed(&all).map_err(|error| SkippedCheck::for_now(Step::Embedding, error))
        });
        let mut vectors = embedded.map(Vec::into_iter);
        let subject = |(text, pieces): (&&str, &Vec<String>)| {
            let own = vectors.as_mut().map(|vectors| vectors.take(pieces.len()).collect());
            self.assemble(text, own.map_err(|skipped| skipped.clone()))
        };
        texts.iter().zip(&pieces).map(subject).collect()
    }

    pub fn subject(&self, text: &str) -> Subject {
        self.subjects(&[text]).pop().unwrap_or_else(|| self.assemble(text, Ok(Vec::new())))
    }

    /// Uses the stored vectors if there is one for each passage.
    pub fn stored_subject(&self, text: &str, vectors: Vec<Vec<f32>>) -> Subject {
        if vectors.len() == passages(text).len() {
            self.assemble(text, Ok(vectors))
        } else {
            self.subject(text)
        }
    }

    fn assemble(&self, text: &str, vectors: Result<Vec<Vec<f32>>, SkippedCheck>) -> Subject {
        let mut skipped = Vec::new();
        let mut vectors = vectors
            .unwrap_or_else(|missing| {
                skipped
                    .extend([missing, SkippedCheck::for_now(Step::Judge, "it needs the embedder")]);
                Vec::new()
            })
            .into_iter();
        let passage = |(piece, span): (String, Span)| {
            let vector = vectors.next().unwrap_or_default();
            let legible =
                !vector.is_empty() && self.embedder().is_ok_and(|it| it.knows_language(&piece));
            Passage {
                span,
                reading: Reading::new(&piece),
                conditional: split_condition(&piece),
                terms: TermSet::of(&piece),
                vector,
                legible,
            }
        };
        let spans = passages(text);
        let passages: Vec<Passage> =
            Span::all_of(&spans, text).into_iter().zip(spans).map(passage).collect();
        if skipped.is_empty() && passages.iter().any(|passage| !passage.legible) {
            skipped.push(SkippedCheck::for_good(Step::Judge, UNKNOWN_LANGUAGE));
        }
        Subject { text: text.to_owned(), passages, skipped }
    }
}
