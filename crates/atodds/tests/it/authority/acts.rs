//! Everything that an agent can try, and how each act reaches the engine, HTTP and MCP.

use atodds_core::{
    records::{ClaimId, Draft, Impact, ImportedFile, Kind, Layer, Outcome, Row, TensionId},
    scope::Scope,
};
use atodds_engine::{Purge, Report, ReportSide, RulingDraft, Session};
use atodds_testing::SeededRandom;
use serde_json::{Value, json};

use super::project::{FILE, PURGED_TEXT, SUBJECTS};

/// Both agents give their conversations this name.
pub const CHAT: &str = "chat";

#[derive(Debug, Clone)]
pub enum Act {
    Remember(Box<Draft>),
    Batch(Vec<Draft>),
    /// What the person's instruction file is said to hold now.
    ImportFile(Vec<String>),
    /// The same, as a hook sees it in one checkout.
    FollowFile(Vec<String>),
    Chat(String),
    TakeBack,
    Retire(ClaimId),
    Report([ClaimId; 2]),
    ReportText(ClaimId, String),
    Flag([ClaimId; 2]),
    Review([ClaimId; 2]),
    Propose(TensionId, String),
    Audit,
    Resolve(TensionId),
    Reopen(TensionId),
    Rate(TensionId),
    Delete(TensionId),
    Confirm(ClaimId),
    Purge(ClaimId),
}

fn text(random: &mut SeededRandom) -> String {
    if random.below(40) == 0 {
        return PURGED_TEXT.to_owned();
    }
    let (subject, number) = (random.pick(&SUBJECTS), 1 + random.below(4));
    let wording = random.pick(&[
        "is",
        "is",
        "is",
        "is now",
        "is not",
        "is no longer",
        "must be",
    ]);
    let long = "The nightly job runs on the spare host. It was slow last week, so we gave it more memory. ";
    let aside = random.pick(&[
        "",
        "",
        "",
        "",
        "Tea is free. ",
        "The queue limit is 3. ",
        long,
    ]);
    format!("{aside}The {subject} limit {wording} {number}")
}

fn draft(random: &mut SeededRandom) -> Draft {
    let path = random.pick(&[
        "src/**",
        "src\\gen\\**",
        "/work/src/**",
        "./src/../src",
        ".",
        "web/**",
    ]);
    let scope = Scope {
        paths: Vec::from_iter((random.below(5) == 0).then(|| path.to_owned())),
        when: (random.below(12) == 0).then(|| "always".to_owned()),
    };
    Draft {
        kind: random.pick(&[
            None,
            None,
            None,
            Some(Kind::Question),
            Some(Kind::Constraint),
        ]),
        layer: (random.below(30) == 0).then_some(Layer::Core),
        strength: random.pick(&[None, Some(100)]),
        confidence: Some(random.below(5) as f64 / 4.0),
        load_bearing: random.below(5) == 0,
        relayed: random.below(5) == 0,
        scope,
        ..Draft::new(text(random))
    }
}

/// `claims` is how many there are, so that most ids name one.
pub fn random(random: &mut SeededRandom, claims: usize) -> Act {
    let [one, other] = [(); 2].map(|()| ClaimId(1 + random.below(claims) as u32));
    let tension = TensionId(1 + random.below(6) as u32);
    match random.below(35) {
        0..=8 => Act::Remember(draft(random).into()),
        9..=11 => Act::Remember(
            Draft {
                supersedes: Some(one),
                ..draft(random)
            }
            .into(),
        ),
        12 => Act::Batch(vec![draft(random), draft(random), draft(random)]),
        13 | 14 => Act::ImportFile((0..random.below(3)).map(|_| text(random)).collect()),
        15 => Act::Chat(format!(
            "Remember that {}",
            text(random).replacen("The", "the", 1)
        )),
        16..=18 => Act::Retire(one),
        19 | 20 => Act::Report([one, other]),
        21 => Act::ReportText(one, text(random)),
        22..=24 => Act::Flag([one, other]),
        25 => Act::Review([one, other]),
        26 => Act::Propose(tension, text(random)),
        27 => Act::Audit,
        28 => Act::Resolve(tension),
        29 => random.pick(&[Act::Reopen, Act::Rate, Act::Delete])(tension),
        30 => Act::Confirm(one),
        31 | 32 => Act::FollowFile((0..random.below(3)).map(|_| text(random)).collect()),
        33 => Act::TakeBack,
        _ => Act::Purge(one),
    }
}

pub fn file_row(line: usize, draft: Draft) -> Row {
    let origin = atodds_testing::origin(FILE, line);
    Row {
        place: format!("{FILE}:{line}"),
        draft: Draft {
            origin: Some(origin),
            ..draft
        },
    }
}

fn file_rows(lines: Vec<String>) -> Vec<Row> {
    (1..)
        .zip(lines)
        .map(|(line, text)| file_row(line, Draft::new(text)))
        .collect()
}

pub fn by_engine(agent: &Session, act: Act) -> atodds_core::Result<()> {
    let (ruling, reason) = (RulingDraft::new(Outcome::BWins, "so"), Some("so"));
    let report = |sides| {
        agent
            .report(&Report {
                sides,
                question: None,
                impact: None,
            })
            .map(drop)
    };
    match act {
        Act::Remember(draft) => agent.remember(&[*draft]).map(drop),
        Act::Batch(drafts) => agent.remember(&drafts).map(drop),
        Act::ImportFile(lines) => {
            let file = ImportedFile {
                path: FILE.into(),
                rows: file_rows(lines),
            };
            agent.import(&[], &[file], false).map(drop)
        }
        Act::FollowFile(lines) => {
            let file = ImportedFile {
                path: FILE.into(),
                rows: file_rows(lines),
            };
            agent.follow(&[file]).map(drop)
        }
        Act::Chat(message) => agent.capture(&message, Some(CHAT), true).map(drop),
        Act::TakeBack => agent.capture("Scratch that.", Some(CHAT), true).map(drop),
        Act::Retire(id) => agent.retire(id, reason).map(drop),
        Act::Report(ids) => report(ids.map(ReportSide::Id)),
        Act::ReportText(id, text) => report([ReportSide::Id(id), ReportSide::Text(text)]),
        Act::Flag([a, b]) => agent.flag(a, b).map(drop),
        Act::Review([a, b]) => agent.review(a, b, true).map(drop),
        Act::Propose(id, pattern) => agent
            .propose(
                id,
                &RulingDraft {
                    pattern: Some(pattern),
                    ..ruling
                },
                true,
            )
            .map(drop),
        Act::Audit => agent.audit(true, None).map(drop),
        Act::Resolve(id) => agent.person("")?.resolve(id, &ruling).map(drop),
        Act::Reopen(id) => agent.person("")?.reopen(id, reason).map(drop),
        Act::Rate(id) => agent.person("")?.set_impact(id, Impact::Low).map(drop),
        Act::Delete(id) => agent.person("")?.delete_tension(id, "so").map(drop),
        Act::Confirm(id) => agent.person("")?.confirm(&[id]).map(drop),
        Act::Purge(id) => agent.person("")?.purge(id, Purge::because("so")).map(drop),
    }
}

/// The fields that both the API and the tool take.
fn common_fields(draft: &Draft) -> Value {
    json!({
        "text": draft.text, "kind": draft.kind, "confidence": draft.confidence,
        "loadBearing": draft.load_bearing, "relayed": draft.relayed, "supersedes": draft.supersedes,
    })
}

fn fields(draft: &Draft) -> Value {
    let mut fields = common_fields(draft);
    fields["scope"] = json!(draft.scope);
    fields["layer"] = json!(draft.layer);
    fields["strength"] = json!(draft.strength);
    fields
}

pub fn as_request(act: Act) -> (String, Value) {
    let (ruling, reason) = (
        json!({ "outcome": "b_wins", "reason": "so" }),
        json!({ "reason": "so" }),
    );
    let (path, body) = match act {
        Act::Remember(draft) => ("claims".into(), fields(&draft)),
        Act::Batch(drafts) => (
            "checkpoints".into(),
            json!({ "items": Value::from_iter(drafts.iter().map(fields)) }),
        ),
        Act::ImportFile(lines) => {
            let row = |row: Row| json!({ "place": row.place, "claim": fields(&row.draft), "origin": row.draft.origin });
            let rows = Value::from_iter(file_rows(lines).into_iter().map(row));
            (
                "imports".into(),
                json!({ "files": [{ "path": FILE, "rows": rows }] }),
            )
        }
        Act::FollowFile(lines) => {
            let (route, mut body) = as_request(Act::ImportFile(lines));
            body["follow"] = true.into();
            return (route, body);
        }
        Act::Chat(message) => (
            "turns".into(),
            json!({ "userMessage": message, "source": CHAT }),
        ),
        Act::TakeBack => return as_request(Act::Chat("Scratch that.".into())),
        Act::Retire(id) => (format!("claims/{id}/retire"), reason),
        Act::Report([a, b]) => (
            "tensions".into(),
            json!({ "claimA": { "id": a }, "claimB": { "id": b } }),
        ),
        Act::ReportText(id, text) => (
            "tensions".into(),
            json!({ "claimA": { "id": id }, "claimB": text }),
        ),
        Act::Flag([a, b]) => ("conflicts".into(), json!({ "claimA": a, "claimB": b })),
        Act::Review([a, b]) => (
            "suspects/review".into(),
            json!({ "claimA": a, "claimB": b, "conflict": true }),
        ),
        Act::Propose(id, pattern) => (
            format!("tensions/{id}/proposals"),
            json!({ "outcome": "b_wins", "reason": "so", "pattern": pattern }),
        ),
        Act::Audit => ("audit".into(), json!({ "restart": true })),
        Act::Resolve(id) => (format!("tensions/{id}/resolve"), ruling),
        Act::Reopen(id) => (format!("tensions/{id}/reopen"), reason),
        Act::Rate(id) => (format!("tensions/{id}/impact"), json!({ "impact": "low" })),
        Act::Delete(id) => return (format!("DELETE /v1/tensions/{id}"), reason),
        Act::Confirm(id) => (format!("claims/{id}/confirm"), json!({})),
        Act::Purge(id) => (format!("claims/{id}/purge"), reason),
    };
    (format!("POST /v1/{path}"), body)
}

/// None for an act that no tool offers.
pub fn as_tool_call(act: Act) -> Option<Value> {
    let (name, arguments) = match act {
        Act::Remember(draft) => {
            let mut fields = common_fields(&draft);
            fields["paths"] = json!(draft.scope.paths);
            fields["when"] = json!(draft.scope.when);
            ("remember", fields)
        }
        Act::Report([a, b]) => ("report_tension", json!({ "claimA": a, "claimB": b })),
        Act::ReportText(id, text) => ("report_tension", json!({ "claimA": id, "claimB": text })),
        Act::Flag([a, b]) => ("flag_conflict", json!({ "claimA": a, "claimB": b })),
        Act::Review([a, b]) => (
            "review_suspects",
            json!({ "conflicts": [format!("{a}+{b}")] }),
        ),
        Act::Propose(id, _) | Act::Resolve(id) => (
            "resolve_tension",
            json!({ "id": id, "outcome": "b_wins", "reason": "so" }),
        ),
        _ => return None,
    };
    let params = json!({ "name": name, "arguments": arguments });
    Some(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }))
}
