//! The command line. Its doc comments are the help text.

mod admin;
mod agents;
mod claims;
mod scan;
mod shared;
mod tensions;
mod write;

use std::path::PathBuf;

use atodds_core::records::ClaimId;
use atodds_models::Profile;
use atodds_scan::Host;
use clap::{Args, CommandFactory, Parser, Subcommand};
use shared::{AsOf, Page, host_among, one_of};

pub use admin::*;
pub use agents::*;
pub use claims::*;
pub use scan::*;
pub use tensions::*;
pub use write::*;

/// The system of record for what a team and its AI agents hold true.
#[derive(Parser)]
#[command(name = "atodds", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// The store's file, or a postgres:// URL [env: ATODDS_DB] [default: .atodds/store.db at the repository's root]
    #[arg(long, global = true, value_name = "STORE")]
    pub db: Option<PathBuf>,
    /// The project within the store [env: ATODDS_PROJECT]
    #[arg(long, global = true, value_name = "KEY")]
    pub project: Option<String>,
    /// Use your own store, which serves you in every project and no one else
    #[arg(long, global = true)]
    pub personal: bool,
    /// Which models check claims [env: ATODDS_MODELS]
    #[arg(long, global = true, value_name = "PROFILE", value_parser = one_of::<Profile>(Profile::NAMES))]
    pub models: Option<Profile>,
    /// Download no model [env: ATODDS_OFFLINE]
    #[arg(long, global = true)]
    pub offline: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check claims and write them; exits 1 if one is rejected
    Remember(Write),
    /// Show what `remember` would do, and write nothing; exits 1 on a conflict
    Check(Write),
    /// Judge a pair of texts, with no store
    Compare(Compare),
    /// Find the conflicts in instruction files such as AGENTS.md; exits 1 on a finding
    Scan(Scan),
    /// Have a strong model read the instruction files, or the claims; exits 1 on a finding
    Review(Review),
    /// Print the block for a prompt: open tensions, then the claims that fit
    Context {
        /// What the agent is about to do
        task: Option<String>,
        /// Tokens for claims; open tensions come on top [default: 2000]
        #[arg(long, value_name = "N")]
        budget: Option<usize>,
        /// Leave out claims that are scoped to other paths
        #[arg(long)]
        path: Option<String>,
        /// Leave out what this coding agent loads from files [default: the one that runs atodds]
        #[arg(long, value_parser = host_among(Host::ALL))]
        host: Option<Host>,
        #[command(flatten)]
        time: AsOf,
    },
    /// Search claims by meaning and by words
    Recall {
        query: String,
        /// How many to show
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
        /// Go on from an earlier page
        #[arg(long)]
        cursor: Option<String>,
        #[command(flatten)]
        time: AsOf,
    },
    /// List the claims, the newest first
    List(List),
    /// Show what is disputed, stale and unanswered, and your inbox
    Status {
        /// Exit 1 if a tension is open
        #[arg(long)]
        check: bool,
        /// What else fails the check
        #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "check")]
        also: Vec<Queue>,
        /// Empty your inbox after showing it
        #[arg(long, conflicts_with = "as_of")]
        mark_read: bool,
        /// How many to show of each list
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
        #[command(flatten)]
        time: AsOf,
    },
    /// List, record and revisit tensions
    #[command(visible_alias = "conflicts", args_conflicts_with_subcommands = true)]
    Tensions {
        #[command(subcommand)]
        action: Option<TensionAction>,
        #[command(flatten)]
        list: TensionList,
    },
    /// Settle a tension and say why; with no arguments at a terminal, walk the queue
    Resolve(Resolve),
    /// Tell the story of a claim or a tension
    Why {
        /// A claim's or a tension's id
        id: String,
    },
    /// List the latest events, the oldest of them first
    Log {
        #[command(flatten)]
        page: Page,
        /// The store's own log: actors, tokens and restores
        #[arg(long)]
        admin: bool,
    },
    /// Vouch for claims, or verify them again
    Confirm {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<ClaimId>,
    },
    /// Replace a claim's words; its history stays
    Edit {
        id: ClaimId,
        /// [default: what you write in $VISUAL or $EDITOR]
        text: Option<String>,
    },
    /// Have hooks stop the tool calls that go against a claim
    Enforce(Enforce),
    /// Write a claim into an instruction file, which git carries to the team
    Promote(Promote),
    /// Withdraw a claim, so that it is no longer served; `purge` also erases its words
    #[command(visible_alias = "forget")]
    Retire {
        id: ClaimId,
        /// Needed if it is disputed, or another person's
        #[arg(long)]
        reason: Option<String>,
    },
    /// Erase a claim's text everywhere, for good
    Purge {
        id: ClaimId,
        /// Needed if it is disputed, or another person's
        #[arg(long)]
        reason: Option<String>,
        /// Also erase the reasons that hold a claim of under four words, perhaps by chance
        #[arg(long)]
        everywhere: bool,
        /// Do not ask for confirmation
        #[arg(long, short)]
        yes: bool,
    },
    /// Move a claim between the project and your own store
    Move {
        /// Its id in the store that it leaves
        id: ClaimId,
        #[arg(long, value_name = "STORE")]
        to: Destination,
    },
    /// Check and write the claims in instruction files, other stores' exports, JSON, CSV or lists; exits 1 if one is rejected
    Import(Import),
    /// Check the whole project again: missed pairs, duplicates, weak placement and relapses
    Audit(Audit),
    /// Write the whole project as JSON Lines
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
        /// Write only the rulings, as labelled pairs
        #[arg(long, value_name = "FORM")]
        examples: Option<Examples>,
    },
    /// Load an export into an empty project
    Restore {
        /// [default: standard input]
        file: Option<PathBuf>,
    },
    /// Make a store, and print its owner's token once
    Init {
        /// The owner's name [default: your login name]
        #[arg(long)]
        name: Option<String>,
    },
    /// Add, list and remove people and agents, and change their roles
    #[command(subcommand)]
    Actor(ActorAction),
    /// Create, list and revoke tokens
    #[command(subcommand)]
    Token(TokenAction),
    /// List, make and erase projects
    #[command(subcommand)]
    Project(ProjectAction),
    /// Have a project's disputes sent to a URL
    #[command(subcommand)]
    Webhook(WebhookAction),
    /// Serve the store over HTTP
    Serve(Serve),
    /// Open the web app, signed in if a person runs this
    Ui(Ui),
    /// Put atodds into a coding agent's settings for this project
    Setup(Setup),
    /// Serve MCP on standard input and output, as an agent
    Mcp(Mcp),
    /// Answer a coding agent's hook event from standard input; always exits 0
    Hook(Hook),
    #[command(hide = true)]
    Background,
    /// Save a token for a server, and one for your agents. It is typed, piped in or in ATODDS_TOKEN
    Login {
        /// [default: ATODDS_URL, or `url` in atodds.toml]
        url: Option<String>,
    },
    /// Forget a server's tokens
    Logout {
        /// [default: the server in use]
        url: Option<String>,
    },
    /// Show the project's settings, or change one
    Settings {
        #[arg(requires = "value")]
        name: Option<String>,
        /// A number, `never`, `on` or `off`
        value: Option<String>,
    },
    /// Show the models, or fetch them
    Models {
        #[command(subcommand)]
        action: Option<ModelAction>,
    },
    /// Check the store, the caller and the models; exits 1 on a fault
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Man { folder: PathBuf },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Destination {
    Personal,
    Project,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Queue {
    Stale,
    Unanswered,
    Challenges,
    Suspects,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Audit {
    /// Check every claim, and not only those that are new to this judge
    #[arg(long)]
    pub full: bool,
    /// Run only if `auditDays` have passed; for cron
    #[arg(long)]
    pub if_due: bool,
    /// Show the last audit's report, and run none
    #[arg(long)]
    pub last: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Examples {
    /// Every ruling, as JSON Lines
    Jsonl,
    /// The false alarms, in the form that trains the judge
    Training,
}

/// Returns whether `hook` is the command, in a command line that may not be valid.
pub fn names_hook() -> bool {
    let cli = Cli::command();
    std::env::args_os()
        .skip(1)
        .find(|word| cli.find_subcommand(word).is_some())
        .is_some_and(|word| word == "hook")
}
