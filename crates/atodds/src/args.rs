//! The command line. Its doc comments are the help text.

use std::{path::PathBuf, str::FromStr};

use atodds_core::{
    Invalid,
    context::DEFAULT_BUDGET,
    records::{ActorKind, ClaimId, Impact, Kind, Layer, Outcome, Role, TensionId, TensionStatus},
};
use atodds_engine::import::Format;
use atodds_models::Profile;
use atodds_scan::Host;
use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Invalid> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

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
    /// The store's file [env: ATODDS_DB] [default: .atodds/store.db at the repository's root]
    #[arg(long, global = true, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// The project within the store [env: ATODDS_PROJECT]
    #[arg(long, global = true, value_name = "KEY")]
    pub project: Option<String>,
    /// Which models check claims [env: ATODDS_MODELS]
    #[arg(long, global = true, value_name = "PROFILE", value_parser = one_of::<Profile>(Profile::NAMES))]
    pub models: Option<Profile>,
    /// Download no model [env: ATODDS_OFFLINE]
    #[arg(long, global = true)]
    pub offline: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check claims and write them
    Remember(Write),
    /// Show what `remember` would do, and write nothing; exits 1 on a conflict
    Check(Write),
    /// Judge a pair of texts, with no store
    Compare(Compare),
    /// Find the conflicts in instruction files such as AGENTS.md; exits 1 on a finding
    Scan(Scan),
    /// Print the block for a prompt: open tensions, then the claims that fit
    Context {
        /// What the agent is about to do
        task: Option<String>,
        /// Tokens for claims; open tensions come on top
        #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
        budget: usize,
        /// Leave out claims that are scoped to other paths
        #[arg(long)]
        path: Option<String>,
        /// Leave out what this coding agent loads from files [default: the one that runs atodds]
        #[arg(long, value_parser = one_of::<Host>(Host::NAMES))]
        host: Option<Host>,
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
    },
    /// Show what is disputed, stale and unanswered, and your inbox
    Status {
        /// Exit 1 if a tension is open
        #[arg(long)]
        check: bool,
        /// What else fails the check
        #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "check")]
        also: Vec<Queue>,
        /// Empty your inbox after showing it
        #[arg(long)]
        mark_read: bool,
        /// How many to show of each list
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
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
    /// List the events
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
    /// Withdraw a claim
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
        /// Do not ask for confirmation
        #[arg(long, short)]
        yes: bool,
    },
    /// Check and write the claims in instruction files, JSON Lines, CSV or plain lists
    Import {
        /// A folder stands for its instruction files, and - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// [default: from the file's name and content]
        #[arg(long, value_parser = one_of::<Format>(Format::NAMES))]
        format: Option<Format>,
        /// Vouch for every claim, as a person
        #[arg(long)]
        confirm: bool,
    },
    /// Write the whole project as JSON Lines
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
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
    /// Add and list people and agents
    #[command(subcommand)]
    Actor(ActorAction),
    /// Create, list and revoke tokens
    #[command(subcommand)]
    Token(TokenAction),
    /// Show the project's settings, or change one
    Settings {
        #[arg(requires = "value")]
        name: Option<String>,
        /// A number, or `never`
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
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Queue {
    Stale,
    Unanswered,
    Challenges,
    Suspects,
}

#[derive(Args)]
pub struct Write {
    /// One claim each. They are also checked against each other
    #[arg(required_unless_present = "stdin")]
    pub text: Vec<String>,
    /// Read JSON Lines: {"text": ...} and any other field of a claim
    #[arg(long, conflicts_with_all = ["text", "Fields"])]
    pub stdin: bool,
    #[command(flatten)]
    pub fields: Fields,
}

#[derive(Args)]
pub struct Fields {
    /// [default: fact]
    #[arg(long, value_parser = one_of::<Kind>(Kind::NAMES))]
    pub kind: Option<Kind>,
    /// Only a person sets the upper two [default: memory]
    #[arg(long, value_parser = one_of::<Layer>(Layer::NAMES))]
    pub layer: Option<Layer>,
    /// 0 to 100, higher is stronger [default: 50]
    #[arg(long, visible_alias = "importance", value_name = "N")]
    pub strength: Option<u8>,
    /// Strength on another scale: 1 to 90, lower is stronger
    #[arg(long, value_name = "N", conflicts_with = "strength")]
    pub priority: Option<f64>,
    /// Your own estimate, 0 to 1 [default: 0.5]
    #[arg(long, value_name = "N")]
    pub confidence: Option<f64>,
    /// Other work rests on the claim
    #[arg(long)]
    pub load_bearing: bool,
    /// May be repeated
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// Where the claim applies; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    pub paths: Vec<String>,
    /// The condition under which it applies
    #[arg(long, value_name = "CONDITION")]
    pub when: Option<String>,
    /// A file and line, a URL or a conversation
    #[arg(long)]
    pub source: Option<String>,
    /// The words come from a person's message; this gives no authority
    #[arg(long)]
    pub relayed: bool,
    /// The claim that this one replaces
    #[arg(long, value_name = "ID")]
    pub supersedes: Option<ClaimId>,
}

#[derive(Args)]
pub struct Compare {
    /// The older text
    #[arg(required_unless_present = "stdin")]
    pub a: Option<String>,
    /// The newer text
    #[arg(required_unless_present = "stdin")]
    pub b: Option<String>,
    /// Read {"a": ..., "b": ...} lines, and print a JSON line for each
    #[arg(long, conflicts_with_all = ["a", "b"])]
    pub stdin: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ScanFormat {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Args)]
pub struct Scan {
    /// Folders to search, and files to read whatever their names [default: the working folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, default_value = "text", conflicts_with = "json")]
    pub format: ScanFormat,
    /// Also list the conflicts that the judge doubts; JSON always has them
    #[arg(long)]
    pub suspects: bool,
    /// The least impact that makes the exit code 1
    #[arg(long, value_name = "IMPACT", default_value = "low", value_parser = PossibleValuesParser::new(Impact::NAMES.iter().chain(&["never"])))]
    pub fail_on: String,
    /// Report only what is new since this git revision
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Also find lines that contradict a confirmed claim or a ruling
    #[arg(long)]
    pub against_store: bool,
    /// Fail instead of going on with rules alone when a model is missing
    #[arg(long)]
    pub require_models: bool,
    /// Let the judge read N times as many pairs, which takes N times as long
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=8))]
    pub effort: u8,
    /// Add a finding to the file of accepted ones; may be repeated
    #[arg(long, value_name = "ID", requires = "reason")]
    pub accept: Vec<String>,
    /// Why it is accepted
    #[arg(long, requires = "accept")]
    pub reason: Option<String>,
    /// The file of accepted findings [default: atodds-accepted.toml in the scanned folder]
    #[arg(long, value_name = "FILE")]
    pub accepted: Option<PathBuf>,
    /// Follow imports and links that lead outside the scanned folder
    #[arg(long)]
    pub follow_outside: bool,
    /// Neither read nor write the cache of the models' answers
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(Args)]
pub struct Page {
    /// How many to show
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub limit: usize,
    /// Go on from an earlier page
    #[arg(long)]
    pub cursor: Option<String>,
}

#[derive(Args)]
pub struct TensionList {
    /// Which to list
    #[arg(long, default_value = "open", value_parser = PossibleValuesParser::new(TensionStatus::NAMES.iter().chain(&["all"])))]
    pub status: String,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Subcommand)]
pub enum TensionAction {
    /// List tensions, most severe first
    List(TensionList),
    /// Show both sides, the question and any ruling
    Show { id: TensionId },
    /// Record a tension by hand, or raise a suspect
    Create {
        /// A claim's id, or a text
        a: String,
        /// A claim's id, or a text
        b: String,
        /// A question that a person can answer in one sentence
        #[arg(long)]
        question: Option<String>,
        /// What an agent might do while it is open [default: rated from the texts]
        #[arg(long, value_parser = one_of::<Impact>(Impact::NAMES))]
        impact: Option<Impact>,
    },
    /// Suggest an answer for a person to accept
    #[command(mut_arg("outcome", |arg| arg.required(true)), mut_arg("reason", |arg| arg.required(true)))]
    Propose {
        id: TensionId,
        #[command(flatten)]
        answer: Answer,
        /// The answer comes from a person's message
        #[arg(long)]
        relayed: bool,
    },
    /// Put both sides back in dispute
    Reopen {
        id: TensionId,
        /// Why
        #[arg(long)]
        reason: Option<String>,
    },
    /// Change a tension's impact
    Impact {
        id: TensionId,
        #[arg(value_parser = one_of::<Impact>(Impact::NAMES))]
        impact: Impact,
    },
    /// Remove a tension and its rulings, for good; no loser comes back
    Delete {
        id: TensionId,
        /// Why
        #[arg(long)]
        reason: String,
        /// Do not ask for confirmation
        #[arg(long, short)]
        yes: bool,
    },
    /// List the pairs that may conflict
    Suspects(Page),
    /// Rule that two claims do not conflict
    Dismiss {
        a: ClaimId,
        b: ClaimId,
        /// Why
        #[arg(long)]
        reason: String,
    },
}

#[derive(Args)]
pub struct Answer {
    /// A is the older claim
    #[arg(long, requires = "id", value_parser = one_of::<Outcome>(Outcome::NAMES))]
    pub outcome: Option<Outcome>,
    /// Why; it is kept with the ruling
    #[arg(long, requires = "id")]
    pub reason: Option<String>,
    /// A lesson to keep and serve
    #[arg(long, requires = "id")]
    pub pattern: Option<String>,
    /// The new claim, for `merged`
    #[arg(long, requires = "id")]
    pub text: Option<String>,
}

#[derive(Args)]
pub struct Resolve {
    pub id: Option<TensionId>,
    #[command(flatten)]
    pub answer: Answer,
    /// Rule as the tension's proposal says
    #[arg(long, requires = "id")]
    pub accept: bool,
    /// Edit the instruction files that the sides came from; alone, for an earlier ruling
    #[arg(long, requires = "id")]
    pub apply: bool,
    /// For `both_stand`: where A applies; may be repeated
    #[arg(long, value_name = "GLOB", requires = "id")]
    pub a_path: Vec<String>,
    /// For `both_stand`: when A applies
    #[arg(long, value_name = "CONDITION", requires = "id")]
    pub a_when: Option<String>,
    /// For `both_stand`: where B applies; may be repeated
    #[arg(long, value_name = "GLOB", requires = "id")]
    pub b_path: Vec<String>,
    /// For `both_stand`: when B applies
    #[arg(long, value_name = "CONDITION", requires = "id")]
    pub b_when: Option<String>,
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
    },
    /// List the actors
    List,
}

#[derive(Subcommand)]
pub enum TokenAction {
    /// Print a new token, which is bound to the project if one is named
    Create {
        /// [default: you]
        actor: Option<String>,
    },
    /// List the tokens, without their secrets
    List,
    /// End a token
    Revoke { id: String },
}

#[derive(Subcommand)]
pub enum ModelAction {
    /// Download, verify and prepare the models, then check what was written without them
    Pull,
}
