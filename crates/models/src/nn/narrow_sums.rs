//! A matrix product in 8-bit integers for AVX2, over twice as fast as one in floats.
//!
//! AVX2 is quickest when it adds products up in 16 bits. So inputs and weights are rounded in small
//! groups, each scaled to a limited length. No dot product exceeds the product of two lengths, and
//! that fits 16 bits. The sum of each group is therefore exact, and the groups are added in floats.
//!
//! Each step is a type of its own, since a closure would not always be compiled for AVX2.

use pulp::{NullaryFnOnce, Simd, cast, f32x8, i8x32, i16x16, x86::V3};

const GROUP_INPUTS: usize = 64;
/// Rounding lengthens a group by 4 at most, and 131 times 250 is below 2^15.
const LONGEST_INPUTS: f32 = 127.0;
const LONGEST_WEIGHTS: f32 = 246.0;
/// The instruction adds two neighbouring products with saturation, so each pair of weights is limited too.
const LARGEST_PAIR: f32 = 127.0;
/// The instruction takes unsigned inputs, so this is added to each.
const INPUT_OFFSET: i16 = 128;

/// One instruction multiplies this many inputs by their weights for `VECTOR_OUTPUTS` outputs.
const STEP_INPUTS: usize = 4;
const VECTOR_OUTPUTS: usize = 8;
const STEPS: usize = GROUP_INPUTS / STEP_INPUTS;
const PANEL_OUTPUTS: usize = 2 * VECTOR_OUTPUTS;
/// With two vectors each, this many rows fill the registers.
const ROWS_AT_ONCE: usize = 6;

pub struct NarrowSums {
    cpu: V3,
    groups_per_row: usize,
    /// The outputs come in panels, each laid out group by group.
    weights: Vec<WeightGroup>,
    output_scales: Vec<f32>,
}

/// The weights of one group of inputs, for one panel of outputs.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct WeightGroup {
    /// The sums start from these, which cancel what `INPUT_OFFSET` adds to them.
    starts: [[[i16; 2]; VECTOR_OUTPUTS]; 2],
    steps: [[[[i8; STEP_INPUTS]; VECTOR_OUTPUTS]; 2]; STEPS],
}

struct InputGroup {
    steps: [[u8; STEP_INPUTS]; STEPS],
    scale: f32,
}

impl NarrowSums {
    pub fn suits_cpu() -> bool {
        V3::is_available()
    }

    /// `weights` is laid out output by output. Returns `None` if the CPU or the shape does not suit.
    pub fn new(weights: &[f32], outputs: usize) -> Option<Self> {
        let cpu = V3::try_new()?;
        let inputs = weights.len() / outputs;
        let groups_per_row = inputs / GROUP_INPUTS;
        if !inputs.is_multiple_of(GROUP_INPUTS) || !outputs.is_multiple_of(PANEL_OUTPUTS) {
            return None;
        }
        let mut groups = vec![WeightGroup::default(); outputs / PANEL_OUTPUTS * groups_per_row];
        let mut output_scales = Vec::with_capacity(outputs);
        let panels = groups.chunks_mut(groups_per_row);
        for (panel, rows) in panels.zip(weights.chunks(inputs * PANEL_OUTPUTS)) {
            for (column, row) in rows.chunks(inputs).enumerate() {
                output_scales.push(cpu.vectorize(RoundWeights {
                    cpu,
                    row,
                    panel,
                    column,
                }));
            }
        }
        Some(Self {
            cpu,
            groups_per_row,
            weights: groups,
            output_scales,
        })
    }

    /// Multiplies each row of `input` by the weights, and adds the bias. It uses one thread.
    pub fn apply(&self, input: &[f32], bias: &[f32]) -> Vec<f32> {
        let cpu = self.cpu;
        let input = &cpu.vectorize(RoundInputs { cpu, input });
        let mut out = vec![0.0; input.len() / self.groups_per_row * bias.len()];
        cpu.vectorize(Product {
            matrix: self,
            input,
            bias,
            out: &mut out,
        });
        out
    }
}

#[inline(always)]
fn length(cpu: V3, group: &[f32; GROUP_INPUTS]) -> f32 {
    let mut squares = cpu.splat_f32x8(f32::MIN_POSITIVE);
    for values in group.as_chunks::<8>().0 {
        let values = cast(*values);
        squares = cpu.mul_add_f32x8(values, values, squares);
    }
    cpu.reduce_sum_f32s(squares).sqrt()
}

/// Divides the group by `scale`, adds `offset`, and rounds each value to a byte.
#[inline(always)]
fn rounded(cpu: V3, group: &[f32; GROUP_INPUTS], scale: f32, offset: i16) -> [u8; GROUP_INPUTS] {
    let (avx, avx2) = (cpu.avx, cpu.avx2);
    let per_scale = cpu.splat_f32x8(1.0 / scale);
    let mut bytes = [0; GROUP_INPUTS];
    let parts = group.as_chunks::<32>().0;
    for (bytes, part) in bytes.as_chunks_mut::<32>().0.iter_mut().zip(parts) {
        let mut whole = [avx._mm256_setzero_si256(); 4];
        for (whole, values) in whole.iter_mut().zip(cast::<_, [f32x8; 4]>(*part)) {
            *whole = avx._mm256_cvtps_epi32(cast(cpu.mul_f32x8(values, per_scale)));
        }
        let low = avx2._mm256_packs_epi32(whole[0], whole[1]);
        let high = avx2._mm256_packs_epi32(whole[2], whole[3]);
        // Packing shuffles the group, but inputs and weights alike, so their products are the same.
        *bytes = cast(avx2._mm256_add_epi8(
            avx2._mm256_packs_epi16(low, high),
            avx._mm256_set1_epi8(offset as i8),
        ));
    }
    bytes
}

struct RoundInputs<'a> {
    cpu: V3,
    input: &'a [f32],
}

impl NullaryFnOnce for RoundInputs<'_> {
    type Output = Vec<InputGroup>;

    #[inline(always)]
    fn call(self) -> Vec<InputGroup> {
        let Self { cpu, input } = self;
        let mut groups = Vec::with_capacity(input.len() / GROUP_INPUTS);
        for group in input.as_chunks().0 {
            let scale = length(cpu, group) / LONGEST_INPUTS;
            let steps = cast(rounded(cpu, group, scale, INPUT_OFFSET));
            groups.push(InputGroup { steps, scale });
        }
        groups
    }
}

/// Writes one output's weights into their `column` of the panel, and gives their scale.
struct RoundWeights<'a> {
    cpu: V3,
    row: &'a [f32],
    panel: &'a mut [WeightGroup],
    column: usize,
}

impl NullaryFnOnce for RoundWeights<'_> {
    type Output = f32;

    #[inline(always)]
    fn call(self) -> f32 {
        let Self {
            cpu,
            row,
            panel,
            column,
        } = self;
        // The bits of positive floats sort as the floats do, and whole numbers are quicker to compare.
        let mut largest = 0;
        for &[a, b] in row.as_chunks().0 {
            for value in [a, b, a + b] {
                largest = value.abs().to_bits().max(largest);
            }
        }
        let mut scale = f32::from_bits(largest) / LARGEST_PAIR;
        for group in row.as_chunks().0 {
            scale = scale.max(length(cpu, group) / LONGEST_WEIGHTS);
        }

        let (vector, output) = (column / VECTOR_OUTPUTS, column % VECTOR_OUTPUTS);
        for (group, into) in row.as_chunks().0.iter().zip(panel) {
            let steps: [[i8; STEP_INPUTS]; STEPS] = cast(rounded(cpu, group, scale, 0));
            let mut sums = [0_i16; 2];
            for (into, [a, b, c, d]) in into.steps.iter_mut().zip(steps) {
                into[vector][output] = [a, b, c, d];
                sums[0] += i16::from(a) + i16::from(b);
                sums[1] += i16::from(c) + i16::from(d);
            }
            into.starts[vector][output] = sums.map(|sum| sum.wrapping_mul(-INPUT_OFFSET));
        }
        scale
    }
}

struct Product<'a> {
    matrix: &'a NarrowSums,
    input: &'a [InputGroup],
    bias: &'a [f32],
    out: &'a mut [f32],
}

impl NullaryFnOnce for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn call(self) {
        let Self {
            matrix,
            input,
            bias,
            out,
        } = self;
        let (cpu, width) = (matrix.cpu, matrix.groups_per_row);
        for (at, panel) in matrix.weights.chunks(width).enumerate() {
            let scales: [f32x8; 2] = cast(matrix.output_scales.as_chunks::<PANEL_OUTPUTS>().0[at]);
            let biases: [f32x8; 2] = cast(bias.as_chunks::<PANEL_OUTPUTS>().0[at]);
            let blocks = input.chunks(ROWS_AT_ONCE * width);
            for (input, out) in blocks.zip(out.chunks_mut(ROWS_AT_ONCE * bias.len())) {
                let sums = match input.len() / width {
                    1 => multiply::<1>(cpu, input, panel),
                    2 => multiply::<2>(cpu, input, panel),
                    3 => multiply::<3>(cpu, input, panel),
                    4 => multiply::<4>(cpu, input, panel),
                    5 => multiply::<5>(cpu, input, panel),
                    _ => multiply::<ROWS_AT_ONCE>(cpu, input, panel),
                };
                for (sums, out) in sums.iter().zip(out.chunks_mut(bias.len())) {
                    out.as_chunks_mut::<PANEL_OUTPUTS>().0[at] = cast([
                        cpu.mul_add_f32x8(sums[0], scales[0], biases[0]),
                        cpu.mul_add_f32x8(sums[1], scales[1], biases[1]),
                    ]);
                }
            }
        }
    }
}

/// Multiplies `ROWS` rows by one panel.
#[inline(always)]
fn multiply<const ROWS: usize>(
    cpu: V3,
    input: &[InputGroup],
    panel: &[WeightGroup],
) -> [[f32x8; 2]; ROWS_AT_ONCE] {
    let mut rows = [&input[..panel.len()]; ROWS];
    for (at, row) in rows.iter_mut().enumerate() {
        *row = &input[at * panel.len()..][..panel.len()];
    }
    let mut sums = [[cpu.splat_f32x8(0.0); 2]; ROWS_AT_ONCE];
    for (at, group) in panel.iter().enumerate() {
        let mut narrow = [cast::<_, [i16x16; 2]>(group.starts); ROWS];
        for step in 0..STEPS {
            let weights: [i8x32; 2] = cast(group.steps[step]);
            for row in 0..ROWS {
                let values = cast(cpu.splat_u32x8(cast(rows[row][at].steps[step])));
                for half in 0..2 {
                    let products =
                        cpu.multiply_saturating_add_adjacent_i8x32(values, weights[half]);
                    narrow[row][half] = cpu.wrapping_add_i16x16(narrow[row][half], products);
                }
            }
        }
        for row in 0..ROWS {
            let scale = cpu.splat_f32x8(rows[row][at].scale);
            for half in 0..2 {
                let wide = cpu
                    .multiply_wrapping_add_adjacent_i16x16(narrow[row][half], cpu.splat_i16x16(1));
                sums[row][half] =
                    cpu.mul_add_f32x8(cpu.convert_i32x8_to_f32x8(wide), scale, sums[row][half]);
            }
        }
    }
    sums
}
