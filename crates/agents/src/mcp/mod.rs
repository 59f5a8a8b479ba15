//! The MCP server, on standard input and output or behind `/mcp`. Its caller is always an agent.

mod bounded_lines;
mod bounds;
mod calls;
mod coercion;
mod dialog;
mod handler;
mod hints;
mod packets;
mod personal;
mod replies;
mod review;
mod state;
mod tools;

use std::{pin::Pin, sync::Arc};

use atodds_api::Admitted;
use atodds_core::{Error, Result};
use atodds_scan::Host;
use atodds_workspace::Workspace;
use axum::{
    extract::Request,
    response::{IntoResponse, Response},
};
use bounded_lines::BoundedLines;
use rmcp::{
    ServiceExt,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use state::{Home, Mcp};
pub(crate) use tools::read_only as read_only_tools;

/// Serves MCP until the host closes standard input.
pub fn serve_stdio(workspace: &'static Workspace, host: Option<Host>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::internal)?;
    let served = runtime.block_on(async {
        let transport = (
            BoundedLines::new(tokio::io::stdin(), workspace.note),
            tokio::io::stdout(),
        );
        match Mcp::new(Home::Machine(workspace, host))
            .serve(transport)
            .await
        {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::internal),
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::invalid(error).at("the MCP handshake failed")),
        }
    });
    runtime.shutdown_background();
    served
}

/// Answers MCP over streamable HTTP. It keeps no session, so any server can answer any request.
pub fn answer_http(
    admitted: Admitted,
    mut request: Request,
) -> Pin<Box<dyn Future<Output = Response> + Send>> {
    request.extensions_mut().insert(admitted);
    // The check of the Host header guards servers that need no token, and this one needs a token.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        || Ok(Mcp::new(Home::Server)),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    Box::pin(async move { service.handle(request).await.into_response() })
}
