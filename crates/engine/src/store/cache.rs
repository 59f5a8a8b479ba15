//! What a process keeps in memory of what it has read.
//!
//! Nothing is ever invalidated. An index's key holds a random version, which the database replaces
//! when an entry could change, and a claim is used only if its row still has the same hash.

use std::{
    convert::Infallible,
    sync::{Arc, RwLock},
};

use atodds_core::records::{Claim, ClaimId};
use quick_cache::{Weighter, sync::Cache};

use super::sketches::SketchIndex;

const SKETCH_BYTES: u64 = 192 << 20;
const VECTOR_BYTES: u64 = 96 << 20;
const POSTING_BYTES: u64 = 32 << 20;
const CLAIM_BYTES: u64 = 48 << 20;
const ENTRY_BYTES: usize = 128;

/// One vector for each passage of a claim.
pub type Vectors = Arc<[Vec<f32>]>;

/// The newest claims with a term, among those up to `through`.
#[derive(Clone)]
pub struct Postings {
    pub through: u32,
    pub list: Vec<Posting>,
}

/// A claim, with the hash and the size of the row that it was read from.
#[derive(Clone)]
pub struct ParsedClaim {
    pub row_hash: u64,
    pub row_bytes: usize,
    pub claim: Arc<Claim>,
}

pub struct StoreCache {
    /// Its seed is random, so a writer cannot know which rows would have one hash.
    pub hasher: foldhash::quality::RandomState,
    /// The key is a hash of the project's key, and the claim's id.
    pub claims: Cache<(u64, ClaimId), ParsedClaim, ByteWeighter>,
    /// The key is the version of a project's vector index. The number is how many sketches it is
    /// weighed as holding.
    pub sketches: Cache<i64, (Arc<RwLock<SketchIndex>>, usize), ByteWeighter>,
    pub vectors: Cache<(i64, ClaimId), Vectors, ByteWeighter>,
    /// The key is the version of a project's word index, and a term.
    pub postings: Cache<(i64, String), Arc<Postings>, ByteWeighter>,
}

impl Default for StoreCache {
    fn default() -> Self {
        Self {
            hasher: Default::default(),
            claims: Cache::with_weighter(20_000, CLAIM_BYTES, ByteWeighter),
            // It expects few items, so that it is not split into shards too small for a large project.
            sketches: Cache::with_weighter(32, SKETCH_BYTES, ByteWeighter),
            vectors: Cache::with_weighter(50_000, VECTOR_BYTES, ByteWeighter),
            postings: Cache::with_weighter(10_000, POSTING_BYTES, ByteWeighter),
        }
    }
}

#[derive(Clone)]
pub struct ByteWeighter;

impl<K> Weighter<K, (Arc<RwLock<SketchIndex>>, usize)> for ByteWeighter {
    fn weight(&self, _: &K, (_, sketches): &(Arc<RwLock<SketchIndex>>, usize)) -> u64 {
        (ENTRY_BYTES + sketches * size_of::<super::sketches::Sketch>()) as u64
    }
}

impl<K> Weighter<K, Vectors> for ByteWeighter {
    fn weight(&self, _: &K, vectors: &Vectors) -> u64 {
        (ENTRY_BYTES
            + vectors
                .iter()
                .map(|vector| size_of_val(&vector[..]))
                .sum::<usize>()) as u64
    }
}

impl<K> Weighter<K, Arc<Postings>> for ByteWeighter {
    fn weight(&self, _: &K, postings: &Arc<Postings>) -> u64 {
        (ENTRY_BYTES + size_of_val(&postings.list[..])) as u64
    }
}

impl<K> Weighter<K, ParsedClaim> for ByteWeighter {
    fn weight(&self, _: &K, parsed: &ParsedClaim) -> u64 {
        (ENTRY_BYTES + size_of::<Claim>() + parsed.row_bytes) as u64
    }
}

impl StoreCache {
    /// Returns the cached sketch index, or an empty one. It is weighed again each time it doubles.
    pub fn sketch_index(&self, index: i64, sketches: usize) -> Arc<RwLock<SketchIndex>> {
        let empty = || Ok::<_, Infallible>((Arc::default(), sketches));
        let Ok((sketch_index, weighed)) = self.sketches.get_or_insert_with(&index, empty);
        if sketches > 2 * weighed {
            self.sketches
                .insert(index, (sketch_index.clone(), sketches));
        }
        sketch_index
    }
}

#[derive(Clone, Copy)]
pub struct Posting {
    pub claim: ClaimId,
    pub backed: bool,
    pub occurrences: u32,
    /// How many terms the claim has.
    pub length: u32,
}
