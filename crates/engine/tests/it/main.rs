#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod arbiter;
mod audit;
mod clock;
mod context;
mod crowding;
mod detection;
mod flags;
mod import;
mod invariants;
mod kept;
mod learning;
mod past;
mod privacy;
mod reference_model;
mod remainders;
mod reports;
mod resolution;
mod scale;
mod status;
mod tokens;
mod transfer;
mod world;
