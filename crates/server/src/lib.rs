//! A store over HTTP: the API, the web pages and the webhooks.
//!
//! Internal to atodds: nothing here is a stable interface.

mod admission;
mod body;
mod connections;
mod endpoint;
mod health;
mod jobs;
mod logging;
mod metrics;
mod openapi;
mod problem;
mod rate_limit;
mod serving;
mod slack;
mod state;
mod web;
mod webhooks;

pub use logging::start_logging;
pub use serving::run;
pub use state::Options;
pub use web::sign_in_path;
