//! How long another project's write and a hook take while a large act runs, with rules alone.

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use atodds_testing::Postgres;
use serde_json::{Value, json};

use super::{notes::Notes, processes::atodds, server::peak_megabytes};
use crate::support::Result;

const PAUSE: Duration = Duration::from_millis(100);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

struct Store<'a> {
    folder: &'a Path,
    db: String,
    token: String,
}

/// Waits for a process, and returns how it ended, its seconds and its peak memory.
fn watch(mut process: Child) -> std::io::Result<(ExitStatus, f64, u64)> {
    let (started, mut megabytes) = (Instant::now(), 0);
    loop {
        megabytes = peak_megabytes(&process).unwrap_or(megabytes);
        if let Some(status) = process.try_wait()? {
            return Ok((status, started.elapsed().as_secs_f64(), megabytes));
        }
        thread::sleep(POLL_INTERVAL);
    }
}

fn seconds_of(mut command: Command) -> Result<f64> {
    let started = Instant::now();
    if !command.status()?.success() {
        return Err(format!("{:?} failed", command.get_args()).into());
    }
    Ok(started.elapsed().as_secs_f64())
}

impl Store<'_> {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = atodds(self.folder, args);
        command
            .env("ATODDS_MODELS", "none")
            .env("ATODDS_DB", &self.db);
        command.env("ATODDS_TOKEN", &self.token);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Runs the prompt hook in the project of the large acts.
    fn hook(&self) -> Result<f64> {
        let mut hook = self.command(&["hook"]);
        hook.stdin(File::open(self.folder.join("prompt.json"))?);
        seconds_of(hook)
    }

    fn beside(&self, name: &str, args: &[&str]) -> Result<()> {
        let large = self.command(args).spawn()?;
        let watching = thread::spawn(|| watch(large));
        let (mut write, mut hook) = (0.0_f64, 0.0_f64);
        while !watching.is_finished() {
            let other = self.command(&["remember", "--project", "other", "Tea is free"]);
            write = write.max(seconds_of(other)?);
            hook = hook.max(self.hook()?);
            thread::sleep(PAUSE);
        }
        let (status, took, megabytes) = watching.join().map_err(|_| "the watcher panicked")??;
        // An import ends with 1 if it has refused a line.
        if !matches!(status.code(), Some(0 | 1)) {
            return Err(format!("{name} failed").into());
        }
        println!(
            "  {name:<12} {took:6.2} s {megabytes:5} MB   the slowest write {write:5.2} s, and hook {hook:5.2} s"
        );
        Ok(())
    }
}

fn long_note(number: usize) -> String {
    let sentence = |at| {
        format!("The worker w{number}x{at} retries the billing job number {at} after a pause. ")
    };
    (0..110).map(sentence).collect()
}

fn write_rows(file: &Path, texts: impl Iterator<Item = String>) -> Result<()> {
    let rows = texts.map(|text| format!("{}\n", json!({ "text": text })));
    Ok(fs::write(file, String::from_iter(rows))?)
}

fn time_acts(db: String, claims: &[String], long_notes: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let made = atodds(folder, &["init", "--json", "--db", &db]).output()?;
    let owner: Value = serde_json::from_slice(&made.stdout)?;
    let token = owner["token"].as_str().unwrap_or_default().to_owned();
    let store = Store { folder, db, token };
    write_rows(&folder.join("rows.jsonl"), claims.iter().cloned())?;
    write_rows(&folder.join("long.jsonl"), (0..long_notes).map(long_note))?;
    let prompt =
        json!({ "hook_event_name": "UserPromptSubmit", "prompt": "How do the tests run?" });
    fs::write(folder.join("prompt.json"), prompt.to_string())?;

    store.beside("import", &["import", "rows.jsonl"])?;
    store.beside("export", &["export", "export.jsonl"])?;
    store.beside(
        "restore",
        &["restore", "export.jsonl", "--project", "restored"],
    )?;
    store.beside("audit", &["audit", "--full"])?;
    store.beside("purge", &["purge", "c-7", "--yes"])?;
    store.beside("long notes", &["import", "long.jsonl", "--project", "long"])?;
    println!("  the hook alone: {:.2} s", store.hook()?);
    Ok(())
}

pub fn run() -> Result<()> {
    let (notes, postgres) = (Notes::read()?, Postgres::start(&["-c", "fsync=on"]));
    let sizes = [(1_000, 50), (10_000, 500)];
    for (claims, long_notes) in sizes {
        let claims = notes
            .stored
            .get(..claims)
            .ok_or("there are too few notes")?;
        println!(
            "  SQLite, {} claims and {long_notes} long notes",
            claims.len()
        );
        time_acts("store.db".into(), claims, long_notes)?;
        if let Some(postgres) = &postgres {
            println!("  PostgreSQL, the same");
            time_acts(postgres.new_database(), claims, long_notes)?;
        }
    }
    Ok(())
}
