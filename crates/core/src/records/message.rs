//! A user's message that is waiting to be checked.

use serde::{Deserialize, Serialize};

/// What capture takes from a message. Nothing else of the message is ever stored or queued.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct WaitingMessage {
    pub actor: String,
    /// The sentences that hold a standing claim or answer a tension.
    pub sentences: Vec<String>,
    /// The standing claims that a reader found in the other sentences.
    #[serde(default)]
    pub claims: Vec<String>,
    /// The words with which the message takes back what its conversation had said.
    #[serde(default)]
    pub retraction: Option<String>,
    pub source: Option<String>,
}

impl WaitingMessage {
    /// Counts the things in it that are to be acted on.
    pub fn parts(&self) -> usize {
        self.sentences.len() + self.claims.len() + usize::from(self.retraction.is_some())
    }
}
