//! Turns a request into an operation, and its reply into a response.

use std::time::Duration;

use atodds_core::{
    records::DERIVED_FIELDS,
    text::{excerpt, one_line},
};
use atodds_engine::{Error, Result, Session};
use axum::{
    Router,
    body::{Body, Bytes},
    extract::{FromRequestParts, RawPathParams, Request, State},
    http::{Method, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{MethodFilter, on},
};
use serde_json::{Map, Value};

use super::{Server, admission::header_text, blocking, problem::Problem, too_large};
use crate::{
    api::{self, Operation, Route, Visitor},
    remote::IDEMPOTENCY_HEADER,
};

const BODY_PATIENCE: Duration = Duration::from_secs(60);
const CAUSE_CHARS: usize = 400;

/// One operation, with its types put away so that one handler serves them all.
struct Endpoint {
    route: Route,
    /// The fields that a query's text must be read as JSON for.
    unquoted: Vec<String>,
    run: fn(&Session, Value) -> Result<Vec<u8>>,
}

pub fn routes() -> Router<&'static Server> {
    struct Endpoints(Vec<Endpoint>);
    impl Visitor for Endpoints {
        fn visit<O: Operation>(&mut self) {
            let schema = O::json_schema(&mut schemars::SchemaGenerator::default());
            let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
            let unquoted = fields.filter(|(_, it)| {
                ["integer", "boolean"].iter().any(|kind| it["type"].to_string().contains(kind))
            });
            self.0.push(Endpoint {
                route: O::ROUTE,
                unquoted: unquoted.map(|(name, _)| name.clone()).collect(),
                run: |session, fields| {
                    serde_json::to_vec(&parse::<O>(fields)?.run(session)?).map_err(Error::storage)
                },
            });
        }
    }
    let mut endpoints = Endpoints(Vec::new());
    api::visit_all(&mut endpoints);
    endpoints.0.leak().iter().fold(Router::new(), |router, endpoint| {
        let method =
            MethodFilter::try_from(endpoint.route.method.clone()).unwrap_or(MethodFilter::GET);
        let handler = move |State(server), request| endpoint.answer(server, request);
        router.route(endpoint.route.path, on(method, handler))
    })
}

/// The error names the field.
pub fn parse<T: serde::de::DeserializeOwned>(fields: Value) -> Result<T> {
    if let Some(place) = find_nul(&fields) {
        return Err(Error::invalid(format!(
            "`{}` holds a NUL character",
            place.trim_start_matches('.')
        )));
    }
    serde_path_to_error::deserialize(fields).map_err(|error| {
        let (place, cause) = (error.path().to_string(), error.inner().to_string());
        let derived = DERIVED_FIELDS
            .iter()
            .find(|field| cause.starts_with(&format!("unknown field `{field}`")));
        let message = match (derived, place.as_str()) {
            (Some(field), _) => format!(
                "`{field}` cannot be set: atodds derives it from the credential and the record"
            ),
            (None, ".") => cause,
            (None, _) => format!("`{place}`: {cause}"),
        };
        Error::invalid(one_line(&message.chars().take(CAUSE_CHARS).collect::<String>()))
    })
}

fn find_nul(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.contains('\0').then(String::new),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, it)| Some(format!("[{at}]{}", find_nul(it)?)))
        }
        Value::Object(fields) => {
            fields.iter().find_map(|(name, it)| Some(format!(".{name:.64}{}", find_nul(it)?)))
        }
        _ => None,
    }
}

pub async fn read_body(body: Body, most_bytes: usize) -> Result<Bytes> {
    let read = tokio::time::timeout(BODY_PATIENCE, axum::body::to_bytes(body, most_bytes)).await;
    read.map_err(|_| Error::invalid("the request's body took too long to arrive"))?.map_err(
        |error| match error.to_string().contains("length limit") {
            true => too_large(most_bytes),
            false => Error::invalid(format!("the request's body cannot be read: {error}")),
        },
    )
}

impl Endpoint {
    async fn answer(
        &'static self,
        server: &'static Server,
        request: Request,
    ) -> std::result::Result<Response, Problem> {
        let (mut parts, body) = request.into_parts();
        let mut session = server.admit(&parts.headers, None).await?;
        self.route.needs.check(&session)?;
        let fields =
            self.fields(&mut parts, &read_body(body, self.route.most_bytes).await?).await?;
        if let Some(key) =
            header_text(&parts.headers, IDEMPOTENCY_HEADER)?.filter(|_| self.route.is_keyed)
        {
            session = session.with_key(&key, &format!("{} {fields}", self.route.path))?;
        }
        let project = session.project().to_owned();
        let work = move || (self.run)(&session, fields);
        let reply = if self.route.is_queued {
            server.queued(&project, work).await
        } else {
            blocking(work).await
        }?;
        Ok((self.route.success, [(header::CONTENT_TYPE, "application/json")], reply)
            .into_response())
    }

    /// The body, the query and the path's parameters, as one object.
    async fn fields(&self, parts: &mut Parts, body: &[u8]) -> Result<Value> {
        let mut fields = match serde_json::from_slice(body) {
            _ if body.is_empty() => Map::new(),
            Ok(Value::Object(fields)) => fields,
            Ok(_) => return Err(Error::invalid("the body must be a JSON object")),
            Err(error) => {
                return Err(Error::invalid(format!("the body is not valid JSON: {error}")));
            }
        };
        let path = RawPathParams::from_request_parts(parts, &()).await.map_err(Error::invalid)?;
        let mut query =
            form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).peekable();
        // Some clients and proxies drop the body of a DELETE.
        if let Some((name, _)) =
            query.peek().filter(|_| ![Method::GET, Method::DELETE].contains(&self.route.method))
        {
            return Err(Error::invalid(format!(
                "this route takes no query, but has {}",
                excerpt(name)
            ))
            .hint("send its fields in a JSON body"));
        }
        for (name, text) in query.chain(path.iter().map(|(name, text)| (name.into(), text.into())))
        {
            let read = self
                .unquoted
                .iter()
                .any(|it| *it == name)
                .then(|| serde_json::from_str(&text).ok());
            let value =
                read.flatten().filter(|it: &Value| !it.is_null()).unwrap_or_else(|| text.into());
            if fields.insert(name.to_string(), value).is_some() {
                return Err(Error::invalid(format!("{} is given twice", excerpt(&name))));
            }
        }
        Ok(Value::Object(fields))
    }
}
