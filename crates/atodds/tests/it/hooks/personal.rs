//! The personal store, on every surface that reaches it.

use serde_json::{Value, json};

use super::Chat;
use crate::{mcp::Client, sandbox::*, server::harness::Store};

const GERMAN: &str = "Always answer me in German.";

fn two_projects() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("one/.git/HEAD", "");
    sandbox.write("two/.git/HEAD", "");
    sandbox
}

fn as_person(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox
        .atodds(args)
        .env("NO_COLOR", "1")
        .at_terminal("")
        .ok()
}

fn texts(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let page = sandbox.atodds(args).json();
    page["claims"]
        .as_array()
        .unwrap()
        .iter()
        .map(|claim| claim["text"].clone())
        .collect()
}

#[test]
fn a_captured_statement_stays_in_its_project_until_its_person_confirms_it() {
    let sandbox = two_projects();
    let chat = |folder, session| Chat {
        folder,
        session,
        ..Chat::new(&sandbox)
    };
    let heard = chat("one", "a").say(GERMAN);
    assert!(
        heard.person.contains("for you alone (personal c-1)"),
        "{heard:?}"
    );
    assert!(!sandbox.path("one/.atodds").exists());
    let later = chat("one", "b");
    assert!(later.start().model.contains("(personal c-1)"));
    assert_eq!(later.say("Which language do I want answers in?").model, "");
    assert!(!chat("two", "c").start().model.contains("German"));

    as_person(&sandbox, &["--personal", "confirm", "c-1"]);
    assert!(chat("two", "d").start().model.contains("German"));
    as_person(&sandbox, &["--personal", "purge", "c-1", "--yes"]);
    assert!(
        later
            .say("Go on")
            .model
            .contains("no longer in force: personal c-1")
    );
    assert!(
        !sandbox
            .atodds(&["--personal", "export"])
            .text()
            .contains("German")
    );
}

#[test]
fn taking_back_reaches_the_store_that_kept_last() {
    let sandbox = Sandbox::new();
    let chat = Chat::new(&sandbox);
    chat.say("We never deploy on Fridays.");
    chat.say(GERMAN);
    assert!(
        chat.say("scratch that")
            .person
            .contains("--personal purge c-1")
    );
    assert_eq!(texts(&sandbox, &["list"]).len(), 1);
    assert_eq!(texts(&sandbox, &["--personal", "list"]).len(), 0);
}

#[test]
fn nothing_personal_reaches_a_teams_server() {
    for store in Store::both() {
        let (server, client) = (store.serve(), Sandbox::new());
        let ben = server.add_actor(&store.owner, json!({ "name": "ben", "kind": "human" }));
        client.atodds(&["login", &server.url]).feed(&ben).ok();
        let chat = Chat::new(&client);
        chat.start();
        chat.say("I am allergic to quinces. We never deploy on Fridays.");
        as_person(
            &client,
            &["remember", "--personal", "My bicycle is a tandem"],
        );
        as_person(&client, &["remember", "My cat is called Gherkin"]);
        as_person(&client, &["move", "c-2", "--to", "personal"]);
        client.write("notes/MEMORY.md", "- [Rota](rota.md)");
        client.write(
            "notes/rota.md",
            "---\ntype: project\n---\nThe rota is kept in a spreadsheet.",
        );
        client.atodds(&["import", "notes"]).text();
        let mut mcp = Client::start(client.atodds(&["mcp"]));
        mcp.call(
            "remember",
            json!({ "text": "I get migraines", "relayed": true }),
        );
        mcp.call(
            "remember",
            json!({ "text": "The user plays the oboe", "personal": true }),
        );

        let own = mcp.call("context", json!({})).to_string();
        let mut others = store.atodds(&["export"]).token(&store.owner).text();
        for path in ["/v1/status", "/v1/events", "/v1/claims"] {
            others += &server.get(&store.owner, path).to_string();
        }
        others += &server
            .ok(&store.owner, "POST /v1/context", json!({}))
            .to_string();
        for file in [
            server.log.clone(),
            store.sandbox.path("store.db"),
            store.sandbox.path("store.db-wal"),
        ] {
            others += &String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default());
        }
        assert!(others.contains("never deploy"));
        for word in [
            "quinces",
            "tandem",
            "Gherkin",
            "spreadsheet",
            "migraines",
            "oboe",
        ] {
            assert!(
                own.contains(word) && !others.contains(word),
                "{word}: {own}"
            );
        }
    }
}

#[test]
fn the_teams_confirmed_rule_goes_first_and_only_its_person_is_told() {
    let sandbox = Sandbox::new();
    as_person(&sandbox, &["remember", NEVER_FRIDAYS]);
    let said = as_person(&sandbox, &["remember", "--personal", "I deploy on Fridays"]);
    assert!(said.contains("gives way here to the team's c-1"), "{said}");
    for _ in 0..2 {
        let block = sandbox.atodds(&["context"]).text();
        assert!(
            block.contains("(c-1) goes before the user's own \"I deploy on Fridays\""),
            "{block}"
        );
    }
    let status = sandbox.atodds(&["status"]).json();
    assert_eq!(
        (
            &status["givingWay"][0]["project"]["id"],
            &status["counts"]["disputed"]
        ),
        (&json!("c-1"), &json!(0))
    );
    as_person(&sandbox, &["retire", "c-1"]);
    assert!(!sandbox.atodds(&["context"]).text().contains("goes before"));
}

#[test]
fn only_a_person_moves_a_claim_and_that_confirms_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .atodds(&[
            "remember",
            "--personal",
            "Tea is free",
            "--until",
            "2099-01-01",
        ])
        .text();
    let moving = ["move", "c-1", "--to", "project"];
    sandbox.atodds(&moving).run().fails_with("only a person");
    as_person(&sandbox, &moving);
    let claim = sandbox.atodds(&["why", "c-1"]).json()["claim"].take();
    assert_eq!(
        (&claim["humanConfirmed"], &claim["expiresAt"]),
        (&json!(false), &json!("2099-01-02T00:00:00Z"))
    );
    assert_eq!(texts(&sandbox, &["--personal", "list"]).len(), 0);
    sandbox
        .atodds(&["--personal", "serve"])
        .run()
        .fails_with("never shared");
}

#[test]
fn personal_claims_are_checked_and_their_ids_lead_to_their_own_store() {
    let sandbox = Sandbox::new();
    as_person(&sandbox, &["remember", "Tea is free"]);
    as_person(
        &sandbox,
        &[
            "remember",
            "--personal",
            "I work on Fridays",
            "I never work on Fridays",
        ],
    );
    assert!(
        sandbox
            .atodds(&["context", "--budget", "0"])
            .text()
            .contains("(personal t-1)")
    );
    let mut mcp = Client::start(sandbox.atodds(&["mcp"]));
    assert!(
        mcp.call("why", json!({ "id": "personal c-1" }))
            .to_string()
            .contains("I work")
    );
    let asked = mcp
        .call("resolve_tension", json!({ "id": "personal t-1" }))
        .to_string();
    assert!(asked.contains("atodds resolve t-1 --personal"), "{asked}");
    let mixed = mcp.call(
        "flag_conflict",
        json!({ "claimA": "c-1", "claimB": "personal c-2" }),
    );
    assert_eq!(mixed["isError"], true);
}
