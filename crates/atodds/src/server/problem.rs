//! Errors as RFC 9457 problem documents.

use atodds_engine::{Code, Error};
use axum::{
    body::Body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;

use super::body;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// An error, by RFC 9457.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    pub status: u16,
    /// Stable, for programs to test.
    pub code: Code,
    pub detail: String,
    /// What to do next.
    pub hint: Option<String>,
}

pub fn status_of(code: Code) -> StatusCode {
    match code {
        Code::InvalidInput => StatusCode::BAD_REQUEST,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::WrongState => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::Busy => StatusCode::TOO_MANY_REQUESTS,
        Code::Storage => StatusCode::INTERNAL_SERVER_ERROR,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}

impl Problem {
    fn new(status: StatusCode, Error { code, message, hint }: Error) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { r#type: "about:blank", title, status: status.as_u16(), code, detail: message, hint }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(status_of(error.code), error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or_default();
        let body = serde_json::to_vec(&self).unwrap_or_default();
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], body).into_response();
        let extra = match self.code {
            Code::Unauthenticated => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Code::Busy | Code::Unavailable => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response
            .headers_mut()
            .extend(extra.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response.extensions_mut().insert(self);
        response
    }
}

pub fn too_large(most_bytes: usize) -> Error {
    Error::new(
        Code::TooLarge,
        format!("the request's body is over the limit of {} MiB", most_bytes >> 20),
    )
    .hint("split it into smaller parts")
}

pub async fn no_such_route(content: Body) -> Problem {
    body::refuse(
        content,
        Error::not_found("there is no such route").hint("/openapi.json lists them").into(),
    )
    .await
}

pub async fn no_such_method(content: Body) -> Problem {
    let error = Error::invalid("the route does not take this method").hint("see the Allow header");
    body::refuse(content, Problem::new(StatusCode::METHOD_NOT_ALLOWED, error)).await
}
