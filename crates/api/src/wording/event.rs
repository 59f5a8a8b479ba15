//! An event in words.

use atodds_core::{
    records::{Action, ClaimChange, TensionChange},
    text::one_line,
};

/// Says what was done. `id` formats the id of each claim and tension.
pub fn action(action: &Action, id: impl Fn(String) -> String) -> String {
    match action {
        Action::OnClaim { claim, change } => claim_change(&id(claim.to_string()), *change, &id),
        Action::OnTension {
            tension,
            sides,
            change,
        } => {
            let [a, b] = sides.both().map(|side| id(side.to_string()));
            tension_change(&id(tension.to_string()), [&a, &b], *change)
        }
        Action::SuspectNoted { sides } => {
            format!(
                "left {} and {} as a suspect",
                id(sides.a.to_string()),
                id(sides.b.to_string())
            )
        }
        Action::SettingChanged { name, from, to } => {
            one_line(&format!("set {name}: {from} → {to}"))
        }
        Action::ActorAdded { name } => format!("added the actor {}", one_line(name)),
        Action::ActorRemoved { name } => format!("removed the actor {}", one_line(name)),
        Action::RoleChanged { name, from, to } => {
            format!("changed the role of {}: {from} → {to}", one_line(name))
        }
        Action::TokenCreated { id } => format!("made the token {}", one_line(id)),
        Action::TokenRevoked { id } => format!("revoked the token {}", one_line(id)),
        Action::ProjectRestored { key } => format!("restored the project {}", one_line(key)),
        Action::ProjectDeleted { digest } => format!(
            "deleted the project whose key's SHA-256 starts {}",
            one_line(digest)
        ),
        Action::WebhookAdded { id } => format!("added the webhook {}", one_line(id)),
        Action::WebhookTested { id } => format!("tested the webhook {}", one_line(id)),
        Action::WebhookRemoved { id } => format!("removed the webhook {}", one_line(id)),
    }
}

fn claim_change(claim: &str, change: ClaimChange, id: impl Fn(String) -> String) -> String {
    match change {
        ClaimChange::Asserted {
            ruling: Some(tension),
            ..
        } => format!("wrote {claim} in the ruling on {}", id(tension.to_string())),
        ClaimChange::Asserted {
            confirmed: true, ..
        } => format!("asserted {claim}, confirmed"),
        ClaimChange::Asserted {
            confirmed: false, ..
        } => format!("asserted {claim}, unconfirmed"),
        ClaimChange::Repeated => format!("repeated {claim}"),
        ClaimChange::Amended(amendment) => {
            let (field, from, to) = amendment.describe();
            format!("amended {claim}: {field} {from} → {to}")
        }
        ClaimChange::RemovalProposed { .. } => format!("proposed to end {claim}"),
        ClaimChange::Confirmed => format!("confirmed {claim}"),
        ClaimChange::StatusChanged {
            from,
            to,
            successor: Some(successor),
            ..
        } => {
            format!("{claim}: {from} → {to} by {}", id(successor.to_string()))
        }
        ClaimChange::StatusChanged { from, to, .. } => format!("{claim}: {from} → {to}"),
        ClaimChange::Purged => format!("purged {claim}"),
    }
}

fn tension_change(tension: &str, [a, b]: [&str; 2], change: TensionChange) -> String {
    match change {
        TensionChange::Raised { to, rule, .. } => {
            format!("raised {tension} between {a} and {b}: {to}, {rule}")
        }
        TensionChange::Resolved { outcome, .. } => format!("settled {tension}: {outcome}"),
        TensionChange::Reopened { .. } => format!("reopened {tension}"),
        TensionChange::Mooted { .. } => format!("made {tension} moot"),
        TensionChange::Deleted { .. } => format!("deleted {tension}"),
        TensionChange::Rated { from, to } => format!("rated {tension}: {from} → {to}"),
        TensionChange::ProposalFiled { outcome } => format!("proposed {outcome} for {tension}"),
    }
}
