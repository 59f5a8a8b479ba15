#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod capture;
mod drafts;
mod rules;
mod scopes;
mod secrets;
mod text;
