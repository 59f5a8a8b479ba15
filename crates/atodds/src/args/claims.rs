use std::path::PathBuf;

use atodds_core::records::{ClaimId, Kind, Layer};
use clap::Args;

use super::shared::{Page, one_of};

#[derive(Args)]
pub struct List {
    /// Only the claims that match these words, the best first
    pub search: Option<String>,
    /// Only the claims with this status
    #[arg(long, default_value = "active", value_parser = ["active", "disputed", "held", "superseded", "retired", "all"])]
    pub status: String,
    #[arg(long, value_parser = one_of::<Kind>(Kind::NAMES))]
    pub kind: Option<Kind>,
    #[arg(long, value_parser = one_of::<Layer>(Layer::NAMES))]
    pub layer: Option<Layer>,
    /// Only the claims that no person has confirmed
    #[arg(long)]
    pub unconfirmed: bool,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
pub struct Enforce {
    pub id: ClaimId,
    /// A shell command to stop, such as 'git push *--force*'; may be repeated
    #[arg(long = "command", value_name = "GLOB", required_unless_present_any = ["paths", "off"])]
    pub commands: Vec<String>,
    /// Files that are not to be changed; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    pub paths: Vec<String>,
    /// Ask you, instead of refusing the call
    #[arg(long)]
    pub ask: bool,
    /// Stop enforcing it
    #[arg(long, conflicts_with_all = ["commands", "paths", "ask"])]
    pub off: bool,
}

#[derive(Args)]
pub struct Promote {
    pub id: ClaimId,
    /// The instruction file [default: AGENTS.md, or else the one that the project has]
    #[arg(long, value_name = "FILE")]
    pub to: Option<PathBuf>,
}
