//! `confirm`, `retire` and `purge`.

use atodds_core::records::ClaimId;

use super::note_skipped;
use crate::{
    app::{App, IfMissing},
    input,
    output::{self, Result},
    render::{self, receipt::effects},
};

pub fn confirm(app: &App, ids: &[ClaimId]) -> Result<()> {
    let all = app.with_session(IfMissing::Fail, |session| {
        Ok(session.human("confirm a claim")?.confirm(ids)?)
    })?;
    note_skipped(app, all.iter().flat_map(|done| &done.effects.skipped_checks));
    all.iter().try_for_each(|done| {
        app.out.show(done, || {
            render::claim::acted_on("confirmed", &done.subject) + &effects(&done.effects)
        })
    })
}

pub fn retire(app: &App, id: ClaimId, reason: Option<&str>) -> Result<()> {
    let done = app.with_session(IfMissing::Fail, |session| Ok(session.retire(id, reason)?))?;
    note_skipped(app, &done.effects.skipped_checks);
    app.out
        .show(&done, || render::claim::acted_on("retired", &done.subject) + &effects(&done.effects))
}

pub fn purge(app: &App, id: ClaimId, reason: Option<&str>, yes: bool) -> Result<()> {
    let done = app.with_session(IfMissing::Fail, |session| {
        let person = session.human("purge a claim")?;
        if let Some(claim) =
            session.why_claim(id)?.claim.filter(|_| !yes && input::is_interactive())
        {
            output::aside(&render::claim::full(&claim));
        }
        input::confirm_destruction("purge", &id.to_string(), yes)?;
        Ok(person.purge(id, reason)?)
    })?;
    app.out.show(&done, || render::claim::purged(&done.subject) + &effects(&done.effects))
}
