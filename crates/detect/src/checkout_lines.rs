//! The lines that a caller's instruction files hold now, which decide whether a file's claim counts.

use std::collections::BTreeSet;

use atodds_core::records::Claim;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::rules::exact_wording;

/// Each line is given by a digest of its wording, so that no ignored file's words reach a server.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckoutLines {
    /// The host loads these by itself, at the start or when it comes to their folder.
    #[schemars(with = "Vec<String>")]
    pub loaded: BTreeSet<String>,
    /// These apply where the caller works, and the host does not load them.
    #[schemars(with = "Vec<String>")]
    pub unloaded: BTreeSet<String>,
    /// These are for other folders, or for a task that has to be invoked.
    #[schemars(with = "Vec<String>")]
    pub elsewhere: BTreeSet<String>,
}

pub fn wording_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(exact_wording(text))[..8])
}

/// Returns the digests of the claim as its files word it, which may be a paraphrase.
fn digests_in_files(claim: &Claim) -> impl Iterator<Item = String> {
    let in_files = claim.sources.iter().filter(|source| source.file.is_some());
    in_files.map(|source| wording_digest(source.wording.as_ref().unwrap_or(&claim.text)))
}

impl CheckoutLines {
    /// Whether the claim is a line of a file, and this checkout does not have that line.
    pub fn lacks(&self, claim: &Claim) -> bool {
        let lists = [&self.loaded, &self.unloaded, &self.elsewhere];
        claim.is_line()
            && !digests_in_files(claim).any(|line| lists.iter().any(|list| list.contains(&line)))
    }

    /// Whether the model gets the claim's words from the host.
    pub fn host_loads(&self, claim: &Claim) -> bool {
        !self.loaded.is_empty()
            && (digests_in_files(claim).any(|line| self.loaded.contains(&line))
                || self.loaded.contains(&wording_digest(&claim.text)))
    }

    /// Whether the claim is a line that applies where the caller works, and that only a context can bring.
    pub fn needs_serving(&self, claim: &Claim) -> bool {
        digests_in_files(claim).any(|line| self.unloaded.contains(&line))
    }
}
