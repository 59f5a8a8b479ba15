//! Fetches the embedder and the judge and runs them on the CPU, and calls a user's own reader.
//!
//! Internal to atodds: nothing here is a stable interface.

mod background;
mod catalog;
mod download;
mod embedder;
mod error;
mod files;
mod http;
mod judge;
mod memo;
mod nn;
mod prepare;
mod progress;
mod reader;

pub use background::{InBackground, Searches};
pub use catalog::{Model, Profile};
pub use download::Hub;
pub use embedder::{Embed, Embedder, Purpose};
pub use error::{Error, Result};
pub use files::{FileState, ModelFiles, Verify};
pub use http::{config as http_config, is_loopback, literal_address};
pub use judge::{Judge, JudgePairs, Opinion, Precision};
pub use memo::{Memo, Memoised};
pub use progress::{NoProgress, Progress};
pub use reader::{Failure, GUARD_VARIABLE, Reader, Retry};
