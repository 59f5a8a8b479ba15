//! The list of tools, and what each takes. A struct's doc comments are what the model reads.

use std::sync::LazyLock;

use atodds_api::StatusFilter;
use atodds_core::{
    named_enum,
    records::{ClaimId, Impact, Kind, Outcome, TensionId},
};
use rmcp::model::{Tool, ToolAnnotations};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::personal;

/// Get what the team holds true, as a block of text: every unresolved contradiction, then standing
/// rules and relevant memory. Call it before starting a task, and again when the task changes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetContext {
    /// What you are about to do, in a sentence.
    pub task: Option<String>,
    /// Tokens for claims, 2000 by default. Contradictions come on top.
    pub budget: Option<usize>,
    /// A file or folder that you are working in. Claims scoped elsewhere are left out.
    pub path: Option<String>,
}

/// Search the team's claims by meaning and by words. Call it for a specific fact that the context
/// lacks. Only a result whose status is `active` is guidance, unless it has expired; the others are disputed or overruled.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recall {
    pub query: String,
    /// 10 by default.
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Claim {
    /// One standing statement that makes sense without this conversation.
    pub text: String,
    /// `fact` by default.
    pub kind: Option<Kind>,
    /// True if these are the user's own words.
    pub relayed: Option<bool>,
    /// From 0 to 1, and 0.5 by default.
    pub confidence: Option<f64>,
    /// True if other work rests on it.
    pub load_bearing: Option<bool>,
    /// Where you learned it: a file and line, or a URL.
    pub source: Option<String>,
    pub tags: Option<Vec<String>>,
    /// Globs of the files that it applies to, if not to all.
    pub paths: Option<Vec<String>>,
    /// The condition under which it applies, if not always.
    pub when: Option<String>,
    /// The id of an agent's earlier note that this one replaces.
    pub supersedes: Option<ClaimId>,
    /// The last day on which it holds, such as 2027-03-01, if it is temporary.
    pub expires_at: Option<String>,
    /// The day on which it was true, if that was before today.
    pub observed_at: Option<String>,
}

const REMEMBER: &str = "Save one lasting rule, decision, preference or fact. Call it when the user states one, or when you \
    establish something that later sessions need. Do not save secrets, guesses or steps of the current task. It is checked \
    first: if `outcome` is `disputed`, ask the user the tension's `actionableQuestion`; if it is `held`, an existing claim \
    stands, and you should follow that one. The check misses some conflicts, so read each claim in `related`: if one cannot \
    be true together with yours, call `flag_conflict` with the two ids.";
const CHECK: &str = "See what a statement would conflict with, and save nothing. Call it before acting on an assumption or \
    a plan that may go against what the team has decided. Read the claims in `related` too, since the check misses some conflicts.";

/// See what is waiting for people: open tensions, stale claims, unanswered questions, challenges and
/// proposals. Call it when the user asks what is unresolved.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Status {}

/// Get the history of a claim or a tension: who said it, what it conflicted with, and the rulings
/// with their reasons. Call it before questioning a rule, or when the user asks why.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Why {
    /// Such as c-1 or t-1.
    pub id: String,
}

/// List tensions, most severe first, each with both claims and its question. Call it when a context
/// says that some did not fit, or to look through past rulings.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListTensions {
    /// `open` by default.
    pub status: Option<StatusFilter>,
    /// 10 by default.
    pub limit: Option<usize>,
    /// `nextCursor` of the page before.
    pub cursor: Option<String>,
}

/// Record that two statements cannot both hold, so that a person is asked. Call it when you see a
/// conflict that atodds has not raised. It cannot displace a person's claim.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReportTension {
    /// A claim's id, or a statement.
    pub claim_a: String,
    /// A claim's id, or a statement.
    pub claim_b: String,
    /// A question that a person can answer in one sentence.
    pub actionable_question: Option<String>,
    /// How much harm an agent might do while it is open.
    pub impact: Option<Impact>,
}

/// Say that two saved claims cannot both be true, such as one that you just saved and one of its
/// `related`. Different subjects, scopes or times, added detail and stated exceptions are no conflict.
/// The newer of two agents' notes then replaces the older, and a person's claim always stands.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FlagConflict {
    /// A claim's id, such as c-1.
    pub claim_a: ClaimId,
    /// The other claim's id.
    pub claim_b: ClaimId,
}

const TAKE_PERSONAL: [&str; 8] = [
    "remember",
    "check",
    "status",
    "why",
    "list_tensions",
    "report_tension",
    "flag_conflict",
    "resolve_tension",
];

/// Gives a field one plain type, since some hosts take no unions, references or formats.
fn flat_field(field: &Value) -> Value {
    let mut flat = json!({ "type": field["type"].get(0).unwrap_or(&field["type"]) });
    for key in ["description", "items", "enum"] {
        if let Some(value) = field.get(key) {
            flat[key] = match value.as_str() {
                Some(text) => Value::from(text.replace('\n', " ")),
                None => value.clone(),
            };
        }
    }
    if let Some(names) = flat.get_mut("enum").and_then(Value::as_array_mut) {
        names.retain(Value::is_string);
    }
    flat
}

fn tool<T: JsonSchema>(
    name: &'static str,
    title: &str,
    about: Option<&str>,
    annotations: ToolAnnotations,
) -> Tool {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generated = Value::from(settings.into_generator().into_root_schema_for::<T>());
    let fields = generated["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, field)| (name.clone(), flat_field(field)));
    let mut schema = serde_json::Map::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), fields.collect()),
    ]);
    if TAKE_PERSONAL.contains(&name) {
        let about = "True for the user's own store, which holds what is about them alone and no teammate sees.";
        schema["properties"][personal::ARGUMENT] =
            json!({ "type": "boolean", "description": about });
    }
    if let Some(required) = generated.get("required") {
        schema.insert("required".into(), required.clone());
    }
    let about = about
        .or(generated["description"].as_str())
        .unwrap_or_default()
        .replace('\n', " ");
    Tool::new(name, about, schema)
        .with_title(title)
        .with_annotations(annotations.open_world(false))
}

pub static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let reads = || ToolAnnotations::new().read_only(true);
    let writes = |may_end_a_claim| {
        ToolAnnotations::new()
            .read_only(false)
            .destructive(may_end_a_claim)
            .idempotent(false)
    };
    vec![
        tool::<GetContext>("context", "Get the team's context", None, reads()),
        tool::<Recall>("recall", "Search claims", None, reads()),
        tool::<Claim>("remember", "Remember a claim", Some(REMEMBER), writes(true)),
        tool::<Claim>("check", "Check a claim", Some(CHECK), reads()),
        tool::<Status>("status", "See what needs a person", None, reads()),
        tool::<Why>("why", "Explain a claim or tension", None, reads()),
        tool::<ListTensions>("list_tensions", "List tensions", None, reads()),
        tool::<ReportTension>(
            "report_tension",
            "Report a tension",
            None,
            writes(false).idempotent(true),
        ),
        tool::<FlagConflict>(
            "flag_conflict",
            "Flag a conflict",
            None,
            writes(true).idempotent(true),
        ),
        tool::<Resolve>(
            "resolve_tension",
            "Have a person settle a tension",
            None,
            writes(true),
        ),
        tool::<Review>(
            "review_suspects",
            "Review doubtful pairs",
            None,
            writes(false),
        ),
        tool::<GetPacket>("get_packet", "Get text to review", None, reads()),
        tool::<AnswerPacket>(
            "answer_packet",
            "Hand in a review",
            None,
            writes(false).idempotent(true),
        ),
    ]
});

/// Have a person settle a tension. Call it when the user is ready to answer its question, or has
/// answered in the chat. Where it can, the host asks the user in a dialog, and their answer settles
/// it. Otherwise your outcome and reason are saved as a proposal, and you get the command or link
/// with which the user confirms it. You cannot settle a tension yourself.
#[derive(Serialize, Deserialize, JsonSchema, Clone)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Resolve {
    /// Such as t-1.
    pub id: TensionId,
    /// What the user said, if they did. A is the older claim. `a_precedes` keeps both, with A first.
    pub outcome: Option<Outcome>,
    /// Why, in the user's words. Needed with `outcome`.
    pub reason: Option<String>,
    /// A lesson to keep for similar cases.
    pub pattern: Option<String>,
    /// The new claim, for the outcome `merged`.
    pub text: Option<String>,
}

named_enum!(
    #[derive(Default)]
    pub enum Source {
        #[default]
        Store,
        Scan,
    }
);

/// Judge the pairs that atodds's own small model could not decide. Call it with no verdicts to get
/// pairs, then again with their ids sorted into `conflicts` and `compatible`; each call returns the
/// next pairs. Call it when a receipt lists suspects; `get_packet` is for a whole review. A
/// conflict is put to a person, and overrides no one.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Review {
    /// `store` for saved claims, which is the default, or `scan` for files such as AGENTS.md.
    pub source: Option<Source>,
    /// Ids of the pairs that cannot both hold.
    pub conflicts: Option<Vec<String>>,
    /// Ids of the pairs that can both hold.
    pub compatible: Option<Vec<String>>,
    /// How many pairs to return, 10 by default.
    pub limit: Option<usize>,
}

named_enum!(
    #[derive(Default)]
    pub enum Reviewed {
        #[default]
        Files,
        Store,
    }
);

/// Get the next packet of instruction files, or of saved claims, to read for conflicts. Call it when
/// the user asks you to review their instructions (AGENTS.md, CLAUDE.md, rules, skills) or the team's
/// memory. The packet says what to look for. Read all its parts, then call `answer_packet`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetPacket {
    /// `files` for instruction files, which is the default, or `store` for saved claims.
    pub source: Option<Reviewed>,
    /// For a later part: the packet's id.
    pub id: Option<String>,
    /// For a later part: its number.
    pub part: Option<usize>,
}

/// Hand in the conflicts that you found in a packet from `get_packet`, even if there are none. Each
/// quote is checked against the packet. A conflict is shown to a person, and overrides no one.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AnswerPacket {
    /// The packet's id.
    pub id: String,
    /// The JSON that the packet asks for, written as a string, such as {"conflicts": []}.
    #[schemars(with = "String")]
    pub reply: Value,
}

/// Names the tools that change nothing, which a host can run without asking.
pub fn read_only() -> impl Iterator<Item = &'static str> {
    let only_reads = |tool: &&Tool| {
        tool.annotations
            .as_ref()
            .is_some_and(|hints| hints.read_only_hint == Some(true))
    };
    ALL.iter().filter(only_reads).map(|tool| tool.name.as_ref())
}
