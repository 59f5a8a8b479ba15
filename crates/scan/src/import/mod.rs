//! Reads files of claims as people save them. A file is accepted whole, or refused with its line.

pub mod auto_memory;
pub mod dates;
mod fields;
mod graph;
mod json_lines;
mod list;
mod renaming;
mod rows;
mod table;

use std::collections::BTreeSet;

use atodds_core::{
    Error, Result, named_enum,
    records::{Draft, Row, field_key},
    text::excerpt,
};
use rows::{Rows, is_fence};

use crate::files::decode;

pub use fields::draft_from;
pub use json_lines::object;
pub use renaming::Names;
pub use rows::Parsed;

named_enum!(
    pub enum Format {
        #[serde(rename = "jsonl")]
        #[strum(serialize = "jsonl")]
        JsonLines,
        Csv,
        List,
    }
);

/// A row of a directive table.
#[derive(Debug)]
pub(crate) struct KeyedRow {
    pub line: usize,
    pub key: Option<String>,
    pub draft: Draft,
}

impl Format {
    /// Guesses the format from the file's ending or, failing that, from how the text starts.
    fn guess(name: &str, text: &str, names: &Names) -> Self {
        let start = text.trim_start();
        let opens_object = start
            .strip_prefix('[')
            .unwrap_or(start)
            .trim_start()
            .starts_with('{');
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        match ending.as_str() {
            "jsonl" | "ndjson" | "json" => Self::JsonLines,
            "csv" | "tsv" => Self::Csv,
            _ if opens_object => Self::JsonLines,
            _ if table::has_header(text, names) => Self::Csv,
            _ => Self::List,
        }
    }
}

/// Text pasted from a chat often comes inside one code block. Line numbers stay as they were.
fn without_outer_fence(text: String) -> String {
    let mut lines = text.trim().lines();
    let is_wrapped = lines.next().is_some_and(is_fence)
        && lines.next_back().is_some_and(is_fence)
        && !lines.any(is_fence);
    if !is_wrapped {
        return text;
    }
    text.lines()
        .map(|line| if is_fence(line) { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn parse(name: &str, bytes: &[u8], format: Option<Format>) -> Result<Parsed> {
    parse_named(name, bytes, format, &Names::default())
}

/// Reads a file whose fields the user has named.
pub fn parse_named(
    name: &str,
    bytes: &[u8],
    format: Option<Format>,
    names: &Names,
) -> Result<Parsed> {
    let Rows {
        mut parsed,
        ignored_fields,
        ..
    } = read(name, bytes, format, names).map_err(|error| error.at(name))?;
    if let Some(date) = &names.date
        && parsed
            .rows
            .iter()
            .all(|row| row.draft.observed_at.is_none())
    {
        return Err(Error::invalid(format!("no row has a date in {}", excerpt(date))).at(name));
    }
    parsed
        .warnings
        .extend(ignored_fields_warning(name, &ignored_fields));
    Ok(parsed)
}

/// Returns the rows of a directive table, and warnings about what was left out. An error names the
/// line, and not the file.
pub(crate) fn parse_keyed(name: &str, bytes: &[u8]) -> Result<(Vec<KeyedRow>, Vec<String>)> {
    let names = Names::default();
    let Rows {
        mut parsed,
        keys,
        mut ignored_fields,
        ..
    } = read(name, bytes, None, &names)?;
    ignored_fields.retain(|field| field_key(field) != "key");
    parsed
        .warnings
        .extend(ignored_fields_warning(name, &ignored_fields));
    let keyed = |(row, (line, key)): (Row, _)| KeyedRow {
        line,
        key,
        draft: row.draft,
    };
    Ok((
        parsed.rows.into_iter().zip(keys).map(keyed).collect(),
        parsed.warnings,
    ))
}

fn read<'a>(
    name: &'a str,
    bytes: &[u8],
    format: Option<Format>,
    names: &'a Names,
) -> Result<Rows<'a>> {
    let text = without_outer_fence(decode(bytes)?);
    let mut rows = Rows {
        name,
        names,
        parsed: Parsed::default(),
        keys: Vec::new(),
        ignored_fields: BTreeSet::new(),
    };
    if !text.trim().is_empty() {
        match format.unwrap_or_else(|| Format::guess(name, &text, names)) {
            Format::JsonLines => json_lines::read(&text, &mut rows)?,
            Format::Csv => table::read(&text, &mut rows)?,
            Format::List => list::read(&text, &mut rows)?,
        }
    }
    if rows.parsed.rows.is_empty() {
        return Err(Error::invalid("it holds no claims")
            .hint("give one claim a line, a CSV file with a `text` column, or JSON Lines"));
    }
    Ok(rows)
}

pub fn ignored_fields_warning(name: &str, fields: &BTreeSet<String>) -> Option<String> {
    let shown: Vec<String> = fields.iter().take(12).map(|field| excerpt(field)).collect();
    (!shown.is_empty()).then(|| {
        format!(
            "{name}: ignored what is not a field of a claim: {}",
            shown.join(", ")
        )
    })
}
