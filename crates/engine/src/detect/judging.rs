//! What the judge is asked about a pair, and how its answers add up to one opinion.

use atodds_core::verdict::{Opinion, Thresholds};
use atodds_models::JudgePairs;

use super::{Detector, Plan, SkippedCheck, Step, plan::Triggered};

type Result<T> = std::result::Result<T, SkippedCheck>;

impl Detector {
    /// One for each pairing that needs the judge. The plans are all of claims or all of directives.
    pub(super) fn opinions(&self, plans: &[Plan]) -> Result<Vec<(Opinion, Thresholds)>> {
        let texts: Vec<[String; 2]> = plans.iter().flat_map(Plan::judged_texts).collect();
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let of_directives = plans.iter().any(Plan::is_of_directives);
        let judge = if of_directives { self.directive_judge() } else { self.judge() }?;
        let mut opinions = read_both_ways(judge, &texts.iter().collect::<Vec<_>>())?;
        let pairings = plans.iter().flat_map(|plan| &plan.pairings).filter(|it| it.for_judge);
        for (pairing, opinion) in pairings.zip(&mut opinions) {
            if let Some(triggered) = &pairing.triggered {
                opinion.contradiction = opinion.contradiction.max(overlap(judge, triggered)?);
            }
        }
        Ok(opinions.into_iter().map(|opinion| (opinion, judge.thresholds())).collect())
    }
}

/// How likely it is that the effects clash and the triggers can hold together.
fn overlap(judge: &dyn JudgePairs, triggered: &Triggered) -> Result<f64> {
    let clash = |pair| {
        Ok(read_both_ways(judge, &[pair])?.first().map_or(0.0, |opinion| opinion.contradiction))
    };
    let of_effects = clash(&triggered.effects)?;
    match &triggered.doubtful_triggers {
        Some(triggers) if of_effects >= judge.thresholds().suspect => {
            let statements = triggers.each_ref().map(|trigger| {
                trigger
                    .split_once(char::is_whitespace)
                    .map_or_else(String::new, |(_, rest)| rest.to_owned())
            });
            let exclusive = read_both_ways(judge, &[&statements])?;
            Ok(exclusive.iter().fold(of_effects, |odds, it| odds.min(1.0 - it.contradiction)))
        }
        _ => Ok(of_effects),
    }
}

/// What would be reported is read again with the texts swapped, and the two are averaged.
fn read_both_ways(judge: &dyn JudgePairs, pairs: &[&[String; 2]]) -> Result<Vec<Opinion>> {
    let read = |pairs: Vec<(&str, &str)>| {
        judge.judge(&pairs).map_err(|error| SkippedCheck::for_now(Step::Judge, error))
    };
    let mut opinions = read(pairs.iter().map(|[a, b]| (&**a, &**b)).collect())?;
    let at = judge.thresholds();
    let notable = |opinion: &Opinion| {
        opinion.contradiction >= at.suspect || opinion.duplicate >= at.duplicate
    };
    let again: Vec<usize> = (0..opinions.len()).filter(|&at| notable(&opinions[at])).collect();
    let swapped = read(again.iter().map(|&at| (&*pairs[at][1], &*pairs[at][0])).collect())?;
    for (at, second) in again.into_iter().zip(swapped) {
        let first = opinions[at];
        opinions[at] = Opinion {
            contradiction: first.contradiction.midpoint(second.contradiction),
            duplicate: first.duplicate.min(second.duplicate),
        };
    }
    Ok(opinions)
}
