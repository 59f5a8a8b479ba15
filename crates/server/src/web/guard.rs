//! What keeps other sites out: the Host and Origin checks, cookies, form tokens and the content policy.

use std::net::IpAddr;

use atodds_api::address;
use atodds_core::{Error, Result};
use axum::{
    http::{HeaderMap, HeaderValue, header, uri::Authority},
    response::{IntoResponse, Redirect, Response},
};
use cookie::{Cookie, SameSite};
use sha2::{Digest, Sha256};

use crate::state::Server;

pub const SESSION: &str = "session";
/// The cookie that ties the sign-in form to the browser that asked for it.
pub const FORM: &str = "form";
pub const TOKEN_FIELD: &str = "csrf";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; \
    base-uri 'none'; frame-ancestors 'none'";

/// The address at which a browser reached the pages.
#[derive(Clone)]
pub struct Site {
    origin: String,
    port: Option<u16>,
}

impl Site {
    /// Accepts only the public URL's host, `localhost` or an IP address, since any other name
    /// could be another site's that was pointed at this server.
    pub fn of(server: &Server, headers: &HeaderMap) -> Result<Self> {
        let host = headers.get(header::HOST).and_then(|value| {
            value
                .to_str()
                .ok()?
                .to_lowercase()
                .parse::<Authority>()
                .ok()
        });
        let public = server
            .public_url
            .as_ref()
            .and_then(|url| Some((url, address::parse_url(url).ok()?)));
        let is_fixed = |name: &str| {
            name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        };
        match (host, public) {
            (Some(host), Some((url, uri))) if uri.host() == Some(host.host()) => Ok(Self {
                origin: url.clone(),
                port: uri.port_u16(),
            }),
            (Some(host), _) if is_fixed(host.host()) => Ok(Self {
                origin: format!("http://{host}"),
                port: host.port_u16(),
            }),
            _ => Err(
                Error::forbidden("the Host header is not this server's name")
                    .hint("start it with --public-url, and have the proxy pass Host on"),
            ),
        }
    }

    pub fn check_origin(&self, headers: &HeaderMap) -> Result<()> {
        let is_foreign = headers
            .get(header::ORIGIN)
            .is_some_and(|origin| origin != self.origin.as_str())
            || headers
                .get("sec-fetch-site")
                .is_some_and(|site| site != "same-origin" && site != "none");
        if is_foreign {
            Err(Error::forbidden("the form was sent from another site"))
        } else {
            Ok(())
        }
    }

    /// Checks the origin of a request that need not have one, since it is usually not a browser's.
    pub fn check_any_origin(server: &Server, headers: &HeaderMap) -> Result<()> {
        match headers.get(header::ORIGIN) {
            Some(origin) if *origin != Self::of(server, headers)?.origin => {
                Err(Error::forbidden("the request was sent from another site"))
            }
            _ => Ok(()),
        }
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    fn is_secure(&self) -> bool {
        self.origin.starts_with("https:")
    }

    /// Browsers do not keep cookies apart by port, so the name does.
    fn cookie_name(&self, purpose: &str) -> String {
        let prefix = if self.is_secure() { "__Host-" } else { "" };
        format!(
            "{prefix}atodds_{purpose}{}",
            self.port.map(|port| format!("_{port}")).unwrap_or_default()
        )
    }

    pub fn cookie(&self, headers: &HeaderMap, purpose: &str) -> Option<String> {
        let lines = headers
            .get_all(header::COOKIE)
            .iter()
            .filter_map(|line| line.to_str().ok());
        let name = self.cookie_name(purpose);
        let found = lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .find(|cookie| cookie.name() == name);
        found.map(|cookie| cookie.value().to_owned())
    }

    /// Sets a cookie, or removes it if the value is empty. It is `Lax`, so that a link in a chat
    /// message opens signed in.
    pub fn with_cookie(&self, purpose: &str, value: &str, response: impl IntoResponse) -> Response {
        let mut cookie = Cookie::build((self.cookie_name(purpose), value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.is_secure())
            .build();
        if value.is_empty() {
            cookie.make_removal();
        }
        ([(header::SET_COOKIE, cookie.to_string())], response).into_response()
    }

    pub fn signed_out(&self) -> Response {
        self.with_cookie(SESSION, "", Redirect::to("/sign-in"))
    }
}

/// Derives the token that a form must carry. Only someone who can read the cookie can work it out.
pub fn form_token(cookie: &str) -> String {
    hex::encode(Sha256::digest(format!("form {cookie}")))
}

/// Compares two secrets by their hashes, so that the time taken tells nothing.
pub fn is_same_secret(one: &str, other: &str) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}

pub async fn with_security_headers(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
