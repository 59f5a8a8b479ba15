//! A next step in the words of the pages.

use atodds_core::{Error, NextStep};

/// The API's names that errors quote, each with what the pages call it.
const NAMES: [(&str, &str); 16] = [
    ("reason", "the reason"),
    ("text", "the claim"),
    ("pattern", "the lesson"),
    ("merged", "replacing both"),
    ("outcome", "a choice"),
    ("actionableQuestion", "the question"),
    ("expiresIn", "the token's lifetime"),
    ("project", "a project's name"),
    ("name", "the name"),
    ("operator", "whom an agent works for"),
    ("url", "the URL"),
    ("search", "the search"),
    ("source", "the source"),
    ("tags", "the tags"),
    ("scope", "the scope"),
    ("budget", "the budget"),
];

pub fn in_page_words(message: &str) -> String {
    let rename = |message: String, (name, label): &(&str, &str)| {
        message.replace(&format!("`{name}`"), label)
    };
    NAMES.iter().fold(message.to_owned(), rename)
}

/// Advice that names a flag or a field is for other callers.
pub fn advice(error: &Error) -> Option<String> {
    let advice = in_page_words(&error.hint.as_ref()?.in_words(on_page)?);
    let is_for_pages = !advice.contains('`') || advice.contains("`atodds ");
    is_for_pages.then_some(advice)
}

/// Returns None where the page already shows what to do, or where its reader can do nothing.
fn on_page(step: &NextStep) -> Option<String> {
    let words = match step {
        NextStep::Resolve(id) => return Some(format!("settle {id} first, under Tensions")),
        NextStep::Explain(id) => return Some(format!("the page of {id} shows what became of it")),
        NextStep::Reopen(_) => "to rule again, reopen it first",
        NextStep::AddOwner => "make another person an owner first",
        NextStep::CreateToken => "an owner can make a token under Admin",
        NextStep::ListActors => "an owner can see the actors and their roles under Admin",
        NextStep::ListTensions => {
            "it may have been deleted; Tensions, with the status All, lists all that there are"
        }
        NextStep::FindClaim => "search for it under Claims",
        NextStep::WriteAgain => "to bring it back, add it again under Claims",
        _ => return None,
    };
    Some(words.to_owned())
}
