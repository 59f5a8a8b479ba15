//! Keeps serving the rest of a note that lost on one point.
//!
//! A claim's text never changes, so the rest becomes a claim of its own, with the note's author and
//! standing. It ends again if the note comes back, or if the note itself is retired or replaced.

use atodds_core::{
    Result,
    records::{Attribution, Claim, ClaimId, ClaimStatus, Tension, Usage},
};
use atodds_detect::{
    remainder::{self, Loss},
    rules::exact_wording,
};

use atodds_core::records::Timestamp;
use atodds_detect::expiry::end_in;

use super::{Change, claims::Ending, expiry::given_end};

/// Whether losing this tension would cost the claim more than the fact that clashes.
pub fn is_entangled(claim: &Claim, tension: &Tension, winner: &Claim) -> bool {
    let loss = Loss {
        fact: tension.fact_of(claim.id),
        winner: &winner.text,
    };
    remainder::of(&claim.text, &[loss]).is_entangled
}

impl Change<'_> {
    pub(super) fn keep_rest_of_held(&mut self, note: &Claim) -> Result<()> {
        let mut lost = self.tx.tensions_of(note.id)?;
        lost.retain(|tension| tension.hold.is_some_and(|hold| hold.claim == note.id));
        self.keep_rest(note, lost)
    }

    /// Writes what is left of a note after the tensions that it has lost, if anything is.
    pub(super) fn keep_rest(&mut self, note: &Claim, lost: Vec<Tension>) -> Result<()> {
        let mut winners = Vec::new();
        for tension in &lost {
            let winner = tension.sides.other(note.id).unwrap_or(note.id);
            winners.push((tension.fact_of(note.id), self.tx.claim(winner)?.text));
        }
        let losses: Vec<Loss> = winners
            .iter()
            .map(|(fact, winner)| Loss {
                fact: *fact,
                winner,
            })
            .collect();
        let Some(text) = remainder::of(&note.text, &losses).text else {
            return Ok(());
        };
        let Some(mut tension) = lost.into_iter().next() else {
            return Ok(());
        };
        if !self.live_rest(note.id)?.is_empty()
            || self.is_served_already(note, &text)?
            || !self.checker.has_read(&text)
        {
            return Ok(());
        }
        // The files and the other wordings hold the whole note, and not these words.
        let without_file_or_wording = |source: &Attribution| Attribution {
            wording: None,
            from_file: false,
            file: None,
            ..source.clone()
        };
        let given = given_end(note, Timestamp::MIN);
        let in_text =
            end_in(&text, note.true_at()).filter(|_| given.is_none() && note.expires_at.is_some());
        let rest = Claim {
            id: self.next_claim_id()?,
            expires_at: given.or(in_text.as_ref().map(|end| end.at)),
            lasting_text: in_text.and_then(|end| end.lasting_text),
            text,
            status: ClaimStatus::Active,
            superseded_by: None,
            ended_by_ruling: None,
            made_by_ruling: None,
            rest_of: note.rest_of.or(Some(note.id)),
            // The enforcement may have been of the fact that lost.
            enforcement: None,
            notes: Vec::new(),
            sources: note.sources.iter().map(without_file_or_wording).collect(),
            usage: Usage::default(),
            ..note.clone()
        };
        self.insert(&rest)?;
        self.to_check.insert(rest.id);
        self.trail.remainders.push(rest.id);
        tension.remainder = Some(rest.id);
        self.tx.save_tension(&tension)
    }

    /// Whether another claim says this with at least the note's authority.
    fn is_served_already(&self, note: &Claim, text: &str) -> Result<bool> {
        Ok(self.tx.claims_saying(text)?.iter().any(|other| {
            other.status.is_in_service()
                && other.scope.is_same_as(&note.scope)
                && (other.is_confirmed() || !note.is_confirmed())
                && (other.is_backed() || !note.is_backed())
                && (other.is_protected() || !note.is_protected())
                && exact_wording(&other.text) == exact_wording(text)
        }))
    }

    fn live_rest(&self, note: ClaimId) -> Result<Vec<Claim>> {
        let mut live = Vec::new();
        let root = self.tx.claim(note)?.rest_of.unwrap_or(note);
        for id in self
            .tx
            .tensions_of(note)?
            .iter()
            .filter_map(|tension| tension.remainder)
        {
            let rest = self.tx.claim(id)?;
            // A tension's remainder may be that of its other side.
            if rest.rest_of == Some(root) && !rest.status.has_ended() {
                live.push(rest);
            }
        }
        Ok(live)
    }

    /// Returns the remainders that would end with a note. A disputed one is left to a person, and
    /// an agent's act does not end a protected one.
    pub(super) fn rests_ending_with(&self, note: ClaimId) -> Result<Vec<ClaimId>> {
        let mut ending = Vec::new();
        for rest in self.live_rest(note)? {
            let is_in_dispute =
                [rest.status, self.due_status(&rest)?].contains(&ClaimStatus::Disputed);
            if (self.by.is_person() || !rest.is_protected()) && !is_in_dispute {
                ending.push(rest.id);
            }
        }
        Ok(ending)
    }

    pub(super) fn end_rest(&mut self, note: ClaimId, successor: Option<ClaimId>) -> Result<()> {
        let reason = format!("it was the rest of {note}");
        for rest in self.rests_ending_with(note)? {
            if successor != Some(rest) {
                self.end(
                    rest,
                    &Ending {
                        successor,
                        ruling: None,
                        reason: Some(&reason),
                    },
                )?;
            }
        }
        Ok(())
    }
}
