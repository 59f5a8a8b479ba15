//! Self-attention over a few tokens, on one thread. Packing them for a matrix product would take longer.

use pulp::{Arch, Simd, WithSimd};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

/// How many channels a head has, in both embedders.
const HEAD_WIDTH: usize = 32;

type Head = [f32; HEAD_WIDTH];

/// Each row of `own`, and each of the text's `tokens`, holds a query, a key and a value. Returns the
/// attention of the rows of `own`.
pub fn attend(own: &[f32], tokens: &[&[f32]], width: usize) -> Vec<f32> {
    let tokens = Vec::from_iter(tokens.iter().map(|token| token.as_chunks().0));
    let attention = Attention {
        own: own.as_chunks().0,
        tokens: &tokens,
        heads: width / HEAD_WIDTH,
    };
    Arch::new().dispatch(attention).into_flattened()
}

struct Attention<'a> {
    own: &'a [Head],
    tokens: &'a [&'a [Head]],
    heads: usize,
}

impl WithSimd for Attention<'_> {
    type Output = Vec<Head>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<Head> {
        let Self { own, tokens, heads } = self;
        let scale = 1.0 / (HEAD_WIDTH as f32).sqrt();
        let mut mixed = Vec::with_capacity(own.len() / 3);
        let mut weights = vec![0.0; heads * tokens.len()];
        for row in own.chunks(3 * heads) {
            for (head, scores) in weights.chunks_mut(tokens.len()).enumerate() {
                let mut highest = f32::MIN;
                for (score, token) in scores.iter_mut().zip(tokens) {
                    *score = scale * dot(simd, &row[head], &token[heads + head]);
                    if *score > highest {
                        highest = *score;
                    }
                }
                for score in scores {
                    *score -= highest;
                }
            }
            Exp {}.map_mut(&mut weights);
            for (head, weights) in weights.chunks(tokens.len()).enumerate() {
                let values = tokens.iter().map(|token| &token[2 * heads + head]);
                mixed.push(weighted_mean(simd, weights, values));
            }
        }
        mixed
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &Head, b: &Head) -> f32 {
    let mut sums = simd.splat_f32s(0.0);
    for (a, b) in S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0) {
        sums = simd.mul_add_e_f32s(*a, *b, sums);
    }
    simd.reduce_sum_f32s(sums)
}

#[inline(always)]
fn weighted_mean<'a, S: Simd>(
    simd: S,
    weights: &[f32],
    heads: impl Iterator<Item = &'a Head>,
) -> Head {
    // Only as many of these are used as a head has vectors.
    let (mut sums, mut total) = ([simd.splat_f32s(0.0); HEAD_WIDTH], 0.0);
    for (&weight, head) in weights.iter().zip(heads) {
        for (sum, values) in sums.iter_mut().zip(S::as_simd_f32s(head).0) {
            *sum = simd.mul_add_e_f32s(simd.splat_f32s(weight), *values, *sum);
        }
        total += weight;
    }
    let mut mean = [0.0; HEAD_WIDTH];
    for (mean, sum) in S::as_mut_simd_f32s(&mut mean).0.iter_mut().zip(&sums) {
        *mean = simd.mul_f32s(*sum, simd.splat_f32s(1.0 / total));
    }
    mean
}
