//! Logs, metrics and health. None of them holds a claim's text, a token or a request's query.

use std::{cell::RefCell, time::Instant};

use atodds_engine::{Error, Session};
use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, HeaderValue, Method, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use super::{Server, blocking, problem::Problem};

pub const METRICS_TYPE: &str = "application/openmetrics-text";
const METHODS: [Method; 5] = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::DELETE];

type Labels = Vec<(&'static str, String)>;

tokio::task_local! {
    /// The actor and project of the request that is being answered.
    static CALLER: RefCell<(String, String)>;
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram>,
    queue: Gauge,
    pub deliveries: Family<Labels, Counter>,
}

impl Metrics {
    pub fn new() -> Self {
        let mut it = Self {
            registry: Registry::with_prefix("atodds"),
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.001, 2.5, 12))
            }),
            queue: Gauge::default(),
            deliveries: Family::default(),
        };
        it.registry.register("http_requests", "Requests answered", it.requests.clone());
        it.registry.register("http_request_seconds", "Time to answer", it.seconds.clone());
        it.registry.register("queue_length", "Writes running or waiting", it.queue.clone());
        it.registry.register(
            "webhook_deliveries",
            "Tries to deliver a webhook",
            it.deliveries.clone(),
        );
        it
    }
}

/// JSON lines on standard error. Libraries are left out, since they log what they are sent.
pub fn start_logging(level: Level) {
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let own = Targets::new().with_target("atodds", level);
    let _ = tracing_subscriber::registry()
        .with(lines.with_writer(std::io::stderr))
        .with(own)
        .try_init();
}

pub fn note_caller(session: &Session) {
    let _ = CALLER.try_with(|caller| {
        caller.replace((session.actor().name.clone(), session.project().to_owned()))
    });
}

pub async fn each_request(
    State(server): State<&'static Server>,
    request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    // The route's pattern and a known method, since the rest is the caller's to choose.
    let route =
        request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str).to_owned();
    let method =
        METHODS.iter().find(|it| *it == request.method()).map_or("other".into(), Method::to_string);
    let answering = async { (next.run(request).await, CALLER.with(RefCell::take)) };
    let (mut response, (actor, project)) = CALLER.scope(RefCell::default(), answering).await;

    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));

    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    let (problem, ms) = (response.extensions().get::<Problem>(), (seconds * 1e4).round() / 10.0);
    let code = problem.map(|it| it.code.as_str());
    match problem.filter(|_| response.status().is_server_error()) {
        Some(Problem { detail, .. }) => {
            tracing::error!(method, route, status, ms, actor, project, code, detail, "request")
        }
        None => tracing::info!(method, route, status, ms, actor, project, code, "request"),
    }
    let mut labels = vec![("method", method), ("route", route)];
    server.metrics.seconds.get_or_create(&labels).observe(seconds);
    labels.push(("status", status.to_string()));
    server.metrics.requests.get_or_create(&labels).inc();
    response
}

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
        .map_err(Error::storage)?;
    Ok(([(header::CONTENT_TYPE, format!("{METRICS_TYPE}; version=1.0.0; charset=utf-8"))], text)
        .into_response())
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Health {
    status: &'static str,
    version: &'static str,
}

pub async fn health(State(server): State<&'static Server>) -> Result<Response, Problem> {
    // Anyone may ask, so the cause goes to the log alone.
    blocking(|| server.engine.is_founded()).await.map_err(|error| {
        tracing::error!(detail = error.message, "health check");
        Error::unavailable("the database cannot be reached")
    })?;
    let health = Health { status: "ok", version: env!("CARGO_PKG_VERSION") };
    let body = serde_json::to_vec(&health).map_err(Error::storage)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}
