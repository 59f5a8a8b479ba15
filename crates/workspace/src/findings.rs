//! The conflicts in the project's instruction files, and how one becomes a tension.

use atodds_api::{Backend, CreateTension, Import, ImportRow, SideInput};
use atodds_core::{
    Error, Result,
    records::{ClaimId, Row},
};
use atodds_engine::views::{Done, Reported};
use atodds_scan::{
    Document, Finding, Scanned, Target,
    accepted::{self, Accepted},
    discover,
    review::Shelf,
};

use crate::{
    location::{project_root, state_folder},
    workspace::Workspace,
};

/// Opens the readers' replies about the target's project. They are kept outside the repository, so
/// nothing that it commits can pass for one.
pub fn shelf(target: &Target) -> Shelf {
    let root = project_root(&target.root);
    let folder = state_folder(&root.to_string_lossy()).join("reviews");
    Shelf::new(folder, &root, target)
}

/// Returns the project's files and their conflicts, found offline or by a reader, and not accepted.
pub fn conflicts_in_project(workspace: &Workspace) -> Result<(Vec<Document>, Scanned)> {
    let target = Target::folder(&workspace.config.root);
    let documents = discover(&target).documents;
    let mut scanned = Scanned::default();
    // With nothing to read, no model is worth fetching.
    if documents.iter().any(|file| !file.directives.is_empty()) {
        let memo = workspace.detector.open_memo(&target.name());
        scanned = atodds_scan::scan(&documents, &workspace.detector.with_memo(&memo), 1);
        memo.save();
    }
    shelf(&target).add_findings(&mut scanned, &documents);
    let accepted = Accepted::read(&accepted::file_of(&target)?)?;
    scanned.retain(|finding| finding.evidence.is_some() && !accepted.holds(finding));
    Ok((documents, scanned))
}

/// The tension between a finding's lines.
pub struct Raised {
    pub reported: Done<Reported>,
    /// The claim of each line, in the order of the finding's sides.
    pub claims: [ClaimId; 2],
}

/// The two lines become unconfirmed claims that know their places, so a ruling can edit the files.
pub fn raise(backend: Backend, finding: &Finding, rows: &[Row; 2]) -> Result<Raised> {
    let imported = backend.call(Import {
        follow: None,
        rows: Some(ImportRow::with_sources(rows.to_vec())),
        files: None,
        confirm: None,
    })?;
    let results = imported.results.into_iter();
    let ids: Vec<ClaimId> = results
        .filter_map(|result| Some(result.into_receipt()?.claim?.record.id))
        .collect();
    let [a, b] = ids[..] else {
        return Err(Error::invalid("one of the lines cannot be stored"));
    };
    let is_readers = finding
        .evidence
        .as_ref()
        .is_some_and(|evidence| evidence.reason.is_some());
    let reported = backend.call(CreateTension {
        claim_a: SideInput::Claim { id: a },
        claim_b: SideInput::Claim { id: b },
        actionable_question: is_readers.then(|| finding.actionable_question.clone()),
        impact: is_readers.then_some(finding.impact),
    })?;
    Ok(Raised {
        reported,
        claims: [a, b],
    })
}
