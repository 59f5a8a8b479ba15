//! Finds the conflicts in an agent's instruction files, with no store.
//!
//! Files are discovered as the hosts load them, parsed into directives, and the likeliest pairs of
//! those that can meet in one context go to the rules and the judge.
//!
//! Internal to atodds: nothing here is a stable interface.

pub mod accepted;
pub mod base;
pub mod candidates;
mod directive;
mod discover;
mod duplication;
pub mod edit;
mod finding;
mod markdown;
mod mirrors;
mod precedence;
pub mod report;
pub mod rulebook;
mod search;
pub mod shortlist;
pub mod store;
mod table;
mod text_file;

pub use atodds_detect::wording::Mood;
pub use directive::Directive;
pub use discover::{Discovered, Document, Host, Loading, Reach, Target, discover, shown};
pub use finding::{Finding, FindingType, Side};
pub use search::{Scanned, scan};

/// The start of a SHA-256, in hex.
fn digest(text: &str) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(text).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
