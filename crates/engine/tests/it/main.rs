#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod arbiter;
mod audit;
mod clock;
mod context;
mod crowding;
mod detection;
mod import;
mod invariants;
mod kept;
mod learning;
mod past;
mod privacy;
mod reference_model;
mod reports;
mod resolution;
mod scale;
mod status;
mod tokens;
mod transfer;
mod world;
