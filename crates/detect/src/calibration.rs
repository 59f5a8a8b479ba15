//! How the screen's and the judge's odds make one score, and where that becomes a verdict.
//! `training/calibrate.py` chooses the numbers, on data that neither model was trained on.

use std::sync::LazyLock;

use atodds_core::limits::NEIGHBOURS_BY_MEANING;
use serde::Deserialize;

use crate::Pairing;

pub const JSON: &str = include_str!("../assets/calibration.json");

pub static CALIBRATION: LazyLock<Calibration> =
    LazyLock::new(|| serde_json::from_str(JSON).unwrap_or_default());

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Calibration {
    /// For two texts that someone has put side by side.
    alone: Weights,
    /// For a write and one of its many neighbours.
    crowded: Weights,
    /// In a crowd, the judge reads a pair only if the screen gives it these odds.
    screen: f64,
    /// The same for plain prose, where the shape of a difference says less.
    screen_of_prose: f64,
    pub contradiction: f64,
    pub suspect: f64,
    pub duplicate: f64,
}

/// The terms of a sum of log-odds.
#[derive(Default, Deserialize)]
struct Weights {
    judge: f64,
    screen: f64,
    behind: f64,
    bias: f64,
    /// Added for plain prose, where a high score is less often a look-alike than among code spans.
    plain: f64,
}

/// How many others a pair is one of, up to a full set of neighbours. Each is a chance for a false
/// alarm, so a pair in a crowd needs more evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Crowd(usize);

impl Crowd {
    pub const ALONE: Self = Self(0);
    pub const FULL: Self = Self(NEIGHBOURS_BY_MEANING - 1);

    pub fn of(pairs: usize) -> Self {
        Self(pairs.saturating_sub(1).min(Self::FULL.0))
    }

    /// From 0 for a pair alone to 1 for one in a full set.
    fn fullness(self) -> f64 {
        self.0 as f64 / Self::FULL.0 as f64
    }
}

impl Calibration {
    /// Whether the screen's log-odds are worth the judge's time.
    pub fn passes_screen(&self, pairing: &Pairing, crowd: Crowd) -> bool {
        let least = if pairing.is_plain { self.screen_of_prose } else { self.screen };
        probability(pairing.screen) >= least * crowd.fullness().powi(4)
    }

    /// How likely a contradiction is, given the judge's probability.
    pub fn score(&self, judge: f64, pairing: &Pairing, crowd: Crowd) -> f64 {
        let crowd = crowd.fullness();
        let sum = |weights: &Weights| {
            let plain = if pairing.is_plain { weights.plain } else { 0.0 };
            weights.judge * log_odds(judge)
                + weights.screen * pairing.screen
                + weights.behind * f64::from(pairing.behind)
                + weights.bias
                + plain
        };
        probability((1.0 - crowd) * sum(&self.alone) + crowd * sum(&self.crowded))
    }
}

pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn log_odds(probability: f64) -> f64 {
    let bounded = probability.clamp(1e-4, 1.0 - 1e-4);
    (bounded / (1.0 - bounded)).ln()
}
