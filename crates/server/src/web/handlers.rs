//! Turns a function that makes a page into a route, which only a signed-in browser reaches.

use atodds_api::blocking;
use atodds_core::{Code, Error, Result};
use atodds_engine::Credential;
use axum::{
    RequestPartsExt,
    extract::{Path, Request, State},
    response::{IntoResponse, Redirect, Response},
    routing::{MethodRouter, get, post},
};

use super::{
    fields::Fields,
    guard, layout,
    request::BrowserRequest,
    sign_in,
    visit::{PagePath, Visit},
};
use crate::state::Server;

type Page = fn(&Visit) -> Result<Response>;

/// Routes a GET, which changes nothing.
pub fn show(page: Page) -> MethodRouter<&'static Server> {
    get(move |State(server), request| answer(server, request, page, false))
}

/// Routes a GET that may take long, and so waits in the queue.
pub fn show_queued(page: Page) -> MethodRouter<&'static Server> {
    get(move |State(server), request| answer(server, request, page, true))
}

/// Routes a form's POST, which must carry this sign-in's token.
pub fn act(page: Page) -> MethodRouter<&'static Server> {
    post(move |State(server), request| answer(server, request, page, true))
}

async fn answer(
    server: &'static Server,
    request: Request,
    page: Page,
    is_queued: bool,
) -> Response {
    let home = layout::home_of(request.uri().path());
    let mut typed = Fields::default();
    let answering = async {
        let request = BrowserRequest::read(server, request).await?;
        let uri = request.parts.uri.clone();
        typed = request.fields.clone();
        let Some(visit) = admit(server, request).await? else {
            let here = uri.path_and_query().map_or("/", |path| path.as_str());
            return Ok(Redirect::to(&sign_in::path(here, None)).into_response());
        };
        let project = visit.project().to_owned();
        let show = move |visit: Visit| {
            Ok(page(&visit).unwrap_or_else(|error| layout::error(&visit, &error)))
        };
        if is_queued {
            server
                .queue
                .run(&project, move |waited| show(visit.having_waited(waited)))
                .await
        } else {
            blocking(move || show(visit)).await
        }
    };
    let answered = answering.await;
    answered.unwrap_or_else(|error| layout::bare_error(&error, &home, &typed))
}

/// Returns None if the browser has yet to sign in.
async fn admit(server: &'static Server, mut request: BrowserRequest) -> Result<Option<Visit>> {
    let Path(path) = request
        .parts
        .extract::<Path<PagePath>>()
        .await
        .map_err(Error::invalid)?;
    let secret = request.cookie(guard::SESSION).unwrap_or_default();
    let form_token = guard::form_token(&secret);
    let project = path.project.clone();
    let signed_in = blocking(move || {
        server
            .engine
            .session(&Credential::Browser(&secret), project.as_deref())
    })
    .await;
    let session = match signed_in {
        // A redirect would lose what was typed.
        Err(error) if error.code == Code::Unauthenticated && request.is_post() => {
            return Err(error
                .at("you are no longer signed in")
                .hint("sign in again, and copy what you typed from below"));
        }
        Err(error) if error.code == Code::Unauthenticated => return Ok(None),
        session => server.count_in(session?)?,
    };
    if request.is_post()
        && !guard::is_same_secret(request.fields.text(guard::TOKEN_FIELD), &form_token)
    {
        return Err(Error::forbidden("the form is not from this sign-in")
            .hint("reload its page, and send it again"));
    }
    let visit = blocking(move || Visit::new(session, request, path, form_token, server.witness));
    visit.await.map(Some)
}
