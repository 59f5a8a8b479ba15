//! Commands as whole processes, from start to exit.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use atodds_engine::Location;
use atodds_models::ModelFiles;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{seed::seed, timing::time};
use crate::support::Result;

/// Returns the binary that `ATODDS_BIN` names, or else the one that was built beside this program.
fn binary() -> PathBuf {
    let beside = || {
        std::env::current_exe()
            .unwrap_or_default()
            .with_file_name("atodds")
    };
    std::env::var_os("ATODDS_BIN").map_or_else(beside, PathBuf::from)
}

/// Makes a command that runs in `folder`, which is also its home, with the developer's models.
pub fn atodds(folder: &Path, args: &[&str]) -> Command {
    let (mut command, files) = (Command::new(binary()), ModelFiles::from_env());
    command
        .args(args)
        .current_dir(folder)
        .env_clear()
        .env("HOME", folder)
        .env("ATODDS_DB", "store.db");
    command
        .env("HF_HUB_CACHE", files.hub_cache)
        .env("ATODDS_CACHE", files.own_cache)
        .env("ATODDS_OFFLINE", "1");
    command
}

pub fn seeded(claims: usize, tensions: usize) -> Result<(TempDir, String)> {
    let folder = tempfile::tempdir()?;
    let token = seed(
        &Location::File(folder.path().join("store.db")),
        claims,
        tensions,
    )?;
    Ok((folder, token))
}

fn run(folder: &TempDir, args: &[&str], input: &str, expected: &str) -> Result<()> {
    let mut child = atodds(folder.path(), args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    child
        .stdin
        .take()
        .ok_or("there is no pipe")?
        .write_all(input.as_bytes())?;
    let output = String::from_utf8(child.wait_with_output()?.stdout)?;
    if output.contains(expected) {
        Ok(())
    } else {
        Err(format!("{args:?} printed {output}").into())
    }
}

pub fn startup() -> Result<()> {
    let (folder, _) = seeded(1_000, 40)?;
    for args in [
        &["status"][..],
        &["status", "--json"],
        &["context"],
        &["context", "--budget", "100000"],
    ] {
        time(&format!("{}, 1,000 claims", args.join(" ")), 200, |_| {
            run(&folder, args, "", "Which is it?")
        })?;
    }
    Ok(())
}

pub fn hooks() -> Result<()> {
    let (folder, token) = seeded(10_000, 20)?;
    let event = |name: &str, session: usize, mut fields: Value| {
        fields["hook_event_name"] = name.into();
        fields["session_id"] = session.to_string().into();
        fields.to_string()
    };
    // Each run is a conversation of its own, which has had nothing yet.
    time("SessionStart, 10,000 claims", 100, |at| {
        let start = event("SessionStart", at, json!({ "source": "startup" }));
        run(&folder, &["hook"], &start, "Standing Rules")
    })?;
    let prompt = json!({ "prompt": "Why does the billing worker retry invoices twice?" });
    time("UserPromptSubmit, 10,000 claims", 100, |at| {
        let prompt = event("UserPromptSubmit", 1_000 + at, prompt.clone());
        run(&folder, &["hook"], &prompt, "retries invoices")
    })?;
    let mut rule = atodds(
        folder.path(),
        &["remember", "Nobody rewrites shared history"],
    );
    rule.env("ATODDS_TOKEN", &token)
        .args(["--json", "--models", "none"]);
    let receipt: Value = serde_json::from_slice(&rule.output()?.stdout)?;
    let id = receipt["claim"]["id"].as_str().unwrap_or_default();
    let mut enforce = atodds(
        folder.path(),
        &["enforce", id, "--command", "git push *--force*"],
    );
    enforce.env("ATODDS_TOKEN", &token).output()?;
    let call =
        json!({ "tool_name": "Bash", "tool_input": { "command": "make && git push --force" } });
    time("PreToolUse, 10,000 claims", 100, |at| {
        run(
            &folder,
            &["hook"],
            &event("PreToolUse", at, call.clone()),
            "deny",
        )
    })?;
    // The first audit, which warms up, has rules alone: the judge would take most of an hour.
    time("audit with nothing new, 10,000 claims", 10, |_| {
        run(&folder, &["audit", "--models", "none"], "", "The audit of")
    })
}

/// Times a context with the project's store alone, and then beside a personal store.
pub fn personal() -> Result<()> {
    let (folder, _) = seeded(1_000, 5)?;
    for stores in ["one store", "both stores"] {
        for (name, args) in [
            ("context", &["context"][..]),
            (
                "context with a task",
                &["context", "retry the billing worker"],
            ),
        ] {
            time(&format!("{name}, {stores}"), 100, |_| {
                run(&folder, args, "", "Which is it?")
            })?;
        }
        let own = (0..50).map(|at| format!("I keep notebook n{at}x for the billing topic t{at}x"));
        atodds(folder.path(), &["remember", "--personal"])
            .args(own)
            .output()?;
    }
    run(&folder, &["context"], "", "(personal c-")
}
