//! Runs detection for one claim against the project.

use std::sync::Arc;

use atodds_core::{
    Result,
    arbiter::Basis,
    records::{
        Check, Claim, ClaimId, ClaimStatus, Evidence, Impact, Kind, Origin, Pair, Standing,
        TensionId, Timestamp,
    },
};
use atodds_detect::{
    Comparison, Framing, Neighbour, Plan, Rank, SAYS_THE_SAME, Setting, SkippedCheck, Subject,
    Verdict, add_skipped, repeats::RESTATES, rules, scope::can_meet,
};

use super::{Change, neighbours};
use crate::speakers::are_about_two_speakers;

/// This lower sameness is enough to restate a ruling's loser, if the claim is also a suspect
/// against the winner.
const RESTATES_AND_DOUBTED: f64 = 0.1;

/// A live claim that the arriving one conflicts with. The evidence has the older side first.
#[derive(Clone)]
pub struct Clash {
    pub with: ClaimId,
    pub evidence: Evidence,
    pub relapse_of: Option<TensionId>,
    pub basis: Basis,
    /// A reader words its own question, and may rate the impact.
    pub question: Option<String>,
    pub impact: Option<Impact>,
}

impl Clash {
    pub fn new(with: ClaimId, evidence: Evidence) -> Self {
        Self {
            with,
            evidence,
            relapse_of: None,
            basis: Basis::OwnAct,
            question: None,
            impact: None,
        }
    }
}

/// What detection found for one claim.
#[derive(Default)]
pub struct Inspection {
    /// Live claims that say the same, and whether in the same words.
    pub duplicates: Vec<(Claim, bool)>,
    /// Losers of rulings and live claims that it restates without merging, which an audit reports.
    pub restated: Vec<ClaimId>,
    pub clashes: Vec<Clash>,
    pub suspects: Vec<Clash>,
    /// A claim that a person retired, and that this one restates.
    pub retired: Option<Clash>,
    /// The served claims that may be about the same thing, the likeliest first.
    pub related: Vec<ClaimId>,
    /// A model was missing, so the claim is to be checked again.
    pub incomplete: bool,
}

impl Inspection {
    pub fn forget(&mut self, claim: ClaimId) {
        self.duplicates.retain(|(twin, _)| twin.id != claim);
        self.clashes.retain(|clash| clash.with != claim);
        self.suspects.retain(|suspect| suspect.with != claim);
    }

    pub fn add_clash(&mut self, clash: Clash) {
        match self
            .clashes
            .iter_mut()
            .find(|known| known.with == clash.with)
        {
            Some(known) => known.relapse_of = known.relapse_of.or(clash.relapse_of),
            None => self.clashes.push(clash),
        }
    }

    /// Files a live claim under what its comparison with `claim` found.
    fn add_comparison(&mut self, claim: &Claim, other: Claim, comparison: Comparison) {
        let is_same_sort = (claim.kind == Kind::Question) == (other.kind == Kind::Question);
        match (comparison.verdict, comparison.evidence) {
            (Verdict::Contradiction, Some(evidence)) => {
                self.clashes.push(Clash::new(other.id, evidence))
            }
            (Verdict::Suspect, Some(evidence)) => {
                self.suspects.push(Clash::new(other.id, evidence))
            }
            (Verdict::Duplicate, Some(evidence))
                if claim.scope.is_same_as(&other.scope)
                    && is_same_sort
                    && claim.expires_at == other.expires_at =>
            {
                self.duplicates
                    .push((other, evidence.check == Check::SameWords));
            }
            (Verdict::Compatible, _)
                if comparison.sameness >= SAYS_THE_SAME && claim.scope.is_same_as(&other.scope) =>
            {
                self.restated.push(other.id);
            }
            _ => {}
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
        let losers = self.compare_with_neighbours(claim, &subject, &mut found, &mut skipped)?;
        for (loser, sameness) in losers {
            if sameness >= RESTATES {
                found.restated.push(loser.id);
            }
            self.find_relapse(claim, &loser, sameness, &mut found)?;
        }
        self.forget_excused_clashes(claim, &mut found)?;
        found.incomplete = skipped.iter().any(|check| check.retry);
        add_skipped(&mut self.trail.skipped, skipped);
        Ok(found)
    }

    /// Fills in `found` and `skipped`. Returns the losers of rulings that the claim does not
    /// contradict, each with how like the claim it is.
    fn compare_with_neighbours(
        &self,
        claim: &Claim,
        subject: &Arc<Subject>,
        found: &mut Inspection,
        skipped: &mut Vec<SkippedCheck>,
    ) -> Result<Vec<(Claim, f64)>> {
        let mut losers = Vec::new();
        let mut related = Vec::new();
        let (others, neighbours): (Vec<_>, Vec<_>) =
            self.neighbours(claim, subject)?.into_iter().unzip();
        let plans = Plan::for_neighbours(subject, &neighbours);
        for (other, plan) in others.into_iter().zip(plans) {
            if other.status == ClaimStatus::Active
                && let Some(relatedness) = plan.relatedness()
            {
                related.push((relatedness, other.id));
            }
            let as_restatement = (other.status == ClaimStatus::Retired)
                .then(|| plan.evidence_of_repeat(Check::Retired));
            let compared = self.checker.carry_out(plan);
            add_skipped(skipped, compared.skipped_checks);
            let comparison = compared.comparison;
            if !other.status.has_ended() {
                found.add_comparison(claim, other, comparison);
            } else if comparison.verdict <= Verdict::Duplicate {
                if comparison.sameness >= RESTATES
                    && let Some(evidence) = as_restatement
                {
                    found.retired = Some(Clash::new(other.id, evidence));
                }
                if other.ended_by_ruling.is_some() {
                    losers.push((other, comparison.sameness));
                }
            }
        }
        related.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.related = related.into_iter().map(|(_, id)| id).collect();
        Ok(losers)
    }

    /// Drops the clashes and suspects that a pattern, a ruling or this act has dealt with.
    pub(super) fn forget_excused_clashes(
        &self,
        claim: &Claim,
        found: &mut Inspection,
    ) -> Result<()> {
        let candidates = [&found.clashes[..], &found.suspects].concat();
        for clash in candidates {
            let other = clash.with;
            let is_explained =
                !rules::is_proof(clash.evidence.check) && self.explains(claim, other)?;
            let is_exempt = self.exempt.contains(&Pair::new(claim.id, other));
            if is_explained || is_exempt || self.were_ruled_to_coexist(claim, other)? {
                found.forget(other);
            }
        }
        Ok(())
    }

    /// Returns the claims that this one is compared with, each in the form that detection needs.
    fn neighbours(&self, claim: &Claim, subject: &Arc<Subject>) -> Result<Vec<(Claim, Neighbour)>> {
        let mut found = Vec::new();
        for other in neighbours::find(self.tx, self.checker.model().as_deref(), subject, claim.id)?
        {
            let is_older = other.id < claim.id;
            let framing = if is_older {
                framing(&other, claim)
            } else {
                framing(claim, &other)
            };
            if let Some(framing) = framing
                && can_meet(&claim.scope, &other.scope)
                && times_meet(claim, &other, self.now)
                && !are_about_two_speakers(self.tx, claim, &other)
            {
                let (subject, rank) = (self.checker.subject(self.tx, &other)?, rank(&other));
                found.push((
                    other,
                    Neighbour {
                        subject,
                        is_older,
                        framing,
                        rank,
                    },
                ));
            }
        }
        Ok(found)
    }

    /// A ruling that let two notes stand together holds for what is left of either.
    fn were_ruled_to_coexist(&self, claim: &Claim, other: ClaimId) -> Result<bool> {
        let notes = Pair::new(
            claim.rest_of.unwrap_or(claim.id),
            self.tx.claim(other)?.rest_of.unwrap_or(other),
        );
        if notes == Pair::new(claim.id, other) {
            return Ok(false);
        }
        let ruling = self
            .tx
            .tension_between(notes)?
            .and_then(|tension| tension.resolution);
        Ok(ruling.is_some_and(|ruling| ruling.outcome.winner(notes).is_none()))
    }

    /// Adds a clash if the claim repeats a ruling's loser, or sides with it against the winner.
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
            && can_meet(&claim.scope, &winner.scope);
        let is_doubted = found
            .suspects
            .iter()
            .any(|suspect| suspect.with == winner.id);
        let threshold = if is_doubted {
            RESTATES_AND_DOUBTED
        } else {
            RESTATES
        };
        let restates = sameness >= threshold;
        let repeats_winner = found
            .duplicates
            .iter()
            .any(|(twin, _)| twin.id == winner.id);
        if upheld && stands && (clashes || (restates && !repeats_winner)) {
            found.suspects.retain(|suspect| suspect.with != winner.id);
            found.add_clash(Clash {
                relapse_of: Some(ruling),
                ..Clash::new(winner.id, Evidence::certain(Check::Relapse))
            });
        }
        Ok(())
    }

    /// Whether one claim is a pattern from a ruling on the other. A pattern qualifies the claims of
    /// its own ruling, so only a flat denial of one counts.
    fn explains(&self, claim: &Claim, other: ClaimId) -> Result<bool> {
        let other = self.tx.claim(other)?;
        for (pattern, subject) in [(claim, &other), (&other, claim)] {
            if pattern.kind == Kind::Pattern
                && let Some(ruling) = pattern.made_by_ruling
            {
                let is_side = self
                    .tx
                    .find_tension(ruling)?
                    .is_some_and(|tension| tension.sides.other(subject.id).is_some());
                if is_side || subject.made_by_ruling == Some(ruling) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// What has expired conflicts with nothing. It is still compared with its own copy, so that importing
/// a file twice makes no second one.
fn times_meet(a: &Claim, b: &Claim, now: Timestamp) -> bool {
    (a.text_at(now).is_some() && b.text_at(now).is_some())
        || (a.text == b.text && a.expires_at == b.expires_at)
}

fn rank(claim: &Claim) -> Rank {
    match claim.status {
        ClaimStatus::Superseded | ClaimStatus::Retired => Rank::Loser,
        ClaimStatus::Held => Rank::Held,
        _ if claim.is_backed() => Rank::Backed,
        // A dispute withholds a claim already, so nothing is gained by getting past it.
        ClaimStatus::Disputed => Rank::Ordinary,
        _ if claim.is_protected() => Rank::Protected,
        _ => Rank::Ordinary,
    }
}

/// Says how to compare two claims. Two that both began as lines of instruction files are compared
/// as directives, or not at all.
fn framing(older: &Claim, newer: &Claim) -> Option<Framing> {
    let origins = [older, newer].map(|claim| claim.sources.first()?.file.as_ref());
    // These are two versions of a file, from two branches, and no checkout has both.
    let are_versions = |one: &Claim, other: &Claim| {
        one.is_only_followed()
            && other.is_line()
            && (one.has_left_its_files() || other.has_left_its_files())
    };
    if older.text != newer.text && (are_versions(older, newer) || are_versions(newer, older)) {
        return None;
    }
    // An agent writes the files too, so their layout must not shield its claim from a person's.
    let challenges = |own: &Claim, other: &Claim| {
        !own.asserted_by.is_person() && !own.is_backed() && other.is_backed()
    };
    if challenges(older, newer) || challenges(newer, older) {
        return Some(Framing::Claims);
    }
    let [Some(a), Some(b)] = origins else {
        return Some(Framing::Claims);
    };
    let are_comparable = a.is_compared_with(b)
        || older.text == newer.text
        || (a.task == b.task && rules::denies_flatly(&older.text, &newer.text));
    are_comparable.then(|| Framing::directives(&setting(older, a), &setting(newer, b)))
}

fn setting<'a>(claim: &Claim, origin: &'a Origin) -> Setting<'a> {
    Setting {
        path: &origin.path,
        headings: &origin.headings,
        lead_in: origin
            .has_lead_in
            .then(|| origin.parent.unwrap_or(origin.block)),
        is_for_task: origin.task.is_some(),
        is_scoped: !claim.scope.paths.is_empty(),
    }
}
