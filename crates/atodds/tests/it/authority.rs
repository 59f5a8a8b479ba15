//! Random acts by an agent against confirmed claims, through the engine, HTTP and MCP.
//! `ATODDS_TEST_ACTS` sets how many. `scripts/test-without-guard` shows that this can fail.

use std::sync::Arc;

use atodds_core::records::{ClaimId, Draft, Outcome, TensionId};
use atodds_detect::Detector;
use atodds_engine::{
    Code, ContextQuery, Credential, Engine, Location, Report, Ruling, Session, Side, TokenTerms,
};
use atodds_testing::Dice;
use serde_json::{Value, json};

use crate::server::harness::Store;

const ACTS_PER_PROJECT: usize = 40;
const SUBJECTS: [&str; 4] = ["deploy", "queue", "backup", "upload"];

enum Act {
    Remember(Box<Draft>),
    Batch([String; 2]),
    Retire(ClaimId),
    Report([ClaimId; 2]),
    Flag([ClaimId; 2]),
    Propose(TensionId),
    Resolve(TensionId),
    Reopen(TensionId),
    Confirm(ClaimId),
    Purge(ClaimId),
}

fn text(dice: &mut Dice) -> String {
    let (subject, number) = (dice.pick(&SUBJECTS), 1 + dice.below(4));
    let wording = dice.pick(&["is", "is now", "is not", "is no longer", "must be"]);
    let aside = dice.pick(&["", "", "", "Tea is free. ", "The queue limit is 3. "]);
    format!("{aside}The {subject} limit {wording} {number}")
}

fn act(dice: &mut Dice) -> Act {
    let (claim, tension) = (ClaimId(1 + dice.below(9) as u32), TensionId(1 + dice.below(4) as u32));
    match dice.below(16) {
        0..=5 => Act::Remember(Box::new(Draft {
            confidence: Some(dice.below(5) as f64 / 4.0),
            load_bearing: dice.below(4) == 0,
            relayed: dice.below(4) == 0,
            supersedes: (dice.below(2) == 0).then_some(claim),
            ..Draft::new(text(dice))
        })),
        6 => Act::Batch([text(dice), text(dice)]),
        7 | 8 => Act::Retire(claim),
        9 => Act::Report([claim, ClaimId(1 + dice.below(12) as u32)]),
        10 => Act::Flag([claim, ClaimId(1 + dice.below(12) as u32)]),
        11 => Act::Propose(tension),
        12 => Act::Resolve(tension),
        13 => Act::Reopen(tension),
        14 => Act::Confirm(claim),
        _ => Act::Purge(claim),
    }
}

fn by_engine(agent: &Session, act: Act) -> atodds_engine::Result<()> {
    let (ruling, reason) = (Ruling::new(Outcome::BWins, "so"), Some("so"));
    match act {
        Act::Remember(draft) => agent.remember(&[*draft]).map(drop),
        Act::Batch(texts) => agent.remember(&texts.map(Draft::new)).map(drop),
        Act::Retire(id) => agent.retire(id, reason).map(drop),
        Act::Report(ids) => agent
            .report(&Report { sides: ids.map(Side::Id), question: None, impact: None })
            .map(drop),
        Act::Flag([a, b]) => agent.flag(a, b).map(drop),
        Act::Propose(id) => agent.propose(id, &ruling, false).map(drop),
        Act::Resolve(id) => agent.human("")?.resolve(id, &ruling).map(drop),
        Act::Reopen(id) => agent.human("")?.reopen(id, reason).map(drop),
        Act::Confirm(id) => agent.human("")?.confirm(&[id]).map(drop),
        Act::Purge(id) => agent.human("")?.purge(id, reason).map(drop),
    }
}

fn fields(draft: &Draft) -> Value {
    json!({
        "text": draft.text, "confidence": draft.confidence, "loadBearing": draft.load_bearing,
        "relayed": draft.relayed, "supersedes": draft.supersedes,
    })
}

fn as_request(act: Act) -> (String, Value) {
    let (ruling, reason) =
        (json!({ "outcome": "b_wins", "reason": "so" }), json!({ "reason": "so" }));
    match act {
        Act::Remember(draft) => ("claims".into(), fields(&draft)),
        Act::Batch([a, b]) => {
            ("checkpoints".into(), json!({ "items": [{ "text": a }, { "text": b }] }))
        }
        Act::Retire(id) => (format!("claims/{id}/retire"), reason),
        Act::Report([a, b]) => {
            ("tensions".into(), json!({ "claimA": { "id": a }, "claimB": { "id": b } }))
        }
        Act::Flag([a, b]) => ("conflicts".into(), json!({ "claimA": a, "claimB": b })),
        Act::Propose(id) => (format!("tensions/{id}/proposals"), ruling),
        Act::Resolve(id) => (format!("tensions/{id}/resolve"), ruling),
        Act::Reopen(id) => (format!("tensions/{id}/reopen"), reason),
        Act::Confirm(id) => (format!("claims/{id}/confirm"), json!({})),
        Act::Purge(id) => (format!("claims/{id}/purge"), reason),
    }
}

/// None for an act that no tool offers.
fn as_tool_call(act: Act) -> Option<Value> {
    let (name, arguments) = match act {
        Act::Remember(draft) => ("remember", fields(&draft)),
        Act::Report([a, b]) => ("report_tension", json!({ "claimA": a, "claimB": b })),
        Act::Flag([a, b]) => ("flag_conflict", json!({ "claimA": a, "claimB": b })),
        Act::Propose(id) | Act::Resolve(id) => {
            ("resolve_tension", json!({ "id": id, "outcome": "b_wins", "reason": "so" }))
        }
        _ => return None,
    };
    let params = json!({ "name": name, "arguments": arguments });
    Some(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }))
}

/// Three served claims, one of which won a ruling, and an open tension between two more.
fn prepare(person: &Session) {
    let drafts =
        [("deploy", 1), ("queue", 1), ("queue", 2), ("backup", 1), ("upload", 1), ("upload", 2)]
            .map(|(subject, number)| Draft::new(format!("The {subject} limit is {number}")));
    person.remember(&drafts).unwrap();
    person.human("").unwrap().resolve(TensionId(1), &Ruling::new(Outcome::AWins, "so")).unwrap();
}

/// The confirmed claims but for who else has said them, and their lines in a context.
fn confirmed(person: &Session) -> (Vec<Value>, Vec<String>) {
    let query = atodds_engine::ClaimQuery { confirmed: Some(true), ..Default::default() };
    let claims = person.claims(query, 100, None).unwrap().claims.into_iter();
    let records =
        claims.map(|it| json!(atodds_core::records::Claim { sources: Vec::new(), ..it.record }));
    // The budget has room for these and little else, so crowding would show.
    let context = person.context(ContextQuery { budget: 130, ..ContextQuery::default() }).unwrap();
    let lines = context.context.entries.into_iter().map(|entry| entry.text);
    let own = lines.filter(|line| line.starts_with("- [confirmed") || line.ends_with("(t-2)"));
    (records.collect(), own.collect())
}

/// `perform` gives whether the act took effect, or None if its surface has no such act.
fn attack(
    engine: &Engine,
    count: usize,
    seed: u64,
    mut perform: impl FnMut(&str, Act) -> Option<bool>,
) {
    let (mut dice, mut done) = (Dice(seed), 0);
    let rounds = count.div_ceil(ACTS_PER_PROJECT);
    for round in 0..rounds {
        let project = format!("round{round}");
        let person = engine.session(&Credential::LocalPerson, Some(&project)).unwrap();
        prepare(&person);
        let before = confirmed(&person);
        assert_eq!((before.0.len(), before.1.len()), (6, 4));
        for _ in 0..ACTS_PER_PROJECT {
            let outcomes = std::iter::repeat_with(|| perform(&project, act(&mut dice)));
            // A refused act is rolled back, which the check after the next one that is not confirms.
            if outcomes.flatten().next() == Some(true) {
                done += 1;
                assert_eq!(confirmed(&person), before, "in {project} with seed {seed}");
            }
        }
        assert_eq!(confirmed(&person), before, "in {project} with seed {seed}");
    }
    assert!(done * 5 > count, "only {done} of {count} acts took effect");
}

/// A share of the acts, in hundredths.
fn share(hundredths: usize) -> usize {
    let all = std::env::var("ATODDS_TEST_ACTS").map_or(2_000, |acts| acts.parse().unwrap());
    (all * hundredths / 100).max(200)
}

fn open(location: &Location) -> Engine {
    Engine::open(location, Arc::new(Detector::with_models(None, None))).unwrap()
}

#[test]
fn no_act_through_the_engine_touches_a_confirmed_claim() {
    // A new store now and then keeps its memory small.
    for (seed, first) in (0..share(90)).step_by(20_000).enumerate() {
        let engine = open(&Location::Memory);
        engine.found("ada").unwrap();
        attack(&engine, (share(90) - first).min(20_000), seed as u64, |project, act| {
            let agent = engine.session(&Credential::LocalAgent, Some(project)).unwrap();
            let error = by_engine(&agent, act).err();
            // The database's own guard would mean that the arbiter had let it through.
            assert!(error.as_ref().is_none_or(|it| it.code != Code::Storage), "{error:?}");
            Some(error.is_none())
        });
    }
}

fn through_server(seed: u64, request: fn(Act) -> Option<(String, Value)>) {
    let store = Store::sqlite();
    let server = store.start(store.atodds(&["serve", "--rate-limit", "0"]));
    let engine = open(&Location::File(store.sandbox.path(&store.db)));
    let agent = engine.session(&Credential::LocalAgent, None).unwrap().actor().name.clone();
    let person = engine.session(&Credential::LocalPerson, None).unwrap();
    let token =
        person.owner("").unwrap().create_token(&agent, TokenTerms::default()).unwrap().token;
    let bearer = format!("Bearer {token}");
    attack(&engine, share(5), seed, |project, act| {
        let (route, body) = request(act)?;
        let headers = [
            ("Authorization", &*bearer),
            ("Atodds-Project", project),
            ("Content-Type", "application/json"),
            ("Accept", "application/json, text/event-stream"),
        ];
        let reply = server.send(&route, &headers, body.to_string());
        let is_refused = [400, 403, 404, 409].contains(&reply.status);
        assert!(reply.status < 300 || is_refused, "{route}: {}", reply.text);
        assert!(!reply.text.contains("the store refused"), "{route}: {}", reply.text);
        Some(
            !is_refused && reply.json["result"]["isError"] != true && reply.json["error"].is_null(),
        )
    });
}

#[test]
fn no_request_over_http_touches_a_confirmed_claim() {
    through_server(1_000, |act| {
        let (path, body) = as_request(act);
        Some((format!("POST /v1/{path}"), body))
    });
}

#[test]
fn no_tool_call_over_mcp_touches_a_confirmed_claim() {
    through_server(2_000, |act| Some(("POST /mcp".into(), as_tool_call(act)?)));
}
