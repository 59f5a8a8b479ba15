//! Runs the real binary, with an environment that the test controls.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod authority;
mod bad_input;
mod callers;
mod concurrency;
mod consent;
mod everyday;
mod faults;
mod files_and_store;
mod formats;
mod fuzz;
mod gate;
mod guide;
mod hooks;
mod kills;
mod locations;
mod main_job;
mod mcp;
mod models;
mod paths;
mod review;
mod rulings;
mod sandbox;
mod server;
mod setup;
mod strangers;
mod terminal;
