//! Webhooks, and the events that are waiting to be sent to them.

use atodds_core::{
    Result,
    records::{Timestamp, Webhook},
};

use super::{DUE, Tx, from_json, to_json};

/// An event on its way to one webhook.
#[derive(Debug, Clone)]
pub struct PendingDelivery {
    pub webhook: String,
    pub event: u32,
    pub attempts: u32,
}

impl Tx<'_> {
    /// Lists the webhooks, each with its secret and the number of events that are waiting for it.
    pub fn webhooks(&self) -> Result<Vec<(Webhook, String)>> {
        let sql = "SELECT record, secret, (SELECT count(*) FROM outbox WHERE project = ?1 AND webhook = id)
                   FROM webhooks WHERE project = ?1 ORDER BY id";
        self.all(sql, &[], |row| {
            Ok((
                Webhook {
                    waiting: row.id(2)?,
                    ..from_json(row, 0)?
                },
                row.text(1)?,
            ))
        })
    }

    /// Adds or updates a webhook. Its secret never changes.
    pub fn save_webhook(&self, webhook: &Webhook, secret: &str) -> Result<()> {
        self.run(
            "INSERT INTO webhooks (project, id, secret, record)
             VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (project, id) DO UPDATE SET record = ?4",
            params![&webhook.id, secret, &to_json(webhook)?],
        )
    }

    pub fn delete_webhook(&self, id: &str) -> Result<()> {
        self.run(
            "DELETE FROM outbox WHERE project = ?1 AND webhook = ?2",
            params![id],
        )?;
        self.run(
            "DELETE FROM webhooks WHERE project = ?1 AND id = ?2",
            params![id],
        )
    }

    /// Queues the event for each of the project's webhooks.
    pub fn post(&self, event: u32, now: Timestamp) -> Result<()> {
        self.run(
            "INSERT INTO outbox (project, webhook, event, attempts, due_at)
             SELECT ?1, id, ?2, 0, ?3 FROM webhooks WHERE project = ?1",
            params![event, now],
        )
    }

    pub fn post_to(&self, webhook: &str, event: u32, now: Timestamp) -> Result<()> {
        let sql = "INSERT INTO outbox (project, webhook, event, attempts, due_at) VALUES (?1, ?2, ?3, 0, ?4)";
        self.run(sql, params![webhook, event, now])
    }

    /// Lists projects from the whole store, the longest overdue first.
    pub fn projects_with_due_deliveries(
        &self,
        now: Timestamp,
        limit: usize,
    ) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT project FROM outbox WHERE {DUE} GROUP BY project ORDER BY min(due_at) LIMIT ?3"
        );
        self.all(&sql, params![now, limit], |row| row.text(0))
    }

    /// Returns the oldest due delivery of each webhook.
    pub fn due_deliveries(&self, now: Timestamp) -> Result<Vec<PendingDelivery>> {
        self.all(
            &format!("SELECT webhook, event, attempts FROM outbox WHERE project = ?1 AND (webhook, event) IN (
                 SELECT webhook, min(event) FROM outbox WHERE project = ?1 AND {DUE} GROUP BY webhook)"),
            params![now],
            |row| Ok(PendingDelivery { webhook: row.text(0)?, event: row.id(1)?, attempts: row.id(2)? }),
        )
    }

    pub fn put_off(&self, pending: &PendingDelivery, until: Timestamp) -> Result<()> {
        self.run(
            "UPDATE outbox SET attempts = ?4, due_at = ?5 WHERE project = ?1 AND webhook = ?2 AND event = ?3",
            params![&pending.webhook, pending.event, pending.attempts, until],
        )
    }

    pub fn put_off_all(&self, webhook: &str, until: Timestamp) -> Result<()> {
        self.run(
            "UPDATE outbox SET due_at = ?3 WHERE project = ?1 AND webhook = ?2 AND due_at < ?3",
            params![webhook, until],
        )
    }

    pub fn drop_delivery(&self, pending: &PendingDelivery) -> Result<()> {
        let sql = "DELETE FROM outbox WHERE project = ?1 AND webhook = ?2 AND event = ?3";
        self.run(sql, params![&pending.webhook, pending.event])
    }
}
