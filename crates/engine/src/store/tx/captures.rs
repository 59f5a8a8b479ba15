//! Users' messages that have yet to be checked.

use atodds_core::records::Timestamp;

use super::{Tx, from_json, to_json};
use crate::{Result, change::Turn};

/// Nothing is put off for an hour, so what seems to be was queued before the clock went back.
const DUE: &str = "(due_at <= ?2 OR due_at > ?2 + 3600000)";

impl Tx<'_> {
    /// Adds it, or puts it off.
    pub fn save_capture(&self, id: i64, turn: &Turn, due: Timestamp) -> Result<()> {
        self.run(
            "INSERT INTO captures VALUES (?1, ?2, ?3, ?4) ON CONFLICT (project, id) DO UPDATE SET due_at = ?3",
            params![id, due, &to_json(turn)?],
        )
    }

    /// Oldest first.
    pub fn captures(&self, due_by: Timestamp, limit: usize) -> Result<Vec<(i64, Turn)>> {
        let sql = format!(
            "SELECT id, record FROM captures WHERE project = ?1 AND {DUE} ORDER BY id LIMIT ?3"
        );
        self.all(&sql, params![due_by, limit], |row| Ok((row.int(0)?, from_json(row, 1)?)))
    }

    pub fn capture(&self, id: i64) -> Result<Option<Turn>> {
        let sql = "SELECT record FROM captures WHERE project = ?1 AND id = ?2";
        Ok(self.all(sql, params![id], |row| from_json(row, 0))?.pop())
    }

    /// How many there are, and an id above all of theirs.
    pub fn count_captures(&self) -> Result<(usize, i64)> {
        let sql = "SELECT count(*), max(id) FROM captures WHERE project = ?1";
        Ok(self
            .all(sql, &[], |row| Ok((row.int(0)? as usize, row.int(1)? + 1)))?
            .pop()
            .unwrap_or_default())
    }

    pub fn delete_capture(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM captures WHERE project = ?1 AND id = ?2", params![id])
    }

    /// From the whole store, the longest overdue first.
    pub fn projects_with_due_captures(&self, now: Timestamp, limit: usize) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT project FROM captures WHERE {DUE} GROUP BY project ORDER BY min(due_at) LIMIT ?3"
        );
        self.all(&sql, params![now, limit], |row| row.text(0))
    }
}
