//! Where in an instruction file a claim was imported from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClaimId;
use crate::{error::Result, limits};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    /// From the project's root.
    pub path: String,
    pub line: usize,
    pub end_line: usize,
    /// A hash of those lines, by which an edit is noticed. Their other words are not stored.
    pub digest: String,
    /// The claim's bytes within those lines.
    pub bytes: [usize; 2],
    /// Whether the claim has words that stand elsewhere in the file, such as "Never:".
    pub has_lead_in: bool,
    /// Outermost first.
    pub headings: Vec<String>,
    /// The first line of its paragraph or item, and of the one that introduces that.
    pub block: usize,
    pub parent: Option<usize>,
    /// The skill or command that has to be invoked for the file to load.
    pub task: Option<String>,
    /// An agent found the line gone, and a person has yet to apply that.
    pub removed: bool,
    /// What an agent found in its place.
    pub replaced_by: Option<ClaimId>,
    /// A hook noticed the line in a checkout, and no one has imported it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub followed: bool,
}

impl Origin {
    /// False for a file that a person named from elsewhere, such as their user-level one.
    pub fn is_in_project(&self) -> bool {
        !crate::scope::is_outside(&self.path)
    }

    /// A server takes these from its clients.
    pub fn validate(&self) -> Result<()> {
        limits::check_count("headings", self.headings.len(), limits::LIST_ITEMS)?;
        let texts = self
            .headings
            .iter()
            .chain(&self.task)
            .chain([&self.path, &self.digest]);
        limits::check_count(
            "bytes of an origin",
            texts.map(String::len).sum(),
            8 * limits::CLAIM_CHARS,
        )
    }

    /// False for two skills, and for a rule and the words that qualify it.
    pub fn is_compared_with(&self, other: &Self) -> bool {
        let qualifies = self.path == other.path
            && self.removed == other.removed
            && are_written_together((self.block, self.parent), (other.block, other.parent));
        !qualifies && (self.task.is_none() || other.task.is_none() || self.task == other.task)
    }
}

/// Whether two parts of one file qualify each other, as a rule and its exception or example do.
/// Each is given by the first line of its block, and of the block that introduces that one.
pub fn are_written_together(
    (block, parent): (usize, Option<usize>),
    (other_block, other_parent): (usize, Option<usize>),
) -> bool {
    block == other_block || parent == Some(other_block) || other_parent == Some(block)
}
