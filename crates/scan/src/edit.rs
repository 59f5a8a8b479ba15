//! Carries a ruling back to the files that its sides came from.

use std::path::Path;

use atodds_core::{
    Error, Result,
    records::{Claim, Origin, Outcome, Ruling, TensionId},
    text::one_line,
};
use atodds_detect::rules::exact_wording;
use serde::Serialize;

use crate::{Document, Loading, files::TextFile, promote, store};

#[derive(Debug, Clone, Serialize)]
pub struct Edit {
    pub path: String,
    pub line: usize,
    pub before: String,
    pub after: String,
}

/// The changes that a ruling makes to files. They stay in memory until they are applied.
#[derive(Default)]
pub struct Edits {
    pub edits: Vec<Edit>,
    /// Why a side's file cannot be edited.
    pub refusals: Vec<String>,
    files: Vec<(String, TextFile)>,
}

impl Edits {
    /// Adds a claim to the end of a file.
    pub fn adding(root: &Path, path: &str, claim: &Claim) -> Self {
        let mut planned = Self::default();
        planned.add(root, path, &promote::line_for(claim));
        planned
    }

    fn add(&mut self, root: &Path, path: &str, line: &str) {
        match promote::open(root, path) {
            Ok(mut file) => {
                if let Some(after) = promote::append(&mut file, path, line) {
                    self.edits.push(Edit {
                        path: path.to_owned(),
                        line: file.line_count(),
                        before: String::new(),
                        after,
                    });
                    self.files.push((path.to_owned(), file));
                }
            }
            Err(cause) => self.refusals.push(format!("{path}: {}", cause.message)),
        }
    }

    /// `upheld` is the winner, or the claim that a `merged` ruling wrote. Unless a file has it, it
    /// takes the loser's place, or goes at the end of the usual file if the loser is in none.
    pub fn plan(
        root: &Path,
        tension: TensionId,
        ruling: &Ruling,
        [a, b]: [&Claim; 2],
        upheld: Option<&Claim>,
    ) -> Self {
        let mut planned = Self::default();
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
        let upheld = upheld.filter(|claim| claim.origins().all(|origin| origin.removed));
        // In a loser's place the file gives the scope, if that is the same.
        let mut merged = upheld.map(|claim| {
            if sides.iter().all(|side| side.scope.is_same_as(&claim.scope)) {
                promote::as_plain_text(&claim.text)
            } else {
                promote::line_for(claim)
            }
        });
        let is_in_no_file = sides.iter().all(|side| side.origins().next().is_none());
        if let Some(claim) = upheld.filter(|_| is_in_no_file) {
            return Self::adding(root, promote::usual_file(root), claim);
        }
        let what = if merged.is_some() && ruling.outcome != Outcome::Merged {
            "replaced a rule here"
        } else {
            what
        };
        let note = format!("<!-- atodds {tension}: {what}. {reason} -->");
        let origins = sides
            .into_iter()
            .flat_map(|claim| claim.origins().map(move |origin| (claim, origin)));
        for (claim, origin) in origins {
            if let Err(cause) = planned.edit(root, claim, origin, &mut merged, &note) {
                planned.refusals.push(format!(
                    "{}:{}: {}",
                    origin.path, origin.line, cause.message
                ));
            }
        }
        planned
    }

    /// Adds the note to every line that has the claim. If the claim has ended, its words are
    /// removed, and the first line takes the `merged` words.
    fn edit(
        &mut self,
        root: &Path,
        claim: &Claim,
        origin: &Origin,
        merged: &mut Option<String>,
        note: &str,
    ) -> Result<()> {
        let Some(at) = self.open(root, &origin.path, note)? else {
            return Ok(());
        };
        let file = &mut self.files[at].1;
        let source = claim
            .sources
            .iter()
            .find(|source| source.file.as_ref() == Some(origin));
        let own_wording = source.and_then(|source| source.wording.as_ref());
        let said = exact_wording(own_wording.unwrap_or(&claim.text));
        let mut places = places_of(&said, file, &origin.path);
        if places.iter().all(|place| place.digest != origin.digest) {
            return Err(Error::wrong_state(
                "the line has changed since it was imported",
            ));
        }
        // Editing from the end keeps the earlier places where they are.
        while let Some(place) = places.pop() {
            let words = if places.is_empty() {
                merged.take()
            } else {
                None
            };
            let words = claim.status.has_ended().then(|| words.unwrap_or_default());
            // Under "Never:" the merged words would turn into their opposite.
            let (in_place, at_end) = match words {
                Some(words) if place.has_lead_in => (Some(String::new()), words),
                words => (words, String::new()),
            };
            let lines = place.line - 1..place.end_line;
            let before = file.text(lines.clone()).unwrap_or_default();
            let after = rewritten(&before, place.bytes, in_place.as_deref(), note)?;
            file.replace(lines, &after);
            let path = place.path;
            self.edits.push(Edit {
                path: path.clone(),
                line: place.line,
                before,
                after,
            });
            if !at_end.is_empty() {
                file.append(&at_end);
                self.edits.push(Edit {
                    path,
                    line: file.line_count(),
                    before: String::new(),
                    after: at_end,
                });
            }
        }
        Ok(())
    }

    /// Returns the file's index in `files`, and reads it first if need be. Returns `None` if the
    /// file on disk has the note already.
    fn open(&mut self, root: &Path, path: &str, note: &str) -> Result<Option<usize>> {
        if let Some(at) = self.files.iter().position(|(known, _)| known == path) {
            return Ok(Some(at));
        }
        let file = promote::open(root, path)?;
        if file
            .text(0..file.line_count())
            .is_some_and(|text| text.contains(note))
        {
            return Ok(None);
        }
        self.files.push((path.to_owned(), file));
        Ok(Some(self.files.len() - 1))
    }

    pub fn require_possible(&self) -> Result<()> {
        if self.refusals.is_empty() {
            return Ok(());
        }
        Err(Error::wrong_state(self.refusals.join("; ")))
    }

    /// Writes nothing if any edit was refused.
    pub fn apply(&self, root: &Path) -> Result<()> {
        self.require_possible()?;
        self.files
            .iter()
            .try_for_each(|(path, file)| file.save(&root.join(path)))
    }
}

/// Finds where the file says these words now, reading it as an import would.
fn places_of(words: &str, file: &TextFile, path: &str) -> Vec<Origin> {
    let text = file.text(0..file.line_count()).unwrap_or_default();
    let document = Document::markdown(path, text, Loading::everywhere(path));
    let rows = store::importable(&document, true)
        .rows
        .into_iter()
        .map(|row| row.draft);
    rows.filter(|draft| exact_wording(&draft.text) == words)
        .filter_map(|draft| draft.origin)
        .collect()
}

/// Returns the lines with the note added, and with `words`, if given, in place of the bytes from
/// `start` to `end`. A bullet, heading or row keeps its marker even when emptied, because what
/// follows depends on it.
fn rewritten(
    lines: &str,
    [start, end]: [usize; 2],
    words: Option<&str>,
    note: &str,
) -> Result<String> {
    let parts = lines
        .get(..start)
        .zip(lines.get(start..end))
        .zip(lines.get(end..));
    let ((head, old), tail) =
        parts.ok_or_else(|| Error::wrong_state("two sides share the line"))?;
    let (body, bar) = match tail.trim_end().strip_suffix('|') {
        Some(body) if head.contains('|') => (body, " |"),
        _ => (tail, ""),
    };
    let Some(words) = words else {
        return Ok(format!("{head}{old}{} {note}{bar}", body.trim_end()));
    };
    if old.ends_with(':') {
        return Err(Error::wrong_state(
            "the line introduces others, which would change with it",
        ));
    }
    // Emphasis or a link that opened just before the old words, or closed just after, goes with them.
    let link_end = body
        .strip_prefix("](")
        .and_then(|rest| rest.split_once(')'));
    let body = link_end
        .map_or(body, |(_, rest)| rest)
        .trim_start_matches(['*', '_']);
    let head = head.trim_end_matches(['*', '_', '[']);
    let body = if words.is_empty() {
        body.trim_start()
    } else {
        body
    };
    // Without a stop, the new words would run into the sentence after them.
    let runs_on = words.ends_with(|c| !".!?".contains(c)) && old.ends_with(['.', '!', '?']);
    let stop = if runs_on && !body.trim().is_empty() {
        "."
    } else {
        ""
    };
    let kept = format!("{head}{words}{stop}{}", body.trim_end());
    let gap = if kept.is_empty() || kept.ends_with(' ') {
        ""
    } else {
        " "
    };
    Ok(format!("{kept}{gap}{note}{bar}"))
}
