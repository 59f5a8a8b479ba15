//! Chooses the judge's thresholds and discount on domains that it was not trained on.

use std::{collections::HashMap, fs, sync::Arc};

use atodds_core::verdict::{Crowd, Discount, Opinion, Thresholds};
use atodds_engine::detect::{Detector, cosine};
use atodds_models::{
    Embed, Embedder, Judge, JudgePairs, ModelFiles, NoProgress, Precision, Profile,
};

use crate::{
    Result,
    data::{self, Store},
    replay,
};

/// Both are above the 0.97 that is aimed at, since a choice made here does worse on other data.
const PAIR_PRECISION: f64 = 0.975;
const STORE_PRECISION: f64 = 0.98;
/// A false alarm costs more than a miss, so no pair is raised at much under these odds.
const LEAST_CONTRADICTION: f64 = 0.7;
/// The budget is one in four. Half of it is left for stores that are denser than these.
const SUSPECTS_PER_WRITE: f64 = 0.125;
/// Lower scores say nothing: training leaves even the plainest pairs near 0.01.
const LOWEST: f64 = 0.05;
const WEIGHTS: [f64; 4] = [0.0, 2.5, 5.0, 7.5];

/// Reports every score as a suspect, undiscounted, so that one replay serves every choice.
struct Doubting(Judge);

impl JudgePairs for Doubting {
    fn judge(&self, pairs: &[(&str, &str)]) -> atodds_models::Result<Vec<Opinion>> {
        self.0.judge(pairs)
    }

    fn thresholds(&self) -> Thresholds {
        Thresholds {
            contradiction: 2.0,
            suspect: LOWEST,
            discount: Discount::NONE,
            ..self.0.thresholds()
        }
    }
}

struct Scored {
    /// None if a rule raised it, which no threshold changes.
    score: Option<f64>,
    cosine: f32,
    crowd: Crowd,
    is_true: bool,
    /// Between a labelled line and the claim that it was written for.
    on_written_pair: bool,
    on_consistent_write: bool,
}

#[derive(Default)]
struct Replayed {
    alarms: Vec<Scored>,
    contradictions: usize,
    consistent_writes: usize,
}

impl Replayed {
    fn add(&mut self, store: &Store, detector: &Arc<Detector>, embedder: &dyn Embed) -> Result<()> {
        let texts: Vec<&str> =
            store.standing.iter().chain(&store.arrivals).map(|row| row.text.as_str()).collect();
        let vectors: HashMap<&str, Vec<f32>> =
            texts.iter().copied().zip(embedder.embed(&texts)?).collect();
        for (index, case) in
            replay::stores(detector, std::slice::from_ref(store))?.iter().enumerate()
        {
            let to = |other: &str| cosine(&vectors[case.text.as_str()], &vectors[other]);
            let earlier = &texts[..index.min(store.standing.len())];
            let crowd = Crowd {
                size: earlier.len(),
                nearest: earlier.iter().map(|it| to(it)).fold(0.0, f32::max),
                among: earlier.len(),
            };
            self.alarms.extend(case.alarms.iter().map(|alarm| Scored {
                score: (!alarm.is_tension).then_some(alarm.score),
                cosine: to(&alarm.against),
                crowd,
                is_true: alarm.is_true,
                on_written_pair: alarm.against == case.partner,
                on_consistent_write: case.label.is_none(),
            }));
            self.contradictions += usize::from(case.is_contradiction());
            self.consistent_writes += usize::from(case.label.is_none());
        }
        Ok(())
    }

    fn raised(&self, threshold: f64, discount: Discount) -> impl Iterator<Item = &Scored> + Clone {
        let fires = move |it: &&Scored| {
            it.score.is_none_or(|score| discount.apply(score, it.cosine, it.crowd) >= threshold)
        };
        self.alarms.iter().filter(fires)
    }
}

fn precision<'a>(alarms: impl Iterator<Item = &'a Scored> + Clone) -> f64 {
    alarms.clone().filter(|it| it.is_true).count() as f64 / alarms.count() as f64
}

fn lowest_threshold(is_good: impl Fn(f64) -> bool) -> Result<f64> {
    let mut candidates = (5..100).map(|step| f64::from(step) / 100.0);
    Ok(candidates.find(|&it| is_good(it)).ok_or("no threshold reaches the target")?)
}

pub fn run(stores: &[Store]) -> Result<()> {
    let (files, profile) = (ModelFiles::from_env(), Profile::English);
    let (embedder, judge) =
        profile.embedder().zip(profile.judge()).ok_or("the profile has no models")?;
    let embedder = Arc::new(Embedder::load(embedder, &files, &NoProgress)?);
    let judge = Judge::load(judge, Precision::Int8, &files, &NoProgress)?;
    let shipped = judge.thresholds();
    let detector =
        Arc::new(Detector::with_models(Some(embedder.clone()), Some(Arc::new(Doubting(judge)))));
    let mut replayed = Replayed::default();
    stores.iter().try_for_each(|store| replayed.add(store, &detector, &*embedder))?;

    let undiscounted = |threshold| replayed.raised(threshold, Discount::NONE);
    let contradiction = lowest_threshold(|threshold| {
        let written = undiscounted(threshold).filter(|it| it.on_written_pair);
        threshold >= LEAST_CONTRADICTION && precision(written) >= PAIR_PRECISION
    })?;
    let suspect = lowest_threshold(|it| {
        let noise = undiscounted(it).filter(|it| it.on_consistent_write).count();
        noise as f64 <= SUSPECTS_PER_WRITE * replayed.consistent_writes as f64
    })?;

    // That threshold suits a lone pair. The discount must make it hold on whole stores too.
    println!("crowded  behind  distant  precision  recall");
    let mut choices = Vec::new();
    for (behind, distant) in WEIGHTS.into_iter().flat_map(|it| WEIGHTS.map(|other| (it, other))) {
        let mut discounts =
            (0..200).map(|step| Discount { crowded: f64::from(step) / 50.0, behind, distant });
        if let Some(discount) =
            discounts.find(|&it| precision(replayed.raised(contradiction, it)) >= STORE_PRECISION)
        {
            let raised = replayed.raised(contradiction, discount);
            let recall = raised.clone().filter(|it| it.is_true).count() as f64
                / replayed.contradictions as f64;
            println!(
                "{:7.2}  {behind:6.1}  {distant:7.1}  {:9.3}  {recall:6.3}",
                discount.crowded,
                precision(raised)
            );
            choices.push((recall, discount));
        }
    }
    let (_, discount) = choices
        .into_iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .ok_or("no discount reaches the precision")?;
    let chosen =
        serde_json::to_string_pretty(&Thresholds { contradiction, suspect, discount, ..shipped })?;
    println!("{chosen}");
    Ok(fs::write(data::repository().join("crates/models/assets/thresholds.json"), chosen + "\n")?)
}
