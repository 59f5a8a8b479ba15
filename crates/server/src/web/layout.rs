//! The frame around every page.

use atodds_api::{GetInbox, GetStats};
use atodds_core::{
    Error, Result,
    records::{ClaimId, TensionId},
};
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};
use maud::{DOCTYPE, Markup, html};

use super::{fields::Fields, guard::TOKEN_FIELD, parts, visit::Visit};
use crate::problem::status_of;

fn document(title: &str, error: Option<&Error>, body: &Markup) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · atodds" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/app.css";
                script src="/assets/app.js" defer {}
            }
            body { (body) }
        }
    };
    (
        error.map_or(StatusCode::OK, |error| status_of(error.code)),
        Html(page.into_string()),
    )
        .into_response()
}

fn brand(home: &str) -> Markup {
    html! { a.brand href=(home) { img src="/assets/icon.svg" alt="" width="24" height="24"; "atodds" } }
}

/// Returns the overview of the project that a path is in.
pub fn home_of(path: &str) -> String {
    match path
        .strip_prefix("/p/")
        .and_then(|rest| rest.split_once('/'))
    {
        Some((project, _)) => format!("/p/{project}"),
        None => "/".into(),
    }
}

/// Makes a page with no navigation, for someone who is not signed in.
pub fn bare(title: &str, home: &str, error: Option<&Error>, content: &Markup) -> Response {
    document(
        title,
        error,
        &html! { main.gate { (brand(home)) div.card { (content) } } },
    )
}

fn failure(error: &Error, home: &str, fields: &Fields) -> Markup {
    let typed: Vec<String> = ["text", "reason", "why", "pattern", "question"]
        .iter()
        .filter_map(|name| fields.get(name))
        .collect();
    let was_sent = fields.get(TOKEN_FIELD).is_some();
    html! {
        h1 { "That did not work" } (parts::problem(Some(error)))
        @if was_sent && !typed.is_empty() {
            h2 { "What you had typed" }
            @for words in &typed { p.block { (parts::text(words)) } }
        }
        p { a href=(home) { "Go to the overview" } }
    }
}

pub fn bare_error(error: &Error, home: &str, fields: &Fields) -> Response {
    bare("Error", home, Some(error), &failure(error, home, fields))
}

pub fn error(visit: &Visit, error: &Error) -> Response {
    let (home, fields) = (visit.url(""), &visit.fields);
    page(
        visit,
        "",
        "Error",
        Some(error),
        &failure(error, &home, fields),
    )
    .unwrap_or_else(|_| bare_error(error, &home, fields))
}

/// Says what the last form did. That comes from the URL, so only fixed words and an id are shown.
fn confirmation(visit: &Visit) -> Markup {
    let known = [
        "settled",
        "reopened",
        "deleted",
        "recorded",
        "dismissed",
        "rated",
        "confirmed",
        "retired",
        "saved",
        "revoked",
        "removed",
        "erased",
    ];
    let (done, id) = (visit.fields.text("done"), visit.fields.text("id"));
    let id = id
        .parse::<TensionId>()
        .map(String::from)
        .or(id.parse::<ClaimId>().map(String::from))
        .ok();
    html! {
        @if done == "known" {
            p.notice.info role="status" { "Nothing new was recorded, because these two claims have this tension already." }
        } @else if done == "opened" {
            p.notice.info role="status" { "That is done, and it has opened this tension. Neither side is served until it is settled." }
        } @else if known.contains(&done) {
            p.notice.good role="status" {
                @match id {
                    Some(id) if done == "deleted" => { (id) " is deleted." }
                    Some(id) => { (parts::link(visit, &id)) " is " (done) "." }
                    None => { (parts::words(done)) "." }
                }
            }
        }
    }
}

/// Makes a signed-in page. `section` is the path of the navigation link to mark as current. With an
/// error, the response has that error's status.
pub fn page(
    visit: &Visit,
    section: &str,
    title: &str,
    error: Option<&Error>,
    content: &Markup,
) -> Result<Response> {
    let stats = visit.call(GetStats::default())?;
    let inbox = visit.call(GetInbox {
        limit: Some(1),
        cursor: None,
    })?;
    let open = stats.tensions.get("open").copied().unwrap_or(0);
    let mut links = vec![
        ("", "Overview", 0),
        ("/tensions", "Tensions", open),
        ("/suspects", "Suspects", stats.suspects),
        ("/claims", "Claims", 0),
        ("/rulings", "Rulings", 0),
        ("/context", "Context", 0),
        ("/inbox", "Inbox", inbox.total),
    ];
    if visit.is_owner() {
        links.push(("/admin/settings", "Admin", 0));
    }
    let body = html! {
        a.skip href="#main" { "Skip to the content" }
        header.top {
            div.bar {
                (brand(&visit.url("")))
                a.project href=(visit.url("/projects")) title="Switch project" {
                    span.unseen { "Switch project: " } (stats.project)
                }
                form.account method="post" action="/sign-out" {
                    input type="hidden" name=(TOKEN_FIELD) value=(visit.form_token);
                    span.quiet { (visit.actor().name) }
                    button.plain { "Sign out" }
                }
            }
            nav aria-label="Sections" {
                @for (path, name, count) in links {
                    a href=(visit.url(path)) aria-current=[(path == section).then_some("page")] {
                        (name)
                        @if count > 0 { " " span.count.urgent[path == "/tensions"] { (count) } }
                    }
                }
            }
        }
        main #main { (confirmation(visit)) (content) }
    };
    Ok(document(title, error, &body))
}
