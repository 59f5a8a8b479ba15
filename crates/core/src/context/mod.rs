//! Fits tensions and claims into the block that goes in a prompt.

mod entry;
mod fitting;
mod ranking;
mod render;
mod request;
mod tokens;

use std::{cmp::Reverse, collections::HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use entry::Entry;
pub use render::{
    NOTE, PERSONAL, SHORTEST_LINE_TOKENS, is_own_output, tension_line, yielding_line,
};
pub use request::{Candidate, Overruled, Pinned, Relevance, Request, Wording};
pub use tokens::{estimate_tokens, is_surely_over};

use crate::records::ClaimId;

pub const DEFAULT_BUDGET: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub text: String,
    pub entries: Vec<Entry>,
    /// Lines that say which claim stands against the user's own words, or against a line that the host loads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overruled: Vec<Entry>,
    pub total_tokens: usize,
    /// Active claims that were left out.
    pub omitted: usize,
    /// Conflicts that are not pinned because agents have used up their allowance.
    pub over_limit: usize,
    /// Open tensions that a host's cap left no room for.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub omitted_tensions: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

pub fn build(request: &Request) -> Context {
    let fitting::Fitted {
        tensions: mut entries,
        overruled,
        mut claims,
        has_room_for_count,
    } = fitting::fit(request);
    let omitted_tensions = request.pinned.len() - entries.len();
    let omitted = request.others + request.candidates.len() - claims.len();

    let tensions = request.pinned.iter().map(|pinned| pinned.tension);
    let severity: HashMap<String, _> = tensions
        .map(|tension| {
            (
                tension.id.to_string(),
                (Reverse(tension.impact), tension.id),
            )
        })
        .collect();
    entries.sort_by_key(|entry| severity.get(&entry.id));
    claims.sort_by_key(|entry| entry.tier);
    put_newer_first(&mut claims, &request.suspects);
    // A block that has nothing else to say has room for the count.
    let counted = if request.counts_omitted && (has_room_for_count || claims.is_empty()) {
        omitted
    } else {
        0
    };
    entries.extend(claims);

    let mut text = render::block(
        &entries,
        &overruled,
        request.over_limit,
        counted,
        omitted_tensions,
    );
    if request.wording.is_personal {
        text = render::with_personal_headings(&text);
    }
    // Each entry is a line of a list, and knows its own tokens.
    let frame = text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("- "));
    let of_entries = entries.iter().chain(&overruled).map(|entry| entry.tokens);
    Context {
        total_tokens: frame.map(estimate_tokens).chain(of_entries).sum(),
        text,
        entries,
        overruled,
        omitted,
        over_limit: request.over_limit,
        omitted_tensions,
    }
}

/// Of two claims under one heading that may conflict, the newer is the likelier to be true.
fn put_newer_first(claims: &mut [Entry], suspects: &[[ClaimId; 2]]) {
    let mut suspects = suspects.to_vec();
    suspects.sort_by_key(|[older, newer]| (*newer, *older));
    for pair in suspects {
        let [older, newer] = pair.map(|id| {
            let id = id.to_string();
            claims.iter().position(|entry| entry.id == id)
        });
        if let (Some(older), Some(newer)) = (older, newer)
            && older < newer
            && render::heading(claims[older].tier) == render::heading(claims[newer].tier)
        {
            claims[older..=newer].rotate_right(1);
        }
    }
}
