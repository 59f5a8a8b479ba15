//! Events, and the inboxes that point to them.

use atodds_core::{
    Result,
    records::{ClaimId, Event, TensionId},
};

use super::{Conditions, Tx, to_json};

#[derive(Default)]
pub struct EventFilter {
    pub claim: Option<ClaimId>,
    pub tension: Option<TensionId>,
    pub after: Option<u32>,
    pub before: Option<u32>,
    pub with_reason: bool,
    /// The limit keeps the newest events.
    pub limit: Option<usize>,
}

impl Tx<'_> {
    pub fn add_event(&self, event: &Event) -> Result<()> {
        let claims = event.action.claims();
        let (claim, other_claim) = (claims.first().copied(), claims.get(1).copied());
        self.run(
            "INSERT INTO events (project, seq, claim, other_claim, tension, record)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            params![
                event.seq,
                claim,
                other_claim,
                event.action.tension(),
                &to_json(event)?
            ],
        )
    }

    /// Lists the events that pass the filter, oldest first.
    pub fn events(&self, filter: &EventFilter) -> Result<Vec<Event>> {
        let of_claim = "seq IN (SELECT seq FROM events WHERE project = ?1 AND claim = #
                        UNION SELECT seq FROM events WHERE project = ?1 AND other_claim = #)";
        let found = Conditions::new()
            .and(of_claim, filter.claim)
            .and("tension = #", filter.tension)
            .and("seq > #", filter.after)
            .and("seq < #", filter.before)
            .and(
                "record LIKE #",
                filter.with_reason.then_some(r#"%"reason":"%"#),
            )
            .ordered("seq DESC", filter.limit);
        let mut events = self.records(
            &format!("SELECT record FROM events WHERE {}", found.sql),
            &found.params,
        )?;
        events.reverse();
        Ok(events)
    }

    pub fn event(&self, seq: u32) -> Result<Option<Event>> {
        Ok(self
            .records(
                "SELECT record FROM events WHERE project = ?1 AND seq = ?2",
                params![seq],
            )?
            .pop())
    }

    /// Only `purge` calls this. The database lets nothing but the reason change.
    pub fn replace_event(&self, event: &Event) -> Result<()> {
        self.run(
            "UPDATE events SET record = ?3 WHERE project = ?1 AND seq = ?2",
            params![event.seq, &to_json(event)?],
        )
    }

    pub fn notify(&self, actor: &str, event: u32) -> Result<()> {
        self.run(
            "INSERT INTO inbox (project, actor, event)
             VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING",
            params![actor, event],
        )
    }

    /// Lists unread events, newest first.
    pub fn inbox(&self, actor: &str, before: Option<u32>, limit: usize) -> Result<Vec<Event>> {
        self.records(
            "SELECT record FROM events WHERE project = ?1 AND seq IN (
                 SELECT event FROM inbox WHERE project = ?1 AND actor = ?2 AND event < ?3 ORDER BY event DESC LIMIT ?4
             ) ORDER BY seq DESC",
            params![actor, before.map_or(i64::MAX, i64::from), limit],
        )
    }

    pub fn count_inbox(&self, actor: &str) -> Result<usize> {
        self.count(
            "SELECT count(*) FROM inbox WHERE project = ?1 AND actor = ?2",
            params![actor],
        )
    }

    pub fn clear_inbox(&self, actor: &str, from: u32, through: u32) -> Result<()> {
        self.run(
            "DELETE FROM inbox WHERE project = ?1 AND actor = ?2 AND event BETWEEN ?3 AND ?4",
            params![actor, from, through],
        )
    }

    /// Takes a tension's events out of everyone's inbox.
    pub fn withdraw_notices(&self, tension: TensionId) -> Result<()> {
        self.run(
            "DELETE FROM inbox WHERE project = ?1 AND event IN (SELECT seq FROM events WHERE project = ?1 AND tension = ?2)",
            params![tension],
        )
    }
}
