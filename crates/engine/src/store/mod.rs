//! What the engine needs of a database, in domain words. A store decides nothing.
//!
//! [`Tx`] holds the SQL, once for both databases. Each of them supplies its connections, locks,
//! schema and guards.

mod kept;
mod link;
mod location;
mod pool;
mod postgres;
mod sketches;
mod sqlite;
mod tx;

use kept::Kept;
pub use kept::Vectors;
use link::Database;
pub use location::Location;
pub use tx::*;

use crate::{Error, Result};

/// No project can have this key. Changes to actors and tokens are logged under it.
pub const ADMIN_LOG: &str = "";

#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// A consistent snapshot.
    Read,
    /// Excludes the project's other writers. The database checks what this actor may change.
    Write { actor: &'a str },
    /// For indexes and use counts: fails if another writer is busy, and may be lost in a power cut.
    Upkeep,
}

pub struct Store {
    database: Box<dyn Database>,
    kept: Kept,
}

impl Store {
    pub fn open(location: &Location) -> Result<Self> {
        let database: Result<Box<dyn Database>> = match location {
            Location::File(path) => sqlite::Sqlite::open(path).map(|it| Box::new(it) as _),
            Location::Postgres(url) => postgres::Postgres::open(url).map(|it| Box::new(it) as _),
            Location::Memory => sqlite::Sqlite::in_memory().map(|it| Box::new(it) as _),
        };
        let database = database.map_err(|error| error.at(location))?;
        Ok(Self { database, kept: Kept::default() })
    }

    /// Everything in the transaction is confined to `project`. Dropping it rolls it back.
    pub fn begin(&self, project: &str, access: Access) -> Result<Tx<'_>> {
        let only_reads = matches!(access, Access::Read);
        Ok(Tx::new(self.database.begin(project, access)?, project, &self.kept, only_reads))
    }

    /// Overwrites what deleted text has left in logs and free space, where the database allows.
    pub fn erase_remnants(&self) -> Result<()> {
        self.database.erase_remnants()
    }

    /// What the database's own integrity check finds wrong.
    pub fn damage(&self) -> Result<Vec<String>> {
        self.database.damage()
    }
}

/// Refuses a schema that a later version made.
fn check_version(version: usize, newest: usize) -> Result<usize> {
    if version > newest {
        let message = format!(
            "the store is from a newer atodds: its schema is {version}, and this one knows up to {newest}"
        );
        return Err(Error::storage(message).hint("upgrade atodds; the store was left untouched"));
    }
    Ok(version)
}
