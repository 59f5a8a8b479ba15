//! What a large act needs where all projects share one write lock, as they do in an SQLite file.

use std::time::Duration;

use atodds_core::Result;

use super::{
    Access, Journal, Tx, cache::StoreCache, database::Database, journal::Recording,
    reservation::Reservation, sqlite::Sqlite,
};

#[derive(Clone, Copy)]
pub struct OneLock<'a>(pub(super) &'a Sqlite);

impl OneLock<'_> {
    /// Returns a private copy of one project. Making it takes no lock.
    pub fn copy_of(self, project: &str) -> Result<ProjectCopy> {
        Ok(ProjectCopy {
            database: self.0.copy_of(project)?,
            cache: StoreCache::default(),
        })
    }

    /// Makes the project's other writers wait, for as long as the reservation is kept.
    pub fn reserve(self, project: &str) -> Result<Reservation> {
        Ok(Reservation::take(self.0.path(), project)?)
    }

    pub fn wait_while_reserved(self, project: &str, limit: Duration) -> Result<()> {
        Ok(Reservation::wait_out(self.0.path(), project, limit)?)
    }
}

/// A copy serves one transaction, so nothing that it caches can go stale by a rollback.
pub struct ProjectCopy {
    database: Sqlite,
    cache: StoreCache,
}

impl ProjectCopy {
    pub fn begin<'a>(
        &'a mut self,
        project: &str,
        access: Access,
        journal: &'a Journal,
    ) -> Result<Tx<'a>> {
        let inner = self.database.begin(project, access)?;
        let recording = Box::new(Recording { inner, journal });
        Ok(Tx::new(recording, project, &self.cache, true))
    }
}
