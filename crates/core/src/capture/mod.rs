//! Takes the standing claims, and answers to open tensions, from a user's message.
//!
//! It takes little on purpose. A missed claim can be said again, while a wrong one is served to
//! every later conversation.

/// Compiles a pattern of this module. All of them read ASCII words, in any case.
macro_rules! pattern {
    ($name:ident, $source:expr) => {
        static $name: std::sync::LazyLock<regex::bytes::Regex> =
            std::sync::LazyLock::new(|| super::compile($source));
    };
}

mod answer;
mod prose;
mod retraction;
mod standing;

pub use answer::{Question, answer};
pub use prose::{own_sentences, sentences_for_reader};
pub use retraction::{Retraction, retraction};
pub use standing::{holds_standing_claim, standing_claims};

#[expect(
    clippy::expect_used,
    reason = "the patterns are constants, and tests compile them"
)]
fn compile(source: &str) -> regex::bytes::Regex {
    // Line breaks and the indentation after them only lay the pattern out.
    let joined: String = source.lines().map(str::trim_start).collect();
    regex::bytes::RegexBuilder::new(&joined)
        .unicode(false)
        .case_insensitive(true)
        .build()
        .expect("a valid pattern")
}

/// With straight apostrophes, as the patterns have them.
fn has(pattern: &regex::bytes::Regex, text: &str) -> bool {
    pattern.is_match(text.replace('’', "'").as_bytes())
}
