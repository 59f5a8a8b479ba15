//! `init`, `actor`, `token` and `settings`.

use atodds_core::{
    limits,
    records::Actor,
    text::{excerpt, one_line},
};
use atodds_engine::{Credential, Error, IssuedToken, TokenInfo};
use serde_json::{Value, json};

use crate::{
    app::{App, IfMissing},
    args::{ActorAction, TokenAction},
    config,
    output::Result,
    render::{
        self,
        style::{STRONG, paint},
    },
};

pub fn init(app: &App, name: Option<String>) -> Result<()> {
    name.as_deref().map(|name| limits::check_name("name", name)).transpose()?;
    let engine = app.open_file()?;
    let owner = engine.found(&name.unwrap_or_else(config::login_name))?;
    let issued = match (&owner, app.config.agent_marker) {
        (Some(owner), None) => Some(
            engine
                .session(&Credential::LocalPerson, None)?
                .owner("make a token")?
                .create_token(&owner.name, false)?,
        ),
        _ => None,
    };
    let store = app.config.store.display().to_string();
    let reply = json!({ "store": store, "created": owner.is_some(), "actor": owner, "token": issued.as_ref().map(|it| &it.token) });
    app.out.show(&reply, || match (&issued, app.config.agent_marker.filter(|_| owner.is_some())) {
        (Some(issued), _) => format!("Made a store at {}.\n{}", one_line(&store), token_text(issued)),
        (None, Some(marker)) => format!(
            "Made a store at {}.\nNo token is shown, because {marker} marks the caller as an agent. A person can run `atodds token create`.",
            one_line(&store)
        ),
        (None, None) => format!("There is a store at {} already. Nothing was changed.", one_line(&store)),
    })
}

fn token_text(issued: &IssuedToken) -> String {
    let reach = issued
        .project
        .as_ref()
        .map_or_else(|| "every project".into(), |project| format!("the project {project}"));
    format!(
        "The token of {}, for {reach}. It is shown only this once:\n\n  {}\n\nPass it in ATODDS_TOKEN.",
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
    app.with_session(IfMissing::Fail, |session| match action {
        ActorAction::Add { name, kind, role, operator } => {
            let issued = session
                .owner("add an actor")?
                .add_actor(Actor { name, kind, role, operator }, app.config.project.is_some())?;
            app.out.show(&issued, || token_text(&issued))
        }
        ActorAction::List => {
            let actors = session.actors()?;
            app.out.show(&json!({ "actors": actors }), || {
                actors.iter().map(|actor| actor_text(actor) + "\n").collect()
            })
        }
    })
}

pub fn token(app: &App, action: TokenAction) -> Result<()> {
    let line = |token: &TokenInfo| {
        let (project, state) = (
            token.project.as_deref().unwrap_or("every project"),
            if token.revoked { "  revoked" } else { "" },
        );
        format!(
            "{}  {}  {project}  made {}{state}\n",
            token.id,
            token.actor,
            render::time(token.created_at)
        )
    };
    app.with_session(IfMissing::Fail, |session| {
        let owner = session.owner("manage tokens")?;
        match action {
            TokenAction::Create { actor } => {
                let issued = owner.create_token(
                    actor.as_deref().unwrap_or(&session.actor().name),
                    app.config.project.is_some(),
                )?;
                app.out.show(&issued, || token_text(&issued))
            }
            TokenAction::List => {
                let tokens = owner.tokens()?;
                app.out.show(&json!({ "tokens": tokens }), || tokens.iter().map(line).collect())
            }
            TokenAction::Revoke { id } => {
                let token = owner.revoke_token(&id)?;
                app.out.show(&token, || line(&token))
            }
        }
    })
}

pub fn settings(app: &App, change: Option<(String, String)>) -> Result<()> {
    let settings = match change {
        None => app.with_session(IfMissing::Empty, |session| Ok(session.settings()?)),
        Some((name, value)) => {
            let number = || {
                value.parse().map_err(|_| {
                    Error::invalid(format!(
                        "{} is neither a whole number nor `never`",
                        excerpt(&value)
                    ))
                })
            };
            let value = (value != "never").then(number).transpose()?;
            app.with_session(IfMissing::Fail, |session| {
                Ok(session.owner("change a setting")?.change_setting(&name, value)?)
            })
        }
    }?;
    app.out.show(&settings, || {
        let line = |(name, value): (&String, &Value)| {
            format!(
                "{name:<20} {}\n",
                value.as_u64().map_or_else(|| "never".into(), |it| it.to_string())
            )
        };
        json!(settings).as_object().into_iter().flatten().map(line).collect()
    })
}
