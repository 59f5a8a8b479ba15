//! Which instruction files an import takes, and which earlier imports it follows up.

use std::path::PathBuf;

use atodds_api::{Backend, ListImports};
use atodds_core::{Error, Result, records::ImportedFile};
use atodds_scan::{Document, Host, Target, discover, ignored_among, shown, store};

use crate::workspace::Workspace;

pub struct Instructions {
    /// Their paths are from the project's root.
    pub documents: Vec<Document>,
    /// The folders that were searched for them.
    folders: Vec<PathBuf>,
}

/// Skills and commands are procedures, not standing claims, so they are imported only if named.
fn is_importable(document: &Document) -> bool {
    let is_procedure = || document.loading().task.is_some();
    let is_our_own = Host::OWN_RULE_FILES.contains(&document.path.as_str());
    document.is_markdown() && (document.named || (!is_procedure() && !is_our_own))
}

impl Instructions {
    pub fn read(workspace: &Workspace, paths: &[PathBuf]) -> Result<Self> {
        let root = &workspace.config.root;
        let (mut documents, mut folders) = (Vec::<Document>::new(), Vec::new());
        for path in paths {
            let mut target = Target::of(std::slice::from_ref(path), &workspace.config.here)?;
            if target.root.starts_with(root) {
                target.root.clone_from(root);
            }
            let found = discover(&target);
            if !path.is_dir() && found.documents.iter().all(|document| !document.named) {
                return Err(Error::invalid(found.warnings.join("; ")).hint("nothing was written"));
            }
            found
                .require_all_read()
                .map_err(|error| error.at("nothing was written"))?;
            for warning in &found.warnings {
                (workspace.note)(warning);
            }
            folders.extend(target.paths.iter().filter(|path| path.is_dir()).cloned());
            for mut document in found.documents.into_iter().filter(is_importable) {
                document.path = shown(root, &target.root.join(&document.path));
                if documents.iter().all(|other| other.path != document.path) {
                    documents.push(document);
                }
            }
        }
        Ok(Self { documents, folders })
    }

    /// Returns the rows that each file holds now. Files that were imported from these folders before
    /// are included, even if no host loads them any more. A file that is gone has no rows.
    pub fn to_import(&self, workspace: &Workspace, backend: Backend) -> Result<Vec<ImportedFile>> {
        let root = &workspace.config.root;
        let is_new = |path: &str| self.documents.iter().all(|document| document.path != path);
        let mut earlier = backend.call(ListImports {})?.paths;
        earlier.retain(|path| {
            is_new(path)
                && self
                    .folders
                    .iter()
                    .any(|folder| root.join(path).starts_with(folder))
        });
        let is_gone = |path: &String| root.join(path).try_exists().is_ok_and(|exists| !exists);
        let (gone, still_there): (Vec<_>, Vec<_>) = earlier.into_iter().partition(is_gone);

        let still_there: Vec<PathBuf> = still_there.iter().map(|path| root.join(path)).collect();
        let mut unloaded = Self::read(workspace, &still_there)?.documents;
        unloaded.retain(|document| document.named && is_new(&document.path));

        let by_person = backend.is_person()?;
        let mut documents: Vec<&Document> = self.documents.iter().chain(&unloaded).collect();
        if workspace.config.is_shared() {
            leave_out_private(workspace, &mut documents);
        }
        let mut files: Vec<_> = documents
            .into_iter()
            .map(|document| store::importable(document, by_person))
            .collect();
        files.extend(gone.into_iter().map(|path| ImportedFile {
            path,
            rows: Vec::new(),
        }));
        Ok(files)
    }
}

/// What git does not carry to the team, a team's store does not get either.
fn leave_out_private(workspace: &Workspace, documents: &mut Vec<&Document>) {
    let inside = documents.iter().filter(|document| !document.is_outside());
    let paths: Vec<&str> = inside.map(|document| document.path.as_str()).collect();
    let ignored = ignored_among(&workspace.config.root, &paths);
    documents.retain(|document| {
        let path = &document.path;
        let is_private =
            document.is_outside() || path.ends_with(".local.md") || ignored.contains(path);
        if is_private {
            (workspace.note)(&format!(
                "{path} is left out, since it is yours alone and the store is shared"
            ));
        }
        !is_private
    });
}
