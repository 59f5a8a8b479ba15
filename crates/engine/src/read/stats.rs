//! Counts, for a dashboard or an alert.

use std::collections::BTreeMap;

use atodds_core::records::{ClaimStatus, Impact, TensionStatus, Timestamp, days_before};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Result, Session,
    store::{TensionFilter, Tx},
};

pub type Tallies = BTreeMap<String, usize>;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub project: String,
    /// By status.
    pub claims: Tallies,
    /// By status.
    pub tensions: Tallies,
    pub open_by_impact: Tallies,
    pub suspects: usize,
    pub events: u32,
}

fn tally(names: &[&str], count: impl Fn(&str) -> Result<usize>) -> Result<Tallies> {
    names.iter().map(|&name| Ok((name.to_owned(), count(name)?))).collect()
}

pub(super) fn claims_by_status(tx: &Tx) -> Result<Tallies> {
    tally(ClaimStatus::NAMES, |name| tx.count_claims(name.parse()?))
}

pub(super) fn tensions_by_status(tx: &Tx) -> Result<Tallies> {
    tally(TensionStatus::NAMES, |name| tx.count_tensions(TensionFilter::of(name.parse()?)))
}

/// Seven days' worth of tensions.
pub struct Week {
    pub start: Timestamp,
    pub opened: usize,
    pub settled: usize,
}

impl Session<'_> {
    /// Oldest first. The last ends now.
    pub fn weeks(&self, count: u32) -> Result<Vec<Week>> {
        self.read(|viewer| {
            let starts = (1..=count).rev().map(|back| days_before(viewer.now, 7 * back));
            let mut weeks: Vec<Week> =
                starts.map(|start| Week { start, opened: 0, settled: 0 }).collect();
            for (detected, settled) in
                viewer.tx.tension_times(days_before(viewer.now, 7 * count))?
            {
                for (time, is_ruling) in [(Some(detected), false), (settled, true)] {
                    if let Some(week) =
                        weeks.iter_mut().rfind(|week| Some(week.start.as_millisecond()) <= time)
                    {
                        *if is_ruling { &mut week.settled } else { &mut week.opened } += 1;
                    }
                }
            }
            Ok(weeks)
        })
    }

    pub fn stats(&self) -> Result<Stats> {
        self.read(|viewer| {
            let (tx, open) = (viewer.tx, TensionFilter::of(TensionStatus::Open));
            Ok(Stats {
                project: self.project.clone(),
                claims: claims_by_status(tx)?,
                tensions: tensions_by_status(tx)?,
                open_by_impact: tally(Impact::NAMES, |name| {
                    tx.count_tensions(TensionFilter { impact: Some(name.parse()?), ..open })
                })?,
                suspects: tx.count_suspects()?,
                events: tx.counters()?.events,
            })
        })
    }
}
