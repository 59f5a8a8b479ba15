//! Reads the dates that other tools write. One that has two readings, such as 03/04/2026, is not read.

use atodds_core::{Error, Result, records::Timestamp, text::excerpt};
use atodds_detect::expiry::parse_end;
use serde_json::Value;

/// Numbers from here on are milliseconds. As seconds they would be thousands of years away.
const MILLISECONDS_FROM: f64 = 1e11;
/// A smaller number is a year, an id or a spreadsheet's count of days.
const SECONDS_FROM: f64 = 1e8;

const WITH_MONTH_NAME: [&str; 5] = ["%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"];

/// A time with no zone is in UTC, and a bare day stands for its start.
pub fn time(value: &Value) -> Option<Timestamp> {
    let text = value.as_str().unwrap_or_default().trim();
    if let Some(number) = value.as_f64().or_else(|| text.parse().ok()) {
        let milliseconds = if number >= MILLISECONDS_FROM {
            number
        } else {
            number * 1e3
        };
        return Timestamp::from_millisecond(milliseconds as i64)
            .ok()
            .filter(|_| number >= SECONDS_FROM);
    }
    let iso = with_dashes(text);
    let in_words =
        |form: &&str| Timestamp::strptime(format!("{form} %H %z"), format!("{text} 00 +0000")).ok();
    let exact = ["", "Z", "T00:00Z"]
        .iter()
        .find_map(|end| format!("{iso}{end}").parse().ok());
    exact.or_else(|| WITH_MONTH_NAME.iter().find_map(in_words))
}

/// With the year first, a date that has slashes has only one reading.
fn with_dashes(text: &str) -> String {
    if text.find('/') == Some(4) {
        text.replacen('/', "-", 2)
    } else {
        text.to_owned()
    }
}

/// A bare day stands for its end, and may be in words.
pub fn end(value: &Value) -> Option<Timestamp> {
    let in_words = value
        .as_str()
        .and_then(|text| parse_end(&with_dashes(text.trim()), Timestamp::now()));
    in_words.or_else(|| time(value))
}

/// Reads a time that a person or a model has typed as `name`.
pub fn typed_time(name: &str, typed: &str) -> Result<Timestamp> {
    time(&typed.into()).ok_or_else(|| {
        unreadable(name, typed).hint("give a day such as 2026-03-01, or a time with its zone")
    })
}

pub fn typed_end(name: &str, typed: &str) -> Result<Timestamp> {
    end(&typed.into()).ok_or_else(|| {
        unreadable(name, typed)
            .hint("give a day such as 2027-03-01, Friday or 10 June, or a span such as 2 weeks")
    })
}

fn unreadable(name: &str, typed: &str) -> Error {
    Error::invalid(format!(
        "`{name}` is {}, which does not plainly name one day",
        excerpt(typed)
    ))
}
