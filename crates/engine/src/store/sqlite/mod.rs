//! The embedded store: one SQLite file, shared safely between processes.

mod copy;
mod opening;
mod remnants;
mod schema;
mod scratch;
mod transaction;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use opening::{connect, prepared};
use rusqlite::{Connection, OpenFlags};
pub use scratch::Scratches;
use transaction::SqliteTransaction;

use super::{
    Access,
    database::{Database, Transaction},
    error::DatabaseResult,
    pool::{Lease, Pool},
    waiting::LONGEST_WAIT,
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
        let first = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        #[cfg(unix)]
        opening::keep_private(path, is_new);
        Ok(Self {
            path: path.to_owned(),
            pool: Pool::new(Some(first), CONNECTIONS),
            writers: Writers::default(),
        })
    }

    pub fn in_memory() -> DatabaseResult<Self> {
        Ok(Self::with_only(prepared(Connection::open_in_memory()?)?))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn copy_of(&self, project: &str) -> DatabaseResult<Self> {
        let copy = copy::of_project(transaction::connection(&self.lease()?)?, project)?;
        Ok(Self::with_only(prepared(copy)?))
    }

    fn with_only(connection: Connection) -> Self {
        Self {
            path: PathBuf::new(),
            pool: Pool::new(Some(connection), 1),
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

impl Database for Sqlite {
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

    fn erase_remnants(&self) -> DatabaseResult<()> {
        remnants::erase(transaction::connection(&self.lease()?)?)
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
