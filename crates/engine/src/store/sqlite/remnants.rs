//! Leaves no copy of deleted text in a store's files.
//!
//! With `secure_delete`, the bundled SQLite zeroes what it deletes, and the place that a row is moved
//! from. So the file needs no rewriting. Only the log still holds old pages.

use std::{cell::Cell, time::Duration};

use atodds_core::Error;
use rusqlite::Connection;

use crate::store::{
    error::DatabaseResult,
    waiting::{LONGEST_WAIT, retry_while},
};

/// Writers wait while the log is emptied. So a try waits for readers only briefly at first, and twice
/// as long each time that this was too short.
const FIRST_WAIT: Duration = Duration::from_millis(20);
const LAST_WAIT: Duration = Duration::from_millis(1_500);

pub fn erase(connection: &Connection) -> DatabaseResult<()> {
    let wait = Cell::new(FIRST_WAIT);
    let attempt = || empty_log(connection, wait.replace(LAST_WAIT.min(2 * wait.get())));
    let is_blocked = |emptied: &rusqlite::Result<bool>| matches!(emptied, Ok(false));
    if !retry_while(LONGEST_WAIT, is_blocked, attempt)? {
        return Err(Error::storage("another process is still reading the store's log").into());
    }
    Ok(())
}

/// Returns false if a reader still needs the log, or another process is emptying it.
fn empty_log(connection: &Connection, wait: Duration) -> rusqlite::Result<bool> {
    // Most of the copying is done by this, which holds up no one.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA wal_checkpoint(PASSIVE)")?;
    connection.busy_timeout(wait)?;
    let is_blocked: rusqlite::Result<bool> =
        connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    connection.busy_timeout(LONGEST_WAIT)?;
    Ok(!is_blocked?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::sqlite::prepared;

    /// Rows come in a scattered order, so that they are moved between pages. SQLite 3.40 leaves copies of some.
    const FILL_AND_DELETE: &str = "CREATE TABLE notes (key TEXT PRIMARY KEY, text TEXT) WITHOUT ROWID;
        WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 20000)
        INSERT INTO notes
        SELECT n * 7919 % 20011, iif(n % 20, 'kept', 'SECRET') || hex(zeroblob(iif(n % 97, n % 41, 5000))) FROM numbers;
        DELETE FROM notes WHERE text LIKE 'SECRET%'";

    #[test]
    fn rows_that_were_moved_before_they_were_deleted_leave_no_copy() {
        let folder = tempfile::tempdir().unwrap();
        let connection = Connection::open(folder.path().join("store.db")).unwrap();
        let connection = prepared(connection).unwrap();
        connection.execute_batch(FILL_AND_DELETE).unwrap();
        erase(&connection).unwrap();
        let holds = |word: &str| {
            let mut files = std::fs::read_dir(folder.path()).unwrap();
            files.any(|file| {
                String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap())
                    .contains(word)
            })
        };
        assert!(holds("kept") && !holds("SECRET"));
    }
}
