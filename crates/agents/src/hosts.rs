//! The coding agents that atodds can be set up in, and what this machine remembers about them.

use std::{fs, path::PathBuf};

use atodds_core::records::Timestamp;
use atodds_scan::Host;
use atodds_workspace::{Config, location::state_folder};

/// The hosts that can be set up. The others are known only by their instruction files.
pub const SUPPORTED: [Host; 6] = [
    Host::Claude,
    Host::Cursor,
    Host::Codex,
    Host::Gemini,
    Host::Copilot,
    Host::OpenCode,
];

/// Tells the host from the name that its MCP client gives.
pub fn of_client(name: &str) -> Option<Host> {
    let name = name.to_lowercase();
    SUPPORTED.into_iter().find(|&host| {
        name.contains(if host == Host::Copilot {
            "visual studio"
        } else {
            host.as_str()
        })
    })
}

fn last_fetch_file(host: Host, config: &Config) -> PathBuf {
    state_folder(&config.root.to_string_lossy()).join(host.as_str())
}

/// Records the time for `doctor` to show. Nothing else needs it, so a failure is ignored.
pub fn note_context_fetched(host: Host, config: &Config) {
    let file = last_fetch_file(host, config);
    let _ = fs::create_dir_all(file.with_file_name(""))
        .and_then(|()| fs::write(file, Timestamp::now().to_string()));
}

pub fn last_fetched_context(host: Host, config: &Config) -> Option<Timestamp> {
    fs::read_to_string(last_fetch_file(host, config))
        .ok()?
        .parse()
        .ok()
}
