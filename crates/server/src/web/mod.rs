//! The web app. Pages are made on the server from the same operations as the API, and work with
//! no script. All text goes through `maud`, which escapes it.

mod fields;
mod guard;
mod handlers;
mod hints;
mod layout;
mod pages;
mod parts;
mod request;
mod sign_in;
mod visit;
mod warning;

use axum::{Router, extract::DefaultBodyLimit, http::header, middleware, routing::get};
use visit::Visit;

use crate::state::Server;

pub use guard::Site;
pub use sign_in::path as sign_in_path;

const ASSETS: [(&str, &str, &str); 3] = [
    (
        "/assets/app.css",
        "text/css; charset=utf-8",
        include_str!("assets/app.css"),
    ),
    (
        "/assets/app.js",
        "text/javascript; charset=utf-8",
        include_str!("assets/app.js"),
    ),
    (
        "/assets/icon.svg",
        "image/svg+xml",
        include_str!("assets/icon.svg"),
    ),
];

pub fn routes() -> Router<&'static Server> {
    let mut router = Router::new()
        .route("/", handlers::show(|visit| Ok(visit.redirect(""))))
        .route("/sign-in", get(sign_in::answer).post(sign_in::answer))
        .route("/sign-out", handlers::act(Visit::sign_out))
        .merge(pages::routes())
        // A form's body has been bounded by the time that axum reads it.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::map_response(guard::with_security_headers));
    for (path, kind, content) in ASSETS {
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CACHE_CONTROL, "max-age=300"),
        ];
        router = router.route(path, get(move || async move { (headers, content) }));
    }
    router
}
