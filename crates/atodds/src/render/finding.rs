//! Shows findings as a compiler shows errors. Prose has long lines, so they wrap instead of being cut.

use std::ops::Range;

use atodds_api::wording::count;
use atodds_core::text::one_line;
use atodds_scan::{Document, Finding, Scanned, Side};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::style::{self, ALARM, CAUTION, GOOD, STRONG, faint, paint};

const WIDTH: usize = 92;
const MOST_SIDES: usize = 8;
const ONLY_REVIEW_FINDS: &str = "A scan finds only blunt conflicts. A rule that an example, a step or a template breaks, and two\n\
    conditions that can hold at once, take a strong model to find: see `atodds review`.";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub directives: usize,
    /// How many findings are left out because they are in the file of accepted ones.
    pub accepted: usize,
    /// How many findings are left out because the base revision has them too.
    pub in_base: usize,
    #[serde(skip)]
    pub is_review: bool,
}

pub fn report(
    scanned: &Scanned,
    with_suspects: bool,
    documents: &[Document],
    counts: Counts,
) -> String {
    let Scanned {
        findings, suspects, ..
    } = scanned;
    if documents.is_empty() {
        return "No instruction files here. Name a file to scan it, whatever it is called.".into();
    }
    let mut text = String::new();
    for found in findings {
        text += &finding(found, "", documents);
    }
    if with_suspects {
        for suspect in suspects {
            text += &finding(suspect, &paint(CAUTION, "suspect: "), documents);
        }
    }
    let found = match findings.len() {
        0 => paint(GOOD, "No findings"),
        number => paint(ALARM, count(number, "finding")),
    };
    text += &format!(
        "{found} in {} of {}",
        count(counts.directives, "directive"),
        count(documents.len(), "file")
    );
    for (number, what) in [
        (counts.accepted, "accepted"),
        (counts.in_base, "there before"),
    ] {
        if number > 0 {
            text += &format!("; {number} more {what}");
        }
    }
    text += ".\n";
    if !with_suspects && !suspects.is_empty() {
        text += &(faint(format!(
            "--suspects lists {}.",
            count(suspects.len(), "doubtful pair")
        )) + "\n");
    }
    if let Some(first) = findings.first() {
        text += &faint(format!(
            "To live with one: atodds scan --accept {} --reason \"...\"",
            first.id
        ));
        text += "\n";
    }
    if !counts.is_review {
        text += &faint(ONLY_REVIEW_FINDS);
    }
    text
}

fn finding(finding: &Finding, label: &str, documents: &[Document]) -> String {
    let mut text = format!(
        "{label}{} {}: {}  {}\n",
        style::impact(finding.impact),
        finding.kind,
        paint(STRONG, one_line(&finding.actionable_question)),
        style::id(&finding.id)
    );
    let shown = finding.rivals().map_or(MOST_SIDES, |rivals| rivals.len());
    for side in finding.sides.iter().take(shown) {
        let key = side
            .key
            .as_ref()
            .map(|key| format!(" ({key})"))
            .unwrap_or_default();
        text += &format!(
            "    {} {}\n",
            faint("-->"),
            one_line(&(side.place() + &key))
        );
        let document = documents
            .iter()
            .find(|document| Some(&document.path) == side.path.as_ref());
        text += &source(side, document);
    }
    let unshown = finding
        .sides
        .iter()
        .skip(shown)
        .map(|side| one_line(&side.place()))
        .collect::<Vec<_>>()
        .join(", ");
    if !unshown.is_empty() {
        text += &note("also", &unshown);
    }
    text += &note("why", finding.why.as_str());
    text += &note("advice", &finding.recommendation.reason);
    text + "\n"
}

fn note(name: &str, words: &str) -> String {
    format!(
        "      {} {}\n",
        faint(format!("= {name}:")),
        one_line(words)
    )
}

fn source(side: &Side, document: Option<&Document>) -> String {
    let document = match document {
        Some(document) if !side.source.is_empty() => document,
        _ => return rows(side.line, &side.text, 0..0),
    };
    let (mut text, mut start) = (String::new(), 0);
    for (number, line) in (1..)
        .zip(document.text.split('\n'))
        .take(side.end_line.unwrap_or(0))
    {
        if Some(number) >= side.line {
            text += &rows(
                Some(number),
                line,
                side.source.start.saturating_sub(start)..side.source.end.saturating_sub(start),
            );
        }
        start += line.len() + 1;
    }
    let own = document
        .directives
        .iter()
        .find(|directive| directive.source == side.source);
    if own.is_some_and(|directive| directive.has_lead_in) {
        text += &format!("      {} {}\n", faint("| read as:"), one_line(&side.text));
    }
    text
}

/// Wraps a line into rows. Each row comes with the carets that underline its words in `marked`.
fn wrap(line: &str, marked: &Range<usize>) -> Vec<(String, String)> {
    let (mut rows, mut at) = (vec![(String::new(), String::new())], 0);
    for word in line.split_inclusive(' ') {
        let is_marked = at < marked.end && at + word.trim_end().len() > marked.start && word != " ";
        at += word.len();
        let word = one_line(word);
        if rows
            .last()
            .is_some_and(|(row, _)| row.width() + word.width() > WIDTH && !row.is_empty())
        {
            rows.push(Default::default());
        }
        if let Some((row, carets)) = rows.last_mut() {
            let width = if at >= marked.end && is_marked {
                word.trim_end().width()
            } else {
                word.width()
            };
            let mark = if is_marked { "^" } else { " " };
            *carets += &mark.repeat(width);
            *row += &word;
        }
    }
    rows
}

/// Shows one line of source, with the words in `marked` underlined. Unmarked rows are left out.
fn rows(number: Option<usize>, line: &str, marked: Range<usize>) -> String {
    let mut rows = wrap(line, &marked);
    rows.retain(|(_, carets)| marked.is_empty() || carets.contains('^'));
    let mut gutter = number.map(|number| number.to_string());
    let show = |(row, carets): (String, String)| {
        let gutter = faint(format!("{:>5} |", gutter.take().unwrap_or_default()));
        let carets: String = carets.chars().take(row.trim_end().width()).collect();
        let underline = match carets.trim_end() {
            "" => String::new(),
            carets => format!("      {} {}\n", faint("|"), paint(ALARM, carets)),
        };
        format!("{gutter} {}\n{underline}", row.trim_end())
    };
    rows.into_iter().map(show).collect()
}
