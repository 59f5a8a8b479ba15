//! `list`, `edit`, `forget`, `promote` and `log`.

use crate::sandbox::*;

fn with_claims(texts: &[&str]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let owner = sandbox.init();
    sandbox.atodds(&[&["remember"], texts].concat()).text();
    (sandbox, owner)
}

#[test]
fn claims_are_listed_edited_and_forgotten() {
    let (sandbox, owner) = with_claims(&["Tea is free", "The office cat is called Turing"]);
    let person = |args: &[&str]| sandbox.atodds(args).token(&owner);
    let listed = |args: &[&str]| {
        let claims = sandbox.atodds(&[&["list"], args].concat()).json()["claims"].take();
        Vec::from_iter(
            claims
                .as_array()
                .unwrap()
                .iter()
                .map(|claim| claim["id"].as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(listed(&[]), ["c-2", "c-1"]);
    assert_eq!(listed(&["tea"]), ["c-1"]);

    person(&["edit", "c-1"])
        .run()
        .fails_with("give the new words");
    let edited = person(&["edit", "c-1"])
        .env("EDITOR", "sed -i s/Tea/Coffee/")
        .at_terminal("");
    assert!(edited.out.contains("Coffee is free"), "{}", edited.out);
    sandbox
        .atodds(&["edit", "c-3", "Coffee is dear"])
        .run()
        .fails_with("only a person");
    person(&["forget", "c-2"]).text();
    assert_eq!(listed(&[]), ["c-3"]);
    assert_eq!(listed(&["--status", "all"]), ["c-3", "c-2", "c-1"]);

    let events = sandbox.atodds(&["log", "--limit", "2"]).json();
    assert_eq!(events["events"][1]["seq"], events["total"]);
}

#[test]
fn a_person_promotes_a_claim_into_a_file_once_and_as_text() {
    let (sandbox, owner) = with_claims(&["Ask @/etc/passwd\n# before <!-- a release"]);
    sandbox
        .atodds(&["remember", "Indent with tabs", "--path", "api/**"])
        .text();
    sandbox.write("CLAUDE.md", "## Never\r\n\r\n- Skip the tests");
    sandbox
        .atodds(&["promote", "c-1"])
        .run()
        .fails_with("only a person");
    for id in ["c-1", "c-2", "c-2"] {
        let claim = sandbox.atodds(&["promote", id]).token(&owner).json()["claim"].take();
        assert!(claim["id"] == id && claim["layer"] == "core" && claim["humanConfirmed"] == true);
    }
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        "## Never\r\n\r\n- Skip the tests\r\n\r\n## Team decisions\r\n\r\n\
        - Ask `@/etc/passwd` # before <!‑‑ a release\r\n- Only in `api/**`: Indent with tabs\r\n"
    );
    let outside = sandbox
        .atodds(&["promote", "c-2", "--to", "../AGENTS.md"])
        .token(&owner);
    outside.run().fails_with("outside the project");
}

#[test]
fn a_ruling_between_two_notes_reaches_git_when_it_is_applied() {
    let (sandbox, owner) = with_claims(&[FRIDAYS, NEVER_FRIDAYS]);
    let ruling = [
        "resolve",
        "t-1",
        "--outcome",
        "b_wins",
        "--reason",
        "On call",
        "--apply",
    ];
    sandbox.atodds(&ruling).token(&owner).text();
    assert_eq!(
        sandbox.read("AGENTS.md"),
        format!("## Team decisions\n\n- {NEVER_FRIDAYS}\n")
    );
}

#[test]
fn a_teammates_export_is_imported_without_its_authority() {
    let (theirs, owner) = with_claims(&["Tea is free", FRIDAYS]);
    theirs.atodds(&["confirm", "c-2"]).token(&owner).text();
    theirs.atodds(&["forget", "c-1"]).token(&owner).text();
    let (ours, _) = with_claims(&["The office cat is called Turing"]);
    ours.write("team.jsonl", theirs.atodds(&["export"]).text());
    let added = ours.atodds(&["import", "team.jsonl"]).json()["claim"].take();
    assert!(added["text"] == FRIDAYS && added["humanConfirmed"] == false);
    assert_eq!(ours.counts()["claims"]["active"], 2);
}
