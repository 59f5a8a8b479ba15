//! The web app. Pages are made on the server from the same operations as the API, and work with
//! no script. All text goes through `maud`, which escapes it.

mod fields;
mod guard;
mod layout;
mod pages;
mod parts;
mod sign_in;
mod visit;

use atodds_core::limits;
use atodds_engine::{Code, Credential, Error, Result};
use axum::{
    Router,
    extract::{Request, State},
    http::{Method, header, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use fields::Fields;
use guard::Site;
use percent_encoding::{percent_decode_str, utf8_percent_encode};
pub use sign_in::path as sign_in_path;
use visit::Visit;

use crate::server::{Server, blocking, body};

const ASSETS: [(&str, &str, &str); 3] = [
    ("/assets/app.css", "text/css; charset=utf-8", include_str!("assets/app.css")),
    ("/assets/app.js", "text/javascript; charset=utf-8", include_str!("assets/app.js")),
    ("/assets/icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
];

pub fn project_path(project: &str) -> String {
    // A key's only other characters are - _ . and @, which a path takes as they are.
    format!("/p/{}", utf8_percent_encode(project, percent_encoding::CONTROLS))
}

pub fn routes() -> Router<&'static Server> {
    let pages = ["/", "/sign-in", "/sign-out", "/p/{project}", "/p/{project}/{*page}"];
    let router = pages
        .into_iter()
        .fold(Router::new(), |router, path| router.route(path, get(answer).post(answer)));
    ASSETS.into_iter().fold(router, |router, (path, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=300")];
        router.route(path, get(move || async move { (headers, content) }))
    })
}

async fn answer(State(server): State<&'static Server>, request: Request) -> Response {
    let (parts, content) = request.into_parts();
    let read = body::read(content, limits::FILE_BYTES).await;
    let answered = async { respond(server, &parts, &read?).await }.await;
    guard::with_security_headers(answered.unwrap_or_else(|error| layout::bare_error(&error)))
}

async fn respond(server: &'static Server, parts: &Parts, content: &[u8]) -> Result<Response> {
    let site = Site::of(server, &parts.headers)?;
    let is_post = parts.method == Method::POST;
    let fields = Fields::read(if is_post {
        content
    } else {
        parts.uri.query().unwrap_or_default().as_bytes()
    })?;
    if is_post {
        site.check_origin(&parts.headers)?;
    }
    let segments: Vec<String> = parts
        .uri
        .path()
        .split('/')
        .skip(1)
        .map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned())
        .collect();
    let secret = site.cookie(&parts.headers, guard::SESSION).unwrap_or_default();
    if segments == ["sign-in"] {
        let form_secret = site.cookie(&parts.headers, guard::FORM);
        return blocking(move || sign_in::answer(server, &site, is_post, &fields, form_secret))
            .await;
    }

    let (project, form_token) = (segments.get(1).cloned(), guard::form_token(&secret));
    let signed_in =
        blocking(move || server.engine.session(&Credential::Browser(&secret), project.as_deref()))
            .await;
    let session = match signed_in {
        Err(error) if error.code == Code::Unauthenticated && is_post => {
            return Err(error
                .at("you are no longer signed in")
                .hint("sign in again in another tab, go back, and copy what you typed"));
        }
        Err(error) if error.code == Code::Unauthenticated => {
            let here = parts.uri.path_and_query().map_or("/", |it| it.as_str());
            return Ok(Redirect::to(&sign_in_path(here, None)).into_response());
        }
        session => server.count_in(session?)?,
    };
    if is_post && !guard::is_same_secret(fields.text(guard::TOKEN_FIELD), &form_token) {
        return Err(Error::forbidden("the form is not from this sign-in")
            .hint("reload its page, and send it again"));
    }
    let project = session.project().to_owned();
    let visit = Visit { session, fields, form_token };
    let goes_back_in_time = visit.fields.get("asOf").is_some();
    let work = move || match (is_post, &segments.iter().map(String::as_str).collect::<Vec<_>>()[..])
    {
        (true, ["sign-out"]) => visit.session.sign_out().map(|()| site.signed_out()),
        (_, ["p", _, page @ ..]) => Ok(pages::route(&visit, is_post, page)
            .unwrap_or_else(|error| layout::error(&visit, &error))),
        _ => Ok(visit.redirect("")),
    };
    if is_post || goes_back_in_time {
        server.queued(&project, work).await
    } else {
        blocking(work).await
    }
}
