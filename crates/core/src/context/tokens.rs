//! A token estimate that errs high. Loading a real vocabulary would outlast the whole command.

use crate::text::is_function_word;

#[derive(PartialEq, Clone, Copy)]
enum Class {
    Lower,
    Upper,
    Digit,
    Space,
    Other,
}

/// A table spares the CPU several guesses at each byte.
const CLASSES: [Class; 256] = {
    let (mut classes, mut byte) = ([Class::Other; 256], 0);
    while byte < 128_u8 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' => Class::Lower,
            b'A'..=b'Z' => Class::Upper,
            b'0'..=b'9' => Class::Digit,
            b' ' => Class::Space,
            _ => Class::Other,
        };
        byte += 1;
    }
    classes
};

fn class(byte: u8) -> Class {
    CLASSES[usize::from(byte)]
}

#[rustfmt::skip]
fn is_english_word(word: &[u8]) -> bool {
    matches!(word,
        b"and" | b"are" | b"at" | b"by" | b"for" | b"from" | b"has" | b"is" | b"must" | b"never" | b"not"
        | b"of" | b"the" | b"to" | b"use" | b"with"
    )
}

pub fn estimate_tokens(text: &str) -> usize {
    let line_tokens = |line: &str| tokens_of(line, is_english(line));
    text.split_inclusive('\n').map(line_tokens).sum()
}

/// Whether the text takes more than `limit` tokens in any line that quotes it. Only its start is read,
/// so a text that is just too long may pass.
pub fn is_surely_over(text: &str, limit: usize) -> bool {
    // A line spells these in ways that may take fewer tokens.
    if text.len() <= limit || text.contains(['\t', '\r']) {
        return false;
    }
    let start = text.get(..text.floor_char_boundary(limit.saturating_mul(4)));
    // The cut may leave a part of a word that costs more than the whole.
    tokens_of(start.unwrap_or_default(), true) > limit + 1
}

/// Vocabularies hold English words whole, and cut other languages finer.
fn is_english(line: &str) -> bool {
    line.as_bytes()
        .split(|&byte| byte == b' ')
        .any(is_english_word)
}

fn tokens_of(line: &str, is_english: bool) -> usize {
    let (mut tokens, mut start) = (0, 0);
    let mut run_class = line.bytes().next().map_or(Class::Other, class);
    for (at, next) in line.bytes().map(class).enumerate() {
        // A capital starts the word that follows it.
        if next != run_class && (run_class, next) != (Class::Upper, Class::Lower) {
            tokens += run_tokens(&line.as_bytes()[start..at], run_class, is_english);
            start = at;
        }
        run_class = next;
    }
    tokens + run_tokens(&line.as_bytes()[start..], run_class, is_english)
}

/// `class` is that of the run's last byte.
fn run_tokens(run: &[u8], class: Class, is_english: bool) -> usize {
    match class {
        // One space rides on the next word.
        Class::Space => run.len() / 2,
        // Most words are settled by this, which is quicker than looking them up.
        Class::Lower if run.len() <= 4 && is_english => 1,
        Class::Lower if is_common(run) => 1,
        Class::Lower if run.len() <= 14 && is_english => run.len().div_ceil(4),
        Class::Lower if run.len() <= 14 => (run.len() * 3).div_ceil(8),
        Class::Lower | Class::Upper => (run.len() * 2).div_ceil(3),
        Class::Digit => run.len().div_ceil(3) + 1,
        // Each byte is a token, but for the first of a character that has several.
        Class::Other => run.iter().filter(|&&byte| byte < 0xc0).count(),
    }
}

fn is_common(word: &[u8]) -> bool {
    // No function word is longer than this.
    let mut room = [0; 6];
    let Some(lower) = room.get_mut(..word.len()) else {
        return false;
    };
    for (lower, letter) in lower.iter_mut().zip(word) {
        *lower = letter.to_ascii_lowercase();
    }
    str::from_utf8(lower).is_ok_and(is_function_word)
}
