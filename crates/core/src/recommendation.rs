//! Advice on a tension, by the order of precedence. It is never applied by itself.

use std::cmp::Ordering;

use serde::Serialize;

use crate::{
    records::{Check, Claim, Evidence, Outcome},
    rules::announces_change,
};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Recommendation {
    /// None when nothing favours a side.
    pub outcome: Option<Outcome>,
    pub reason: String,
}

/// `a` is the older claim.
pub fn recommend(a: &Claim, b: &Claim, evidence: &Evidence) -> Recommendation {
    let advise = |outcome, reason: String| Recommendation { outcome: Some(outcome), reason };
    let same_scope = a.scope.is_same_as(&b.scope);
    let (for_a, for_b) = if same_scope {
        (Outcome::AWins, Outcome::BWins)
    } else {
        (Outcome::APrecedes, Outcome::BPrecedes)
    };
    let favoured = |order| match order {
        Ordering::Greater => Some((for_a, a)),
        Ordering::Less => Some((for_b, b)),
        Ordering::Equal => None,
    };
    if let Some((outcome, side)) = favoured(a.layer.cmp(&b.layer)) {
        return advise(outcome, format!("{} is in the higher layer, {}", side.id, side.layer));
    }
    if let Some((outcome, side)) = favoured(a.scope.specificity().cmp(&b.scope.specificity())) {
        return advise(outcome, format!("{} has the more specific scope", side.id));
    }
    let revised = matches!(evidence.check, Check::Quantity | Check::Value)
        && a.asserted_by == b.asserted_by
        && a.asserted_at < b.asserted_at;
    let has_authority = b.is_confirmed() || !a.is_confirmed();
    if has_authority
        && (revised || evidence.check == Check::Supersedes || announces_change(&b.text))
    {
        return advise(Outcome::BWins, format!("{} is the newer version of the same rule", b.id));
    }
    if !same_scope {
        return advise(
            Outcome::Merged,
            "one rule could keep both, and say where each applies".into(),
        );
    }
    Recommendation { outcome: None, reason: "needs a ruling".into() }
}
