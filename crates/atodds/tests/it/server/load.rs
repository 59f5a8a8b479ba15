//! What one caller does must not hold up the others.

use std::{
    io::Read,
    net::TcpStream,
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering},
};

use super::harness::*;
use crate::sandbox::*;

#[test]
fn a_connection_that_says_nothing_is_closed() {
    let store = Store::sqlite();
    let server = store.serve();
    let mut idle = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    idle.set_read_timeout(Some(std::time::Duration::from_secs(120)))
        .unwrap();
    assert!(idle.read_to_end(&mut Vec::new()).is_ok());
}

#[test]
fn a_dry_run_does_not_wait_for_a_writer() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS]).text();
    let writer = rusqlite::Connection::open(sandbox.store()).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    let checked = sandbox.atodds(&["check", NEVER_FRIDAYS]).run();
    assert!(
        checked.code == 1 && checked.out.contains("Which is it?"),
        "{}",
        checked.err
    );
}

#[test]
fn a_restore_that_waits_for_its_input_holds_no_lock() {
    let store = Store::sqlite();
    let Run(mut restore) = store
        .atodds(&["restore", "--project", "fresh"])
        .token(&store.owner);
    let mut waiting = restore
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    for text in [FRIDAYS, "Tea is free", "Lunch is at noon"] {
        store.atodds(&["remember", text]).text();
    }
    assert!(!waiting.wait().unwrap().success());
}

#[test]
fn health_says_when_the_models_are_missing() {
    let store = Store::sqlite();
    let server = store.start(store.atodds(&["serve"]).env("ATODDS_MODELS", "english"));
    assert_eq!(
        server.send("GET /v1/health", &[], "").json["status"],
        "degraded"
    );
}

#[test]
fn a_purge_finishes_beside_a_busy_writer() {
    let store = Store::sqlite();
    let is_done = AtomicBool::new(false);
    let codes = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::SeqCst) {
                store
                    .atodds(&["remember", "--project", "other", FRIDAYS])
                    .text();
            }
        });
        let purge = |at: usize| {
            store
                .atodds(&["remember", &format!("Secret plan p{at}x")])
                .run();
            store
                .atodds(&["purge", &format!("c-{at}"), "--yes"])
                .token(&store.owner)
                .run()
                .code
        };
        let codes: Vec<i32> = (1..=20).map(purge).collect();
        is_done.store(true, Ordering::SeqCst);
        codes
    });
    assert_eq!(codes, [0; 20]);
}
