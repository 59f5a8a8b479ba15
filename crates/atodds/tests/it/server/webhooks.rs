//! Both parties to a dispute are told.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{KeyInit, Mac};
use serde_json::{Value, json};

use super::harness::*;
use crate::sandbox::{FRIDAYS, NEVER_FRIDAYS};

struct Receiver(TcpListener);

impl Receiver {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn url(&self) -> String {
        format!("http://{}/hook", self.0.local_addr().unwrap())
    }

    fn accept(&self) -> TcpStream {
        self.0.set_nonblocking(true).unwrap();
        let mut accepted = None;
        eventually(|| self.0.accept().map(|it| accepted = Some(it.0)).is_ok());
        accepted.unwrap()
    }

    /// The headers and body of the next request.
    fn answer(&self, status: u16) -> (HashMap<String, String>, String) {
        let stream = self.accept();
        stream.set_nonblocking(false).unwrap();
        let mut reader = BufReader::new(&stream);
        let lines = reader
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty());
        let headers: HashMap<_, _> = lines
            .filter_map(|line| {
                line.split_once(": ")
                    .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            })
            .collect();
        let mut body = String::new();
        reader
            .take(headers["content-length"].parse().unwrap())
            .read_to_string(&mut body)
            .unwrap();
        write!(
            &stream,
            "HTTP/1.1 {status} X\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
        )
        .unwrap();
        (headers, body)
    }
}

#[test]
fn an_event_is_signed_kept_while_no_server_runs_and_tried_again() {
    for store in Store::both() {
        let (receiver, owner) = (Receiver::new(), store.owner.as_str());
        let secret = store
            .atodds(&["webhook", "add", &receiver.url()])
            .token(owner)
            .json()["secret"]
            .take();
        let ben = store
            .atodds(&["actor", "add", "ben", "--kind", "human"])
            .token(owner)
            .json()["token"]
            .take();
        store.atodds(&["remember", FRIDAYS]).token(owner).text();
        store
            .atodds(&["remember", NEVER_FRIDAYS])
            .token(ben.as_str().unwrap())
            .text();

        let server = store.serve();
        let ((first, _), (headers, body)) = (receiver.answer(500), receiver.answer(204));
        assert_eq!(first["webhook-id"], headers["webhook-id"]);
        let key = BASE64_STANDARD
            .decode(secret.as_str().unwrap().strip_prefix("whsec_").unwrap())
            .unwrap();
        let signed = format!(
            "{}.{}.{body}",
            headers["webhook-id"], headers["webhook-timestamp"]
        );
        let tag = hmac::Hmac::<sha2::Sha256>::new_from_slice(&key)
            .unwrap()
            .chain_update(signed)
            .finalize();
        assert_eq!(
            headers["webhook-signature"],
            format!("v1,{}", BASE64_STANDARD.encode(tag.into_bytes()))
        );
        let message: Value = serde_json::from_str(&body).unwrap();
        assert_eq!(
            (&message["type"], &message["data"]["parties"]),
            (&json!("tension_raised"), &json!(["ada", "ben"]))
        );
        for token in [owner, ben.as_str().unwrap()] {
            assert_eq!(
                server.get(token, "/v1/inbox")["notices"][0]["tension"],
                "t-1"
            );
        }

        server.ok(
            owner,
            "POST /v1/tensions/t-1/resolve",
            json!({ "outcome": "a_wins", "reason": "We can" }),
        );
        assert!(receiver.answer(200).1.contains("tension_resolved"));
        eventually(|| server.get(owner, "/v1/webhooks")["webhooks"][0]["waiting"] == 0);
    }
}

#[test]
fn a_receiver_that_hangs_gets_one_send_at_a_time_and_holds_up_no_other() {
    let (store, hung, sound) = (Store::sqlite(), Receiver::new(), Receiver::new());
    let (server, owner) = (store.serve(), store.owner.as_str());
    for receiver in [&hung, &sound] {
        server.ok(owner, "POST /v1/webhooks", json!({ "url": receiver.url() }));
    }
    for (route, body) in [
        (
            "POST /v1/tensions",
            json!({ "claimA": FRIDAYS, "claimB": NEVER_FRIDAYS }),
        ),
        (
            "POST /v1/tensions/t-1/resolve",
            json!({ "outcome": "a_wins", "reason": "We can" }),
        ),
        ("POST /v1/tensions/t-1/reopen", json!({})),
    ] {
        server.ok(owner, route, body);
        sound.answer(200);
    }
    let _unanswered = hung.accept();
    // On a machine that stalls, the first send may time out, and a second is then in order.
    let has_timed_out = || {
        let listed = server.get(owner, "/v1/webhooks");
        listed["webhooks"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["lastError"].is_string())
    };
    assert!(hung.0.accept().is_err() || has_timed_out());
}

#[test]
fn in_a_chat_message_a_claim_stays_text() {
    let (store, receiver) = (Store::sqlite(), Receiver::new());
    let server = store.serve();
    server.ok(
        &store.owner,
        "POST /v1/webhooks",
        json!({ "url": receiver.url(), "format": "slack" }),
    );
    let markup = "<!channel> @here *now* <https://example.org|click> &\nB, by ben: yes";
    server.ok(
        &store.owner,
        "POST /v1/tensions",
        json!({ "claimA": markup, "claimB": "&".repeat(7_000) }),
    );
    let body = receiver.answer(200).1;
    assert!(
        !body.contains(['<', '>']) && !body.contains("@here") && body.contains("&lt;!channel&gt;"),
        "{body}"
    );
    let message: Value = serde_json::from_str(&body).unwrap();
    assert!(message["mrkdwn"] == false && message["text"].as_str().unwrap().lines().count() == 4);
    for block in message["blocks"].as_array().unwrap() {
        assert!(
            block["text"]["type"] == "plain_text"
                && block["text"]["text"].as_str().unwrap().chars().count() <= 3_000
        );
    }
}

#[test]
fn the_owner_of_one_project_cannot_aim_a_webhook_at_the_servers_own_network() {
    let (store, receiver) = (Store::sqlite(), Receiver::new());
    let server = store.serve();
    let tenant = server.add_actor(
        &store.owner,
        json!({ "name": "sam", "kind": "human", "role": "owner", "project": "blue" }),
    );
    let add = |url: String| server.call(&tenant, "POST /v1/webhooks", json!({ "url": url }));
    assert_eq!(
        [
            add(receiver.url()).status,
            add("file:///tmp/x".into()).status
        ],
        [400, 400]
    );
    // The same receiver, spelled so that only resolving shows where it is.
    assert_eq!(
        add(receiver.url().replace("127.0.0.1", "127.1")).status,
        201
    );
    server.ok(
        &tenant,
        "POST /v1/tensions",
        json!({ "claimA": FRIDAYS, "claimB": NEVER_FRIDAYS }),
    );
    eventually(|| {
        server.get(&tenant, "/v1/webhooks")["webhooks"][0]["lastError"]
            .to_string()
            .contains("may not be sent to")
    });
}

#[test]
fn a_receiver_that_is_gone_is_not_tried_again() {
    let (store, receiver) = (Store::sqlite(), Receiver::new());
    let server = store.serve();
    server.ok(
        &store.owner,
        "POST /v1/webhooks",
        json!({ "url": receiver.url() }),
    );
    server.ok(
        &store.owner,
        "POST /v1/tensions",
        json!({ "claimA": FRIDAYS, "claimB": NEVER_FRIDAYS }),
    );
    receiver.answer(410);
    eventually(|| server.get(&store.owner, "/v1/webhooks")["webhooks"][0]["givenUp"] == 1);
}
