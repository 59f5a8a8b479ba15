//! Times the everyday commands, routes and MCP tools on a small store and a large one.
//!
//! In a request, `{claim}` and `{tension}` stand for an id and `{text}` for a sentence, each new on every run.

use std::process::Stdio;

use serde_json::{Value, json};

use super::{
    processes::{atodds, seeded},
    seed::claim_text,
    server::{Server, client},
    timing::time,
};
use crate::support::Result;

const RUNS: usize = 7;
const TENSIONS: usize = 60;

/// The words of each command are parted by commas.
const COMMANDS: [&str; 17] = [
    "status",
    "list",
    "tensions",
    "log",
    "why,{claim}",
    "context",
    "context,{text}",
    "recall,{text}",
    "check,{text}",
    "remember,{text}",
    "confirm,{claim}",
    "edit,{claim},{text}",
    "retire,{claim}",
    "resolve,{tension},--outcome,a_wins,--reason,So",
    "purge,{claim},--yes",
    "doctor",
    "export,export.jsonl",
];

const ROUTES: [(&str, &str); 20] = [
    ("/v1/status", ""),
    ("/v1/stats", ""),
    ("/v1/claims", ""),
    ("/v1/claims?count=true&author=ada", ""),
    ("/v1/claims/{claim}/why", ""),
    ("/v1/tensions", ""),
    ("/v1/rulings", ""),
    ("/v1/suspects", ""),
    ("/v1/events", ""),
    ("/v1/inbox", ""),
    ("/v1/imports", ""),
    ("/v1/settled", ""),
    ("/v1/context", r#"{"task": "{text}"}"#),
    ("/v1/recall", r#"{"query": "{text}"}"#),
    ("/v1/check", r#"{"text": "{text}"}"#),
    ("/v1/claims", r#"{"text": "{text}"}"#),
    (
        "/v1/turns",
        r#"{"userMessage": "From now on, remember that {text}"}"#,
    ),
    ("/v1/claims/{claim}/confirm", "{}"),
    ("/v1/claims/{claim}/retire", "{}"),
    (
        "/v1/tensions/{tension}/resolve",
        r#"{"outcome": "a_wins", "reason": "So"}"#,
    ),
];

const TOOLS: [(&str, &str); 7] = [
    ("status", "{}"),
    ("list_tensions", "{}"),
    ("why", r#"{"id": "{claim}"}"#),
    ("context", r#"{"task": "{text}"}"#),
    ("recall", r#"{"query": "{text}"}"#),
    ("check", r#"{"text": "{text}"}"#),
    ("remember", r#"{"text": "{text}"}"#),
];

#[derive(Default)]
struct Filler {
    claims: usize,
    tensions: usize,
}

impl Filler {
    fn fill(&mut self, request: &str) -> String {
        self.claims += 1;
        self.tensions += usize::from(request.contains("{tension}"));
        // The first claims are the sides of tensions, of which every other one is open.
        request
            .replace("{claim}", &format!("c-{}", 2 * TENSIONS + self.claims))
            .replace(
                "{tension}",
                &format!("t-{}", (2 * self.tensions).saturating_sub(1)),
            )
            .replace(
                "{text}",
                &format!("{} in Oslo", claim_text(500_000 + self.claims, false)),
            )
    }
}

pub fn run() -> Result<()> {
    for claims in [1_000, 100_000] {
        println!("  {claims} claims");
        let (folder, token) = seeded(claims, TENSIONS)?;
        let mut filler = Filler::default();
        for command in COMMANDS {
            time(&command.replace(',', " "), RUNS, |_| {
                let filled = filler.fill(command);
                let mut run = atodds(folder.path(), &Vec::from_iter(filled.split(',')));
                let ran = run
                    .env("ATODDS_TOKEN", &token)
                    .stdin(Stdio::null())
                    .output()?;
                match ran.status.code() {
                    Some(0 | 1) => Ok(()),
                    _ => Err(String::from_utf8_lossy(&ran.stderr).into()),
                }
            })?;
        }

        let (server, client) = (Server::start(atodds(folder.path(), &["serve"]))?, client());
        let send = |token: &str, path: &str, body: &str| -> Result<String> {
            let request = ureq::http::Request::builder()
                .method(if body.is_empty() { "GET" } else { "POST" })
                .uri(format!("{}{path}", server.url))
                .header("authorization", format!("Bearer {token}"))
                .header("accept", "application/json, text/event-stream")
                .header("content-type", "application/json");
            let mut reply = client.run(request.body(body)?)?;
            Ok(reply
                .body_mut()
                .with_config()
                .limit(u64::MAX)
                .read_to_string()?)
        };
        for (path, body) in ROUTES {
            let method = if body.is_empty() { "GET" } else { "POST" };
            time(&format!("{method} {path}"), RUNS, |_| {
                send(&token, &filler.fill(path), &filler.fill(body)).map(drop)
            })?;
        }
        let agent: Value = serde_json::from_str(&send(&token, "/v1/me/agent-token", "{}")?)?;
        for (name, arguments) in TOOLS {
            time(&format!("MCP {name}"), RUNS, |_| {
                let arguments: Value = serde_json::from_str(&filler.fill(arguments))?;
                let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "arguments": arguments } });
                let reply = send(
                    agent["token"].as_str().unwrap_or_default(),
                    "/mcp",
                    &call.to_string(),
                )?;
                if reply.contains(r#""isError":false"#) {
                    Ok(())
                } else {
                    Err(reply.into())
                }
            })?;
        }
    }
    Ok(())
}
