//! What one caller does must not hold up the others.

use std::{
    fs::File,
    io::Read,
    net::{TcpListener, TcpStream},
    process::Stdio,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
};

use serde_json::json;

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

#[test]
fn a_request_whose_reply_is_lost_is_repeated_only_if_that_is_safe() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (heard, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for connection in listener.incoming() {
            let mut connection = connection.unwrap();
            let mut start = [0; 14];
            connection.read_exact(&mut start).unwrap();
            heard.send(start).unwrap();
        }
    });
    let sandbox = Sandbox::new();
    let requests_of = |args: &[&str]| {
        let run = sandbox.atodds(args).env("ATODDS_URL", &url).token("any");
        run.run().fails_with("cannot be reached");
        requests.try_iter().collect::<Vec<_>>()
    };

    assert_eq!(
        requests_of(&["actor", "add", "ben", "--kind", "human"]),
        [*b"POST /v1/actor"]
    );
    assert_eq!(requests_of(&["remember", FRIDAYS]).len(), 4);
    assert_eq!(requests_of(&["confirm", "c-1"]).len(), 4);
}

#[test]
fn a_command_gives_up_on_a_server_that_never_answers() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let sandbox = Sandbox::new();
    let list = sandbox
        .atodds(&["list"])
        .env("ATODDS_URL", &url)
        .token("any");
    list.run().fails_with("timeout");
}

#[test]
fn only_one_background_process_checks_a_store() {
    let sandbox = Sandbox::new();
    sandbox
        .atodds(&["remember", "Write tests with Jest."])
        .text();
    sandbox.atodds(&["background"]).text();
    sandbox
        .atodds(&["remember", "All tests use Vitest."])
        .text();
    let is_found_after_a_run = || {
        sandbox.atodds(&["background"]).with_models().text();
        sandbox.atodds(&["tensions", "show", "t-1"]).run().code == 0
    };

    let mut stores = std::fs::read_dir(sandbox.path("home/.local/state/atodds")).unwrap();
    let lock = stores.find_map(|folder| File::open(folder.unwrap().path().join("worker")).ok());
    let other_worker = lock.unwrap();
    other_worker.lock().unwrap();
    assert!(!is_found_after_a_run());

    other_worker.unlock().unwrap();
    assert!(is_found_after_a_run());
}

#[test]
fn a_prompt_finds_a_restored_claim_before_it_has_a_vector() {
    let old = Sandbox::new();
    let notes = (0..600).map(|at| format!("Customer k{at}x is on the Pro plan"));
    let lines: String = ["The office cat is called Turing".to_owned()]
        .into_iter()
        .chain(notes)
        .map(|text| format!("{}\n", json!({ "text": text })))
        .collect();
    let owner = old.init();
    old.atodds(&["remember", "--stdin"]).feed(lines).ok();
    let export = old.atodds(&["export"]).token(&owner).text();

    let store = Store::sqlite();
    let restore = store.atodds(&["restore"]).token(&store.owner);
    restore.feed(export).ok();
    let prompt = json!({ "hook_event_name": "UserPromptSubmit", "prompt": "What is the office cat called?" });
    let hook = store.atodds(&["hook"]).with_models();
    assert!(hook.feed(prompt.to_string()).ok().contains("Turing"));
}
