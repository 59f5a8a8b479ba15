//! Finds the conflicts in an agent's instruction files, with no store.
//!
//! Files are discovered as the hosts load them, parsed into directives, and the likeliest pairs of
//! those that can meet in one context go to the rules and the judge. Other files of claims are read
//! here too, by [`import`].
//!
//! Internal to atodds: nothing here is a stable interface.

pub mod accepted;
pub mod base;
pub mod candidates;
mod declared_tool;
mod digest;
mod directive;
mod discover;
mod document;
mod drift;
mod duplication;
pub mod edit;
pub mod files;
mod finding;
mod front_matter;
mod host;
mod host_view;
pub mod import;
mod loading;
mod markdown;
mod mentions;
mod mirrors;
mod place;
mod precedence;
pub mod promote;
pub mod report;
mod repository;
pub mod review;
pub mod rulebook;
mod search;
pub mod shortlist;
pub mod store;
mod table;
mod target;
mod user_folders;
mod walk;

pub use atodds_detect::wording::Mood;
pub use directive::Directive;
pub use discover::{Discovered, discover};
pub use document::Document;
pub use finding::{Finding, FindingType, Side};
pub use host::Host;
pub use host_view::HostView;
pub use loading::Loading;
pub use repository::{Checkout, Mismatch, ignored_among};
pub use search::{Scanned, scan};
pub use target::{Reach, Target, is_outside, shown};
pub use user_folders::UserFolders;
