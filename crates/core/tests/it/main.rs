#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod drafts;
mod rules;
mod scopes;
mod secrets;
mod text;
