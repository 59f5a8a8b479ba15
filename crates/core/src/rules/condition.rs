//! Proves, where it can, that two conditions never hold together.

use super::{
    polarity,
    reading::{Atom, Force, Reading},
};

/// Within a group, each entry rules out the others. Words in one entry are synonyms.
const ALTERNATIVES: [&[&[&str]]; 4] = [
    &[&["production", "prod"], &["staging"], &["development", "dev", "local", "locally"]],
    &[&["weekday", "weekdays"], &["weekend", "weekends"]],
    &[&["windows"], &["linux"], &["macos"]],
    &[&["ios"], &["android"]],
];
const CONNECTIVES: [&str; 6] = ["when", "whenever", "if", "while", "during", "once"];

pub fn conditions_exclude(one: &str, other: &str) -> bool {
    let (a, b) = (read(one), read(other));
    if a.has_word(&["or", "unless", "except"]) && a.amounts().next().is_none()
        || b.has_word(&["or", "unless", "except"]) && b.amounts().next().is_none()
    {
        return false;
    }
    polarity::clash(&a, &b).is_some() || amounts_exclude(&a, &b) || name_alternatives(&a, &b)
}

/// Without its connective, a condition reads as a statement.
fn read(condition: &str) -> Reading {
    let rest = condition
        .trim()
        .split_once(' ')
        .filter(|(first, _)| CONNECTIVES.contains(&first.to_lowercase().as_str()));
    Reading::new(rest.map_or(condition, |(_, rest)| rest))
}

fn amounts_exclude(a: &Reading, b: &Reading) -> bool {
    let excludes = |(x, y): (&super::reading::Part, &super::reading::Part)| match (&x.atom, &y.atom)
    {
        (Atom::Amount(x), Atom::Amount(y)) => x.excludes(y),
        _ => false,
    };
    a.affirms()
        && b.affirms()
        && a.stems().eq(b.stems())
        && !a.has_word(&["or"])
        && a.parts.iter().zip(&b.parts).any(excludes)
}

fn name_alternatives(a: &Reading, b: &Reading) -> bool {
    let plain = a.force == Force::Plain && b.force == Force::Plain;
    plain
        && ALTERNATIVES.iter().any(|group| {
            let named = |reading: &Reading| {
                group.iter().map(|words| reading.has_word(words)).collect::<Vec<_>>()
            };
            let (in_a, in_b) = (named(a), named(b));
            in_a.contains(&true)
                && in_b.contains(&true)
                && !in_a.iter().zip(&in_b).any(|(a, b)| *a && *b)
        })
}
