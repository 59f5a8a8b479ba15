//! Sentence vectors from a MiniLM model: the mean of its token states, at unit length.

use std::sync::OnceLock;

use rayon::prelude::*;
use tokenizers::Tokenizer;

use crate::{
    Error, Model, ModelFiles, Progress, Result,
    nn::{self, Encoder, Keep, Layer, Linear, Norm, Tensors},
};

const NORM_EPSILON: f32 = 1e-12;
/// The model's positions. A longer text is read in several windows.
const WINDOW_TOKENS: usize = 512;
const BATCH_TEXTS: usize = 16;

/// What a vector is for.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// It may be stored or decide a verdict, so it is the same on every CPU.
    Claims,
    /// It only ranks, and someone is waiting for it. It may be a little off.
    Search,
}

pub trait Embed: Send + Sync {
    /// Names the model and its revision. Only vectors with one id are compared.
    fn id(&self) -> String;

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;

    /// Embeds for [`Purpose::Search`].
    fn embed_queries(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed(texts)
    }

    fn is_english_only(&self) -> bool;

    /// Whether the model's vocabulary has this word whole.
    fn has_word(&self, word: &str) -> bool;
}

pub struct Embedder {
    model: &'static Model,
    tokenizer: Tokenizer,
    tensors: Tensors,
    /// Position and segment embeddings, summed.
    positions: Vec<f32>,
    /// Each is made when it is first needed, since a command seldom needs both.
    for_claims: OnceLock<Encoder>,
    for_search: OnceLock<Encoder>,
}

impl Embedder {
    pub fn load(
        model: &'static Model,
        files: &ModelFiles,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::load_for(Purpose::Claims, model, files, progress)
    }

    /// It serves both purposes, and is ready at once for this one.
    pub fn load_for(
        purpose: Purpose,
        model: &'static Model,
        files: &ModelFiles,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let tokenizer_path = files.obtain(model, &model.tokenizer, progress)?;
        let tensors = Tensors::open(&files.obtain(model, &model.weights, progress)?)?;
        let (tokenizer, encoder) = rayon::join(
            || nn::load_tokenizer(&tokenizer_path),
            || read_encoder(&tensors, model, purpose),
        );
        let segment = tensors.rows("embeddings.token_type_embeddings.weight", [0])?;
        let mut positions = tensors.floats("embeddings.position_embeddings.weight")?;
        positions
            .iter_mut()
            .zip(segment.iter().cycle())
            .for_each(|(sum, value)| *sum += value);
        let embedder = Self {
            model,
            tokenizer: tokenizer?,
            tensors,
            positions,
            for_claims: OnceLock::new(),
            for_search: OnceLock::new(),
        };
        let _ = embedder.place_of(purpose).set(encoder?);
        Ok(embedder)
    }

    fn place_of(&self, purpose: Purpose) -> &OnceLock<Encoder> {
        match purpose {
            Purpose::Search if Linear::has_rough_form() => &self.for_search,
            Purpose::Search | Purpose::Claims => &self.for_claims,
        }
    }

    fn encoder(&self, purpose: Purpose) -> Result<&Encoder> {
        let place = self.place_of(purpose);
        if let Some(encoder) = place.get() {
            return Ok(encoder);
        }
        // It is read before the place is locked, since a thread that reads it also runs other tasks.
        let encoder = read_encoder(&self.tensors, self.model, purpose)?;
        Ok(place.get_or_init(|| encoder))
    }

    fn embed_for(&self, purpose: Purpose, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let batches = texts
            .chunks(BATCH_TEXTS)
            .map(|batch| self.embed_batch(self.encoder(purpose)?, batch));
        Ok(batches.collect::<Result<Vec<_>>>()?.concat())
    }

    fn embed_batch(&self, encoder: &Encoder, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let (mut states, mut windows, mut token_counts) = (Vec::new(), Vec::new(), Vec::new());
        for text in texts {
            let encoding = self
                .tokenizer
                .encode_fast(*text, true)
                .map_err(Error::inference)?;
            token_counts.push(encoding.len());
            for window in encoding.get_ids().chunks(WINDOW_TOKENS) {
                let words = self
                    .tensors
                    .rows("embeddings.word_embeddings.weight", window.iter().copied())?;
                states.extend(
                    words
                        .iter()
                        .zip(&self.positions)
                        .map(|(word, position)| word + position),
                );
                windows.push(window.len());
            }
        }
        let states = if encoder.is_rough() {
            nn::run_side_by_side(encoder, &states, &windows)?
        } else {
            encoder.run(states, &windows, Keep::AllTokens)?
        };
        let mut rows = states.chunks(encoder.width());
        let pool = |count: usize| {
            let mut sum = vec![0.0_f32; encoder.width()];
            for row in rows.by_ref().take(count) {
                sum.iter_mut()
                    .zip(row)
                    .for_each(|(sum, value)| *sum += value);
            }
            let length = sum
                .iter()
                .map(|value| value * value)
                .sum::<f32>()
                .sqrt()
                .max(1e-12);
            sum.iter().map(|value| value / length).collect()
        };
        Ok(token_counts.into_iter().map(pool).collect())
    }
}

impl Embed for Embedder {
    fn id(&self) -> String {
        self.model.id()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed_for(Purpose::Claims, texts)
    }

    fn embed_queries(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed_for(Purpose::Search, texts)
    }

    fn is_english_only(&self) -> bool {
        self.model.english_only
    }

    fn has_word(&self, word: &str) -> bool {
        self.tokenizer.token_to_id(word).is_some()
    }
}

fn read_encoder(tensors: &Tensors, model: &Model, purpose: Purpose) -> Result<Encoder> {
    let layers = (0..model.layers)
        .into_par_iter()
        .map(|index| read_layer(tensors, index, purpose));
    Ok(Encoder {
        input_norm: Norm::read(tensors, "embeddings", NORM_EPSILON)?,
        layers: layers.collect::<Result<_>>()?,
    })
}

fn read_layer(tensors: &Tensors, index: usize, purpose: Purpose) -> Result<Layer> {
    let layer = format!("encoder.layer.{index}");
    let linear = |names: &[&str]| {
        let joined = |part: &str| -> Result<Vec<f32>> {
            let pieces = names
                .iter()
                .map(|name| tensors.floats(&format!("{layer}.{name}.{part}")));
            Ok(pieces.collect::<Result<Vec<_>>>()?.concat())
        };
        let (weights, bias) = (joined("weight")?, joined("bias")?);
        Ok::<_, Error>(match purpose {
            Purpose::Claims => Linear::half(&weights, bias),
            Purpose::Search => Linear::rough(&weights, bias),
        })
    };
    Ok(Layer {
        query_key_value: linear(&[
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
        ])?,
        positions: None,
        attention_output: linear(&["attention.output.dense"])?,
        attention_norm: Norm::read(tensors, &format!("{layer}.attention.output"), NORM_EPSILON)?,
        widen: linear(&["intermediate.dense"])?,
        narrow: linear(&["output.dense"])?,
        output_norm: Norm::read(tensors, &format!("{layer}.output"), NORM_EPSILON)?,
    })
}
