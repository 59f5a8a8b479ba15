//! People and agents.

use atodds_api as api;
use atodds_core::{
    Result,
    records::{Actor, ActorKind, Role},
};
use maud::{Markup, html};

use super::{
    outcome::Outcome,
    tokens::{invitation, term_fields, typed_terms},
};
use crate::web::{parts, visit::Visit};

fn actor_forms(visit: &Visit, actor: &Actor) -> Markup {
    let roles = if actor.kind == ActorKind::Human {
        Role::NAMES
    } else {
        &Role::NAMES[..2]
    };
    let warning = "Remove this actor, its tokens and the agents that work for it?";
    html! {
        (visit.form("/admin/actors", "actions", html! {
            select name="newRole" aria-label={ "Rights of " (actor.name) } {
                @for role in roles { option selected[*role == actor.role.as_str()] { (role) } }
            }
            button name="change" value=(actor.name)
                aria-label={ "Change the rights of " (actor.name) }
            {
                "Change"
            }
        }))
        (visit.form("/admin/actors", "", html! {
            button name="remove" value=(actor.name) aria-label={ "Remove " (actor.name) }
                data-confirm=(warning)
            {
                "Remove"
            }
        }))
    }
}

pub fn panel(visit: &Visit) -> Result<Markup> {
    Ok(html! {
        (visit.form("/admin/actors", "card filters", html! {
            (parts::input(visit, "name", "Name", true))
            (parts::select(visit, "kind", "Kind", None, ActorKind::NAMES))
            (parts::select(visit, "role", "Role", None, &["member", "reader", "owner"]))
            (parts::input(visit, "operator", "An agent works for", false))
            (term_fields(visit))
            button.primary { "Add actor" }
        }))
        ul.rows {
            @for actor in visit.call(api::ListActors {})?.actors {
                li {
                    span.grow {
                        (parts::who(&actor.by()))
                        @if let Some(operator) = &actor.operator {
                            span.meta { " works for " (parts::text(operator)) }
                        }
                    }
                    a href=(visit.url(format!("/admin/tokens?whose={}", query_value(&actor.name)))) aria-label={ "Tokens of " (actor.name) } { "Tokens" }
                    (actor_forms(visit, &actor))
                }
            }
        }
    })
}

pub fn change(visit: &Visit) -> Result<Outcome> {
    let fields = &visit.fields;
    if let Some(name) = fields.get("remove") {
        visit.call(api::RemoveActor { name })?;
        return Ok(Outcome::Done("removed"));
    }
    if fields.get("change").is_some() {
        visit.call(api::ChangeRole {
            name: fields.required("change")?,
            role: fields.required("newRole")?,
        })?;
        return Ok(Outcome::Done("saved"));
    }
    let (project, expires_in) = typed_terms(visit)?;
    let issued = visit.call(api::AddActor {
        name: fields.required("name")?,
        kind: fields.required("kind")?,
        role: fields.choice("role")?,
        operator: fields.get("operator"),
        project,
        expires_in,
    })?;
    Ok(invitation(visit, &issued))
}

fn query_value(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
