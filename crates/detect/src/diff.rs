//! The difference between two facts, token by token. A real conflict is mostly one name, path or
//! clause in an otherwise similar line, so both the screen and the judge look at what differs.

use std::ops::Range;

use atodds_core::text::{Span, is_function_word, stem};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The judge is shown this many tokens at each end of a longer stretch.
const KEPT_AT_ENDS: usize = 4;
const LONGEST_WHOLE_STRETCH: usize = 10;
/// The clash is somewhere in what differs, so such a stretch is given this many times the room.
const ROOM_FOR_DIFFERENCES: usize = 3;
/// A pair of no more tokens than this is shown to the judge uncut.
const SHORT_PAIR_TOKENS: usize = 36;
const LONGEST_MARK_TOKENS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// An article, preposition or other word of grammar, or a bare symbol.
    Grammar,
    Word,
    /// A capitalised word inside a sentence.
    Name,
    Number,
    /// A path, flag or identifier, or anything in backticks.
    Code,
}

/// A token is what stands between two spaces.
#[derive(Debug, Clone)]
pub struct Token {
    pub written: String,
    /// What is compared: a word's stem, or code as it is written, without the punctuation round it.
    pub key: String,
    pub shape: Shape,
    /// Where the part that the key is made from is in the text.
    pub span: Span,
}

pub fn tokens(text: &str) -> Vec<Token> {
    let chars: Vec<char> = text.chars().collect();
    let (mut tokens, mut start, mut in_code) = (Vec::<Token>::new(), 0, false);
    for run in chars.split(|c| c.is_whitespace()) {
        if !run.is_empty() {
            let opens = tokens
                .last()
                .is_none_or(|last| last.written.ends_with([':', '.', '-', '—']));
            tokens.push(Token::new(run, start, in_code || run.contains(&'`'), opens));
            in_code ^= run.iter().filter(|&&c| c == '`').count() % 2 == 1;
        }
        start += run.len() + 1;
    }
    tokens
}

impl Token {
    fn new(run: &[char], start: usize, in_code: bool, opens_sentence: bool) -> Self {
        let first = run
            .iter()
            .take_while(|c| "`\"'“‘([{*_".contains(**c))
            .count();
        let closing = run[first..]
            .iter()
            .rev()
            .take_while(|c| "`\"'”’)]}*_.,;:!?".contains(**c));
        let end = run.len() - closing.count();
        let (first, end) = if first < end {
            (first, end)
        } else {
            (0, run.len())
        };
        let core = String::from_iter(&run[first..end]);
        let lower = core.to_lowercase();
        let unsigned = core.trim_start_matches(['v', '~', '#', '$', '€', '£', '<', '>', '=', '^']);
        let is_identifier = core.contains(['/', '_', '.', '=', '('])
            || core.starts_with("--")
            || (core.starts_with(char::is_lowercase) && core != lower);
        let shape = if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            Shape::Number
        } else if !core.contains(char::is_alphanumeric) || (!in_code && is_function_word(&lower)) {
            Shape::Grammar
        } else if in_code || is_identifier {
            Shape::Code
        } else if core != lower && !opens_sentence {
            Shape::Name
        } else {
            Shape::Word
        };
        let key = if matches!(shape, Shape::Code | Shape::Number) {
            core
        } else {
            stem(&lower)
        };
        let span = Span::new(start + first, start + end);
        Self {
            written: String::from_iter(run),
            key,
            shape,
            span,
        }
    }
}

/// A run of tokens from each text. The two runs are the same, or one replaces the other. One may be
/// empty.
pub struct Stretch {
    pub is_same: bool,
    pub older: Range<usize>,
    pub newer: Range<usize>,
}

pub struct Diff<'a> {
    pub older: &'a [Token],
    pub newer: &'a [Token],
    pub stretches: Vec<Stretch>,
}

impl<'a> Diff<'a> {
    pub fn new(older: &'a [Token], newer: &'a [Token]) -> Self {
        let keys = |tokens: &'a [Token]| Vec::from_iter(tokens.iter().map(|token| &token.key));
        let steps = capture_diff_slices(Algorithm::Myers, &keys(older), &keys(newer));
        let mut stretches: Vec<Stretch> = Vec::new();
        let (mut older_end, mut newer_end) = (0, 0);
        for step in steps {
            let own_older = older_end..older_end + step.old_range().len();
            let own_newer = newer_end..newer_end + step.new_range().len();
            (older_end, newer_end) = (own_older.end, own_newer.end);
            let is_same = step.tag() == DiffTag::Equal;
            match stretches.last_mut().filter(|last| last.is_same == is_same) {
                Some(last) => (last.older.end, last.newer.end) = (older_end, newer_end),
                None => stretches.push(Stretch {
                    is_same,
                    older: own_older,
                    newer: own_newer,
                }),
            }
        }
        Self {
            older,
            newer,
            stretches,
        }
    }

    /// How many tokens the two have in common, in order.
    pub fn common(&self) -> usize {
        self.stretches
            .iter()
            .filter(|stretch| stretch.is_same)
            .map(|same| same.older.len())
            .sum()
    }

    /// The places where one text has something, and the other something else.
    pub fn replacements(&self) -> impl Iterator<Item = (&'a [Token], &'a [Token], &Stretch)> {
        let replaced = self.stretches.iter().filter(|stretch| {
            !stretch.is_same && !stretch.older.is_empty() && !stretch.newer.is_empty()
        });
        replaced.map(|stretch| {
            (
                &self.older[stretch.older.clone()],
                &self.newer[stretch.newer.clone()],
                stretch,
            )
        })
    }

    fn is_edit(&self) -> bool {
        self.common() * 2 >= self.older.len().min(self.newer.len()) && self.common() >= 2
    }

    /// The words to mark, if the texts differ by one short replacement.
    pub fn sole_replacement(&self) -> Option<(Span, Span)> {
        let [(older, newer, _)] = self.replacements().collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_short = older.len().max(newer.len()) <= LONGEST_MARK_TOKENS.min(self.common());
        // A mark that opened or closed inside a code span would quote half of it.
        let is_balanced = |tokens: &[Token]| {
            let inner = tokens
                .iter()
                .map(|token| token.written.matches('`').count());
            tokens.len() == 1 || inner.sum::<usize>() == 0
        };
        if !self.is_edit() || !is_short || !is_balanced(older) || !is_balanced(newer) {
            return None;
        }
        let span = |tokens: &[Token]| Span::covering(tokens.iter().map(|token| token.span));
        span(older).zip(span(newer))
    }

    /// The two texts as the judge reads them. Where one is an edit of the other, the differences
    /// are bracketed and long stretches lose their middle: "Run « npm » test".
    pub fn for_judge(&self) -> [String; 2] {
        let is_edit = self.is_edit();
        let is_long = self.older.len() + self.newer.len() > SHORT_PAIR_TOKENS;
        let side = |tokens: &[Token], range: fn(&Stretch) -> Range<usize>| {
            let mut pieces = Vec::new();
            for stretch in self
                .stretches
                .iter()
                .filter(|stretch| !range(stretch).is_empty())
            {
                let mut words: Vec<&str> = tokens[range(stretch)]
                    .iter()
                    .map(|token| token.written.as_str())
                    .collect();
                let room = if stretch.is_same {
                    1
                } else {
                    ROOM_FOR_DIFFERENCES
                };
                if is_long && words.len() > LONGEST_WHOLE_STRETCH * room {
                    let kept = KEPT_AT_ENDS * room;
                    words.splice(kept..words.len() - kept, ["~"]);
                }
                // A mark that touches a word would make the tokenizer cut that word into odd pieces.
                let text = words.join(" ").replace('`', "");
                pieces.push(if is_edit && !stretch.is_same {
                    format!("« {text} »")
                } else {
                    text
                });
            }
            pieces.join(" ")
        };
        [
            side(self.older, |stretch| stretch.older.clone()),
            side(self.newer, |stretch| stretch.newer.clone()),
        ]
    }
}
