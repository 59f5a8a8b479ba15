//! Reads one JSON object from each line. A single array, or objects spread over lines, read the
//! same.

use std::collections::BTreeMap;

use atodds_core::{Error, Result, records::Claim};
use serde_json::{Deserializer, Map, Value, value::RawValue};

use super::{
    graph,
    renaming::{Names, TEXT, field},
    rows::Rows,
};

const EXAMPLE: &str = r#"each line is an object such as {"text": "We deploy on Fridays"}"#;

fn malformed(error: &serde_json::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    Error::invalid(format!("not valid JSON: {cause}")).hint(EXAMPLE)
}

pub fn object(json: &str) -> Result<Map<String, Value>> {
    match serde_json::from_str(json).map_err(|error| malformed(&error))? {
        Value::Object(fields) => Ok(fields),
        _ => Err(Error::invalid("not a JSON object").hint(EXAMPLE)),
    }
}

/// Takes the words of a claim that another store serves, and none of its authority or history. Lines
/// of instruction files are left out, since they come with the checkout.
fn exported_claim(record: &Map<String, Value>) -> Option<Map<String, Value>> {
    let claim: Claim = serde_json::from_value(record.get("claim")?.clone()).ok()?;
    let mut fields = record.get("claim")?.as_object()?.clone();
    fields.retain(|name, value| {
        ["text", "kind", "tags", "scope", "source", "expiresAt"].contains(&name.as_str())
            && !value.is_null()
    });
    fields.insert("observedAt".into(), claim.true_at().to_string().into());
    if claim.lasting_text.is_some() {
        fields.remove("expiresAt");
    }
    (claim.status.is_in_service() && !claim.is_line()).then_some(fields)
}

/// Returns the records in an array, or in the arrays of an object that only wraps them, as
/// `{"results": [...]}` does. They stay in the order of the text.
fn items_of<'a>(value: &'a RawValue, names: &Names) -> Vec<&'a RawValue> {
    let list = |value: &'a RawValue| serde_json::from_str::<Vec<&RawValue>>(value.get()).ok();
    if let Some(items) = list(value) {
        return items;
    }
    let parts: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).unwrap_or_default();
    let mut items: Vec<&RawValue> = parts
        .values()
        .filter_map(|part| list(part))
        .flatten()
        .collect();
    let is_record = |item: &RawValue| {
        object(item.get()).is_ok_and(|fields| {
            let mut text_names = names.text.iter().map(String::as_str).chain(TEXT);
            graph::sentences(&fields).is_some()
                || text_names
                    .any(|name| field(&fields, name).is_some_and(|(_, text)| text.is_string()))
        })
    };
    items.retain(|item| item.get().starts_with('{'));
    if items.is_empty() || is_record(value) {
        return vec![value];
    }
    // mem0 lists a graph's edges beside its memories, and they only repeat those.
    items
        .retain(|item| !object(item.get()).is_ok_and(|fields| fields.contains_key("relationship")));
    items.sort_by_key(|item| item.get().as_ptr().addr());
    items
}

pub(super) fn read(text: &str, rows: &mut Rows) -> Result<()> {
    // Values are slices of the text and come in order, so lines are counted once.
    let (mut counted_to, mut line) = (0, 1);
    let mut line_at = |offset: usize| {
        line += text.as_bytes()[counted_to..offset]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        counted_to = offset;
        line
    };
    let mut is_export = false;
    let mut stream = Deserializer::from_str(text).into_iter::<&RawValue>();
    loop {
        let rest = text
            .get(stream.byte_offset()..)
            .unwrap_or_default()
            .trim_start();
        let Some(value) = stream.next() else {
            return Ok(());
        };
        let value = value.map_err(|error| {
            // An unclosed object only fails on the next line, but the fault is on its own.
            let line = if rest.starts_with("{\"") {
                line_at(text.len() - rest.len())
            } else {
                error.line()
            };
            rows.error(line, malformed(&error))
        })?;
        // An export's own records are objects with one key, which must not be taken for wrappers.
        let items = if is_export {
            vec![value]
        } else {
            items_of(value, rows.names)
        };
        for item in items {
            let line = line_at(item.get().as_ptr().addr() - text.as_ptr().addr());
            let fields = object(item.get()).map_err(|error| rows.error(line, error))?;
            is_export |= fields
                .get("format")
                .is_some_and(|format| format == "atodds-export");
            if let Some(sentences) = graph::sentences(&fields) {
                sentences
                    .iter()
                    .try_for_each(|text| rows.add_text(line, text))?;
            } else if !is_export {
                rows.add(line, fields)?;
            } else if let Some(claim) = exported_claim(&fields) {
                rows.add(line, claim)?;
            }
        }
    }
}
