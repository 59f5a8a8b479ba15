//! Calls an operation over HTTP. A write carries a key, so that it can be tried again.

use std::{thread, time::Duration};

use atodds_engine::{Code, Error, Result};
use axum::http::{Method, Request, header};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;

use super::{AGENT_HEADER, IDEMPOTENCY_HEADER, PROJECT_HEADER};
use crate::{
    address,
    api::{Operation, Route},
};

const TRIES: u32 = 4;
const LONGEST_WAIT_SECONDS: u64 = 10;

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    pub url: String,
    token: String,
    project: Option<String>,
    marker: Option<&'static str>,
}

#[derive(Clone, Copy, Default)]
pub struct Manner<'a> {
    /// With one, the call is tried once and for no longer.
    pub deadline: Option<Duration>,
    pub key: Option<&'a str>,
}

#[derive(Deserialize)]
struct Problem {
    code: String,
    detail: String,
    hint: Option<String>,
}

fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// The path with its query, and the body.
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
    // An older server then refuses only the new fields that are in use.
    fields.retain(|name, value| !value.is_null() || name == "value");
    if route.method != Method::GET {
        return (path, Value::Object(fields).to_string().into_bytes());
    }
    let pairs = fields.into_iter().map(|(name, value)| (name, text_of(value)));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    (format!("{path}?{query}"), Vec::new())
}

impl Client {
    pub fn new(
        url: &str,
        token: &str,
        project: Option<String>,
        marker: Option<&'static str>,
    ) -> Self {
        let mut config = atodds_models::http_config().http_status_as_error(false).max_redirects(0);
        if address::parse_url(url).is_ok_and(|uri| address::is_loopback(&uri)) {
            config = config.proxy(None);
        }
        let (url, token) = (url.to_owned(), token.trim().to_owned());
        Self { agent: config.build().new_agent(), url, token, project, marker }
    }

    pub fn call<O: Operation>(&self, request: &O) -> Result<O::Reply> {
        self.call_as(request, &Manner::default())
    }

    pub fn call_as<O: Operation>(&self, request: &O, manner: &Manner) -> Result<O::Reply> {
        let reply = self.exchange(
            &O::ROUTE,
            manner,
            serde_json::to_value(request).map_err(Error::invalid)?,
        )?;
        serde_json::from_slice(&reply).map_err(|error| {
            Error::storage(format!("the reply of {} cannot be read: {error}", self.url))
                .hint("check that the URL is an atodds server's, and upgrade atodds if the server is newer")
        })
    }

    fn exchange(&self, route: &Route, manner: &Manner, request: Value) -> Result<Vec<u8>> {
        let (target, body) = target_and_body(route, request);
        if body.len() > route.most_bytes {
            return Err(crate::server::too_large(route.most_bytes));
        }
        let new_key = crate::random::name()?;
        let manner = Manner { key: manner.key.or(Some(&new_key)), ..*manner };
        let mut tries = 1;
        loop {
            let mut wait = Duration::from_millis(100 << tries);
            match self.send(route, &target, &body, &manner, &mut wait) {
                Err(error)
                    if matches!(error.code, Code::Unavailable | Code::Busy)
                        && tries < TRIES
                        && manner.deadline.is_none() =>
                {
                    thread::sleep(wait);
                    tries += 1;
                }
                done => return done,
            }
        }
    }

    fn send(
        &self,
        route: &Route,
        target: &str,
        body: &[u8],
        manner: &Manner,
        wait: &mut Duration,
    ) -> Result<Vec<u8>> {
        let mut request = Request::builder()
            .method(route.method.clone())
            .uri(format!("{}{target}", self.url))
            .header(header::AUTHORIZATION, format!("Bearer {}", self.token))
            .header(header::CONTENT_TYPE, "application/json");
        let project = self
            .project
            .as_ref()
            .map(|it| utf8_percent_encode(it, percent_encoding::CONTROLS).to_string());
        let key = manner.key.filter(|_| route.is_keyed);
        for (name, value) in [
            (PROJECT_HEADER, project.as_deref()),
            (AGENT_HEADER, self.marker),
            (IDEMPOTENCY_HEADER, key),
        ] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        let request = request
            .body(body)
            .map_err(|error| Error::invalid(format!("the request cannot be sent: {error}")))?;
        let unreachable = |error: ureq::Error| {
            Error::unavailable(format!("{} cannot be reached: {error}", self.url))
                .hint("check that the server is running")
        };
        let request = self.agent.configure_request(request).timeout_global(manner.deadline).build();
        let mut response = self.agent.run(request).map_err(unreachable)?;
        let bytes =
            response.body_mut().with_config().limit(u64::MAX).read_to_vec().map_err(unreachable)?;
        let status = response.status();
        if status.is_success() {
            return Ok(bytes);
        }
        let asked = response
            .headers()
            .get(header::RETRY_AFTER)
            .and_then(|it| it.to_str().ok()?.parse::<u64>().ok());
        *wait =
            asked.map_or(*wait, |seconds| Duration::from_secs(seconds.min(LONGEST_WAIT_SECONDS)));
        Err(match serde_json::from_slice::<Problem>(&bytes) {
            Ok(Problem { code, detail, hint }) => {
                Error { code: code.parse().unwrap_or(Code::Storage), message: detail, hint }
            }
            // A proxy's answer, or another program's.
            Err(_) => {
                let code = if matches!(status.as_u16(), 502..=504) {
                    Code::Unavailable
                } else {
                    Code::Storage
                };
                Error::new(code, format!("{} answered {status}", self.url))
                    .hint("check that the URL is an atodds server's")
            }
        })
    }
}
