//! What an operator can ask about the server itself.

use atodds_api::blocking;
use atodds_core::Error;
use axum::{
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};

use super::problem::Problem;
use crate::{metrics::METRICS_TYPE, state::Server};

pub async fn metrics(
    State(server): State<&'static Server>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    if server.admit(&headers, None).await?.is_confined() {
        return Err(Error::forbidden(
            "the metrics are of the whole server, and the token is for one project",
        )
        .into());
    }
    server.metrics.queue.set(server.queue.length() as i64);
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &server.metrics.registry)
        .map_err(Error::internal)?;
    Ok((
        [(
            header::CONTENT_TYPE,
            format!("{METRICS_TYPE}; version=1.0.0; charset=utf-8"),
        )],
        text,
    )
        .into_response())
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Health {
    /// `degraded` while a model has failed to load, and only rules check writes. Otherwise `ok`.
    status: &'static str,
    version: &'static str,
}

pub async fn check(State(server): State<&'static Server>) -> Result<Response, Problem> {
    // Anyone may ask, so the cause goes to the log alone.
    blocking(|| server.engine.has_owner())
        .await
        .map_err(|error| {
            tracing::error!(detail = error.message, "health check");
            Error::unavailable("the database cannot be reached")
        })?;
    let health = Health {
        status: if server.engine.is_degraded() {
            "degraded"
        } else {
            "ok"
        },
        version: env!("CARGO_PKG_VERSION"),
    };
    let body = serde_json::to_vec(&health).map_err(Error::internal)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}
