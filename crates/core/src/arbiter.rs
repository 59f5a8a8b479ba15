//! Decides who is served when claims conflict. No write path decides for itself.

use crate::records::{Claim, ClaimId, ClaimStatus, Hold, Impact, Rule, Tension, TensionStatus};

/// The claim whose conflicts are being decided.
#[derive(Debug, Clone, Copy)]
pub struct Arriving<'a> {
    pub claim: &'a Claim,
    /// It was in service before this act. Otherwise it is new, or about to come back.
    pub was_in_service: bool,
}

/// A standing claim that the arriving one conflicts with.
#[derive(Debug, Clone)]
pub struct Conflict<'a> {
    pub existing: &'a Claim,
    pub basis: Basis,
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

/// On whose word two claims conflict. It matters only when an agent is acting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// It concerns a claim that the caller wrote, or is putting into service.
    OwnAct,
    /// The store's own later check found it, which has the powers of the write that it checks.
    Recheck,
    /// The caller says so of two claims that it is not writing.
    Hearsay,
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
    /// An agent's word is not enough to take a protected claim out of service.
    Suspect,
}

impl Decision {
    pub fn holds(self, claim: ClaimId) -> bool {
        matches!(self, Self::Noted(_, Some(hold)) if hold.claim == claim)
    }
}

/// One decision for each conflict of a claim that is about to be served or confirmed.
pub fn arbitrate(arriving: Arriving, conflicts: &[Conflict], cause: Cause) -> Vec<Decision> {
    let claim = arriving.claim;
    let mut decisions: Vec<Decision> = conflicts
        .iter()
        .map(|conflict| decide(claim, conflict, cause))
        .collect();
    let is_held = |decisions: &[Decision]| {
        claim.status == ClaimStatus::Held
            || decisions.iter().any(|decision| decision.holds(claim.id))
    };

    if let Cause::Agent { allowance_left } = cause {
        for (decision, conflict) in decisions.iter_mut().zip(conflicts) {
            *decision = within_an_agents_powers(*decision, arriving, conflict);
        }
        if !is_held(&decisions) {
            keep_to_allowance(&mut decisions, arriving, conflicts, allowance_left);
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
                let holder_is_held = if hold.by == claim.id {
                    arriving_is_held
                } else {
                    existing_is_held
                };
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
    let new_loses = |rule| holding(rule, new.id, old.id);
    let old_loses = |rule| holding(rule, old.id, new.id);
    if conflict.reported && cause == Cause::Person {
        return Decision::Open(Rule::Reported);
    }
    let updates = conflict.announces_change
        && !conflict.relapse
        && new.is_newer_than(old)
        && !conflict.existing_is_entangled;
    let correction = if conflict.reported {
        Rule::HumanStands
    } else {
        Rule::HumanCorrects
    };
    match (&old.confirmed_by, &new.confirmed_by) {
        (Some(one), Some(other)) if one == other && updates => old_loses(Rule::OwnUpdate),
        (Some(_), Some(_)) => Decision::Open(Rule::HumansDisagree),
        (None, Some(_)) => old_loses(correction),
        (Some(_), None) => new_loses(Rule::HumanStands),
        _ if old.is_backed() && !new.is_backed() => new_loses(Rule::HumanStands),
        _ if new.is_backed() && !old.is_protected() => old_loses(correction),
        // A host loads its files whatever the store says, so a line goes before an agent's note.
        _ if old.is_only_followed() && is_agents_note(new) => new_loses(Rule::HumanStands),
        _ if new.is_only_followed() && is_agents_note(old) && !conflict.existing_is_entangled => {
            old_loses(Rule::HumanStands)
        }
        _ if conflict.reported => Decision::Open(Rule::Reported),
        _ if is_too_risky_to_rank(new, conflict) => Decision::Open(Rule::TooRiskyToRank),
        _ if ranks_higher(new, old) => old_loses(Rule::AgentRank),
        _ => new_loses(Rule::AgentRank),
    }
}

fn is_agents_note(claim: &Claim) -> bool {
    !claim.is_protected() && !claim.is_line() && claim.status != ClaimStatus::Disputed
}

fn ranks_higher(one: &Claim, other: &Claim) -> bool {
    one.confidence > other.confidence
        || (one.confidence == other.confidence && one.is_newer_than(other))
}

fn is_too_risky_to_rank(new: &Claim, conflict: &Conflict) -> bool {
    let old = conflict.existing;
    let loser_is_entangled = if ranks_higher(new, old) {
        conflict.existing_is_entangled
    } else {
        conflict.arriving_is_entangled
    };
    [old, new]
        .iter()
        .any(|claim| claim.is_protected() || claim.status == ClaimStatus::Disputed)
        || conflict.impact == Impact::Critical
        || loser_is_entangled
        || (old.confidence == new.confidence
            && conflict.same_batch
            && !old.is_dated_apart_from(new))
}

/// No act of an agent holds a protected claim that is in service, or disputes a backed one.
fn within_an_agents_powers(
    decision: Decision,
    arriving: Arriving,
    conflict: &Conflict,
) -> Decision {
    let (new, old) = (arriving.claim, conflict.existing);
    let overreaches = match decision {
        Decision::Open(_) => old.is_backed() || new.is_backed(),
        _ if decision.holds(old.id) => old.is_protected(),
        _ => arriving.was_in_service && new.is_protected(),
    };
    match (conflict.basis, decision) {
        (Basis::Recheck, _) => decision,
        (Basis::Hearsay, _) if old.is_protected() || new.is_protected() => Decision::Suspect,
        _ if !overreaches => decision,
        _ if arriving.was_in_service || conflict.reported => Decision::Suspect,
        // What is not yet in service can wait, so that two conflicting claims are not both served.
        _ => holding(Rule::TooRiskyToRank, new.id, old.id),
    }
}

/// Past the allowance, the arriving claim waits for room instead of opening tensions.
fn keep_to_allowance(
    decisions: &mut [Decision],
    arriving: Arriving,
    conflicts: &[Conflict],
    allowance_left: usize,
) {
    let claim = arriving.claim;
    // A dispute over a backed claim is between people, whoever found it.
    let counts = |decision: &Decision, conflict: &Conflict| {
        matches!(decision, Decision::Open(_))
            && !claim.is_backed()
            && !conflict.existing.is_backed()
    };
    let opened = decisions
        .iter()
        .zip(conflicts)
        .filter(|(decision, conflict)| counts(decision, conflict));
    if opened
        .map(|(_, conflict)| conflict.rendered_chars)
        .sum::<usize>()
        <= allowance_left
    {
        return;
    }
    for (decision, conflict) in decisions.iter_mut().zip(conflicts) {
        if !counts(decision, conflict) {
            continue;
        }
        *decision = if arriving.was_in_service && claim.is_protected() {
            Decision::Suspect
        } else {
            holding(Rule::OverLimit, claim.id, conflict.existing.id)
        };
    }
}

fn holding(rule: Rule, claim: ClaimId, by: ClaimId) -> Decision {
    Decision::Noted(rule, Some(Hold { claim, by }))
}

/// A live claim's status follows from its tensions, among them the one whose ruling wrote it.
pub fn status(claim: &Claim, tensions: &[Tension]) -> ClaimStatus {
    let open = || {
        tensions
            .iter()
            .filter(|tension| tension.status == TensionStatus::Open)
    };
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
    tensions
        .iter()
        .any(|tension| tension.hold.is_some_and(|hold| hold.claim == claim))
}
