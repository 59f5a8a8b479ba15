//! What a user says in the chat is kept in the open, asked about, and can be taken back.

use serde_json::json;

use super::{Chat, Heard, status_of};
use crate::{sandbox::*, server::harness::Store};

const TABS: &str = "from now on always indent with tabs";

#[test]
fn a_statement_is_kept_its_conflict_is_pinned_and_the_answer_is_proposed() {
    let sandbox = Sandbox::new();
    let chat = Chat::new(&sandbox);
    assert!(
        chat.say("Thanks! We deploy on Fridays.")
            .person
            .contains("kept \"We deploy on Fridays.\" (c-1)")
    );
    let pinned = chat.say("Fix the footer. We never deploy on Fridays.");
    assert!(
        pinned
            .model
            .starts_with("### Unresolved Contradictions\n- [CRITICAL]"),
        "{pinned:?}"
    );
    assert!(
        pinned
            .person
            .contains("which conflicts with \"We deploy on Fridays.\" (t-1)")
    );

    let before = sandbox.atodds(&["export"]).text();
    for pasted in [pinned.model.clone(), pinned.model.replace('\n', " ")] {
        assert!(chat.say(&pasted).model.contains("t-1"));
    }
    assert_eq!(sandbox.atodds(&["export"]).text(), before);

    let answer = "The second one is right. No one is on call at weekends.";
    assert!(
        chat.say(answer)
            .person
            .contains("atodds resolve t-1 --accept")
    );
    let tension = sandbox.atodds(&["tensions", "show", "t-1"]).json();
    let (claim, proposal) = (&tension["claimB"], &tension["proposals"][0]);
    assert!(claim["relayed"] == true && claim["humanConfirmed"] == false);
    assert_eq!(claim["source"], "claude-code conversation s1");
    assert!(
        tension["status"] == "open"
            && proposal["outcome"] == "b_wins"
            && proposal["reason"] == answer
    );
    assert_eq!(chat.say("Go on").person, "");
    let later = chat.another("s2").start().model;
    assert!(
        later.contains("The user chose the second") && !later.contains("Ask:"),
        "{later}"
    );
    assert!(
        sandbox
            .atodds(&["doctor"])
            .run()
            .out
            .contains("claude-code last fetched a context")
    );
}

#[test]
fn a_change_of_mind_against_a_confirmed_claim_is_asked_about_until_it_is_answered() {
    let sandbox = Sandbox::new();
    let owner = sandbox.init();
    sandbox.atodds(&["remember", FRIDAYS]).token(&owner).text();
    let chat = Chat::new(&sandbox);
    chat.start();
    let heard = chat.say("Actually, we never deploy on Fridays.");
    assert!(heard.person.contains("stays in force") && heard.person.contains("atodds resolve t-1"));
    let asks =
        |text: &str| text.contains("The user has said \"we never deploy") && text.contains("Ask:");
    assert!(asks(&heard.model), "{heard:?}");
    assert_eq!(chat.say("Ship it").model, "(atodds: still open: t-1)\n");
    let next = chat.another("s2").start().model;
    assert!(
        asks(&next) && next.contains("[confirmed] \"We deploy on Fridays\""),
        "{next}"
    );

    let colleague = sandbox
        .atodds(&["actor", "add", "bo", "--kind", "human"])
        .token(&owner)
        .json();
    let theirs = sandbox
        .atodds(&["context"])
        .token(colleague["token"].as_str().unwrap())
        .text();
    assert!(!theirs.contains("never"), "{theirs}");

    chat.say("t-1: the second one");
    assert!(
        chat.another("s3")
            .start()
            .model
            .contains("The user wants \"we never")
    );
    chat.say("t-1: the first one");
    assert!(!chat.another("s4").start().model.contains("never"));
    assert_eq!(status_of(&sandbox, "c-1"), "active");
}

#[test]
fn the_person_can_take_it_back_in_the_chat() {
    for words in [
        "scratch that",
        "Don't keep that.",
        "scratch that, forget what I said about tabs",
        "forget c-1",
    ] {
        let sandbox = Sandbox::new();
        let chat = Chat::new(&sandbox);
        chat.say(TABS);
        assert_eq!(chat.another("s2").say(words).model, "");
        assert_eq!(status_of(&sandbox, "c-1"), "active");
        let heard = chat.say(words);
        assert!(
            heard.person.contains("took back") && heard.model.contains("no longer in force: c-1"),
            "{heard:?}"
        );
        assert_eq!(status_of(&sandbox, "c-1"), "retired");
    }
}

#[test]
fn scratch_that_is_about_something_else_a_few_prompts_later() {
    let sandbox = Sandbox::new();
    let chat = Chat::new(&sandbox);
    for prompt in [TABS, "Rename the module", "Add a test", "scratch that"] {
        chat.say(prompt);
    }
    assert!(
        chat.say("forget what I said about semicolons")
            .person
            .contains("kept nothing like that")
    );
    assert_eq!(status_of(&sandbox, "c-1"), "active");
}

#[test]
fn only_its_own_unconfirmed_and_undisputed_claims_can_a_conversation_take_back() {
    for store in Store::both() {
        let server = store.serve();
        let [bot, other] = ["bot", "other"]
            .map(|name| server.add_actor(&store.owner, json!({ "name": name, "kind": "agent" })));
        let turn = |token: &str, source: &str, message: &str| {
            server.ok(
                token,
                "POST /v1/turns",
                json!({ "userMessage": message, "source": source }),
            )
        };
        let status = |id: &str| server.get(&bot, &format!("/v1/claims/{id}"))["status"].take();
        turn(&bot, "one", TABS);
        turn(&other, "one", "scratch that");
        turn(&bot, "two", "scratch that");
        assert_eq!(status("c-1"), "active");
        assert_eq!(
            turn(&bot, "one", "scratch that")["takenBack"][0]["status"],
            "retired"
        );

        turn(&bot, "one", FRIDAYS);
        turn(&bot, "two", NEVER_FRIDAYS);
        let conceded = turn(&bot, "two", "scratch that")["proposals"][0].take();
        assert!(conceded["status"] == "open" && conceded["proposals"][0]["outcome"] == "a_wins");

        turn(&bot, "three", TABS);
        server.ok(&store.owner, "POST /v1/claims/c-4/confirm", json!({}));
        turn(&bot, "three", "scratch that");
        assert_eq!(status("c-4"), "active");
    }
}

#[test]
fn what_the_model_saves_of_the_users_words_is_shown_and_can_be_taken_back() {
    let sandbox = Sandbox::new();
    let (chat, source) = (Chat::new(&sandbox), "claude-code conversation s1");
    assert!(chat.start().model.contains(source));
    sandbox
        .atodds(&[
            "remember",
            "No mocks in integration tests",
            "--relayed",
            "--source",
            source,
        ])
        .text();
    let heard = chat.say("Now the mocks in the integration tests");
    assert!(
        heard.person.contains("kept \"No mocks") && heard.model.is_empty(),
        "{heard:?}"
    );
    assert!(chat.say("don't keep that").person.contains("took back"));
}

#[test]
fn a_prompt_that_no_person_typed_is_not_kept() {
    let sandbox = Sandbox::new();
    let order = "Review the diff. Never modify any files.";
    let chat = Chat::new(&sandbox);
    chat.with("CLAUDE_CODE_SESSION_ATTENDED", "0")
        .another("print")
        .say(order);
    chat.with("CLAUDE_CODE_ENTRYPOINT", "sdk-ts")
        .another("sdk")
        .say(order);
    for _ in 0..2 {
        chat.with("CI", "true").another("ci").say(order);
        chat.with("ATODDS_CAPTURE", "off").say(order);
    }
    chat.in_host("gemini")
        .say(&format!("<hook_context>a block</hook_context>\n\n{order}"));
    sandbox.write(
        "rollout.jsonl",
        r#"{"payload":{"originator":"codex_exec","source":"exec"}}"#,
    );
    let in_codex = json!({ "prompt": order, "transcript_path": sandbox.path("rollout.jsonl") });
    chat.in_host("codex").send("UserPromptSubmit", in_codex);
    chat.send(
        "UserPromptSubmit",
        json!({ "prompt": order, "agent_id": "a1" }),
    );
    chat.send(
        "PreToolUse",
        json!({ "tool_name": "ScheduleWakeup", "tool_input": { "prompt": order } }),
    );
    assert_eq!(chat.say(order), Heard::default());
    assert_eq!(
        chat.say("I'm on the train, so never run the docker tests"),
        Heard::default()
    );
    assert!(!sandbox.store().exists());

    let application = chat.with("CLAUDE_CODE_ENTRYPOINT", "sdk-ts").another("sdk");
    assert!(application.say(TABS).person.contains("kept"));
}
