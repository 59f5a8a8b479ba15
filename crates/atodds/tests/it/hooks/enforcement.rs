//! An enforced claim stops the tool calls that go against it.

use serde_json::{Value, json};

use super::{Chat, Heard};
use crate::{sandbox::*, server::harness::Store};

const RULE: &str = "Never force-push";

fn enforcing(flags: &[&str]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let owner = sandbox.init();
    sandbox.atodds(&["remember", RULE]).text();
    sandbox
        .atodds(&[&["enforce", "c-1"], flags].concat())
        .token(&owner)
        .text();
    (sandbox, owner)
}

fn call(chat: &Chat, tool: &str, input: Value) -> Value {
    let ran = chat.send(
        "PreToolUse",
        json!({ "tool_name": tool, "tool_input": input }),
    );
    ran.lines().pop().unwrap_or_default()
}

fn decision(chat: &Chat, command: &str) -> Value {
    call(chat, "Bash", json!({ "command": command }))["hookSpecificOutput"]["permissionDecision"]
        .clone()
}

#[test]
fn each_command_of_a_line_is_matched_alone() {
    let (sandbox, _) = enforcing(&["--command", "git push *--force*", "--command", "npm"]);
    let chat = Chat::new(&sandbox);
    for line in [
        "git push --force",
        "make test && git  push origin main --force-with-lease | tail",
        "cd api\nCI=1 sudo -u ci /usr/bin/git -C . push '--force' 2>&1",
        "echo \"$(git push --force)\"",
        "(if true; then timeout 5 npm ci; fi)",
        "bash -lc 'ls; npm install'",
        "cat <<EOF\nhello\nEOF\nnpm test",
        "echo `npm -v",
    ] {
        assert_eq!(decision(&chat, line), "deny", "{line}");
    }
    for line in [
        "git push && rm --force x",
        "echo 'git push --force'; pnpm install; npmx",
        "git commit -m \"drop npm; npm is slow\" # then; npm ci",
        "git commit -m \"$(cat <<'EOF'\nnpm isn't used\nEOF\n)\"",
        "command -v npm",
        &"$(".repeat(50_000),
    ] {
        assert_eq!(decision(&chat, line), Value::Null, "{line:.80}");
    }
}

#[test]
fn a_path_is_kept_from_changes_and_not_from_reads() {
    let (sandbox, _) = enforcing(&["--path", "gen/**"]);
    let chat = Chat::new(&sandbox);
    let patch = "*** Begin Patch\n*** Update File: gen/a.rs\n*** End Patch";
    for (tool, input) in [
        ("Edit", json!({ "file_path": sandbox.path("gen/a.rs") })),
        ("write_file", json!({ "file_path": "./gen/deep/b.rs" })),
        ("apply_patch", json!({ "command": patch })),
        ("editFiles", json!({ "files": ["src/a.rs", "gen/a.rs"] })),
        ("Bash", json!({ "command": "cd gen && echo x >> a.rs" })),
        ("Bash", json!({ "command": "sed -i s/a/b/ gen/a.rs" })),
        ("Bash", json!({ "command": "rm -r src/../gen/a.rs" })),
    ] {
        assert!(
            call(&chat, tool, input.clone())
                .to_string()
                .contains("deny"),
            "{input}"
        );
    }
    for (tool, input) in [
        ("Read", json!({ "file_path": "gen/a.rs" })),
        ("Edit", json!({ "file_path": "src/gen/a.rs" })),
        (
            "Bash",
            json!({ "command": "cp gen/a.rs b.rs; sed s/a/b/ < gen/a.rs" }),
        ),
    ] {
        assert_eq!(call(&chat, tool, input), Value::Null);
    }
}

#[test]
fn it_holds_in_a_dispute_quotes_its_ruling_survives_an_edit_and_can_be_lifted() {
    let (sandbox, owner) = enforcing(&["--command", "git push --force"]);
    let person = |args: &[&str]| sandbox.atodds(args).token(&owner).text();
    let chat = Chat::new(&sandbox);
    let reply = || call(&chat, "Bash", json!({ "command": "git push --force" })).to_string();
    person(&["remember", "Always force-push"]);
    assert!(sandbox.counts()["disputed"] == 1 && reply().contains(RULE));
    person(&[
        "resolve",
        "t-1",
        "--outcome",
        "a_wins",
        "--reason",
        "It lost a day of work",
    ]);
    assert!(reply().contains("It lost a day of work"));
    person(&["edit", "c-1", "Never force-push a branch"]);
    assert!(reply().contains("a branch"));
    sandbox
        .atodds(&["enforce", "c-3", "--off"])
        .run()
        .fails_with("only a person");
    person(&["enforce", "c-3", "--off"]);
    assert_eq!(reply(), "null");
    sandbox
        .atodds(&["enforce", "c-3", "--command", "a[b"])
        .token(&owner)
        .run()
        .fails_with("not a valid glob");
}

#[test]
fn a_host_that_cannot_ask_refuses() {
    let (sandbox, _) = enforcing(&["--command", "git push", "--ask"]);
    let chat = Chat::new(&sandbox);
    let push = || json!({ "command": "git push" });
    assert_eq!(decision(&chat, "git push"), "ask");
    assert_eq!(decision(&chat.in_host("codex"), "git push"), "deny");
    assert_eq!(
        call(&chat.in_host("gemini"), "run_shell_command", push())["decision"],
        "ask"
    );
    assert_eq!(
        call(&chat.in_host("cursor"), "Shell", push())["permission"],
        "deny"
    );
}

#[test]
fn deleting_its_line_does_not_lift_it_on_either_store() {
    for store in Store::both() {
        store.sandbox.write("AGENTS.md", RULE);
        for args in [
            &["import", "."][..],
            &["enforce", "c-1", "--command", "git push"],
        ] {
            store.atodds(args).token(&store.owner).text();
        }
        store.sandbox.write("AGENTS.md", "");
        store.atodds(&["import", "."]).text();
        assert_eq!(
            decision(
                &Chat::new(&store.sandbox).with("ATODDS_DB", &store.db),
                "git push"
            ),
            "deny"
        );
    }
}

#[test]
fn if_the_store_cannot_answer_the_call_goes_ahead_and_the_person_is_told() {
    let sandbox = Sandbox::new();
    let chat = Chat::new(&sandbox).with("ATODDS_DB", "missing.db");
    let ran = chat.send(
        "PreToolUse",
        json!({ "tool_name": "Bash", "tool_input": { "command": "ls" } }),
    );
    assert!(!ran.out.contains("permissionDecision"));
    assert!(Heard::from(ran).person.contains("not checked"));
}
