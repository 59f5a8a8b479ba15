//! Checking a whole project again.

use atodds_core::limits;
use atodds_engine::{FileLine, views::Audit};

use super::{Needs, Route, operation, request};

request! {
    /// Get what the last audit found, and whether one is due.
    GetAudit {}
}
operation!(GetAudit -> Audit, Route::get("/v1/audit"), |_, session| session.last_audit());

request! {
    /// Make one step of an audit. Call it until `done` is true. It never closes a tension.
    RunAudit {
        /// Checks every claim again, and not only those that are new to this judge.
        restart: Option<bool>,
        /// The directives of the project's instruction files, to look for rulings' losers in.
        lines: Option<Vec<FileLine>>,
    }
}
operation!(RunAudit -> Audit, Route::post("/v1/audit", Needs::Writer).queued(), |it, session| {
    for line in it.lines.iter().flatten() {
        limits::check_count("bytes of a line", line.text.len() + line.place.len(), 8 * limits::CLAIM_CHARS)?;
    }
    session.audit(it.restart.unwrap_or_default(), it.lines.as_deref())
});
