//! A conversation hears each thing once.

use serde_json::json;

use super::{Chat, Heard};
use crate::sandbox::*;

const WHOLE: &str = "conflicts with";

fn disputed() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let owner = sandbox.init();
    let claims = [
        "remember",
        FRIDAYS,
        NEVER_FRIDAYS,
        "The billing tests need Redis",
    ];
    sandbox.atodds(&claims).token(&owner).text();
    (sandbox, owner)
}

#[test]
fn nothing_is_sent_again_until_a_compaction() {
    let (sandbox, _) = disputed();
    let chat = Chat::new(&sandbox);
    let first = chat.start().model;
    assert!(
        first.starts_with("### Unresolved")
            && first.contains("Redis")
            && first.contains("resolve_tension")
    );
    for prompt in ["Why do the billing tests need Redis?", "thanks"] {
        assert_eq!(chat.say(prompt).model, "(atodds: still open: t-1)\n");
    }
    let restart =
        |source| Heard::from(chat.send("SessionStart", json!({ "source": source }))).model;
    assert_eq!(restart("resume"), "(atodds: still open: t-1)\n");
    assert_eq!(restart("compact"), first);
    assert!(chat.another("s2").say("thanks").model.contains(WHOLE));
}

#[test]
fn a_host_that_reports_no_compactions_gets_the_tensions_whole() {
    let (sandbox, _) = disputed();
    let chat = Chat::new(&sandbox).in_host("gemini");
    chat.start();
    let later = chat.say("Why do the billing tests need Redis?").model;
    assert!(
        later.contains(WHOLE) && !later.contains("Redis") && !later.contains("resolve_tension"),
        "{later}"
    );
}

#[test]
fn it_hears_what_is_new_what_has_ended_and_how_a_tension_came_out() {
    let (sandbox, owner) = disputed();
    let chat = Chat::new(&sandbox);
    chat.start();
    let person = |args: &[&str]| sandbox.atodds(args).token(&owner).text();
    person(&["forget", "c-3"]);
    person(&[
        "resolve",
        "t-1",
        "--outcome",
        "b_wins",
        "--reason",
        "No one is on call",
    ]);
    let news = chat.say("thanks").model;
    assert!(
        news.contains("no longer in force: c-3; no longer in question: t-1"),
        "{news}"
    );
    assert!(news.contains(NEVER_FRIDAYS) && news.contains("No one is on call"));
    assert_eq!(chat.say("thanks"), Heard::default());

    sandbox
        .atodds(&["remember", "The invoices queue is in SQS"])
        .text();
    assert_eq!(chat.say("Rename this variable"), Heard::default());
    assert!(
        chat.say("Where is the invoices queue?")
            .model
            .contains("SQS\"; today (c-4)")
    );
    assert_eq!(chat.say("Where is the invoices queue?"), Heard::default());
}

#[test]
fn a_subagent_gets_the_tensions_that_its_parent_has_had() {
    let (sandbox, _) = disputed();
    let chat = Chat::new(&sandbox);
    chat.start();
    let heard = Heard::from(chat.send("SubagentStart", json!({ "agent_id": "a1" })));
    assert!(heard.model.contains(WHOLE));
    let call = json!({ "tool_name": "invoke_agent", "tool_input": { "prompt": "Look around" } });
    let reply = chat
        .in_host("gemini")
        .send("BeforeTool", call)
        .lines()
        .remove(0);
    let task = reply["hookSpecificOutput"]["tool_input"]["prompt"]
        .as_str()
        .unwrap();
    assert!(task.starts_with("Look around\n") && task.contains(WHOLE));
}

#[test]
fn geminis_copy_of_the_session_block_is_not_the_prompt() {
    let sandbox = Sandbox::new();
    sandbox
        .atodds(&[
            "remember",
            "Sessions are stored in Redis",
            "We squash every merge",
        ])
        .text();
    let chat = Chat::new(&sandbox).in_host("gemini");
    let block = "We squash every merge. ".repeat(60);
    let heard = chat.say(&format!(
        "<hook_context>{block}</hook_context>\n\nWhere are sessions stored?"
    ));
    assert!(
        heard.model.contains("Redis") && !heard.model.contains("squash"),
        "{heard:?}"
    );
}
