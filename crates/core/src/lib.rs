//! Records, the arbiter and context fitting. No I/O, clock or async.
//!
//! Internal to atodds: nothing here is a stable interface.

pub mod arbiter;
pub mod capture;
pub mod context;
pub mod learning;
pub mod limits;
pub mod records;
pub mod replay;
pub mod scope;
pub mod secrets;
pub mod text;

#[doc(hidden)]
pub use schemars;

/// Input that cannot be accepted. The message names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);
