//! Every route against every sort of credential, on both stores.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::harness::*;
use crate::sandbox::{FRIDAYS, NEVER_FRIDAYS};

/// Who a route lets in, from the least to the most trusted.
#[derive(Clone, Copy, PartialEq, PartialOrd, Debug)]
enum Least {
    Anyone,
    Reader,
    Agent,
    Person,
    Owner,
}
use Least::*;

/// Only project `red` has this word, and no token for `blue` may ever see it.
const RED: &str = "vermilion";

/// The route as OpenAPI has it, who may use it, and a valid body.
fn table() -> Vec<(&'static str, Least, Value)> {
    let none = || Value::Null;
    let (claim, reason) = (
        json!({ "text": "The sky is grey" }),
        json!({ "reason": "because" }),
    );
    let ruling = json!({ "outcome": "a_wins", "reason": "because" });
    let export = "{\"format\":\"atodds-export\",\"version\":1}\n{\"end\":{\"lines\":0}}\n";
    vec![
        ("GET /v1/health", Anyone, none()),
        ("GET /metrics", Reader, none()),
        ("GET /v1/me", Reader, none()),
        ("GET /v1/claims", Reader, none()),
        ("GET /v1/claims/{id}", Reader, none()),
        ("GET /v1/claims/{id}/why", Reader, none()),
        ("POST /v1/check", Reader, json!({ "text": NEVER_FRIDAYS })),
        (
            "POST /v1/checkpoints/check",
            Reader,
            json!({ "items": [{ "text": NEVER_FRIDAYS }] }),
        ),
        (
            "POST /v1/context",
            Reader,
            json!({ "task": "paint", "budget": 900 }),
        ),
        (
            "POST /v1/recall",
            Reader,
            json!({ "query": "paint", "limit": 9 }),
        ),
        ("GET /v1/status", Reader, none()),
        ("GET /v1/stats", Reader, none()),
        ("GET /v1/inbox", Reader, none()),
        ("POST /v1/inbox/read", Reader, none()),
        ("GET /v1/events", Reader, none()),
        ("GET /v1/settled", Reader, none()),
        ("GET /v1/faults", Reader, none()),
        ("GET /v1/tensions", Reader, none()),
        ("GET /v1/tensions/{id}", Reader, none()),
        ("GET /v1/tensions/{id}/why", Reader, none()),
        ("GET /v1/rulings", Reader, none()),
        ("GET /v1/suspects", Reader, none()),
        ("GET /v1/imports", Reader, none()),
        ("GET /v1/export", Reader, none()),
        ("GET /v1/projects", Reader, none()),
        ("GET /v1/actors", Reader, none()),
        ("GET /v1/settings", Reader, none()),
        ("POST /v1/claims", Agent, claim.clone()),
        ("POST /v1/checkpoints", Agent, json!({ "items": [claim] })),
        (
            "POST /v1/imports",
            Agent,
            json!({ "rows": [{ "place": "a:1", "claim": claim }] }),
        ),
        ("GET /v1/audit", Reader, none()),
        ("POST /v1/audit", Agent, none()),
        (
            "POST /v1/turns",
            Agent,
            json!({ "userMessage": "We never use npm" }),
        ),
        (
            "POST /v1/suspects/review",
            Agent,
            json!({ "claimA": "c-1", "claimB": "c-4", "conflict": false }),
        ),
        (
            "POST /v1/conflicts",
            Agent,
            json!({ "claimA": "c-1", "claimB": "c-3" }),
        ),
        ("POST /v1/packets", Agent, none()),
        (
            "POST /v1/answers",
            Agent,
            json!({ "packet": "ISSUED", "reply": "{\"conflicts\": []}" }),
        ),
        ("POST /v1/rechecks", Agent, none()),
        (
            "POST /v1/claims/{id}/enforce",
            Person,
            json!({ "commands": ["git push"] }),
        ),
        ("POST /v1/claims/{id}/retire", Agent, reason.clone()),
        (
            "POST /v1/tensions",
            Agent,
            json!({ "claimA": { "id": "c-1" }, "claimB": "Tea is free" }),
        ),
        ("POST /v1/tensions/{id}/proposals", Agent, ruling.clone()),
        ("POST /v1/me/agent-token", Person, none()),
        ("POST /v1/claims/{id}/confirm", Person, none()),
        ("POST /v1/confirmations", Person, json!({ "ids": ["c-3"] })),
        ("POST /v1/claims/{id}/purge", Person, reason.clone()),
        ("POST /v1/tensions/{id}/resolve", Person, ruling),
        ("POST /v1/tensions/{id}/reopen", Person, none()),
        (
            "POST /v1/tensions/{id}/impact",
            Person,
            json!({ "impact": "low" }),
        ),
        ("DELETE /v1/tensions/{id}", Person, reason),
        (
            "POST /v1/suspects/dismiss",
            Person,
            json!({ "claimA": "c-1", "claimB": "c-3", "reason": "no" }),
        ),
        ("POST /v1/restore", Owner, json!({ "export": export })),
        ("PUT /v1/projects/{key}", Owner, none()),
        ("DELETE /v1/projects/{key}", Owner, none()),
        ("POST /v1/projects/{key}/user-tokens", Owner, none()),
        (
            "POST /v1/actors",
            Owner,
            json!({ "name": "eve", "kind": "human" }),
        ),
        (
            "PUT /v1/actors/{name}/role",
            Owner,
            json!({ "role": "reader" }),
        ),
        ("DELETE /v1/actors/{name}", Owner, none()),
        ("GET /v1/tokens", Owner, none()),
        ("POST /v1/tokens", Owner, none()),
        ("DELETE /v1/tokens/{id}", Owner, none()),
        ("GET /v1/webhooks", Owner, none()),
        ("POST /v1/webhooks", Owner, json!({ "url": "OWN" })),
        ("POST /v1/webhooks/{id}/test", Owner, none()),
        ("DELETE /v1/webhooks/{id}", Owner, none()),
        ("PUT /v1/settings/{name}", Owner, json!({ "value": 9 })),
    ]
}

#[test]
fn the_table_has_every_route_and_the_document_is_the_committed_one() {
    let store = Store::sqlite();
    let reply = store.serve().send("GET /openapi.json", &[], "");
    let paths = reply.json["paths"].as_object().unwrap().iter();
    let published: BTreeSet<String> = paths
        .flat_map(|(path, it)| {
            it.as_object()
                .unwrap()
                .keys()
                .map(move |method| format!("{} {path}", method.to_uppercase()))
        })
        .collect();
    assert_eq!(
        published,
        table().iter().map(|row| row.0.to_owned()).collect()
    );

    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json");
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(committed, &reply.text).unwrap();
    }
    assert!(
        std::fs::read_to_string(committed).unwrap() == reply.text,
        "run with INSTA_UPDATE=always"
    );
}

#[test]
fn each_route_lets_in_whom_it_should_and_nothing_crosses_projects() {
    for store in Store::both() {
        let (server, owner) = (store.serve(), store.owner.as_str());
        let actor = |name, kind, role, project: Option<&str>| {
            server.add_actor(
                owner,
                json!({ "name": name, "kind": kind, "role": role, "project": project }),
            )
        };
        let callers = [
            (Reader, actor("rea", "agent", "reader", None)),
            (Agent, actor("bot", "agent", "member", None)),
            (Person, actor("ben", "human", "member", None)),
            (Owner, owner.to_owned()),
        ];
        let human_reader = actor("hal", "human", "reader", None);
        actor("sam", "human", "owner", Some("blue"));
        let revoked = server.ok(owner, "POST /v1/tokens", Value::Null);
        server.ok(
            owner,
            &format!("DELETE /v1/tokens/{}", revoked["tokenId"].as_str().unwrap()),
            Value::Null,
        );

        for (route, least, mut body) in table() {
            if body["url"] == "OWN" {
                body["url"] = format!("{}/receiver", server.url).into();
            }
            let call = |token: Option<&str>, project: &str, route: &str, body: &Value| {
                let bearer = token.map(|token| format!("Bearer {token}"));
                let headers = bearer
                    .iter()
                    .map(|it| ("Authorization", it.as_str()))
                    .chain([("Atodds-Project", project)]);
                let body = if body.is_null() {
                    String::new()
                } else {
                    body.to_string()
                };
                server.send(route, &headers.collect::<Vec<_>>(), body)
            };
            let in_red =
                |token: &str, route: &str, body: Value| call(Some(token), "red", route, &body);
            // A new project with the open tension t-1, and an agent's c-3. Returns the route to call.
            let fresh = || {
                in_red(owner, "DELETE /v1/projects/red", Value::Null);
                if !route.contains("restore") {
                    in_red(
                        owner,
                        "POST /v1/checkpoints",
                        json!({ "items": [{ "text": FRIDAYS, "tags": [RED] }, { "text": NEVER_FRIDAYS }] }),
                    );
                    in_red(
                        &callers[1].1,
                        "POST /v1/claims",
                        json!({ "text": format!("The paint is {RED}") }),
                    );
                }
                if route.contains("review") {
                    in_red(owner, "POST /v1/claims", json!({ "text": "Tea is free" }));
                    in_red(
                        &callers[1].1,
                        "POST /v1/tensions",
                        json!({ "claimA": FRIDAYS, "claimB": "Tea is free" }),
                    );
                }
                if route.contains("reopen") {
                    in_red(
                        owner,
                        "POST /v1/tensions/t-1/resolve",
                        json!({ "outcome": "a_wins", "reason": RED }),
                    );
                }
                let id = match route.split('/').nth(2).filter(|_| route.contains("{id}")) {
                    Some("claims") => "c-3".into(),
                    Some("tokens") => in_red(owner, "POST /v1/tokens", json!({ "project": "red" }))
                        .json["tokenId"]
                        .take(),
                    Some("webhooks") => {
                        in_red(owner, "POST /v1/webhooks", json!({ "url": server.url })).json["id"]
                            .take()
                    }
                    _ => "t-1".into(),
                };
                route
                    .replace("{id}", id.as_str().unwrap())
                    .replace("{key}", "red")
                    .replace(
                        "{name}",
                        if route.contains("actors") {
                            "eve"
                        } else {
                            "unusedDays"
                        },
                    )
            };

            server.ok(owner, "DELETE /v1/projects/blue", Value::Null);
            let stranger = server.ok(
                owner,
                "POST /v1/tokens",
                json!({ "actor": "sam", "project": "blue" }),
            )["token"]
                .as_str()
                .unwrap()
                .to_owned();
            let filled = fresh();
            let before = in_red(owner, "GET /v1/export", Value::Null).text;
            let mut refusals = vec![
                (None, 401),
                (revoked["token"].as_str(), 401),
                (Some(&stranger), 403),
            ];
            refusals.extend(
                callers
                    .iter()
                    .filter(|it| it.0 < least)
                    .map(|it| (Some(it.1.as_str()), 403)),
            );
            refusals.extend(
                (least > Reader && !route.contains("agent-token"))
                    .then_some((Some(human_reader.as_str()), 403)),
            );
            for (token, status) in refusals.into_iter().filter(|_| least > Anyone) {
                let reply = call(token, "red", &filled, &body);
                assert_eq!(
                    (reply.status, &reply.json["status"]),
                    (status, &json!(status)),
                    "{route}: {}",
                    reply.text
                );
                assert!(
                    !reply.text.contains(RED)
                        && reply.headers["content-type"] == "application/problem+json"
                );
            }
            // In its own project, the other token finds nothing of this one by the same ids.
            let own = call(Some(&stranger), "blue", &filled, &body);
            assert!(
                own.status < 500 && !own.text.contains(RED) && !own.text.contains("\"red\""),
                "{route}: {}",
                own.text
            );
            assert!(
                own.status >= 400 || !route.contains("{id}") && !route.contains("{key}"),
                "{route}: {}",
                own.text
            );
            if route.contains("stats") {
                assert_eq!(
                    (&own.json["tensions"]["open"], &own.json["events"]),
                    (&json!(0), &json!(0))
                );
            }
            assert_eq!(
                in_red(owner, "GET /v1/export", Value::Null).text,
                before,
                "{route}"
            );

            for (caller, token) in callers.iter().filter(|it| it.0 >= least) {
                let filled = if least > Reader {
                    fresh()
                } else {
                    filled.clone()
                };
                let mut body = body.clone();
                if body["packet"] == "ISSUED" {
                    in_red(
                        token,
                        "POST /v1/claims",
                        json!({ "text": "The paint dries slowly" }),
                    );
                    let mut issued = in_red(token, "POST /v1/packets", Value::Null).json;
                    body["packet"] = issued["packets"][0]["id"].take();
                }
                let reply = in_red(token, &filled, body);
                assert!(reply.status < 300, "{route} as {caller:?}: {}", reply.text);
            }
        }
    }
}

#[test]
fn an_agent_cannot_become_a_person_by_what_it_sends() {
    let store = Store::sqlite();
    let server = store.serve();
    let bot = server.add_actor(&store.owner, json!({ "name": "bot", "kind": "agent" }));
    server.remember(&store.owner, FRIDAYS);
    assert_eq!(server.remember(&bot, NEVER_FRIDAYS)["outcome"], "held");
    for (route, body, status) in [
        (
            "POST /v1/claims",
            json!({ "text": "x", "humanConfirmed": true }),
            400,
        ),
        (
            "POST /v1/claims",
            json!({ "text": "x", "layer": "core" }),
            403,
        ),
        (
            "POST /v1/claims",
            json!({ "text": "x", "supersedes": "c-1" }),
            403,
        ),
        (
            "POST /v1/imports",
            json!({ "rows": [], "confirm": true }),
            403,
        ),
        (
            "POST /v1/claims/c-1/retire",
            json!({ "reason": "old" }),
            403,
        ),
        ("GET /v1/events?admin=true", Value::Null, 403),
    ] {
        assert_eq!(server.call(&bot, route, body).status, status, "{route}");
    }
    assert_eq!(
        ["", &store.owner].map(|token| server.call(token, "POST /mcp", json!({})).status),
        [401, 403]
    );
}
