//! A file's claims count only where the checkout has their lines.

use serde_json::{Value, json};

use super::{Chat, status_of};
use crate::{
    sandbox::*,
    server::harness::{Store, eventually},
};

const OLD: &str = "The API timeout is 30 seconds.";
const NEW: &str = "The API timeout is 90 seconds.";

fn imported(files: &[(&str, &str)]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let owner = sandbox.init();
    files
        .iter()
        .for_each(|(path, text)| sandbox.write(path, text));
    sandbox
        .atodds(&["import", ".", "--confirm"])
        .token(&owner)
        .text();
    (sandbox, owner)
}

fn wait_for_line(sandbox: &Sandbox, line: &str) {
    eventually(|| {
        sandbox
            .atodds(&["list", "--status", "all"])
            .text()
            .contains(line)
    });
}

#[test]
fn edits_and_branches_are_followed_with_no_import() {
    let (sandbox, _) = imported(&[("CLAUDE.md", OLD)]);
    let claude = Chat::new(&sandbox);
    let codex = claude.in_host("codex");
    assert!(!claude.start().model.contains(OLD) && codex.start().model.contains(OLD));

    sandbox.write("CLAUDE.md", NEW);
    let heard = claude.say("What is the API timeout?");
    assert!(
        !heard.model.contains("seconds")
            && heard.model.contains("the file is what holds: CLAUDE.md"),
        "{heard:?}"
    );
    assert!(heard.person.contains(OLD));
    assert_eq!(claude.say("Go on").person, "");
    assert_eq!(
        sandbox.atodds(&["status"]).json()["fileChanges"][0]["text"],
        OLD
    );
    wait_for_line(&sandbox, NEW);
    let heard = codex.say("What is the API timeout?").model;
    assert!(
        heard.contains(NEW) && heard.contains("no longer in force: c-1"),
        "{heard}"
    );
    assert!(
        sandbox
            .atodds(&["list"])
            .text()
            .contains("not in this checkout")
    );

    sandbox.write("CLAUDE.md", OLD);
    let back = codex.another("s2").start();
    assert!(
        back.model.contains(OLD) && !back.model.contains(NEW) && back.person.is_empty(),
        "{back:?}"
    );
    let counts = sandbox.counts();
    assert!(
        counts["fileChanges"] == 0 && counts["disputed"] == 0 && counts["challenges"] == 0,
        "{counts}"
    );
    assert_eq!(status_of(&sandbox, "c-1"), "active");
}

#[test]
fn a_note_is_held_only_where_the_line_that_it_contradicts_is() {
    let (sandbox, _) = imported(&[("CLAUDE.md", OLD)]);
    sandbox.write("CLAUDE.md", "Write short commit messages.");
    sandbox.atodds(&["remember", NEW]).text();
    let chat = Chat::new(&sandbox);
    assert!(chat.start().model.contains(NEW));
    sandbox.write("CLAUDE.md", OLD);
    assert!(!chat.start().model.contains(NEW));
}

#[test]
fn a_line_that_a_hook_noticed_holds_a_note_and_displaces_no_confirmed_claim() {
    let (sandbox, owner) = imported(&[("CLAUDE.md", "Write short commit messages.")]);
    sandbox
        .atodds(&["remember", NEVER_FRIDAYS])
        .token(&owner)
        .text();
    sandbox.write("CLAUDE.md", format!("- {FRIDAYS}\n- {OLD}\n"));
    let chat = Chat::new(&sandbox);
    chat.start();
    wait_for_line(&sandbox, OLD);
    assert_eq!(sandbox.atodds(&["remember", NEW]).json()["outcome"], "held");
    assert_eq!(sandbox.counts()["challenges"], 2);
    let heard = chat.say("thanks").model;
    let stands =
        format!("CLAUDE.md says \"{FRIDAYS}\", but a person has confirmed \"{NEVER_FRIDAYS}\"");
    assert!(heard.contains(&stands), "{heard}");
    assert_eq!(chat.say("thanks").model, "");
}

#[test]
fn a_ruling_is_set_against_the_line_that_lost_until_the_winner_is_written() {
    let (sandbox, owner) = imported(&[("AGENTS.md", &format!("- {FRIDAYS}\n"))]);
    let chat = Chat::new(&sandbox);
    chat.say(NEVER_FRIDAYS);
    let person = |args: &[&str]| sandbox.atodds(args).token(&owner).text();
    person(&[
        "resolve",
        "t-1",
        "--outcome",
        "b_wins",
        "--reason",
        "No one is on call",
    ]);
    let heard = chat.start().model;
    assert!(
        heard.contains("AGENTS.md says") && heard.contains("which stands: \"No one is on call\""),
        "{heard}"
    );
    person(&["resolve", "t-1", "--apply"]);
    assert!(
        sandbox
            .read("AGENTS.md")
            .starts_with(&format!("- {NEVER_FRIDAYS} <!--"))
    );
    assert!(!chat.start().model.contains("AGENTS.md says"));
}

#[test]
fn a_tension_does_not_quote_a_line_that_has_been_deleted() {
    let (sandbox, _) = imported(&[("AGENTS.md", &format!("- {FRIDAYS}\n- {NEVER_FRIDAYS}\n"))]);
    sandbox.write("AGENTS.md", NEVER_FRIDAYS);
    let heard = Chat::new(&sandbox).start().model;
    assert!(
        heard.contains("(t-1)") && !heard.contains(FRIDAYS) && !heard.contains("Ask:"),
        "{heard}"
    );
}

#[test]
fn no_fragment_is_served_nor_another_packages_rule() {
    let root = "- Run the linter before each commit.\n- Use the invocations above.\n- It takes a minute.\n";
    let (sandbox, _) = imported(&[
        ("GEMINI.md", root),
        ("web/GEMINI.md", "Format the pages with Biome."),
        ("api/GEMINI.md", "Format the handlers with Ruff."),
    ]);
    let chat = Chat::new(&sandbox);
    let at_root = chat.start().model;
    assert!(
        at_root.contains("linter") && at_root.matches("(c-").count() == 1,
        "{at_root}"
    );
    assert!(
        !chat
            .say("Format the pages and handlers")
            .model
            .contains("Format")
    );
    assert!(chat.say("Format the pages in web/").model.contains("Biome"));
    let in_api = Chat {
        folder: "api",
        ..chat
    }
    .start()
    .model;
    assert!(
        in_api.contains("Ruff") && !in_api.contains("Biome"),
        "{in_api}"
    );
}

#[test]
fn what_a_host_does_not_load_after_all_is_served() {
    let padding = format!("<!-- {} -->", "x".repeat(33_000));
    let (sandbox, _) = imported(&[(
        "AGENTS.md",
        &format!("{OLD}\n\n{padding}\n\n{NEVER_FRIDAYS}\n"),
    )]);
    let claude = Chat::new(&sandbox).with("AI_AGENT", "claude-code_2-1-358_harness");
    let codex = claude.in_host("codex").start().model;
    assert!(
        codex.contains(NEVER_FRIDAYS) && !codex.contains(OLD),
        "{codex}"
    );
    assert!(!claude.start().model.contains(OLD));
    assert!(
        claude
            .with("AI_AGENT", "claude-code_2-1-200_harness")
            .start()
            .model
            .contains(OLD)
    );
    assert!(
        claude
            .with("CLAUDE_CODE_USE_BEDROCK", "1")
            .start()
            .model
            .contains(OLD)
    );
    sandbox.write(
        "home/.claude/settings.json",
        r#"{"instructionFiles": "claude-md"}"#,
    );
    assert!(claude.start().model.contains(OLD));
}

#[test]
fn a_server_gets_no_private_file_and_gives_a_caller_with_no_checkout_what_a_person_imported() {
    for store in Store::both() {
        let (server, client) = (store.serve(), Sandbox::new());
        let bot = server.add_actor(&store.owner, json!({ "name": "bot", "kind": "agent" }));
        client.program("git", &["init", "--quiet"]).run().ok();
        client.write(".gitignore", "GEMINI.md\n");
        client.write("GEMINI.md", "My own notes are in the blue folder.");
        client.write("CLAUDE.md", OLD);
        client
            .atodds(&["import", "."])
            .env("ATODDS_URL", &server.url)
            .token(&store.owner)
            .text();
        client.write("CLAUDE.md", NEW);
        let chat = Chat::new(&client)
            .in_host("codex")
            .with("ATODDS_URL", &server.url)
            .with("ATODDS_TOKEN", &bot);
        eventually(|| chat.start().model.contains(NEW));
        let entries = server.ok(&bot, "POST /v1/context", json!({}))["entries"].take();
        assert!(
            entries[0]["text"].as_str().unwrap().contains(OLD) && entries[1] == Value::Null,
            "{entries}"
        );
        assert!(
            !server
                .get(&bot, "/v1/claims")
                .to_string()
                .contains("blue folder")
        );
    }
}

#[test]
fn a_submodule_has_the_memory_of_the_project_around_it() {
    let sandbox = Sandbox::new();
    sandbox.program("git", &["init", "--quiet"]).run().ok();
    sandbox.atodds(&["remember", FRIDAYS]).text();
    sandbox.write("lib/.git", "gitdir: ../.git/modules/lib\n");
    assert!(
        Chat {
            folder: "lib",
            ..Chat::new(&sandbox)
        }
        .start()
        .model
        .contains(FRIDAYS)
    );
    let receipt = sandbox
        .atodds(&["remember", NEVER_FRIDAYS])
        .inside(&sandbox.path("lib"))
        .json();
    assert_eq!(receipt["outcome"], "disputed");
}
