//! What tests and benchmarks share.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod database;
mod random;
mod records;
mod terminal;

pub use database::{Postgres, dump, execute, skip};
pub use random::SeededRandom;
pub use records::origin;
pub use terminal::at_terminal;
