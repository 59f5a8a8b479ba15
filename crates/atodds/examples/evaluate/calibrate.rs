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

/// Above the promised 0.97, since a choice made on these stores does a little worse on others.
const WANTED_PRECISION: f64 = 0.98;
/// The budget is one in four. Half of it is left for stores that are denser than these.
const SUSPECTS_PER_WRITE: f64 = 0.125;
/// The write path reads no pair twice below this, so lower scores are too rough to use.
const LOWEST: f64 = 0.15;
const WEIGHTS: [f64; 5] = [0.0, 2.5, 5.0, 7.5, 10.0];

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
            discount: Discount::default(),
            ..self.0.thresholds()
        }
    }
}

#[derive(Debug)]
struct Scored {
    /// None if a rule raised it, which no threshold changes.
    score: Option<f64>,
    cosine: f32,
    crowd: Crowd,
    is_true: bool,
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
            };
            self.alarms.extend(case.alarms.iter().map(|alarm| Scored {
                score: (!alarm.is_tension).then_some(alarm.score),
                cosine: to(&alarm.against),
                crowd,
                is_true: alarm.is_true,
                on_consistent_write: case.label.is_none(),
            }));
            self.contradictions += usize::from(case.is_contradiction());
            self.consistent_writes += usize::from(case.label.is_none());
        }
        Ok(())
    }

    /// Precision, recall, and alarms for each consistent write.
    fn at(&self, threshold: f64, discount: Discount) -> (f64, f64, f64) {
        let fires = |it: &&Scored| {
            it.score.is_none_or(|score| discount.apply(score, it.cosine, it.crowd) >= threshold)
        };
        let count = |test: fn(&Scored) -> bool| {
            self.alarms.iter().filter(fires).filter(|it| test(it)).count() as f64
        };
        let found = count(|it| it.is_true);
        (
            found / count(|_| true),
            found / self.contradictions as f64,
            count(|it| it.on_consistent_write) / self.consistent_writes as f64,
        )
    }
}

fn candidates() -> impl Iterator<Item = f64> {
    (30..200).map(|step| f64::from(step) / 200.0)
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
    fs::write(
        "/tmp/alarms.txt",
        replayed.alarms.iter().map(|it| format!("{it:?}\n")).collect::<String>(),
    )?; // TEMP

    println!("behind  distant  threshold  precision  recall");
    let mut choices = Vec::new();
    for discount in
        WEIGHTS.into_iter().flat_map(|behind| WEIGHTS.map(|distant| Discount { behind, distant }))
    {
        if let Some(threshold) =
            candidates().find(|&it| replayed.at(it, discount).0 >= WANTED_PRECISION)
        {
            let (precision, recall, _) = replayed.at(threshold, discount);
            println!(
                "{:6.1}  {:7.1}  {threshold:9.3}  {precision:9.3}  {recall:6.3}",
                discount.behind, discount.distant
            );
            choices.push((recall, threshold, discount));
        }
    }
    let (_, contradiction, discount) = choices
        .into_iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .ok_or("no choice reaches the precision")?;
    let suspect = candidates()
        .find(|&it| replayed.at(it, discount).2 <= SUSPECTS_PER_WRITE)
        .ok_or("no threshold keeps suspects rare")?;
    let chosen =
        serde_json::to_string_pretty(&Thresholds { contradiction, suspect, discount, ..shipped })?;
    println!("{chosen}");
    Ok(fs::write(data::repository().join("crates/models/assets/thresholds.json"), chosen + "\n")?)
}
