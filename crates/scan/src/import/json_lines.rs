//! Reads one JSON object from each line. A single array, or objects spread over lines, read the
//! same.

use atodds_core::{Error, Result, records::Claim};
use serde_json::{Deserializer, Map, Value, value::RawValue};

use super::rows::Rows;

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
        ["text", "kind", "tags", "scope", "source"].contains(&name.as_str()) && !value.is_null()
    });
    (claim.status.is_in_service() && !claim.is_line()).then_some(fields)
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
        let items =
            serde_json::from_str::<Vec<&RawValue>>(value.get()).unwrap_or_else(|_| vec![value]);
        for item in items {
            let line = line_at(item.get().as_ptr().addr() - text.as_ptr().addr());
            let fields = object(item.get()).map_err(|error| rows.error(line, error))?;
            is_export |= fields
                .get("format")
                .is_some_and(|format| format == "atodds-export");
            if !is_export {
                rows.add(line, fields)?;
            } else if let Some(claim) = exported_claim(&fields) {
                rows.add(line, claim)?;
            }
        }
    }
}
