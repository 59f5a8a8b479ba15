//! Writes a claim into an instruction file, so that hosts load it and git carries it to teammates.

use std::path::Path;

use atodds_core::{Error, Result, records::Claim};

use crate::{
    Document, Loading,
    files::{TextFile, read_plain, resolve_within},
};

const HEADING: &str = "## Team decisions";
/// The first of these that a project has takes the line. The first is made if it has none.
const USUAL_FILES: [&str; 5] = [
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
];

pub fn usual_file(root: &Path) -> &'static str {
    let existing = USUAL_FILES
        .into_iter()
        .find(|name| root.join(name).is_file());
    existing.unwrap_or(USUAL_FILES[0])
}

/// Words a claim for a file, with its scope.
pub fn line_for(claim: &Claim) -> String {
    let mut parts = Vec::new();
    if !claim.scope.paths.is_empty() {
        parts.push(format!("in `{}`", claim.scope.paths.join("`, `")));
    }
    parts.extend(claim.scope.when.iter().map(|when| format!("when {when}")));
    if parts.is_empty() {
        as_plain_text(&claim.text)
    } else {
        as_plain_text(&format!("Only {}: {}", parts.join(", "), claim.text))
    }
}

/// Puts the text on one line, where it can open no comment, heading or fence, and import no file.
pub(crate) fn as_plain_text(text: &str) -> String {
    let mut in_code = false;
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        // A backtick that is never closed makes no code span.
        let is_code = in_code && text.matches('`').count().is_multiple_of(2);
        words.push(match word.split_once('@') {
            Some((before, _))
                if !is_code && !before.contains(|c: char| c.is_alphanumeric() || c == '`') =>
            {
                format!("`{}`", word.replace('`', ""))
            }
            _ => word.to_owned(),
        });
        in_code ^= word.matches('`').count() % 2 == 1;
    }
    let line = words.join(" ").replace("<!--", "<!‑‑");
    if line.starts_with(['#', '>', '<']) || line.starts_with("```") || line.starts_with("~~~") {
        format!("\\{line}")
    } else {
        line
    }
}

/// Reads a file of the project for editing. One that is not there yet is empty.
pub(crate) fn open(root: &Path, path: &str) -> Result<TextFile> {
    let real = resolve_within(root, &root.join(path))
        .ok_or_else(|| Error::invalid("the file is outside the project"))?;
    if !real.exists() {
        return TextFile::from_bytes(b"");
    }
    let bytes =
        read_plain(&real).map_err(|error| Error::invalid(error).at("the file cannot be read"))?;
    TextFile::from_bytes(&bytes)
}

/// Adds the line under a heading of its own, since the file's last one may be "Never do this".
/// Returns what was added, or `None` if the file has the line already.
pub(crate) fn append(file: &mut TextFile, path: &str, line: &str) -> Option<String> {
    let text = file.text(0..file.line_count()).unwrap_or_default();
    let last_heading = text.lines().rfind(|line| line.starts_with('#'));
    let is_under_heading = last_heading == Some(HEADING);
    let item = format!("- {line}");
    let has_item = text.lines().any(|known| known.trim() == item);
    let document = Document::markdown(path, text.clone(), Loading::everywhere(path));
    if has_item
        || document
            .directives
            .iter()
            .any(|directive| directive.text == line)
    {
        return None;
    }
    let last = file.line_count().saturating_sub(1);
    match text.lines().next_back() {
        Some(last_line)
            if is_under_heading && last_line.starts_with("- ") && !text.ends_with('\n') =>
        {
            file.replace(last..last + 1, &format!("{last_line}\n{item}"));
        }
        _ if is_under_heading => file.append(&item),
        _ => file.append(&format!("{HEADING}\n\n{item}")),
    }
    Some(item)
}
