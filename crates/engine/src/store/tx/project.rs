//! A project's own row, and the project as a whole.

use atodds_core::{Result, records::Settings};
use serde::{Serialize, de::DeserializeOwned};

use super::{Tx, to_json};
use crate::store::database::Exemption;

/// Every table with a `project` column, those that refer to others first.
const PROJECT_TABLES: [&str; 19] = [
    "purged",
    "outbox",
    "webhooks",
    "inbox",
    "events",
    "suspects",
    "duplicates",
    "tensions",
    "vectors",
    "vector_indexes",
    "terms",
    "unchecked",
    "tallies",
    "claims",
    "captures",
    "requests",
    "saved_states",
    "tokens",
    "projects",
];

impl Tx<'_> {
    pub fn settings(&self) -> Result<Settings> {
        if let Some(known) = self.own_settings.borrow().clone() {
            return Ok(known);
        }
        let mut found = self.records("SELECT settings FROM projects WHERE project = ?1", &[])?;
        let settings = found.pop().unwrap_or_default();
        Ok(self.own_settings.borrow_mut().insert(settings).clone())
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        self.own_settings.take();
        self.run(
            "INSERT INTO projects (project, settings) VALUES (?1, ?2)
             ON CONFLICT (project) DO UPDATE SET settings = ?2",
            params![&to_json(settings)?],
        )
    }

    /// Reads a small record of work in progress, which can be worked out again.
    pub fn saved_state<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let sql = "SELECT record FROM saved_states WHERE project = ?1 AND name = ?2";
        Ok(self.records(sql, params![name])?.pop())
    }

    pub fn save_state(&self, name: &str, record: &impl Serialize) -> Result<()> {
        self.run(
            "INSERT INTO saved_states (project, name, record)
             VALUES (?1, ?2, ?3)
             ON CONFLICT (project, name) DO UPDATE SET record = ?3",
            params![name, &to_json(record)?],
        )
    }

    pub fn project_exists(&self) -> Result<bool> {
        self.returns_a_row("SELECT 1 FROM projects WHERE project = ?1", &[])
    }

    /// Returns false if the project was there already.
    pub fn create_project(&self) -> Result<bool> {
        self.returns_a_row(
            "INSERT INTO projects (project) VALUES (?1) ON CONFLICT DO NOTHING RETURNING 1",
            &[],
        )
    }

    /// Lists the keys after `after`, in order, from the whole store.
    pub fn project_keys(&self, after: &str, limit: usize) -> Result<Vec<String>> {
        let sql = "SELECT project FROM projects WHERE project > ?2 ORDER BY project LIMIT ?3";
        self.all(sql, params![after, limit], |row| row.text(0))
    }

    pub fn erase_project(&self) -> Result<()> {
        self.allow(&Exemption::Erasure)?;
        self.forget_what_was_read();
        PROJECT_TABLES
            .iter()
            .try_for_each(|table| self.run(&format!("DELETE FROM {table} WHERE project = ?1"), &[]))
    }
}
