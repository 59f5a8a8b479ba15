//! `edit`. A claim's text never changes, so new words are a new claim that replaces it.

use std::{env, fs, process::Command};

use atodds_api::{ClaimInput, GetClaim, Remember};
use atodds_core::{
    Error, Result,
    records::{Claim, ClaimId},
    text::one_line,
};
use atodds_workspace::IfMissing;

use super::{notes::note_skipped, write::is_rejected};
use crate::{app::App, input, output, render};

/// Returns whether the new words were rejected.
pub fn run(app: &App, id: ClaimId, text: Option<String>) -> Result<bool> {
    let old = app.with_backend(IfMissing::Fail, |backend| backend.call(GetClaim { id }))?;
    let claim = Claim::from(old.record.clone());
    let text = match text {
        Some(text) => text,
        None => in_editor(&claim.text)?,
    };
    if text.trim() == claim.text {
        app.out
            .show(&old, || render::claim::acted_on("unchanged", &old))?;
        return Ok(false);
    }
    let request = Remember(ClaimInput {
        text,
        supersedes: Some(id),
        ..ClaimInput::default()
    });
    let receipt = app.with_backend(IfMissing::Fail, |backend| backend.call(request))?;
    note_skipped(app, &receipt.effects.skipped_checks);
    app.out
        .show(&receipt, || render::receipt::written(&receipt))?;
    note_files_with(&claim);
    Ok(is_rejected(&receipt))
}

/// Hosts load a file whatever the store says.
pub fn note_files_with(claim: &Claim) {
    for origin in claim.origins().filter(|origin| !origin.removed) {
        output::note(&format!(
            "{}:{} still has the words of {}, and coding agents load it, so edit that too",
            one_line(&origin.path),
            origin.line,
            claim.id
        ));
    }
}

fn in_editor(text: &str) -> Result<String> {
    if !input::is_interactive() {
        return Err(Error::invalid("there is no terminal for an editor")
            .hint("give the new words after the id"));
    }
    let mut named = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| env::var(name).ok());
    let editor = named
        .find(|editor| !editor.trim().is_empty())
        .unwrap_or_else(|| "vi".into());
    let file = tempfile::Builder::new()
        .suffix(".txt")
        .tempfile()
        .map_err(Error::storage)?;
    fs::write(&file, format!("{text}\n")).map_err(Error::storage)?;
    // The variable may hold arguments too, as in `code --wait`.
    let status = Command::new("sh")
        .args(["-c", &format!("{editor} \"$1\""), "sh"])
        .arg(file.path())
        .status()
        .map_err(|error| Error::invalid(error).at("the editor cannot be run"))?;
    if !status.success() {
        return Err(Error::invalid("the editor failed, so nothing was changed"));
    }
    atodds_scan::files::decode(&input::read_file(file.path())?)
}
