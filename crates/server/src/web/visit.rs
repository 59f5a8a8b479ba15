//! One signed-in request for a page.

use std::str::FromStr;

use atodds_api::{Backend, Needs, Operation, protocol::project_path, random_name};
use atodds_core::{
    Error, Result,
    records::{Actor, ActorKind, Role},
};
use atodds_engine::{Caution, Session, views::ClaimView};
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::{
    fields::{Fields, ONCE, SEEN},
    guard::{Site, TOKEN_FIELD, form_token},
    request::BrowserRequest,
};
use crate::state::Witness;

pub const PAGE_ITEMS: usize = 25;

/// The parameters that a page's path may have.
#[derive(Clone, Deserialize)]
pub struct PagePath {
    pub project: Option<String>,
    /// The id of a claim or a tension, or the name of a tab.
    id: Option<String>,
}

#[derive(Clone)]
pub struct Visit {
    /// It is private, so that pages reach the store only through operations.
    session: Session<'static>,
    site: Site,
    path: PagePath,
    /// The fields of the form or, for a GET, of the query.
    pub fields: Fields,
    pub form_token: String,
    /// The values that this page's forms carry as `ONCE` and `SEEN`.
    once: String,
    seen: u32,
    witness: Option<Witness>,
}

impl Visit {
    pub fn new(
        session: Session<'static>,
        request: BrowserRequest,
        path: PagePath,
        form_token: String,
        witness: Option<Witness>,
    ) -> Result<Self> {
        Ok(Self {
            once: random_name()?,
            seen: session.last_event()?,
            session,
            site: request.site,
            path,
            fields: request.fields,
            form_token,
            witness,
        })
    }

    /// Returns the visit with other values for its forms to show.
    #[must_use]
    pub fn showing(&self, fields: Fields) -> Self {
        Self {
            fields,
            ..self.clone()
        }
    }

    pub fn origin(&self) -> &str {
        self.site.origin()
    }

    pub fn check_reach(&self, project: &str) -> Result<()> {
        self.session.in_project(project).map(drop)
    }

    /// Lists the claims that the checkout contradicts, if this server has one.
    pub fn outdated(&self) -> Vec<(ClaimView, String)> {
        self.witness
            .map(|witness| witness(Backend::Local(&self.session)))
            .unwrap_or_default()
    }

    /// The last part of the path, as it was written.
    pub fn subject(&self) -> &str {
        self.path.id.as_deref().unwrap_or_default()
    }

    pub fn id<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.subject().parse()
    }

    pub fn having_waited(self, waited: std::time::Duration) -> Self {
        let session = self.session.having_waited(waited);
        Self { session, ..self }
    }

    pub fn project(&self) -> &str {
        self.session.project()
    }

    pub fn actor(&self) -> &Actor {
        self.session.actor()
    }

    /// Whether the sign-in reaches no other project.
    pub fn is_confined(&self) -> bool {
        self.session.is_confined()
    }

    pub fn require(&self, needs: Needs) -> Result<()> {
        needs.check(&self.session)
    }

    pub fn sign_out(&self) -> Result<Response> {
        self.session.sign_out()?;
        Ok(self.site.signed_out())
    }

    pub fn call<O: Operation>(&self, request: O) -> Result<O::Reply> {
        Backend::Local(&self.session).call(request)
    }

    /// Does what a form asks: once however often it is sent, and not if what it touches has changed since it was shown.
    pub fn act<O: Operation>(&self, request: O) -> Result<O::Reply> {
        let caution = Caution {
            is_rehearsal: false,
            seen: self.fields.number(SEEN)?,
        };
        let session = self.session.clone().with_caution(caution);
        if self.fields.get(ONCE).is_none() {
            return Backend::Local(&session).call(request);
        }
        // A form that was changed and sent again is a new request.
        let key = form_token(&format!(
            "{} {} {:?}",
            O::ROUTE.path,
            self.subject(),
            Vec::from_iter(self.fields.pairs())
        ));
        Backend::Local(&session).once(&key, request)
    }

    /// Returns the reply that an act on claims, tensions or settings would give, and changes nothing.
    pub fn rehearse<O: Operation>(&self, request: O) -> Result<O::Reply> {
        let caution = Caution {
            is_rehearsal: true,
            seen: None,
        };
        Backend::Local(&self.session.clone().with_caution(caution)).call(request)
    }

    /// Returns the URL of a path within the project.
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
                input type="hidden" name=(ONCE) value=(self.once);
                input type="hidden" name=(SEEN) value=(self.seen);
                (content)
            }
        }
    }
}
