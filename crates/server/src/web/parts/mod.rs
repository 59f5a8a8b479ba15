//! Pieces that several pages use.

mod claims;
mod consequences;
mod controls;
mod events;
mod small;
mod tensions;
mod words;

pub use claims::*;
pub use consequences::*;
pub use controls::*;
pub use events::*;
pub use small::*;
pub use tensions::*;
pub use words::*;
