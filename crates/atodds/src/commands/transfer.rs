//! `export` and `restore`.

use std::{
    fs::File,
    io::{self, BufReader, Write},
    path::Path,
};

use atodds_api::{Backend, Export, Exported, RESTORE, Restore, wording::count};
use atodds_core::{Error, Result, limits::STDIN_BYTES};
use atodds_engine::{Location, views::Transferred};
use atodds_scan::files::{self, Readers};
use atodds_workspace::IfMissing;
use serde_json::json;

use crate::{app::App, args::Examples, input, output};

/// Returns the file, or `None` for `-`, which stands for standard input or output.
fn named(file: Option<&Path>) -> Option<&Path> {
    file.filter(|path| *path != Path::new("-"))
}

fn summary(verb: &str, moved: Transferred) -> String {
    format!(
        "{verb} {}, {} and {}.",
        count(moved.claims, "claim"),
        count(moved.tensions, "tension"),
        count(moved.events, "event")
    )
}

pub fn export(app: &App, file: Option<&Path>, examples: Option<Examples>) -> Result<()> {
    if let (Some(path), Location::File(store)) = (named(file), &app.config.store)
        && path
            .canonicalize()
            .is_ok_and(|path| store.canonicalize().is_ok_and(|store| path == store))
    {
        return Err(Error::invalid("that file is the store itself").hint("name another file"));
    }
    let (text, counts, message) = app.with_backend(IfMissing::Fail, |backend| {
        Ok(match examples {
            Some(form) => {
                let lines = super::examples::lines(backend, form)?;
                (
                    lines.concat(),
                    json!({ "examples": lines.len() }),
                    format!("Exported {}.", count(lines.len(), "example")),
                )
            }
            None => {
                let Exported { export, counts } = backend.call(Export {})?;
                (export, json!(counts), summary("Exported", counts))
            }
        })
    })?;
    let Some(path) = named(file) else {
        return io::stdout()
            .write_all(text.as_bytes())
            .map_err(output::write_failure);
    };
    files::replace(path, text.as_bytes(), Readers::Owner)?;
    app.out.show(&counts, || message)
}

/// A restore holds the write lock while it reads, so it must not wait for a slow pipe.
fn all_of_stdin() -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut io::stdin(), &mut file)?;
    io::Seek::rewind(&mut file)?;
    Ok(file)
}

pub fn restore(app: &App, file: Option<&Path>) -> Result<()> {
    let source: Box<dyn io::Read> = match named(file) {
        Some(path) => {
            Box::new(File::open(path).map_err(|error| input::unreadable(path.display(), error))?)
        }
        None => {
            Box::new(all_of_stdin().map_err(|error| input::unreadable("standard input", error))?)
        }
    };
    let moved = app.with_backend(IfMissing::Create, |backend| {
        Ok(match backend {
            // The export is read as it is loaded, so that it can be of any size.
            Backend::Local(session) => session
                .owner(RESTORE)?
                .restore(&mut BufReader::new(source))?,
            Backend::Remote(_) => {
                let bytes =
                    input::read_at_most("the export", source, STDIN_BYTES).map_err(|error| {
                        error.hint("restore it straight into the server's database, with --db")
                    })?;
                backend.call(Restore {
                    export: String::from_utf8(bytes).map_err(Error::invalid)?,
                })?
            }
        })
    })?;
    app.out.show(&moved, || summary("Restored", moved))
}
