//! `atodds serve`, as a real process.

mod bad_requests;
mod command_line;
pub mod harness;
mod load;
mod on_postgres;
mod operating;
mod routes;
mod web;
mod webhooks;
