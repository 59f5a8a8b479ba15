//! Whose claim it is, and until when. The clock starts on Friday 15 January 2027.

use atodds_core::records::{ClaimStatus::*, Draft, Row, Timestamp};
use atodds_engine::{ContextQuery, views::WriteOutcome};

use crate::world::*;

fn day(date: &str) -> Option<Timestamp> {
    Some(format!("{date}T00:00Z").parse().unwrap())
}

fn until(text: &str, date: &str) -> Draft {
    Draft {
        expires_at: day(date),
        ..Draft::new(text)
    }
}

fn observed(text: &str, date: &str) -> Draft {
    Draft {
        observed_at: day(date),
        ..Draft::new(text)
    }
}

fn relayed(text: &str) -> Draft {
    Draft {
        relayed: true,
        ..Draft::new(text)
    }
}

fn block(world: &World) -> String {
    world.context(None, 2_000).text
}

fn block_on(world: &World, date: &str) -> String {
    let then = world
        .as_("bot")
        .as_of(day(date), |past| past.context(ContextQuery::default()));
    then.unwrap().context.text
}

#[test]
fn an_expired_claim_leaves_contexts_and_is_listed() {
    let world = World::new();
    world.says("ada", "Hold all releases until 3 May 2026");
    world.says("ada", "Piet is on leave until Monday");
    world.says("ada", "We ran Jenkins until May 2024");
    assert_eq!(world.served(), ["c-2", "c-3"]);
    assert!(block(&world).contains("until 2027-01-18 (c-2)"));
    world.wait_days(4);
    assert_eq!(world.served(), ["c-3"]);
    let status = world.as_("ada").status(9).unwrap();
    let expired: Vec<_> = status
        .expired
        .iter()
        .map(|claim| (claim.record.id.0, claim.expired))
        .collect();
    assert_eq!(
        (status.counts.expired, expired),
        (2, vec![(2, true), (1, true)])
    );
    assert!(block_on(&world, "2027-01-16").contains("Piet"));
}

#[test]
fn an_end_date_ends_only_its_own_fact() {
    let world = World::new();
    world.says(
        "ada",
        "Invoices go out on the first. The billing page is frozen until 20 January 2027.",
    );
    world.wait_days(10);
    let block = block(&world);
    assert!(
        block.contains("Invoices go out") && !block.contains("frozen"),
        "{block}"
    );
}

#[test]
fn a_doubtful_date_sets_no_end_and_shows_when_it_was_said() {
    let world = World::new();
    world.says("ada", "The office is shut until next Friday");
    world.wait_days(30);
    assert!(block(&world).contains("; said on 2027-01-15 (c-1)"));
}

#[test]
fn claims_whose_times_cannot_meet_do_not_conflict() {
    let world = World::new();
    world.writes("ada", until(NEVER_FRIDAYS, "2027-01-20"));
    world.wait_days(10);
    assert_eq!(world.says("bot", FRIDAYS).outcome, WriteOutcome::Stored);
    assert_eq!(
        (world.served(), world.tensions()),
        (vec!["c-2".into()], vec![])
    );
}

#[test]
fn what_an_expired_claim_held_is_checked_again() {
    let world = World::new();
    world.writes("ada", until(&timeout(30), "2027-01-20"));
    assert_eq!(world.says("bot", &timeout(60)).outcome, WriteOutcome::Held);
    world.wait_days(10);
    assert_eq!(world.served(), ["c-2"]);
    assert_eq!(
        world.says("ben", &timeout(90)).outcome,
        WriteOutcome::Stored
    );
    assert_eq!(world.served(), ["c-3"]);
}

#[test]
fn an_open_tension_outlasts_its_side() {
    let world = World::new();
    world.writes("ada", until(NEVER_FRIDAYS, "2027-01-20"));
    world.says("ben", FRIDAYS);
    world.wait_days(10);
    assert!(block(&world).contains(", which has expired, conflicts with"));
    assert_eq!(world.statuses(), [Disputed, Disputed]);
}

#[test]
fn an_agent_cannot_give_a_persons_claim_an_end() {
    let world = World::new();
    world.says("ada", FRIDAYS);
    world.writes("bot", until(FRIDAYS, "2027-01-16"));
    world.wait_days(10);
    assert_eq!(world.served(), ["c-1"]);
}

#[test]
fn the_later_observed_is_served_whichever_arrives_first() {
    let (old, new) = (
        observed(&timeout(30), "2021-02-01"),
        observed(&timeout(60), "2026-05-01"),
    );
    for (drafts, statuses) in [
        ([&old, &new], [Held, Active]),
        ([&new, &old], [Active, Held]),
    ] {
        let (written, imported) = (World::new(), World::new());
        for draft in drafts {
            written.writes("bot", draft.clone());
        }
        let rows = drafts.map(|draft| Row {
            place: "row".into(),
            draft: draft.clone(),
        });
        imported.as_("ada").import(&rows, &[], false).unwrap();
        for world in [written, imported] {
            assert_eq!(world.statuses(), statuses);
            let then = block_on(&world, "2023-01-01");
            assert!(then.contains("30 s") && !then.contains("60 s"), "{then}");
            assert_eq!(block_on(&world, "2020-01-01"), "");
        }
    }
}

#[test]
fn two_peoples_words_about_themselves_are_kept_apart_and_named() {
    for (one, other) in [("ada", "ben"), ("bot", "bot2"), ("ada", "bot2")] {
        for theirs in ["I take the night shift", "I never take the night shift"] {
            let world = World::new();
            world.writes(one, relayed("I take the night shift"));
            world.writes(other, relayed(theirs));
            assert_eq!(world.statuses(), [Active, Active]);
            let block = block(&world);
            assert!(
                block.contains("(\"I\" is ada)") && block.contains("(\"I\" is ben)"),
                "{block}"
            );
        }
    }
}

#[test]
fn one_persons_words_are_compared_whoever_relays_them() {
    let world = World::new();
    world.says("ada", "I take the night shift");
    assert!(!block(&world).contains("is ada"));
    let receipt = world.writes("bot", relayed("I never take the night shift"));
    assert_eq!(receipt.outcome, WriteOutcome::Held);
}
