//! `atodds serve`. The engine blocks, so every call to it leaves the async threads.

mod admission;
pub mod body;
mod chores;
mod courier;
mod endpoint;
mod mcp;
mod observe;
mod openapi;
mod problem;
mod queue;
mod slack;

use std::{net::TcpListener, time::Duration};

use admission::RateLimit;
use atodds_engine::{Code, Engine, Error, Result};
use axum::{
    Router,
    http::{HeaderMap, header},
    middleware,
    routing::{any, get},
};
use observe::Metrics;
pub use observe::start_logging;
pub use problem::{status_of, too_large};
pub use queue::DEFAULT_QUEUE;
use queue::Queue;

/// How long requests in flight may take to finish after a signal.
const GRACE: Duration = Duration::from_secs(30);

pub struct Options {
    /// Requests a second for each token. Zero is no limit.
    pub rate_limit: u32,
    pub queue: usize,
    pub public_url: Option<String>,
}

/// It lives as long as the process, so handlers share it by reference.
pub struct Server {
    pub engine: Engine,
    pub public_url: Option<String>,
    rate_limit: RateLimit,
    queue: Queue,
    metrics: Metrics,
}

impl Server {
    /// Where the sender of a request can reach the pages.
    fn url_for(&self, headers: &HeaderMap) -> String {
        let host = headers.get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or("localhost");
        self.public_url.clone().unwrap_or_else(|| format!("http://{host}"))
    }
}

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err(Error::new(Code::Storage, "the request failed inside the server")))
}

fn router(server: &'static Server) -> Router {
    endpoint::routes()
        .route("/v1/health", get(observe::health))
        .route("/openapi.json", get(openapi::serve))
        .route("/metrics", get(observe::metrics))
        .route("/mcp", any(mcp::answer))
        .merge(crate::web::routes())
        .fallback(problem::no_such_route)
        .method_not_allowed_fallback(problem::no_such_method)
        .layer(middleware::from_fn_with_state(server, observe::each_request))
        .with_state(server)
}

/// Returns when a signal has come, and what was in flight has been answered.
pub fn run(
    engine: Engine,
    listener: TcpListener,
    options: &Options,
    ready: impl FnOnce(),
) -> Result<()> {
    let server = &*Box::leak(Box::new(Server {
        engine,
        public_url: options.public_url.clone(),
        rate_limit: RateLimit::new(options.rate_limit),
        queue: Queue::new(options.queue),
        metrics: Metrics::new(),
    }));
    let failed = |error| Error::storage(format!("the server cannot run: {error}"));
    let runtime = tokio::runtime::Runtime::new().map_err(failed)?;
    chores::start(server);
    let served = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        let listener = axum::serve::ListenerExt::tap_io(
            tokio::net::TcpListener::from_std(listener)?,
            |stream| {
                let _ = stream.set_nodelay(true);
            },
        );
        let (first, second) = (stop_signal()?, stop_signal()?);
        ready();
        let serving = axum::serve(listener, router(server)).with_graceful_shutdown(first);
        tokio::select! {
            served = serving => served,
            () = async {
                second.await;
                tracing::info!("stopping");
                tokio::time::sleep(GRACE).await;
            } => Ok(()),
        }
    });
    // Whatever is still running has not been acknowledged, and rolls back.
    runtime.shutdown_background();
    tracing::info!("stopped");
    served.map_err(failed)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
