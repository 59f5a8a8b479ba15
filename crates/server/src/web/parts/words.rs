//! Shows a claim's words, with code set as code and with what sets it apart from another claim marked.

use std::time::Duration;

use atodds_core::{
    records::Evidence,
    text::{Span, is_invisible},
};
use maud::{Markup, html};
use similar::{ChangeTag, TextDiff};

/// In a list, a longer text is cut, and its own page has it whole.
pub const LISTED_CHARS: usize = 280;
/// A claim is cut to this where a sentence names it.
pub const NAMING_CHARS: usize = 120;
/// Between two texts that are less alike, nearly every word would be marked.
const LEAST_ALIKE: f32 = 0.5;
const DIFF_TIMEOUT: Duration = Duration::from_millis(20);

/// Shows a user's words. Characters that would hide or reorder text are spelled out.
pub fn text(words: &str) -> Markup {
    let is_unseen = |c: char| is_invisible(c) || (c.is_control() && !matches!(c, '\n' | '\t'));
    let mut shown = String::new();
    for c in words.chars() {
        if is_unseen(c) {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    html! { (shown) }
}

#[derive(Clone, Copy)]
struct Letter {
    symbol: char,
    is_code: bool,
    is_marked: bool,
    /// It is a backtick that opens or closes code.
    is_hidden: bool,
}

#[derive(Clone)]
pub struct Words(Vec<Letter>);

impl Words {
    pub fn of(words: &str) -> Self {
        let plain = |symbol| Letter {
            symbol,
            is_code: false,
            is_marked: false,
            is_hidden: false,
        };
        let mut letters: Vec<Letter> = words.chars().map(plain).collect();
        for line in letters.split_mut(|letter| letter.symbol == '\n') {
            let ticks: Vec<usize> = (0..line.len())
                .filter(|&at| line[at].symbol == '`')
                .collect();
            for &[open, close] in ticks
                .as_chunks()
                .0
                .iter()
                .filter(|[open, close]| open + 1 < *close)
            {
                line[open..=close]
                    .iter_mut()
                    .for_each(|letter| letter.is_code = true);
                (line[open].is_hidden, line[close].is_hidden) = (true, true);
            }
        }
        Self(letters)
    }

    /// Marks the words in which two texts differ. If they are short or have little in common, it
    /// marks what the check found.
    pub fn pair(texts: [&str; 2], evidence: Option<&Evidence>) -> [Self; 2] {
        let found = evidence.map_or([None; 2], Evidence::marks);
        let is_plain = found.iter().all(Option::is_some)
            && texts.iter().all(|text| text.len() <= NAMING_CHARS);
        let differing = if is_plain { None } else { differences(texts) };
        let spans = differing.unwrap_or_else(|| found.map(Vec::from_iter));
        [0, 1].map(|side| {
            let mut words = Self::of(texts[side]);
            for span in &spans[side] {
                let letters = words.0.iter_mut().take(span.end).skip(span.start);
                letters.for_each(|letter| letter.is_marked = true);
            }
            words
        })
    }

    pub fn whole(&self) -> Markup {
        render(&self.0)
    }

    /// Shows at most this many characters: the start and, if that does not reach it, the first mark.
    pub fn cut(&self, most: usize) -> Markup {
        let all = &self.0;
        let first_mark = all
            .iter()
            .position(|letter| letter.is_marked && !letter.symbol.is_whitespace())
            .unwrap_or(0);
        let (head, lead) = (most / 4, most / 4);
        html! {
            bdi {
                @if all.len() <= most { (render(all)) }
                @else if first_mark < most * 3 / 4 { (render(&all[..self.word_end(most)])) "…" }
                @else {
                    @let start = self.word_end(first_mark - lead);
                    @let end = self.word_end(start + most - head).max(first_mark);
                    (render(&all[..self.word_end(head)])) " …" (render(&all[start..end]))
                    @if end < all.len() { "…" }
                }
            }
        }
    }

    /// Moves a cut back to the end of a word, if one is near.
    fn word_end(&self, at: usize) -> usize {
        if at >= self.0.len() {
            return self.0.len();
        }
        let mut near = (at.saturating_sub(15)..=at).rev();
        near.find(|&at| self.0[at].symbol.is_whitespace())
            .unwrap_or(at)
    }
}

pub fn short(words: &str) -> Markup {
    Words::of(words).cut(LISTED_CHARS)
}

/// Returns where each text has words that the other lacks.
fn differences([a, b]: [&str; 2]) -> Option<[Vec<Span>; 2]> {
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_words(a, b);
    let (mut spans, mut at, mut shared) = ([Vec::new(), Vec::new()], [0, 0], 0);
    for change in diff.iter_all_changes() {
        let length = change.value().chars().count();
        let side = match change.tag() {
            ChangeTag::Delete => 0,
            ChangeTag::Insert => 1,
            ChangeTag::Equal => {
                // Spaces are alike in any two texts.
                shared += change.value().trim().len();
                at = at.map(|at| at + length);
                continue;
            }
        };
        // Words that only a space parts get one mark.
        let joined = spans[side].pop_if(|last: &mut Span| last.end + 1 == at[side]);
        spans[side].push(Span::new(
            joined.map_or(at[side], |last| last.start),
            at[side] + length,
        ));
        at[side] += length;
    }
    let size: usize = [a, b]
        .iter()
        .flat_map(|text| text.split_whitespace())
        .map(str::len)
        .sum();
    (2.0 * shared as f32 >= LEAST_ALIKE * size as f32).then_some(spans)
}

fn render(letters: &[Letter]) -> Markup {
    let marked = |run: &[Letter]| {
        html! {
            @for piece in run.chunk_by(|a, b| a.is_marked == b.is_marked) {
                @let shown: String = piece.iter().filter(|letter| !letter.is_hidden).map(|letter| letter.symbol).collect();
                @if piece[0].is_marked && !shown.trim().is_empty() { mark { (text(&shown)) } }
                @else { (text(&shown)) }
            }
        }
    };
    html! {
        @for run in letters.chunk_by(|a, b| a.is_code == b.is_code) {
            @if run[0].is_code { code { (marked(run)) } } @else { (marked(run)) }
        }
    }
}
