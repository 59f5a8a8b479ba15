//! One signed-in request for a page.

use atodds_core::records::{ActorKind, Role};
use atodds_engine::{Result, Session};
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};

use super::{fields::Fields, guard::TOKEN_FIELD, project_path};
use crate::{api::Operation, backend::Backend};

pub const PAGE_ITEMS: usize = 25;

pub struct Visit {
    pub session: Session<'static>,
    /// The form's, or for a GET the query's.
    pub fields: Fields,
    pub form_token: String,
}

impl Visit {
    pub fn call<O: Operation>(&self, request: O) -> Result<O::Reply> {
        Backend::Local(&self.session).call(request)
    }

    /// Within the project.
    pub fn url(&self, path: impl std::fmt::Display) -> String {
        format!("{}{path}", project_path(self.session.project()))
    }

    pub fn redirect(&self, path: impl std::fmt::Display) -> Response {
        Redirect::to(&self.url(path)).into_response()
    }

    /// Whether to offer forms. The engine decides what they may do.
    pub fn may_act(&self) -> bool {
        self.session.actor().kind == ActorKind::Human && self.session.require_writer().is_ok()
    }

    pub fn is_owner(&self) -> bool {
        self.session.actor().role == Role::Owner
    }

    pub fn form(&self, path: impl std::fmt::Display, class: &str, content: Markup) -> Markup {
        html! {
            form method="post" action=(self.url(path)) class=(class) {
                input type="hidden" name=(TOKEN_FIELD) value=(self.form_token);
                (content)
            }
        }
    }
}
