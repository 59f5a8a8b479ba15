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

fn class(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' => Class::Lower,
        b'A'..=b'Z' => Class::Upper,
        b'0'..=b'9' => Class::Digit,
        b' ' => Class::Space,
        _ => Class::Other,
    }
}

pub fn estimate_tokens(text: &str) -> usize {
    // A capital starts the word that follows it.
    let same_run = |&a: &u8, &b: &u8| {
        class(a) == class(b) || (class(a), class(b)) == (Class::Upper, Class::Lower)
    };
    text.as_bytes().chunk_by(same_run).map(run_tokens).sum()
}

fn run_tokens(run: &[u8]) -> usize {
    let run_text = String::from_utf8_lossy(run);
    match run.last().copied().map(class) {
        None => 0,
        // One space rides on the next word.
        Some(Class::Space) => run.len() / 2,
        Some(Class::Lower) if is_function_word(&run_text.to_ascii_lowercase()) => 1,
        Some(Class::Lower) if run.len() <= 12 => run.len().div_ceil(3),
        Some(Class::Lower | Class::Upper) => (run.len() * 2).div_ceil(3),
        Some(Class::Digit) => run.len().div_ceil(3) + 1,
        Some(Class::Other) => run_text.chars().map(|c| c.len_utf8().saturating_sub(1).max(1)).sum(),
    }
}
