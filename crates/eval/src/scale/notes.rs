//! Varied notes to fill a store with: those of the file that `ATODDS_BENCH_NOTES` names, or else the
//! sentences of the judge's corpus.

use std::{collections::HashSet, fs, sync::Arc};

use atodds_core::secrets;
use atodds_engine::Location;
use atodds_models::{Embed, Memo, ModelFiles, Profile};
use serde::Deserialize;

use super::{index, seed};
use crate::support::Result;

/// So many notes stay out of the store, to be written or searched for.
const UNSTORED: usize = 500;

#[derive(Deserialize)]
struct Row {
    text: String,
}

pub struct Notes {
    pub stored: Vec<String>,
    pub unstored: Vec<String>,
}

/// The file has a JSON object with a `text` on each line.
fn read_file(path: &std::ffi::OsStr) -> Result<Vec<String>> {
    let (mut texts, mut seen) = (Vec::new(), HashSet::new());
    for line in fs::read_to_string(path)?.lines() {
        let Row { text } = serde_json::from_str(line)?;
        if secrets::find(&text).is_none() && seen.insert(text.clone()) {
            texts.push(text);
        }
    }
    Ok(index::shuffled(texts))
}

impl Notes {
    pub fn read() -> Result<Self> {
        let mut unstored = match std::env::var_os("ATODDS_BENCH_NOTES") {
            Some(path) => read_file(&path)?,
            None => index::sentences()?,
        };
        let stored = unstored.split_off(UNSTORED.min(unstored.len() / 2));
        Ok(Self { stored, unstored })
    }

    /// Seeds a store, and returns an owner's token. Generated claims make up for too few notes.
    pub fn seed(&self, location: &Location, claims: usize, tensions: usize) -> Result<String> {
        // The notes' vectors take minutes, so they are kept for the next run.
        let memo = Arc::new(Memo::open("notes", Profile::None, &ModelFiles::from_env()));
        let quick: Arc<dyn Embed> = Arc::new(seed::QuickEmbedder::new(memo.clone())?);
        let text = |at: usize, denied: bool| match self.stored.get(at) {
            Some(note) if at >= 2 * tensions => note.clone(),
            _ => seed::claim_text(at, denied),
        };
        let (_, token) = seed::load(location, quick, &seed::export(claims, tensions, text))?;
        if claims >= self.stored.len() {
            memo.save();
        }
        Ok(token)
    }
}
