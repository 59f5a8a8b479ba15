//! Chooses the judge's two thresholds on domains that it was not trained on.

use std::{fs, sync::Arc};

use atodds_core::verdict::{Opinion, Thresholds};
use atodds_engine::detect::Detector;
use atodds_models::{Embedder, Judge, JudgePairs, ModelFiles, NoProgress, Precision, Profile};

use crate::{
    Result,
    data::{self, Store},
    replay::{self, Alarm, Case},
};

const WANTED_PRECISION: f64 = 0.97;
/// The budget is one in four. Half of it is left for stores that are denser than these.
const SUSPECTS_PER_WRITE: f64 = 0.125;
const LOWEST: f64 = 0.1;

/// Reports every score from `LOWEST` up as a suspect, so that one replay serves every threshold.
struct Doubting(Judge);

impl JudgePairs for Doubting {
    fn judge(&self, pairs: &[(&str, &str)]) -> atodds_models::Result<Vec<Opinion>> {
        self.0.judge(pairs)
    }

    fn thresholds(&self) -> Thresholds {
        Thresholds { contradiction: 2.0, suspect: LOWEST, ..self.0.thresholds() }
    }
}

pub fn run(stores: &[Store]) -> Result<()> {
    let (files, profile) = (ModelFiles::from_env(), Profile::English);
    let (embedder, judge) =
        profile.embedder().zip(profile.judge()).ok_or("the profile has no models")?;
    let judge = Judge::load(judge, Precision::Int8, &files, &NoProgress)?;
    let duplicate = judge.thresholds().duplicate;
    let detector = Detector::with_models(
        Some(Arc::new(Embedder::load(embedder, &files, &NoProgress)?)),
        Some(Arc::new(Doubting(judge))),
    );
    let cases = replay::stores(&Arc::new(detector), stores)?;

    let count =
        |test: &dyn Fn(&Case) -> bool| cases.iter().filter(|case| test(case)).count() as f64;
    let (mut contradiction, mut suspect) = (None, None);
    println!("threshold  precision  recall  alarms per consistent write");
    let coarse = (2..16).map(|step| f64::from(step) / 20.0);
    for threshold in coarse.chain((80..100).map(|step| f64::from(step) / 100.0)) {
        let fires = |alarm: &&Alarm| alarm.is_tension || alarm.score >= threshold;
        let raised = |test: &dyn Fn(&Case) -> bool| {
            cases
                .iter()
                .filter(|case| test(case))
                .flat_map(|case| &case.alarms)
                .filter(fires)
                .count() as f64
        };
        let found = count(&|case| case.alarms.iter().filter(fires).any(|alarm| alarm.is_true));
        let (precision, noise) = (
            found / raised(&|_| true),
            raised(&|case| case.label.is_none()) / count(&|case| case.label.is_none()),
        );
        println!(
            "{threshold:9.2}  {precision:9.3}  {:6.3}  {noise:.3}",
            found / count(&Case::is_contradiction)
        );
        contradiction = contradiction.or((precision >= WANTED_PRECISION).then_some(threshold));
        suspect = suspect.or((noise <= SUSPECTS_PER_WRITE).then_some(threshold));
    }
    let (contradiction, suspect) =
        contradiction.zip(suspect).ok_or("no threshold reaches the targets")?;
    let chosen = serde_json::json!({ "contradiction": contradiction, "suspect": suspect, "duplicate": duplicate });
    println!("{chosen}");
    Ok(fs::write(
        data::repository().join("crates/models/assets/thresholds.json"),
        format!("{chosen:#}\n"),
    )?)
}
