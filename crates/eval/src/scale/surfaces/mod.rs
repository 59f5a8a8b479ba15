//! Times the commands, routes and MCP tools in `calls.txt`, on a small store and a large one.

mod filler;

use std::{fs, path::Path, process::Stdio};

use atodds_engine::Location;
use serde_json::{Value, json};

use self::filler::Filler;
use super::{
    notes::Notes,
    processes::atodds,
    server::{Server, client},
    timing::time,
};
use crate::support::{Result, repository};

const RUNS: usize = 5;
const TENSIONS: usize = 120;

/// A store, with the two ways to reach it.
struct Surfaces<'a> {
    folder: &'a Path,
    server: Server,
    client: ureq::Agent,
    owner: String,
    agent: String,
}

impl Surfaces<'_> {
    /// Returns what the command printed.
    fn command(&self, words: &str) -> Result<String> {
        let mut command = atodds(self.folder, &Vec::from_iter(words.split(" | ")));
        command.env("ATODDS_TOKEN", &self.owner);
        let ran = command.stdin(Stdio::null()).output()?;
        match ran.status.code() {
            Some(0 | 1) => Ok(String::from_utf8(ran.stdout)?),
            _ => Err(String::from_utf8_lossy(&ran.stderr).into()),
        }
    }

    fn route(&self, token: &str, method: &str, path: &str, body: &str) -> Result<String> {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.server.url))
            .header("authorization", format!("Bearer {token}"))
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json");
        let mut reply = self.client.run(request.body(body)?)?;
        let whole = reply.body_mut().with_config().limit(u64::MAX);
        Ok(whole.read_to_string()?)
    }

    fn tool(&self, name: &str, arguments: &str) -> Result<String> {
        let params =
            json!({ "name": name, "arguments": serde_json::from_str::<Value>(arguments)? });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let reply = self.route(&self.agent, "POST", "/mcp", &call.to_string())?;
        if reply.contains(r#""isError":false"#) {
            Ok(reply)
        } else {
            Err(reply.into())
        }
    }

    fn call(&self, line: &str) -> Result<String> {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (name, body) = rest.split_once(' ').unwrap_or((rest, ""));
        match kind {
            "atodds" => self.command(rest),
            "MCP" => self.tool(name, body),
            "AGENT" => self.route(&self.agent, "POST", name, body),
            method => self.route(&self.owner, method, name, body),
        }
    }
}

pub fn run() -> Result<()> {
    let notes = Notes::read()?;
    let calls = fs::read_to_string(repository().join("crates/eval/src/scale/surfaces/calls.txt"))?;
    let mut failures = 0;
    for claims in [2_000, 100_000] {
        println!("  {claims} claims");
        let folder = tempfile::tempdir()?;
        let store = Location::File(folder.path().join("store.db"));
        let owner = notes.seed(&store, claims, TENSIONS)?;
        let mut surfaces = Surfaces {
            folder: folder.path(),
            server: Server::start(atodds(folder.path(), &["serve", "--rate-limit", "0"]))?,
            client: client(),
            owner,
            agent: String::new(),
        };
        let issued: Value = serde_json::from_str(&surfaces.call("POST /v1/me/agent-token {}")?)?;
        surfaces.agent = issued["token"].as_str().unwrap_or_default().to_owned();

        let mut filler = Filler::new(&notes.unstored, TENSIONS);
        for line in calls
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic))
        {
            let timed = time(&format!("{line:.44}"), RUNS, |run| {
                let reply = surfaces.call(&filler.fill(line, run))?;
                filler.keep_reply(run, reply);
                Ok(())
            });
            if let Err(error) = timed {
                println!("  {line} failed: {error}");
                failures += 1;
            }
        }
        surfaces.server.report_memory();
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} calls failed").into()),
    }
}
