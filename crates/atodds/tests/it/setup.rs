use serde_json::{Value, json};

use crate::sandbox::*;

const HOSTS: [&str; 6] = [
    "claude-code",
    "cursor",
    "codex",
    "gemini",
    "vscode",
    "opencode",
];

fn on_path(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.atodds(args).env(
        "PATH",
        std::path::Path::new(env!("CARGO_BIN_EXE_atodds"))
            .parent()
            .unwrap(),
    )
}

#[test]
fn each_host_is_set_up_once_and_removed_without_a_trace() {
    let mut written = String::new();
    for host in HOSTS {
        let sandbox = Sandbox::new();
        let changes = |flags: &[&str]| {
            on_path(&sandbox, &[&["setup", host], flags].concat()).json()["changes"]
                .as_array()
                .unwrap()
                .clone()
        };
        assert!(
            !changes(&["--dry-run"]).is_empty()
                && std::fs::read_dir(sandbox.path(""))
                    .unwrap()
                    .next()
                    .is_none()
        );
        for change in changes(&[]) {
            let path = change["path"].as_str().unwrap();
            written += &format!("==> {path}\n{}\n", sandbox.read(path));
        }
        assert!(changes(&[]).is_empty());
        assert!(
            sandbox
                .atodds(&["doctor"])
                .run()
                .out
                .contains(&format!("{host} is set up, but has never"))
        );
        changes(&["--remove"]);
        let left: Vec<_> = std::fs::read_dir(sandbox.path(""))
            .unwrap()
            .map(|it| it.unwrap().file_name())
            .collect();
        assert_eq!(left, [".atodds"], "{host}");
    }
    insta::assert_snapshot!(written);
}

#[test]
fn the_users_own_settings_comments_and_line_ends_stay() {
    let gemini = "\u{feff}{\r\n\t// mine\r\n\t\"theme\": \"dark\", /* too */\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t{ \"hooks\": [{ \"command\": \"date\" }] }\r\n\t\t]\r\n\t}\r\n}\r\n";
    let codex =
        "# mine\r\nmodel = \"x\" # too\r\n\r\n[mcp_servers.other]\r\ncommand = \"other\"\r\n";
    for (host, path, before) in [
        ("gemini", ".gemini/settings.json", gemini),
        ("codex", ".codex/config.toml", codex),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, before);
        on_path(&sandbox, &["setup", host]).text();
        let after = sandbox.read(path);
        assert!(
            after.contains("mine")
                && after.contains("atodds")
                && after.matches('\n').count() == after.matches("\r\n").count(),
            "{after}"
        );
        on_path(&sandbox, &["setup", host, "--remove"]).text();
        assert_eq!(sandbox.read(path), before);
    }
}

#[test]
fn arguments_that_the_user_gave_the_server_stay() {
    let sandbox = Sandbox::new();
    let args = json!(["mcp", "--project", "web"]);
    sandbox.write(
        ".mcp.json",
        json!({ "mcpServers": { "atodds": { "args": args } } })
            .to_string()
            .as_str(),
    );
    on_path(&sandbox, &["setup", "claude-code"]).text();
    let after: Value = serde_json::from_str(&sandbox.read(".mcp.json")).unwrap();
    assert_eq!(after["mcpServers"]["atodds"]["args"], args);
}

#[test]
fn a_file_that_cannot_be_understood_stops_it_before_any_change() {
    for broken in [
        "{\"hooks\": ",
        "{\"hooks\": []}",
        "[]",
        "{\"a\": 1 \"b\": 2}",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".claude/settings.json", broken);
        sandbox
            .atodds(&["setup", "claude-code"])
            .run()
            .fails_with(".claude/settings.json");
        assert!(
            !sandbox.path(".mcp.json").exists() && sandbox.read(".claude/settings.json") == broken
        );
    }
}

#[test]
fn only_a_person_turns_the_dialog_on_and_is_offered_the_import() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "- Always indent with tabs\n");
    sandbox
        .atodds(&["setup", "claude-code", "--dialog"])
        .run()
        .fails_with("only a person");
    assert!(
        sandbox
            .atodds(&["setup", "claude-code"])
            .at_terminal("n\n")
            .ok()
            .contains("Nothing was changed")
    );
    assert!(!sandbox.path(".mcp.json").exists());

    sandbox
        .atodds(&["setup", "claude-code"])
        .at_terminal("y\ny\ny\n")
        .ok();
    assert_eq!(
        (
            &sandbox.atodds(&["settings"]).json()["dialogRulings"],
            &sandbox.counts()["claims"]["active"]
        ),
        (&json!(true), &json!(1))
    );
    // The command that it wrote is one that runs.
    let settings: Value = serde_json::from_str(&sandbox.read(".claude/settings.json")).unwrap();
    sandbox.atodds(&["remember", FRIDAYS]).text();
    let command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let injected = sandbox
        .program("sh", &["-c", command])
        .feed(r#"{"hook_event_name": "SessionStart"}"#)
        .ok();
    assert!(
        injected.contains(FRIDAYS) && !injected.contains("tabs"),
        "{injected}"
    );
}

#[test]
fn a_write_that_fails_puts_the_other_files_back() {
    let sandbox = Sandbox::new();
    let large = format!(
        "{{\n  \"pad\": \"{}\",\n  \"last\": 1\n}}\n",
        "x".repeat(3 << 20)
    );
    sandbox.write(".claude/settings.json", &large);
    let script = "ulimit -f 2048 && exec \"$0\" setup claude-code";
    sandbox
        .program("sh", &["-c", script, env!("CARGO_BIN_EXE_atodds")])
        .run()
        .fails_with("the files are as they were");
    assert!(!sandbox.path(".mcp.json").exists() && sandbox.read(".claude/settings.json") == large);
    assert!(!sandbox.atodds(&["doctor"]).text().contains("set up"));
}

#[test]
fn a_file_that_was_there_but_empty_outlives_the_removal() {
    let sandbox = Sandbox::new();
    let set_up_and_remove = || {
        sandbox.atodds(&["setup", "claude-code"]).text();
        sandbox.atodds(&["setup", "claude-code", "--remove"]).text();
    };
    for before in ["", "{}\n", "{\"hooks\": {}}"] {
        sandbox.write(".claude/settings.json", before);
        set_up_and_remove();
        assert_eq!(sandbox.read(".claude/settings.json"), before);
    }
    std::fs::remove_file(sandbox.path(".claude/settings.json")).unwrap();
    set_up_and_remove();
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn a_broken_link_is_refused() {
    for link in [".mcp.json", ".claude"] {
        let sandbox = Sandbox::new();
        std::os::unix::fs::symlink("nowhere", sandbox.path(link)).unwrap();
        sandbox
            .atodds(&["setup", "claude-code"])
            .run()
            .fails_with("symbolic link");
        assert!(sandbox.path(link).is_symlink() && !sandbox.path(".mcp.json").exists());
    }
}

#[test]
fn a_settings_file_that_never_ends_is_refused() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/dev/zero", sandbox.path(".mcp.json")).unwrap();
    sandbox
        .atodds(&["setup", "claude-code", "--follow-outside"])
        .run()
        .fails_with("not a plain file");
}

#[test]
fn doctor_sees_half_a_set_up_and_a_state_folder_that_cannot_be_written() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["setup", "claude-code"]).text();
    std::fs::remove_file(sandbox.path(".claude/settings.json")).unwrap();
    assert!(
        sandbox
            .atodds(&["doctor"])
            .text()
            .contains("claude-code is only partly set up")
    );

    sandbox.write("home/.local/state/atodds", "");
    let ran = sandbox.atodds(&["doctor"]).run();
    assert!(
        ran.code == 1 && ran.out.contains("hooks capture nothing"),
        "{}",
        ran.out
    );
}

#[test]
fn the_review_skill_stays_until_the_last_host_that_reads_it_is_removed() {
    let sandbox = Sandbox::new();
    let skill = sandbox.path(".agents/skills/atodds-review/SKILL.md");
    for host in ["codex", "gemini"] {
        sandbox.atodds(&["setup", host]).text();
    }
    sandbox.atodds(&["setup", "codex", "--remove"]).text();
    assert!(skill.exists());
    sandbox.atodds(&["setup", "gemini", "--remove"]).text();
    assert!(!skill.exists());
}

#[test]
fn a_file_that_claude_code_would_pass_over_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/settings.json",
        "{\n  // mine\n  \"model\": \"opus\"\n}",
    );
    on_path(&sandbox, &["setup", "claude-code"])
        .run()
        .fails_with("line 2: it is not strict JSON");
}

#[test]
fn an_earlier_set_up_gains_the_variables_that_it_lacks() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".codex/config.toml",
        "[mcp_servers.atodds]\nenv_vars = [\"MINE\"]\n",
    );
    let gemini = json!({ "mcpServers": { "atodds": { "env": { "ATODDS_DB": "mine.db" } } } });
    sandbox.write(".gemini/settings.json", gemini.to_string());
    for (host, path, own) in [
        ("codex", ".codex/config.toml", "MINE"),
        ("gemini", ".gemini/settings.json", "mine.db"),
    ] {
        on_path(&sandbox, &["setup", host]).text();
        let after = sandbox.read(path);
        assert!(
            [own, "ATODDS_CACHE", "ATODDS_TOKEN", "SSL_CERT_FILE"]
                .iter()
                .all(|name| after.contains(name))
        );
    }
}

#[test]
fn it_ends_with_what_the_agent_will_be_given() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS, NEVER_FRIDAYS]).text();
    let shown = on_path(&sandbox, &["setup", "claude-code"]).text();
    assert!(
        shown
            .split_once("will start with")
            .unwrap()
            .1
            .contains("(t-1)")
    );
}
