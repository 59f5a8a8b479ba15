//! `export` and `restore`.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter},
    path::Path,
};

use atodds_engine::{Error, Session, Transferred};

use crate::{
    app::{App, IfMissing},
    input,
    output::{self, Result},
    render::count,
};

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

pub fn export(app: &App, file: Option<&Path>) -> Result<()> {
    app.with_session(IfMissing::Fail, |session| match named(file) {
        None => session
            .export(&mut BufWriter::new(io::stdout().lock()))?
            .map(drop)
            .map_err(output::write_failure),
        Some(path)
            if path
                .canonicalize()
                .is_ok_and(|it| app.config.store.canonicalize().is_ok_and(|store| it == store)) =>
        {
            Err(Error::invalid("that file is the store itself").hint("name another file").into())
        }
        Some(path) => {
            let moved = export_to_file(session, path)?.map_err(|error| {
                Error::storage(format!("{} cannot be written: {error}", path.display()))
            })?;
            app.out.show(&moved, || summary("Exported", moved))
        }
    })
}

/// An earlier export at that path is replaced only by a whole one.
fn export_to_file(session: &Session, path: &Path) -> Result<io::Result<Transferred>> {
    let mut bytes = Vec::new();
    let moved = session.export(&mut bytes)?;
    Ok(moved.and_then(|moved| {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if path.exists() && !path.is_file() {
            return std::fs::write(path, bytes).map(|()| moved);
        }
        let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
        io::Write::write_all(&mut file, &bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(moved)
    }))
}

pub fn restore(app: &App, file: Option<&Path>) -> Result<()> {
    let source: Box<dyn io::Read> = match named(file) {
        Some(path) => {
            Box::new(File::open(path).map_err(|error| input::unreadable(path.display(), &error))?)
        }
        None => Box::new(io::stdin()),
    };
    let moved = app.with_session(IfMissing::Create, |session| {
        Ok(session.owner("restore an export")?.restore(&mut BufReader::new(source))?)
    })?;
    app.out.show(&moved, || summary("Restored", moved))
}
