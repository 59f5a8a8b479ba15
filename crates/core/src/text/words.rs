//! Words for the rules, and terms for search.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{Span, is_invisible};

/// Longer runs are hashes or blobs, and their start identifies them.
const TERM_CHARS: usize = 48;
const KEPT_STEMS: usize = 7_000;

thread_local! {
    /// Stemming is most of the work of finding a text's terms.
    static STEMS: RefCell<HashMap<String, String, foldhash::fast::RandomState>> = RefCell::default();
}

/// A word, a number, a piece of inline code or a single symbol.
#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    /// Lower case, with straight apostrophes. Code keeps its case.
    pub text: String,
    pub span: Span,
    pub capitalised: bool,
    pub code: bool,
}

pub fn words(text: &str) -> Vec<Word> {
    let chars: Vec<char> = text.chars().map(straighten).collect();
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || is_combining_mark(c);
    let last_backtick = chars.iter().rposition(|&c| c == '`');
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(&first) = chars.get(at) {
        let start = at;
        at += 1;
        if first.is_whitespace() || is_invisible(first) {
            continue;
        }
        if first == '`' && last_backtick.is_some_and(|last| last > start) {
            let length = chars[at..].iter().take_while(|&&c| c != '`').count();
            let text = String::from_iter(&chars[at..at + length]);
            at += length + 1;
            found.push(Word {
                text,
                span: Span::new(start, at),
                capitalised: false,
                code: true,
            });
            continue;
        }
        while is_part(first) && at < chars.len() {
            let (before, after) = (chars[at - 1], chars.get(at + 1).copied().unwrap_or(' '));
            let digits = before.is_ascii_digit() && after.is_ascii_digit();
            let joins = match chars[at] {
                '\'' | '.' | '/' => is_part(after),
                ',' | ':' | '-' => digits,
                '+' | '#' => before.is_alphabetic() || before == '+',
                c => is_part(c),
            };
            if !joins {
                break;
            }
            at += 1;
        }
        let written = &chars[start..at];
        found.push(Word {
            text: written
                .iter()
                .copied()
                .nfkc()
                .flat_map(char::to_lowercase)
                .collect(),
            span: Span::new(start, at),
            capitalised: written.iter().any(|c| c.is_uppercase()),
            code: false,
        });
    }
    found
}

/// A curly quote as the straight one that it stands for.
pub fn straighten(c: char) -> char {
    match c {
        '’' | '‘' | 'ʼ' => '\'',
        '“' | '”' => '"',
        c => c,
    }
}

/// A flag or a camel-case name, which means something else in another case.
fn is_case_sensitive(token: &str) -> bool {
    let token = token.trim_start_matches(['(', '"', '\'']);
    token.starts_with('-')
        || (token.starts_with(char::is_lowercase) && token.contains(char::is_uppercase))
}

/// Equal for texts that differ only in spacing, quote style, a closing full stop, or the case
/// of ordinary words. It is the key by which a text is looked up, and too loose to merge by.
pub fn normalise(text: &str) -> String {
    let composed: String = text
        .nfc()
        .map(straighten)
        .filter(|&c| !is_invisible(c))
        .collect();
    let mut in_code = false;
    let fold = |token: &str| {
        let keeps_case = in_code || token.contains('`') || is_case_sensitive(token);
        in_code ^= token.matches('`').count() % 2 == 1;
        if keeps_case {
            token.to_owned()
        } else {
            token.to_lowercase()
        }
    };
    let spaced = composed
        .split_whitespace()
        .map(fold)
        .collect::<Vec<_>>()
        .join(" ");
    spaced
        .strip_suffix(['.', '!', '。'])
        .unwrap_or(&spaced)
        .to_owned()
}

/// Whether the text is about whoever says it.
pub fn speaks_of_self(text: &str) -> bool {
    let is_first_person =
        |word: &Word| ["i", "my", "me"].contains(&word.text.split('\'').next().unwrap_or_default());
    // The flag `-i` and the variable `i` are no one.
    let all = words(text);
    let is_flag =
        |at: usize| at > 0 && all[at - 1].text == "-" && all[at - 1].span.end == all[at].span.start;
    (0..all.len()).any(|at| is_first_person(&all[at]) && !all[at].code && !is_flag(at))
}

pub fn stem(word: &str) -> String {
    if word.len() > TERM_CHARS || !word.chars().all(|c| c.is_ascii_lowercase()) {
        return word.to_owned();
    }
    STEMS.with_borrow_mut(|stems| {
        if let Some(known) = stems.get(word) {
            return known.clone();
        }
        if stems.len() == KEPT_STEMS {
            stems.clear();
        }
        let stem = Stemmer::create(Algorithm::English).stem(word).into_owned();
        stems.entry(word.to_owned()).or_insert(stem).clone()
    })
}

#[rustfmt::skip]
pub fn is_function_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "always" | "am" | "an" | "and" | "any" | "are" | "as" | "at" | "be" | "been"
        | "but" | "by" | "can" | "could" | "d" | "did" | "do" | "does" | "don" | "for" | "from" |
        "had" | "has" | "have" | "he" | "her" | "his" | "how" | "i" | "if" | "in" | "into" | "is" |
        "it" | "its" | "ll" | "m" | "me" | "must" | "my" | "never" | "no" | "not" | "of" | "on" |
        "or" | "our" | "s" | "she" | "should" | "so" | "t" | "that" | "the" | "their" | "them" |
        "they" | "this" | "to" | "was" | "we" | "were" | "what" | "when" | "where" | "which" | "who"
        | "why" | "will" | "with" | "would" | "you" | "your" | "yours"
    )
}

/// What search indexes: stems without function words, and for scripts written without spaces,
/// each character and each pair of characters.
pub fn terms(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    // Folding is slow, and most texts need it for one dash or accent at most.
    for piece in text.split(' ') {
        if piece.is_ascii() {
            let runs = piece.split(|c: char| !c.is_ascii_alphanumeric());
            found.extend(runs.filter_map(ascii_term));
        } else {
            found.extend(folded_terms(piece));
        }
    }
    found
}

/// Returns the term of a run of ASCII letters and digits, if it has one.
pub(super) fn ascii_term(run: &str) -> Option<String> {
    let word = run.get(..TERM_CHARS).unwrap_or(run).to_ascii_lowercase();
    (!word.is_empty() && !is_function_word(&word)).then(|| stem(&word))
}

fn folded_terms(text: &str) -> Vec<String> {
    let folded: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let mut found = Vec::new();
    for run in folded.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)) {
        let chars: Vec<char> = run.chars().collect();
        for piece in chars.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b)) {
            if piece.first().is_some_and(|&c| is_unspaced(c)) {
                found.extend(
                    piece
                        .windows(1)
                        .chain(piece.windows(2))
                        .map(String::from_iter),
                );
            } else {
                let word: String = piece.iter().take(TERM_CHARS).collect();
                if !is_function_word(&word) {
                    found.push(stem(&word));
                }
            }
        }
    }
    found
}

/// Thai, Lao, Myanmar, Khmer, kana, Han, and Hangul, whose particles join their words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// A text's distinct terms.
#[derive(Debug, Clone, Default)]
pub struct TermSet(HashSet<String, foldhash::fast::RandomState>);

impl TermSet {
    pub fn of(text: &str) -> Self {
        Self(terms(text).into_iter().collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// How many terms both have.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }

    /// The share of the two texts' terms that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let shared = self.shared(other);
        shared as f32 / (self.count() + other.count() - shared).max(1) as f32
    }
}

/// Whether the text is about whoever says it, and not also about their team.
pub fn is_personal(text: &str) -> bool {
    let is_plural = |word: &Word| {
        ["we", "us", "our", "team"].contains(&word.text.split('\'').next().unwrap_or_default())
    };
    speaks_of_self(text) && !words(text).iter().any(is_plural)
}
