//! Fills a store in bulk, through `restore`, so that nothing is checked.
//!
//! A generated claim's vector is the sum of the real vectors of its words, which takes no model run for each.

use std::sync::Arc;

use atodds_core::records::{
    ActorKind, By, ClaimId, ClaimStatus, Draft, Impact, Kind, Timestamp, days_before,
};
use atodds_core::vector::cosine;
use atodds_detect::Detector;
use atodds_engine::{Credential, Engine, Location, TokenTerms};
use atodds_models::{Embed, Embedder, Memo, Memoised, ModelFiles, NoProgress, Profile};
use serde_json::{Value, json};

use crate::support::Result;

const PARTS: [&str; 5] = [
    "billing search mail export login ledger catalogue checkout gateway reports warehouse profile chat maps video archive",
    "service worker database cache queue dashboard library client proxy scheduler importer index",
    "deploys logs retries encrypts validates compresses mirrors audits signs samples throttles versions",
    "invoices sessions images orders tokens events backups metrics uploads receipts drafts reviews",
    "nightly hourly weekly eagerly lazily twice locally remotely manually slowly first last",
];

/// Claims take these kinds in turn.
const KINDS: [Kind; 7] = [
    Kind::Fact,
    Kind::Fact,
    Kind::Decision,
    Kind::Preference,
    Kind::Fact,
    Kind::Fact,
    Kind::Constraint,
];

pub fn claim_text(number: usize, denied: bool) -> String {
    // Spreads neighbouring numbers over all the combinations.
    let mut rest = number * 7_919;
    let [team, thing, verb, object, adverb] = PARTS.map(|part| {
        let words: Vec<&str> = part.split(' ').collect();
        let word = words[rest % words.len()];
        rest /= words.len();
        word
    });
    format!(
        "The {team} {thing} {}{verb} {object} {adverb}",
        if denied { "never " } else { "" }
    )
}

pub struct QuickEmbedder {
    real: Memoised<dyn Embed>,
}

impl QuickEmbedder {
    pub fn new(memo: Arc<Memo>) -> Result<Self> {
        Ok(Self {
            real: Memoised(memo, Arc::new(real_embedder()?)),
        })
    }

    fn sum_of_words(&self, text: &str) -> atodds_models::Result<Vec<f32>> {
        let mut sum = vec![0.0_f32; 384];
        for vector in self.real.embed(&Vec::from_iter(text.split(' ').skip(1)))? {
            sum.iter_mut()
                .zip(vector)
                .for_each(|(sum, value)| *sum += value);
        }
        let length = cosine(&sum, &sum).sqrt().max(1e-9);
        Ok(sum.iter().map(|value| value / length).collect())
    }
}

fn is_generated(text: &str) -> bool {
    let is_of_a_part = |word: &str| PARTS.iter().any(|part| part.contains(word));
    text.split(' ')
        .skip(1)
        .all(|word| word == "never" || is_of_a_part(word))
        && text.starts_with("The ")
}

impl Embed for QuickEmbedder {
    fn id(&self) -> String {
        self.real.id()
    }

    fn embed(&self, texts: &[&str]) -> atodds_models::Result<Vec<Vec<f32>>> {
        let embed = |text: &&str| {
            if is_generated(text) {
                self.sum_of_words(text)
            } else {
                Ok(self.real.embed(&[text])?.concat())
            }
        };
        texts.iter().map(embed).collect()
    }

    fn is_english_only(&self) -> bool {
        false
    }

    fn has_word(&self, _: &str) -> bool {
        true
    }
}

/// A tenth of the claims are a person's. Half of the tensions are open, and half are settled.
pub fn export(
    claims: usize,
    tensions: usize,
    claim_text: impl Fn(usize, bool) -> String,
) -> String {
    let now = Timestamp::now();
    let person = By {
        name: "ada".into(),
        kind: ActorKind::Human,
    };
    let agent = By {
        name: "agent".into(),
        kind: ActorKind::Agent,
    };
    let mut lines =
        vec![json!({ "lastIds": { "claims": claims, "tensions": tensions, "events": claims } })];
    for at in 0..claims {
        let id = ClaimId(at as u32 + 1);
        let is_side = at < 2 * tensions;
        let text = if is_side {
            claim_text(at / 2, at % 2 == 1)
        } else {
            claim_text(at, false)
        };
        let by = if is_side || at % 10 == 0 {
            &person
        } else {
            &agent
        };
        let time = days_before(now, (80 * (claims - at) / claims) as u32);
        let draft = Draft {
            kind: Some(KINDS[at % KINDS.len()]),
            ..Draft::new(text)
        };
        let mut claim = draft.to_claim(id, by, by.is_person(), time);
        claim.status = if is_side && at / 2 % 2 == 0 {
            ClaimStatus::Disputed
        } else {
            ClaimStatus::Active
        };
        lines.push(json!({ "claim": claim }));
        lines.push(json!({ "event": {
            "seq": id.0,
            "at": time,
            "by": by,
            "kind": "claim_asserted",
            "claim": id,
            "to": "active",
        } }));
    }
    for at in 0..tensions {
        let time = days_before(now, (80 * (tensions - at) / tensions) as u32);
        lines.push(json!({ "tension": tension_record(at, &person, time) }));
    }
    let end = json!({ "end": { "lines": lines.len() } });
    lines.insert(0, json!({ "format": "atodds-export", "version": 1 }));
    lines.push(end);
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn tension_record(at: usize, person: &By, time: Timestamp) -> Value {
    let is_settled = at % 2 == 1;
    let ruling = json!({
        "outcome": "both_stand",
        "reason": "They are of two regions",
        "resolvedBy": person,
        "resolvedAt": time,
    });
    json!({
        "id": format!("t-{}", at + 1),
        "sides": [ClaimId(2 * at as u32 + 1), ClaimId(2 * at as u32 + 2)],
        "actionableQuestion": "Which is it?",
        "type": "contradictory_guidance",
        "impact": Impact::NAMES[at / 2 % 4],
        "status": if is_settled { "accepted" } else { "open" },
        "rule": "humans_disagree",
        "evidence": { "check": "negation", "score": 1.0 },
        "detectedAt": time,
        "raisedBy": person,
        "proposals": [],
        "resolution": is_settled.then_some(ruling),
        "earlierResolutions": [],
    })
}

pub fn real_embedder() -> Result<Embedder> {
    let model = Profile::English.embedder().ok_or("there is no embedder")?;
    Ok(Embedder::load(model, &ModelFiles::from_env(), &NoProgress)?)
}

/// Returns an owner's token.
pub fn seed(location: &Location, claims: usize, tensions: usize) -> Result<String> {
    let embedder = Arc::new(QuickEmbedder::new(Arc::default())?);
    Ok(load(location, embedder, &export(claims, tensions, claim_text))?.1)
}

/// Restores an export into the default project. Returns the engine and an owner's token.
pub fn load(
    location: &Location,
    embedder: Arc<dyn Embed>,
    export: &str,
) -> Result<(Engine, String)> {
    let engine = Engine::open(
        location,
        Arc::new(Detector::with_models(Some(embedder), None)),
    )?;
    engine.create_owner("ada")?;
    let session = engine.session(&Credential::LocalPerson, None)?;
    let owner = session.owner("seed")?;
    owner.restore(&mut export.as_bytes())?;
    owner.change_setting("auditDays", None::<u32>)?;
    session.recall("Gives each claim its vector", 1, None)?;
    let token = owner.create_token("ada", TokenTerms::default())?.token;
    Ok((engine, token))
}

/// Makes projects `p1`, `p2` and so on, each from its own random part of the default project's `pool`
/// of claims. Their sizes run from a fifth of `mean` to 1.8 times it.
pub fn deal_projects(url: &str, count: usize, pool: usize, mean: usize) -> Result<()> {
    let execute = |sql: &str| atodds_testing::execute(url, sql);
    execute(&format!(
        "CREATE TABLE atodds.dealt AS SELECT copy, pick
         FROM generate_series(1, {count}) AS copy, generate_series(1::bigint, {pool}) AS pick
         WHERE (hashint8(pick * {count} + copy) & 65535) / 65536.0 < {mean} * (0.2 + 1.6 * copy / {count}) / {pool};
         ANALYZE"
    ))?;
    for (table, claim_column) in [
        ("projects", None),
        ("vector_indexes", None),
        ("claims", Some("id")),
        ("events", Some("claim")),
        ("terms", Some("claim")),
        ("vectors", Some("claim")),
    ] {
        let columns = execute(&format!(
            "SELECT column_name FROM information_schema.columns
             WHERE table_schema = 'atodds' AND table_name = '{table}' ORDER BY ordinal_position"
        ))?;
        // Each project's indexes get versions of their own, so a server's memory of one is no use for another.
        let value = |column: &String| match (table, column.as_str()) {
            (_, "project") => "'p' || copy".to_owned(),
            (_, "words_version") | ("vector_indexes", "id") => "copy".to_owned(),
            _ => column.clone(),
        };
        let joined = match claim_column {
            Some(column) => format!("JOIN atodds.dealt ON pick = {column}"),
            None => format!("CROSS JOIN generate_series(1, {count}) AS copy"),
        };
        execute(&format!(
            "SET session_replication_role = replica; SET synchronous_commit = off; SET work_mem = '1GB';
             INSERT INTO atodds.{table} SELECT {} FROM atodds.{table} {joined}
             WHERE project = 'default' ORDER BY copy",
            columns.iter().map(value).collect::<Vec<_>>().join(", ")
        ))?;
    }
    execute(
        "INSERT INTO atodds.tallies SELECT 'p' || copy, 'active', count(*) FROM atodds.dealt GROUP BY copy",
    )?;
    Ok(())
}
