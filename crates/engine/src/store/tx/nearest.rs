//! Search by meaning: a short list from the sketches, then its exact cosines.

use std::sync::{Arc, PoisonError, RwLock, atomic::Ordering::Relaxed};

use atodds_core::{Result, records::ClaimId, vector::cosine};

use super::Tx;
use crate::store::{
    Vectors,
    database::Param,
    sketches::{self, Index, SketchIndex},
};

/// The fewest sketches whose exact cosines are worked out.
const SHORT_LIST: usize = 256;
/// Until a project has been searched this often, the database works out its cosines.
const SEARCHES_BEFORE_CACHING: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    All,
    /// No act of an agent changes what this finds.
    Backed,
}

impl Tx<'_> {
    /// Returns the cosine of each claim's closest passage.
    pub fn cosines(
        &self,
        model: &str,
        vector: &[f32],
        claims: &[ClaimId],
    ) -> Result<Vec<(ClaimId, f32)>> {
        let index = self.index(model)?;
        index.map_or(Ok(Vec::new()), |index| {
            self.cosines_in(model, &index, vector, claims)
        })
    }

    fn cosines_in(
        &self,
        model: &str,
        index: &Index,
        vector: &[f32],
        claims: &[ClaimId],
    ) -> Result<Vec<(ClaimId, f32)>> {
        let (mut in_memory, missing) = self.cached_vectors(index, claims);
        let mut scored = Vec::new();
        let is_searched_often = |(sketch_index, _): (Arc<RwLock<SketchIndex>>, usize)| {
            sketch_index.read().is_ok_and(|sketch_index| {
                sketch_index.searches.load(Relaxed) > SEARCHES_BEFORE_CACHING
            })
        };
        if self.caches
            && self
                .cache
                .sketches
                .get(&index.id)
                .is_some_and(is_searched_often)
        {
            in_memory.extend(self.read_and_cache(model, index, &missing)?);
        } else if !missing.is_empty() {
            // These vectors would not be cached, so the database scores them instead of sending them.
            scored = self.all(
                "SELECT claim, max(inner_product(vector, ?3)) FROM vectors
                 WHERE project = ?1 AND claim = ANY(?4) AND model = ?2 GROUP BY claim",
                params![model, Param::Vector(vector), &missing[..]],
                |row| Ok((ClaimId(row.id(0)?), row.real(1)? as f32)),
            )?;
        }
        let closest = |all: &Vectors| {
            all.iter()
                .map(|passage| cosine(passage, vector))
                .fold(-1.0, f32::max)
        };
        scored.extend(in_memory.iter().map(|(claim, all)| (*claim, closest(all))));
        Ok(scored)
    }

    /// Lists claims by their closest passage's cosine, best first.
    pub fn nearest(
        &self,
        model: &str,
        vector: &[f32],
        among: Among,
        limit: usize,
    ) -> Result<Vec<(ClaimId, f32)>> {
        let Some(index) = self.index(model)? else {
            return Ok(Vec::new());
        };
        let (sketch_index, unshared) = self.sketch_index(model, &index)?;
        let mut short_list = {
            let sketch_index = sketch_index.read().unwrap_or_else(PoisonError::into_inner);
            sketch_index.searches.fetch_add(1, Relaxed);
            let uncommitted = self.uncommitted.borrow();
            let own = uncommitted
                .added
                .get(&index.id)
                .into_iter()
                .flat_map(|(_, own)| own);
            // Another transaction may have brought the index past what this one can see.
            let committed = uncommitted.last_committed(&index);
            let visible = sketch_index
                .sketches
                .partition_point(|sketch| sketch.seq <= committed);
            let shared = &sketch_index.sketches[..visible];
            let all = shared.iter().chain(&unshared).chain(own);
            let count = SHORT_LIST
                .max(limit.saturating_mul(2))
                .max(2 * sketch_index.sketches.len().isqrt());
            let wanted = all.filter(|sketch| sketch.backed || among == Among::All);
            sketches::closest(wanted, sketches::bits_of(vector), count)
        };
        // A long claim is there once for each passage, and a backed one from before and after.
        short_list.sort_unstable();
        short_list.dedup();
        let mut scored = self.cosines_in(model, &index, vector, &short_list)?;
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        scored.truncate(limit);
        Ok(scored)
    }
}
