//! Dense layers on prepacked weights, in floats, half floats or 8-bit integers.

use rayon::prelude::*;
use rten_gemm::{
    BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams,
};
use rten_simd::{Isa, SimdOp};
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::MinMax;

#[cfg(target_arch = "x86_64")]
use super::narrow_sums::NarrowSums;
use super::streamed::Streamed;
use crate::{Error, Result};

/// One thread takes this many rows at a time in the steps between matrix products.
pub(super) const ROWS_PER_TASK: usize = 16;

type IntegerGemm = GemmExecutor<u8, i8, i32>;

pub struct Linear {
    inputs: usize,
    bias: Vec<f32>,
    weights: Weights,
}

enum Weights {
    Float(PackedBMatrix<f32>),
    Half(Streamed),
    #[cfg(target_arch = "x86_64")]
    Narrow(NarrowSums),
    Int8 {
        packed: PackedBMatrix<i8>,
        input_scales: Vec<f32>,
        output_scales: Vec<f32>,
    },
}

/// A weight matrix in 8 bits, laid out input by input.
pub struct Quantised {
    pub values: Vec<i8>,
    pub input_scales: Vec<f32>,
    pub output_scales: Vec<f32>,
}

pub(super) fn view<T>(data: &[T], shape: [usize; 2], strides: [usize; 2]) -> Result<Matrix<'_, T>> {
    NdTensorView::from_slice_with_strides(shape, data, strides).map_err(Error::inference)
}

pub(super) fn multiply_into(out: &mut [f32], a: Matrix<f32>, b: Matrix<f32>) -> Result<()> {
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    GemmExecutor::<f32>::new()
        .gemm(out, a, b, GemmOptions::default())
        .map_err(Error::inference)
}

/// The product of two row-major matrices that share the dimension `depth`.
pub fn multiply(a: &[f32], b: &[f32], depth: usize) -> Result<Vec<f32>> {
    let (rows, columns) = (a.len() / depth, b.len() / depth);
    let mut out = vec![0.0; rows * columns];
    multiply_into(
        &mut out,
        view(a, [rows, depth], [depth, 1])?,
        view(b, [depth, columns], [columns, 1])?,
    )?;
    Ok(out)
}

/// A few input channels are far larger than the rest, and would use up the 8 bits. Given each
/// channel's usual range, half of that imbalance is moved into the weights (SmoothQuant).
pub fn quantise_weights(
    weights: &[f32],
    outputs: usize,
    input_ranges: Option<&[f32]>,
) -> Quantised {
    let inputs = weights.len() / outputs;
    let mut input_scales = vec![1.0; inputs];
    if let Some(ranges) = input_ranges {
        let mut largest = vec![1e-4_f32; inputs];
        for row in weights.chunks(inputs) {
            largest
                .iter_mut()
                .zip(row)
                .for_each(|(most, weight)| *most = most.max(weight.abs()));
        }
        input_scales = largest
            .iter()
            .zip(ranges)
            .map(|(weight, range)| (weight / range.max(1e-2)).sqrt())
            .collect();
    }
    let mut values = vec![0; weights.len()];
    let mut output_scales = Vec::with_capacity(outputs);
    for (output, row) in weights.chunks(inputs).enumerate() {
        let smoothed = || {
            row.iter()
                .zip(&input_scales)
                .map(|(weight, scale)| weight / scale)
        };
        let scale =
            smoothed().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs())) / 127.0;
        for (input, weight) in smoothed().enumerate() {
            values[input * outputs + output] = (weight / scale).round() as i8;
        }
        output_scales.push(scale);
    }
    Quantised {
        values,
        input_scales,
        output_scales,
    }
}

impl Linear {
    /// `weights` is laid out output by output, as PyTorch stores it.
    pub fn float(weights: &[f32], bias: Vec<f32>) -> Result<Self> {
        let inputs = weights.len() / bias.len();
        let packed =
            GemmExecutor::<f32>::new().prepack_b(view(weights, [inputs, bias.len()], [1, inputs])?);
        Ok(Self {
            inputs,
            bias,
            weights: Weights::Float(packed),
        })
    }

    pub fn half(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        Self {
            inputs,
            bias,
            weights: Weights::Half(Streamed::new(weights, inputs)),
        }
    }

    /// Whether [`Self::rough`] differs from [`Self::half`] on this CPU.
    pub fn has_rough_form() -> bool {
        #[cfg(target_arch = "x86_64")]
        return NarrowSums::suits_cpu();
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Takes the form that is quickest on a few rows, whose results may be off by a few percent.
    pub fn rough(weights: &[f32], bias: Vec<f32>) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(narrow) = NarrowSums::new(weights, bias.len()) {
            let inputs = weights.len() / bias.len();
            return Self {
                inputs,
                bias,
                weights: Weights::Narrow(narrow),
            };
        }
        Self::half(weights, bias)
    }

    pub fn int8(
        values: &[i8],
        input_scales: Vec<f32>,
        output_scales: Vec<f32>,
        bias: Vec<f32>,
    ) -> Result<Self> {
        let (inputs, outputs) = (input_scales.len(), bias.len());
        let packed = IntegerGemm::new().prepack_b(view(values, [inputs, outputs], [outputs, 1])?);
        Ok(Self {
            inputs,
            bias,
            weights: Weights::Int8 {
                packed,
                input_scales,
                output_scales,
            },
        })
    }

    /// Whether it is in the form of [`Self::rough`]. Only that form leaves it to the caller to share out the work.
    pub fn is_rough(&self) -> bool {
        match self.weights {
            #[cfg(target_arch = "x86_64")]
            Weights::Narrow(_) => true,
            _ => false,
        }
    }

    pub fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        self.apply_then(input, |_, _| {})
    }

    /// `finish` gets each output row, with its number, while that row is still in cache.
    pub fn apply_then(
        &self,
        input: &[f32],
        finish: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Result<Vec<f32>> {
        let (inputs, outputs) = (self.inputs, self.bias.len());
        let rows = input.len() / inputs;
        let finished = |mut out: Vec<f32>| {
            let by_row = out.par_chunks_mut(outputs).with_min_len(ROWS_PER_TASK);
            by_row.enumerate().for_each(|(row, out)| finish(row, out));
            out
        };
        Ok(match &self.weights {
            Weights::Half(streamed) => finished(streamed.apply(input, &self.bias)),
            #[cfg(target_arch = "x86_64")]
            Weights::Narrow(narrow) => {
                let mut out = narrow.apply(input, &self.bias);
                for (row, out) in out.chunks_mut(outputs).enumerate() {
                    finish(row, out);
                }
                out
            }
            Weights::Float(packed) => {
                let mut out = vec![0.0; rows * outputs];
                let a = GemmInputA::Unpacked(view(input, [rows, inputs], [inputs, 1])?);
                let options = GemmOptions {
                    bias: Some(BiasVector::Row(&self.bias)),
                    ..GemmOptions::default()
                };
                GemmExecutor::<f32>::new()
                    .gemm(&mut out, a, GemmInputB::Packed(packed), options)
                    .map_err(Error::inference)?;
                finished(out)
            }
            Weights::Int8 {
                packed,
                input_scales,
                output_scales,
            } => self.apply_int8(input, packed, input_scales, output_scales, &finish)?,
        })
    }

    /// Quantises the input, multiplies in integers, and scales the sums back to floats.
    fn apply_int8(
        &self,
        input: &[f32],
        packed: &PackedBMatrix<i8>,
        input_scales: &[f32],
        output_scales: &[f32],
        finish: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Result<Vec<f32>> {
        let (inputs, outputs) = (self.inputs, self.bias.len());
        let rows = input.len() / inputs;
        let gemm = IntegerGemm::new();
        // Without VNNI, x86 sums pairs of products in 16 bits, which 7-bit inputs fit.
        let levels = if gemm.may_saturate() { 127.0 } else { 255.0 };
        let mut bytes = vec![0; input.len()];
        let (steps, zero_points) = quantise_rows(input, input_scales, levels, &mut bytes);
        let (mut sums, mut out) = (vec![0; rows * outputs], vec![0.0; rows * outputs]);
        let a = GemmInputA::Unpacked(view(&bytes, [rows, inputs], [inputs, 1])?);
        let options = GemmOptions {
            a_quant: Some(QuantParams {
                zero_point: &zero_points,
            }),
            ..GemmOptions::default()
        };
        gemm.gemm(&mut sums, a, GemmInputB::Packed(packed), options)
            .map_err(Error::inference)?;
        let by_row = out.par_chunks_mut(outputs).zip(sums.par_chunks(outputs));
        by_row
            .with_min_len(ROWS_PER_TASK)
            .enumerate()
            .for_each(|(row, (out, sums))| {
                for ((out, &sum), (scale, bias)) in out
                    .iter_mut()
                    .zip(sums)
                    .zip(output_scales.iter().zip(&self.bias))
                {
                    *out = sum as f32 * steps[row] * scale + bias;
                }
                finish(row, out);
            });
        Ok(out)
    }
}

/// Writes each row of `input` to `bytes` in 8 bits. Returns each row's step and zero point.
fn quantise_rows(
    input: &[f32],
    input_scales: &[f32],
    levels: f32,
    bytes: &mut [u8],
) -> (Vec<f32>, Vec<u8>) {
    let inputs = input_scales.len();
    bytes
        .par_chunks_mut(inputs)
        .zip(input.par_chunks(inputs))
        .with_min_len(ROWS_PER_TASK)
        .map_init(
            || vec![0.0; inputs],
            |scaled, (out, row)| {
                QuantiseRow {
                    row,
                    input_scales,
                    levels,
                    scaled,
                    out,
                }
                .dispatch()
            },
        )
        .unzip()
}

/// Quantises one row, and gives its step and zero point. Dispatching lets the compiler use the
/// CPU's widest vectors.
struct QuantiseRow<'a> {
    row: &'a [f32],
    input_scales: &'a [f32],
    levels: f32,
    scaled: &'a mut [f32],
    out: &'a mut [u8],
}

impl SimdOp for QuantiseRow<'_> {
    type Output = (f32, u8);

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> (f32, u8) {
        // Adding 2^23 leaves a float's rounded value in its low bits.
        const ROUNDER: f32 = 8_388_608.0;
        for (scaled, (value, scale)) in self
            .scaled
            .iter_mut()
            .zip(self.row.iter().zip(self.input_scales))
        {
            *scaled = value * scale;
        }
        let (low, high) = MinMax::new(self.scaled).eval(isa);
        let step = (high.max(0.0) - low.min(0.0)).max(1e-12) / self.levels;
        let (per_step, zero) = (1.0 / step, (-low.min(0.0) / step).round());
        for (out, scaled) in self.out.iter_mut().zip(self.scaled.iter()) {
            *out = ((scaled * per_step + zero).max(0.0).min(self.levels) + ROUNDER).to_bits() as u8;
        }
        (step, zero as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Inputs that point the same way as the weights give the largest sums that there can be.
    #[test]
    fn rough_weights_multiply_like_floats_at_the_extremes() {
        let shapes: [fn(usize) -> f32; 8] = [
            |_| 1.0,
            |_| -500.0,
            |_| 0.0,
            |at| if at % 2 == 0 { 3.0 } else { -3.0 },
            |at| if at % 4 < 2 { 1e-3 } else { 0.0 },
            |at| if at == 5 { 9.0 } else { 0.0 },
            |at| if at < 2 { -2.0 } else { 0.0 },
            |at| (at as f32).sin(),
        ];
        let rows = Vec::from_iter(shapes.iter().flat_map(|shape| (0..128).map(shape)));
        let weights = rows.repeat(4);
        let found = Linear::rough(&weights, vec![0.0; 32]).apply(&rows).unwrap();
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        for (row, found) in rows.chunks(128).zip(found.chunks(32)) {
            for (weights, found) in weights.chunks(128).zip(found) {
                // Equal values are all rounded the same way: inputs by up to 3.2%, and weights by half that.
                let allowed = 0.05 * dot(row, row).sqrt() * dot(weights, weights).sqrt() + 1e-9;
                assert!(
                    (found - dot(row, weights)).abs() <= allowed,
                    "{found} for {row:?} and {weights:?}"
                );
            }
        }
    }
}
