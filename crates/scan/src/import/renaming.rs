//! Gives other tools' fields the names that a claim has.

use atodds_core::{Error, Result, records::field_key, text::excerpt};
use serde_json::{Map, Value};

use super::dates;

/// In each list the earlier name goes first.
pub const TEXT: [&str; 7] = [
    "text",
    "claim",
    "statement",
    "claimtext",
    "memory",
    "fact",
    "content",
];
/// This many of `TEXT` are our own, and the rest are other tools'.
pub const OWN_TEXT_NAMES: usize = 4;
const OBSERVED: [&str; 5] = [
    "observedat",
    "validat",
    "validfrom",
    "updatedat",
    "createdat",
];
const EXPIRES: [&str; 6] = [
    "expiresat",
    "until",
    "validuntil",
    "invalidat",
    "expirationdate",
    "expiredat",
];

/// The fields that the user has named. A name with dots leads into nested objects.
#[derive(Debug, Clone, Default)]
pub struct Names {
    pub text: Option<String>,
    pub date: Option<String>,
}

/// Returns the value of the field that has this name, however it is spelled.
pub fn field<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<(&'a String, &'a Value)> {
    let wanted = field_key(name);
    let own = fields.iter().find(|(known, _)| field_key(known) == wanted);
    own.or_else(|| {
        let (outer, inner) = name.split_once('.')?;
        field(field(fields, outer)?.1.as_object()?, inner)
    })
}

pub fn renamed(mut fields: Map<String, Value>, names: &Names) -> Result<Map<String, Value>> {
    match &names.text {
        Some(name) => {
            if !rename(&mut fields, name, "text") {
                return Err(Error::invalid(format!(
                    "there is no field {}",
                    excerpt(name)
                )));
            }
        }
        None => guess(&mut fields, &TEXT, |_| true),
    }
    match &names.date {
        Some(name) => drop(rename(&mut fields, name, OBSERVED[0])),
        None => guess(&mut fields, &OBSERVED, |value| dates::time(value).is_some()),
    }
    // An end that is passed over would be served for ever, so one that looks like a date must be read or refused.
    guess(&mut fields, &EXPIRES, |value| {
        value.to_string().contains(char::is_numeric) || dates::end(value).is_some()
    });
    Ok(fields)
}

/// Returns whether there was such a field.
fn rename(fields: &mut Map<String, Value>, from: &str, to: &str) -> bool {
    let Some(value) = field(fields, from).map(|(_, value)| value.clone()) else {
        return false;
    };
    let from = field_key(from);
    fields.retain(|name, _| ![from.as_str(), to].contains(&field_key(name).as_str()));
    fields.insert(to.to_owned(), value);
    true
}

/// Renames the first of `names` that is of use, unless the claim's own name for it is there. One
/// that is of no use is left, to be reported as ignored.
fn guess(fields: &mut Map<String, Value>, names: &[&str], is_of_use: fn(&Value) -> bool) {
    if field(fields, names[0]).is_some_and(|(_, value)| !value.is_null()) {
        return;
    }
    let usable = |name: &&&str| field(fields, name).is_some_and(|(_, value)| is_of_use(value));
    if let Some(name) = names.iter().find(usable) {
        rename(fields, name, names[0]);
    }
}
