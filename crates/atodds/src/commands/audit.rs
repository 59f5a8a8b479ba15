//! `audit`.

use atodds_engine::{FileLine, views::Audit};
use atodds_scan::{Target, discover};

use super::note_skipped;
use crate::{
    api::{GetAudit, RunAudit},
    app::{App, IfMissing},
    args,
    backend::Backend,
    output::Result,
    render,
};

/// Each call to the store takes one step of an audit.
pub fn run_to_end(app: &App, backend: Backend, full: bool) -> atodds_engine::Result<Audit> {
    let documents = discover(&Target::folder(&app.config.root)).documents;
    let lines = documents.iter().flat_map(|document| {
        document.directives.iter().map(|it| FileLine {
            place: format!("{}:{}", document.path, it.line),
            text: it.text.clone(),
        })
    });
    let lines: Vec<FileLine> = lines.collect();
    let mut restart = full;
    loop {
        let audit = backend.call(RunAudit {
            restart: Some(std::mem::take(&mut restart)),
            lines: Some(lines.clone()),
        })?;
        app.detector.progress.working("Auditing", audit.progress, audit.total);
        if audit.done {
            return Ok(audit);
        }
    }
}

pub fn run(app: &App, args: &args::Audit) -> Result<()> {
    let audit = app.with_backend(IfMissing::Fail, |backend| {
        let last = (args.last || args.if_due).then(|| backend.call(GetAudit {})).transpose()?;
        Ok(last
            .filter(|it| args.last || !it.due)
            .map_or_else(|| run_to_end(app, backend, args.full), Ok)?)
    })?;
    note_skipped(app, &audit.skipped_checks);
    app.out.show(&audit, || render::audit::report(&audit))
}
