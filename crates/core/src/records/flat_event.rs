//! An event as JSON, in the store, in exports and in replies. Only this file knows its strings.

use std::{borrow::Cow, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Action, Amendment, By, ClaimChange, ClaimId, Event, Pair, TensionChange, TensionId,
    TensionStatus, Time,
};
use crate::records::Timestamp;

named_enum!(
    pub enum EventKind {
        ClaimAsserted,
        ClaimRepeated,
        ClaimAmended,
        ClaimConfirmed,
        ClaimStatusChanged,
        ClaimPurged,
        RemovalProposed,
        TensionRaised,
        TensionResolved,
        TensionReopened,
        TensionMooted,
        TensionDeleted,
        ImpactChanged,
        ProposalFiled,
        SuspectNoted,
        SettingChanged,
        ActorAdded,
        ActorRemoved,
        RoleChanged,
        TokenCreated,
        TokenRevoked,
        ProjectRestored,
        ProjectDeleted,
        WebhookAdded,
        WebhookRemoved,
        WebhookTested,
    }
);

const CONFIRMED: &str = "confirmed";
const UNCONFIRMED: &str = "unconfirmed";
const DELETED: &str = "deleted";

/// One change. It names claims by id and never holds their text.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FlatEvent {
    seq: u32,
    #[schemars(with = "Time")]
    at: Timestamp,
    by: By,
    kind: EventKind,
    #[serde(flatten)]
    about: About,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
struct About {
    claim: Option<ClaimId>,
    /// The other side of a tension or suspect, or a claim's successor.
    other_claim: Option<ClaimId>,
    tension: Option<TensionId>,
    /// A status, impact or setting, before and after.
    from: Option<String>,
    to: Option<String>,
    /// A name from a fixed vocabulary: the rule, the outcome, the setting, the actor or the token.
    detail: Option<String>,
    reason: Option<String>,
}

impl About {
    fn moving(from: impl ToString, to: impl ToString) -> Self {
        Self {
            from: Some(from.to_string()),
            to: Some(to.to_string()),
            ..Self::default()
        }
    }

    fn naming(detail: impl ToString) -> Self {
        Self::default().with_detail(detail)
    }

    fn with_detail(self, detail: impl ToString) -> Self {
        Self {
            detail: Some(detail.to_string()),
            ..self
        }
    }
}

impl Event {
    pub fn kind(&self) -> EventKind {
        flatten(&self.action).0
    }
}

/// The kind, and the fields other than ids and the reason.
fn flatten(action: &Action) -> (EventKind, About) {
    match action {
        Action::OnClaim { change, .. } => flatten_claim_change(*change),
        Action::OnTension { change, .. } => flatten_tension_change(*change),
        Action::SuspectNoted { .. } => (EventKind::SuspectNoted, About::default()),
        Action::SettingChanged { name, from, to } => (
            EventKind::SettingChanged,
            About::moving(from, to).with_detail(name),
        ),
        Action::ActorAdded { name } => (EventKind::ActorAdded, About::naming(name)),
        Action::ActorRemoved { name } => (EventKind::ActorRemoved, About::naming(name)),
        Action::RoleChanged { name, from, to } => (
            EventKind::RoleChanged,
            About::moving(from, to).with_detail(name),
        ),
        Action::TokenCreated { id } => (EventKind::TokenCreated, About::naming(id)),
        Action::TokenRevoked { id } => (EventKind::TokenRevoked, About::naming(id)),
        Action::ProjectRestored { key } => (EventKind::ProjectRestored, About::naming(key)),
        Action::ProjectDeleted { digest } => (EventKind::ProjectDeleted, About::naming(digest)),
        Action::WebhookAdded { id } => (EventKind::WebhookAdded, About::naming(id)),
        Action::WebhookTested { id } => (EventKind::WebhookTested, About::naming(id)),
        Action::WebhookRemoved { id } => (EventKind::WebhookRemoved, About::naming(id)),
    }
}

fn flatten_claim_change(change: ClaimChange) -> (EventKind, About) {
    match change {
        ClaimChange::Asserted {
            status, confirmed, ..
        } => {
            let about = About::naming(if confirmed { CONFIRMED } else { UNCONFIRMED });
            (
                EventKind::ClaimAsserted,
                About {
                    to: Some(status.to_string()),
                    ..about
                },
            )
        }
        ClaimChange::Repeated => (EventKind::ClaimRepeated, About::default()),
        ClaimChange::Amended(amendment) => {
            let (field, from, to) = amendment.describe();
            (
                EventKind::ClaimAmended,
                About::moving(from, to).with_detail(field),
            )
        }
        ClaimChange::Confirmed => (EventKind::ClaimConfirmed, About::default()),
        ClaimChange::StatusChanged { from, to, .. } => {
            (EventKind::ClaimStatusChanged, About::moving(from, to))
        }
        ClaimChange::Purged => (EventKind::ClaimPurged, About::default()),
        ClaimChange::RemovalProposed { .. } => (EventKind::RemovalProposed, About::default()),
    }
}

fn flatten_tension_change(change: TensionChange) -> (EventKind, About) {
    match change {
        TensionChange::Raised { from, to, rule } => {
            let (from, to) = (from.map(|status| status.to_string()), Some(to.to_string()));
            (
                EventKind::TensionRaised,
                About {
                    from,
                    to,
                    ..About::naming(rule)
                },
            )
        }
        TensionChange::Resolved { from, to, outcome } => (
            EventKind::TensionResolved,
            About::moving(from, to).with_detail(outcome),
        ),
        TensionChange::Reopened { from } => (
            EventKind::TensionReopened,
            About::moving(from, TensionStatus::Open),
        ),
        TensionChange::Mooted { from } => (
            EventKind::TensionMooted,
            About::moving(from, TensionStatus::Moot),
        ),
        TensionChange::Deleted { from } => {
            (EventKind::TensionDeleted, About::moving(from, DELETED))
        }
        TensionChange::Rated { from, to } => (EventKind::ImpactChanged, About::moving(from, to)),
        TensionChange::ProposalFiled { outcome } => {
            (EventKind::ProposalFiled, About::naming(outcome))
        }
    }
}

fn parsed<T: FromStr>(field: &Option<String>) -> Option<T> {
    field.as_ref()?.parse().ok()
}

/// None if a field that the kind needs is missing or has no meaning.
fn read_action(kind: EventKind, about: &About) -> Option<Action> {
    let About {
        claim,
        other_claim,
        tension,
        from,
        to,
        detail,
        ..
    } = about;
    let sides = || Some(Pair::new((*claim)?, (*other_claim)?));
    let on_claim = |change| Some(Action::on_claim((*claim)?, change));
    let on_tension = |change| {
        Some(Action::OnTension {
            tension: (*tension)?,
            sides: sides()?,
            change,
        })
    };
    match kind {
        EventKind::ClaimAsserted => on_claim(ClaimChange::Asserted {
            status: parsed(to)?,
            confirmed: detail.as_deref() == Some(CONFIRMED),
            ruling: *tension,
        }),
        EventKind::ClaimRepeated => on_claim(ClaimChange::Repeated),
        EventKind::ClaimAmended => on_claim(ClaimChange::Amended(read_amendment(about)?)),
        EventKind::ClaimConfirmed => on_claim(ClaimChange::Confirmed),
        EventKind::ClaimStatusChanged => on_claim(ClaimChange::StatusChanged {
            from: parsed(from)?,
            to: parsed(to)?,
            successor: *other_claim,
            ruling: *tension,
        }),
        EventKind::ClaimPurged => on_claim(ClaimChange::Purged),
        EventKind::RemovalProposed => on_claim(ClaimChange::RemovalProposed {
            successor: *other_claim,
        }),
        EventKind::TensionRaised => on_tension(TensionChange::Raised {
            from: parsed(from),
            to: parsed(to)?,
            rule: parsed(detail)?,
        }),
        EventKind::TensionResolved => on_tension(TensionChange::Resolved {
            from: parsed(from)?,
            to: parsed(to)?,
            outcome: parsed(detail)?,
        }),
        EventKind::TensionReopened => on_tension(TensionChange::Reopened {
            from: parsed(from)?,
        }),
        EventKind::TensionMooted => on_tension(TensionChange::Mooted {
            from: parsed(from)?,
        }),
        EventKind::TensionDeleted => on_tension(TensionChange::Deleted {
            from: parsed(from)?,
        }),
        EventKind::ImpactChanged => on_tension(TensionChange::Rated {
            from: parsed(from)?,
            to: parsed(to)?,
        }),
        EventKind::ProposalFiled => on_tension(TensionChange::ProposalFiled {
            outcome: parsed(detail)?,
        }),
        EventKind::SuspectNoted => Some(Action::SuspectNoted { sides: sides()? }),
        EventKind::SettingChanged => Some(Action::SettingChanged {
            name: detail.clone()?,
            from: parsed(from)?,
            to: parsed(to)?,
        }),
        EventKind::ActorAdded => Some(Action::ActorAdded {
            name: detail.clone()?,
        }),
        EventKind::ActorRemoved => Some(Action::ActorRemoved {
            name: detail.clone()?,
        }),
        EventKind::RoleChanged => Some(Action::RoleChanged {
            name: detail.clone()?,
            from: parsed(from)?,
            to: parsed(to)?,
        }),
        EventKind::TokenCreated => Some(Action::TokenCreated {
            id: detail.clone()?,
        }),
        EventKind::TokenRevoked => Some(Action::TokenRevoked {
            id: detail.clone()?,
        }),
        EventKind::ProjectRestored => Some(Action::ProjectRestored {
            key: detail.clone()?,
        }),
        EventKind::ProjectDeleted => Some(Action::ProjectDeleted {
            digest: detail.clone()?,
        }),
        EventKind::WebhookAdded => Some(Action::WebhookAdded {
            id: detail.clone()?,
        }),
        EventKind::WebhookTested => Some(Action::WebhookTested {
            id: detail.clone()?,
        }),
        EventKind::WebhookRemoved => Some(Action::WebhookRemoved {
            id: detail.clone()?,
        }),
    }
}

fn read_amendment(
    About {
        from, to, detail, ..
    }: &About,
) -> Option<Amendment> {
    Some(match detail.as_deref()? {
        "kind" => Amendment::Kind(parsed(from)?, parsed(to)?),
        "layer" => Amendment::Layer(parsed(from)?, parsed(to)?),
        "strength" => Amendment::Strength(parsed(from)?, parsed(to)?),
        "loadBearing" => Amendment::LoadBearing(parsed(from)?, parsed(to)?),
        "relayed" => Amendment::Relayed(parsed(from)?, parsed(to)?),
        "tags" => Amendment::TagCount(parsed(from)?, parsed(to)?),
        _ => return None,
    })
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, about) = flatten(&self.action);
        let claims = self.action.claims();
        let about = About {
            claim: claims.first().copied(),
            other_claim: claims.get(1).copied(),
            tension: self.action.tension(),
            reason: self.reason.clone(),
            ..about
        };
        FlatEvent {
            seq: self.seq,
            at: self.at,
            by: self.by.clone(),
            kind,
            about,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let FlatEvent {
            seq,
            at,
            by,
            kind,
            about,
        } = FlatEvent::deserialize(deserializer)?;
        let action = read_action(kind, &about)
            .ok_or_else(|| de::Error::custom(format!("event {seq} lacks a field of {kind}")))?;
        Ok(Self {
            seq,
            at,
            by,
            action,
            reason: about.reason,
        })
    }
}

impl JsonSchema for Event {
    fn schema_name() -> Cow<'static, str> {
        "Event".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        FlatEvent::json_schema(generator)
    }
}
