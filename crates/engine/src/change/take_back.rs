//! Lets a conversation take back what it relayed. It is the one way in which an agent ends a protected claim.

use atodds_core::{
    Result,
    capture::Retraction,
    records::{Claim, ClaimStatus, Outcome, Proposal, TensionStatus},
    text::terms,
};

use super::{Change, claims::Ending};
use crate::{conversation::relayed_from, store::Exemption, views::Captured};

impl Change<'_> {
    pub(super) fn take_back(
        &mut self,
        retraction: &Retraction,
        source: &str,
        captured: &mut Captured,
    ) -> Result<()> {
        let relayed = relayed_from(self.tx, self.session.actor(), source, self.now)?;
        for claim in meant_by(retraction, relayed) {
            // Words that were also relayed from elsewhere are not this conversation's alone.
            let mut relays = claim.sources.iter().filter(|said| said.relayed);
            if relays.any(|said| said.by != self.by || said.source.as_deref() != Some(source)) {
                continue;
            }
            if claim.status == ClaimStatus::Disputed {
                self.concede(&claim, &retraction.words, captured)?;
                continue;
            }
            self.tx.allow(&Exemption::TakingBack(source.to_owned()))?;
            let reason = Some("taken back in the conversation that said it");
            self.end(
                claim.id,
                &Ending {
                    reason,
                    ..Ending::default()
                },
            )?;
            let done = self.done(|viewer| viewer.claim_by_id(claim.id))?;
            captured.taken_back.push(done);
        }
        Ok(())
    }

    /// Only a person closes an open tension, so taking back one of its sides proposes the other.
    fn concede(&mut self, claim: &Claim, words: &str, captured: &mut Captured) -> Result<()> {
        for tension in self.tx.tensions_of(claim.id)? {
            if tension.status != TensionStatus::Open {
                continue;
            }
            let id = tension.id;
            let outcome = if tension.sides.a == claim.id {
                Outcome::BWins
            } else {
                Outcome::AWins
            };
            let proposal = Proposal::in_words(outcome, words, true, &self.by, self.now);
            self.file_proposal(tension, proposal)?;
            captured
                .proposals
                .push(self.viewer()?.tension(self.tx.tension(id)?)?);
        }
        Ok(())
    }
}

/// Picks the newest claim on the topic or, with no topic, all that the last message made.
fn meant_by(retraction: &Retraction, mut newest_first: Vec<Claim>) -> Vec<Claim> {
    let Some(topic) = &retraction.topic else {
        let last = newest_first.first().map(|claim| claim.asserted_at);
        newest_first.retain(|claim| Some(claim.asserted_at) == last);
        return newest_first;
    };
    let wanted = terms(topic);
    let is_meant = |claim: &Claim| match topic.parse() {
        Ok(id) => claim.id == id,
        Err(_) => {
            let own = terms(&claim.text);
            2 * wanted.iter().filter(|term| own.contains(term)).count() >= wanted.len().max(1)
        }
    };
    Vec::from_iter(newest_first.into_iter().find(is_meant))
}
