//! The coding agents that atodds can be set up in, and what this machine remembers about them.

use std::{fs, path::PathBuf};

use atodds_core::{named_enum, records::Timestamp};
use sha2::{Digest, Sha256};

use crate::{config::Config, location};

named_enum!(CodingAgent {
    ClaudeCode = "claude-code",
    Cursor = "cursor",
    Codex = "codex",
    Gemini = "gemini",
    VsCode = "vscode",
});

impl CodingAgent {
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::Cursor, Self::Codex, Self::Gemini, Self::VsCode];

    /// Whose instruction files it loads.
    pub fn loads(self) -> atodds_scan::Host {
        use atodds_scan::Host;
        match self {
            Self::ClaudeCode => Host::Claude,
            Self::Cursor => Host::Cursor,
            Self::Codex => Host::Codex,
            Self::Gemini => Host::Gemini,
            Self::VsCode => Host::Copilot,
        }
    }

    /// From the name that its MCP client gives.
    pub fn of_client(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        Self::ALL.into_iter().find(|host| {
            name.contains(if *host == Self::VsCode { "visual studio" } else { host.as_str() })
        })
    }

    fn mark(self, config: &Config) -> PathBuf {
        state_folder(&config.root.to_string_lossy()).join(self.as_str())
    }

    /// It is only for `doctor` to show, so a failure is passed over.
    pub fn note_context_fetched(self, config: &Config) {
        let mark = self.mark(config);
        let _ = fs::create_dir_all(mark.with_file_name(""))
            .and_then(|()| fs::write(mark, Timestamp::now().to_string()));
    }

    pub fn last_fetched_context(self, config: &Config) -> Option<Timestamp> {
        fs::read_to_string(self.mark(config)).ok()?.parse().ok()
    }
}

/// This user's own folder for whatever `subject` names.
pub fn state_folder(subject: &str) -> PathBuf {
    let digest: String =
        Sha256::digest(subject).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    location::user_folder("XDG_STATE_HOME", ".local/state").join(digest)
}
