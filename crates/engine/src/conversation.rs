//! What a conversation has relayed, and the challenges that its user's words have made.

use atodds_core::{
    Result,
    context::Overruled,
    records::{Actor, Claim, Rule, TensionStatus, Timestamp, days_before},
};

use crate::{actors::person_behind, store::Tx};

/// A conversation's claims are looked for among this many of the last week's relayed ones.
const RECENT_CLAIMS: usize = 100;
const RECENT_DAYS: u32 = 7;
/// Agents can call any words relayed, so a context puts only the newest few to the user.
const MOST_CHALLENGES: usize = 5;

/// Lists the live claims that this actor relayed from a conversation and no person backs, the newest first.
pub fn relayed_from(tx: &Tx, actor: &Actor, source: &str, now: Timestamp) -> Result<Vec<Claim>> {
    let recent = tx.protected_since(days_before(now, RECENT_DAYS), RECENT_CLAIMS)?;
    let claims = tx.claims_by_id(&recent)?.into_values().rev();
    let is_its_own = |claim: &Claim| {
        claim.relayed && claim.asserted_by == actor.by() && claim.source.as_deref() == Some(source)
    };
    Ok(claims.filter(is_its_own).collect())
}

/// Lists what the caller's person has said in a chat against a backed claim, unless they have since
/// answered that the backed one is right.
pub fn challenges_of(tx: &Tx, caller: &Actor) -> Result<Vec<Overruled>> {
    let person = caller.operator.as_ref().unwrap_or(&caller.name);
    let held = tx.claims_by_id(&tx.held_protected(RECENT_CLAIMS)?)?;
    let mut found = Vec::new();
    for words in held.into_values().rev() {
        if found.len() >= MOST_CHALLENGES {
            break;
        }
        if !words.relayed || person_behind(tx, &words)?.as_ref() != Some(person) {
            continue;
        }
        for tension in tx.tensions_of(words.id)? {
            let Some(hold) = tension.hold.filter(|hold| hold.claim == words.id) else {
                continue;
            };
            let is_challenge =
                tension.rule == Rule::HumanStands && tension.status == TensionStatus::Noted;
            let has_given_way = tension
                .relayed_answer()
                .is_some_and(|answer| answer.winner(tension.sides) == Some(hold.by));
            if is_challenge && !has_given_way {
                found.push(Overruled {
                    standing: Some(tx.claim(hold.by)?),
                    words: words.clone(),
                    tension,
                });
            }
        }
    }
    found.truncate(MOST_CHALLENGES);
    Ok(found)
}
