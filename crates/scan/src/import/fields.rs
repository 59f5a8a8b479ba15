//! Reads a row's fields into a draft, under the spellings that people and other tools use.

use atodds_core::{
    Error, Result,
    records::{DERIVED_FIELDS, Draft, GivenStrength, Timestamp, field_key},
    text::excerpt,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    dates,
    renaming::{Names, renamed},
};

/// Reads and validates a JSON object. Also returns the names of the fields that it ignored.
pub fn draft_from(fields: Map<String, Value>) -> Result<(Draft, Vec<String>)> {
    draft_named(fields, &Names::default())
}

pub(super) fn draft_named(
    fields: Map<String, Value>,
    names: &Names,
) -> Result<(Draft, Vec<String>)> {
    let fields = renamed(fields, names)?;
    let mut draft = Draft::default();
    let mut strength = GivenStrength::default();
    let mut ignored = Vec::new();
    let mut has_text = false;
    for (name, value) in fields {
        let key = field_key(&name);
        if let Some(derived) = DERIVED_FIELDS.iter().find(|field| field_key(field) == key) {
            return Err(Error::invalid(format!(
                "`{derived}` cannot be set: atodds derives it from the credential and the record"
            )));
        }
        has_text |= key == "text";
        if !value.is_null() && !set(&mut draft, &mut strength, &key, &name, value)? {
            ignored.push(name);
        }
    }
    if !has_text {
        return Err(Error::invalid("there is no `text` field")
            .hint("name the field that holds the words with --text-field"));
    }
    draft.strength = strength.read()?;
    draft.validate()?;
    Ok((draft, ignored))
}

/// Returns false for a field that a claim does not have.
fn set(
    draft: &mut Draft,
    strength: &mut GivenStrength,
    key: &str,
    name: &str,
    value: Value,
) -> Result<bool> {
    let named = |error: Error| error.at(format!("`{name}`"));
    match key {
        "text" => draft.text = typed(name, value, "text")?,
        "tags" => draft.tags = typed(name, value, "a list of texts")?,
        "kind" => {
            let text: String = typed(name, value, "text")?;
            draft.kind = Some(text.parse().map_err(named)?);
        }
        "layer" => {
            let text: String = typed(name, value, "text")?;
            draft.layer = Some(text.parse().map_err(named)?);
        }
        "strength" => strength.strength = Some(number(name, value)?),
        "importance" => strength.importance = Some(number(name, value)?),
        "priority" => strength.priority = Some(number(name, value)?),
        "scope" => draft.scope = typed(name, value, r#"{"paths": [...], "when": "..."}"#)?,
        "paths" => draft.scope.paths = typed(name, value, "a list of texts")?,
        "when" => draft.scope.when = typed(name, value, "text")?,
        "confidence" => draft.confidence = Some(number(name, value)?),
        "loadbearing" => draft.load_bearing = typed(name, value, "true or false")?,
        "source" => draft.source = typed(name, value, "text")?,
        "relayed" => draft.relayed = typed(name, value, "true or false")?,
        "allowsecret" => draft.allow_secret = typed(name, value, "true or false")?,
        "expiresat" | "until" => draft.expires_at = date(name, &value, dates::end)?,
        "observedat" => draft.observed_at = date(name, &value, dates::time)?,
        "supersedes" => draft.supersedes = typed(name, value, "a claim id such as c-1")?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn date(
    name: &str,
    value: &Value,
    read: fn(&Value) -> Option<Timestamp>,
) -> Result<Option<Timestamp>> {
    match read(value) {
        None if value != "" => Err(mistyped(name, value, "a date such as 2026-03-01")),
        time => Ok(time),
    }
}

/// Many tools write their numbers in quotes.
fn number(name: &str, value: Value) -> Result<f64> {
    let quoted = value.as_str().and_then(|text| text.trim().parse().ok());
    quoted.map_or_else(|| typed(name, value, "a number"), Ok)
}

fn typed<T: DeserializeOwned>(name: &str, value: Value, expected: &str) -> Result<T> {
    T::deserialize(&value).map_err(|_| mistyped(name, &value, expected))
}

fn mistyped(name: &str, value: &Value, expected: &str) -> Error {
    let found = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    Error::invalid(format!(
        "`{name}` must be {expected}, not {}",
        excerpt(&found)
    ))
}
