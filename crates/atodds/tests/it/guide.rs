//! Runs the guide's commands at a terminal, and looks for the output that it shows.

use std::path::Path;

use crate::{sandbox::Sandbox, server::harness::Store};

const GUIDE: &str = include_str!("../../../../docs/guide.md");

/// Lists each command with the output that follows it.
fn steps() -> Vec<(&'static str, &'static str)> {
    let blocks = GUIDE.split("```console").skip(1);
    let blocks = blocks.map(|block| block.split("```").next().unwrap());
    let steps = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    steps
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .collect()
}

#[test]
fn the_guide_does_what_it_says() {
    let store = Store {
        sandbox: Sandbox::new(),
        db: ".atodds/store.db".into(),
        owner: String::new(),
    };
    let sandbox = &store.sandbox;
    sandbox.program("git", &["init", "--quiet"]).text();
    let binaries = Path::new(env!("CARGO_BIN_EXE_atodds")).with_file_name("");
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let (mut server, mut token) = (None, String::new());
    assert!(steps().len() > 15);
    for (command, shown) in steps() {
        // The test's server takes a free port.
        if command == "atodds serve &" {
            server = Some(store.serve());
            continue;
        }
        let command = command.replace(
            "http://127.0.0.1:7477",
            server.as_ref().map_or("", |server| &server.url),
        );
        let run = sandbox
            .program("sh", &["-c", &command])
            .env("PATH", &path)
            .env("TOKEN", &token);
        let ran = run.env("NO_COLOR", "1").at_terminal("");
        assert_eq!(
            ran.code,
            i32::from(command == "atodds scan"),
            "{command}\n{}",
            ran.out
        );
        let mut rest = ran.out.as_str();
        for piece in shown.split("...").map(str::trim) {
            assert!(
                rest.contains(piece),
                "{command} does not print {piece:?}:\n{}",
                ran.out
            );
            rest = rest.split_once(piece).unwrap().1;
        }
        if let Some(secret) = ran
            .out
            .split_whitespace()
            .find(|word| word.starts_with("atodds_"))
        {
            token = secret.to_owned();
        }
    }
}
