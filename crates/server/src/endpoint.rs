//! Turns a request into an operation, and its reply into a response.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use atodds_api::{
    Operation, Route, Visitor, blocking, parse, protocol::IDEMPOTENCY_HEADER, visit_all,
};
use atodds_core::{Error, Result, text::excerpt};
use atodds_engine::Session;
use axum::{
    Router,
    extract::{FromRequestParts, RawPathParams, Request, State},
    http::{Method, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{MethodFilter, on},
};
use serde_json::{Map, Value};

use super::{admission::header_text, body, problem::Problem};
use crate::state::Server;

/// One operation, with its types erased so that one handler serves them all.
struct Endpoint {
    route: Route,
    /// The fields that are numbers or booleans, whose text in a URL is read as JSON.
    unquoted: Vec<String>,
    read: fn(Value) -> Result<Call>,
}

/// A request that has been read, and is ready to run.
struct Call {
    is_queued: bool,
    run: Run,
}

/// Runs an operation, and returns its reply as JSON.
type Run = Box<dyn FnOnce(&Session) -> Result<Vec<u8>> + Send>;

fn read<O: Operation>(fields: Value) -> Result<Call> {
    let request: O = parse(fields)?;
    Ok(Call {
        is_queued: request.is_queued(),
        run: Box::new(|session| {
            serde_json::to_vec(&request.run(session)?).map_err(Error::internal)
        }),
    })
}

fn unquoted_fields<O: Operation>() -> Vec<String> {
    let schema = O::json_schema(&mut schemars::SchemaGenerator::default());
    let Some(fields) = schema.get("properties").and_then(Value::as_object) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for (name, field) in fields {
        let types = field["type"].to_string();
        if types.contains("integer") || types.contains("boolean") {
            names.push(name.clone());
        }
    }
    names
}

/// It is dropped with its request, which happens early if the client hangs up.
#[derive(Default)]
struct Waiting {
    has_ended: Arc<AtomicBool>,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::Relaxed);
    }
}

struct Endpoints(Vec<Endpoint>);

impl Visitor for Endpoints {
    fn visit<O: Operation>(&mut self) {
        self.0.push(Endpoint {
            route: O::ROUTE,
            unquoted: unquoted_fields::<O>(),
            read: read::<O>,
        });
    }
}

pub fn routes() -> Router<&'static Server> {
    let mut endpoints = Endpoints(Vec::new());
    visit_all(&mut endpoints);
    let endpoints: &'static [Endpoint] = endpoints.0.leak();
    let mut router = Router::new();
    for endpoint in endpoints {
        let method =
            MethodFilter::try_from(endpoint.route.method.clone()).unwrap_or(MethodFilter::GET);
        let handler = move |State(server), request| endpoint.answer(server, request);
        router = router.route(endpoint.route.path, on(method, handler));
    }
    router
}

impl Endpoint {
    async fn answer(
        &'static self,
        server: &'static Server,
        request: Request,
    ) -> std::result::Result<Response, Problem> {
        let (mut parts, content) = request.into_parts();
        let admitted = server.admit(&parts.headers, None).await;
        let allowed =
            admitted.and_then(|session| self.route.needs.check(&session).map(|()| session));
        let mut session = match allowed {
            Ok(session) => session,
            Err(error) => return Err(body::refuse(content, error.into()).await),
        };
        let bytes = body::read(content, self.route.most_bytes).await?;
        let fields = self.fields(&mut parts, &bytes).await?;
        if let Some(key) = header_text(&parts.headers, IDEMPOTENCY_HEADER)?
            && self.route.is_keyed
        {
            session = session.with_key(&key, &format!("{} {fields}", self.route.path))?;
        }
        let project = session.project().to_owned();
        let Call { is_queued, run } = (self.read)(fields)?;
        let waiting = Waiting::default();
        let session = session.abandoned_when(waiting.has_ended.clone());
        let reply = if is_queued {
            let work = move |waited| run(&session.having_waited(waited));
            server.queue.run(&project, work).await?
        } else {
            blocking(move || run(&session)).await?
        };
        Ok((
            self.route.success,
            [(header::CONTENT_TYPE, "application/json")],
            reply,
        )
            .into_response())
    }

    /// Gathers the body, the query and the path's parameters into one object.
    async fn fields(&self, parts: &mut Parts, body: &[u8]) -> Result<Value> {
        let mut fields = match serde_json::from_slice(body) {
            _ if body.is_empty() => Map::new(),
            Ok(Value::Object(fields)) => fields,
            Ok(_) => return Err(Error::invalid("the body must be a JSON object")),
            Err(error) => {
                return Err(Error::invalid(error).at("the body is not valid JSON"));
            }
        };
        let path = RawPathParams::from_request_parts(parts, &())
            .await
            .map_err(Error::invalid)?;
        let mut query =
            form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).peekable();
        // Some clients and proxies drop the body of a DELETE.
        let takes_query = [Method::GET, Method::DELETE].contains(&self.route.method);
        if !takes_query && let Some((name, _)) = query.peek() {
            return Err(Error::invalid(format!(
                "this route takes no query, but has {}",
                excerpt(name)
            ))
            .hint("send its fields in a JSON body"));
        }
        for (name, text) in query.chain(path.iter().map(|(name, text)| (name.into(), text.into())))
        {
            let value = self.value_of(&name, &text);
            if fields.insert(name.to_string(), value).is_some() {
                return Err(Error::invalid(format!("{} is given twice", excerpt(&name))));
            }
        }
        Ok(Value::Object(fields))
    }

    /// Reads the text of a field that is in the query or the path.
    fn value_of(&self, name: &str, text: &str) -> Value {
        if self.unquoted.iter().any(|field| field == name)
            && let Ok(value) = serde_json::from_str::<Value>(text)
            && !value.is_null()
        {
            return value;
        }
        Value::from(text)
    }
}
