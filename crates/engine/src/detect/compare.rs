//! Compares pairs in two steps: a cheap plan, then the judge on many plans at once.

use std::{collections::BTreeSet, sync::Arc};

use atodds_core::{
    records::{Check, Evidence},
    rules::{self, Finding},
    text::normalise,
    verdict::{self, Comparison, Crowd, Judged, Opinion, Thresholds, Verdict},
};
use atodds_models::Answer;
use serde::Serialize;

use super::{Detector, SkippedCheck, Step, Subject, add_skipped, cosine, subject::Passage};

/// Below this cosine the judge is not asked: the texts are about different things.
const LEAST_COSINE: f32 = 0.15;
/// The same for the further sentences of long claims, whose pairs are many.
const LEAST_COSINE_OF_SENTENCES: f32 = 0.45;
const LEAST_SHARED_WORDS_OF_SENTENCES: f32 = 0.3;
const PLANS_PER_STEP: usize = 32;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    #[serde(flatten)]
    pub comparison: Comparison,
    pub skipped_checks: Vec<SkippedCheck>,
}

/// The passages of two texts that are worth comparing, and what the rules made of them.
pub struct Plan {
    pub older: Arc<Subject>,
    pub newer: Arc<Subject>,
    pairings: Vec<Pairing>,
    crowd: Crowd,
}

struct Pairing {
    older: usize,
    newer: usize,
    finding: Finding,
    for_judge: bool,
}

impl Plan {
    pub fn new(older: Arc<Subject>, newer: Arc<Subject>, crowd: Crowd) -> Self {
        let pairing = |(i, j): (usize, usize)| {
            let (a, b) = (&older.passages[i], &newer.passages[j]);
            let finding = rules::compare(&a.reading, &b.reading);
            let related = cosine(&a.vector, &b.vector) >= LEAST_COSINE;
            let for_judge = a.legible && b.legible && related && verdict::needs_judge(&finding);
            Pairing { older: i, newer: j, finding, for_judge }
        };
        // A long claim need not agree with itself to be its own duplicate.
        let same = normalise(&older.text) == normalise(&newer.text);
        let pairings = if same {
            Vec::new()
        } else {
            counterparts(&older.passages, &newer.passages).into_iter().map(pairing).collect()
        };
        Self { older, newer, pairings, crowd }
    }

    pub fn needs_judge(&self) -> bool {
        self.pairings.iter().any(|pairing| pairing.for_judge)
    }

    fn passages(&self, pairing: &Pairing) -> (&Passage, &Passage) {
        (&self.older.passages[pairing.older], &self.newer.passages[pairing.newer])
    }

    fn conclude(&self, opinions: &mut impl Iterator<Item = (Opinion, Thresholds)>) -> Comparison {
        let compare = |pairing: &Pairing| {
            let (a, b) = self.passages(pairing);
            let opinion = if pairing.for_judge { opinions.next() } else { None };
            let (cosine, crowd) = (cosine(&a.vector, &b.vector), self.crowd);
            let opinion =
                opinion.map(|(opinion, thresholds)| Judged { opinion, thresholds, cosine, crowd });
            let mut comparison =
                verdict::combine(&a.reading, &b.reading, pairing.finding.clone(), opinion);
            if let Some(evidence) = &mut comparison.evidence {
                // In a long claim, the sentence itself is the best mark there is.
                let place = |span: Option<_>, passage: &Passage, subject: &Subject| {
                    let within =
                        span.map(|it: atodds_core::text::Span| it.shifted(passage.span.start));
                    within.or((subject.passages.len() > 1).then_some(passage.span))
                };
                evidence.span_a = place(evidence.span_a, a, &self.older);
                evidence.span_b = place(evidence.span_b, b, &self.newer);
            }
            comparison
        };
        let is_long = self.older.passages.len() > 1 || self.newer.passages.len() > 1;
        let all = self.pairings.iter().map(compare);
        match all.max_by(|a, b| a.verdict.cmp(&b.verdict).then(a.score.total_cmp(&b.score))) {
            None => Comparison::same_words(),
            // One shared sentence does not make long claims duplicates.
            Some(worst) if is_long && worst.verdict == Verdict::Duplicate => Comparison::COMPATIBLE,
            Some(worst) => worst,
        }
    }
}

/// Each passage with the one most like it on the other side, and always the best pair of all.
fn counterparts(older: &[Passage], newer: &[Passage]) -> BTreeSet<(usize, usize)> {
    let likeness = |(i, j): (usize, usize)| {
        let (a, b) = (&older[i], &newer[j]);
        (cosine(&a.vector, &b.vector) / LEAST_COSINE_OF_SENTENCES)
            .max(a.shared_words(b) / LEAST_SHARED_WORDS_OF_SENTENCES)
    };
    let best = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        pairs.map(|pair| (likeness(pair), pair)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    // A sentence that both sides share has been compared with its neighbours by its author.
    let unshared = |from: &[Passage], other: &[Passage]| -> Vec<usize> {
        let own: Vec<usize> = (0..from.len())
            .filter(|&at| !other.iter().any(|it| it.reading.text == from[at].reading.text))
            .collect();
        if own.is_empty() { (0..from.len()).collect() } else { own }
    };
    let (rows, columns) = (unshared(older, newer), unshared(newer, older));
    let of_older = rows.iter().filter_map(|&i| best(&mut columns.iter().map(|&j| (i, j))));
    let of_newer = columns.iter().filter_map(|&j| best(&mut rows.iter().map(|&i| (i, j))));
    let mut found: Vec<_> = of_older.chain(of_newer).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
        .into_iter()
        .enumerate()
        .filter(|(rank, (likeness, _))| *rank == 0 || *likeness >= 1.0)
        .map(|(_, (_, pair))| pair)
        .collect()
}

impl Detector {
    pub fn compare(&self, older: &str, newer: &str) -> Compared {
        let plan = Plan::new(
            Arc::new(self.subject(older)),
            Arc::new(self.subject(newer)),
            Crowd::default(),
        );
        self.carry_out_one(&plan)
    }

    pub fn carry_out_one(&self, plan: &Plan) -> Compared {
        let compatible =
            || Compared { comparison: Comparison::COMPATIBLE, skipped_checks: Vec::new() };
        self.carry_out(std::slice::from_ref(plan)).pop().unwrap_or_else(compatible)
    }

    /// One result for each plan, in order.
    pub fn carry_out(&self, plans: &[Plan]) -> Vec<Compared> {
        let mut results = Vec::with_capacity(plans.len());
        let mut endpoint_failure = None;
        for plans_now in plans.chunks(PLANS_PER_STEP) {
            let judged = self.opinions(plans_now);
            let mut opinions = judged.iter().flatten().copied();
            for plan in plans_now {
                let mut compared = Compared {
                    comparison: plan.conclude(&mut opinions),
                    skipped_checks: plan.newer.skipped.clone(),
                };
                add_skipped(&mut compared.skipped_checks, plan.older.skipped.iter().cloned());
                add_skipped(
                    &mut compared.skipped_checks,
                    judged.as_ref().err().filter(|_| plan.needs_judge()).cloned(),
                );
                self.consult(plan, &mut compared, &mut endpoint_failure);
                results.push(compared);
            }
            if plans.len() > PLANS_PER_STEP {
                self.progress.working("Checking pairs", results.len(), plans.len());
            }
        }
        results
    }

    fn opinions(&self, plans: &[Plan]) -> Result<Vec<(Opinion, Thresholds)>, SkippedCheck> {
        let passages = plans.iter().flat_map(|plan| {
            plan.pairings.iter().filter(|it| it.for_judge).map(|it| plan.passages(it))
        });
        let texts: Vec<(&str, String)> = passages
            .map(|(a, b)| (a.reading.text.as_str(), rules::align_units(&a.reading, &b.reading)))
            .collect();
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let judge = self.judge()?;
        let read = |pairs: Vec<(&str, &str)>| {
            judge.judge(&pairs).map_err(|error| SkippedCheck::for_now(Step::Judge, error))
        };
        let mut opinions = read(texts.iter().map(|(a, b)| (*a, b.as_str())).collect())?;
        // What would be reported is read again with the texts swapped, and the two are averaged.
        let at = judge.thresholds();
        let notable = |opinion: &Opinion| {
            opinion.contradiction >= at.suspect || opinion.duplicate >= at.duplicate
        };
        let again: Vec<usize> =
            (0..opinions.len()).filter(|&index| notable(&opinions[index])).collect();
        let swapped =
            read(again.iter().map(|&index| (texts[index].1.as_str(), texts[index].0)).collect())?;
        for (index, second) in again.into_iter().zip(swapped) {
            let first = opinions[index];
            opinions[index] = Opinion {
                contradiction: first.contradiction.midpoint(second.contradiction),
                duplicate: first.duplicate.min(second.duplicate),
            };
        }
        Ok(opinions.into_iter().map(|opinion| (opinion, at)).collect())
    }

    /// After one failure the endpoint is left alone, so that time-outs do not add up.
    fn consult(&self, plan: &Plan, compared: &mut Compared, failure: &mut Option<SkippedCheck>) {
        let Some(endpoint) = self
            .second_opinion
            .as_ref()
            .filter(|_| compared.comparison.verdict == Verdict::Suspect)
        else {
            return;
        };
        let ask = || {
            endpoint
                .ask(&plan.older.text, &plan.newer.text)
                .map_err(|error| SkippedCheck::for_good(Step::SecondOpinion, error))
        };
        match failure.clone().map_or_else(ask, Err) {
            Ok(Answer::Contradiction) => {
                let marked = compared
                    .comparison
                    .evidence
                    .take()
                    .unwrap_or(Evidence::certain(Check::SecondOpinion));
                let evidence = Evidence { check: Check::SecondOpinion, ..marked };
                compared.comparison = Comparison::of(Verdict::Contradiction, evidence);
            }
            Ok(Answer::Compatible) => {
                compared.comparison =
                    Comparison { score: compared.comparison.score, ..Comparison::COMPATIBLE }
            }
            Ok(Answer::Unsure) => {}
            Err(skipped) => compared.skipped_checks.push(failure.insert(skipped).clone()),
        }
    }
}
