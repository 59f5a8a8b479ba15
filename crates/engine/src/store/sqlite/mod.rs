//! The embedded store: one SQLite file, shared safely between processes.

mod schema;
mod tx;
mod vectors;

use std::{
    cell::RefCell,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Access, Store, Tx};
use crate::{Error, Result};

const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Sqlite(Mutex<Open>);

struct Open {
    connection: Connection,
    vectors: RefCell<vectors::Cache>,
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        // No URI flag: a path is a path, even if it starts with "file:".
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
            | OpenFlags::SQLITE_OPEN_CREATE
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let opened =
            Connection::open_with_flags(path, flags).map_err(Error::from).and_then(Self::prepared);
        opened.map_err(|error| error.at(path.display()))
    }

    pub fn in_memory() -> Result<Self> {
        Self::prepared(Connection::open_in_memory()?)
    }

    fn prepared(mut connection: Connection) -> Result<Self> {
        schema::prepare(&mut connection)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self(Mutex::new(Open { connection, vectors: RefCell::default() })))
    }

    fn lock(&self) -> MutexGuard<'_, Open> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Sqlite {
    fn begin(&self, project: &str, access: Access) -> Result<Box<dyn Tx + '_>> {
        Ok(Box::new(tx::SqliteTx::begin(self.lock(), project, access)?))
    }

    fn erase_remnants(&self) -> Result<()> {
        let open = self.lock();
        open.connection.busy_timeout(BUSY_TIMEOUT)?;
        open.connection.execute_batch("VACUUM")?;
        let blocked: bool =
            open.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if blocked {
            return Err(Error::storage("another process is still reading the store's log"));
        }
        Ok(())
    }

    fn damage(&self) -> Result<Vec<String>> {
        let open = self.lock();
        let mut statement = open.connection.prepare(
            "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
             UNION ALL SELECT 'a row of ' || \"table\" || ' names a missing one of ' || parent FROM pragma_foreign_key_check",
        )?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let (message, hint) = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => {
                ("the disk is full", "free some space and try again; nothing was half written")
            }
            Some(ErrorCode::SystemIoFailure) => (
                "the disk refused a read or write, and may be full",
                "check its free space and quota, then try again; nothing was half written",
            ),
            Some(ErrorCode::DatabaseBusy) => {
                ("another process has kept the store locked", "try again when it has finished")
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => (
                "the store cannot be opened for writing",
                "check that the path is a file, and that it and its folder are writable",
            ),
            Some(ErrorCode::NotADatabase) => {
                ("the file is not an atodds store", "point --db or ATODDS_DB at another path")
            }
            Some(ErrorCode::DatabaseCorrupt) => {
                ("the store is damaged", "restore a backup, or an export into a new store")
            }
            _ => {
                return Self::storage(format!("the store refused: {error}"))
                    .hint("run `atodds doctor`");
            }
        };
        Self::storage(message).hint(hint)
    }
}
