//! The stack of layers that BERT and DeBERTa share.

use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::{Linear, RelativePositions, Tensors, attention::attend, rough_gelu::rough_gelu};
use crate::Result;

pub struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn read(tensors: &Tensors, name: &str, epsilon: f32) -> Result<Self> {
        let part = |part| tensors.floats(&format!("{name}.LayerNorm.{part}"));
        Ok(Self {
            weight: part("weight")?,
            bias: part("bias")?,
            epsilon,
        })
    }

    pub fn width(&self) -> usize {
        self.weight.len()
    }

    pub fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_mut(self.width()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }

    fn add_and_apply(&self, row: &mut [f32], residual: &[f32]) {
        row.iter_mut()
            .zip(residual)
            .for_each(|(value, residual)| *value += residual);
        self.apply(row);
    }
}

pub fn gelu(row: &mut [f32]) {
    Gelu {}.map_mut(row);
}

pub struct Layer {
    pub query_key_value: Linear,
    pub positions: Option<RelativePositions>,
    pub attention_output: Linear,
    pub attention_norm: Norm,
    pub widen: Linear,
    pub narrow: Linear,
    pub output_norm: Norm,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    AllTokens,
    /// Keeps only each sequence's first token, which saves most of the last layer's work.
    FirstTokens,
}

pub struct Encoder {
    pub input_norm: Norm,
    pub layers: Vec<Layer>,
}

impl Encoder {
    pub fn width(&self) -> usize {
        self.input_norm.width()
    }

    pub fn is_rough(&self) -> bool {
        self.layers.iter().all(|layer| layer.widen.is_rough())
    }

    /// `states` holds the embedded tokens of sequences with these `lengths`, none of them zero.
    pub fn run(&self, mut states: Vec<f32>, lengths: &[usize], keep: Keep) -> Result<Vec<f32>> {
        // Entering the pool once spares each small step a hand-over between threads.
        rayon::scope(|_| {
            self.input_norm.apply(&mut states);
            for (index, layer) in self.layers.iter().enumerate() {
                let keep = if index + 1 == self.layers.len() {
                    keep
                } else {
                    Keep::AllTokens
                };
                states = layer.run(states, lengths, keep)?;
            }
            Ok(states)
        })
    }
}

impl Layer {
    fn run(&self, mut states: Vec<f32>, lengths: &[usize], keep: Keep) -> Result<Vec<f32>> {
        let width = self.output_norm.width();
        let starts = lengths.iter().scan(0, |next, length| {
            Some(std::mem::replace(next, *next + length))
        });
        let sequences: Vec<(usize, usize)> = starts.zip(lengths.iter().copied()).collect();

        let qkv = self.query_key_value.apply(&states)?;
        let attend_sequence = |&(start, length): &(usize, usize)| {
            let queries = if keep == Keep::FirstTokens { 1 } else { length };
            attend(
                &qkv[start * 3 * width..][..length * 3 * width],
                width,
                queries,
                self.positions.as_ref(),
            )
        };
        let mixed = sequences
            .par_iter()
            .map(attend_sequence)
            .collect::<Result<Vec<_>>>()?
            .concat();
        if keep == Keep::FirstTokens {
            states = sequences
                .iter()
                .flat_map(|(start, _)| &states[start * width..][..width])
                .copied()
                .collect();
        }

        self.transform(&mixed, &states)
    }

    /// Does the part after attention, in which no token depends on another.
    pub(super) fn transform(&self, mixed: &[f32], states: &[f32]) -> Result<Vec<f32>> {
        let width = self.output_norm.width();
        let attended = self.attention_output.apply_then(mixed, |row, out| {
            self.attention_norm
                .add_and_apply(out, &states[row * width..]);
        })?;
        let activate = if self.widen.is_rough() {
            rough_gelu
        } else {
            gelu
        };
        let wide = self.widen.apply_then(&attended, |_, out| activate(out))?;
        self.narrow.apply_then(&wide, |row, out| {
            self.output_norm
                .add_and_apply(out, &attended[row * width..])
        })
    }
}
