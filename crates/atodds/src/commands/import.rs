//! `import`.

use std::path::{Path, PathBuf};

use atodds_api::{Import, ImportRow};
use atodds_core::Result;
use atodds_engine::views::FileImport;
use atodds_scan::import::Format;
use atodds_workspace::{IfMissing, Instructions};

use super::{
    notes::note_skipped,
    write::{CATCH_UP_PER_WRITE, catch_up, is_rejected, rows_of},
};
use crate::{
    app::App,
    input::{self, STDIN_NAME},
    output, render,
};

fn holds_instructions(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let endings = [
        ".md",
        ".mdc",
        ".markdown",
        ".cursorrules",
        ".windsurfrules",
        ".clinerules",
    ];
    path.is_dir() || endings.iter().any(|ending| name.ends_with(ending))
}

/// Returns whether a row was rejected.
pub fn run(app: &App, files: &[PathBuf], format: Option<Format>, confirm: bool) -> Result<bool> {
    let done = import(app, files, format, confirm)?;
    note_skipped(
        app,
        done.iter().flat_map(|line| &line.effects().skipped_checks),
    );
    if app.out.json {
        done.iter().try_for_each(output::print_json)?;
    } else {
        output::print(&render::receipt::imported(&done, confirm))?;
    }
    Ok(done
        .into_iter()
        .filter_map(FileImport::into_receipt)
        .any(|receipt| is_rejected(&receipt)))
}

pub fn import(
    app: &App,
    files: &[PathBuf],
    format: Option<Format>,
    confirm: bool,
) -> Result<Vec<FileImport>> {
    let (instructions, plain): (Vec<_>, Vec<_>) = files
        .iter()
        .cloned()
        .partition(|file| format.is_none() && holds_instructions(file));
    let mut rows = Vec::new();
    for file in plain {
        let parsed = if file == Path::new("-") {
            atodds_scan::import::parse(STDIN_NAME, &input::read_stdin()?, format)
        } else {
            atodds_scan::import::parse(
                &file.display().to_string(),
                &input::read_file(&file)?,
                format,
            )
        };
        rows.extend(rows_of(app, parsed?));
    }
    let instructions = Instructions::read(app, &instructions)?;
    app.with_backend(IfMissing::Create, |backend| {
        catch_up(backend, CATCH_UP_PER_WRITE)?;
        let files = instructions
            .to_import(app, backend)?
            .into_iter()
            .map(Into::into)
            .collect();
        let request = Import {
            rows: Some(ImportRow::with_sources(rows)),
            files: Some(files),
            confirm: Some(confirm),
            follow: None,
        };
        Ok(backend.call(request)?.results)
    })
}
