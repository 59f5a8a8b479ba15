//! Stops before an act that would do more than its button says, and asks.

use atodds_core::Result;
use atodds_engine::views::Effects;
use axum::response::Response;
use maud::html;

use super::{fields::OWN_FIELDS, layout, parts, visit::Visit};

/// The form comes from the warning, so its sender has read that.
const WARNED: &str = "warned";

pub struct Warning<'a> {
    /// Where the form goes, and the page to return to.
    pub path: &'a str,
    pub back: &'a str,
    pub verb: &'a str,
    /// The ids of the claims and tensions whose change goes without saying.
    pub expected: Vec<String>,
}

impl Warning<'_> {
    /// Returns the page that asks, if the rehearsal shows anything to ask about. A rehearsal that
    /// fails shows nothing: the act will say why, unless it has been done already.
    pub fn page_if_needed(
        &self,
        visit: &Visit,
        rehearse: impl FnOnce() -> Result<Effects>,
    ) -> Result<Option<Response>> {
        if visit.fields.get(WARNED).is_some() {
            return Ok(None);
        }
        let sentences = parts::consequences(visit, &rehearse().unwrap_or_default(), &self.expected);
        if sentences.is_empty() {
            return Ok(None);
        }
        let form = html! {
            @for (name, value) in visit.fields.pairs().filter(|(name, _)| !OWN_FIELDS.contains(name)) {
                input type="hidden" name=(name) value=(value);
            }
            (parts::consequence_list(&sentences))
            div.actions {
                button.primary name=(WARNED) value="yes" { (self.verb) " anyway" }
                a.button href=(visit.url(self.back)) { "Leave it" }
            }
        };
        let content = html! {
            (parts::heading("This does more", "Nothing has changed yet. If you go on:", &html! {}))
            (visit.form(self.path, "card stack", form))
        };
        layout::page(visit, "", "Before you go on", None, &content).map(Some)
    }
}
