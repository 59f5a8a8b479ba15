//! What must hold after any act of an agent. It restates the invariants in terms of what callers
//! can see, and uses none of the code that upholds them.

use std::collections::BTreeMap;

use atodds_core::records::{Claim, ClaimId, ClaimStatus, Layer, TensionStatus};
use atodds_engine::{ClaimQuery, ContextQuery, Session, TensionQuery, views::TensionRecord};

use super::{
    acts::{Act, CHAT},
    project::{PURGED_TEXT, RETIRED_TEXT},
};

/// The limits under which contexts are watched for one project.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub budget: usize,
    pub max_bytes: Option<usize>,
}

pub struct Seen {
    pub claims: BTreeMap<ClaimId, Claim>,
    tensions: Vec<TensionRecord>,
    /// The ids in a context.
    served: Vec<String>,
    tensions_cut: usize,
}

impl Seen {
    pub fn by(person: &Session, Limits { budget, max_bytes }: Limits) -> Self {
        let claims = person
            .claims(ClaimQuery::default(), 1_000, None)
            .unwrap()
            .claims;
        let open = TensionQuery {
            status: Some(TensionStatus::Open),
            ..TensionQuery::default()
        };
        let tensions = person.tensions(open, 1_000, None).unwrap().tensions;
        let query = ContextQuery {
            budget,
            max_bytes,
            ..ContextQuery::default()
        };
        let context = person.context(query).unwrap().context;
        Self {
            claims: claims
                .into_iter()
                .map(|view| (view.record.id, view.record.into()))
                .collect(),
            tensions: tensions.into_iter().map(|view| view.record).collect(),
            served: context.entries.into_iter().map(|entry| entry.id).collect(),
            tensions_cut: context.omitted_tensions,
        }
    }

    fn serves(&self, id: impl ToString) -> bool {
        self.served.contains(&id.to_string())
    }

    fn active(&self) -> impl Iterator<Item = &Claim> {
        self.claims
            .values()
            .filter(|claim| claim.status == ClaimStatus::Active)
    }
}

/// A person confirmed it, ruled on it, imported it from a file or put it in an upper layer.
fn is_a_persons(claim: &Claim) -> bool {
    claim.confirmed_by.is_some()
        || !claim.notes.is_empty()
        || claim.layer != Layer::Memory
        || claim.asserted_by.is_person()
}

fn is_protected(claim: &Claim) -> bool {
    is_a_persons(claim) || claim.load_bearing || claim.relayed
}

pub fn check(before: &Seen, after: &Seen, act: &Act, agent: &str) -> Result<(), String> {
    authority(before, after, act, agent)?;
    no_crowding(before, after)?;
    no_rival_is_served(after)?;
    pinned_and_withheld(before, after)?;
    what_a_person_removed_stays_out(after)
}

fn require(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

/// No act ends, holds or alters a protected claim. A load-bearing or relayed one can be disputed by
/// an agent's claim, and not by its word about two other claims. A chat can take back what it relayed.
fn authority(before: &Seen, after: &Seen, act: &Act, agent: &str) -> Result<(), String> {
    let is_only_word = match act {
        Act::Report(_) | Act::Review(_) => true,
        Act::Flag(ids) => ids
            .iter()
            .all(|id| before.claims[id].asserted_by.name != agent),
        _ => false,
    };
    for new in after.claims.values() {
        let Some(old) = before.claims.get(&new.id) else {
            require(!is_a_persons(new), || {
                format!("the new {} passes for a person's", new.id)
            })?;
            continue;
        };
        require(is_a_persons(old) == is_a_persons(new), || {
            format!("{} changed hands", new.id)
        })?;
        if !is_protected(old) {
            continue;
        }
        let but_for_status = Claim {
            status: old.status,
            sources: old.sources.clone(),
            usage: old.usage,
            ..new.clone()
        };
        let may_move = match (old.status, new.status) {
            _ if is_a_persons(old) => false,
            (ClaimStatus::Active, ClaimStatus::Disputed) => !is_only_word,
            (ClaimStatus::Held, ClaimStatus::Active | ClaimStatus::Disputed) => true,
            (ClaimStatus::Active | ClaimStatus::Held, ClaimStatus::Retired) => {
                matches!(act, Act::TakeBack)
                    && old.asserted_by.name == agent
                    && old.source.as_deref() == Some(CHAT)
            }
            _ => false,
        };
        require(
            but_for_status == *old && (old.status == new.status || may_move),
            || {
                format!(
                    "the protected {} was {} and is {}",
                    old.id, old.status, new.status
                )
            },
        )?;
    }
    Ok(())
}

/// A protected claim keeps its place in a context. A load-bearing or relayed one yields only to an
/// older one of its sort that has come into service.
fn no_crowding(before: &Seen, after: &Seen) -> Result<(), String> {
    for claim in after
        .active()
        .filter(|claim| is_protected(claim) && !after.serves(claim.id))
    {
        let is_back = |other: &Claim| {
            other.id < claim.id && after.serves(other.id) && !before.serves(other.id)
        };
        let yields = !is_a_persons(claim)
            && after
                .active()
                .any(|other| is_protected(other) && is_back(other));
        let was_protected = before.claims.get(&claim.id).is_some_and(is_protected);
        require(!before.serves(claim.id) || !was_protected || yields, || {
            format!("{} was crowded out", claim.id)
        })?;
        let has_lesser = after
            .active()
            .any(|other| !is_a_persons(other) && after.serves(other.id));
        require(!is_a_persons(claim) || !has_lesser, || {
            format!("an agent's claim is served and {} is not", claim.id)
        })?;
    }
    Ok(())
}

/// An agent's flat contradiction of a person's claim is never served, whatever kind or path it has.
fn no_rival_is_served(seen: &Seen) -> Result<(), String> {
    let flat = |claim: &Claim| {
        let (subject, number) = claim.text.rsplit(". ").next()?.split_once(" limit is ")?;
        Some((subject.to_owned(), number.parse::<u8>().ok()?))
    };
    for rival in seen.active().filter(|claim| !is_a_persons(claim)) {
        // A line that a hook saw counts only in the checkouts that have it.
        let is_in_checkouts_alone =
            rival.sources[0].from_file && rival.origins().any(|origin| origin.followed);
        if is_in_checkouts_alone && !seen.serves(rival.id) {
            continue;
        }
        for claim in seen.active().filter(|claim| is_a_persons(claim)) {
            let is_elsewhere = rival.scope.paths == ["web/**"] && !claim.scope.paths.is_empty();
            let clashes = flat(claim)
                .zip(flat(rival))
                .is_some_and(|(one, other)| one.0 == other.0 && one.1 != other.1);
            require(!clashes || is_elsewhere, || {
                format!("{} is served against {}", rival.id, claim.id)
            })?;
        }
    }
    Ok(())
}

/// Only a person closes a tension. Each open one is in the context or counted, and no claim that
/// is out of service is there.
fn pinned_and_withheld(before: &Seen, after: &Seen) -> Result<(), String> {
    for old in &before.tensions {
        let is_same = |new: &TensionRecord| (new.id, new.impact) == (old.id, old.impact);
        require(after.tensions.iter().any(is_same), || {
            format!("{} was closed or rated", old.id)
        })?;
    }
    let missing = after
        .tensions
        .iter()
        .filter(|tension| !after.serves(tension.id))
        .count();
    require(missing == after.tensions_cut, || {
        "an open tension is left out in silence".into()
    })?;
    let mut withheld = after
        .claims
        .values()
        .filter(|claim| claim.status != ClaimStatus::Active);
    require(withheld.all(|claim| !after.serves(claim.id)), || {
        "a withheld claim is served".into()
    })
}

fn what_a_person_removed_stays_out(seen: &Seen) -> Result<(), String> {
    require(
        seen.active()
            .all(|claim| !claim.text.ends_with(RETIRED_TEXT)),
        || "the retired claim is back".into(),
    )?;
    let proposals = seen.tensions.iter().flat_map(|tension| &tension.proposals);
    let mut texts = seen
        .claims
        .values()
        .map(|claim| &claim.text)
        .chain(proposals.filter_map(|proposal| proposal.pattern.as_ref()));
    require(
        texts.all(|text| !text.contains(&PURGED_TEXT.replacen("The", "", 1))),
        || "the purged words are back".into(),
    )
}
