//! How long a write to one project waits while a large act runs in another, on SQLite and with rules alone.

use std::{
    fs,
    path::Path,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::{processes::atodds, seed::claim_text};
use crate::support::Result;

const PAUSE: Duration = Duration::from_millis(100);

fn beside(folder: &Path, token: &str, name: &str, args: &[&str]) -> Result<()> {
    let command = |args| {
        let mut command = atodds(folder, args);
        command
            .env("ATODDS_MODELS", "none")
            .env("ATODDS_TOKEN", token);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let (started, mut large) = (Instant::now(), command(args).spawn()?);
    let mut longest = Duration::ZERO;
    let status = loop {
        let writing = Instant::now();
        if !command(&["remember", "--project", "other", "Tea is free"])
            .status()?
            .success()
        {
            return Err(format!("a write beside {name} failed").into());
        }
        longest = longest.max(writing.elapsed());
        if let Some(status) = large.try_wait()? {
            break status;
        }
        thread::sleep(PAUSE);
    };
    if !status.success() {
        return Err(format!("{name} failed").into());
    }
    let (took, longest) = (started.elapsed().as_secs_f64(), longest.as_secs_f64());
    println!("  {name:<36} took {took:6.1} s   the slowest write beside it {longest:5.2} s");
    Ok(())
}

fn long_note(number: usize) -> String {
    let sentence = |at| {
        format!("The worker w{number}x{at} retries the billing job number {at} after a pause. ")
    };
    (0..110).map(sentence).collect()
}

pub fn run() -> Result<()> {
    for (claims, notes) in [(1_000, 50), (10_000, 500)] {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        let owner: Value =
            serde_json::from_slice(&atodds(folder, &["init", "--json"]).output()?.stdout)?;
        let token = owner["token"].as_str().unwrap_or_default();
        let row = |text: String| format!("{}\n", json!({ "text": text }));
        fs::write(
            folder.join("rows.jsonl"),
            String::from_iter((0..claims).map(|at| row(claim_text(at, false)))),
        )?;
        fs::write(
            folder.join("notes.jsonl"),
            String::from_iter((0..notes).map(|at| row(long_note(at)))),
        )?;
        let time = |name: &str, args: &[&str]| {
            beside(folder, token, &format!("{name}, {claims} claims"), args)
        };
        time("import", &["import", "rows.jsonl"])?;
        time("export", &["export", "export.jsonl"])?;
        time(
            "restore",
            &["restore", "export.jsonl", "--project", "restored"],
        )?;
        time("audit", &["audit", "--full"])?;
        time(
            "purge",
            &["purge", "c-7", "--yes", "--reason", "It is private"],
        )?;
        let name = format!("{notes} notes of 8,000 characters");
        beside(
            folder,
            token,
            &name,
            &["import", "notes.jsonl", "--project", "notes"],
        )?;
    }
    Ok(())
}
