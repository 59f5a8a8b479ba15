//! Has a hook enforce a claim, or stop doing so.

use atodds_core::{
    Result,
    records::{ClaimId, ClaimStatus, Enforcement, Layer},
};

use super::{Mode, claims::require_live};
use crate::{
    Person,
    views::{ClaimView, Done},
};

impl Person<'_> {
    /// Replaces what the claim stops, and vouches for it. With nothing to stop, it leaves the
    /// `enforced` layer and stays a standing rule.
    pub fn enforce(&self, id: ClaimId, enforcement: &Enforcement) -> Result<Done<ClaimView>> {
        enforcement.validate()?;
        let is_lifted = enforcement.commands.is_empty() && enforcement.paths.is_empty();
        self.change(Mode::Commit, &[], |change| {
            let before = change.tx.claim(id)?;
            require_live(&before)?;
            let mut claim = before.clone();
            if is_lifted {
                (claim.layer, claim.enforcement) = (claim.layer.min(Layer::Core), None);
            } else {
                (claim.layer, claim.enforcement) = (Layer::Enforced, Some(enforcement.clone()));
            }
            change.tx.update_claim(&claim)?;
            for event in change.log_amendments(&before, &claim)? {
                change.tell(event, &[id], false)?;
            }
            if !is_lifted && claim.status != ClaimStatus::Disputed {
                change.mark_confirmed(id)?;
            }
            change.done(|viewer| viewer.claim_by_id(id))
        })
    }
}
