//! What people have vouched for and ruled, for comparing with files.

use std::collections::BTreeSet;

use atodds_core::records::{Claim, ClaimId, ClaimStatus, Kind, Outcome, TensionId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Result, Session};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Settled {
    /// Those that are served.
    pub confirmed: Vec<Claim>,
    pub rulings: Vec<Ruled>,
    /// Losers whose words a person has since confirmed again.
    pub restored: Vec<ClaimId>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Ruled {
    pub tension: TensionId,
    pub sides: [Claim; 2],
    pub outcome: Outcome,
    pub reason: String,
    /// The winner or the merged claim.
    pub upheld: Option<Claim>,
}

impl Session<'_> {
    /// Leaves out rulings whose winner has since ended.
    pub fn settled(&self) -> Result<Settled> {
        self.read(|viewer| {
            let tx = viewer.tx;
            let mut confirmed = tx.claims(Some(ClaimStatus::Active))?;
            confirmed.retain(|claim| claim.is_confirmed() && claim.kind != Kind::Question);
            let (mut rulings, mut restored) = (Vec::new(), Vec::new());
            for tension in tx.tensions(None)? {
                let Some(ruling) = tension.resolution else { continue };
                let upheld = ruling.merged_claim.or(ruling.outcome.winner(tension.sides));
                let upheld = upheld.map(|id| tx.claim(id)).transpose()?;
                let sides = [tx.claim(tension.sides.a)?, tx.claim(tension.sides.b)?];
                for side in &sides {
                    let mut same = tx.claims_saying(&side.text)?.into_iter();
                    let stands = same.any(|it| it.is_confirmed() && it.status.is_standing());
                    restored.extend(stands.then_some(side.id));
                }
                if upheld.as_ref().is_none_or(|claim| !claim.status.has_ended()) {
                    let (outcome, reason) = (ruling.outcome, ruling.reason);
                    rulings.push(Ruled { tension: tension.id, sides, outcome, reason, upheld });
                }
            }
            Ok(Settled { confirmed, rulings, restored })
        })
    }

    /// The instruction files that claims follow.
    pub fn imported_paths(&self) -> Result<BTreeSet<String>> {
        self.read(|viewer| {
            let claims = viewer.tx.claims_of_files(false)?;
            Ok(claims.iter().flat_map(Claim::origins).map(|origin| origin.path.clone()).collect())
        })
    }
}
