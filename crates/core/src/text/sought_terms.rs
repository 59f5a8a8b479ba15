//! Looks for a task's terms in many texts, without stemming every word of them.

use foldhash::HashSet;

use super::words::{ascii_term, terms};

/// Stemming changes no more than this many of a stem's last letters, and never its first.
const CHANGED_LETTERS: usize = 2;

pub struct SoughtTerms {
    terms: HashSet<String>,
    /// How a word must begin to have one of the terms as its stem, listed by first letter in lower case.
    beginnings: Vec<Vec<Vec<u8>>>,
    is_initial: [bool; 256],
}

impl SoughtTerms {
    pub fn of(task: &str) -> Self {
        let terms: HashSet<String> = terms(task).into_iter().collect();
        let mut beginnings = vec![Vec::new(); 256];
        for term in terms.iter().map(String::as_bytes) {
            let length = term.len().saturating_sub(CHANGED_LETTERS).max(1);
            if let Some(beginning) = term.get(..length) {
                beginnings[usize::from(beginning[0])].push(beginning.to_vec());
            }
        }
        let is_initial = std::array::from_fn(|byte| {
            !beginnings[usize::from((byte as u8).to_ascii_lowercase())].is_empty()
        });
        Self {
            terms,
            beginnings,
            is_initial,
        }
    }

    /// Returns the share of the terms that the texts have among them.
    pub fn share_in<'a>(&self, texts: impl Iterator<Item = &'a String>) -> f64 {
        let mut theirs = Vec::new();
        for text in texts {
            if text.is_ascii() {
                self.add_likely_terms(text, &mut theirs);
                continue;
            }
            for piece in text.split(' ') {
                if piece.is_ascii() {
                    self.add_likely_terms(piece, &mut theirs);
                } else {
                    theirs.extend(terms(piece));
                }
            }
        }
        let mut shared: Vec<&String> = theirs
            .iter()
            .filter_map(|term| self.terms.get(term))
            .collect();
        shared.sort_unstable();
        shared.dedup();
        shared.len() as f64 / self.terms.len().max(1) as f64
    }

    /// Adds the terms of those words of an ASCII text that begin as a sought one does.
    fn add_likely_terms(&self, text: &str, found: &mut Vec<String>) {
        let mut is_in_word = false;
        for (at, byte) in text.bytes().enumerate() {
            // Most words fail this one test, so the CPU seldom guesses it wrong.
            if !is_in_word & self.is_initial[usize::from(byte)] {
                let rest = text.get(at..).unwrap_or_default();
                let begins = |beginning: &Vec<u8>| {
                    let start = rest.as_bytes().get(..beginning.len());
                    start.is_some_and(|start| start.eq_ignore_ascii_case(beginning))
                };
                if self.beginnings[usize::from(byte.to_ascii_lowercase())]
                    .iter()
                    .any(begins)
                {
                    let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next();
                    found.extend(word.and_then(ascii_term));
                }
            }
            is_in_word = byte.is_ascii_alphanumeric();
        }
    }
}
