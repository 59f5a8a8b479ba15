//! Fits tensions and claims into the block that goes in a prompt.

mod ranking;
mod render;
mod tokens;

use std::collections::{HashMap, HashSet};

pub use ranking::Relevance;
pub use render::{NOTE, SHORTEST_LINE_TOKENS, is_own_output, tension_line};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use tokens::estimate_tokens;

use crate::records::{Claim, ClaimId, Settings, Standing, Tension, Tier, Timestamp};

pub const DEFAULT_BUDGET: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub text: String,
    pub entries: Vec<Entry>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// A tension's id in L0, and a claim's in the other tiers.
    pub id: String,
    pub tier: Tier,
    /// The entry's line in the block.
    pub text: String,
    pub tokens: usize,
}

#[derive(Clone)]
pub struct Pinned<'a> {
    pub tension: &'a Tension,
    pub a: &'a Claim,
    pub b: &'a Claim,
}

/// An active claim. It has no relevance when there is no task.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub claim: &'a Claim,
    pub relevance: Option<Relevance>,
    /// What rulings have taught about claims like it.
    pub shift: f64,
}

#[derive(Clone)]
pub struct Request<'a> {
    pub pinned: Vec<Pinned<'a>>,
    pub candidates: Vec<Candidate<'a>>,
    /// Active claims that are not among the candidates, and count as left out.
    pub others: usize,
    pub over_limit: usize,
    pub budget: usize,
    pub max_bytes: Option<usize>,
    pub now: Timestamp,
    pub settings: &'a Settings,
}

pub fn build(mut request: Request) -> Context {
    request.pinned.sort_by_key(|it| (std::cmp::Reverse(it.tension.impact), it.tension.id));
    let mut entries: Vec<Entry> = request
        .pinned
        .iter()
        .map(|it| entry(it.tension.id, Tier::L0, tension_line(it.tension, it.a, it.b)))
        .collect();
    let mut room =
        request.max_bytes.map_or(usize::MAX, |most| most.saturating_sub(render::FRAME_BYTES));
    entries
        .retain(|entry| room.checked_sub(entry.text.len() + 1).map(|rest| room = rest).is_some());
    let omitted_tensions = request.pinned.len() - entries.len();
    let guidance = fit(&request, room);
    let omitted = request.others + request.candidates.len() - guidance.len();
    entries.extend(guidance);
    entries.sort_by_key(|entry| entry.tier);

    let text = render::block(&entries, request.over_limit, omitted, omitted_tensions);
    Context {
        total_tokens: estimate_tokens(&text),
        text,
        entries,
        omitted,
        over_limit: request.over_limit,
        omitted_tensions,
    }
}

fn entry(id: impl ToString, tier: Tier, text: String) -> Entry {
    Entry { id: id.to_string(), tier, tokens: estimate_tokens(&text) + 1, text }
}

/// Takes whole claims, best first, while they fit.
fn fit(request: &Request, mut room: usize) -> Vec<Entry> {
    let tier = |claim: &Claim| claim.tier(request.now, request.settings);
    let by_id: HashMap<ClaimId, &Claim> =
        request.candidates.iter().map(|it| (it.claim.id, it.claim)).collect();
    // The same whatever agents have written, so that they cannot use it to crowd a claim out.
    let mut left = request.budget.saturating_sub(render::footer_tokens());
    let mut headings = HashSet::new();
    let mut taken = HashSet::new();
    let mut entries = Vec::new();
    for claim in ranking::order(&request.candidates, request.now, request.settings) {
        if left < SHORTEST_LINE_TOKENS {
            break;
        }
        // Claims with a ruling on which goes first are served together or not at all.
        let ordered = claim
            .notes
            .iter()
            .filter(|it| matches!(it.standing, Standing::Precedes | Standing::Yields));
        let partners = ordered.filter_map(|note| by_id.get(&note.other).copied());
        let group: Vec<&Claim> =
            [claim].into_iter().chain(partners).filter(|it| !taken.contains(&it.id)).collect();
        let lines: Vec<Entry> = group
            .iter()
            .map(|it| entry(it.id, tier(it), render::claim_line(it, |id| by_id.contains_key(&id))))
            .collect();
        let new_headings: HashSet<&str> = lines
            .iter()
            .map(|it| render::heading(it.tier))
            .filter(|it| !headings.contains(it))
            .collect();
        let cost = lines.iter().map(|line| line.tokens).sum::<usize>()
            + new_headings.iter().map(|heading| estimate_tokens(heading) + 2).sum::<usize>();
        let bytes = lines.iter().map(|line| line.text.len() + 1).sum();
        if let Some(rest) = left.checked_sub(cost).zip(room.checked_sub(bytes)) {
            (left, room) = rest;
            headings.extend(new_headings);
            taken.extend(group.iter().map(|it| it.id));
            entries.extend(lines);
        }
    }
    entries
}
