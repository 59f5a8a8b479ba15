//! What people have vouched for and ruled, for comparing with files.

use std::collections::BTreeSet;

use atodds_core::{
    Result,
    records::{Claim, Kind},
};

use crate::{
    Session,
    views::{Ruled, Settled},
};

impl Session<'_> {
    /// Lists the confirmed claims and the rulings, except those whose winner has since ended.
    pub fn settled(&self) -> Result<Settled> {
        self.read(|viewer| {
            let tx = viewer.tx;
            let mut confirmed = tx.confirmed_claims()?;
            confirmed
                .retain(|claim| claim.kind != Kind::Question && !claim.is_past_its_end(viewer.now));
            let (mut rulings, mut restored) = (Vec::new(), Vec::new());
            for tension in tx.tensions(None)? {
                let Some(ruling) = tension.resolution else {
                    continue;
                };
                let upheld = ruling.merged_claim.or(ruling.outcome.winner(tension.sides));
                let upheld = upheld.map(|id| tx.claim(id)).transpose()?;
                let sides = [tx.claim(tension.sides.a)?, tx.claim(tension.sides.b)?];
                for side in &sides {
                    let mut same = tx.claims_saying(&side.text)?.into_iter();
                    let stands =
                        same.any(|claim| claim.is_confirmed() && claim.status.is_in_service());
                    if stands {
                        restored.push(side.id);
                    }
                }
                if upheld
                    .as_ref()
                    .is_none_or(|claim| !claim.status.has_ended())
                {
                    let (outcome, reason) = (ruling.outcome, ruling.reason);
                    let (sides, upheld) = (sides.map(Into::into), upheld.map(Into::into));
                    rulings.push(Ruled {
                        tension: tension.id,
                        sides,
                        outcome,
                        reason,
                        upheld,
                    });
                }
            }
            let confirmed = confirmed.into_iter().map(Into::into).collect();
            Ok(Settled {
                confirmed,
                rulings,
                restored,
            })
        })
    }

    /// Returns the instruction files that claims follow.
    pub fn imported_paths(&self) -> Result<BTreeSet<String>> {
        self.read(|viewer| {
            let claims = viewer.tx.claims_of_files(false)?;
            Ok(claims
                .iter()
                .flat_map(Claim::origins)
                .map(|origin| origin.path.clone())
                .collect())
        })
    }
}
