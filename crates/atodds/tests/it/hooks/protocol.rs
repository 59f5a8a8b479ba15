//! The hook's limits, its failures, and each host's form.

use serde_json::{Value, json};

use super::{Chat, Heard, prompt, start};
use crate::{
    sandbox::*,
    server::harness::{Store, eventually},
};

fn context(run: Run, event: String) -> String {
    Heard::from(run.feed(event)).model
}

#[test]
fn with_300_claims_and_60_tensions_it_fits_and_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    let rule = |n, verb| json!({ "text": format!("The \"service{n}\" {verb} from the branch release{n} once all of its checks have passed") });
    let lines = (0..240)
        .map(|n| rule(n, "deploys"))
        .chain((0..60).map(|n| rule(n, "never deploys")));
    let owner = sandbox.init();
    sandbox
        .atodds(&["remember", "--stdin"])
        .token(&owner)
        .feed(lines.map(|line| format!("{line}\n")).collect::<String>())
        .ok();
    let whole = sandbox.atodds(&["context", "--budget", "99999"]).text();
    for event in [start(), prompt("Which branch is service200 on?")] {
        let is_start = event == start();
        let text = context(sandbox.atodds(&["hook"]), event);
        let (shown, served) = (
            text.matches("conflicts with").count(),
            text.matches("(c-").count(),
        );
        assert!(
            shown > 20 && text.starts_with(&format!("({} open tensions did not fit", 60 - shown)),
            "{text}"
        );
        assert!(
            !is_start || text.contains(&format!("({} more left out", 180 - served)),
            "{text}"
        );
        assert!(
            text.lines()
                .filter(|line| line.starts_with('-'))
                .all(|line| whole.lines().any(|it| it == line))
        );
    }
}

#[test]
fn nothing_makes_it_block_a_prompt() {
    let sandbox = Sandbox::new();
    for garbage in [
        &b""[..],
        b"\xff\xfe\x00",
        b"[1,",
        b"[]",
        b"{\"hook_event_name\": 3}",
    ] {
        assert!(
            sandbox
                .atodds(&["hook"])
                .feed(garbage)
                .ok()
                .contains("did nothing")
        );
    }
    assert!(
        sandbox
            .atodds(&["--json", "hook", "--host", "emacs"])
            .feed(start())
            .ok()
            .contains("emacs")
    );
    assert_eq!(
        sandbox
            .atodds(&["hook"])
            .feed(r#"{"hook_event_name": "Stop"}"#)
            .ok(),
        ""
    );
    sandbox
        .atodds(&["recall", "hook", "--nonsense"])
        .run()
        .fails_with("--nonsense");

    let owner = sandbox.init();
    sandbox.write("damaged.db", "not a database, ".repeat(100));
    let hook = || sandbox.atodds(&["hook"]);
    for (run, cause) in [
        (hook().env("ATODDS_DB", "damaged.db"), "not an atodds store"),
        (hook().env("ATODDS_DB", "missing.db"), "no store"),
        (hook().env("ATODDS_MODELS", "klingon"), "ATODDS_MODELS"),
        (hook().token(&owner), "a person's token is refused"),
    ] {
        let text = context(run, start());
        assert!(
            text.contains("could not be read") && text.contains(cause),
            "{text}"
        );
    }
}

#[test]
fn what_is_said_while_the_server_is_down_is_checked_when_it_is_back() {
    let (store, client) = (Store::sqlite(), Sandbox::new());
    let server = store.serve();
    let (bot, url) = (
        server.add_actor(&store.owner, json!({ "name": "bot", "kind": "agent" })),
        server.url.clone(),
    );
    let hook = || client.atodds(&["hook"]).env("ATODDS_URL", &url).token(&bot);
    // It keeps its port, and answers nothing.
    server.signal(rustix::process::Signal::STOP);
    assert!(context(hook(), prompt(NEVER_FRIDAYS)).contains("could not be read"));
    server.signal(rustix::process::Signal::CONT);
    eventually(|| context(hook(), start()).contains(NEVER_FRIDAYS));
    assert_eq!(server.get(&bot, "/v1/claims/c-1")["sources"][0]["times"], 1);
}

#[test]
fn each_host_gets_its_own_form_and_cursor_gets_it_once() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS, NEVER_FRIDAYS]).text();
    let reply = |host, event: Value| {
        sandbox
            .atodds(&["hook", "--host", host])
            .feed(event.to_string())
            .lines()
            .pop()
            .unwrap_or_default()
    };
    assert_eq!(
        reply(
            "gemini",
            json!({ "hook_event_name": "BeforeAgent", "prompt": "" })
        )["hookSpecificOutput"]["hookEventName"],
        "BeforeAgent"
    );
    let in_cursor = json!({ "hook_event_name": "beforeSubmitPrompt", "cursor_version": "3", "workspace_roots": [sandbox.path("")] });
    sandbox.atodds(&["setup", "cursor"]).text();
    let own = reply("cursor", in_cursor.clone());
    assert_eq!(own, json!({ "continue": true }));
    let mut starting = in_cursor;
    starting["hook_event_name"] = "sessionStart".into();
    assert!(
        reply("cursor", starting.clone())["additional_context"]
            .as_str()
            .unwrap()
            .contains("t-1")
    );
    assert_eq!(reply("claude-code", starting), Value::Null);

    let in_copilot =
        json!({ "hook_event_name": "SessionStart", "timestamp": "2026-03-01T09:30:00Z" });
    sandbox.atodds(&["setup", "vscode"]).text();
    assert!(
        reply("vscode", in_copilot.clone())
            .to_string()
            .contains("t-1")
    );
    assert_eq!(reply("claude-code", in_copilot), Value::Null);
}

#[test]
fn half_an_emoji_spoils_nothing() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS, NEVER_FRIDAYS]).text();
    let event = prompt("Hi HALF").replace("HALF", "\\ud83d");
    assert!(context(sandbox.atodds(&["hook"]), event).contains("(t-1)"));
}

#[test]
fn the_person_hears_once_that_they_have_not_logged_in() {
    let sandbox = Sandbox::new();
    sandbox.write("atodds.toml", "url = \"http://127.0.0.1:9\"");
    let chat = Chat::new(&sandbox);
    let first = chat.start();
    assert!(
        first.person.contains("atodds login http://127.0.0.1:9")
            && first.model.contains("could not be read")
    );
    assert_eq!(chat.say("Go on"), Heard::default());
}

#[test]
fn a_fresh_clone_is_told_once_that_it_has_no_memory() {
    let sandbox = Sandbox::new();
    let chat = Chat::new(&sandbox);
    let first = chat.start();
    assert!(first.person.contains("no memory yet") && first.model.contains("remember"));
    assert_eq!(chat.start().person, "");
    assert_eq!(chat.say("What time is it?"), Heard::default());
    assert!(!sandbox.store().exists());
}

#[test]
fn neither_the_hook_nor_its_background_work_downloads_a_model() {
    let hub = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "Tea is free");
    sandbox.atodds(&["import", "."]).text();
    sandbox.write("AGENTS.md", "Coffee is dear");
    for event in [prompt(NEVER_FRIDAYS), start()] {
        let run = sandbox
            .atodds(&["hook"])
            .env("ATODDS_MODELS", "english")
            .env("ATODDS_OFFLINE", "");
        context(
            run.env(
                "HF_ENDPOINT",
                format!("http://{}", hub.local_addr().unwrap()),
            ),
            event,
        );
    }
    eventually(|| sandbox.atodds(&["list"]).text().contains("Coffee"));
    assert!(hub.accept().is_err());
}

#[test]
fn a_turn_is_captured_at_once_or_after_the_reply_and_never_from_the_assistant() {
    for store in Store::both() {
        let server = store.serve();
        let turn = |message: &str, wait: bool| {
            server.ok(&store.owner, "POST /v1/turns", json!({ "userMessage": message, "assistantResponse": "We use Perl.", "wait": wait }))
        };
        let receipts = turn("I'm allergic to peanuts. What can I cook?", true)["receipts"].take();
        let claim = &receipts[0]["claim"];
        assert!(
            receipts[1].is_null()
                && claim["text"] == "I'm allergic to peanuts."
                && claim["relayed"] == true
                && claim["humanConfirmed"] == false
        );
        assert_eq!(
            [turn("Hello there", false), turn(NEVER_FRIDAYS, false)].map(|it| it["queued"] == true),
            [false, true]
        );
        eventually(|| server.get(&store.owner, "/v1/stats")["claims"]["active"] == 2);
    }
}

#[test]
fn with_more_than_a_page_of_tensions_each_one_shown_is_known_to_be_answered() {
    let (store, client) = (Store::sqlite(), Sandbox::new());
    let server = store.serve();
    let bot = server.add_actor(&store.owner, json!({ "name": "bot", "kind": "agent" }));
    for n in 0..110 {
        let sides =
            json!({ "claimA": format!("Use tool{n}"), "claimB": format!("Never use tool{n}") });
        server.ok(&store.owner, "POST /v1/tensions", sides);
    }
    let open = server.get(&bot, "/v1/tensions?limit=1000");
    for tension in open["tensions"].as_array().unwrap() {
        let route = format!(
            "POST /v1/tensions/{}/proposals",
            tension["id"].as_str().unwrap()
        );
        server.ok(
            &bot,
            &route,
            json!({ "outcome": "b_wins", "reason": "Newer", "relayed": true }),
        );
    }
    let reply = client
        .atodds(&["hook"])
        .env("ATODDS_URL", &server.url)
        .token(&bot)
        .feed(start());
    let reply = reply.lines().remove(0);
    let text = reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap();
    let shown = text.matches("conflicts with").count();
    assert!(shown > 50 && text.chars().count() <= 10_000, "{text}");
    assert_eq!(text.matches("The user chose the second").count(), shown);
    assert!(!text.contains("Ask:"));
}
