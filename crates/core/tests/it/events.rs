use atodds_core::records::*;
use serde_json::json;

fn claim_changes() -> Vec<ClaimChange> {
    use ClaimStatus::{Active, Superseded};
    let (successor, ruling) = (Some(ClaimId(2)), Some(TensionId(1)));
    let amendments = [
        Amendment::Kind(Kind::Fact, Kind::Decision),
        Amendment::Layer(Layer::Memory, Layer::Core),
        Amendment::Strength(50, 80),
        Amendment::LoadBearing(false, true),
        Amendment::Relayed(false, true),
        Amendment::TagCount(1, 3),
    ];
    let mut changes = vec![
        ClaimChange::Asserted {
            status: Active,
            confirmed: true,
            ruling,
        },
        ClaimChange::Asserted {
            status: Active,
            confirmed: false,
            ruling: None,
        },
        ClaimChange::Repeated,
        ClaimChange::Confirmed,
        ClaimChange::StatusChanged {
            from: Active,
            to: Superseded,
            successor,
            ruling,
        },
        ClaimChange::Purged,
        ClaimChange::RemovalProposed { successor },
    ];
    changes.extend(amendments.map(ClaimChange::Amended));
    changes
}

fn tension_changes() -> [TensionChange; 8] {
    use TensionStatus::{Noted, Open, Resolved};
    let (rule, outcome) = (Rule::HumansDisagree, Outcome::BWins);
    [
        TensionChange::Raised {
            from: None,
            to: Open,
            rule,
        },
        TensionChange::Raised {
            from: Some(Noted),
            to: Open,
            rule,
        },
        TensionChange::Resolved {
            from: Open,
            to: Resolved,
            outcome,
        },
        TensionChange::Reopened { from: Resolved },
        TensionChange::Mooted { from: Open },
        TensionChange::Deleted { from: Noted },
        TensionChange::Rated {
            from: Impact::Low,
            to: Impact::High,
        },
        TensionChange::ProposalFiled { outcome },
    ]
}

#[test]
fn every_kind_of_event_reads_back_as_it_was_written() {
    let (word, sides) = (|| "ada".to_owned(), Pair::new(ClaimId(1), ClaimId(2)));
    let mut actions = vec![
        Action::SuspectNoted { sides },
        Action::SettingChanged {
            name: word(),
            from: json!(7),
            to: json!(null),
        },
        Action::ActorAdded { name: word() },
        Action::ActorRemoved { name: word() },
        Action::RoleChanged {
            name: word(),
            from: Role::Reader,
            to: Role::Owner,
        },
        Action::TokenCreated { id: word() },
        Action::TokenRevoked { id: word() },
        Action::ProjectRestored { key: word() },
        Action::ProjectDeleted { digest: word() },
        Action::WebhookAdded { id: word() },
        Action::WebhookTested { id: word() },
        Action::WebhookRemoved { id: word() },
    ];
    for change in claim_changes() {
        actions.push(Action::on_claim(ClaimId(1), change));
    }
    for change in tension_changes() {
        actions.push(Action::OnTension {
            tension: TensionId(1),
            sides,
            change,
        });
    }

    let mut kinds = Vec::new();
    for action in actions {
        let by = By {
            name: word(),
            kind: ActorKind::Human,
        };
        let event = Event {
            seq: 1,
            at: Timestamp::UNIX_EPOCH,
            by,
            action,
            reason: Some(word()),
        };
        assert_eq!(
            serde_json::from_value::<Event>(json!(event)).unwrap(),
            event
        );
        kinds.push(event.kind());
    }
    for kind in EventKind::ALL {
        assert!(kinds.contains(kind), "{kind} is not tested");
    }
}
