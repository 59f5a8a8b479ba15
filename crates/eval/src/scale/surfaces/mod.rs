//! Times the commands, routes and MCP tools in `calls.txt`, on a small store and a large one. The
//! routes are then called again through each SDK.

mod call;
mod filler;
mod sdks;

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use atodds_engine::Location;
use atodds_testing::at_terminal;
use serde_json::{Value, json};

use self::{
    call::{Request, Timed, timed},
    filler::Filler,
    sdks::Sdk,
};
use super::{
    notes::Notes,
    processes::atodds,
    server::{Server, client},
    timing::report,
};
use crate::support::{Result, repository};

/// One more run comes first, to warm up.
const RUNS: usize = 5;
const TENSIONS: usize = 120;

/// A store, with the ways to reach it.
struct Surfaces<'a> {
    folder: &'a Path,
    server: Server,
    client: ureq::Agent,
    owner: String,
    agent: String,
}

impl Surfaces<'_> {
    fn as_owner(&self, words: &str) -> Command {
        let mut command = atodds(self.folder, &Vec::from_iter(words.split(" | ")));
        command.env("ATODDS_TOKEN", &self.owner);
        command
    }

    /// Returns what the command printed.
    fn command(&self, words: &str) -> Result<String> {
        let ran = self.as_owner(words).stdin(Stdio::null()).output()?;
        match ran.status.code() {
            Some(0 | 1) => Ok(String::from_utf8(ran.stdout)?),
            _ => Err(String::from_utf8_lossy(&ran.stderr).into()),
        }
    }

    fn command_at_terminal(&self, words: &str) -> Result<String> {
        match at_terminal(self.as_owner(words), "") {
            (0 | 1, screen) => Ok(screen),
            (_, screen) => Err(screen.into()),
        }
    }

    fn route(&self, request: &Request) -> Result<String> {
        let head = ureq::http::Request::builder()
            .method(request.method)
            .uri(format!("{}{}", self.server.url, request.path))
            .header("authorization", format!("Bearer {}", request.token))
            .header("atodds-project", request.project)
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json");
        let mut reply = self.client.run(head.body(request.body)?)?;
        let whole = reply.body_mut().with_config().limit(u64::MAX);
        Ok(whole.read_to_string()?)
    }

    fn tool(&self, name: &str, arguments: &str) -> Result<String> {
        let params =
            json!({ "name": name, "arguments": serde_json::from_str::<Value>(arguments)? });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let reply = self.route(&self.request("AGENT", "/mcp", &call.to_string()))?;
        if reply.contains(r#""isError":false"#) {
            Ok(reply)
        } else {
            Err(reply.into())
        }
    }

    fn request<'a>(&'a self, kind: &'a str, path: &'a str, body: &'a str) -> Request<'a> {
        let (kind, project) = kind.split_once('@').unwrap_or((kind, "default"));
        let (token, method) = match kind {
            "AGENT" => (&self.agent, "POST"),
            method => (&self.owner, method),
        };
        Request {
            token,
            project,
            method,
            path,
            body,
        }
    }

    fn call(&self, line: &str, sdk: Option<&mut Sdk>) -> Result<Timed> {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (name, body) = rest.split_once(' ').unwrap_or((rest, ""));
        match (kind, sdk) {
            ("atodds", _) => match rest.split_once(" ; ") {
                Some((first, last)) => self
                    .command(first)
                    .and_then(|_| timed(|| self.command(last))),
                None => timed(|| self.command(rest)),
            },
            ("TERMINAL", _) => timed(|| self.command_at_terminal(rest)),
            ("MCP", _) => timed(|| self.tool(name, body)),
            (_, None) => timed(|| self.route(&self.request(kind, name, body))),
            (_, Some(sdk)) => sdk.call(&self.server.url, &self.request(kind, name, body)),
        }
    }

    /// Times each call, and returns how many failed.
    fn time_all(&self, calls: &[&str], filler: &mut Filler, mut sdk: Option<Sdk>) -> usize {
        let mut failures = 0;
        for line in calls {
            let runs = (0..=RUNS).map(|run| {
                let timed = self.call(&filler.fill(line, run), sdk.as_mut())?;
                filler.keep_reply(run, timed.reply);
                Ok(timed.milliseconds)
            });
            match runs.collect::<Result<Vec<f64>>>() {
                Ok(times) => report(&format!("{line:.44}"), times[1..].to_vec()),
                Err(error) => {
                    println!("  {line} failed: {error}");
                    failures += 1;
                }
            }
        }
        filler.end_round();
        failures
    }
}

pub fn run() -> Result<()> {
    let notes = Notes::read()?;
    let file = fs::read_to_string(repository().join("crates/eval/src/scale/surfaces/calls.txt"))?;
    let calls = Vec::from_iter(
        file.lines()
            .filter(|line| line.starts_with(char::is_alphabetic)),
    );
    let mut routes = calls.clone();
    routes.retain(|line| {
        !["atodds ", "TERMINAL ", "MCP "]
            .iter()
            .any(|kind| line.starts_with(kind))
    });
    let mut failures = 0;
    for claims in [2_000, 100_000] {
        let sdks = [
            ("Python", Sdk::python()?),
            ("TypeScript", Sdk::typescript()?),
        ];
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
        let issued = surfaces.call("POST /v1/me/agent-token {}", None)?;
        let issued: Value = serde_json::from_str(&issued.reply)?;
        surfaces.agent = issued["token"].as_str().unwrap_or_default().to_owned();

        let mut filler = Filler::new(&notes.unstored, TENSIONS, &surfaces.server.url);
        failures += surfaces.time_all(&calls, &mut filler, None);
        for (language, sdk) in sdks {
            println!("  {claims} claims, through the {language} SDK");
            failures += surfaces.time_all(&routes, &mut filler, Some(sdk));
        }
        surfaces.server.report_memory();
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} calls failed").into()),
    }
}
