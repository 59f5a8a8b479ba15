//! Finds the end date that a text gives itself. In doubt it finds none, since a rule that lapses
//! unasked is worse than one that stays until a person retires it.
//!
//! ```text
//! Do not merge until 10 June.      ends with that day
//! Rosa is away until Friday.       ends with the Friday after it was said
//! We used npm until May 2024.      is history, and stays true
//! ```

use atodds_core::{
    records::Timestamp,
    text::{Span, words},
};
use jiff::{ToSpan, civil::Date, tz::TimeZone};

use crate::{
    facts,
    remainder::{self, Loss},
};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const NUMBERS: [&str; 10] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];
/// With one of these, the fact comes round again, or also says what follows its end.
const OUTLASTING: [&str; 13] = [
    "every",
    "each",
    "always",
    "usually",
    "weekly",
    "monthly",
    "yearly",
    "annually",
    "then",
    "after",
    "afterwards",
    "thereafter",
    "when",
];
const PAST: [&str; 10] = [
    "was", "were", "had", "did", "didn't", "wasn't", "weren't", "ran", "kept", "went",
];
/// After one of these, a word that ends in "ed" is about the present.
const PRESENT: [&str; 11] = [
    "is", "are", "be", "am", "isn't", "aren't", "stay", "stays", "remain", "remains", "keep",
];
/// A day with no year that is further off than this may as well be the one that has just passed.
const MOST_DAYS_AHEAD: i32 = 270;

pub struct End {
    pub at: Timestamp,
    /// The text's other facts, which do not end.
    pub lasting_text: Option<String>,
}

/// A day ends in UTC, since a store does not know where its speakers are.
pub fn end_in(text: &str, said_at: Timestamp) -> Option<End> {
    let lower = text.to_lowercase();
    if !["until", "till", "through", "the next"]
        .iter()
        .any(|word| lower.contains(word))
    {
        return None;
    }
    let today = said_at.to_zoned_datetime(TimeZone::UTC).date();
    let all = facts::split(text);
    let dated: Vec<(Span, Date)> = all
        .iter()
        .filter_map(|fact| Some((fact.span, last_day_of(&fact.text, today)?)))
        .collect();
    let last_day = dated.first()?.1;
    let losses: Vec<Loss> = dated
        .iter()
        .map(|(span, _)| Loss {
            fact: Some(*span),
            winner: "",
        })
        .collect();
    let rest = remainder::of(text, &losses);
    let is_whole = dated.len() == all.len();
    // A fact that leans on the dated one could be served neither with it nor alone.
    if dated.iter().any(|(_, day)| *day != last_day) || (!is_whole && rest.text.is_none()) {
        return None;
    }
    Some(End {
        at: end_of(last_day)?,
        lasting_text: rest.text.filter(|_| !is_whole),
    })
}

/// Reads an end as a person gives it: a time, a day such as "Friday" or "10 June", or "2 weeks".
pub fn parse_end(typed: &str, now: Timestamp) -> Option<Timestamp> {
    let exact = ["", "Z"]
        .iter()
        .find_map(|zone| format!("{}{zone}", typed.trim()).parse().ok());
    let (all, today) = (
        plain_words(typed),
        now.to_zoned_datetime(TimeZone::UTC).date(),
    );
    let all: Vec<&str> = all.iter().map(String::as_str).collect();
    let day = || day_at_start(&all, today).or_else(|| after_span(&all, today));
    exact.or_else(|| end_of(day().filter(|(_, length)| *length == all.len())?.0))
}

/// Whether the text cannot be understood without knowing when it was said.
pub fn leans_on_its_date(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_period = |word: &str| {
        ["week", "weekend", "month", "quarter", "year", "sprint"].contains(&word)
            || WEEKDAYS.contains(&word)
    };
    let mut before = "";
    lower.split_whitespace().any(|word| {
        let word = word.trim_matches(['.', ',', ';', ':', '!', '?', '(', ')']);
        match (std::mem::replace(&mut before, word), word) {
            (_, "today" | "tonight" | "tomorrow" | "yesterday") => true,
            ("this" | "next" | "last", word) => is_period(word),
            ("until" | "till", word) => {
                WEEKDAYS.contains(&word) || is_month(word) || word.starts_with(char::is_numeric)
            }
            (before, "ago") => !before.is_empty(),
            _ => false,
        }
    })
}

fn plain_words(text: &str) -> Vec<String> {
    let prose = words(text)
        .into_iter()
        .filter(|word| !word.code && word.text.contains(char::is_alphanumeric));
    prose.map(|word| word.text).collect()
}

fn end_of(day: Date) -> Option<Timestamp> {
    Some(
        day.tomorrow()
            .ok()?
            .to_zoned_datetime(TimeZone::UTC)
            .ok()?
            .timestamp(),
    )
}

fn last_day_of(fact: &str, today: Date) -> Option<Date> {
    let all = plain_words(fact);
    let all: Vec<&str> = all.iter().map(String::as_str).collect();
    let weekdays = all
        .iter()
        .filter(|word| WEEKDAYS.contains(&word.trim_end_matches('s')));
    if all.iter().any(|word| OUTLASTING.contains(word)) || weekdays.count() > 1 {
        return None;
    }
    (0..all.len()).find_map(|at| {
        let (day, _) = match &all[at..] {
            ["until" | "till" | "through", rest @ ..] => day_at_start(rest, today)?,
            ["for", "the", "next", rest @ ..] => after_span(rest, today)?,
            _ => return None,
        };
        (day >= today || !is_in_past_tense(&all[..at])).then_some(day)
    })
}

fn is_in_past_tense(words: &[&str]) -> bool {
    let is_present = |before: &[&str]| before.iter().any(|word| PRESENT.contains(word));
    let is_past = |at: usize| {
        let has_ending = words[at].ends_with("ed") && !words[at].ends_with("eed");
        // What follows "the" describes a noun, as in "the shared runner".
        let is_adjective = at > 0 && ["the", "a", "any", "no"].contains(&words[at - 1]);
        PAST.contains(&words[at]) || (has_ending && !is_adjective && !is_present(&words[..at]))
    };
    (0..words.len()).any(is_past)
}

fn is_month(word: &str) -> bool {
    word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word))
}

fn day_number(word: &str) -> Option<u8> {
    let digits = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|end| word.strip_suffix(end))
        .unwrap_or(word);
    digits.parse().ok().filter(|day| (1..=31).contains(day))
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse::<u16>().is_ok_and(|year| year >= 1970)
}

fn read(phrase: &str, today: Date) -> Option<Date> {
    let base = today.to_zoned_datetime(TimeZone::UTC).ok()?;
    Some(
        parse_datetime::parse_datetime_at_date(base, phrase)
            .ok()?
            .as_zoned()?
            .date(),
    )
}

/// Returns the day that the words start with, and how many of them name it. Only forms with one
/// reading are taken, which "03/04", "next Friday" and "March" are not.
fn day_at_start(words: &[&str], today: Date) -> Option<(Date, usize)> {
    let (day, month, rest) = match *words {
        ["the", ..] => return skipping(1, words, today),
        ["end", "of", month, year, ..] if is_month(month) && is_year(year) => {
            return skipping(2, words, today);
        }
        [weekday, ..] if WEEKDAYS.contains(&weekday) => {
            let coming = || Some((read(weekday, today).filter(|day| *day != today)?, 1));
            return skipping(1, words, today).or_else(coming);
        }
        [word @ ("today" | "tomorrow"), ..] => return Some((read(word, today)?, 1)),
        [iso, ..] if iso.len() == 10 && iso.contains('-') => return Some((iso.parse().ok()?, 1)),
        [month, year, ..] if is_month(month) && is_year(year) => {
            return Some((
                read(&format!("1 {month} {year}"), today)?.last_of_month(),
                2,
            ));
        }
        [day, "of", month, ref rest @ ..] if is_month(month) => (day_number(day)?, month, rest),
        [day, month, ref rest @ ..] if is_month(month) => (day_number(day)?, month, rest),
        [month, day, ref rest @ ..] if is_month(month) => (day_number(day)?, month, rest),
        _ => return None,
    };
    let length = words.len() - rest.len();
    if let Some(year) = rest.first().filter(|word| is_year(word)) {
        return Some((read(&format!("{day} {month} {year}"), today)?, length + 1));
    }
    let years = [today.year(), today.year().saturating_add(1)];
    let mut days = years
        .iter()
        .filter_map(|year| read(&format!("{day} {month} {year}"), today));
    let next = days.find(|day| *day >= today)?;
    ((next - today).get_days() <= MOST_DAYS_AHEAD).then_some((next, length))
}

fn skipping(count: usize, words: &[&str], today: Date) -> Option<(Date, usize)> {
    // No date has more words, and a text that repeats "the" must not be followed without end.
    let rest = words.get(count..words.len().min(8))?;
    day_at_start(rest, today).map(|(day, length)| (day, length + count))
}

/// Reads "two days" or "3 weeks", from today.
fn after_span(words: &[&str], today: Date) -> Option<(Date, usize)> {
    let [count, unit, ..] = *words else {
        return None;
    };
    let spelled = NUMBERS
        .iter()
        .position(|number| *number == count)
        .map(|at| at as i16 + 1);
    let count = spelled
        .or_else(|| count.parse().ok())
        .filter(|count| (1..1_000).contains(count))?;
    let span = match unit.trim_end_matches('s') {
        "day" => count.days(),
        "week" => count.weeks(),
        "month" => count.months(),
        _ => return None,
    };
    Some((today.checked_add(span).ok()?, 2))
}
