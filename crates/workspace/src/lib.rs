//! The folder that a command runs in: its settings, its store or server, and who is calling.
//!
//! The command line, the hooks and the MCP server all start from a [`Workspace`].
//!
//! Internal to atodds: nothing here is a stable interface.

pub mod audit;
mod caller;
pub mod checkout;
pub mod config;
pub mod findings;
mod instructions;
pub mod location;
mod logins;
pub mod outdated;
pub mod packets;
pub mod paths;
pub mod personal;
pub mod saved_reader;
mod server_address;
mod trust;
mod workspace;
pub mod yielding;

pub use caller::is_sandboxed;
pub use config::{Config, Flags};
pub use instructions::Instructions;
pub use logins::{Login, Logins};
pub use server_address::ServerAddress;
pub use workspace::{IfMissing, Workspace};
