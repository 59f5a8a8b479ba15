//! Use cases and credentials over a private store, so that no surface can go round the arbiter.
//!
//! Internal to atodds: nothing here is a stable interface.

mod actors;
mod audit_ledger;
mod auth;
mod change;
mod conversation;
mod crypto;
mod engine;
mod enrolment;
mod idempotency;
mod learning;
mod paging;
mod projects;
mod read;
mod reading_ledger;
mod roles;
mod session;
mod sign_in;
mod speakers;
mod store;
mod subjects;
mod tokens;
mod transfer;
mod upkeep;
mod viewer;
pub mod views;
pub mod webhooks;
mod word_search;

pub use atodds_detect::CheckoutLines;
pub use auth::Credential;
pub use change::{FileLine, PacketQuery, Purge, Report, ReportSide, RulingDraft};
pub use engine::{DEFAULT_PROJECT, Engine};
pub use read::{ClaimQuery, ContextQuery, Conversation, LogQuery, TensionQuery};
pub use session::{Caution, Owner, Person, Session, require_person};
pub use store::Location;
pub use tokens::TokenTerms;
