//! The first pass of a search by meaning: one bit for each dimension of each vector, in memory.
//!
//! Vectors whose signs mostly agree point the same way, so the closest sketches make a short list
//! for which exact cosines are worked out.

use std::{collections::HashMap, sync::atomic::AtomicUsize};

use atodds_core::records::ClaimId;

/// Longer vectors are sketched by their first dimensions.
const WORDS: usize = 6;

pub type Bits = [u64; WORDS];

#[derive(Clone, Copy)]
pub struct Sketch {
    pub bits: Bits,
    pub seq: i64,
    pub claim: ClaimId,
    pub backed: bool,
}

/// One project's committed sketches for one model, up to a number.
#[derive(Default)]
pub struct SketchIndex {
    pub through: i64,
    pub sketches: Vec<Sketch>,
    pub searches: AtomicUsize,
}

pub fn bits_of(vector: &[f32]) -> Bits {
    let mut bits = [0; WORDS];
    for (word, values) in bits.iter_mut().zip(vector.chunks(64)) {
        *word = values
            .iter()
            .fold(0, |word, &value| word << 1 | u64::from(value > 0.0));
    }
    bits
}

pub fn bits_from(bytes: &[u8]) -> Bits {
    let words = bytes.as_chunks().0;
    std::array::from_fn(|at| words.get(at).map_or(0, |&word| u64::from_le_bytes(word)))
}

/// Gives each sketch a key that sorts by its distance, and then by its claim's inverted id. Dispatching lets
/// the compiler count bits with the CPU's own instruction.
struct Keys<I> {
    sketches: I,
    to: Bits,
}

impl<'a, I: Iterator<Item = &'a Sketch>> pulp::WithSimd for Keys<I> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Vec<u64> {
        let mut keys = Vec::with_capacity(self.sketches.size_hint().1.unwrap_or_default());
        for sketch in self.sketches {
            let mut distance = 0;
            for (own, other) in sketch.bits.iter().zip(&self.to) {
                distance += (own ^ other).count_ones();
            }
            keys.push(u64::from(distance) << 32 | u64::from(!sketch.claim.0));
        }
        keys
    }
}

/// Returns the claims of the `count` closest sketches. Among equals the newer claim comes first.
pub fn closest<'a>(
    sketches: impl Iterator<Item = &'a Sketch>,
    to: Bits,
    count: usize,
) -> Vec<ClaimId> {
    let mut ranked = pulp::Arch::new().dispatch(Keys { sketches, to });
    if count < ranked.len() {
        ranked.select_nth_unstable(count);
        ranked.truncate(count);
    }
    ranked
        .into_iter()
        .map(|key| ClaimId(!(key as u32)))
        .collect()
}

/// What this transaction has changed, which other searches must not see.
#[derive(Default)]
pub struct Uncommitted {
    /// Maps an index's id to its last committed vector and the sketches added since.
    pub added: HashMap<i64, (i64, Vec<Sketch>)>,
    pub has_deleted: bool,
}

impl Uncommitted {
    pub fn last_committed(&self, index: &Index) -> i64 {
        let added = self.added.get(&index.id);
        added.map_or(index.last_vector, |(last, _)| *last)
    }
}

#[derive(Clone, Copy)]
pub struct Index {
    pub id: i64,
    /// Vectors are numbered in the order of their commits.
    pub last_vector: i64,
    /// Every claim up to this one has its vectors.
    pub complete_through: u32,
}
