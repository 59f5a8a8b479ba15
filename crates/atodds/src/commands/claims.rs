//! `confirm`, `retire` and `purge`.

use atodds_core::records::ClaimId;

use super::note_skipped;
use crate::{
    api::{ConfirmClaims, GetClaim, PurgeClaim, RetireClaim},
    app::{App, IfMissing},
    input,
    output::{self, Result},
    render::{self, receipt::effects},
};

pub fn confirm(app: &App, ids: Vec<ClaimId>) -> Result<()> {
    let all = app
        .with_backend(IfMissing::Fail, |backend| Ok(backend.call(ConfirmClaims { ids })?.claims))?;
    note_skipped(app, all.iter().flat_map(|done| &done.effects.skipped_checks));
    all.iter().try_for_each(|done| {
        app.out.show(done, || {
            render::claim::acted_on("confirmed", &done.subject) + &effects(&done.effects)
        })
    })
}

pub fn retire(app: &App, id: ClaimId, reason: Option<String>) -> Result<()> {
    let done = app.reach(IfMissing::Fail, |backend| backend.call(RetireClaim { id, reason }))?;
    note_skipped(app, &done.effects.skipped_checks);
    app.out
        .show(&done, || render::claim::acted_on("retired", &done.subject) + &effects(&done.effects))
}

pub fn purge(app: &App, id: ClaimId, reason: Option<String>, yes: bool) -> Result<()> {
    let done = app.with_backend(IfMissing::Fail, |backend| {
        backend.require_person("purge a claim")?;
        let claim = backend.call(GetClaim { id })?;
        if !yes && input::is_interactive() {
            output::aside(&render::claim::full(&claim));
        }
        input::confirm_destruction("purge", &id.to_string(), yes)?;
        Ok(backend.call(PurgeClaim { id, reason })?)
    })?;
    app.out.show(&done, || render::claim::purged(&done.subject) + &effects(&done.effects))
}
