//! The embedded store: one SQLite file, shared safely between processes.

mod copy;
mod schema;
mod transaction;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use atodds_core::Error;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};
use transaction::SqliteTransaction;

use super::{
    Access,
    database::{Database, Transaction, Transactions},
    error::{DatabaseError, DatabaseResult, busy, is_unwritable},
    pool::{Lease, Pool},
    reservation::Reservation,
    waiting::{LONGEST_WAIT, retry_while},
    writers::Writers,
};

const CONNECTIONS: usize = 16;
/// The name of the one lock that all projects share.
const LOCK: &str = "";

pub struct Sqlite {
    path: PathBuf,
    pool: Pool<Connection>,
    /// This process's writers queue here, since SQLite's own lock is waited for by polling.
    writers: Writers,
}

impl Sqlite {
    pub fn open(path: &Path) -> DatabaseResult<Self> {
        let is_new = !path.exists();
        let pool = Pool::new(connect(path, OpenFlags::SQLITE_OPEN_CREATE)?, CONNECTIONS);
        #[cfg(unix)]
        keep_private(path, is_new);
        Ok(Self {
            path: path.to_owned(),
            pool,
            writers: Writers::default(),
        })
    }

    pub fn in_memory() -> DatabaseResult<Self> {
        Ok(Self::with_only(prepared(Connection::open_in_memory()?)?))
    }

    fn with_only(connection: Connection) -> Self {
        Self {
            path: PathBuf::new(),
            pool: Pool::new(connection, 1),
            writers: Writers::default(),
        }
    }

    fn lease(&self) -> DatabaseResult<Lease<'_, Connection>> {
        let mut lease = self.pool.lease()?;
        if lease.connection.is_none() {
            lease.connection = Some(connect(&self.path, OpenFlags::empty())?);
        }
        Ok(lease)
    }
}

/// A store holds captured chat and webhook secrets, so it is its owner's alone. One that someone has
/// opened to a group, and to no one else, stays so.
#[cfg(unix)]
fn keep_private(path: &Path, is_new: bool) {
    use std::{fs, os::unix::fs::PermissionsExt};
    for ending in ["", "-wal", "-shm"] {
        let mut file = path.as_os_str().to_owned();
        file.push(ending);
        let Ok(mode) = fs::metadata(&file).map(|file| file.permissions().mode()) else {
            continue;
        };
        if is_new || mode & 0o007 != 0 {
            // Another user's file cannot be changed, and some file systems have no modes.
            let _ = fs::set_permissions(&file, fs::Permissions::from_mode(mode & 0o700));
        }
    }
}

fn connect(path: &Path, flags: OpenFlags) -> DatabaseResult<Connection> {
    // The URI flag is left out, so a path is a path even if it starts with "file:".
    let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    match Connection::open_with_flags(path, flags)
        .map_err(Into::into)
        .and_then(prepared)
    {
        Err(DatabaseError::Sqlite(error)) if is_unwritable(&error) && path.is_file() => {
            connect_as_it_lies(path).map_err(|_| error.into())
        }
        connected => connected,
    }
}

/// Opens a store in a folder that cannot be written, as in an agent's sandbox. SQLite reads such a
/// store by itself while it has a log, but cannot create one. With no log, the file holds everything.
fn connect_as_it_lies(path: &Path) -> DatabaseResult<Connection> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if std::fs::metadata(log).is_ok_and(|log| log.len() > 0) {
        return Err(busy().into());
    }
    let whole = std::path::absolute(path).map_err(Error::storage)?;
    let bytes = whole.as_os_str().as_encoded_bytes();
    let uri = format!(
        "file:{}?immutable=1",
        percent_encode(bytes, NON_ALPHANUMERIC)
    );
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    prepared(Connection::open_with_flags(uri, flags)?)
}

fn prepared(mut connection: Connection) -> DatabaseResult<Connection> {
    schema::prepare(&mut connection)?;
    transaction::add_functions(&connection)?;
    connection.set_prepared_statement_cache_capacity(128);
    Ok(connection)
}

impl Transactions for Sqlite {
    fn begin(&self, project: &str, access: Access) -> DatabaseResult<Box<dyn Transaction + '_>> {
        let started = Instant::now();
        let (permit, longest_wait) = match access {
            Access::Read => (None, LONGEST_WAIT),
            Access::Write { longest_wait, .. } => {
                (Some(self.writers.take(LOCK, longest_wait)?), longest_wait)
            }
            Access::Upkeep => (
                Some(self.writers.take(LOCK, Duration::ZERO)?),
                Duration::ZERO,
            ),
        };
        Ok(Box::new(SqliteTransaction::begin(
            self.lease()?,
            permit,
            project,
            access,
            longest_wait.saturating_sub(started.elapsed()),
        )?))
    }
}

impl Database for Sqlite {
    fn copy_of(&self, project: &str) -> DatabaseResult<Box<dyn Transactions + '_>> {
        let copy = copy::of_project(transaction::connection(&self.lease()?)?, project)?;
        Ok(Box::new(Self::with_only(prepared(copy)?)))
    }

    fn has_one_lock(&self) -> bool {
        !self.path.as_os_str().is_empty()
    }

    fn reserve(&self, project: &str) -> DatabaseResult<Option<Reservation>> {
        Reservation::take(&self.path, project).map(Some)
    }

    fn wait_while_reserved(&self, project: &str, limit: Duration) -> DatabaseResult<()> {
        Reservation::wait_out(&self.path, project, limit)
    }

    fn erase_remnants(&self) -> DatabaseResult<()> {
        let _permit = self.writers.take(LOCK, LONGEST_WAIT)?;
        let lease = self.lease()?;
        let connection = transaction::connection(&lease)?;
        connection.execute_batch("PRAGMA synchronous = FULL; VACUUM")?;
        // SQLite does not wait for another process's checkpoint, as it does for a lock.
        let is_blocked =
            || connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        if retry_while(
            LONGEST_WAIT,
            |is_blocked| matches!(is_blocked, Ok(true)),
            is_blocked,
        )? {
            return Err(Error::storage("another process is still reading the store's log").into());
        }
        Ok(())
    }

    fn damage(&self) -> DatabaseResult<Vec<String>> {
        let lease = self.lease()?;
        let mut statement = transaction::connection(&lease)?.prepare(
            "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
             UNION ALL SELECT 'a row of ' || \"table\" || ' names a missing one of ' || parent FROM pragma_foreign_key_check",
        )?;
        Ok(statement
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?)
    }
}
