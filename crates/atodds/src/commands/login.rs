//! `login` and `logout`.

use atodds_core::records::ActorKind;
use atodds_engine::Error;
use serde_json::json;

use crate::{
    address,
    api::{CreateAgentToken, GetCaller},
    app::App,
    input,
    output::{self, Result},
    remote::{Client, Login, Logins, Server},
    render,
};

fn server(app: &App, url: Option<&str>) -> Result<Server> {
    let named = url.map(|url| Server::new(url, false)).transpose()?;
    Ok(named
        .or(app.config.server.clone())
        .ok_or_else(|| Error::invalid("no server is named").hint("add its URL"))?)
}

pub fn login(app: &App, url: Option<&str>) -> Result<()> {
    let (Server { url, is_from_file }, config) = (server(app, url)?, &app.config);
    // What a committed file names gets only a token that was typed or piped for it.
    let token = match config.token.clone().filter(|_| !is_from_file) {
        Some(token) => token,
        None => input::ask_secret(&format!("Token for {url}: "))?,
    };
    if token.is_empty() {
        return Err(Error::invalid("no token was given")
            .hint("type it, pipe it in, or set ATODDS_TOKEN")
            .into());
    }
    if url.starts_with("http:") && !address::is_loopback(&address::parse_url(&url)?) {
        output::note("this URL has no TLS, so the token crosses the network in the clear");
    }
    let client = Client::new(&url, &token, config.project.clone(), config.agent_marker);
    let actor = client.call(&GetCaller {})?.actor;
    let (agent, login) = match actor.kind {
        ActorKind::Agent => (actor.clone(), Login { person_token: None, agent_token: token }),
        ActorKind::Human => {
            let issued = client.call(&CreateAgentToken {})?;
            (issued.actor, Login { person_token: Some(token), agent_token: issued.token })
        }
    };
    let mut logins = Logins::load()?;
    logins.add(&url, login, &config.root);
    logins.save()?;
    app.out.show(&json!({ "url": url, "actor": actor, "agent": agent }), || {
        format!(
            "Logged in to {url} as {}. Coding agents will act as {}.",
            render::who(&actor.by()),
            render::who(&agent.by())
        )
    })
}

pub fn logout(app: &App, url: Option<&str>) -> Result<()> {
    let (url, mut logins) = (server(app, url)?.url, Logins::load()?);
    if !logins.remove(&url) {
        return Err(Error::not_found(format!("you are not logged in to {url}")).into());
    }
    logins.save()?;
    app.out.show(&json!({ "url": url }), || {
        format!("Forgot the tokens for {url}. They work until an owner revokes them.")
    })
}
