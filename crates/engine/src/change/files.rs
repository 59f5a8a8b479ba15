//! Imports instruction files, and follows their edits and deletions from one import to the next.

use std::collections::HashSet;

use atodds_core::{
    Result,
    records::{
        Action, Claim, ClaimChange, ClaimId, ClaimStatus, EventKind, ImportedFile, Origin, Pair,
        Row,
    },
    text::TermSet,
};
use atodds_detect::rules::exact_wording;

use super::{Change, Mode, claims::Ending, rejection::rejection};
use crate::{
    Session,
    store::EventFilter,
    views::{Effects, FileImport, Receipt, WriteOutcome},
};

/// A new line with this share of a lost line's words is an edit of it.
const EDIT_LIKENESS: f32 = 0.3;

impl Session<'_> {
    /// Imports the plain rows in `others`, then the rows of `files`, in one transaction and with a
    /// receipt for each. The claims are unconfirmed unless a person confirms them.
    pub fn import(
        &self,
        others: &[Row],
        files: &[ImportedFile],
        confirm: bool,
    ) -> Result<Vec<FileImport>> {
        if confirm {
            self.person("confirm what is imported")?;
        }
        let rows = || {
            others
                .iter()
                .chain(files.iter().flat_map(|file| &file.rows))
        };
        for row in rows() {
            self.check_draft(&row.draft)
                .map_err(|error| error.at(&row.place))?;
        }
        let storable = rows().filter(|row| rejection(&row.draft).is_none());
        let texts: Vec<&str> = storable.map(|row| row.draft.text.trim()).collect();
        self.change(Mode::Commit, &texts, |change| {
            change.import_files(others, files, confirm)
        })
    }

    /// Takes in the lines of a checkout, for a hook. It ends no claim, since another branch may
    /// still have a line that this one lacks.
    pub fn follow(&self, files: &[ImportedFile]) -> Result<Vec<FileImport>> {
        let mut files = files.to_vec();
        for file in &mut files {
            // No one is there to mend a line that cannot be stored.
            file.rows.retain(|row| {
                self.check_draft(&row.draft).is_ok() && rejection(&row.draft).is_none()
            });
            for origin in file
                .rows
                .iter_mut()
                .filter_map(|row| row.draft.origin.as_mut())
            {
                origin.followed = true;
            }
        }
        let known = self.read(|viewer| viewer.tx.claims_of_files(false))?;
        let known: HashSet<&str> = known.iter().map(|claim| claim.text.as_str()).collect();
        let texts = files
            .iter()
            .flat_map(|file| &file.rows)
            .map(|row| row.draft.text.trim());
        let new_texts: Vec<&str> = texts.filter(|text| !known.contains(text)).collect();
        self.change(Mode::Commit, &new_texts, |change| {
            let (rows, _) = change.match_rows(&[], &files, false)?;
            // Lines that have come back go first, so that the new ones are compared with them.
            let (back, new): (Vec<_>, Vec<_>) =
                rows.into_iter().partition(|row| row.claim.is_some());
            let mut results = Vec::new();
            for MatchedRow { row, claim } in back.into_iter().chain(new) {
                results.push(FileImport::Row {
                    place: row.place.clone(),
                    unchanged: claim.is_some(),
                    receipt: change.import_row(row, claim, &[], false)?,
                });
            }
            Ok(results)
        })
    }
}

/// A row, with the claim that stands for it if there is one.
struct MatchedRow<'a> {
    row: &'a Row,
    claim: Option<ClaimId>,
}

/// A claim whose line is no longer in its file.
struct LostLine<'a> {
    claim: ClaimId,
    path: &'a str,
    /// The row that took its place.
    edit: Option<&'a Row>,
    /// Whether this import ends the claim. Otherwise it only proposes that.
    may_end: bool,
}

impl LostLine<'_> {
    /// Returns the claim that the edited line was written as.
    fn successor_among(&self, written: &[MatchedRow]) -> Option<ClaimId> {
        let edit = self.edit?;
        written
            .iter()
            .find(|matched| std::ptr::eq(matched.row, edit))?
            .claim
    }
}

fn origin_in<'a>(claim: &'a Claim, path: &str) -> Option<&'a Origin> {
    claim.origins().find(|origin| origin.path == path)
}

/// Returns the file's wording of the claim. For a paraphrase, that is not the claim's own text.
fn wording_in(claim: &Claim, path: &str) -> Option<String> {
    let in_file = |origin: &Origin| origin.path == path;
    let source = claim
        .sources
        .iter()
        .find(|source| source.file.as_ref().is_some_and(in_file))?;
    Some(exact_wording(
        source.wording.as_ref().unwrap_or(&claim.text),
    ))
}

/// Returns the claims that came from this file, each with the file's wording of it.
fn claims_from_file<'a>(imported: &'a [Claim], path: &str) -> Vec<(&'a Claim, String)> {
    // A line that a ruling or a person ended stays ended, though the file may still have it.
    imported
        .iter()
        .filter(|claim| claim.status != ClaimStatus::Superseded || claim.ended_by_ruling.is_some())
        .filter_map(|claim| Some((claim, wording_in(claim, path)?)))
        .collect()
}

/// Pairs a row with the last of its file's known claims that has the same wording.
fn match_row<'a>(row: &'a Row, known: &[(&Claim, String)]) -> MatchedRow<'a> {
    let text = exact_wording(&row.draft.text);
    let same = known.iter().rfind(|(claim, wording)| {
        *wording == text && (claim.status.has_ended() || claim.scope.is_same_as(&row.draft.scope))
    });
    MatchedRow {
        row,
        claim: same.map(|(claim, _)| claim.id),
    }
}

/// Takes out the new row that is most like a lost claim, if it is close enough to be an edit.
fn take_edit<'a>(
    new_rows: &mut Vec<(&'a Row, TermSet)>,
    claim: &Claim,
    origin: &Origin,
) -> Option<&'a Row> {
    let terms = TermSet::of(&claim.text);
    let closeness = |(row, row_terms): &(&Row, TermSet)| {
        let on_same_line = row
            .draft
            .origin
            .as_ref()
            .is_some_and(|row_origin| row_origin.line == origin.line);
        terms.likeness(row_terms) * if on_same_line { 2.0 } else { 1.0 }
    };
    let (index, best) = new_rows
        .iter()
        .map(closeness)
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    if best >= EDIT_LIKENESS {
        Some(new_rows.remove(index).0)
    } else {
        None
    }
}

impl Change<'_> {
    /// Writes the rows, and lets go of the claims whose lines have left their files.
    fn import_files(
        &mut self,
        others: &[Row],
        files: &[ImportedFile],
        confirm: bool,
    ) -> Result<Vec<FileImport>> {
        let (rows, lost) = self.match_rows(others, files, confirm)?;
        let (deleted, replaced) = self.deleted_and_replaced(lost, &rows)?;
        let mut results = Vec::new();

        // Deleted lines go first, so that they oppose no new row.
        for line in deleted {
            results.extend(self.let_go(&line, None)?);
        }

        let mut written = Vec::new();
        for MatchedRow { row, claim: known } in rows {
            let receipt = self.import_row(row, known, &replaced, confirm)?;
            let claim = receipt.claim.as_ref().map(|view| view.record.id);
            written.push(MatchedRow { row, claim });
            results.push(FileImport::Row {
                place: row.place.clone(),
                unchanged: known.is_some(),
                receipt,
            });
        }

        // Replaced lines go last, since their successors now exist.
        for line in replaced {
            let successor = line.successor_among(&written);
            if successor != Some(line.claim) {
                results.extend(self.let_go(&line, successor)?);
            }
        }
        Ok(results)
    }

    /// Matches the rows against earlier imports. Also returns the lines that the files have lost.
    fn match_rows<'a>(
        &self,
        others: &'a [Row],
        files: &'a [ImportedFile],
        confirm: bool,
    ) -> Result<(Vec<MatchedRow<'a>>, Vec<LostLine<'a>>)> {
        let imported = if files.is_empty() {
            Vec::new()
        } else {
            self.tx.claims_of_files(false)?
        };
        let mut rows: Vec<_> = others
            .iter()
            .map(|row| MatchedRow { row, claim: None })
            .collect();
        let mut lost = Vec::new();
        for file in files {
            let known = claims_from_file(&imported, &file.path);
            let matched: Vec<_> = file.rows.iter().map(|row| match_row(row, &known)).collect();
            lost.extend(self.mark_lost_lines(&file.path, &known, &matched, confirm)?);
            rows.extend(matched);
        }
        Ok((rows, lost))
    }

    /// Marks the file's known claims that no row matches as removed from it, and returns them.
    fn mark_lost_lines<'a>(
        &self,
        path: &'a str,
        known: &[(&Claim, String)],
        rows: &[MatchedRow<'a>],
        confirm: bool,
    ) -> Result<Vec<LostLine<'a>>> {
        let still_there: HashSet<ClaimId> =
            rows.iter().filter_map(|matched| matched.claim).collect();
        let mut new_rows: Vec<_> = rows
            .iter()
            .filter(|matched| matched.claim.is_none())
            .map(|matched| (matched.row, TermSet::of(&matched.row.draft.text)))
            .collect();
        let mut lost = Vec::new();
        for (claim, _) in known {
            if still_there.contains(&claim.id) {
                continue;
            }
            let Some(origin) = origin_in(claim, path) else {
                continue;
            };
            let new_edit = take_edit(&mut new_rows, claim, origin);
            // An earlier import may have proposed a successor already.
            let proposed_edit = rows
                .iter()
                .find(|matched| matched.claim.is_some() && matched.claim == origin.replaced_by)
                .map(|matched| matched.row);
            lost.push(LostLine {
                claim: claim.id,
                path,
                edit: proposed_edit.or(new_edit),
                may_end: self.may_end(claim, confirm),
            });
            if !origin.removed {
                self.update_origins(claim.id, path, |origin| origin.removed = true)?;
            }
        }
        Ok(lost)
    }

    /// Splits lost lines in two. One counts as replaced if it was edited or moved to another file.
    fn deleted_and_replaced<'a>(
        &self,
        lost: Vec<LostLine<'a>>,
        rows: &[MatchedRow],
    ) -> Result<(Vec<LostLine<'a>>, Vec<LostLine<'a>>)> {
        let wordings: HashSet<String> = rows
            .iter()
            .map(|matched| exact_wording(&matched.row.draft.text))
            .collect();
        let (mut deleted, mut replaced) = (Vec::new(), Vec::new());
        for line in lost {
            let has_moved = wordings.contains(&exact_wording(&self.tx.claim(line.claim)?.text));
            if line.edit.is_some() || has_moved {
                replaced.push(line);
            } else {
                deleted.push(line);
            }
        }
        Ok((deleted, replaced))
    }

    /// Writes one row, which is not checked against the lines that are about to end. `known` is
    /// the claim that an earlier import made of it.
    fn import_row(
        &mut self,
        row: &Row,
        known: Option<ClaimId>,
        replaced: &[LostLine],
        confirm: bool,
    ) -> Result<Receipt> {
        let id = match known {
            Some(id) => id,
            None => self.next_claim_id()?,
        };
        let ending = replaced
            .iter()
            .filter(|line| line.edit.is_some() && line.may_end);
        self.exempt
            .extend(ending.map(|line| Pair::new(id, line.claim)));
        match known {
            Some(claim) => self.keep_unchanged(claim, row, confirm),
            None => self
                .remember(&row.draft, confirm)
                .map_err(|error| error.at(&row.place)),
        }
    }

    /// Agents edit files too, and a checkout may be old. So a confirmed claim ends only when the
    /// person who confirmed it vouches for the file as it is now.
    fn may_end(&self, claim: &Claim, confirm: bool) -> bool {
        match &claim.confirmed_by {
            Some(person) => confirm && *person == self.by,
            None => self.by.is_person(),
        }
    }

    /// Applies `update` to the claim's origins in this file, and returns the saved claim.
    fn update_origins(
        &self,
        id: ClaimId,
        path: &str,
        update: impl Fn(&mut Origin),
    ) -> Result<Claim> {
        let before = self.tx.claim(id)?;
        let mut claim = before.clone();
        let origins = claim
            .sources
            .iter_mut()
            .filter_map(|source| source.file.as_mut());
        origins
            .filter(|origin| origin.path == path)
            .for_each(update);
        if claim != before {
            self.tx.update_claim(&claim)?;
        }
        Ok(claim)
    }

    /// An unchanged line is not said again. Only its place is brought up to date.
    fn keep_unchanged(&mut self, id: ClaimId, row: &Row, confirm: bool) -> Result<Receipt> {
        if let Some(current) = &row.draft.origin {
            // It was never compared with the lines of other branches, and is about to count beside them.
            if !current.followed && self.tx.claim(id)?.is_only_followed() {
                self.to_check.insert(id);
            }
            let mut claim = self.update_origins(id, &current.path, |origin| {
                *origin = Origin {
                    followed: origin.followed && current.followed,
                    ..current.clone()
                };
            })?;
            // An agent's earlier import gave it neither a person's backing nor its file's layer.
            if self.by.is_person() && !claim.is_backed() && !claim.status.has_ended() {
                claim.attribute(row.draft.attribution(&self.by, self.now));
                self.tx.update_claim(&claim)?;
            }
            self.pass_on_protection(id, &row.draft)?;
            let may_confirm =
                !claim.status.has_ended() && self.due_status(&claim)? != ClaimStatus::Disputed;
            if confirm && may_confirm && !claim.is_confirmed() {
                self.mark_confirmed(id)?;
            }
        }
        let effects = self.effects()?;
        let claim = Some(self.viewer()?.claim_by_id(id)?);
        Ok(Receipt {
            outcome: WriteOutcome::Merged,
            claim,
            reason: None,
            related: Vec::new(),
            effects,
        })
    }

    /// Ends a lost line's claim, or proposes to, unless another file still has it.
    fn let_go(
        &mut self,
        line: &LostLine,
        successor: Option<ClaimId>,
    ) -> Result<Option<FileImport>> {
        let mut claim = self.update_origins(line.claim, line.path, |origin| {
            origin.replaced_by = successor
        })?;
        let began_in_a_file = claim.sources.first().is_some_and(|first| first.from_file);
        let is_elsewhere = claim.origins().any(|origin| !origin.removed);
        let should_end = began_in_a_file && !is_elsewhere && !claim.status.has_ended();
        let is_proposal = should_end && !line.may_end;
        if !is_proposal {
            claim.detach_from(line.path);
            self.tx.update_claim(&claim)?;
        }
        if !should_end {
            return Ok(None);
        }
        let verb = if successor.is_some() {
            "edited in"
        } else {
            "removed from"
        };
        let reason = format!("{verb} {}", line.path);
        let effects = if is_proposal {
            self.propose_removal(claim.id, successor, &reason)?;
            Effects::default()
        } else {
            let ending = Ending {
                successor,
                ruling: None,
                reason: Some(&reason),
            };
            self.end(claim.id, &ending)?;
            self.effects()?
        };
        let claim = self.viewer()?.claim_by_id(claim.id)?;
        let outcome = if is_proposal {
            "proposed"
        } else {
            claim.record.status.as_str()
        };
        Ok(Some(FileImport::Lost {
            outcome: outcome.into(),
            claim,
            reason,
            effects,
        }))
    }

    /// Logs the proposal, unless the claim's latest event is such a proposal already.
    fn propose_removal(&self, id: ClaimId, successor: Option<ClaimId>, reason: &str) -> Result<()> {
        let latest = self.tx.events(&EventFilter {
            claim: Some(id),
            limit: Some(1),
            ..Default::default()
        })?;
        let is_proposed = latest
            .iter()
            .any(|event| event.kind() == EventKind::RemovalProposed);
        if !is_proposed {
            let change = ClaimChange::RemovalProposed { successor };
            self.log(Action::on_claim(id, change), Some(reason))?;
        }
        Ok(())
    }
}
