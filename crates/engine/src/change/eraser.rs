//! Takes purged words out of the other records that quote them.

use std::collections::BTreeSet;

use atodds_core::{
    records::{Claim, ClaimId, Event, PURGED, Tension, TensionId},
    text::Quote,
};
use atodds_detect::question;

/// Decides which other texts go with the purged words, and keeps account of them.
pub struct Eraser {
    pub quote: Quote,
    /// Whether a text that only contains the words is erased too.
    pub is_thorough: bool,
    pub purged: Vec<ClaimId>,
    /// The tensions that a purged claim is a side of, or was written by.
    pub concerned: Vec<TensionId>,
    /// The ids of other tensions and claims whose reasons were erased for holding the words.
    pub erased_from: BTreeSet<String>,
    /// The ids of those whose reasons hold the words and were left as they are.
    pub left_in: BTreeSet<String>,
}

impl Eraser {
    /// Whether this text must be erased.
    pub fn should_erase(&self, text: &str) -> bool {
        self.quote.is_all_of(text) || (self.is_thorough && self.quote.is_in(text))
    }

    /// Like [`Self::should_erase`], and also notes the text's owner for the receipt.
    fn should_erase_from(&mut self, owner: impl ToString, text: &str) -> bool {
        let is_erased = self.should_erase(text);
        if is_erased {
            self.erased_from.insert(owner.to_string());
        } else if self.quote.is_in(text) {
            self.left_in.insert(owner.to_string());
        }
        is_erased
    }

    /// Erases a text that quotes the purged words. Reasons given about a purged claim are always
    /// erased, since they tend to paraphrase it.
    fn erase(&mut self, owner: impl ToString, text: &mut String, concerns_purged: bool) {
        if concerns_purged || self.should_erase_from(owner, text) {
            *text = PURGED.to_owned();
        }
    }

    fn is_purged(&self, claim: Option<ClaimId>) -> bool {
        claim.is_some_and(|id| self.purged.contains(&id))
    }

    pub fn scrub_tension(&mut self, tension: &mut Tension) {
        let id = tension.id;
        let is_side = tension
            .sides
            .both()
            .iter()
            .any(|side| self.purged.contains(side));
        let mut rulings = tension
            .resolution
            .iter()
            .chain(&tension.earlier_resolutions);
        let concerns_purged = is_side
            || rulings.any(|ruling| {
                self.is_purged(ruling.pattern_claim) || self.is_purged(ruling.merged_claim)
            });
        if concerns_purged {
            self.concerned.push(id);
            tension.proposals.clear();
        }
        if is_side {
            tension.evidence = tension.evidence.unmarked();
        }
        let reason = &mut tension.evidence.reason;
        reason.take_if(|text| self.should_erase_from(id, text));
        if is_side || self.should_erase_from(id, &tension.actionable_question) {
            tension.actionable_question = question::FALLBACK.to_owned();
        }
        tension.proposals.retain(|proposal| {
            !proposal
                .pattern
                .iter()
                .chain(&proposal.text)
                .any(|text| self.should_erase_from(id, text))
        });
        for proposal in &mut tension.proposals {
            self.erase(id, &mut proposal.reason, false);
        }
        for ruling in tension
            .resolution
            .iter_mut()
            .chain(&mut tension.earlier_resolutions)
        {
            self.erase(id, &mut ruling.reason, concerns_purged);
            if let Some(pattern) = &mut ruling.pattern {
                self.erase(id, pattern, self.is_purged(ruling.pattern_claim));
            }
            if is_side {
                ruling.earlier_scopes = None;
            }
        }
    }

    pub fn scrub_event(&mut self, event: &mut Event) {
        let Some(reason) = &mut event.reason else {
            return;
        };
        let (claims, tension) = (event.action.claims(), event.action.tension());
        let concerns_purged = claims.iter().any(|claim| self.purged.contains(claim))
            || tension.is_some_and(|id| self.concerned.contains(&id));
        let owner = tension
            .map(String::from)
            .or(claims.first().map(ClaimId::to_string))
            .unwrap_or_default();
        self.erase(owner, reason, concerns_purged);
    }

    /// `inherited` are the purged claims that this one replaced. It may have their sources and tags.
    /// Any other field that is scrubbed here must be known to `Tx::claims_with_borrowed_words`.
    pub fn scrub_claim(&mut self, claim: &mut Claim, inherited: &[&Claim]) {
        for source in &mut claim.sources {
            source.wording.take_if(|wording| {
                let mut their_sources = inherited.iter().flat_map(|original| &original.sources);
                self.should_erase(wording)
                    || their_sources.any(|theirs| theirs.wording.as_ref() == Some(wording))
            });
            if let Some(origin) = &mut source.file {
                origin
                    .headings
                    .retain(|heading| !self.should_erase(heading));
            }
        }
        let quotes_purged = |tag: &String| {
            inherited
                .iter()
                .any(|original| original.tags.contains(tag) && Quote::of(tag).is_in(&original.text))
        };
        claim
            .tags
            .retain(|tag| !quotes_purged(tag) || Quote::of(tag).is_in(&claim.text));
        for note in &mut claim.notes {
            self.erase(
                note.tension,
                &mut note.reason,
                self.concerned.contains(&note.tension),
            );
        }
    }
}
