//! Splitting, normalising and safely showing users' text.

mod escape;
mod quote;
mod sentences;
mod sought_terms;
mod words;

pub use escape::{excerpt, excerpt_of, is_invisible, one_line, quoted};
pub use quote::Quote;
use schemars::JsonSchema;
pub use sentences::sentences;
use serde::{Deserialize, Serialize};
pub use sought_terms::SoughtTerms;
pub use words::{
    TermSet, Word, is_function_word, is_personal, normalise, speaks_of_self, stem, straighten,
    terms, words,
};

/// A stretch of text, counted in Unicode code points. The end is exclusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn of(self, text: &str) -> String {
        text.chars().take(self.end).skip(self.start).collect()
    }

    /// Reads the text once, where [`Self::of`] would read it for each span.
    pub fn all_of(spans: &[Self], text: &str) -> Vec<String> {
        let chars: Vec<char> = text.chars().collect();
        let piece = |span: &Self| chars.iter().take(span.end).skip(span.start).collect();
        spans.iter().map(piece).collect()
    }

    #[must_use]
    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    /// From the start of the first span to the end of the last.
    pub fn covering(spans: impl IntoIterator<Item = Self>) -> Option<Self> {
        spans
            .into_iter()
            .reduce(|a, b| Self::new(a.start.min(b.start), a.end.max(b.end)))
    }
}
