//! The few rows that change with every claim: the last ids, the tallies, and how far the vectors reach.
//!
//! PostgreSQL slows with each update of one row in a transaction. So these are kept in memory, and
//! saved as it commits. No one else can change what a transaction sees of them.

use std::collections::BTreeMap;

use atodds_core::records::ClaimStatus;
use serde::{Deserialize, Serialize};

use super::sketches::Index;

/// The last ids given out. Ids are never reused, even after a deletion.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    pub claims: u32,
    pub tensions: u32,
    pub events: u32,
}

/// A row as this transaction sees it.
#[derive(Clone, Copy)]
pub struct Kept<T> {
    pub row: T,
    pub is_changed: bool,
}

#[derive(Default)]
pub struct Counts {
    pub counters: Option<Kept<Counters>>,
    /// The key is the model's id.
    pub indexes: BTreeMap<String, Kept<Index>>,
    pub tally_changes: BTreeMap<ClaimStatus, i64>,
}
