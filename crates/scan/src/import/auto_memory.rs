//! Reads Claude Code's auto memory: an index, which the host loads by itself, and a file for each topic.

use std::{
    fs,
    path::{Path, PathBuf},
};

use atodds_core::{
    Error, Result,
    limits::CLAIM_CHARS,
    records::{Draft, Kind, Row, Timestamp},
};

use super::dates;
use crate::{
    files::{decode, read_plain},
    front_matter::FrontMatter,
};

const INDEX: &str = "MEMORY.md";
const TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];

pub struct Topic {
    /// A file is one note. One that is too long for a claim is cut between its paragraphs.
    pub rows: Vec<Row>,
    pub is_about_user: bool,
}

/// Whether the path is such a folder, or one of its topic files. An index alone is an instruction file.
pub fn is_auto_memory(path: &Path) -> bool {
    let is_typed = |file: &PathBuf| {
        text_of(file).is_ok_and(|text| type_of(&FrontMatter::read(&text)).is_some())
    };
    let folder = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    };
    let real = folder.join(".").canonicalize().unwrap_or_default();
    let is_claudes = real.ends_with("memory")
        && real
            .ancestors()
            .nth(2)
            .is_some_and(|above| above.ends_with("projects"));
    let files = topic_files(path);
    !files.is_empty()
        && (is_claudes
            || (folder.join(INDEX).is_file()
                && !folder.join(".git").exists()
                && files.iter().any(is_typed)))
}

fn topic_files(path: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => vec![path.to_owned()],
    };
    files.retain(|file| {
        file.extension().is_some_and(|ending| ending == "md") && !file.ends_with(INDEX)
    });
    files.sort();
    files
}

fn text_of(file: &Path) -> Result<String> {
    decode(&read_plain(file).map_err(Error::invalid)?)
}

fn type_of(front: &FrontMatter) -> Option<&str> {
    front
        .text_in("metadata", "type")
        .filter(|name| TYPES.contains(name))
}

pub fn read(path: &Path) -> Result<Vec<Topic>> {
    let read = |file: &PathBuf| topic(file).map_err(|error| error.at(file.display()));
    topic_files(path).iter().map(read).collect()
}

fn topic(file: &Path) -> Result<Topic> {
    let text = text_of(file)?;
    let front = FrontMatter::read(&text);
    let body = text.get(front.length..).unwrap_or_default().trim();
    let body = if body.is_empty() {
        front.text("description").unwrap_or_default()
    } else {
        body
    };
    let changed = || Timestamp::try_from(file.metadata().ok()?.modified().ok()?).ok();
    let observed_at = front
        .text_in("metadata", "modified")
        .and_then(|time| dates::time(&time.into()))
        .or_else(changed);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let row = |text: String| {
        let draft = Draft {
            kind: (type_of(&front) == Some("feedback")).then_some(Kind::Preference),
            source: Some(format!("auto memory, {name}")),
            observed_at,
            ..Draft::new(text)
        };
        draft.validate().map(|()| Row {
            place: name.to_string(),
            draft,
        })
    };
    Ok(Topic {
        rows: in_parts(body).into_iter().map(row).collect::<Result<_>>()?,
        is_about_user: type_of(&front) == Some("user"),
    })
}

fn in_parts(body: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for paragraph in body.split_inclusive("\n\n") {
        // A long list is one paragraph.
        let is_long = paragraph.len() > CLAIM_CHARS;
        for piece in paragraph.split_inclusive(|c| is_long && c == '\n') {
            match parts
                .last_mut()
                .filter(|part| part.len() + piece.len() <= CLAIM_CHARS)
            {
                Some(part) => part.push_str(piece),
                None => parts.push(piece.to_owned()),
            }
        }
    }
    parts.retain(|part| !part.trim().is_empty());
    parts
}
