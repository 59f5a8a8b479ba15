//! Chooses the existing claims that a text is compared with.
//!
//! Backed claims are searched apart too, so agents cannot hide one behind claims of their own.

use std::collections::BTreeMap;

use atodds_core::{
    Result,
    limits::{NEIGHBOURS_BY_MEANING, NEIGHBOURS_BY_WORDS, NEIGHBOURS_WITHHELD},
    records::{Action, Claim, ClaimChange, ClaimId, ClaimStatus, Event},
};
use atodds_detect::Subject;

use crate::{
    store::{Among, EventFilter, Tx},
    word_search::WordMatches,
};

const BATCH_SIZE: usize = 32;
/// A search by words is followed to the first of these depths that gives enough claims.
const WORD_DEPTHS: [usize; 2] = [2 * BATCH_SIZE, 1_000];

/// Returns the claims to compare with `subject`, oldest first and without `own`.
pub fn find(tx: &Tx, model: Option<&str>, subject: &Subject, own: ClaimId) -> Result<Vec<Claim>> {
    let mut found = Collector {
        tx,
        own,
        has_protected: !tx.oldest_protected(1)?.is_empty(),
        claims: BTreeMap::new(),
    };
    let same_text = tx.claims_saying(&subject.text)?;
    found.take(same_text.iter().rev().map(|claim| claim.id), usize::MAX)?;
    for (text, vector) in subject.queries() {
        let mut by_words = NEIGHBOURS_BY_WORDS;
        if let Some((model, vector)) = model.zip(vector) {
            for among in [Among::Backed, Among::All] {
                found.take_nearest(model, vector, among)?;
            }
        } else {
            by_words += NEIGHBOURS_BY_MEANING;
        }
        found.take_by_words(text, by_words)?;
    }
    Ok(found.claims.into_values().collect())
}

struct Collector<'a> {
    tx: &'a Tx<'a>,
    own: ClaimId,
    /// Whether the project has an active claim that is protected and not backed.
    has_protected: bool,
    claims: BTreeMap<ClaimId, Claim>,
}

impl Collector<'_> {
    fn take_by_words(&mut self, text: &str, wanted: usize) -> Result<()> {
        let matches = WordMatches::find(self.tx, text)?;
        for depth in WORD_DEPTHS {
            let mut hits = matches.best(depth + 1);
            hits.retain(|hit| hit.claim != self.own);
            let mut is_done = true;
            for only_backed in [true, false] {
                let alike = hits.iter().filter(|hit| hit.backed || !only_backed);
                let ids = Vec::from_iter(alike.take(depth).map(|hit| hit.claim));
                is_done &= self.take(ids.iter().copied(), wanted)? || ids.len() < depth;
            }
            if is_done {
                break;
            }
        }
        Ok(())
    }

    /// The nearest claims may all have ended, so this looks further until there are enough.
    fn take_nearest(&mut self, model: &str, vector: &[f32], among: Among) -> Result<()> {
        let mut depth = BATCH_SIZE;
        loop {
            let nearest = self.tx.nearest(model, vector, among, depth)?;
            let has_enough = self.take(nearest.iter().map(|(id, _)| *id), NEIGHBOURS_BY_MEANING)?;
            if has_enough || nearest.len() < depth {
                return Ok(());
            }
            depth *= 8;
        }
    }

    /// Takes the first standing claims, and the withheld ones among them. A protected claim a little
    /// further down is taken too. Returns whether there were enough.
    fn take(&mut self, ranked: impl Iterator<Item = ClaimId>, wanted: usize) -> Result<bool> {
        let ranked: Vec<ClaimId> = ranked.filter(|&id| id != self.own).collect();
        let (mut standing, mut withheld, mut retired) = (0, 0, 0);
        let at_once = if self.has_protected {
            BATCH_SIZE
        } else {
            wanted.saturating_add(NEIGHBOURS_WITHHELD)
        };
        for ids in ranked.chunks(at_once) {
            for claim in &self.tx.shared_claims(ids)? {
                let lost_a_ruling = claim.ended_by_ruling.is_some() && !claim.purged;
                let is_withheld = claim.status == ClaimStatus::Held || lost_a_ruling;
                if standing >= wanted {
                    // Backed claims have a search of their own.
                    if !claim.is_protected()
                        || claim.is_backed()
                        || claim.status != ClaimStatus::Active
                    {
                        continue;
                    }
                } else if claim.status.is_in_service() {
                    standing += 1;
                } else if retired < NEIGHBOURS_WITHHELD
                    && retirement_by_person(self.tx, claim)?.is_some()
                {
                    retired += 1;
                } else if is_withheld && withheld < NEIGHBOURS_WITHHELD {
                    withheld += 1;
                } else {
                    continue;
                }
                self.claims
                    .entry(claim.id)
                    .or_insert_with(|| Claim::clone(claim));
            }
            if standing >= wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The event in which a person retired the claim, if one did.
pub fn retirement_by_person(tx: &Tx, claim: &Claim) -> Result<Option<Event>> {
    if claim.status != ClaimStatus::Retired || claim.purged {
        return Ok(None);
    }
    let events = tx.events(&EventFilter {
        claim: Some(claim.id),
        ..EventFilter::default()
    })?;
    let last_move = events.into_iter().rfind(|event| {
        matches!(event.action, Action::OnClaim { claim: id, change: ClaimChange::StatusChanged { .. } } if id == claim.id)
    });
    Ok(last_move.filter(|event| event.by.is_person()))
}
