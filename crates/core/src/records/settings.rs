use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;

/// A project's settings, which an owner changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    /// Rendered characters that open tensions raised by agents may take in a context.
    pub agent_allowance: u32,
    /// Days without use after which an unconfirmed claim drops to L3.
    pub unused_days: u32,
    pub stale_fact_days: Option<u32>,
    pub stale_decision_days: Option<u32>,
    pub stale_preference_days: Option<u32>,
    pub stale_constraint_days: Option<u32>,
    pub stale_pattern_days: Option<u32>,
    /// On a local store, an answer in a coding agent's dialog is a person's ruling.
    pub dialog_rulings: bool,
    /// Days between scheduled audits.
    pub audit_days: Option<u32>,
    /// Rulings shift the ranking of unconfirmed claims.
    pub learning: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            agent_allowance: 4_000,
            unused_days: 90,
            stale_fact_days: Some(30),
            stale_decision_days: Some(365),
            stale_preference_days: Some(365),
            stale_constraint_days: None,
            stale_pattern_days: None,
            dialog_rulings: false,
            audit_days: Some(7),
            learning: true,
        }
    }
}

impl Settings {
    pub fn stale_days(&self, kind: Kind) -> Option<u32> {
        match kind {
            Kind::Fact => self.stale_fact_days,
            Kind::Decision => self.stale_decision_days,
            Kind::Preference => self.stale_preference_days,
            Kind::Constraint => self.stale_constraint_days,
            Kind::Pattern => self.stale_pattern_days,
            Kind::Question => None,
        }
    }
}
