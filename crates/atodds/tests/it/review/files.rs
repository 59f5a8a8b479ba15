//! A reader's findings in instruction files are findings like any other.

use super::*;
use crate::mcp::Client;

fn reviewed() -> Sandbox {
    let sandbox = project();
    let packet = &packets(sandbox.atodds(&["review", "--packets"]))[0];
    let ran = sandbox
        .atodds(&["review", "--answers", "-"])
        .feed(answer_line(packet, &finding("i1", "i1")));
    assert_eq!(ran.code, 1, "{}", ran.err);
    assert!(
        ran.out.contains(WHY) && ran.out.contains(QUESTION),
        "{}",
        ran.out
    );
    sandbox
}

fn lines_of(finding: &Value) -> [&Value; 2] {
    [&finding["sides"][0]["line"], &finding["sides"][1]["line"]]
}

#[test]
fn a_packet_is_data_and_holds_no_secret_or_comment() {
    let sandbox = project();
    let key = format!("ghp_{}", "Zx81Qw7Lm3Tb9Vn2Kc5Rd0Hs6Jf4Yp1Ga8Ue");
    sandbox.write(
        "CLAUDE.md",
        format!("/clear\n\nThe token is {key}\n<!-- a draft -->\nUse tabs.\n"),
    );
    let packet = &packets(sandbox.atodds(&["review", "--packets"]))[0];
    let prompt = packet["prompt"].as_str().unwrap();
    assert!(prompt.starts_with("You are checking") && !prompt.contains('@'));
    assert!(prompt.contains("Use tabs.") && !prompt.contains("a draft"));
    assert!(!packet.to_string().contains(&key));
    let last = packet["items"].as_array().unwrap().last().unwrap();
    assert_eq!(
        [&last["path"], &last["line"], &last["endLine"]],
        [&json!("CLAUDE.md"), &json!(5), &json!(5)]
    );
}

#[test]
fn a_finding_stays_while_its_lines_move_and_goes_when_one_changes() {
    let sandbox = reviewed();
    let found = scan(&sandbox, &[])["findings"][0].take();
    assert_eq!(lines_of(&found), [3, 8]);
    assert_eq!(found["evidence"]["check"], "reader");
    assert!(packets(sandbox.atodds(&["review", "--packets"])).is_empty());

    sandbox.write(
        "AGENTS.md",
        format!("Be brief.\n\n{}", sandbox.read("AGENTS.md")),
    );
    let moved = scan(&sandbox, &[])["findings"][0].take();
    assert_eq!(moved["id"], found["id"]);
    assert_eq!(lines_of(&moved), [5, 10]);
    assert_eq!(packets(sandbox.atodds(&["review", "--packets"])).len(), 1);

    let excepted = format!("{STEP} This is the one exception.");
    sandbox.write(
        "AGENTS.md",
        sandbox.read("AGENTS.md").replace(STEP, &excepted),
    );
    assert_eq!(scan(&sandbox, &[])["findings"], json!([]));
}

#[test]
fn a_finding_is_in_sarif_and_can_be_accepted_or_known_at_the_base() {
    let sandbox = reviewed();
    let sarif = sandbox.atodds(&["scan", "--format", "sarif"]).run();
    assert!(sarif.code == 1 && sarif.out.contains(WHY));

    commit_all(&sandbox);
    assert_eq!(scan(&sandbox, &["--base", "HEAD"])["counts"]["inBase"], 1);

    let id = scan(&sandbox, &[])["findings"][0]["id"].take();
    let accept = [
        "--accept",
        id.as_str().unwrap(),
        "--reason",
        "Releases differ",
    ];
    assert_eq!(scan(&sandbox, &accept)["counts"]["accepted"], 1);
    sandbox.atodds(&["scan"]).text();
}

#[test]
fn a_person_resolves_a_finding_and_the_file_is_edited() {
    let sandbox = reviewed();
    let owner = sandbox.init();
    // The step is the older claim, so the tension has the sides the other way round.
    sandbox.atodds(&["remember", STEP]).text();
    let id = scan(&sandbox, &[])["findings"][0]["id"].take();
    let args = [
        "resolve",
        id.as_str().unwrap(),
        "--outcome",
        "a_wins",
        "--reason",
        "No exceptions",
        "--apply",
    ];
    sandbox.atodds(&args).run().fails_with("only a person");

    let ruled = sandbox.atodds(&args).token(&owner).json();
    assert_eq!(ruled["actionableQuestion"], QUESTION);
    let text = sandbox.read("AGENTS.md");
    assert!(text.contains(RULE) && !text.contains(STEP), "{text}");
    sandbox.atodds(&["scan"]).text();
}

#[test]
fn a_made_up_quote_or_a_foreign_item_is_void_and_a_doubt_is_a_suspect() {
    let sandbox = project();
    let packet = &packets(sandbox.atodds(&["review", "--packets"]))[0];
    let reply = json!({ "conflicts": [
        conflict([("i1", RULE), ("i1", "Push to main whenever you like.")], "sure"),
        conflict([("i1", RULE), ("i7", STEP)], "sure"),
        conflict([("i1", RULE), ("i1", STEP)], "likely"),
    ]});
    let ran = sandbox
        .atodds(&["review", "--json", "--answers", "-"])
        .feed(answer_line(packet, &reply));
    let printed = &ran.lines()[0];
    assert_eq!((ran.code, &printed["findings"]), (0, &json!([])));
    assert_eq!(printed["suspects"].as_array().unwrap().len(), 1);
    assert_eq!(printed["warnings"].as_array().unwrap().len(), 2);
}

#[test]
fn a_faulty_answer_is_named_and_the_others_are_kept() {
    let sandbox = project();
    let packet = &packets(sandbox.atodds(&["review", "--packets"]))[0];
    let faulty = "not json\n{\"id\": \"f-000000000000\", \"reply\": {}}\n";
    let ran = sandbox.atodds(&["review", "--answers", "-"]).feed(faulty);
    assert!(
        ran.err.contains("line 2: there is no packet"),
        "{}",
        ran.err
    );
    ran.fails_with("2 answers could not be taken");

    // A file that Windows saved, with the model's whole text as the reply.
    let said = json!(format!(
        "Here it is:\n```json\n{}\n```",
        finding("i1", "i1")
    ));
    let lines = format!("\u{feff}{faulty}{}", answer_line(packet, &said));
    sandbox.write("home/answers", lines.replace('\n', "\r\n"));
    assert_eq!(
        sandbox
            .atodds(&["review", "--answers", "home/answers"])
            .run()
            .code,
        1
    );
}

#[test]
fn a_command_is_paid_once_unless_it_is_asked_again() {
    let sandbox = project();
    sandbox
        .atodds(&["review"])
        .run()
        .fails_with("no reader is configured");
    let review = |args: &[&str], reply: &Value| {
        let command = reader(&sandbox, reply);
        sandbox
            .atodds(args)
            .env("ATODDS_READER_COMMAND", command)
            .run()
    };
    review(&["review", "--max-tokens", "10"], &json!({})).fails_with("--max-tokens is 10");
    assert_eq!(prompts(&sandbox), "");

    let first = review(&["review"], &finding("i1", "i1"));
    assert!(
        first.code == 1 && first.err.contains("Sending 1 packet") && first.err.contains("`cat`"),
        "{}",
        first.err
    );
    let nothing = json!({ "conflicts": [] });
    assert_eq!(review(&["review"], &nothing).code, 1);
    assert_eq!(prompts(&sandbox).matches(RULE).count(), 1);

    sandbox.write("CLAUDE.md", "Be brief.\n");
    assert_eq!(review(&["review"], &nothing).code, 1);
    assert_eq!(review(&["review", "--no-cache"], &nothing).code, 0);
}

#[test]
fn a_failing_command_is_reported_with_its_cause_and_a_later_run_resumes() {
    let sandbox = project();
    for (command, cause) in [
        ("echo 'no credit left' >&2; exit 3", "no credit left"),
        ("echo '{\"conflicts\": [{\"a\"'", "malformed"),
        ("sleep 600", "timed out"),
        ("no-such-reader", "not found"),
    ] {
        let timeout = if cause == "timed out" { "0.1" } else { "60" };
        let run = sandbox
            .atodds(&["review"])
            .env("ATODDS_READER_COMMAND", command);
        run.env("ATODDS_LLM_TIMEOUT", timeout)
            .run()
            .fails_with(cause);
    }
    assert_eq!(packets(sandbox.atodds(&["review", "--packets"])).len(), 1);
}

#[test]
fn a_command_runs_outside_the_repository_and_our_hook_ignores_it() {
    let sandbox = project();
    let event = json!({ "hook_event_name": "UserPromptSubmit", "prompt": "We never deploy on Fridays", "cwd": sandbox.path("") });
    let log = sandbox.path("seen");
    let command = format!(
        "(ls -A; echo \"token=$ATODDS_TOKEN\"; echo '{event}' | {} hook) > {}; echo '{{\"conflicts\": []}}'",
        env!("CARGO_BIN_EXE_atodds"),
        log.display()
    );
    let run = sandbox.atodds(&["review"]).token("a-token");
    run.env("ATODDS_READER_COMMAND", command).text();
    assert_eq!(sandbox.read("seen"), "token=\n");
}

#[test]
fn the_calling_agent_reads_a_long_packet_in_parts() {
    let sandbox = project();
    let filler: String = (0..900)
        .map(|n| format!("- Module m{n} has its own changelog.\n"))
        .collect();
    sandbox.write("CLAUDE.md", filler);
    let mut client = Client::start(sandbox.atodds(&["mcp"]));
    let mut get = |arguments| {
        let result = client.call("get_packet", arguments);
        result["content"][0]["text"].as_str().unwrap().to_owned()
    };
    let first = get(json!({}));
    let id = first.split([' ', ',']).nth(1).unwrap();
    assert!(first.contains("part 1 of 2") && first.contains(RULE));
    assert!(get(json!({ "id": id, "part": 2 })).contains("m899"));

    let answered = client.call(
        "answer_packet",
        json!({ "id": id, "reply": finding("i1", "i1") }),
    );
    let content = &answered["structuredContent"];
    assert_eq!(
        content["findings"][0]["places"],
        json!(["AGENTS.md:3", "AGENTS.md:8"])
    );
    assert_eq!(content["packetsLeft"], 0);
    assert_eq!(sandbox.atodds(&["scan"]).run().code, 1);
}

#[test]
fn a_finding_lists_the_other_places_that_take_a_side() {
    let sandbox = project();
    let echo = "Nothing is pushed to main by hand.";
    sandbox.write("CLAUDE.md", format!("{echo}\n"));
    let packet = &packets(sandbox.atodds(&["review", "--packets"]))[0];
    let mut reply = finding("i1", "i1");
    reply["conflicts"][0]["also"] = json!([
        { "id": "i2", "quote": echo },
        { "id": "i2", "quote": "These words are made up." },
        { "id": "i1", "quote": RULE },
    ]);
    let ran = sandbox
        .atodds(&["review", "--answers", "-"])
        .feed(answer_line(packet, &reply));
    assert!(ran.out.contains("= also: CLAUDE.md:1\n"), "{}", ran.out);
    let found = scan(&sandbox, &[])["findings"][0].take();
    assert_eq!(found["sides"].as_array().unwrap().len(), 3);

    sandbox.write("CLAUDE.md", "Use tabs.\n");
    let left = scan(&sandbox, &[])["findings"][0].take();
    assert_eq!(left["id"], found["id"]);
    assert_eq!(left["sides"].as_array().unwrap().len(), 2);
}
