//! Decides who is served when claims conflict. No write path decides for itself.

use crate::records::{Claim, ClaimId, ClaimStatus, Hold, Impact, Rule, Tension, TensionStatus};

/// A standing claim that the arriving one conflicts with.
#[derive(Debug, Clone)]
pub struct Conflict<'a> {
    pub existing: &'a Claim,
    pub impact: Impact,
    /// The arriving text says that things have changed ("we no longer", "moved to").
    pub announces_change: bool,
    /// The arriving text restates the loser of a ruling that `existing` won.
    pub relapse: bool,
    pub same_batch: bool,
    /// Holding `existing` would also take away something that it says beside the clashing fact.
    pub existing_is_entangled: bool,
    /// The same, of the arriving claim.
    pub arriving_is_entangled: bool,
    /// Recorded by hand, not detected.
    pub reported: bool,
    /// What the tension would take in a context if it were open.
    pub rendered_chars: usize,
}

/// Whose act brought the claims together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Person,
    Agent { allowance_left: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// Both are disputed until a person rules.
    Open(Rule),
    /// One side is held. With no hold, a side was out of service already and nothing changes.
    Noted(Rule, Option<Hold>),
    /// An agent may not set two confirmed claims against each other.
    Suspect,
}

/// One decision for each conflict of a claim that is about to be served or confirmed.
pub fn arbitrate(arriving: &Claim, conflicts: &[Conflict], cause: Cause) -> Vec<Decision> {
    let mut decisions: Vec<_> = conflicts.iter().map(|it| decide(arriving, it, cause)).collect();
    let holds_arriving = |decision: &Decision| matches!(decision, Decision::Noted(_, Some(hold)) if hold.claim == arriving.id);
    let is_held = |decisions: &[Decision]| {
        arriving.status == ClaimStatus::Held || decisions.iter().any(holds_arriving)
    };

    if let Cause::Agent { allowance_left } = cause
        && !is_held(&decisions)
    {
        let open =
            decisions.iter().zip(conflicts).filter(|(it, _)| matches!(it, Decision::Open(_)));
        if open.map(|(_, conflict)| conflict.rendered_chars).sum::<usize>() > allowance_left {
            for (decision, conflict) in decisions.iter_mut().zip(conflicts) {
                if matches!(decision, Decision::Open(_)) {
                    *decision = holding(Rule::OverLimit, arriving.id, conflict.existing.id);
                }
            }
        }
    }

    // A held claim displaces nothing and opens nothing, unless a person reports it.
    let arriving_is_held = is_held(&decisions);
    for (decision, conflict) in decisions.iter_mut().zip(conflicts) {
        let existing_is_held = conflict.existing.status == ClaimStatus::Held;
        *decision = match *decision {
            Decision::Open(_) if conflict.reported && cause == Cause::Person => continue,
            Decision::Open(rule) if arriving_is_held || existing_is_held => {
                Decision::Noted(rule, None)
            }
            Decision::Noted(rule, Some(hold)) => {
                let holder_is_held =
                    if hold.by == arriving.id { arriving_is_held } else { existing_is_held };
                Decision::Noted(rule, (!holder_is_held).then_some(hold))
            }
            unchanged => unchanged,
        };
    }
    decisions
}

/// The table of precedence. The first row that fits wins.
fn decide(new: &Claim, conflict: &Conflict, cause: Cause) -> Decision {
    let old = conflict.existing;
    let updates = conflict.announces_change && !conflict.relapse && new.is_newer_than(old);
    let risky = |claim: &Claim| {
        claim.load_bearing || claim.relayed || claim.status == ClaimStatus::Disputed
    };
    let tied = old.confidence == new.confidence;
    let new_ranks_higher = new.confidence > old.confidence || (tied && new.is_newer_than(old));
    let loser_is_entangled = if new_ranks_higher {
        conflict.existing_is_entangled
    } else {
        conflict.arriving_is_entangled
    };
    match (&old.confirmed_by, &new.confirmed_by) {
        _ if conflict.reported && cause == Cause::Person => Decision::Open(Rule::Reported),
        (Some(_), Some(_)) if cause != Cause::Person => Decision::Suspect,
        (Some(one), Some(other)) if one == other && updates && !conflict.existing_is_entangled => {
            holding(Rule::OwnUpdate, old.id, new.id)
        }
        (Some(_), Some(_)) => Decision::Open(Rule::HumansDisagree),
        (Some(_), None) => holding(Rule::HumanStands, new.id, old.id),
        (None, Some(_)) if conflict.reported => holding(Rule::HumanStands, old.id, new.id),
        (None, Some(_)) => holding(Rule::HumanCorrects, old.id, new.id),
        (None, None) if conflict.reported => Decision::Open(Rule::Reported),
        (None, None)
            if risky(old)
                || risky(new)
                || conflict.impact == Impact::Critical
                || loser_is_entangled
                || (tied && conflict.same_batch) =>
        {
            Decision::Open(Rule::TooRiskyToRank)
        }
        (None, None) if new_ranks_higher => holding(Rule::AgentRank, old.id, new.id),
        (None, None) => holding(Rule::AgentRank, new.id, old.id),
    }
}

fn holding(rule: Rule, claim: ClaimId, by: ClaimId) -> Decision {
    Decision::Noted(rule, Some(Hold { claim, by }))
}

/// A live claim's status follows from its tensions, among them the one whose ruling wrote it.
pub fn status(claim: &Claim, tensions: &[Tension]) -> ClaimStatus {
    let open = || tensions.iter().filter(|tension| tension.status == TensionStatus::Open);
    if claim.status.has_ended() {
        claim.status
    } else if open().any(|tension| tension.sides.other(claim.id).is_some()) {
        ClaimStatus::Disputed
    } else if is_under_hold(claim.id, tensions)
        || open().any(|tension| claim.made_by_ruling == Some(tension.id))
    {
        ClaimStatus::Held
    } else {
        ClaimStatus::Active
    }
}

pub fn is_under_hold(claim: ClaimId, tensions: &[Tension]) -> bool {
    tensions.iter().any(|tension| tension.hold.is_some_and(|hold| hold.claim == claim))
}

/// Why a caller without a person's authority may not replace or retire this claim, if so.
pub fn protection_from_agents(claim: &Claim) -> Option<&'static str> {
    if claim.is_confirmed() {
        Some("a person confirmed it")
    } else if claim.status == ClaimStatus::Disputed {
        Some("it is disputed")
    } else if !claim.notes.is_empty() {
        Some("a person's ruling rests on it")
    } else if claim.load_bearing {
        Some("it is load-bearing")
    } else if claim.relayed {
        Some("it relays a person's words")
    } else {
        None
    }
}
