//! Counts, for a dashboard or an alert.

use std::collections::BTreeMap;

use atodds_core::records::{ClaimStatus, Impact, TensionStatus};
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

impl Session<'_> {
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
