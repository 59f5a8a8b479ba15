//! Questions that are answered from one snapshot. None of them runs the judge or changes a record.

mod audit;
mod candidates;
mod checkout;
mod claims;
mod context;
mod conversation;
mod health;
mod history;
mod inbox;
mod past;
mod recall;
mod settled;
mod shortlist;
mod stats;
mod status;
mod tensions;

pub use claims::ClaimQuery;
pub use context::ContextQuery;
pub use conversation::Conversation;
pub(crate) use health::Records;
pub use history::LogQuery;
pub use tensions::TensionQuery;
