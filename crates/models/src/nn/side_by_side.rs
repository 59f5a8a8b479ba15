//! Runs one short text through the encoder on several threads, each with its own block of tokens.
//!
//! A layer takes a fifth of a millisecond, and waking a thread a good part of that. So the threads are
//! started once, and meet only to read each other's keys and values. A thread does another's step
//! itself if that one is late, so the threads cannot wait for each other for ever.

use std::{
    hint::spin_loop,
    sync::OnceLock,
    time::{Duration, Instant},
};

use super::{Encoder, short_attention::attend};
use crate::{Error, Result};

/// With fewer rows a thread would only wait for the weights, and more would not stay in its cache.
const FEWEST_ROWS: usize = 3;
const MOST_ROWS: usize = 48;
/// A thread watches for another's step this long, before it does the step itself or sleeps.
const PATIENCE: Duration = Duration::from_micros(150);

/// A block's tokens as they enter a layer, with their queries, keys and values for it.
struct Step {
    states: Vec<f32>,
    qkv: Vec<f32>,
}

/// An error is kept as its message, since every thread may need it.
type Outcome = std::result::Result<Step, String>;

struct Run<'a> {
    encoder: &'a Encoder,
    blocks: Vec<&'a [f32]>,
    /// There is a row of steps for each layer, and a last one for the result.
    steps: Vec<Vec<OnceLock<Outcome>>>,
}

/// Does what [`Encoder::run`] does, one sequence after another. The encoder must be rough, since the other
/// products use the thread pool, and a step must not wait for that.
pub fn run_side_by_side(encoder: &Encoder, states: &[f32], lengths: &[usize]) -> Result<Vec<f32>> {
    let mut done = Vec::with_capacity(states.len());
    for length in lengths {
        let sequence = &states[done.len()..][..length * encoder.width()];
        done.extend(run_one(encoder, sequence)?);
    }
    Ok(done)
}

fn run_one(encoder: &Encoder, states: &[f32]) -> Result<Vec<f32>> {
    let (width, threads) = (encoder.width(), rayon::current_num_threads());
    let rows = (states.len() / width).div_ceil(threads);
    let blocks = Vec::from_iter(states.chunks(rows.clamp(FEWEST_ROWS, MOST_ROWS) * width));
    let row_of_steps = |_| blocks.iter().map(|_| OnceLock::new()).collect();
    let run = &Run {
        encoder,
        steps: (0..=encoder.layers.len()).map(row_of_steps).collect(),
        blocks,
    };
    rayon::in_place_scope(|scope| {
        for thread in 1..threads.min(run.blocks.len()) {
            scope.spawn(move |_| run.take_part(thread, threads));
        }
        run.take_part(0, threads);
        let last = run.all_at(encoder.layers.len())?;
        Ok(last.iter().flat_map(|step| &step.states).copied().collect())
    })
}

impl Run<'_> {
    fn take_part(&self, thread: usize, threads: usize) {
        for layer in 0..self.steps.len() {
            for block in (thread..self.blocks.len()).step_by(threads) {
                self.step(layer, block);
            }
        }
    }

    fn step(&self, layer: usize, block: usize) -> &Outcome {
        let work_out = || {
            self.work_out(layer, block)
                .map_err(|error| error.to_string())
        };
        self.steps[layer][block].get_or_init(work_out)
    }

    fn all_at(&self, layer: usize) -> Result<Vec<&Step>> {
        let started = Instant::now();
        let is_missing = |step: &OnceLock<Outcome>| step.get().is_none();
        while self.steps[layer].iter().any(is_missing) && started.elapsed() < PATIENCE {
            spin_loop();
        }
        (0..self.blocks.len())
            .map(|block| self.step(layer, block).as_ref().map_err(Error::inference))
            .collect()
    }

    fn work_out(&self, layer: usize, block: usize) -> Result<Step> {
        let Encoder { input_norm, layers } = self.encoder;
        let states = if let Some(before) = layer.checked_sub(1) {
            let steps = self.all_at(before)?;
            let width = self.encoder.width();
            let tokens = Vec::from_iter(steps.iter().flat_map(|step| step.qkv.chunks(3 * width)));
            let mixed = attend(&steps[block].qkv, &tokens, width);
            layers[before].transform(&mixed, &steps[block].states)?
        } else {
            let mut states = self.blocks[block].to_vec();
            input_norm.apply(&mut states);
            states
        };
        let qkv = match layers.get(layer) {
            Some(layer) => layer.query_key_value.apply(&states)?,
            None => Vec::new(),
        };
        Ok(Step { states, qkv })
    }
}
