//! What the engine needs of a database, in domain words. A store decides nothing.
//!
//! [`Tx`] holds the SQL, once for both databases. Each of them supplies its connections, locks,
//! schema and guards.

mod cache;
mod database;
mod error;
mod journal;
mod location;
mod own_counts;
mod own_postings;
mod pool;
mod postgres;
mod reservation;
mod sketches;
mod sqlite;
mod tx;
mod waiting;
mod writers;

pub use cache::{Posting, Vectors};
pub use database::Access;
pub use error::Refused;
pub use journal::Journal;
pub use location::Location;
pub use own_counts::Counters;
pub use own_postings::POSTINGS_PER_TERM;
pub use tx::*;
pub use waiting::LONGEST_WAIT;

use std::time::Duration;

use atodds_core::{Error, Result};
use cache::StoreCache;
use database::{Database, Transactions};
use error::DatabaseResult;

/// No project can have this key. Changes to actors and tokens are logged under it.
pub const ADMIN_LOG: &str = "";

pub struct Store {
    database: Box<dyn Database>,
    cache: StoreCache,
}

impl Store {
    pub fn open(location: &Location) -> Result<Self> {
        let database = connect(location).map_err(|error| Error::from(error).at(location))?;
        Ok(Self {
            database,
            cache: StoreCache::default(),
        })
    }

    /// Everything in the transaction is confined to `project`. Dropping it rolls it back.
    pub fn begin(&self, project: &str, access: Access) -> Result<Tx<'_>> {
        let only_reads = matches!(access, Access::Read);
        Ok(Tx::new(
            self.database.begin(project, access)?,
            project,
            &self.cache,
            only_reads,
        ))
    }

    pub fn copy_of(&self, project: &str) -> Result<ProjectCopy<'_>> {
        Ok(ProjectCopy {
            database: self.database.copy_of(project)?,
            cache: StoreCache::default(),
        })
    }

    /// Whether a writer keeps the writers of other projects waiting too.
    pub fn has_one_lock(&self) -> bool {
        self.database.has_one_lock()
    }

    /// Makes the project's other writers wait, for as long as the reservation is kept.
    pub fn reserve(&self, project: &str) -> Result<Option<reservation::Reservation>> {
        Ok(self.database.reserve(project)?)
    }

    pub fn wait_while_reserved(&self, project: &str, limit: Duration) -> Result<()> {
        Ok(self.database.wait_while_reserved(project, limit)?)
    }

    /// Overwrites what deleted text has left in logs and free space, where the database allows.
    pub fn erase_remnants(&self) -> Result<()> {
        Ok(self.database.erase_remnants()?)
    }

    /// Lists what the database's own integrity check finds wrong.
    pub fn damage(&self) -> Result<Vec<String>> {
        Ok(self.database.damage()?)
    }
}

/// A copy serves one transaction, so nothing that it caches can go stale by a rollback.
pub struct ProjectCopy<'a> {
    database: Box<dyn Transactions + 'a>,
    cache: StoreCache,
}

impl ProjectCopy<'_> {
    pub fn begin<'a>(
        &'a mut self,
        project: &str,
        access: Access,
        journal: &'a Journal,
    ) -> Result<Tx<'a>> {
        let inner = self.database.begin(project, access)?;
        let recording = Box::new(journal::Recording { inner, journal });
        Ok(Tx::new(recording, project, &self.cache, true))
    }
}

fn connect(location: &Location) -> DatabaseResult<Box<dyn Database>> {
    Ok(match location {
        Location::File(path) => Box::new(sqlite::Sqlite::open(path)?),
        Location::Postgres(url) => Box::new(postgres::Postgres::open(url)?),
        Location::Memory => Box::new(sqlite::Sqlite::in_memory()?),
    })
}
