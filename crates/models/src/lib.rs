//! The embedder and the judge: fetching, caching and inference on the CPU.
//!
//! Internal to atodds: nothing here is a stable interface.

mod background;
mod catalog;
mod download;
mod embedder;
mod endpoint;
mod files;
mod http;
mod judge;
mod memo;
mod nn;
mod prepare;

use std::path::{Path, PathBuf};

pub use background::{InBackground, Searches};
pub use catalog::{Model, Profile};
pub use embedder::{Embed, Embedder};
pub use endpoint::Endpoint;
pub use files::{FileState, ModelFiles, NoProgress, Progress, Verify};
pub use http::config as http_config;
pub use judge::{Judge, JudgePairs, Opinion, Precision};
pub use memo::{Memo, Memoised};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{repo} is not on this machine, and {why}")]
    Missing { repo: &'static str, why: String },
    #[error("{} is damaged: it does not match its pinned checksum", path.display())]
    Damaged { path: PathBuf },
    #[error("could not download {file} of {repo}: {cause}")]
    Download { repo: &'static str, file: &'static str, cause: String },
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("the model could not run: {0}")]
    Inference(String),
    #[error("the model endpoint {0}")]
    Endpoint(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    fn at(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    fn inference(cause: impl std::fmt::Display) -> Self {
        Self::Inference(cause.to_string())
    }
}

fn sha256_hex(hasher: sha2::Sha256) -> String {
    sha2::Digest::finalize(hasher).iter().map(|byte| format!("{byte:02x}")).collect()
}
