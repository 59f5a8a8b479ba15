//! `import`.

use std::path::{Path, PathBuf};

use atodds_api::{Import, ImportRow};
use atodds_core::{Result, records::Row};
use atodds_engine::views::FileImport;
use atodds_scan::import::{Names, Parsed, auto_memory, parse_named};
use atodds_workspace::{IfMissing, Instructions, Workspace};

use super::{
    notes::note_skipped,
    write::{CATCH_UP_PER_WRITE, catch_up, is_rejected, rows_of},
};
use crate::{
    app::App,
    args,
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
pub fn run(app: &App, args: &args::Import) -> Result<bool> {
    let Sorted {
        instructions,
        rows,
        personal,
    } = read(app, args)?;
    let mut any_rejected = false;
    let mut show = |done: Vec<FileImport>, heading: &str| {
        note_skipped(
            app,
            done.iter().flat_map(|line| &line.effects().skipped_checks),
        );
        if app.out.json {
            done.iter().try_for_each(output::print_json)?;
        } else {
            output::print(&format!(
                "{heading}{}",
                render::import::report(&done, args.confirm)
            ))?;
        }
        any_rejected |= done
            .into_iter()
            .filter_map(FileImport::into_receipt)
            .any(|receipt| is_rejected(&receipt));
        Result::Ok(())
    };
    if personal.is_empty() || !rows.is_empty() || !instructions.is_empty() {
        show(write(app, &instructions, rows, args.confirm)?, "")?;
    }
    if !personal.is_empty() {
        let done = write(&app.personal(), &[], personal, args.confirm)?;
        show(
            done,
            "Into your own store, which commands reach with --personal:\n",
        )?;
    }
    Ok(any_rejected)
}

/// What the named files hold, by where it goes.
#[derive(Default)]
struct Sorted {
    instructions: Vec<PathBuf>,
    rows: Vec<Row>,
    personal: Vec<Row>,
}

fn read(app: &App, args: &args::Import) -> Result<Sorted> {
    let mut sorted = Sorted::default();
    for file in &args.files {
        if args.format.is_none() && auto_memory::is_auto_memory(file) {
            for topic in auto_memory::read(file)? {
                // Auto memory was written for one user's eyes, so none of it goes to a store that others read.
                let is_personal =
                    topic.is_about_user || app.config.is_shared() || app.config.is_personal();
                let rows = if is_personal {
                    &mut sorted.personal
                } else {
                    &mut sorted.rows
                };
                rows.extend(topic.rows);
            }
        } else if args.format.is_none() && holds_instructions(file) {
            sorted.instructions.push(file.clone());
        } else {
            sorted.rows.extend(rows_of(app, parse(file, args)?));
        }
    }
    Ok(sorted)
}

fn parse(file: &Path, args: &args::Import) -> Result<Parsed> {
    let (name, bytes) = if file == Path::new("-") {
        (STDIN_NAME.to_owned(), input::read_stdin()?)
    } else {
        (file.display().to_string(), input::read_file(file)?)
    };
    let names = Names {
        text: args.text_field.clone(),
        date: args.date_field.clone(),
    };
    let mut parsed = parse_named(&name, &bytes, args.format, &names)?;
    if !args.all_users {
        parsed
            .keep_one_user(args.user.as_deref())
            .map_err(|error| error.at(&name))?;
    }
    Ok(parsed)
}

pub fn write(
    store: &Workspace,
    instructions: &[PathBuf],
    rows: Vec<Row>,
    confirm: bool,
) -> Result<Vec<FileImport>> {
    let instructions = Instructions::read(store, instructions)?;
    store.with_backend(IfMissing::Create, |backend| {
        catch_up(backend, CATCH_UP_PER_WRITE)?;
        let files = instructions
            .to_import(store, backend)?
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
