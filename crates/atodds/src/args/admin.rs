use atodds_core::records::{ActorKind, Role, WebhookFormat};
use clap::{Args, Subcommand};

use super::shared::{Page, one_of};

pub fn seconds(time: &str) -> Result<u32, &'static str> {
    let units = [('s', 1), ('m', 60), ('h', 3_600), ('d', 86_400)];
    let given = units
        .iter()
        .find_map(|&(unit, seconds)| Some((time.strip_suffix(unit)?, seconds)));
    let (number, seconds) = given.unwrap_or((time, 1));
    let total = number
        .trim()
        .parse::<u32>()
        .ok()
        .and_then(|number| number.checked_mul(seconds));
    total.ok_or("expected a whole number and s, m, h or d")
}

#[derive(Subcommand)]
pub enum ActorAction {
    /// Add an actor and print a token, which is bound to the project if one is named
    Add {
        name: String,
        /// It can never be changed
        #[arg(long, value_parser = one_of::<ActorKind>(ActorKind::NAMES))]
        kind: ActorKind,
        /// An agent is never an owner
        #[arg(long, default_value = "member", value_parser = one_of::<Role>(Role::NAMES))]
        role: Role,
        /// The person that an agent works for [default: you]
        #[arg(long, value_name = "NAME")]
        operator: Option<String>,
        /// When the token ends, such as 90d, 12h or 30m [default: never]
        #[arg(long, value_name = "TIME", value_parser = seconds)]
        expires_in: Option<u32>,
    },
    /// List the actors
    List,
    /// Change an actor's role
    Role {
        name: String,
        #[arg(value_parser = one_of::<Role>(Role::NAMES))]
        role: Role,
    },
    /// Remove an actor, with its tokens and the agents that work for it; what they wrote stays
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum TokenAction {
    /// Print a new token, which is bound to the project if one is named
    Create {
        /// [default: you]
        actor: Option<String>,
        /// When the token ends, such as 90d, 12h or 30m [default: never]
        #[arg(long, value_name = "TIME", value_parser = seconds)]
        expires_in: Option<u32>,
    },
    /// List the tokens, without their secrets
    List(Page),
    /// End a token
    Revoke { id: String },
}

#[derive(Subcommand)]
pub enum ModelAction {
    /// Download, verify and prepare the models, then check what was written without them
    Pull,
}

#[derive(Subcommand)]
pub enum ProjectAction {
    /// List the projects
    List(Page),
    /// Make an empty project; a first write makes one too
    Create { key: String },
    /// Erase a project and its tokens, for good
    Delete {
        key: String,
        /// Do not ask for confirmation
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub enum WebhookAction {
    /// Add a webhook, and print its signing secret
    Add {
        url: String,
        /// `slack` is a message for a chat service
        #[arg(long, default_value = "json", value_parser = one_of::<WebhookFormat>(WebhookFormat::NAMES))]
        format: WebhookFormat,
    },
    /// List the webhooks, and how their deliveries stand
    List,
    /// Have a running server send a test message; `list` shows the result
    Test { id: String },
    /// Remove a webhook
    Remove { id: String },
}

#[derive(Args)]
pub struct Serve {
    /// Port 0 takes any free one
    #[arg(
        long,
        value_name = "ADDR",
        env = "ATODDS_LISTEN",
        default_value = "127.0.0.1:7477"
    )]
    pub listen: String,
    /// The address at which people reach it, behind a proxy
    #[arg(long, value_name = "URL", env = "ATODDS_PUBLIC_URL")]
    pub public_url: Option<String>,
    /// Requests a second for each token, or 0 for no limit
    #[arg(
        long,
        value_name = "N",
        env = "ATODDS_RATE_LIMIT",
        default_value_t = 1_000
    )]
    pub rate_limit: u32,
    /// Writes that may be running or waiting; more get 429
    #[arg(long, value_name = "N", env = "ATODDS_QUEUE", default_value_t = atodds_api::DEFAULT_QUEUE, value_parser = clap::value_parser!(u16).range(1..))]
    pub queue: u16,
    /// The least that is logged
    #[arg(long, value_name = "LEVEL", env = "ATODDS_LOG_LEVEL", default_value = "info", value_parser = ["info", "warn", "error"])]
    pub log_level: String,
}

#[derive(Args)]
pub struct Ui {
    /// Port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0")]
    pub listen: String,
    /// Print the link, and open no browser
    #[arg(long)]
    pub no_open: bool,
}
