//! Large acts, which on SQLite are worked out on a copy of their project.

use std::{
    any::Any,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Duration,
};

use atodds_core::{
    Code,
    records::{ClaimStatus::*, Draft},
};
use atodds_engine::{Location, views::WriteOutcome};
use serde_json::json;

use crate::world::*;

/// Returns enough text to count as large, followed by `last`.
fn large_batch(last: &[&str]) -> Vec<Draft> {
    let filler = (0..40).map(|at| format!("Widget w{at}x {}", format!("part{at}x ").repeat(60)));
    filler
        .chain(last.iter().map(|text| text.to_string()))
        .map(Draft::new)
        .collect()
}

#[test]
fn a_large_batch_is_checked_like_a_small_one_and_counts_once() {
    let world = World::new();
    world.says("ada", FRIDAYS);
    let batch = large_batch(&[NEVER_FRIDAYS, &timeout(30), &timeout(60)]);
    assert_eq!(world.as_("bot").check(&batch).unwrap().len(), 43);
    assert_eq!(world.statuses(), [Active]);
    for _ in 0..2 {
        let session = world.as_("bot").with_key("batch", "request").unwrap();
        assert_eq!(
            session.remember(&batch).unwrap()[40].outcome,
            WriteOutcome::Held
        );
    }
    assert_eq!(world.statuses()[41..], [Held, Disputed, Disputed]);
    assert_eq!(
        world.as_("ada").status(1).unwrap().counts.claims["active"],
        41
    );
    assert_eq!(
        world.as_("bot").recall("part7x", 1, None).unwrap().results[0]
            .claim
            .record
            .id
            .0,
        9
    );
}

#[test]
fn a_large_batch_and_writes_beside_it_cannot_miss_each_other() {
    let world = World::new();
    let text = |at: usize, never: &str| format!("Service s{at}x {never}restarts nightly");
    let denials: Vec<String> = (0..30).map(|at| text(at, "never ")).collect();
    let batch = large_batch(&Vec::from_iter(denials.iter().map(String::as_str)));
    let written = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let batching = scope.spawn(|| world.as_("ben").remember(&batch).unwrap());
        while !batching.is_finished() && written.load(Ordering::SeqCst) < denials.len() {
            world.says("ada", &text(written.fetch_add(1, Ordering::SeqCst), ""));
        }
    });
    assert_eq!(world.tensions().len(), written.into_inner());
}

#[test]
fn a_large_batch_gets_through_beside_a_writer_that_never_pauses() {
    let world = World::new();
    std::thread::scope(|scope| {
        let batching = scope.spawn(|| world.as_("ben").remember(&large_batch(&[])).unwrap());
        for at in (0..).take_while(|_| !batching.is_finished()) {
            world.says("ada", &format!("Shelf s{at}x holds box b{at}x"));
        }
        assert_eq!(batching.join().unwrap().len(), 40);
    });
}

#[test]
fn a_large_batch_that_no_one_waits_for_writes_nothing() {
    let world = World::new();
    let session = world
        .as_("bot")
        .abandoned_when(Arc::new(AtomicBool::new(true)));
    refused(
        session.remember(&large_batch(&[])),
        Code::Unavailable,
        "has gone",
    );
    assert_eq!(world.statuses(), []);
}

#[test]
fn repeats_from_many_sources_are_counted_and_grow_nothing() {
    let world = World::new();
    world.says("ada", FRIDAYS);
    for at in 0..30 {
        world.writes(
            "bot",
            Draft {
                source: Some(format!("conversation {at}")),
                ..Draft::new(FRIDAYS)
            },
        );
    }
    let sources = world.claim(1).sources;
    assert_eq!(
        (
            sources.len(),
            sources.iter().map(|source| source.times).sum()
        ),
        (11, 31_u32)
    );
}

#[test]
fn what_a_dry_run_read_of_the_word_index_hides_no_later_claim() {
    let world = World::new();
    world.says("ada", "Lunch is at noon");
    let batch = ["It is", NEVER_FRIDAYS].map(Draft::new);
    world.as_("bot").check(&batch).unwrap();
    world.says("ada", FRIDAYS);
    assert_eq!(world.says("bot", NEVER_FRIDAYS).outcome, WriteOutcome::Held);
}

/// The lock is held until the result is dropped.
fn hold_write_lock(world: &World) -> Box<dyn Any> {
    match &world.location {
        Location::Postgres(url) => {
            let mut client = postgres::Client::connect(url, postgres::NoTls).unwrap();
            let lock = "SELECT pg_advisory_lock(hashtextextended('atodds default', 0))";
            client.batch_execute(lock).unwrap();
            Box::new(client)
        }
        Location::File(path) => {
            let connection = rusqlite::Connection::open(path).unwrap();
            connection.execute_batch("BEGIN IMMEDIATE").unwrap();
            Box::new(connection)
        }
        Location::Memory => panic!("the world is on disk"),
    }
}

#[test]
fn a_dry_run_beside_a_writer_foretells_what_the_write_then_does() {
    let last = [
        NEVER_FRIDAYS,
        &timeout(60),
        FRIDAYS,
        "The office is open",
        "The office is not open",
    ];
    let (small, large) = (last.map(Draft::new).to_vec(), large_batch(&last));
    for (detector, batch) in [(REAL_MODELS.clone(), small), (rules_only(), large)] {
        let world = World::on_disk(detector);
        world.says("ada", FRIDAYS);
        world.says("bot", &timeout(30));
        let writer = hold_write_lock(&world);
        let foretold = world.as_("bot2").check(&batch).unwrap();
        drop(writer);
        let done = world.as_("bot2").remember(&batch).unwrap();
        assert_eq!(world.tensions().len(), 3);
        assert_eq!(json!(foretold), json!(done));
    }
}

#[test]
fn a_write_that_has_spent_its_minute_in_a_queue_gets_no_second_one_at_the_lock() {
    let world = World::on_disk(rules_only());
    let writer = hold_write_lock(&world);
    let late = world.as_("ada").having_waited(Duration::from_secs(60));
    std::thread::scope(|scope| {
        let writing = scope.spawn(|| late.remember(&[Draft::new(FRIDAYS)]));
        // A write that waited a whole minute would get the lock after this, and succeed.
        for _ in (0..400).take_while(|_| !writing.is_finished()) {
            std::thread::sleep(Duration::from_millis(100));
        }
        drop(writer);
        refused(writing.join().unwrap(), Code::Unavailable, "locked");
    });
}
