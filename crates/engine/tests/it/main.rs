#![expect(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod arbiter;
mod audit;
mod batches;
mod clock;
mod context;
mod crowding;
mod detection;
mod flags;
mod forgetting;
mod invariants;
mod kept;
mod learning;
mod past;
mod privacy;
mod protection;
mod reference_model;
mod remainders;
mod reports;
mod resolution;
mod roles;
mod room;
mod scale;
mod status;
mod time;
mod tokens;
mod transfer;
mod world;
