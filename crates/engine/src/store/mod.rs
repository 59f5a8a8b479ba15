//! What the engine needs of a database, in domain words. A store decides nothing.

pub mod sqlite;

use atodds_core::records::{
    Actor, ActorKind, Claim, ClaimId, ClaimStatus, Event, Pair, Settings, Suspect, Tension,
    TensionId, TensionStatus, Timestamp,
};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, TokenInfo};

/// No project can have this key. Changes to actors and tokens are logged under it.
pub const ADMIN_LOG: &str = "";

#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// A consistent snapshot.
    Read,
    /// Excludes the project's other writers. The database checks what this actor may change.
    Write { actor: &'a str },
    /// For indexes and use counts: fails at once if another writer is busy.
    Upkeep,
}

pub trait Store: Send + Sync {
    /// Everything in the transaction is confined to `project`. Dropping it rolls it back.
    fn begin(&self, project: &str, access: Access) -> Result<Box<dyn Tx + '_>>;

    /// Overwrites what deleted text has left in logs and free space.
    fn erase_remnants(&self) -> Result<()>;

    /// What the database's own integrity check finds wrong.
    fn damage(&self) -> Result<Vec<String>>;
}

/// The last ids given out. Ids are never reused, even after a deletion.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    pub claims: u32,
    pub tensions: u32,
    pub events: u32,
}

pub struct Posting {
    pub claim: ClaimId,
    pub occurrences: u32,
    /// How many terms the claim has.
    pub length: u32,
}

#[derive(Default)]
pub struct EventFilter {
    pub claim: Option<ClaimId>,
    pub tension: Option<TensionId>,
    pub before: Option<u32>,
    /// Keeps the newest.
    pub limit: Option<usize>,
}

pub trait Tx {
    fn commit(self: Box<Self>) -> Result<()>;

    fn actors(&self) -> Result<Vec<Actor>>;
    fn actor(&self, name: &str) -> Result<Option<Actor>>;
    /// Who a caller without a token is.
    fn local_actor(&self, kind: ActorKind) -> Result<Option<Actor>>;
    fn add_actor(&self, actor: &Actor, local: bool) -> Result<()>;
    fn tokens(&self) -> Result<Vec<TokenInfo>>;
    fn token(&self, hash: &str) -> Result<Option<TokenInfo>>;
    fn add_token(&self, token: &TokenInfo, hash: &str) -> Result<()>;
    fn revoke_token(&self, id: &str) -> Result<()>;

    fn counters(&self) -> Result<Counters>;
    fn save_counters(&self, counters: Counters) -> Result<()>;
    fn settings(&self) -> Result<Settings>;
    fn save_settings(&self, settings: &Settings) -> Result<()>;

    fn find_claim(&self, id: ClaimId) -> Result<Option<Claim>>;
    /// Oldest first.
    fn claims(&self, status: Option<ClaimStatus>) -> Result<Vec<Claim>>;
    /// Those whose text is the same, once normalised.
    fn claims_saying(&self, text: &str) -> Result<Vec<Claim>>;
    fn count_claims(&self, status: ClaimStatus) -> Result<usize>;
    /// Also indexes its words.
    fn add_claim(&self, claim: &Claim) -> Result<()>;
    /// A purged claim is also taken out of every index.
    fn update_claim(&self, claim: &Claim) -> Result<()>;
    fn record_use(&self, claim: ClaimId, now: Timestamp) -> Result<()>;
    /// Claims that were written while the models were away, oldest first.
    fn unchecked(&self) -> Result<Vec<ClaimId>>;
    fn set_unchecked(&self, claim: ClaimId, unchecked: bool) -> Result<()>;

    /// Newest first.
    fn postings(&self, term: &str, limit: usize) -> Result<Vec<Posting>>;
    /// One vector for each passage.
    fn vectors(&self, model: &str, claim: ClaimId) -> Result<Vec<Vec<f32>>>;
    fn add_vectors(&self, model: &str, claim: ClaimId, vectors: &[Vec<f32>]) -> Result<()>;
    fn claims_without_vectors(&self, model: &str) -> Result<Vec<ClaimId>>;
    /// Claims by their closest passage's cosine, best first.
    fn nearest(&self, model: &str, vector: &[f32], limit: usize) -> Result<Vec<(ClaimId, f32)>>;

    fn find_tension(&self, id: TensionId) -> Result<Option<Tension>>;
    fn tension_between(&self, sides: Pair) -> Result<Option<Tension>>;
    /// Those that have the claim as a side, or as the heir of a hold.
    fn tensions_of(&self, claim: ClaimId) -> Result<Vec<Tension>>;
    /// Oldest first.
    fn tensions(&self, status: Option<TensionStatus>) -> Result<Vec<Tension>>;
    fn count_tensions(&self, status: TensionStatus) -> Result<usize>;
    fn save_tension(&self, tension: &Tension) -> Result<()>;
    fn delete_tension(&self, id: TensionId) -> Result<()>;

    fn suspects(&self) -> Result<Vec<Suspect>>;
    /// False if the pair is a suspect already.
    fn add_suspect(&self, suspect: &Suspect) -> Result<bool>;
    /// With `other`, only that pair.
    fn delete_suspects(&self, claim: ClaimId, other: Option<ClaimId>) -> Result<()>;

    fn add_event(&self, event: &Event) -> Result<()>;
    /// Oldest first.
    fn events(&self, filter: &EventFilter) -> Result<Vec<Event>>;
    /// For `purge` alone.
    fn replace_reason(&self, seq: u32, reason: &str) -> Result<()>;

    fn notify(&self, actor: &str, event: u32) -> Result<()>;
    /// Unread events, oldest first.
    fn inbox(&self, actor: &str) -> Result<Vec<Event>>;
    fn clear_inbox(&self, actor: &str) -> Result<()>;
    /// Takes a tension's events out of everyone's inbox.
    fn withdraw_notices(&self, tension: TensionId) -> Result<()>;

    fn claim(&self, id: ClaimId) -> Result<Claim> {
        self.find_claim(id)?.ok_or_else(|| {
            Error::not_found(format!("there is no claim {id}"))
                .hint("find its id with `atodds recall`")
        })
    }

    fn tension(&self, id: TensionId) -> Result<Tension> {
        self.find_tension(id)?.ok_or_else(|| {
            Error::not_found(format!("there is no tension {id}"))
                .hint("list them with `atodds tensions --status all`")
        })
    }

    /// Every tension that bears on the claim's status.
    fn tensions_bearing_on(&self, claim: &Claim) -> Result<Vec<Tension>> {
        let mut tensions = self.tensions_of(claim.id)?;
        if let Some(ruling) = claim.made_by_ruling {
            tensions.extend(self.find_tension(ruling)?);
        }
        Ok(tensions)
    }

    fn next_id(&self, counter: fn(&mut Counters) -> &mut u32) -> Result<u32> {
        let mut counters = self.counters()?;
        let last = counter(&mut counters);
        *last =
            last.checked_add(1).ok_or_else(|| Error::storage("the project has run out of ids"))?;
        let id = *last;
        self.save_counters(counters)?;
        Ok(id)
    }
}
