//! Use cases and credentials over a private store, so that no surface can go round the arbiter.
//!
//! Internal to atodds: nothing here is a stable interface.

mod admin;
mod auth;
mod change;
pub mod detect;
mod error;
pub mod import;
mod read;
mod store;
mod transfer;
pub mod views;

use std::{path::Path, sync::Arc};

pub use admin::{IssuedToken, TokenInfo};
use atodds_core::records::Timestamp;
pub use auth::{Credential, Human, Owner, Session};
pub use change::{ImportedFile, Report, Ruling, Side};
use detect::Detector;
pub use error::{Code, Error, Result};
pub use read::{ContextQuery, LogQuery};
use store::{Store, sqlite::Sqlite};
pub use transfer::Transferred;

pub const DEFAULT_PROJECT: &str = "default";

type Clock = Box<dyn Fn() -> Timestamp + Send + Sync>;

/// A store and the detector that guards it. All access goes through a [`Session`].
pub struct Engine {
    store: Box<dyn Store>,
    detector: Arc<Detector>,
    clock: Clock,
}

impl Engine {
    /// Creates the file if it is missing, and migrates it if it is old.
    pub fn open(path: &Path, detector: Arc<Detector>) -> Result<Self> {
        Ok(Self::over(Sqlite::open(path)?, detector))
    }

    /// An empty store that is gone when it is dropped.
    pub fn in_memory(detector: Arc<Detector>) -> Result<Self> {
        Ok(Self::over(Sqlite::in_memory()?, detector))
    }

    fn over(store: impl Store + 'static, detector: Arc<Detector>) -> Self {
        Self { store: Box::new(store), detector, clock: Box::new(Timestamp::now) }
    }

    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
    }
}
