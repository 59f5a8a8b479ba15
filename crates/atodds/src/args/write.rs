use std::path::PathBuf;

use atodds_core::records::{ClaimId, Kind, Layer};
use atodds_scan::import::Format;
use clap::Args;

use super::shared::one_of;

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
    /// The last day on which it is served: 2027-03-01, Friday, "10 June" or "2 weeks" [default: the end date in its text]
    #[arg(long, visible_alias = "expires-at", value_name = "DAY")]
    pub until: Option<String>,
    /// When it was true, if not now
    #[arg(long, value_name = "DAY")]
    pub observed_at: Option<String>,
    /// The words come from a person's message; this gives no authority
    #[arg(long)]
    pub relayed: bool,
    /// The claim that this one replaces
    #[arg(long, value_name = "ID")]
    pub supersedes: Option<ClaimId>,
    /// What looks like a secret in it is none; only a person can say so
    #[arg(long)]
    pub allow_secret: bool,
}

#[derive(Args, Default)]
pub struct Import {
    /// A folder stands for its instruction files or Claude Code's auto memory, and - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// [default: from the file's name and content]
    #[arg(long, value_parser = one_of::<Format>(Format::NAMES))]
    pub format: Option<Format>,
    /// Vouch for every claim, as a person
    #[arg(long)]
    pub confirm: bool,
    /// The field or column that holds the words; dots lead into nested objects
    #[arg(long, value_name = "NAME")]
    pub text_field: Option<String>,
    /// The field or column that says when they were true
    #[arg(long, value_name = "NAME")]
    pub date_field: Option<String>,
    /// Take only the rows with this `user_id`
    #[arg(long, value_name = "ID")]
    pub user: Option<String>,
    /// Put several users' rows into one project
    #[arg(long, conflicts_with = "user")]
    pub all_users: bool,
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
