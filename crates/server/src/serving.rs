//! The routes, and the life of a server from its first request to its last.

use std::net::TcpListener;

use atodds_api::{Admitted, Queue};
use atodds_core::{Error, Result, limits};
use atodds_engine::Engine;
use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    http::StatusCode,
    middleware,
    response::Response,
    routing::{any, get},
};

use crate::{
    body, connections, endpoint, health, jobs, logging,
    metrics::Metrics,
    openapi,
    problem::Problem,
    rate_limit::RateLimit,
    state::{Options, Server},
    web::{self, Site},
};

fn router(server: &'static Server) -> Router {
    endpoint::routes()
        .route("/v1/health", get(health::check))
        .route("/openapi.json", get(openapi::serve))
        .route("/metrics", get(health::metrics))
        .route("/mcp", any(mcp))
        .merge(web::routes())
        .fallback(no_such_route)
        .method_not_allowed_fallback(no_such_method)
        .layer(middleware::from_fn_with_state(
            server,
            logging::each_request,
        ))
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
        mcp: options.mcp,
        witness: options.witness,
        public_url: options.public_url.clone(),
        rate_limit: RateLimit::new(options.rate_limit),
        queue: Queue::new(options.queue),
        metrics: Metrics::new(),
    }));
    let failed = |error: std::io::Error| Error::internal(error).at("the server cannot run");
    let runtime = tokio::runtime::Runtime::new().map_err(failed)?;
    jobs::start(server);
    let served = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        let (listener, stop) = (tokio::net::TcpListener::from_std(listener)?, stop_signal()?);
        ready();
        connections::serve(listener, router(server), stop).await;
        Ok(())
    });
    // Whatever is still running has not been acknowledged, and rolls back.
    runtime.shutdown_background();
    tracing::info!("stopped");
    served.map_err(failed)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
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

async fn mcp(
    State(server): State<&'static Server>,
    request: Request,
) -> std::result::Result<Response, Problem> {
    let (parts, content) = request.into_parts();
    let admitted = match Site::check_any_origin(server, &parts.headers) {
        Ok(()) => server.admit(&parts.headers, Some("MCP")).await,
        Err(error) => Err(error),
    };
    let session = match admitted {
        Ok(session) => session,
        Err(error) => return Err(body::refuse(content, error.into()).await),
    };
    let content = body::read(content, limits::FILE_BYTES).await?;
    let admitted = Admitted {
        session,
        url: server.url_for(&parts.headers),
        queue: &server.queue,
    };
    Ok((server.mcp)(admitted, Request::from_parts(parts, content.into())).await)
}

async fn no_such_route(content: Body) -> Problem {
    let error = Error::not_found("there is no such route").hint("/openapi.json lists them");
    body::refuse(content, error.into()).await
}

async fn no_such_method(content: Body) -> Problem {
    let error = Error::invalid("the route does not take this method").hint("see the Allow header");
    body::refuse(content, Problem::new(StatusCode::METHOD_NOT_ALLOWED, error)).await
}
