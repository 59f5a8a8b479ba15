//! What the engine needs of a database, in domain words. A store decides nothing.
//!
//! [`Tx`] holds the SQL, once for both databases. Each of them supplies its connections, locks,
//! schema and guards.

mod cache;
mod database;
mod error;
mod journal;
mod location;
mod one_lock;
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
pub use database::{Access, Exemption};
pub use error::Refused;
pub use journal::Journal;
pub use location::Location;
pub use one_lock::OneLock;
pub use own_counts::Counters;
pub use own_postings::POSTINGS_PER_TERM;
pub use tx::*;
pub use waiting::{LONGEST_WAIT, give_way};

use std::sync::Arc;

use atodds_core::{Error, Result};
use cache::StoreCache;
use database::Database;
use error::DatabaseResult;
use sqlite::{Scratches, Sqlite};

/// No project can have this key. Changes to actors and tokens are logged under it.
pub const ADMIN_LOG: &str = "";

pub struct Store {
    database: Arc<dyn Database>,
    /// The same database, if it is an SQLite file.
    file: Option<Arc<Sqlite>>,
    cache: StoreCache,
    scratches: Scratches,
}

impl Store {
    pub fn open(location: &Location) -> Result<Self> {
        Self::connect(location).map_err(|error| Error::from(error).at(location))
    }

    fn connect(location: &Location) -> DatabaseResult<Self> {
        let mut file = None;
        let database: Arc<dyn Database> = match location {
            Location::File(path) => file.insert(Arc::new(Sqlite::open(path)?)).clone(),
            Location::Postgres(url) => Arc::new(postgres::Postgres::open(url)?),
            Location::Memory => Arc::new(Sqlite::in_memory()?),
        };
        Ok(Self {
            database,
            file,
            cache: StoreCache::default(),
            scratches: Scratches::default(),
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

    /// The transaction sees its own writes, and they never reach the store. It takes no lock.
    pub fn begin_dry_run(&self, project: &str) -> Result<Tx<'_>> {
        let snapshot = self.database.begin(project, Access::Read)?;
        let scratch = Box::new(self.scratches.over(snapshot, project)?);
        Tx::new(scratch, project, &self.cache, false).beside_other_writers()
    }

    /// Returns `None` if a writer keeps only the writers of its own project waiting.
    pub fn one_lock(&self) -> Option<OneLock<'_>> {
        self.file.as_deref().map(OneLock)
    }

    /// Erases what deleted text has left in the database's log, where the database allows.
    pub fn erase_remnants(&self) -> Result<()> {
        Ok(self.database.erase_remnants()?)
    }

    /// Lists what the database's own integrity check finds wrong.
    pub fn damage(&self) -> Result<Vec<String>> {
        Ok(self.database.damage()?)
    }
}
