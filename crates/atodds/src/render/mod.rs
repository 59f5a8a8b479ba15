//! Text for people. Users' words pass through `one_line` or `quoted`, so that they cannot move
//! the cursor, set a colour or start a line of their own.

pub mod audit;
pub mod claim;
pub mod event;
pub mod finding;
pub mod receipt;
pub mod status;
pub mod style;
pub mod tension;

use atodds_core::{
    records::{By, Timestamp},
    text::one_line,
};

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn time(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

pub fn who(by: &By) -> String {
    format!("{} ({})", one_line(&by.name), if by.is_human() { "person" } else { "agent" })
}

pub fn more(cursor: Option<&str>) -> String {
    cursor
        .map(|cursor| style::faint(format!("There is more: add --cursor {cursor}")) + "\n")
        .unwrap_or_default()
}

pub fn indent(text: &str) -> String {
    text.lines()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") })
        .collect()
}

/// A setting's value, as a person types it.
pub fn setting(value: &serde_json::Value) -> String {
    match value.as_bool() {
        Some(on) => if on { "on" } else { "off" }.into(),
        None => value.as_u64().map_or_else(|| "never".into(), |number| number.to_string()),
    }
}
