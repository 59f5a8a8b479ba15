#![expect(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod expiry;
mod facts;
mod judge;
mod language;
mod merging;
mod replies;
mod rules;
mod scopes;

use std::sync::{Arc, LazyLock};

use atodds_detect::Detector;
use atodds_models::{ModelFiles, NoProgress, Profile};

static MODELS: LazyLock<Detector> = LazyLock::new(|| {
    let detector = Detector::new(
        Profile::English,
        ModelFiles::from_env(),
        None,
        Arc::new(NoProgress),
    );
    detector.load_models().unwrap();
    detector
});
