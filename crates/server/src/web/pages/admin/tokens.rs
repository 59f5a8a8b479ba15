//! Tokens, and what to do with a new one.

use atodds_api as api;
use atodds_core::{
    Result,
    records::{ActorKind, Purpose, Timestamp},
};
use atodds_engine::views::IssuedToken;
use maud::{Markup, html};

use super::outcome::Outcome;
use crate::web::{
    parts,
    visit::{PAGE_ITEMS, Visit},
};

pub fn term_fields(visit: &Visit) -> Markup {
    html! {
        (parts::select(visit, "reach", "Reaches", None, &["this_project", "every_project"]))
        label.narrow {
            "Days until it expires"
            input type="number" name="days" min="1" max="3650" placeholder="Never"
                value=(visit.fields.text("days"));
        }
    }
}

/// Returns the project that a new token is bound to, and its lifetime in seconds.
pub fn typed_terms(visit: &Visit) -> Result<(Option<String>, Option<u32>)> {
    let project =
        (visit.fields.text("reach") != "every_project").then(|| visit.project().to_owned());
    let days = visit.fields.number::<u32>("days")?;
    Ok((project, days.map(|days| days.saturating_mul(86_400))))
}

pub fn invitation(visit: &Visit, issued: &IssuedToken) -> Outcome {
    let (origin, name) = (visit.origin(), parts::text(&issued.actor.name));
    let advice = html! {
        @if issued.actor.kind == ActorKind::Human {
            "Send it to " (name) " privately. They sign in with it at " code { (origin) (visit.url("")) }
            ", and connect their agents by running " code { "atodds login " (origin) } " in their repository."
        } @else {
            "Give it to " (name) " as " code { "ATODDS_TOKEN" } ", with " code { "ATODDS_URL=" (origin) } "."
        }
    };
    Outcome::secret(&issued.token, &advice)
}

pub fn panel(visit: &Visit) -> Result<Markup> {
    let whose = visit.fields.get("whose");
    let actors = visit.call(api::ListActors {})?.actors;
    let mut page = visit.call(api::ListTokens {
        actor: whose.clone(),
        limit: Some(PAGE_ITEMS),
        cursor: visit.fields.get("cursor"),
    })?;
    page.tokens.sort_by_key(|token| token.actor.to_lowercase());
    Ok(html! {
        (visit.form("/admin/tokens", "card filters", html! {
            (parts::input(visit, "actor", "For the actor", true)) (term_fields(visit))
            button.primary { "Make token" }
        }))
        form.filters role="search" {
            label {
                "Whose tokens"
                select name="whose" {
                    option value="" { "Everyone's" }
                    @for actor in &actors {
                        option value=(actor.name) selected[whose.as_ref() == Some(&actor.name)] { (parts::text(&actor.name)) }
                    }
                }
            }
            button { "Filter" }
        }
        ul.rows {
            @for token in &page.tokens {
                li {
                    div.grow {
                        p {
                            (parts::text(&token.actor)) " " span.id { (token.id) }
                            @if token.purpose != Purpose::Api { " " (parts::badge("sign-in")) }
                        }
                        p.meta {
                            (token.project.as_deref().unwrap_or("Every project")) " · made "
                            (parts::when(token.created_at))
                            @if let Some(end) = token.expires_at { " · until " (parts::when(end)) }
                        }
                    }
                    @if token.revoked { (parts::badge("revoked")) }
                    @else if token.expires_at.is_some_and(|end| end < Timestamp::now()) {
                        (parts::badge("expired"))
                    } @else {
                        (visit.form("/admin/tokens", "", html! {
                            button name="remove" value=(token.id)
                                aria-label={ "Revoke " (token.id) }
                                data-confirm="Revoke this token? It cannot be undone."
                            {
                                "Revoke"
                            }
                        }))
                    }
                }
            }
        }
        @if visit.fields.get("actor").is_none() {
            (parts::pager(visit, page.next_cursor.as_deref()))
        }
    })
}

pub fn change(visit: &Visit) -> Result<Outcome> {
    if let Some(id) = visit.fields.get("remove") {
        visit.call(api::RevokeToken { id })?;
        return Ok(Outcome::Done("revoked"));
    }
    let (project, expires_in) = typed_terms(visit)?;
    let issued = visit.act(api::CreateToken {
        actor: visit.fields.get("actor"),
        project,
        expires_in,
    })?;
    Ok(invitation(visit, &issued))
}
