//! One test binary, so that the models load once.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bad_files;
mod checkout;
mod declared_tool;
mod fields;
mod findings;
mod hosts;
mod import;
mod markdown;
mod other_stores;
mod outside;
mod packets;
mod pairs;
mod reports;
mod repository;
mod settings;
