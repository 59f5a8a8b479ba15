//! Runs detection for one claim against the project.

use atodds_core::{
    records::{Check, Claim, ClaimId, Evidence, Kind, Pair, Standing, TensionId},
    rules,
    text::speaks_of_self,
    verdict::{Crowd, Verdict},
};

use super::{Change, neighbours};
use crate::{
    Result,
    detect::{Setting, add_skipped},
};

/// The sameness from which a claim restates a ruling's loser. It takes less than a merge, which must
/// lose nothing, and less again if the claim is also a suspect against the winner.
pub(super) const RESTATES: f64 = 0.5;
const RESTATES_AND_DOUBTED: f64 = 0.1;

/// A live claim that the arriving one conflicts with. The evidence has the older side first.
#[derive(Clone)]
pub struct Clash {
    pub with: ClaimId,
    pub evidence: Evidence,
    pub relapse_of: Option<TensionId>,
}

impl Clash {
    pub fn new(with: ClaimId, evidence: Evidence) -> Self {
        Self { with, evidence, relapse_of: None }
    }
}

#[derive(Default)]
pub struct Inspection {
    /// Live claims that say the same, and whether in the same words.
    pub duplicates: Vec<(Claim, bool)>,
    pub restated_losers: Vec<ClaimId>,
    pub clashes: Vec<Clash>,
    pub suspects: Vec<Clash>,
    /// A model was missing, so the claim is to be checked again.
    pub incomplete: bool,
}

impl Inspection {
    pub fn forget(&mut self, claim: ClaimId) {
        self.duplicates.retain(|(it, _)| it.id != claim);
        self.clashes.retain(|it| it.with != claim);
        self.suspects.retain(|it| it.with != claim);
    }

    pub fn add_clash(&mut self, clash: Clash) {
        match self.clashes.iter_mut().find(|it| it.with == clash.with) {
            Some(known) => known.relapse_of = known.relapse_of.or(clash.relapse_of),
            None => self.clashes.push(clash),
        }
    }
}

impl Change<'_> {
    pub(super) fn inspect(&mut self, claim: &Claim) -> Result<Inspection> {
        let mut found = Inspection::default();
        if !self.checker.is_ready() {
            return Ok(found);
        }
        let subject = self.checker.subject(self.tx, claim)?;
        let mut skipped = subject.skipped.clone();
        // Losers of rulings that this claim does not contradict, and how like them it is.
        let mut losers = Vec::new();
        let mut others = Vec::new();
        for other in neighbours::find(self.tx, self.checker.model().as_deref(), &subject, claim.id)?
        {
            if claim.scope.can_meet(&other.scope) && !are_about_two_speakers(claim, &other) {
                others.push((self.checker.subject(self.tx, &other)?, other));
            }
        }
        let standing = others.iter().filter(|(_, other)| other.status.is_standing());
        let crowd = Crowd {
            among: self.first_new_claim as usize,
            ..subject.among(standing.map(|(subject, _)| &**subject))
        };
        for (that, other) in others {
            let (older, newer, setting) = match other.id < claim.id {
                true => (that, subject.clone(), setting(&other, claim, crowd)),
                false => (subject.clone(), that, setting(claim, &other, crowd)),
            };
            let Some(setting) = setting else { continue };
            let compared = self.checker.compare(older, newer, setting);
            add_skipped(&mut skipped, compared.skipped_checks);
            let verdict = compared.comparison.verdict;
            let asserts = claim.kind != Kind::Question && other.kind != Kind::Question;
            if other.status.has_ended() {
                losers.extend(
                    (verdict <= Verdict::Duplicate && asserts)
                        .then_some((other, compared.comparison.sameness)),
                );
                continue;
            }
            match (verdict, compared.comparison.evidence) {
                (Verdict::Contradiction, Some(evidence)) if asserts => {
                    found.clashes.push(Clash::new(other.id, evidence))
                }
                (Verdict::Suspect, Some(evidence)) if asserts => {
                    found.suspects.push(Clash::new(other.id, evidence))
                }
                (Verdict::Duplicate, Some(evidence))
                    if claim.scope.is_same_as(&other.scope)
                        && (asserts || claim.kind == other.kind) =>
                {
                    found.duplicates.push((other, evidence.check == Check::SameWords));
                }
                _ => {}
            }
        }
        for (loser, sameness) in losers {
            found.restated_losers.extend((sameness >= RESTATES).then_some(loser.id));
            self.find_relapse(claim, &loser, sameness, &mut found)?;
        }
        for Clash { with: other, evidence, .. } in [&found.clashes[..], &found.suspects].concat() {
            let qualifies = !rules::is_proof(evidence.check) && self.explains(claim, other)?;
            if qualifies || self.exempt.contains(&Pair::new(claim.id, other)) {
                found.forget(other);
            }
        }
        found.incomplete = skipped.iter().any(|it| it.retry);
        add_skipped(&mut self.trail.skipped, skipped);
        Ok(found)
    }

    /// A relapse repeats a ruling's loser, or sides with it against the winner.
    fn find_relapse(
        &self,
        claim: &Claim,
        loser: &Claim,
        sameness: f64,
        found: &mut Inspection,
    ) -> Result<()> {
        let Some((ruling, winner)) = loser.ended_by_ruling.zip(loser.superseded_by) else {
            return Ok(());
        };
        let winner = self.tx.claim(winner)?;
        let upheld = winner
            .notes
            .iter()
            .any(|note| note.tension == ruling && note.standing == Standing::Upheld);
        let clashes = found.clashes.iter().any(|clash| clash.with == winner.id);
        let stands = !winner.status.has_ended()
            && winner.id != claim.id
            && claim.scope.can_meet(&winner.scope);
        let is_doubted = found.suspects.iter().any(|suspect| suspect.with == winner.id);
        let restates = sameness >= if is_doubted { RESTATES_AND_DOUBTED } else { RESTATES };
        let repeats_winner = found.duplicates.iter().any(|(twin, _)| twin.id == winner.id);
        if upheld && stands && (clashes || (restates && !repeats_winner)) {
            found.suspects.retain(|suspect| suspect.with != winner.id);
            found.add_clash(Clash {
                with: winner.id,
                evidence: Evidence::certain(Check::Relapse),
                relapse_of: Some(ruling),
            });
        }
        Ok(())
    }

    /// A pattern qualifies the claims of its own ruling, so only a flat denial of one counts.
    fn explains(&self, claim: &Claim, other: ClaimId) -> Result<bool> {
        let other = self.tx.claim(other)?;
        for (pattern, subject) in [(claim, &other), (&other, claim)] {
            if let Some(ruling) = pattern.made_by_ruling.filter(|_| pattern.kind == Kind::Pattern) {
                let is_side = self
                    .tx
                    .find_tension(ruling)?
                    .is_some_and(|it| it.sides.other(subject.id).is_some());
                if is_side || subject.made_by_ruling == Some(ruling) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// One person's "I" is not another's.
fn are_about_two_speakers(a: &Claim, b: &Claim) -> bool {
    let (one, other) = (&a.asserted_by, &b.asserted_by);
    one.is_human()
        && other.is_human()
        && one != other
        && speaks_of_self(&a.text)
        && speaks_of_self(&b.text)
}

/// Two claims that both began as lines of instruction files are read as such, or not at all.
fn setting(older: &Claim, newer: &Claim, crowd: Crowd) -> Option<Setting> {
    let origins = [older, newer].map(|claim| claim.sources.first()?.file.as_ref());
    // An agent writes the files too, so their layout must not shield its claim from a person's.
    let challenges = |own: &Claim, other: &Claim| {
        !own.asserted_by.is_human() && !own.is_confirmed() && other.is_confirmed()
    };
    let (false, [Some(a), Some(b)]) =
        (challenges(older, newer) || challenges(newer, older), origins)
    else {
        return Some(Setting::Claims(crowd));
    };
    let standing = a.task.is_none() && b.task.is_none();
    (a.is_compared_with(b)
        || older.text == newer.text
        || (a.task == b.task && rules::denies_flatly(&older.text, &newer.text)))
    .then(|| Setting::directives(&a.headings, &b.headings, standing, crowd))
}
