//! What the handlers of one server share.

use std::pin::Pin;

use atodds_api::{Admitted, Backend, Queue};
use atodds_engine::{Engine, views::ClaimView};
use axum::{
    extract::Request,
    http::{HeaderMap, header},
    response::Response,
};

use crate::{metrics::Metrics, rate_limit::RateLimit};

/// Answers one request to `/mcp`, whose caller has been let in.
pub type McpHandler = fn(Admitted, Request) -> Pin<Box<dyn Future<Output = Response> + Send>>;

/// Lists the claims that the checkout contradicts, each with what it shows instead. Only a server on
/// the user's own machine has a checkout.
pub type Witness = &'static (dyn Fn(Backend) -> Vec<(ClaimView, String)> + Sync);

pub struct Options {
    pub witness: Option<Witness>,
    pub mcp: McpHandler,
    /// How many requests a second each token may make. Zero means no limit.
    pub rate_limit: u32,
    pub queue: usize,
    pub public_url: Option<String>,
}

/// A server's state. It lives as long as the process, so handlers share it by reference.
pub struct Server {
    pub engine: Engine,
    pub witness: Option<Witness>,
    pub mcp: McpHandler,
    pub public_url: Option<String>,
    pub rate_limit: RateLimit,
    pub queue: Queue,
    pub metrics: Metrics,
}

impl Server {
    /// Returns the URL at which the sender of a request can reach the pages.
    pub fn url_for(&self, headers: &HeaderMap) -> String {
        let host = headers
            .get(header::HOST)
            .and_then(|value| value.to_str().ok())
            .unwrap_or("localhost");
        self.public_url
            .clone()
            .unwrap_or_else(|| format!("http://{host}"))
    }
}
