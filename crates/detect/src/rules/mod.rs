//! Checks that need no model. Each fires only where two texts say the same thing apart from the
//! clash, because a false alarm costs more than a miss.

pub mod breach;
mod change;
pub mod clauses;
mod condition;
mod difference;
mod merge;
mod polarity;
mod quantity;
mod reading;
mod units;
mod value;
mod waiver;

pub use change::announces_change;
pub use condition::{Conditional, Meeting, conditions_exclude, meeting, split_condition};
pub use difference::differing_spans;
pub use merge::{exact_wording, loses_nothing};
pub use quantity::align_units;
pub use reading::Reading;
pub use waiver::Duties;

use atodds_core::records::{Check, Evidence};

/// What the rules make of a pair.
#[derive(Debug, Clone, PartialEq)]
pub enum RuleResult {
    Clash(Evidence),
    /// They make the same statement, apart from articles, inflection and the spelling of amounts.
    Same,
    /// They make the same statement with amounts that can both hold, which arithmetic knows and a
    /// model does not.
    AmountsAgree,
    Unknown,
}

pub fn compare(older: &Reading, newer: &Reading) -> RuleResult {
    if merge::say_the_same(older, newer) {
        return RuleResult::Same;
    }
    let clash = polarity::clash(older, newer)
        .or_else(|| quantity::clash(older, newer))
        .or_else(|| value::clash(older, newer))
        .or_else(|| change::clash(older, newer));
    match clash {
        Some(evidence) => RuleResult::Clash(evidence),
        None if quantity::agree(older, newer) => RuleResult::AmountsAgree,
        None => RuleResult::Unknown,
    }
}

/// Whether the rule rests on grammar or arithmetic alone. The others assume that a thing has
/// one value, which the judge knows better.
pub fn is_proof(check: Check) -> bool {
    matches!(check, Check::Negation | Check::Modality)
}

/// Whether grammar alone shows that the two texts contradict each other.
pub fn denies_flatly(a: &str, b: &str) -> bool {
    let result = compare(&Reading::new(a), &Reading::new(b));
    matches!(result, RuleResult::Clash(evidence) if is_proof(evidence.check))
}
