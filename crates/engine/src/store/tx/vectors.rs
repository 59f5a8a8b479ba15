//! The index of meanings. Each vector names its model, and all of them can be worked out again.

use std::{
    collections::HashMap,
    sync::{Arc, PoisonError, RwLock},
};

use atodds_core::{Result, records::ClaimId};

use super::{Tx, random_version};
use crate::store::{
    Vectors,
    database::Param,
    sketches::{self, Index, Sketch, SketchIndex},
};

impl Tx<'_> {
    fn index_or_new(&self, model: &str) -> Result<Index> {
        match self.index(model)? {
            Some(index) => Ok(index),
            None => Ok(Index {
                id: random_version()?,
                last_vector: 0,
                complete_through: 0,
            }),
        }
    }

    /// Returns one vector for each passage of the claim.
    pub fn vectors(&self, model: &str, claim: ClaimId) -> Result<Vec<Vec<f32>>> {
        Ok(self
            .read_vectors(model, &[claim])?
            .remove(&claim)
            .unwrap_or_default())
    }

    fn read_vectors(
        &self,
        model: &str,
        claims: &[ClaimId],
    ) -> Result<HashMap<ClaimId, Vec<Vec<f32>>>> {
        let sql = format!(
            "SELECT claim, {} FROM vectors WHERE project = ?1 AND claim = ANY(?3) AND model = ?2 ORDER BY claim, passage",
            self.transaction.vector_column()
        );
        let mut found: HashMap<ClaimId, Vec<Vec<f32>>> = HashMap::new();
        if !claims.is_empty() {
            self.all(&sql, params![model, claims], |row| {
                found
                    .entry(ClaimId(row.id(0)?))
                    .or_default()
                    .push(row.vector(1)?);
                Ok(())
            })?;
        }
        Ok(found)
    }

    /// Returns the vectors that are in memory, and the claims whose vectors are not.
    pub(super) fn cached_vectors(
        &self,
        index: &Index,
        claims: &[ClaimId],
    ) -> (Vec<(ClaimId, Vectors)>, Vec<ClaimId>) {
        let (mut kept, mut missing) = (Vec::with_capacity(claims.len()), Vec::new());
        for &claim in claims {
            let cached = self.cache.vectors.get(&(index.id, claim));
            match cached.filter(|_| claim.0 <= self.last_shared_claim) {
                Some(vectors) => kept.push((claim, vectors)),
                None => missing.push(claim),
            }
        }
        (kept, missing)
    }

    pub(super) fn read_and_cache(
        &self,
        model: &str,
        index: &Index,
        claims: &[ClaimId],
    ) -> Result<Vec<(ClaimId, Vectors)>> {
        let read = self.read_vectors(model, claims)?.into_iter();
        let read: Vec<(ClaimId, Vectors)> = read
            .map(|(claim, passages)| (claim, passages.into()))
            .collect();
        if self.caches {
            for (claim, vectors) in &read {
                self.cache
                    .vectors
                    .insert((index.id, *claim), vectors.clone());
            }
        }
        Ok(read)
    }

    pub fn vectors_of(&self, model: &str, claims: &[ClaimId]) -> Result<HashMap<ClaimId, Vectors>> {
        let Some(index) = self.index(model)? else {
            return Ok(HashMap::new());
        };
        let (kept, missing) = self.cached_vectors(&index, claims);
        Ok(kept
            .into_iter()
            .chain(self.read_and_cache(model, &index, &missing)?)
            .collect())
    }

    /// Returns the model that the most claims have vectors from.
    pub fn fullest_model(&self) -> Result<Option<String>> {
        self.save_counts()?;
        let sql = "SELECT model FROM vector_indexes WHERE project = ?1 ORDER BY complete_through DESC, model LIMIT 1";
        Ok(self.all(sql, &[], |row| row.text(0))?.pop())
    }

    pub fn add_vectors(&self, model: &str, claim: ClaimId, passages: &[Vec<f32>]) -> Result<()> {
        let mut index = self.index_or_new(model)?;
        let mut uncommitted = self.uncommitted.borrow_mut();
        let (_, added) = uncommitted
            .added
            .entry(index.id)
            .or_insert((index.last_vector, Vec::new()));
        // The claim may have been purged while its vectors were being worked out.
        let sql =
            "INSERT INTO vectors (project, claim, model, passage, seq, backed, sketch, vector)
             SELECT ?1, ?3, ?2, ?4, ?5, protection / 2, ?6, ?7 FROM claims
                   WHERE project = ?1 AND id = ?3 AND fingerprint IS NOT NULL
                   ON CONFLICT DO NOTHING RETURNING backed";
        for (passage, vector) in passages.iter().enumerate() {
            index.last_vector += 1;
            let bits = sketches::bits_of(vector);
            let bytes = bits.map(u64::to_le_bytes).concat();
            let values = params![
                model,
                claim,
                passage,
                index.last_vector,
                Param::Bytes(Some(&bytes)),
                Param::Vector(vector)
            ];
            added.extend(self.all(sql, values, |row| {
                Ok(Sketch {
                    bits,
                    seq: index.last_vector,
                    claim,
                    backed: row.int(0)? == 1,
                })
            })?);
        }
        if !passages.is_empty() && index.complete_through.checked_add(1) == Some(claim.0) {
            index.complete_through = claim.0;
        }
        self.set_index(model, index);
        Ok(())
    }

    /// Adds a claim's vectors again under new numbers, so that every process's sketches learn that
    /// its backing has changed.
    pub(super) fn renumber_vectors(&self, claim: ClaimId) -> Result<()> {
        let sql = "SELECT model FROM vectors WHERE project = ?1 AND claim = ?2 AND passage = 0";
        let mut kept = Vec::new();
        for model in self.all(sql, params![claim], |row| row.text(0))? {
            if !self.uncommitted.borrow().has_deleted {
                self.sketch_index(&model, &self.index_or_new(&model)?)?;
            }
            kept.push((self.vectors(&model, claim)?, model));
        }
        self.delete_vectors(claim)?;
        kept.iter()
            .try_for_each(|(vectors, model)| self.add_vectors(model, claim, vectors))
    }

    /// Each index gets a new id, so that no process goes on using what it has kept.
    pub(super) fn purge_vectors(&self, claim: ClaimId) -> Result<()> {
        self.delete_vectors(claim)?;
        self.save_counts()?;
        let models = self.all(
            "SELECT model FROM vector_indexes WHERE project = ?1",
            &[],
            |row| row.text(0),
        )?;
        let sql = "UPDATE vector_indexes SET id = ?3 WHERE project = ?1 AND model = ?2";
        models
            .iter()
            .try_for_each(|model| self.run(sql, params![model, random_version()?]))
    }

    fn delete_vectors(&self, claim: ClaimId) -> Result<()> {
        self.uncommitted.borrow_mut().has_deleted = true;
        self.run(
            "DELETE FROM vectors WHERE project = ?1 AND claim = ?2",
            params![claim],
        )
    }

    /// Lists the claims that lack vectors, oldest first, with the last claim that was looked at.
    /// Returns None if the index is already complete.
    pub fn claims_without_vectors(&self, model: &str) -> Result<Option<(Vec<ClaimId>, ClaimId)>> {
        let done = self.index(model)?.map_or(0, |index| index.complete_through);
        let last = self.counters()?.claims;
        if done >= last {
            return Ok(None);
        }
        let sql = "SELECT id FROM claims WHERE project = ?1 AND id > ?3 AND fingerprint IS NOT NULL
                   AND NOT EXISTS (SELECT 1 FROM vectors WHERE project = ?1 AND claim = id AND model = ?2)
                   ORDER BY id";
        let missing = self.claim_ids(sql, params![model, done])?;
        Ok(Some((missing, ClaimId(last))))
    }

    pub fn mark_vectors_complete(&self, model: &str, through: ClaimId) -> Result<()> {
        let mut index = self.index_or_new(model)?;
        // The project may have been deleted meanwhile.
        let through = through.0.min(self.counters()?.claims);
        index.complete_through = index.complete_through.max(through);
        if through > 0 {
            self.set_index(model, index);
        }
        Ok(())
    }

    /// Returns the shared sketches, up to date. A transaction that has deleted vectors may yet be
    /// rolled back, so it keeps the newer ones that it reads to itself.
    pub(super) fn sketch_index(
        &self,
        model: &str,
        index: &Index,
    ) -> Result<(Arc<RwLock<SketchIndex>>, Vec<Sketch>)> {
        let uncommitted = self.uncommitted.borrow();
        let committed = uncommitted.last_committed(index);
        let shared = self.cache.sketch_index(index.id, committed as usize);
        let mut newer = Vec::new();
        let cached_through = shared
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .through;
        if cached_through < committed {
            let mut sketch_index = shared.write().unwrap_or_else(PoisonError::into_inner);
            newer = self.sketches_between(model, sketch_index.through, committed)?;
            if !uncommitted.has_deleted {
                sketch_index.sketches.append(&mut newer);
                sketch_index.through = sketch_index.through.max(committed);
            }
        }
        Ok((shared, newer))
    }

    fn sketches_between(&self, model: &str, after: i64, through: i64) -> Result<Vec<Sketch>> {
        self.all(
            "SELECT sketch, claim, backed, seq FROM vectors
             WHERE project = ?1 AND model = ?2 AND seq > ?3 AND seq <= ?4 ORDER BY seq",
            params![model, after, through],
            |row| {
                let bits = sketches::bits_from(row.bytes(0)?);
                Ok(Sketch {
                    bits,
                    seq: row.int(3)?,
                    claim: ClaimId(row.id(1)?),
                    backed: row.int(2)? == 1,
                })
            },
        )
    }
}
