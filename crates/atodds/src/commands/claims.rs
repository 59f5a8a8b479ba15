//! `confirm`, `retire` and `purge`.

use atodds_agents::spool;
use atodds_api::{ConfirmClaims, GetClaim, PurgeClaim, RetireClaim};
use atodds_core::{Result, records::ClaimId};
use atodds_workspace::IfMissing;

use super::{edit::note_files_with, notes::note_skipped};
use crate::{
    app::App,
    input, output,
    render::{self, receipt::effects},
};

pub fn confirm(app: &App, ids: Vec<ClaimId>) -> Result<()> {
    let all = app.with_backend(IfMissing::Fail, |backend| {
        Ok(backend.call(ConfirmClaims { ids })?.claims)
    })?;
    note_skipped(
        app,
        all.iter().flat_map(|done| &done.effects.skipped_checks),
    );
    all.iter().try_for_each(|done| {
        app.out.show(done, || {
            render::claim::acted_on("confirmed", &done.subject) + &effects(&done.effects)
        })
    })
}

pub fn retire(app: &App, id: ClaimId, reason: Option<String>) -> Result<()> {
    let done = app.with_backend(IfMissing::Fail, |backend| {
        backend.call(RetireClaim { id, reason })
    })?;
    note_skipped(app, &done.effects.skipped_checks);
    app.out.show(&done, || {
        render::claim::acted_on("retired", &done.subject) + &effects(&done.effects)
    })?;
    note_files_with(&done.subject.record.into());
    Ok(())
}

pub fn purge(
    app: &App,
    id: ClaimId,
    reason: Option<String>,
    everywhere: bool,
    yes: bool,
) -> Result<()> {
    let request = |dry_run| PurgeClaim {
        id,
        reason: reason.clone(),
        everywhere: Some(everywhere),
        dry_run: Some(dry_run),
    };
    let (claim, done) = app.with_backend(IfMissing::Fail, |backend| {
        backend.require_person("purge a claim")?;
        let claim = backend.call(GetClaim { id })?;
        if !yes && input::is_interactive() {
            let foreseen = backend.call(request(true))?.subject;
            output::aside(&(render::claim::full(&claim) + &render::claim::to_be_purged(&foreseen)));
        }
        input::confirm_destruction("purge", &id.to_string(), yes)?;
        Ok((claim.record, backend.call(request(false))?))
    })?;
    app.out.show(&done, || {
        render::claim::purged(&done.subject) + &effects(&done.effects)
    })?;
    spool::purge(&app.config, &claim.text)
}
