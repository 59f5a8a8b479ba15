//! `/mcp`: MCP over streamable HTTP. It keeps no session, so any server can answer any request.

use std::sync::Arc;

use atodds_core::limits;
use axum::{
    body::Body,
    extract::{Request, State},
    response::{IntoResponse, Response},
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use super::{Server, body, problem::Problem};
use crate::mcp::{Admitted, Mcp};

pub async fn answer(State(server): State<&'static Server>, request: Request) -> Response {
    let (mut parts, content) = request.into_parts();
    let session = match server.admit(&parts.headers, Some("MCP")).await {
        Ok(session) => session,
        Err(error) => return body::refuse(content, error.into()).await.into_response(),
    };
    let content = match body::read(content, limits::FILE_BYTES).await {
        Ok(content) => content,
        Err(error) => return Problem::from(error).into_response(),
    };
    let url = server.url_for(&parts.headers);
    parts.extensions.insert(Admitted { session, url });
    // The check of the Host header guards servers that need no token, and this one does.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        move || Ok(Mcp::on_server(server)),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    service.handle(Request::from_parts(parts, Body::from(content))).await.into_response()
}
