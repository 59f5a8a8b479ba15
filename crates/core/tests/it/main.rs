#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod drafts;
mod rules;
mod scopes;
mod secrets;
mod text;
