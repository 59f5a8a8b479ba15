//! Carries a ruling back to the files that its sides came from.

use std::{fs, io::Write, ops::Range, path::Path};

use atodds_core::{
    limits::FILE_BYTES,
    records::{Origin, Outcome},
    text::one_line,
};
use atodds_engine::{
    Error, Result,
    import::{self, Stored},
    views::TensionView,
};
use serde::Serialize;

use crate::digest;

/// A file that is written back as it was found, but for the lines that change.
pub struct TextFile {
    stored: Stored,
    /// Each with its own line end.
    lines: Vec<(String, String)>,
}

impl TextFile {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (text, stored) = import::decode_exactly(bytes)?;
        let (mut lines, mut rest) = (Vec::new(), text.as_str());
        while !rest.is_empty() {
            let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
            let end = ["\r\r\n", "\r\n", "\r", "\n"].into_iter().find(|it| after.starts_with(it));
            let (end, after) = after.split_at(end.map_or(0, str::len));
            lines.push((line.to_owned(), end.to_owned()));
            rest = after;
        }
        Ok(Self { stored, lines })
    }

    fn line_end(&self) -> String {
        self.lines
            .first()
            .map(|(_, end)| end.clone())
            .filter(|it| !it.is_empty())
            .unwrap_or("\n".into())
    }

    fn text(&self, lines: Range<usize>) -> Option<String> {
        let lines = self.lines.get(lines)?.iter().map(|(line, _)| line.as_str());
        Some(lines.collect::<Vec<_>>().join("\n"))
    }

    /// The lines that the origin names, where they were or in the one place they have moved to.
    fn find(&self, origin: &Origin) -> Option<Range<usize>> {
        let window = |start: usize| start..start + origin.end_line.saturating_sub(origin.line) + 1;
        let matches = |start: &usize| {
            self.text(window(*start)).is_some_and(|it| digest(&it) == origin.digest)
        };
        let mut moved = (0..self.lines.len()).filter(matches);
        let unmoved = origin.line.checked_sub(1).filter(matches);
        unmoved.or_else(|| moved.next().filter(|_| moved.next().is_none())).map(window)
    }

    fn replace(&mut self, lines: Range<usize>, text: &str) {
        let (usual, last) = (self.line_end(), self.lines[lines.end - 1].1.clone());
        let mut new: Vec<_> =
            text.split('\n').map(|line| (line.to_owned(), usual.clone())).collect();
        new.iter_mut().rev().take(1).for_each(|(_, end)| end.clone_from(&last));
        self.lines.splice(lines, new);
    }

    /// As a paragraph of its own.
    pub fn append(&mut self, text: &str) {
        let end = self.line_end();
        if let Some((_, last)) = self.lines.last_mut() {
            last.clone_from(&end);
            self.lines.push((String::new(), end.clone()));
        }
        self.lines.extend(text.lines().map(|line| (line.to_owned(), end.clone())));
    }

    /// The file is replaced only by a whole one. A link stays a link.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text: String = self.lines.iter().flat_map(|(line, end)| [&**line, &**end]).collect();
        let bytes = self.stored.encode(&text);
        let write = || {
            let Ok(real) = path.canonicalize() else { return fs::write(path, &bytes) };
            let mut file = tempfile::NamedTempFile::new_in(real.with_file_name(""))?;
            file.write_all(&bytes)?;
            file.as_file().set_permissions(fs::metadata(&real)?.permissions())?;
            file.as_file().sync_all()?;
            file.persist(real).map(drop).map_err(Into::into)
        };
        write().map_err(|error| Error::storage(format!("it cannot be written: {error}")))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Edit {
    pub path: String,
    pub line: usize,
    pub before: String,
    pub after: String,
}

/// What a ruling changes in files, made in memory.
#[derive(Default)]
pub struct Edits {
    pub edits: Vec<Edit>,
    /// Why a side's file cannot be edited.
    pub refusals: Vec<String>,
    files: Vec<(String, TextFile)>,
}

impl Edits {
    /// `merged` is the text of the claim that a `merged` ruling wrote.
    pub fn plan(root: &Path, tension: &TensionView, merged: Option<&str>) -> Self {
        let mut planned = Self::default();
        let Some(ruling) = &tension.record.resolution else { return planned };
        let [a, b] = [&tension.claim_a.record, &tension.claim_b.record];
        let (sides, what) = match ruling.outcome {
            Outcome::AWins => (vec![b], "removed a rule here"),
            Outcome::BWins => (vec![a], "removed a rule here"),
            Outcome::Merged => (vec![a, b], "merged this rule with another"),
            Outcome::BothRetired => (vec![a, b], "removed a rule here"),
            Outcome::APrecedes => (vec![b], "another rule goes first where the two meet"),
            Outcome::BPrecedes => (vec![a], "another rule goes first where the two meet"),
            Outcome::BothStand => (vec![a, b], "stands beside a rule that it clashes with"),
            Outcome::NotAConflict => return planned,
        };
        // Two hyphens would end the comment, and leave the rest of the reason as an instruction.
        let reason = one_line(&ruling.reason).replace("--", "–");
        let note = format!("<!-- atodds {}: {what}. {reason} -->", tension.record.id);
        let mut merged = merged.map(|text| normalise_spaces(text).replace("<!--", "<!‑‑"));
        for claim in sides {
            for origin in claim.origins() {
                let words = claim.status.has_ended().then(|| merged.take().unwrap_or_default());
                if let Err(cause) = planned.edit(root, origin, words.as_deref(), &note) {
                    planned
                        .refusals
                        .push(format!("{}:{}: {}", origin.path, origin.line, cause.message));
                }
            }
        }
        planned
    }

    /// With `words`, they take the claim's place. Without, it stays and gains the note.
    fn edit(
        &mut self,
        root: &Path,
        origin: &Origin,
        words: Option<&str>,
        note: &str,
    ) -> Result<()> {
        let known = self.files.iter().position(|(path, _)| *path == origin.path);
        let at = known.unwrap_or(self.files.len());
        if known.is_none() {
            self.files.push((origin.path.clone(), read_within(root, &origin.path)?));
        }
        let file = &mut self.files[at].1;
        let changed = || Error::wrong_state("the line has changed since it was imported");
        let lines = file.find(origin).ok_or_else(changed)?;
        let before = file.text(lines.clone()).ok_or_else(changed)?;
        let [start, end] = origin.bytes;
        let (head, tail) = before.get(..start).zip(before.get(end..)).ok_or_else(changed)?;
        // Under "Never:" the merged words would turn into their opposite.
        let (in_place, at_end) = match words {
            Some(words) if origin.has_lead_in => ("", words),
            words => (words.unwrap_or_default(), ""),
        };
        let is_markup = |part: &str| {
            !part
                .trim_start()
                .trim_start_matches(|c: char| c.is_ascii_digit())
                .contains(char::is_alphanumeric)
        };
        let indent: String = head.chars().take_while(|c| c.is_whitespace()).collect();
        let after = match (words, in_place) {
            (None, _) => format!("{before} {note}"),
            // A comment on a line of its own would end the table.
            (_, "") if head.trim() == "|" => format!("{head}{note} |"),
            (_, "") if is_markup(head) && is_markup(tail) => format!("{indent}{note}"),
            (_, "") => format!("{} {note}", closed_up(head, "", tail)),
            (_, words) => format!("{} {note}", closed_up(head, words, tail)),
        };
        file.replace(lines.clone(), &after);
        let path = origin.path.clone();
        self.edits.push(Edit { path: path.clone(), line: lines.start + 1, before, after });
        if !at_end.is_empty() {
            file.append(at_end);
            self.edits.push(Edit {
                path,
                line: file.lines.len(),
                before: String::new(),
                after: at_end.into(),
            });
        }
        Ok(())
    }

    /// Writes nothing if any edit was refused.
    pub fn apply(&self, root: &Path) -> Result<()> {
        if !self.refusals.is_empty() {
            return Err(Error::wrong_state(self.refusals.join("; ")).hint(
                "the ruling stands, and no file was changed; edit it by hand, then import it",
            ));
        }
        self.files
            .iter()
            .try_for_each(|(path, file)| file.save(&root.join(path)).map_err(|it| it.at(path)))
    }
}

fn normalise_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Emphasis that opened just before the old words, or closed just after, goes with them.
fn closed_up(head: &str, words: &str, tail: &str) -> String {
    let (head, tail) = (head.trim_end_matches(['*', '_']), tail.trim_start_matches(['*', '_']));
    let tail = if words.is_empty() { tail.trim_start() } else { tail };
    format!("{head}{words}{tail}").trim_end().to_owned()
}

/// A store may come from elsewhere, so its paths are not trusted to stay in the project.
fn read_within(root: &Path, path: &str) -> Result<TextFile> {
    let unreadable = |error| Error::invalid(format!("the file cannot be read: {error}"));
    let real = root.join(path).canonicalize().map_err(unreadable)?;
    let size = fs::metadata(&real).map_err(unreadable)?;
    if !real.starts_with(root.canonicalize().map_err(unreadable)?) {
        return Err(Error::invalid("the file is outside the project"));
    }
    if !size.is_file() || size.len() > FILE_BYTES as u64 {
        return Err(Error::invalid("the file is no longer an instruction file"));
    }
    TextFile::from_bytes(&fs::read(real).map_err(unreadable)?)
}
