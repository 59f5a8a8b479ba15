//! Tests stale claims, inboxes, challenges and the paging of lists.

use atodds_core::{
    Code,
    records::{ClaimId, Draft, EventKind, Kind, Outcome},
};
use atodds_engine::LogQuery;

use crate::world::*;

#[test]
fn staleness_depends_on_the_kind_and_ends_with_a_confirmation() {
    let world = World::in_memory();
    for (kind, text) in [
        (Kind::Fact, "Alpha"),
        (Kind::Decision, "Beta"),
        (Kind::Constraint, "Gamma"),
        (Kind::Question, "Delta?"),
    ] {
        world.writes(
            "ada",
            Draft {
                kind: Some(kind),
                ..Draft::new(text)
            },
        );
    }
    let ada = world.as_("ada");
    let stale = || {
        ada.status(10)
            .unwrap()
            .stale
            .iter()
            .map(|claim| claim.record.id.0)
            .collect::<Vec<_>>()
    };
    world.wait_days(30);
    assert_eq!(stale(), [0; 0]);
    world.wait_days(1);
    assert_eq!(stale(), [1]);
    world.wait_days(335);
    world.says("bot", "Beta");
    assert_eq!(stale(), [1, 2]);
    ada.person("").unwrap().confirm(&[ClaimId(1)]).unwrap();
    assert_eq!(stale(), [2]);
    ada.owner("")
        .unwrap()
        .change_setting("stale-decision-days", None::<u32>)
        .unwrap();
    assert_eq!(
        (stale(), ada.status(10).unwrap().unanswered[0].record.id),
        (vec![], ClaimId(4))
    );
}

#[test]
fn the_agent_allowance_cannot_be_switched_off() {
    let world = World::in_memory();
    let ada = world.as_("ada");
    refused(
        ada.owner("")
            .unwrap()
            .change_setting("agentAllowance", None::<u32>),
        Code::InvalidInput,
        "must be a number",
    );
}

#[test]
fn both_people_in_a_dispute_are_told_and_then_told_how_it_ended() {
    let world = World::in_memory();
    let inbox = |name| {
        world
            .as_(name)
            .status(10)
            .unwrap()
            .inbox
            .iter()
            .map(|notice| notice.event.kind())
            .collect::<Vec<_>>()
    };
    world.dispute();
    assert_eq!(
        [inbox("ada"), inbox("ben"), inbox("rea")],
        [
            vec![EventKind::TensionRaised],
            vec![EventKind::TensionRaised],
            vec![]
        ]
    );
    world.settles(T1, Outcome::AWins);
    assert_eq!(
        [inbox("ada"), inbox("ben")],
        [vec![], vec![EventKind::TensionResolved]]
    );
    world.as_("ben").mark_inbox_read(None, None).unwrap();

    world.says("bot", "We delete old logs");
    world.says("bot2", "We never delete old logs");
    assert_eq!(
        [inbox("ada").len(), inbox("ben").len()],
        [1, 1],
        "the agents' operators"
    );
}

#[test]
fn a_challenge_counts_its_repeats() {
    let world = World::in_memory();
    world.says("ada", FRIDAYS);
    for name in ["bot", "bot2", "bot"] {
        world.says(name, NEVER_FRIDAYS);
    }
    let challenges = world.as_("ada").status(10).unwrap().challenges;
    assert_eq!(
        challenges
            .iter()
            .map(|challenge| challenge.repeats)
            .collect::<Vec<_>>(),
        [2]
    );
}

fn with_25_disputes() -> World {
    let world = World::in_memory();
    let pairs = (0..25).flat_map(|n| {
        [
            format!("We water plant{n}"),
            format!("We never water plant{n}"),
        ]
    });
    world
        .as_("ada")
        .remember(&pairs.map(Draft::new).collect::<Vec<_>>())
        .unwrap();
    world
}

#[test]
fn the_status_counts_more_than_it_lists() {
    let world = with_25_disputes();
    let ada = world.as_("ada");
    let status = ada.status(10).unwrap();
    assert_eq!((status.disputed.len(), status.counts.disputed), (10, 25));
}

/// A page holds its ids, the total, and the cursor of the next page.
type Page = (Vec<u32>, usize, Option<String>);

#[test]
fn the_pages_of_a_list_add_up_to_its_total() {
    let world = with_25_disputes();
    let ada = world.as_("ada");
    let tensions = |cursor: Option<&str>| -> Page {
        let page = ada.tensions(Default::default(), 10, cursor).unwrap();
        (
            page.tensions
                .iter()
                .map(|tension| tension.record.id.0)
                .collect(),
            page.total,
            page.next_cursor,
        )
    };
    let hits = |cursor: Option<&str>| -> Page {
        let page = ada.recall("water", 10, cursor).unwrap();
        (
            page.results
                .iter()
                .map(|hit| hit.claim.record.id.0)
                .collect(),
            page.total,
            page.next_cursor,
        )
    };
    let events = |cursor: Option<&str>| -> Page {
        let page = ada
            .events(LogQuery {
                limit: 10,
                cursor,
                admin: false,
            })
            .unwrap();
        (
            page.events.iter().map(|event| event.seq).collect(),
            page.total as usize,
            page.next_cursor,
        )
    };
    for list in [&tensions as &dyn Fn(Option<&str>) -> Page, &hits, &events] {
        let (mut seen, total, mut cursor) = list(None);
        assert_eq!(seen.len(), 10);
        while let Some(next) = cursor {
            let (ids, _, next_cursor) = list(Some(&next));
            seen.extend(ids);
            cursor = next_cursor;
        }
        seen.sort();
        assert_eq!(seen, (1..=total as u32).collect::<Vec<_>>());
    }
}

#[test]
fn the_size_of_a_page_is_bounded() {
    let world = World::in_memory();
    let ada = world.as_("ada");
    refused(
        ada.recall("water", 5_000, None),
        Code::InvalidInput,
        "from 1 to 1000",
    );
}
