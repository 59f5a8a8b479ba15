//! An open store, with the detector that guards it.

use std::sync::{Arc, LazyLock};

use atodds_core::{Result, records::Timestamp};
use atodds_detect::Detector;

use crate::{
    store::{Location, Store},
    subjects::KeptSubjects,
};

pub const DEFAULT_PROJECT: &str = "default";

type Clock = Box<dyn Fn() -> Timestamp + Send + Sync>;

/// A store and the detector that guards it. All access goes through a [`Session`].
pub struct Engine {
    pub(crate) store: Store,
    pub(crate) detector: Arc<Detector>,
    /// Only writes use this, and a command that reads should not pay for making it.
    pub(crate) subjects: LazyLock<KeptSubjects>,
    clock: Clock,
}

impl Engine {
    /// Creates the store if it is missing, and migrates it if it is old.
    pub fn open(location: &Location, detector: Arc<Detector>) -> Result<Self> {
        Ok(Self {
            store: Store::open(location)?,
            detector,
            subjects: LazyLock::new(KeptSubjects::default),
            clock: Box::new(Timestamp::now),
        })
    }

    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self {
            clock: Box::new(clock),
            ..self
        }
    }

    pub(crate) fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
    }
}
