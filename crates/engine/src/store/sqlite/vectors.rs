//! Exact nearest-neighbour search over a copy of the vectors, which catches up row by row.

use std::collections::{HashMap, HashSet};

use atodds_core::records::ClaimId;
use rusqlite::{Connection, params};

use crate::{Result, detect::cosine};

/// By project and model.
#[derive(Default)]
pub struct Cache(HashMap<(String, String), Vec<Row>>);

struct Row {
    seq: i64,
    claim: ClaimId,
    vector: Vec<f32>,
}

pub fn to_bytes(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn from_bytes(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
}

impl Cache {
    /// A purged claim may linger here. Callers load each claim, and skip those.
    pub fn nearest(
        &mut self,
        connection: &Connection,
        project: &str,
        model: &str,
        vector: &[f32],
        limit: usize,
    ) -> Result<Vec<(ClaimId, f32)>> {
        let rows = self.0.entry((project.to_owned(), model.to_owned())).or_default();
        let mut newer = connection.prepare_cached(
            "SELECT seq, claim, vector FROM vectors WHERE project = ? AND model = ? AND seq > ? ORDER BY seq",
        )?;
        let read = |row: &rusqlite::Row| {
            Ok(Row {
                seq: row.get(0)?,
                claim: ClaimId(row.get(1)?),
                vector: from_bytes(&row.get::<_, Vec<u8>>(2)?),
            })
        };
        for row in
            newer.query_map(params![project, model, rows.last().map_or(0, |row| row.seq)], read)?
        {
            rows.push(row?);
        }

        let mut scored: Vec<_> =
            rows.iter().map(|row| (row.claim, cosine(vector, &row.vector))).collect();
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        let mut seen = HashSet::new();
        Ok(scored.into_iter().filter(|(claim, _)| seen.insert(*claim)).take(limit).collect())
    }

    /// After a rollback, these numbers will be given to other rows.
    pub fn forget_from(&mut self, seq: i64) {
        for rows in self.0.values_mut() {
            rows.truncate(rows.partition_point(|row| row.seq < seq));
        }
    }
}
