//! Reads and changes the counts that a transaction keeps in memory.

use atodds_core::{Error, Result, records::ClaimStatus};

use super::Tx;
use crate::store::{
    own_counts::{Counters, Kept},
    sketches::Index,
};

impl Tx<'_> {
    pub fn counters(&self) -> Result<Counters> {
        if let Some(kept) = self.counts.borrow().counters {
            return Ok(kept.row);
        }
        let sql = "SELECT last_claim, last_tension, last_event FROM projects WHERE project = ?1";
        let mut found = self.all(sql, &[], |row| {
            Ok(Counters {
                claims: row.id(0)?,
                tensions: row.id(1)?,
                events: row.id(2)?,
            })
        })?;
        let row = found.pop().unwrap_or_default();
        self.counts.borrow_mut().counters = Some(Kept {
            row,
            is_changed: false,
        });
        Ok(row)
    }

    pub fn set_counters(&self, row: Counters) -> Result<()> {
        // Only a project that has never given out an id can lack its row.
        if self.counters()? == Counters::default() {
            self.create_project()?;
        }
        self.counts.borrow_mut().counters = Some(Kept {
            row,
            is_changed: true,
        });
        Ok(())
    }

    pub fn next_id(&self, counter: fn(&mut Counters) -> &mut u32) -> Result<u32> {
        let mut counters = self.counters()?;
        let last = counter(&mut counters);
        *last = last
            .checked_add(1)
            .ok_or_else(|| Error::storage("the project has run out of ids"))?;
        let id = *last;
        self.set_counters(counters)?;
        Ok(id)
    }

    pub(super) fn index(&self, model: &str) -> Result<Option<Index>> {
        if let Some(kept) = self.counts.borrow().indexes.get(model) {
            return Ok(Some(kept.row));
        }
        let sql = "SELECT id, last_vector, complete_through FROM vector_indexes WHERE project = ?1 AND model = ?2";
        let mut found = self.all(sql, params![model], |row| {
            Ok(Index {
                id: row.int(0)?,
                last_vector: row.int(1)?,
                complete_through: row.id(2)?,
            })
        })?;
        let index = found.pop();
        if let Some(row) = index {
            let kept = Kept {
                row,
                is_changed: false,
            };
            self.counts
                .borrow_mut()
                .indexes
                .insert(model.to_owned(), kept);
        }
        Ok(index)
    }

    pub(super) fn set_index(&self, model: &str, row: Index) {
        let kept = Kept {
            row,
            is_changed: true,
        };
        self.counts
            .borrow_mut()
            .indexes
            .insert(model.to_owned(), kept);
    }

    pub fn count_claims(&self, status: ClaimStatus) -> Result<usize> {
        let sql = "SELECT claims FROM tallies WHERE project = ?1 AND status = ?2";
        let saved = self.count(sql, params![status.as_str()])?;
        let change = self.counts.borrow().tally_changes.get(&status).copied();
        Ok(saved.saturating_add_signed(change.unwrap_or(0) as isize))
    }

    pub(super) fn tally(&self, status: ClaimStatus, change: i64) {
        *self
            .counts
            .borrow_mut()
            .tally_changes
            .entry(status)
            .or_default() += change;
    }

    /// Returns numbers of which one changes with every write that an act's outcome depends on.
    pub fn version(&self) -> Result<(Counters, usize)> {
        self.save_counts()?;
        let sql = "SELECT last_vector FROM vector_indexes WHERE project = ?1";
        Ok((self.counters()?, self.count(sql, &[])?))
    }

    /// Writes what has changed, and forgets the rest. Other statements may use those rows only after this.
    pub(super) fn save_counts(&self) -> Result<()> {
        let counts = self.counts.take();
        if let Some(Kept {
            row,
            is_changed: true,
        }) = counts.counters
        {
            self.run(
                "UPDATE projects SET last_claim = ?2, last_tension = ?3, last_event = ?4 WHERE project = ?1",
                params![row.claims, row.tensions, row.events],
            )?;
        }
        for (model, Kept { row, .. }) in counts.indexes.iter().filter(|(_, kept)| kept.is_changed) {
            self.run(
                "INSERT INTO vector_indexes (project, model, id, last_vector, complete_through)
                 VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT (project, model) DO UPDATE SET last_vector = ?4, complete_through = ?5",
                params![model, row.id, row.last_vector, row.complete_through],
            )?;
        }
        for (status, change) in counts.tally_changes {
            self.run(
                "INSERT INTO tallies (project, status, claims) VALUES (?1, ?2, ?3)
                 ON CONFLICT (project, status) DO UPDATE SET claims = tallies.claims + ?3",
                params![status.as_str(), change],
            )?;
        }
        Ok(())
    }
}
