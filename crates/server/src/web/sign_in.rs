//! Signing in, with a token or a one-time link.

use atodds_api::{blocking, random_name};
use atodds_core::{Code, Error, Result};
use atodds_engine::{Credential, views::IssuedToken};
use axum::{
    extract::{Request, State},
    response::{Redirect, Response},
};
use maud::{Markup, html};

use super::{
    fields::Fields,
    guard::{self, FORM, SESSION, TOKEN_FIELD},
    layout, parts,
    request::BrowserRequest,
};
use crate::state::Server;

pub fn path(next: &str, link: Option<&str>) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("next", next);
    if let Some(link) = link {
        query.append_pair("link", link);
    }
    format!("/sign-in?{}", query.finish())
}

/// Returns only one of our own pages, so that the form cannot send anyone to another site.
fn next_page(fields: &Fields) -> &str {
    let next = fields.text("next");
    let is_ours = next.starts_with("/p/") && next.bytes().all(|byte| byte.is_ascii_graphic());
    if is_ours { next } else { "/" }
}

pub async fn answer(State(server): State<&'static Server>, request: Request) -> Response {
    let answering = async {
        let request = BrowserRequest::read(server, request).await?;
        blocking(move || respond(server, &request)).await
    };
    answering
        .await
        .unwrap_or_else(|error| layout::bare_error(&error, "/", &Fields::default()))
}

fn respond(server: &Server, request: &BrowserRequest) -> Result<Response> {
    let (site, fields) = (&request.site, &request.fields);
    let attempt = if request.is_post() {
        Some(with_token(server, request))
    } else {
        fields.get("link").map(|link| with_link(server, &link))
    };
    let error = match attempt {
        Some(Ok(issued)) => {
            return Ok(site.with_cookie(SESSION, &issued.token, Redirect::to(next_page(fields))));
        }
        Some(Err(error)) => Some(error),
        None => None,
    };
    let secret = match request.cookie(FORM) {
        Some(secret) if !secret.is_empty() => secret,
        _ => random_name()?,
    };
    let content = form(fields, &secret, error.as_ref());
    let page = layout::bare("Sign in", "/", error.as_ref(), &content);
    Ok(site.with_cookie(FORM, &secret, page))
}

fn with_token(server: &Server, request: &BrowserRequest) -> Result<IssuedToken> {
    let fields = &request.fields;
    let is_our_form = request.cookie(FORM).is_some_and(|secret| {
        guard::is_same_secret(fields.text(TOKEN_FIELD), &guard::form_token(&secret))
    });
    if !is_our_form {
        return Err(Error::forbidden("the form had expired, so send it again"));
    }
    let credential = Credential::Token(fields.text("token"));
    let session = server.engine.session(&credential, None)?;
    session.sign_in()
}

fn with_link(server: &Server, link: &str) -> Result<IssuedToken> {
    match server.engine.follow_link(link) {
        Err(error) if error.code == Code::Unauthenticated => Err(Error::unauthenticated(
            "the link has been used, or has expired",
        )
        .hint("run `atodds ui` again")),
        other => other,
    }
}

fn form(fields: &Fields, secret: &str, error: Option<&Error>) -> Markup {
    html! {
        h1 { "Sign in" }
        p.quiet { "See what your team and its agents disagree about, and settle it." }
        (parts::problem(error))
        form.stack method="post" action="/sign-in" {
            input type="hidden" name=(TOKEN_FIELD) value=(guard::form_token(secret));
            input type="hidden" name="next" value=(next_page(fields));
            label {
                "Your token"
                input type="password" name="token" required autofocus
                    autocomplete="current-password";
            }
            button.primary { "Sign in" }
        }
        p.quiet {
            "An owner makes tokens with " code { "atodds token create" } ". On your own machine, "
            code { "atodds ui" } " signs you in."
        }
    }
}
