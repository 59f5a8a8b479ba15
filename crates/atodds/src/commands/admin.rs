//! `init`, `actor`, `token` and `settings`.

use atodds_api::{
    AddActor, ChangeRole, ChangeSetting, CreateToken, GetSettings, ListActors, ListTokens,
    RemoveActor, RevokeToken, wording,
};
use atodds_core::{
    Result, limits,
    records::{Actor, Purpose, TokenInfo},
    text::one_line,
};
use atodds_engine::{
    Credential, TokenTerms,
    views::{ActorChanged, IssuedToken},
};
use atodds_workspace::{IfMissing, config};
use serde_json::{Value, json};

use crate::{
    app::App,
    args::{ActorAction, TokenAction},
    render::{
        self,
        style::{STRONG, paint},
    },
};

pub fn init(app: &App, name: Option<String>) -> Result<()> {
    if let Some(name) = &name {
        limits::check_name("name", name)?;
    }
    let engine = app.open_store()?;
    let owner = engine.create_owner(&name.unwrap_or_else(config::login_name))?;
    let issued = match (&owner, app.config.agent_marker) {
        (Some(owner), None) => Some(
            engine
                .session(&Credential::LocalPerson, None)?
                .owner("make a token")?
                .create_token(&owner.name, TokenTerms::default())?,
        ),
        _ => None,
    };
    let store = app.config.store.to_string();
    let reply = json!({
        "store": store,
        "created": owner.is_some(),
        "actor": owner,
        "token": issued.as_ref().map(|issued| &issued.token),
    });
    let place = one_line(&store);
    let text = if let Some(issued) = &issued {
        format!("Made a store at {place}.\n{}", token_text(issued))
    } else if owner.is_some()
        && let Some(marker) = app.config.agent_marker
    {
        format!(
            "Made a store at {place}.\nNo token is shown, because {marker} marks the caller as an agent. A person can run `atodds token create`."
        )
    } else {
        format!("There is a store at {place} already. Nothing was changed.")
    };
    app.out.show(&reply, || text)
}

fn token_text(issued: &IssuedToken) -> String {
    let reach = issued.project.as_ref().map_or_else(
        || "every project".into(),
        |project| format!("the project {project}"),
    );
    let end: String = issued
        .expires_at
        .iter()
        .map(|end| format!(" until {}", wording::time(*end)))
        .collect();
    format!(
        "The token of {}, for {reach}{end}. It is shown only this once:\n\n  {}\n\nPass it in ATODDS_TOKEN.",
        actor_text(&issued.actor),
        paint(STRONG, &issued.token)
    )
}

fn actor_text(actor: &Actor) -> String {
    let operator = actor
        .operator
        .as_ref()
        .map(|name| format!(", works for {}", one_line(name)))
        .unwrap_or_default();
    format!("{} ({}, {}{operator})", actor.name, actor.kind, actor.role)
}

pub fn actor(app: &App, action: ActorAction) -> Result<()> {
    app.with_backend(IfMissing::Fail, |backend| match action {
        ActorAction::Add {
            name,
            kind,
            role,
            operator,
            expires_in,
        } => {
            let project = app.config.project.clone();
            let issued = backend.call(AddActor {
                name,
                kind,
                role: Some(role),
                operator,
                project,
                expires_in,
            })?;
            app.out.show(&issued, || token_text(&issued))
        }
        ActorAction::List => {
            let all = backend.call(ListActors {})?;
            app.out.show(&all, || {
                all.actors
                    .iter()
                    .map(|actor| actor_text(actor) + "\n")
                    .collect()
            })
        }
        ActorAction::Role { name, role } => {
            let changed = backend.call(ChangeRole { name, role })?;
            app.out.show(&changed, || changes_text("Changed", &changed))
        }
        ActorAction::Remove { name } => {
            let changed = backend.call(RemoveActor { name })?;
            app.out.show(&changed, || changes_text("Removed", &changed))
        }
    })
}

fn changes_text(verb: &str, changed: &ActorChanged) -> String {
    let actors = [&changed.actor].into_iter().chain(&changed.agents);
    let mut text: String = actors
        .map(|actor| format!("{verb} {}.\n", actor_text(actor)))
        .collect();
    if let Some(name) = &changed.local_person {
        text += &format!("A person who opens the store directly at a terminal is now {name}.\n");
    }
    text
}

fn token_line(token: &TokenInfo) -> String {
    let project = token.project.as_deref().unwrap_or("every project");
    let made = wording::time(token.created_at);
    let mut notes = String::new();
    if token.purpose != Purpose::Api {
        notes += &format!("  for a {}", token.purpose);
    }
    if let Some(end) = token.expires_at {
        notes += &format!("  until {}", wording::time(end));
    }
    if token.revoked {
        notes += "  revoked";
    }
    format!(
        "{}  {}  {project}  made {made}{notes}\n",
        token.id, token.actor
    )
}

pub fn token(app: &App, action: TokenAction) -> Result<()> {
    app.with_backend(IfMissing::Fail, |backend| match action {
        TokenAction::Create { actor, expires_in } => {
            let issued = backend.call(CreateToken {
                actor,
                project: app.config.project.clone(),
                expires_in,
            })?;
            app.out.show(&issued, || token_text(&issued))
        }
        TokenAction::List(page) => {
            let page = backend.call(ListTokens {
                actor: None,
                limit: Some(page.limit),
                cursor: page.cursor,
            })?;
            app.out.show(&page, || {
                page.tokens.iter().map(token_line).collect::<String>()
                    + &render::more(page.next_cursor.as_deref())
            })
        }
        TokenAction::Revoke { id } => {
            let token = backend.call(RevokeToken { id })?;
            app.out.show(&token, || token_line(&token))
        }
    })
}

pub fn settings(app: &App, change: Option<(String, String)>) -> Result<()> {
    let settings = match change {
        None => app.with_backend(IfMissing::Empty, |backend| backend.call(GetSettings {})),
        Some((name, value)) => {
            let request = ChangeSetting::typed(name, &value)?;
            app.with_backend(IfMissing::Fail, |backend| backend.call(request))
        }
    }?;
    app.out.show(&settings, || {
        let line =
            |(name, value): (&String, &Value)| format!("{name:<20} {}\n", wording::setting(value));
        json!(settings)
            .as_object()
            .into_iter()
            .flatten()
            .map(line)
            .collect()
    })
}
