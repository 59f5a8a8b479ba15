//! The log of a project: what was done, by whom and when.

use serde_json::Value;

use super::{
    By, Claim, ClaimId, ClaimStatus, Impact, Kind, Layer, Outcome, Pair, Role, Rule, Tension,
    TensionId, TensionStatus,
};
use crate::records::Timestamp;

/// One change. It names claims by id and never holds their text.
///
/// It is stored and published in the flat form of `flat_event.rs`.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub seq: u32,
    pub at: Timestamp,
    pub by: By,
    pub action: Action,
    /// The only words of a user in an event, and so the only part that a purge changes.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    OnClaim {
        claim: ClaimId,
        change: ClaimChange,
    },
    OnTension {
        tension: TensionId,
        sides: Pair,
        change: TensionChange,
    },
    SuspectNoted {
        sides: Pair,
    },
    SettingChanged {
        name: String,
        from: Value,
        to: Value,
    },
    ActorAdded {
        name: String,
    },
    ActorRemoved {
        name: String,
    },
    RoleChanged {
        name: String,
        from: Role,
        to: Role,
    },
    TokenCreated {
        id: String,
    },
    TokenRevoked {
        id: String,
    },
    ProjectRestored {
        key: String,
    },
    /// A key may be a user's name, so only the start of its SHA-256 is kept.
    ProjectDeleted {
        digest: String,
    },
    WebhookAdded {
        id: String,
    },
    WebhookTested {
        id: String,
    },
    WebhookRemoved {
        id: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ClaimChange {
    /// `ruling` is the tension whose ruling wrote the claim.
    Asserted {
        status: ClaimStatus,
        confirmed: bool,
        ruling: Option<TensionId>,
    },
    Repeated,
    Amended(Amendment),
    Confirmed,
    /// `ruling` is the tension whose ruling ended the claim, or whose reopening brought it back.
    StatusChanged {
        from: ClaimStatus,
        to: ClaimStatus,
        successor: Option<ClaimId>,
        ruling: Option<TensionId>,
    },
    Purged,
    /// An import found the claim's line gone, and might not end the claim.
    RemovalProposed {
        successor: Option<ClaimId>,
    },
}

/// One field of a claim, before and after.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amendment {
    Kind(Kind, Kind),
    Layer(Layer, Layer),
    Strength(u8, u8),
    LoadBearing(bool, bool),
    Relayed(bool, bool),
    /// Tags are a user's words, so only their number is logged. New ones are added at the end.
    TagCount(usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TensionChange {
    /// A tension that has been raised before has a `from`.
    Raised {
        from: Option<TensionStatus>,
        to: TensionStatus,
        rule: Rule,
    },
    Resolved {
        from: TensionStatus,
        to: TensionStatus,
        outcome: Outcome,
    },
    Reopened {
        from: TensionStatus,
    },
    Mooted {
        from: TensionStatus,
    },
    Deleted {
        from: TensionStatus,
    },
    Rated {
        from: Impact,
        to: Impact,
    },
    ProposalFiled {
        outcome: Outcome,
    },
}

impl Action {
    pub fn on_claim(claim: ClaimId, change: ClaimChange) -> Self {
        Self::OnClaim { claim, change }
    }

    pub fn on_tension(tension: &Tension, change: TensionChange) -> Self {
        Self::OnTension {
            tension: tension.id,
            sides: tension.sides,
            change,
        }
    }

    /// The claims that it names: a claim and then any successor, or the two sides of a pair.
    pub fn claims(&self) -> Vec<ClaimId> {
        match *self {
            Self::OnClaim { claim, change } => match change {
                ClaimChange::StatusChanged {
                    successor: Some(successor),
                    ..
                }
                | ClaimChange::RemovalProposed {
                    successor: Some(successor),
                } => vec![claim, successor],
                _ => vec![claim],
            },
            Self::OnTension { sides, .. } | Self::SuspectNoted { sides } => sides.both().into(),
            _ => Vec::new(),
        }
    }

    /// The tension that it changes, or whose ruling caused it.
    pub fn tension(&self) -> Option<TensionId> {
        match *self {
            Self::OnTension { tension, .. } => Some(tension),
            Self::OnClaim {
                change:
                    ClaimChange::Asserted { ruling, .. } | ClaimChange::StatusChanged { ruling, .. },
                ..
            } => ruling,
            _ => None,
        }
    }
}

impl Amendment {
    /// The field's name in JSON, and its two values as text.
    pub fn describe(self) -> (&'static str, String, String) {
        match self {
            Self::Kind(from, to) => ("kind", from.to_string(), to.to_string()),
            Self::Layer(from, to) => ("layer", from.to_string(), to.to_string()),
            Self::Strength(from, to) => ("strength", from.to_string(), to.to_string()),
            Self::LoadBearing(from, to) => ("loadBearing", from.to_string(), to.to_string()),
            Self::Relayed(from, to) => ("relayed", from.to_string(), to.to_string()),
            Self::TagCount(from, to) => ("tags", from.to_string(), to.to_string()),
        }
    }

    /// The fields in which two versions of a claim differ.
    pub fn between(old: &Claim, new: &Claim) -> Vec<Self> {
        let all = [
            (
                old.relayed != new.relayed,
                Self::Relayed(old.relayed, new.relayed),
            ),
            (old.kind != new.kind, Self::Kind(old.kind, new.kind)),
            (old.layer != new.layer, Self::Layer(old.layer, new.layer)),
            (
                old.strength != new.strength,
                Self::Strength(old.strength, new.strength),
            ),
            (
                old.load_bearing != new.load_bearing,
                Self::LoadBearing(old.load_bearing, new.load_bearing),
            ),
            (
                old.tags != new.tags,
                Self::TagCount(old.tags.len(), new.tags.len()),
            ),
        ];
        all.into_iter()
            .filter_map(|(differs, amendment)| differs.then_some(amendment))
            .collect()
    }

    pub fn undo(self, claim: &mut Claim) {
        match self {
            Self::Kind(from, _) => claim.kind = from,
            Self::Layer(from, _) => claim.layer = from,
            Self::Strength(from, _) => claim.strength = from,
            Self::LoadBearing(from, _) => claim.load_bearing = from,
            Self::Relayed(from, _) => claim.relayed = from,
            Self::TagCount(from, _) => claim.tags.truncate(from),
        }
    }
}

impl TensionChange {
    /// The status that the tension had before, if this change sets one and it had one.
    pub fn earlier_status(self) -> Option<TensionStatus> {
        match self {
            Self::Raised { from, .. } => from,
            Self::Resolved { from, .. }
            | Self::Reopened { from }
            | Self::Mooted { from }
            | Self::Deleted { from } => Some(from),
            Self::Rated { .. } | Self::ProposalFiled { .. } => None,
        }
    }

    /// Whether the parties to the dispute should hear of it, through the project's webhooks.
    pub fn is_news(self) -> bool {
        match self {
            Self::Raised { to, rule, .. } => to == TensionStatus::Open || rule == Rule::HumanStands,
            Self::Mooted { from } | Self::Deleted { from } => from == TensionStatus::Open,
            Self::Resolved { .. } | Self::Reopened { .. } | Self::ProposalFiled { .. } => true,
            Self::Rated { .. } => false,
        }
    }
}
