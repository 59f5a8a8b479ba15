//! A block's words without their Markdown, and the way back to the source.

use std::ops::Range;

use atodds_core::text::sentences;
use atodds_detect::wording;

/// Sentences that depend on each other stay together up to this many bytes.
const STATEMENT_BYTES: usize = 300;
const FRAGMENT_WORDS: usize = 3;
/// Nobody wraps a paragraph this narrow, so a shorter line ends where its author meant it to.
const NARROWEST_WRAP: usize = 56;

#[derive(Default)]
pub struct Inline {
    pub text: String,
    /// Where each piece starts in `text`, and where it stands in the source.
    pieces: Vec<(usize, Range<usize>)>,
    line_start: usize,
    /// How much of `text` is bold, and how much is in links.
    pub bold: usize,
    pub linked: usize,
}

pub struct Statement {
    pub text: String,
    pub source: Range<usize>,
    pub starts_line: bool,
}

impl Inline {
    pub fn push(&mut self, text: &str, source: Range<usize>) {
        self.pieces.push((self.text.len(), source));
        self.text.push_str(text);
    }

    /// Ends a line of the source. Plain lists of rules have one a line, with no bullets or stops.
    pub fn end_line(&mut self, next_line: &str) {
        let line = self
            .text
            .get(self.line_start..)
            .unwrap_or_default()
            .trim_end();
        let next = next_line.trim_start_matches([' ', '>', '\t']);
        let opens = next.starts_with(|c: char| c.is_uppercase() || !c.is_ascii())
            || (next.starts_with("**") && next.contains(':'));
        let is_finished = line.ends_with(['.', '!', '?'])
            || line.len() < NARROWEST_WRAP
            || !next.starts_with(char::is_alphabetic)
            || wording::opens_with_order(next);
        let goes_on = line.ends_with([',', ':', ';', '(']);
        self.text.push(if opens && is_finished && !goes_on {
            '\n'
        } else {
            ' '
        });
        self.line_start = self.text.len();
    }

    pub fn source(&self) -> Range<usize> {
        self.source_of(0..self.text.len())
    }

    fn source_of(&self, range: Range<usize>) -> Range<usize> {
        let locate = |at: usize, pieces_before: usize| {
            let piece = self.pieces.get(pieces_before.saturating_sub(1));
            piece.map_or(0, |(start, source)| {
                (source.start + at.saturating_sub(*start)).min(source.end)
            })
        };
        let before_start = self.pieces.partition_point(|(at, _)| *at <= range.start);
        let before_end = self.pieces.partition_point(|(at, _)| *at < range.end);
        let start = locate(range.start, before_start);
        let end = locate(range.end, before_end);
        start..end.max(start)
    }

    /// Splits the words into sentences, and joins those that make sense only together.
    pub fn statements(&self) -> Vec<Statement> {
        let offsets: Vec<usize> = self
            .text
            .char_indices()
            .map(|(at, _)| at)
            .chain([self.text.len()])
            .collect();
        let slice = |range: &Range<usize>| self.text.get(range.clone()).unwrap_or_default();
        let starts_line = |at: usize| slice(&(0..at)).trim_end_matches(' ').ends_with('\n');
        let is_fragment = |text: &str| {
            text.split_whitespace().count() <= FRAGMENT_WORDS && !wording::is_rule(text)
        };
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for span in sentences(&self.text) {
            let next = offsets[span.start]..offsets[span.end];
            let joins = |last: &&mut Range<usize>| {
                let is_short = is_fragment(slice(last)) || is_fragment(slice(&next));
                let joined_bytes = next.end - last.start;
                let is_exception = wording::states_exception(slice(&next));
                let continues =
                    wording::refers_back(slice(&next)) || (is_short && !starts_line(next.start));
                let is_in_brackets = slice(last).matches('(').count()
                    > slice(last).matches(')').count()
                    && slice(&(next.start..self.text.len())).contains(')');
                ((is_exception || is_in_brackets) && joined_bytes <= 3 * STATEMENT_BYTES)
                    || (continues && joined_bytes <= STATEMENT_BYTES)
            };
            match ranges.last_mut().filter(joins) {
                Some(last) => last.end = next.end,
                None => ranges.push(next),
            }
        }
        let statement = |range: Range<usize>| Statement {
            text: slice(&range)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
            starts_line: starts_line(range.start),
            source: self.source_of(range),
        };
        ranges.into_iter().map(statement).collect()
    }
}
