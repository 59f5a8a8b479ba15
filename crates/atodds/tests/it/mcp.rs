//! MCP by hand, for what the official clients' tests in `e2e/` cannot see.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    net::TcpListener,
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::sandbox::*;

pub struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    hello: Value,
    last_id: u32,
}

impl Client {
    pub fn start(mut run: Run) -> Self {
        let piped = run.0.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = piped.stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self {
            server,
            replies,
            hello: Value::Null,
            last_id: 0,
        };
        let hello = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "x", "version": "1" },
        });
        client.hello = client.ask("initialize", hello);
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        let line = self.replies.next().unwrap().unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        )
    }

    /// The server must end with its input, having printed nothing but its replies.
    pub fn finish(mut self) {
        assert!(self.server.wait().unwrap().success());
        assert!(self.replies.next().is_none());
    }
}

#[test]
fn the_tools_keep_their_schemas() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(sandbox.atodds(&["mcp"]));
    assert_eq!(client.hello["protocolVersion"], "2025-06-18");
    assert!(client.hello["instructions"].as_str().unwrap().len() < 2_000);

    // Hosts cut long descriptions, and some cannot pass an object inside an object.
    let tools = client.ask("tools/list", json!({}))["tools"].take();
    for tool in tools.as_array().unwrap() {
        assert!(
            tool["description"].as_str().unwrap().len() < 1_000,
            "{tool}"
        );
        for field in tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .values()
        {
            assert!(
                field["type"].is_string() && field["type"] != "object",
                "{tool}"
            );
        }
    }
    insta::assert_snapshot!(format!("{tools:#}"));
    client.finish();
}

#[test]
fn a_write_is_answered_while_the_models_download() {
    let (sandbox, silent_hub) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let run = sandbox
        .atodds(&["mcp"])
        .env("ATODDS_MODELS", "english")
        .env("ATODDS_OFFLINE", "")
        .env(
            "HF_ENDPOINT",
            format!("http://{}", silent_hub.local_addr().unwrap()),
        )
        .env("HF_HUB_DOWNLOAD_TIMEOUT", "600");
    let mut client = Client::start(run);
    let _download = silent_hub.accept().unwrap();

    let receipt = client.call("remember", json!({ "text": FRIDAYS }))["structuredContent"].take();
    assert_eq!(receipt["outcome"], "stored");
    assert!(
        receipt["skippedChecks"]
            .to_string()
            .contains("still downloading"),
        "{receipt}"
    );
    client.finish();
}

#[test]
fn a_long_reply_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(sandbox.atodds(&["mcp"]));
    for n in 0..20 {
        let text = format!("Zebra{n} {}", format!("zebra stripe{n} ").repeat(500));
        client.call("remember", json!({ "text": text }));
    }
    let bounded = client.call("recall", json!({ "query": "zebra", "limit": 1_000 }));
    assert!(bounded["content"][0]["text"].as_str().unwrap().len() < 25_000);
    assert!(bounded["structuredContent"]["leftOut"]["results"].is_u64());
    client.finish();
}

#[test]
fn arguments_of_a_plainly_meant_type_are_taken() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(sandbox.atodds(&["mcp"]));
    let sloppy = json!({
        "text": "Kettles are copper", "tags": "[\"x\", \"y\"]", "confidence": "0.25", "relayed": "True",
        "paths": "docs/**", "supersedes": "", "source": " ",
    });
    let claim = client.call("remember", sloppy)["structuredContent"]["claim"].take();
    assert_eq!(
        (&claim["tags"], &claim["scope"]["paths"]),
        (&json!(["x", "y"]), &json!(["docs/**"]))
    );
    assert!(claim["relayed"] == true && claim["source"].is_null());
    for limit in [json!("3"), json!(3.0)] {
        assert!(
            client
                .call("recall", json!({ "query": "kettle", "limit": limit }))
                .to_string()
                .contains("copper")
        );
    }
    let refused = client.call("context", json!({ "budget": "plenty" }));
    assert!(refused["isError"] == true && refused.to_string().contains("budget"));
    client.finish();
}

#[test]
fn a_line_that_has_left_the_checkout_is_no_guidance_in_any_reply() {
    let sandbox = Sandbox::new();
    let owner = sandbox.init();
    sandbox.write("AGENTS.md", FRIDAYS);
    sandbox
        .atodds(&["import", ".", "--confirm"])
        .token(&owner)
        .text();
    sandbox.write("AGENTS.md", "");
    let mut client = Client::start(sandbox.atodds(&["mcp"]));
    for (tool, arguments) in [
        ("recall", json!({ "query": "Fridays" })),
        ("context", json!({})),
    ] {
        assert!(!client.call(tool, arguments).to_string().contains(FRIDAYS));
    }
    let receipt = client.call("remember", json!({ "text": NEVER_FRIDAYS }));
    assert!(receipt.to_string().contains("Do not follow c-1"));
    client.finish();
}

#[test]
fn a_request_from_another_sites_page_is_refused() {
    let store = crate::server::harness::Store::sqlite();
    let server = store.serve();
    let bot = server.add_actor(&store.owner, json!({ "name": "bot", "kind": "agent" }));
    let status_from = |origin: &str| {
        let headers = [
            ("Authorization", &*format!("Bearer {bot}")),
            ("Content-Type", "application/json"),
            ("Accept", "application/json, text/event-stream"),
            ("Origin", origin),
        ];
        let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
        server.send("POST /mcp", &headers, list.to_string()).status
    };
    assert_eq!(
        [
            status_from("https://elsewhere.example"),
            status_from(&server.url)
        ],
        [403, 200]
    );
}
