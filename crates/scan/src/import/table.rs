//! Reads CSV as spreadsheets write it: any common separator, title rows, and cells in local
//! spellings.

use atodds_core::{Error, Result, records::field_key, scope::split_globs, text::excerpt};
use serde_json::{Map, Value};

use super::{
    renaming::{Names, OWN_TEXT_NAMES, TEXT},
    rows::Rows,
};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
const TOTALS: [&str; 4] = ["total", "totals", "grandtotal", "sum"];
const ROWS_ABOVE_HEADER: usize = 20;

struct Header {
    separator: u8,
    /// How many lines come before it.
    skipped: usize,
    names: Vec<String>,
    text_column: usize,
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}

/// Other tools' names for the text, such as `fact` and `memory`, are also values of a claim's fields
/// and titles of lists. They count only in a row of several short names.
fn text_column(names: &[String], given: &Names) -> Option<usize> {
    let find = |wanted: &str| names.iter().position(|name| field_key(name) == wanted);
    if let Some(name) = &given.text {
        return find(&field_key(name));
    }
    let is_like_header = names.len() > 1
        && names
            .iter()
            .all(|name| name.split_whitespace().count() <= 2);
    let usable = if is_like_header {
        TEXT.len()
    } else {
        OWN_TEXT_NAMES
    };
    TEXT.into_iter().take(usable).find_map(find)
}

fn find_header(text: &str, given: &Names) -> Option<Header> {
    text.lines()
        .take(ROWS_ABOVE_HEADER)
        .enumerate()
        .find_map(|(skipped, line)| {
            let split = |separator| {
                let cells = reader(line, separator).into_records().next()?.ok()?;
                let names: Vec<String> = cells
                    .iter()
                    .map(|cell| cell.trim_matches('"').to_owned())
                    .collect();
                let text_column = text_column(&names, given)?;
                Some(Header {
                    separator,
                    skipped,
                    names,
                    text_column,
                })
            };
            SEPARATORS
                .into_iter()
                .rev()
                .filter_map(split)
                .max_by_key(|header| header.names.len())
        })
}

/// The test is strict, because a plain list may well have a line that says "Claim".
pub(super) fn has_header(text: &str, given: &Names) -> bool {
    find_header(text, given).is_some_and(|header| {
        header.names.len() > 1 && header.names.iter().all(|name| name.len() < 24)
    })
}

pub(super) fn read(text: &str, rows: &mut Rows) -> Result<()> {
    let header = find_header(text, rows.names).ok_or_else(|| {
        Error::invalid(format!(
            "none of the first {ROWS_ABOVE_HEADER} lines is a header with a `{}` column", rows.names.text.as_deref().unwrap_or("text")
        ))
        .hint(
            "name the column of claims with --text-field, or pass --format list to read each line as a claim",
        )
    })?;
    for (number, line) in (1..).zip(text.lines()).take(header.skipped) {
        if line.contains(char::is_alphanumeric) && !line.starts_with("sep=") {
            rows.skip(number, "a line above the header");
        }
    }
    check_columns(&header).map_err(|error| rows.error(header.skipped + 1, error))?;

    let body = text
        .splitn(header.skipped + 1, '\n')
        .last()
        .unwrap_or_default();
    let mut reader = reader(body, header.separator);
    let (mut record, mut first) = (csv::StringRecord::new(), None);
    let (mut start, mut lines_before) = (0, header.skipped);
    while reader
        .read_record(&mut record)
        .map_err(|error| rows.error(lines_before + 1, Error::invalid(error)))?
    {
        let end = reader.position().byte() as usize;
        let raw = body.get(start..end).unwrap_or_default();
        let line = lines_before + 1 + raw.chars().take_while(|&c| c == '\n').count();
        (start, lines_before) = (end, lines_before + raw.matches('\n').count());
        let is_header = *first.get_or_insert_with(|| record.clone()) == record;
        if is_header || record.iter().all(str::is_empty) {
            continue;
        }
        if record
            .get(header.text_column)
            .is_some_and(|text| TOTALS.contains(&field_key(text).as_str()))
        {
            rows.skip(line, "a row of totals");
            continue;
        }
        let fields = check_quotes(raw, header.separator).and_then(|()| fields(&header, &record));
        let fields = fields.map_err(|error| rows.error(line, error))?;
        rows.add(line, fields)?;
    }
    Ok(())
}

fn check_columns(header: &Header) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for key in header.names.iter().map(|name| field_key(name)) {
        if !key.is_empty() && !seen.insert(key.clone()) {
            return Err(Error::invalid(format!(
                "there are two columns named {}",
                excerpt(&key)
            )));
        }
    }
    Ok(())
}

/// Refuses faulty quoting, on which the CSV reader would silently drop quotes or take the rest of
/// the file as one cell.
fn check_quotes(raw: &str, separator: u8) -> Result<()> {
    let mut bytes = raw.trim_matches('\n').bytes().peekable();
    let (mut quoted, mut at_start, mut after_space) = (false, true, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' if quoted && bytes.next_if_eq(&b'"').is_some() => {}
            b'"' if quoted => {
                while bytes.next_if_eq(&b' ').is_some() {}
                quoted = bytes.peek().is_some_and(|&next| next != separator);
                if quoted {
                    break;
                }
            }
            b'"' if at_start && after_space => {
                return Err(Error::invalid(
                    "there is a space between a separator and a quoted cell",
                )
                .hint("remove the space, so that the quotes are read as quotes"));
            }
            b'"' if at_start => quoted = true,
            _ => {}
        }
        after_space = byte == b' ';
        at_start = !quoted && (byte == separator || (at_start && after_space));
    }
    if quoted {
        return Err(Error::invalid("a quoted cell is not closed where it ends")
            .hint("close the quote, and double any quote inside the cell"));
    }
    Ok(())
}

fn fields(header: &Header, record: &csv::StringRecord) -> Result<Map<String, Value>> {
    if record
        .iter()
        .skip(header.names.len())
        .any(|cell| !cell.is_empty())
    {
        return Err(Error::invalid(format!(
            "the row has {} cells, and the header has {}",
            record.len(),
            header.names.len()
        ))
        .hint("put quotes round any text that holds the separator"));
    }
    let text_name = &header.names[header.text_column];
    let mut fields = Map::from_iter([(text_name.clone(), Value::from(""))]);
    for (name, cell) in header
        .names
        .iter()
        .zip(record)
        .filter(|(_, cell)| !cell.is_empty())
    {
        let key = if name == text_name {
            "text".to_owned()
        } else {
            field_key(name)
        };
        fields.insert(name.clone(), value(&key, cell));
    }
    Ok(fields)
}

/// A cell that is not of its column's type stays text, which the draft then refuses by name.
fn value(key: &str, cell: &str) -> Value {
    let lower = cell.to_lowercase();
    match (key, lower.as_str()) {
        ("text", _) => cell.into(),
        (_, "n/a" | "na" | "#n/a" | "null" | "none" | "nan" | "-") => Value::Null,
        ("tags", _) => cell
            .split([',', ';', '|'])
            .map(str::trim)
            .filter(|tag| !tag.is_empty())
            .collect(),
        ("paths", _) => {
            let globs = cell.split([';', '|', '\n']).flat_map(split_globs);
            globs
                .map(str::trim)
                .filter(|glob| !glob.is_empty())
                .collect()
        }
        ("loadbearing" | "relayed", "true" | "yes" | "y" | "1" | "x") => true.into(),
        ("loadbearing" | "relayed", "false" | "no" | "n" | "0") => false.into(),
        ("confidence" | "strength" | "importance" | "priority", _) => match number(key, cell) {
            Some(number) => number.into(),
            None => cell.into(),
        },
        _ => cell.into(),
    }
}

/// Reads a numeric cell. A confidence may be a percentage.
fn number(key: &str, cell: &str) -> Option<f64> {
    let (digits, is_percent) = match cell.strip_suffix('%') {
        Some(digits) if key == "confidence" => (digits, true),
        _ => (cell, false),
    };
    // No field reaches a thousand, so a comma is a decimal comma.
    let number: f64 = digits.trim().replace(',', ".").parse().ok()?;
    if !number.is_finite() {
        return None;
    }
    Some(if is_percent { number / 100.0 } else { number })
}
