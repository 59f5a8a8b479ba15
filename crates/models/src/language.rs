//! Tells whether a short text is English. Letter statistics alone misread terse technical
//! English, so they count only when the words themselves leave doubt.

use atodds_core::text::words;
use whatlang::Lang;

/// Common in English, and not words of the other large Latin-script languages.
#[rustfmt::skip]
const ENGLISH: [&str; 32] = [
    "the", "and", "are", "with", "that", "this", "not", "must", "should", "never", "always", "from",
    "our", "you", "your", "have", "when", "only", "every", "each", "don't", "they", "their", "which",
    "would", "can", "it", "does", "before", "after", "without", "any",
];
/// The reverse.
#[rustfmt::skip]
const OTHER: [&str; 62] = [
    "der", "das", "und", "ist", "nicht", "wir", "ein", "eine", "sind", "wird", "werden", "nie", "auf",
    "le", "la", "les", "est", "une", "nous", "pas", "du", "des", "et", "sont", "dans", "ne", "au", "el",
    "los", "las", "es", "una", "del", "que", "por", "para", "nunca", "se", "en", "de", "il", "di", "che",
    "gli", "sono", "uma", "em", "um", "da", "het", "een", "niet", "zijn", "op", "och", "att", "inte",
    "jest", "yang", "tidak", "bir", "ve",
];

pub fn is_english(text: &str, in_vocabulary: impl Fn(&str) -> bool) -> bool {
    let prose: Vec<_> = words(text)
        .into_iter()
        .filter(|it| !it.code && it.text.chars().all(|c| c.is_alphabetic() || c == '\''))
        .collect();
    let letters = || prose.iter().flat_map(|word| word.text.chars());
    let other_script =
        letters().filter(|&c| c > '\u{24f}' && !('\u{1e00}'..='\u{1eff}').contains(&c)).count();
    if other_script * 4 > letters().count() {
        return false;
    }

    // Names say nothing about the language around them.
    let common: Vec<&str> = prose
        .iter()
        .filter(|it| !it.capitalised || it.span.start == 0)
        .map(|it| it.text.as_str())
        .collect();
    let count = |test: &dyn Fn(&str) -> bool| common.iter().filter(|word| test(word)).count();
    let english = count(&|word| ENGLISH.contains(&word));
    let other = count(&|word| OTHER.contains(&word));
    let known = |word: &str| {
        let mut forms = ["", "s", "es", "ed", "d", "ing", "'s"]
            .iter()
            .filter_map(|ending| word.strip_suffix(ending));
        word.is_ascii() && forms.any(&in_vocabulary)
    };
    let unknown = count(&|word| !known(word));
    let in_doubt = if english > 0 {
        other > english && (other + unknown) * 2 > common.len()
    } else {
        other + unknown >= 2 && (other + unknown) * 2 >= common.len()
    };
    !in_doubt
        || whatlang::detect_lang(&common.join(" ")).is_none_or(|language| language == Lang::Eng)
}
