//! Keeps a context to what a conversation has not had, and tells it what has changed since.

use std::collections::BTreeSet;

use atodds_core::{
    Result,
    context::Overruled,
    records::{Claim, ClaimId, Tension, TensionId},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{store::Tx, views::ConversationNews};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Conversation {
    /// Names the conversation, as the `source` of its turns does.
    pub source: Option<String>,
    /// The ids of the entries that it has had since it was last compacted. They are not served again.
    #[schemars(with = "Vec<String>")]
    pub had: BTreeSet<String>,
    /// Serves open tensions whole even if it has had them, for a host that reports no compactions.
    #[serde(default)]
    pub repeat_tensions: bool,
}

/// The conversation's earlier entries, compared with what holds now.
#[derive(Default)]
pub struct Recap {
    pub news: ConversationNews,
    /// What is left of the tensions that have closed. The conversation gets it whatever its prompt is.
    pub outcomes: Vec<ClaimId>,
}

impl Conversation {
    pub(super) fn has_had(&self, id: impl ToString) -> bool {
        self.had.contains(&id.to_string())
    }

    /// Takes what the conversation has had out of `open` and `overruled`.
    pub(super) fn recap(
        &self,
        tx: &Tx,
        open: &mut Vec<Tension>,
        overruled: &mut Vec<Overruled>,
        is_served: impl Fn(&Claim) -> bool,
    ) -> Result<Recap> {
        let mut recap = Recap::default();
        let claim_ids: Vec<ClaimId> = self.had.iter().filter_map(|id| id.parse().ok()).collect();
        let claims = tx.claims_by_id(&claim_ids)?;
        let mut current: BTreeSet<String> = overruled.iter().map(Overruled::id).collect();
        current.extend(open.iter().map(|tension| tension.id.to_string()));
        let served = claims.values().filter(|claim| is_served(claim));
        current.extend(served.map(|claim| claim.id.to_string()));
        for id in self.had.difference(&current) {
            recap.news.withdrawn.push(id.clone());
            recap.outcomes.extend(outcome_of(tx, id)?);
        }

        let challenges = overruled.iter().filter(|one| !one.words.is_line());
        let waiting = open.iter().map(|tension| (tension.id.to_string(), tension));
        for (id, tension) in waiting.chain(challenges.map(|one| (one.id(), &one.tension))) {
            if self.has_had(id) && !self.repeat_tensions {
                recap.news.still_open.push(tension.id);
            }
            if tension.relayed_answer().is_some() {
                recap.news.answered.push(tension.id);
            }
        }
        let still_open = &recap.news.still_open;
        open.retain(|tension| !still_open.contains(&tension.id));
        overruled.retain(|one| !self.has_had(one.id()) || (self.repeat_tensions && one.asks()));
        Ok(recap)
    }
}

/// Returns the claims that may stand after the tension that an entry was about.
fn outcome_of(tx: &Tx, entry: &str) -> Result<Vec<ClaimId>> {
    let Some(Ok(id)) = entry.split('/').next().map(str::parse::<TensionId>) else {
        return Ok(Vec::new());
    };
    let Some(tension) = tx.find_tension(id)? else {
        return Ok(Vec::new());
    };
    let merged = tension.resolution.and_then(|ruling| ruling.merged_claim);
    Ok(tension.sides.both().into_iter().chain(merged).collect())
}
