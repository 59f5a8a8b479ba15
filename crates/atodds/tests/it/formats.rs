//! What a release stored must open, whole, in every later one. Each folder of `tests/formats` was
//! made by `scripts/save-format`, and is never changed.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Stdio,
    thread,
    time::Duration,
};

use atodds_testing::{Postgres, execute};
use serde_json::{Value, json};

use crate::{sandbox::Sandbox, server::harness::Store};

fn formats() -> Vec<PathBuf> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats")).unwrap();
    let folders: Vec<PathBuf> = folders.map(|folder| folder.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

/// A later version may add fields, but must keep every one that was there.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then
            .iter()
            .all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then))),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[track_caller]
fn check(store: &Store, export: &str) {
    let run = |args: &[&str]| store.atodds(args).token(&store.owner);
    let records = |text: &str| {
        text.lines()
            .skip(1)
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .collect::<Value>()
    };
    let now = run(&["export"]).text();
    assert!(holds(&records(&now), &records(export)), "{now}");
    assert_eq!(run(&["doctor"]).json()["healthy"], true);
    assert!(
        run(&["context"])
            .text()
            .contains("\"Tea is free\" conflicts with \"Tea is not free\"")
    );
    check_history(store, &records(export));
    // The database refuses these repeats if it disagrees with the engine about what is protected.
    for text in [
        "The office cat is called Turing",
        "Write dates as ISO 8601.",
    ] {
        assert_eq!(
            store.atodds(&["remember", text]).json()["outcome"],
            "merged"
        );
    }
    let found = run(&["recall", "feline"]).with_models().json();
    assert_eq!(
        found["results"][0]["claim"]["text"],
        "The office cat is called Turing"
    );
    assert_eq!(
        run(&["remember", "We deploy on Fridays"]).json()["tensions"][0]["relapseOf"],
        "t-1"
    );
}

/// The first ruling can still be explained, and the time before it still shows the dispute.
#[track_caller]
fn check_history(store: &Store, records: &Value) {
    let run = |args: &[&str]| store.atodds(args).token(&store.owner).text();
    let story = run(&["why", "c-1"]);
    assert!(
        story.contains("superseded") && story.contains("No one is on call"),
        "{story}"
    );

    let mut events = records
        .as_array()
        .unwrap()
        .iter()
        .map(|record| &record["event"]);
    let raised = events
        .find(|event| event["kind"] == "tension_raised")
        .unwrap();
    let then = run(&["context", "--as-of", raised["at"].as_str().unwrap()]);
    assert!(
        then.contains("\"We deploy on Fridays\" conflicts with") && !then.contains("Tea"),
        "{then}"
    );
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn saved_sqlite(folder: &Path) -> Store {
    let sandbox = Sandbox::new();
    fs::copy(folder.join("sqlite.db"), sandbox.path("store.db")).unwrap();
    let owner = read(folder, "sqlite.token").trim().to_owned();
    Store {
        sandbox,
        db: "store.db".into(),
        owner,
    }
}

fn saved_postgres(folder: &Path) -> Option<Store> {
    let db = Postgres::shared()?.new_database();
    execute(&db, &read(folder, "postgres.sql")).unwrap();
    let owner = read(folder, "postgres.token").trim().to_owned();
    Some(Store {
        sandbox: Sandbox::new(),
        db,
        owner,
    })
}

#[test]
fn every_released_store_opens_whole_with_its_token() {
    for folder in formats() {
        check(&saved_sqlite(&folder), &read(&folder, "sqlite.jsonl"));
        if let Some(store) = saved_postgres(&folder) {
            check(&store, &read(&folder, "postgres.jsonl"));
        }
    }
}

fn first_format() -> PathBuf {
    formats().into_iter().min().unwrap()
}

/// Opens the store, which starts its migration, and kills the process once that has stalled.
fn kill_while_migrating(store: &Store, has_stalled: impl Fn() -> bool) {
    let mut run = store.atodds(&["status"]).token(&store.owner);
    let mut process = run.0.stdout(Stdio::null()).spawn().unwrap();
    while !has_stalled() {
        assert!(process.try_wait().unwrap().is_none(), "it did not stall");
        thread::sleep(Duration::from_millis(10));
    }
    process.kill().unwrap();
    process.wait().unwrap();
}

#[test]
fn a_killed_migration_of_sqlite_loses_nothing() {
    let store = saved_sqlite(&first_format());
    let edit = |sql| {
        let connection = rusqlite::Connection::open(store.sandbox.path("store.db")).unwrap();
        connection.execute_batch(sql).unwrap();
    };
    // The ballast outgrows the page cache, so the half-done migration reaches the disk.
    edit(
        "CREATE TABLE ballast (bytes BLOB);
         CREATE TRIGGER stall AFTER UPDATE OF weight ON claims BEGIN
           INSERT INTO ballast VALUES (zeroblob(60000000));
           SELECT count(*) FROM (WITH RECURSIVE forever(n) AS (SELECT 1 UNION ALL SELECT n FROM forever) SELECT n FROM forever);
         END",
    );
    let log = store.sandbox.path("store.db-wal");
    kill_while_migrating(&store, || {
        fs::metadata(&log).is_ok_and(|log| log.len() > 5_000_000)
    });
    edit("DROP TRIGGER stall; DROP TABLE ballast");
    check(&store, &read(&first_format(), "sqlite.jsonl"));
}

#[test]
fn a_killed_migration_of_postgres_loses_nothing() {
    let Some(store) = saved_postgres(&first_format()) else {
        return;
    };
    let run = |sql| execute(&store.db, sql).unwrap();
    // Raising the version is a migration's last step.
    run("CREATE FUNCTION atodds.stall() RETURNS trigger LANGUAGE plpgsql
           AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
         CREATE TRIGGER stall BEFORE UPDATE ON atodds.version FOR EACH ROW EXECUTE FUNCTION atodds.stall()");
    let stalled =
        "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
    let (find, end) = (
        format!("SELECT pid {stalled}"),
        format!("SELECT pg_terminate_backend(pid) {stalled}"),
    );
    kill_while_migrating(&store, || !run(&find).is_empty());
    run(&end);
    run("DROP FUNCTION atodds.stall CASCADE");
    check(&store, &read(&first_format(), "postgres.jsonl"));
}

#[test]
fn every_released_export_restores_whole() {
    for (folder, store) in formats()
        .iter()
        .flat_map(|folder| Store::both().map(move |store| (folder, store)))
    {
        let file = folder.join("sqlite.jsonl");
        store
            .atodds(&["restore", file.to_str().unwrap()])
            .token(&store.owner)
            .text();
        check(&store, &fs::read_to_string(file).unwrap());
    }
}

#[test]
fn an_old_claim_about_oneself_gains_its_name_and_does_not_expire() {
    let export = read(&first_format(), "sqlite.jsonl").replace(
        "Releases need someone on call",
        "I am on call until 10 June 2026",
    );
    for store in Store::both() {
        store.sandbox.write("old.jsonl", &export);
        store
            .atodds(&["restore", "old.jsonl"])
            .token(&store.owner)
            .text();
        let ben = json!({ "name": "ben", "kind": "human" });
        let ben = store.serve().add_actor(&store.owner, ben);

        let context = store.atodds(&["context"]).token(&ben).text();
        let line = context.lines().find(|line| line.contains("I am on call"));
        assert!(line.unwrap().contains("(\"I\" is ada)"), "{context}");
    }
}
