//! The caller's checkout, which is the truth about its instruction files.

use std::{fs, slice};

use atodds_api::{Backend, Import, ListImports};
use atodds_core::Result;
use atodds_detect::CheckoutLines;
use atodds_engine::views::ClaimView;
use atodds_scan::{
    Host, HostView,
    files::{Readers, replace},
};

use crate::{Config, Instructions, Workspace, location::name_for};

/// Returns `None` if the working folder is no checkout of the store's project.
pub fn view(config: &Config, host: Option<Host>, imported: &[String]) -> Option<HostView> {
    if config.is_personal() {
        return None;
    }
    let view = HostView::read(&config.root, &config.here, host, imported);
    let is_own_store = !config.is_store_named && config.server.is_none();
    let has_imported_file = imported.iter().any(|path| config.root.join(path).exists());
    let is_checkout = is_own_store || has_imported_file || config.root.join(".git").exists();
    (is_checkout || (imported.is_empty() && !view.is_empty())).then_some(view)
}

/// Returns the checkout's lines for a context. `named` is as for [`HostView::lines`].
pub fn lines(
    config: &Config,
    backend: Backend,
    host: Option<Host>,
    named: Option<&[String]>,
) -> Result<Option<CheckoutLines>> {
    let imported = backend.call(ListImports {})?.paths;
    if imported.is_empty() && host.is_none() {
        return Ok(None);
    }
    Ok(view(config, host, &imported).map(|view| view.lines(named)))
}

/// Whether the claim is a line that counts for nothing here, since the checkout does not have it.
pub fn lacks(lines: Option<&CheckoutLines>, claim: &ClaimView) -> bool {
    lines.is_some_and(|lines| lines.lacks(&claim.record.clone().into()))
}

/// Has the store take in the edits of this checkout's files, once any of its files has been imported.
pub fn follow(workspace: &Workspace, backend: Backend) -> Result<()> {
    let config = &workspace.config;
    let imported = backend.call(ListImports {})?.paths;
    if imported.is_empty() || view(config, None, &imported).is_none() {
        return Ok(());
    }
    let instructions = Instructions::read(workspace, slice::from_ref(&config.root))?;
    let files = instructions.to_import(workspace, backend)?;
    let rows = files
        .iter()
        .map(|file| format!("{} {:?}", file.path, file.rows));
    let state = name_for(&String::from_iter(rows));
    // Worktrees share a store, so what it last took in is remembered for the store.
    let marker = config.state_folder().join("followed");
    if fs::read_to_string(&marker).is_ok_and(|followed| followed == state) {
        return Ok(());
    }
    backend.call(Import {
        files: Some(files.into_iter().map(Into::into).collect()),
        follow: Some(true),
        ..Import::default()
    })?;
    replace(&marker, state.as_bytes(), Readers::Owner)
}
