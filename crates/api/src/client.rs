//! Calls an operation over HTTP. A write carries a key, so that it can be tried again.

use std::{
    thread,
    time::{Duration, Instant},
};

use atodds_core::{Code, Error, Hint, NextStep, Result};
use http::{Method, Request, StatusCode, header, request::Builder};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    address,
    operation::Operation,
    protocol::{AGENT_HEADER, IDEMPOTENCY_HEADER, PROJECT_HEADER, too_large},
    random::random_name,
    route::Route,
};

const TRIES: u32 = 4;
const LONGEST_WAIT_SECONDS: u64 = 10;
const READ_TIMEOUT: Duration = Duration::from_secs(30);
/// A write may wait a minute for its turn and the lock, and again if it has to start over.
const WRITE_TIMEOUT: Duration = Duration::from_secs(150);
/// A write gets a second more for each of these, since the judge reads them.
const BYTES_PER_SECOND: usize = 500;

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    pub url: String,
    token: String,
    project: Option<String>,
    marker: Option<&'static str>,
}

#[derive(Clone, Copy, Default)]
pub struct CallOptions<'a> {
    /// With a deadline, the call is tried only once, and for no longer than this.
    pub deadline: Option<Duration>,
    pub key: Option<&'a str>,
}

/// The parts of a server's error that a client needs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    code: String,
    detail: String,
    hint: Option<String>,
    /// A newer server may name a step that this version does not know.
    #[serde(default)]
    next_step: Value,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let mut error = Self::new(
            problem.code.parse().unwrap_or(Code::Storage),
            problem.detail,
        );
        let step = NextStep::deserialize(problem.next_step).ok();
        error.hint = step.map(Hint::Step).or(problem.hint.map(Hint::Words));
        error
    }
}

fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// Splits a request into its path with the query, and its body.
fn target_and_body(route: &Route, request: Value) -> (String, Vec<u8>) {
    let mut fields = match request {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    let mut path = route.path.to_owned();
    for name in route.path_parameters() {
        let value = fields.remove(name).map(text_of).unwrap_or_default();
        path = path.replace(
            &format!("{{{name}}}"),
            &utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string(),
        );
    }
    // Nulls are left out, so that an older server refuses only the new fields that are in use.
    fields.retain(|_, value| route.keeps_nulls || !value.is_null());
    if route.method != Method::GET {
        return (path, Value::Object(fields).to_string().into_bytes());
    }
    let pairs = fields
        .into_iter()
        .map(|(name, value)| (name, text_of(value)));
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish();
    (format!("{path}?{query}"), Vec::new())
}

fn timeout_of(route: &Route, body: &[u8]) -> Duration {
    if route.is_queued || route.method != Method::GET {
        WRITE_TIMEOUT + Duration::from_secs((body.len() / BYTES_PER_SECOND) as u64)
    } else {
        READ_TIMEOUT
    }
}

impl Client {
    pub fn new(
        url: &str,
        token: &str,
        project: Option<String>,
        marker: Option<&'static str>,
    ) -> Self {
        let mut config = atodds_models::http_config()
            .http_status_as_error(false)
            .max_redirects(0);
        if address::parse_url(url).is_ok_and(|uri| address::is_loopback(&uri)) {
            config = config.proxy(None);
        }
        let (url, token) = (url.to_owned(), token.trim().to_owned());
        Self {
            agent: config.build().new_agent(),
            url,
            token,
            project,
            marker,
        }
    }

    pub fn call<O: Operation>(&self, request: &O) -> Result<O::Reply> {
        self.call_as(request, &CallOptions::default())
    }

    pub fn call_as<O: Operation>(&self, request: &O, options: &CallOptions) -> Result<O::Reply> {
        let reply = self.exchange(
            &O::ROUTE,
            options,
            serde_json::to_value(request).map_err(Error::invalid)?,
        )?;
        serde_json::from_slice(&reply).map_err(|error| {
            let hint = "check that the URL is an atodds server's, and upgrade atodds if the server is newer";
            Error::storage(error)
                .at(format!("the reply of {} cannot be read", self.url))
                .hint(hint)
        })
    }

    fn exchange(&self, route: &Route, options: &CallOptions, request: Value) -> Result<Vec<u8>> {
        let (target, body) = target_and_body(route, request);
        if body.len() > route.most_bytes {
            return Err(too_large(route.most_bytes));
        }
        let new_key = random_name()?;
        let options = CallOptions {
            key: options.key.or(Some(&new_key)),
            ..*options
        };
        let mut tries = 1;
        loop {
            let mut wait = Duration::from_millis(100 << tries);
            let started = Instant::now();
            let done = self.send(route, &target, &body, &options, &mut wait);
            // A server that is busy has done nothing. After any other failure it may have acted.
            let is_temporary = done.as_ref().is_err_and(|error| {
                error.code == Code::Busy
                    || (error.code == Code::Unavailable && route.is_safe_to_repeat())
            });
            if !is_temporary
                || tries >= TRIES
                || options.deadline.is_some()
                || started.elapsed() >= READ_TIMEOUT
            {
                return done;
            }
            thread::sleep(wait);
            tries += 1;
        }
    }

    /// Makes one try. If the server says how long to wait before the next, `wait` is set to that.
    fn send(
        &self,
        route: &Route,
        target: &str,
        body: &[u8],
        options: &CallOptions,
        wait: &mut Duration,
    ) -> Result<Vec<u8>> {
        let request = self
            .request_head(route, target, options)
            .body(body)
            .map_err(|error| Error::invalid(error).at("the request cannot be sent"))?;
        let unreachable = |error: ureq::Error| {
            Error::unavailable(error)
                .at(format!("{} cannot be reached", self.url))
                .hint("check that the server is running")
        };
        let request = self
            .agent
            .configure_request(request)
            .timeout_global(Some(
                options.deadline.unwrap_or_else(|| timeout_of(route, body)),
            ))
            .build();
        let mut response = self.agent.run(request).map_err(unreachable)?;
        let bytes = response
            .body_mut()
            .with_config()
            .limit(u64::MAX)
            .read_to_vec()
            .map_err(unreachable)?;
        let status = response.status();
        if status.is_success() {
            return Ok(bytes);
        }
        let retry_after = response
            .headers()
            .get(header::RETRY_AFTER)
            .and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
        if let Some(seconds) = retry_after {
            *wait = Duration::from_secs(seconds.min(LONGEST_WAIT_SECONDS));
        }
        Err(self.error_of(status, &bytes))
    }

    fn request_head(&self, route: &Route, target: &str, options: &CallOptions) -> Builder {
        let mut request = Request::builder()
            .method(route.method.clone())
            .uri(format!("{}{target}", self.url))
            .header(header::AUTHORIZATION, format!("Bearer {}", self.token))
            .header(header::CONTENT_TYPE, "application/json");
        let project = self
            .project
            .as_ref()
            .map(|project| utf8_percent_encode(project, percent_encoding::CONTROLS).to_string());
        let key = if route.is_keyed { options.key } else { None };
        for (name, value) in [
            (PROJECT_HEADER, project.as_deref()),
            (AGENT_HEADER, self.marker),
            (IDEMPOTENCY_HEADER, key),
        ] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        request
    }

    fn error_of(&self, status: StatusCode, body: &[u8]) -> Error {
        if let Ok(problem) = serde_json::from_slice::<Problem>(body) {
            return problem.into();
        }
        // The answer comes from a proxy, or from another program.
        let code = if matches!(status.as_u16(), 502..=504) {
            Code::Unavailable
        } else {
            Code::Storage
        };
        Error::new(code, format!("{} answered {status}", self.url))
            .hint("check that the URL is an atodds server's")
    }
}
