//! The coding agents that atodds can be set up in, and what this machine remembers about them.

use std::{env, fs, path::PathBuf};

use atodds_core::{named_enum, records::Timestamp};
use sha2::{Digest, Sha256};

use crate::config::Config;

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
        let signs = ["claude-code", "cursor", "codex", "gemini", "visual studio"];
        signs.iter().position(|sign| name.to_lowercase().contains(sign)).map(|at| Self::ALL[at])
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
    let named = env::var_os("XDG_STATE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let digest: String =
        Sha256::digest(subject).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    named
        .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".local/state"))
        .join("atodds")
        .join(digest)
}
