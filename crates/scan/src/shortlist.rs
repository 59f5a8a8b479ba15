//! Spends the judge's time: a glance at many pairs, cut to what they share, and then a full reading
//! of those that looked like something.

use atodds_core::verdict::Opinion;
use atodds_engine::detect::{Detector, Plan};

use crate::{
    candidates::{self, Candidate},
    clauses::excerpt,
    rulebook::Rulebook,
};

/// The judge takes nearly all the time, so what it reads grows only with the directives.
const GLANCED_BYTES_PER_DIRECTIVE: usize = 240;
/// Most of this is read twice, the second time with the texts swapped.
const READ_BYTES_PER_DIRECTIVE: usize = 35;
/// A smaller set gets the time of this many.
const DIRECTIVES_AT_LEAST: usize = 300;
const GLANCES_PER_STEP: usize = 48;
/// A pair that looks less like a conflict or a repeat is not read in full, even if there is time.
const LEAST_PROMISE: f64 = 0.03;

pub struct Listed<'a> {
    pub candidate: Candidate<'a>,
    pub plan: Plan,
    /// None if the rules have decided the pair, or the judge is missing.
    pub glance: Option<Opinion>,
}

impl<'a> Rulebook<'a> {
    /// All the pairs that the rules can decide, and the likeliest for the judge, best first.
    pub fn comparisons(&self, effort: usize) -> Vec<Listed<'a>> {
        let mut room = self.room(GLANCED_BYTES_PER_DIRECTIVE, effort);
        let mut chosen = Vec::new();
        for candidate in candidates::rank(self) {
            let plan = self.plan(candidate.rules, candidate.places);
            if plan.is_decided_by_rules() || (plan.needs_judge() && room > 0) {
                room = room.saturating_sub(self.excerpts(&candidate).concat().len());
                chosen.push(Listed { candidate, plan, glance: None });
            }
        }
        chosen
    }

    /// The pairs to read in full, and the rest of those that had a glance.
    pub(crate) fn shortlist(&self, detector: &Detector, effort: usize) -> [Vec<Listed<'a>>; 2] {
        let (mut chosen, mut open): (Vec<_>, Vec<_>) =
            self.comparisons(effort).into_iter().partition(|it| it.plan.is_decided_by_rules());
        self.glance(&mut open, detector);
        open.sort_by(|a, b| self.promise(b).total_cmp(&self.promise(a)));
        let mut room = self.room(READ_BYTES_PER_DIRECTIVE, effort);
        let mut rest = Vec::new();
        for listed in open {
            let is_read = room > 0 && self.promise(&listed) >= LEAST_PROMISE;
            let bytes = listed.plan.judged_texts().flatten().map(|text| text.len()).sum();
            room = room.saturating_sub(bytes);
            if is_read { &mut chosen } else { &mut rest }.push(listed);
        }
        [chosen, rest]
    }

    pub fn excerpts(&self, candidate: &Candidate) -> [String; 2] {
        let [a, b] = candidate.rules.map(|at| &self.rules[at].clauses);
        [excerpt(a, b), excerpt(b, a)]
    }

    fn room(&self, bytes_per_directive: usize, effort: usize) -> usize {
        self.rules.len().max(DIRECTIVES_AT_LEAST) * bytes_per_directive * effort
    }

    /// A judge that fails here fails in the full reading too, which reports it.
    fn glance(&self, pairs: &mut [Listed], detector: &Detector) {
        let (total, mut done) = (pairs.len(), 0);
        for some in pairs.chunks_mut(GLANCES_PER_STEP) {
            let texts: Vec<_> = some.iter().map(|it| self.excerpts(&it.candidate)).collect();
            let texts: Vec<_> = texts.iter().map(|[a, b]| (&**a, &**b)).collect();
            let judge = detector.directive_judge().ok();
            let Some(opinions) = judge.and_then(|judge| judge.judge(&texts).ok()) else { return };
            some.iter_mut().zip(opinions).for_each(|(it, opinion)| it.glance = Some(opinion));
            done += some.len();
            detector.progress.working("Looking for conflicts", done, total);
        }
    }

    fn promise(&self, listed: &Listed) -> f64 {
        let Some(glance) = listed.glance else { return 1.0 };
        let repeats = listed.candidate.places.iter().all(crate::duplication::counts);
        let lead = self.is_breach(listed.candidate.rules) && glance.contradiction >= LEAST_PROMISE;
        glance.contradiction.max(if repeats { glance.duplicate } else { 0.0 })
            + if lead { 0.5 } else { 0.0 }
    }
}
