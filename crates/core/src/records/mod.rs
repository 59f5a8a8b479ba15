//! What is stored. The serialised forms are also the export format.

mod actor;
mod claim;
mod draft;
mod enforcement;
mod event;
mod flat_event;
mod id;
mod import;
mod message;
mod origin;
mod protection;
mod settings;
mod tension;
mod tier;
mod time;
mod token;
mod webhook;

pub use actor::*;
pub use claim::*;
pub use draft::*;
pub use enforcement::*;
pub use event::*;
pub use flat_event::EventKind;
pub use id::*;
pub use import::*;
pub use jiff::Timestamp;
pub use message::*;
pub use origin::*;
pub use protection::*;
pub use settings::*;
pub use tension::*;
pub use tier::*;
pub use time::*;
pub use token::*;
pub use webhook::*;

/// What stands where purged words were.
pub const PURGED: &str = "[purged]";
