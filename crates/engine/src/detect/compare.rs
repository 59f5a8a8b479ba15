//! Carries out plans, many at once, and puts what stays doubtful to the second opinion.

use std::sync::Arc;

use atodds_core::{
    records::{Check, Evidence},
    verdict::{Comparison, Crowd, Verdict},
};
use atodds_models::Answer;
use serde::Serialize;

use super::{Detector, Plan, Setting, SkippedCheck, Step, add_skipped};

const PLANS_PER_STEP: usize = 32;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    #[serde(flatten)]
    pub comparison: Comparison,
    pub skipped_checks: Vec<SkippedCheck>,
}

impl Detector {
    pub fn compare(&self, older: &str, newer: &str) -> Compared {
        let plan = Plan::new(
            Arc::new(self.subject(older)),
            Arc::new(self.subject(newer)),
            Setting::Claims(Crowd::default()),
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
        let of_one_judge = plans.chunk_by(|a, b| a.is_of_directives() == b.is_of_directives());
        for plans_now in of_one_judge.flat_map(|plans| plans.chunks(PLANS_PER_STEP)) {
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
