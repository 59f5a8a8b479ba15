//! Reads a reply, and keeps only the conflicts that the packet's own text bears out.

use atodds_core::{
    Error, Result, limits,
    records::{Check, Evidence, Impact, TensionType},
    secrets,
    text::{Span, excerpt},
};
use serde_json::Value;

use super::{Item, quotes};

const MOST_CONFLICTS: usize = 200;
const MOST_OTHER_PLACES: usize = 8;
/// Looking for the answer in a longer text would take too long.
const LONGEST_REPLY: usize = 1 << 20;
const LIKELY_SCORE: f64 = 0.5;

/// What a reader found in one packet.
#[derive(Debug, Default)]
pub struct Reading {
    pub conflicts: Vec<Conflict>,
    /// For each conflict that was not taken, why.
    pub voided: Vec<String>,
}

#[derive(Debug)]
pub struct Conflict {
    /// The sides are in the order of the packet's items.
    pub sides: [Quoted; 2],
    /// Other places that take one of the sides, and so need mending too.
    pub also: Vec<Quoted>,
    /// A conflict that the reader is not sure of is only a suspect.
    pub is_sure: bool,
    pub why: Option<String>,
    pub question: Option<String>,
    pub kind: Option<TensionType>,
    pub impact: Option<Impact>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quoted {
    /// The index of the item in its packet.
    pub item: usize,
    pub span: Span,
}

impl Conflict {
    /// The evidence for a reader's finding, with no places marked in the texts.
    pub fn evidence(is_sure: bool, why: Option<&str>) -> Evidence {
        Evidence {
            score: if is_sure { 1.0 } else { LIKELY_SCORE },
            reason: why.map(str::to_owned),
            ..Evidence::certain(Check::Reader)
        }
    }
}

/// Returns the list under `field` in a model's answer.
///
/// Models put their reasoning first, wrap JSON in fences and talk after it, so the last object with
/// the field counts.
pub(super) fn list_in(reply: &str, field: &str) -> Option<Vec<Value>> {
    if reply.len() > LONGEST_REPLY {
        return None;
    }
    // What a model thought before it answered may hold a draft, or the prompt's example.
    match reply.trim_start().strip_prefix("<think>") {
        Some(thinking) => list_in_text(thinking.split_once("</think>")?.1, field),
        None => list_in_text(reply, field),
    }
}

/// An agent's program may wrap the model's answer in an object of its own.
fn list_in_object(object: &Value, field: &str) -> Option<Vec<Value>> {
    if let Some(list) = object.get(field) {
        return list.as_array().cloned();
    }
    let mut wrappers = ["structured_output", "result", "response"].iter();
    wrappers.find_map(|wrapper| match object.get(wrapper)? {
        Value::String(answer) => list_in(answer, field),
        inner => list_in_object(inner, field),
    })
}

fn list_in_text(text: &str, field: &str) -> Option<Vec<Value>> {
    let (mut rest, mut last) = (text, None);
    while let Some(start) = rest.find('{') {
        rest = rest.get(start..)?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let length = match values.next() {
            Some(Ok(object)) => {
                last = list_in_object(&object, field).or(last);
                values.byte_offset()
            }
            // The answer was cut off, so an earlier draft must not pass for it.
            Some(Err(error)) if error.is_eof() && rest.contains(field) => return None,
            _ => 1,
        };
        rest = rest.get(length..)?;
    }
    last
}

pub(super) fn malformed(reply: &str, field: &str) -> String {
    format!(
        "the reply is malformed, with no whole JSON object that lists `{field}`: {}",
        excerpt(reply.trim())
    )
}

impl Reading {
    /// Fails only if the reply as a whole cannot be read. A faulty conflict is voided alone.
    pub fn of(reply: &str, items: &[Item]) -> Result<Self> {
        let listed = list_in(reply, "conflicts")
            .ok_or_else(|| Error::invalid(malformed(reply, "conflicts")))?;
        limits::check_count("conflicts", listed.len(), MOST_CONFLICTS)?;
        let mut reading = Self::default();
        for (number, entry) in (1..).zip(&listed) {
            match conflict(entry, items) {
                Ok(conflict) => reading.conflicts.push(conflict),
                Err(cause) => reading.voided.push(format!("conflict {number} {cause}")),
            }
        }
        Ok(reading)
    }
}

fn conflict(entry: &Value, items: &[Item]) -> std::result::Result<Conflict, String> {
    let mut sides = [quoted(&entry["a"], items)?, quoted(&entry["b"], items)?];
    sides.sort_by_key(|side| (side.item, side.span.start));
    let [a, b] = sides;
    if a.item == b.item && (items[a.item].claim.is_some() || b.span.start < a.span.end) {
        return Err("has the same text on both sides".into());
    }
    let name = |field: &str| entry[field].as_str().map(|name| name.trim().to_lowercase());
    // The conflict stands on its two sides, so a faulty quote among the rest is only left out.
    let others = entry["also"].as_array().into_iter().flatten();
    let also = others.filter_map(|place| quoted(place, items).ok());
    Ok(Conflict {
        sides,
        also: also.take(MOST_OTHER_PLACES).collect(),
        is_sure: name("confidence").is_some_and(|name| name == "sure"),
        why: own_words(&entry["why"]),
        question: own_words(&entry["question"]),
        kind: name("type").and_then(|name| name.parse().ok()),
        impact: name("impact").and_then(|name| name.parse().ok()),
    })
}

fn quoted(side: &Value, items: &[Item]) -> std::result::Result<Quoted, String> {
    let (Some(id), Some(quote)) = (side["id"].as_str(), side["quote"].as_str()) else {
        return Err("lacks an `id` or a `quote` in `a` or `b`".into());
    };
    let Some(item) = items.iter().position(|item| item.id == id.trim()) else {
        return Err(format!("names {}, which is not in the packet", excerpt(id)));
    };
    match quotes::find(quote, &items[item].text) {
        Some(span) => Ok(Quoted { item, span }),
        None => Err(format!(
            "quotes {}, which is not in {}",
            excerpt(quote),
            items[item].id
        )),
    }
}

/// Returns a reader's reason or question on one line, if it is fit to keep. Without it, the conflict
/// is worded as any other.
fn own_words(field: &Value) -> Option<String> {
    let words: Vec<&str> = field.as_str()?.split_whitespace().collect();
    let text = words.join(" ");
    secrets::screen("why", &text, limits::LINE_CHARS).ok()?;
    Some(text)
}
