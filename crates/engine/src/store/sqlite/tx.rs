//! The SQL. `?1` is the project wherever a statement has one.

use std::{cell::Cell, collections::HashMap, sync::MutexGuard, time::Duration};

use atodds_core::{
    records::{
        Actor, ActorKind, Claim, ClaimId, ClaimStatus, Event, Pair, Settings, Suspect, Tension,
        TensionId, TensionStatus, Timestamp, Usage,
    },
    text::{normalise, terms},
};
use rusqlite::{Params, Row, params};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use super::{BUSY_TIMEOUT, Open, vectors};
use crate::{
    Error, Result, TokenInfo,
    store::{Access, Counters, EventFilter, Posting, Tx},
};

const UPKEEP_TIMEOUT: Duration = Duration::from_millis(50);

pub struct SqliteTx<'a> {
    open: MutexGuard<'a, Open>,
    project: String,
    has_actor: bool,
    first_new_vector: Cell<Option<i64>>,
}

impl<'a> SqliteTx<'a> {
    pub(super) fn begin(open: MutexGuard<'a, Open>, project: &str, access: Access) -> Result<Self> {
        let (begin, timeout) = match access {
            Access::Read => ("BEGIN", BUSY_TIMEOUT),
            Access::Write { .. } => ("BEGIN IMMEDIATE", BUSY_TIMEOUT),
            Access::Upkeep => ("BEGIN IMMEDIATE", UPKEEP_TIMEOUT),
        };
        open.connection.busy_timeout(timeout)?;
        open.connection.execute_batch(begin)?;
        let has_actor = matches!(access, Access::Write { .. });
        let tx = Self {
            open,
            project: project.to_owned(),
            has_actor,
            first_new_vector: Cell::new(None),
        };
        if let Access::Write { actor } = access {
            tx.run("INSERT INTO acting VALUES (?1)", [actor])?;
        }
        Ok(tx)
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.open.connection.prepare_cached(sql)?.execute(params)?)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.open.connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    fn records<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.all(sql, params, |row| from_json(row, 0))
    }

    fn ids(&self, sql: &str, params: impl Params) -> Result<Vec<ClaimId>> {
        self.all(sql, params, |row| Ok(ClaimId(row.get(0)?)))
    }

    fn count(&self, table: &str, status: &str) -> Result<usize> {
        let sql = format!("SELECT count(*) FROM {table} WHERE project = ?1 AND status = ?2");
        Ok(self
            .all(&sql, [&self.project, status], |row| Ok(row.get::<_, u32>(0)? as usize))?
            .iter()
            .sum())
    }

    fn claims_where(&self, condition: &str, params: impl Params) -> Result<Vec<Claim>> {
        let sql = format!(
            "SELECT record, sources, uses, last_used_at FROM claims WHERE project = ?1 AND {condition} ORDER BY id"
        );
        self.all(&sql, params, |row| {
            let last_at =
                row.get::<_, Option<i64>>(3)?.and_then(|it| Timestamp::from_millisecond(it).ok());
            Ok(Claim {
                sources: from_json(row, 1)?,
                usage: Usage { count: row.get(2)?, last_at },
                ..from_json(row, 0)?
            })
        })
    }

    fn index_words(&self, claim: &Claim) -> Result<()> {
        let texts = claim.tags.iter().chain([&claim.text]).filter(|_| !claim.purged);
        let all_terms: Vec<String> = texts.flat_map(|text| terms(text)).collect();
        let mut counted: HashMap<&str, u32> = HashMap::new();
        all_terms.iter().for_each(|term| *counted.entry(term).or_default() += 1);
        for (term, occurrences) in counted {
            let values =
                params![self.project, term, claim.id.0, occurrences, all_terms.len() as u32];
            self.run("INSERT OR REPLACE INTO terms VALUES (?1, ?2, ?3, ?4, ?5)", values)?;
        }
        Ok(())
    }

    fn tensions_where(&self, condition: &str, params: impl Params) -> Result<Vec<Tension>> {
        self.records(
            &format!("SELECT record FROM tensions WHERE project = ?1 AND {condition} ORDER BY id"),
            params,
        )
    }

    fn actors_where(&self, condition: &str, params: impl Params) -> Result<Vec<Actor>> {
        let record = "json_object('name', name, 'kind', kind, 'role', role, 'operator', operator)";
        self.records(
            &format!("SELECT {record} FROM actors WHERE {condition} ORDER BY name"),
            params,
        )
    }
}

impl Drop for SqliteTx<'_> {
    fn drop(&mut self) {
        if !self.open.connection.is_autocommit() {
            let _ = self.open.connection.execute_batch("ROLLBACK");
        }
        if let Some(seq) = self.first_new_vector.get() {
            self.open.vectors.borrow_mut().forget_from(seq);
        }
    }
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::storage)
}

fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    let json = row.get_ref(column)?.as_bytes().map_err(Error::storage)?;
    serde_json::from_slice(json).map_err(|error| {
        Error::storage(format!("the store holds a damaged record: {error}"))
            .hint("restore a backup, or an export into a new store")
    })
}

/// Without the parts that have columns of their own.
fn claim_record(claim: &Claim) -> Result<String> {
    to_json(&Claim { sources: Vec::new(), usage: Usage::default(), ..claim.clone() })
}

fn fingerprint(text: &str) -> Vec<u8> {
    Sha256::digest(normalise(text))[..16].to_vec()
}

impl Tx for SqliteTx<'_> {
    fn commit(self: Box<Self>) -> Result<()> {
        if self.has_actor {
            self.run("DELETE FROM acting", [])?;
        }
        self.open.connection.execute_batch("COMMIT")?;
        self.first_new_vector.set(None);
        Ok(())
    }

    fn actors(&self) -> Result<Vec<Actor>> {
        self.actors_where("true", [])
    }

    fn actor(&self, name: &str) -> Result<Option<Actor>> {
        Ok(self.actors_where("name = ?1", [name])?.pop())
    }

    fn local_actor(&self, kind: ActorKind) -> Result<Option<Actor>> {
        Ok(self.actors_where("local AND kind = ?1", [kind.as_str()])?.pop())
    }

    fn add_actor(&self, actor: &Actor, local: bool) -> Result<()> {
        let values =
            params![actor.name, actor.kind.as_str(), actor.role.as_str(), actor.operator, local];
        self.run("INSERT INTO actors VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }

    fn tokens(&self) -> Result<Vec<TokenInfo>> {
        self.records("SELECT record FROM tokens ORDER BY rowid", [])
    }

    fn token(&self, hash: &str) -> Result<Option<TokenInfo>> {
        Ok(self.records("SELECT record FROM tokens WHERE hash = ?", [hash])?.pop())
    }

    fn add_token(&self, token: &TokenInfo, hash: &str) -> Result<()> {
        self.run("INSERT INTO tokens VALUES (?, ?, ?)", params![token.id, hash, to_json(token)?])
            .map(drop)
    }

    fn revoke_token(&self, id: &str) -> Result<()> {
        self.run(
            "UPDATE tokens SET record = json_set(record, '$.revoked', json('true')) WHERE id = ?",
            [id],
        )
        .map(drop)
    }

    fn counters(&self) -> Result<Counters> {
        let sql = "SELECT last_claim, last_tension, last_event FROM projects WHERE key = ?1";
        let read = |row: &Row| {
            Ok(Counters { claims: row.get(0)?, tensions: row.get(1)?, events: row.get(2)? })
        };
        Ok(self.all(sql, [&self.project], read)?.pop().unwrap_or_default())
    }

    fn save_counters(&self, counters: Counters) -> Result<()> {
        let sql = "INSERT INTO projects (key, last_claim, last_tension, last_event) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET last_claim = ?2, last_tension = ?3, last_event = ?4";
        self.run(sql, params![self.project, counters.claims, counters.tensions, counters.events])
            .map(drop)
    }

    fn settings(&self) -> Result<Settings> {
        Ok(self
            .records("SELECT settings FROM projects WHERE key = ?1", [&self.project])?
            .pop()
            .unwrap_or_default())
    }

    fn save_settings(&self, settings: &Settings) -> Result<()> {
        let sql = "INSERT INTO projects (key, settings) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET settings = ?2";
        self.run(sql, [&self.project, &to_json(settings)?]).map(drop)
    }

    fn find_claim(&self, id: ClaimId) -> Result<Option<Claim>> {
        Ok(self.claims_where("id = ?2", params![self.project, id.0])?.pop())
    }

    fn claims(&self, status: Option<ClaimStatus>) -> Result<Vec<Claim>> {
        match status {
            Some(status) => self.claims_where("status = ?2", [&self.project, status.as_str()]),
            None => self.claims_where("true", [&self.project]),
        }
    }

    fn claims_saying(&self, text: &str) -> Result<Vec<Claim>> {
        self.claims_where("fingerprint = ?2", params![self.project, fingerprint(text)])
    }

    fn count_claims(&self, status: ClaimStatus) -> Result<usize> {
        self.count("claims", status.as_str())
    }

    fn add_claim(&self, claim: &Claim) -> Result<()> {
        self.run(
            "INSERT INTO claims VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
            params![
                self.project,
                claim.id.0,
                claim.status.as_str(),
                claim.is_confirmed(),
                (!claim.purged).then(|| fingerprint(&claim.text)),
                claim_record(claim)?,
                to_json(&claim.sources)?,
                claim.usage.count,
                claim.usage.last_at.map(Timestamp::as_millisecond),
            ],
        )?;
        self.index_words(claim)
    }

    fn update_claim(&self, claim: &Claim) -> Result<()> {
        let key = params![self.project, claim.id.0];
        if claim.purged {
            self.run("DELETE FROM terms WHERE project = ?1 AND claim = ?2", key)?;
            self.run("DELETE FROM vectors WHERE project = ?1 AND claim = ?2", key)?;
        } else if self.claim(claim.id)?.tags != claim.tags {
            self.index_words(claim)?;
        }
        let sql = "UPDATE claims SET status = ?3, confirmed = ?4, record = ?5, sources = ?6,
                   fingerprint = iif(?7, NULL, fingerprint) WHERE project = ?1 AND id = ?2";
        let (record, sources) = (claim_record(claim)?, to_json(&claim.sources)?);
        let values = params![
            self.project,
            claim.id.0,
            claim.status.as_str(),
            claim.is_confirmed(),
            record,
            sources,
            claim.purged
        ];
        self.run(sql, values).map(drop)
    }

    fn record_use(&self, claim: ClaimId, now: Timestamp) -> Result<()> {
        let sql = "UPDATE claims SET uses = min(uses + 1, 1000000000), last_used_at = ?3 WHERE project = ?1 AND id = ?2";
        self.run(sql, params![self.project, claim.0, now.as_millisecond()]).map(drop)
    }

    fn unchecked(&self) -> Result<Vec<ClaimId>> {
        self.ids("SELECT claim FROM unchecked WHERE project = ?1 ORDER BY claim", [&self.project])
    }

    fn set_unchecked(&self, claim: ClaimId, unchecked: bool) -> Result<()> {
        let sql = match unchecked {
            true => "INSERT OR IGNORE INTO unchecked VALUES (?1, ?2)",
            false => "DELETE FROM unchecked WHERE project = ?1 AND claim = ?2",
        };
        self.run(sql, params![self.project, claim.0]).map(drop)
    }

    fn postings(&self, term: &str, limit: usize) -> Result<Vec<Posting>> {
        let sql = "SELECT claim, occurrences, length FROM terms WHERE project = ?1 AND term = ?2 ORDER BY claim DESC LIMIT ?3";
        let read = |row: &Row| {
            Ok(Posting {
                claim: ClaimId(row.get(0)?),
                occurrences: row.get(1)?,
                length: row.get(2)?,
            })
        };
        self.all(sql, params![self.project, term, limit as i64], read)
    }

    fn vectors(&self, model: &str, claim: ClaimId) -> Result<Vec<Vec<f32>>> {
        let sql = "SELECT vector FROM vectors WHERE project = ?1 AND model = ?2 AND claim = ?3 ORDER BY passage";
        self.all(sql, params![self.project, model, claim.0], |row| {
            Ok(vectors::from_bytes(&row.get::<_, Vec<u8>>(0)?))
        })
    }

    fn add_vectors(&self, model: &str, claim: ClaimId, passages: &[Vec<f32>]) -> Result<()> {
        // The claim may have been purged while its vectors were being worked out.
        let sql = "INSERT OR IGNORE INTO vectors (project, model, claim, passage, vector)
                   SELECT ?1, ?2, ?3, ?4, ?5 FROM claims WHERE project = ?1 AND id = ?3 AND fingerprint IS NOT NULL";
        for (passage, vector) in (0_u32..).zip(passages) {
            let added = self.run(
                sql,
                params![self.project, model, claim.0, passage, vectors::to_bytes(vector)],
            )?;
            if added > 0 && self.first_new_vector.get().is_none() {
                self.first_new_vector.set(Some(self.open.connection.last_insert_rowid()));
            }
        }
        Ok(())
    }

    fn claims_without_vectors(&self, model: &str) -> Result<Vec<ClaimId>> {
        let sql = "SELECT id FROM claims WHERE project = ?1 AND fingerprint IS NOT NULL
                   AND NOT EXISTS (SELECT 1 FROM vectors WHERE project = ?1 AND model = ?2 AND claim = id)";
        self.ids(sql, [&self.project, model])
    }

    fn nearest(&self, model: &str, vector: &[f32], limit: usize) -> Result<Vec<(ClaimId, f32)>> {
        self.open.vectors.borrow_mut().nearest(
            &self.open.connection,
            &self.project,
            model,
            vector,
            limit,
        )
    }

    fn find_tension(&self, id: TensionId) -> Result<Option<Tension>> {
        Ok(self.tensions_where("id = ?2", params![self.project, id.0])?.pop())
    }

    fn tension_between(&self, sides: Pair) -> Result<Option<Tension>> {
        Ok(self
            .tensions_where(
                "claim_a = ?2 AND claim_b = ?3",
                params![self.project, sides.a.0, sides.b.0],
            )?
            .pop())
    }

    fn tensions_of(&self, claim: ClaimId) -> Result<Vec<Tension>> {
        let condition = "id IN (SELECT id FROM tensions WHERE project = ?1 AND claim_a = ?2
                         UNION SELECT id FROM tensions WHERE project = ?1 AND claim_b = ?2
                         UNION SELECT id FROM tensions WHERE project = ?1 AND holder = ?2)";
        self.tensions_where(condition, params![self.project, claim.0])
    }

    fn tensions(&self, status: Option<TensionStatus>) -> Result<Vec<Tension>> {
        match status {
            Some(status) => self.tensions_where("status = ?2", [&self.project, status.as_str()]),
            None => self.tensions_where("true", [&self.project]),
        }
    }

    fn count_tensions(&self, status: TensionStatus) -> Result<usize> {
        self.count("tensions", status.as_str())
    }

    fn save_tension(&self, tension: &Tension) -> Result<()> {
        let sql = "INSERT INTO tensions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                   ON CONFLICT (project, id) DO UPDATE SET holder = ?5, status = ?6, record = ?7";
        let (Pair { a, b }, holder) = (tension.sides, tension.hold.map(|hold| hold.by.0));
        self.run(
            sql,
            params![
                self.project,
                tension.id.0,
                a.0,
                b.0,
                holder,
                tension.status.as_str(),
                to_json(tension)?
            ],
        )
        .map(drop)
    }

    fn delete_tension(&self, id: TensionId) -> Result<()> {
        self.run("DELETE FROM tensions WHERE project = ?1 AND id = ?2", params![self.project, id.0])
            .map(drop)
    }

    fn suspects(&self) -> Result<Vec<Suspect>> {
        self.records(
            "SELECT record FROM suspects WHERE project = ?1 ORDER BY claim_a, claim_b",
            [&self.project],
        )
    }

    fn add_suspect(&self, suspect: &Suspect) -> Result<bool> {
        let values = params![self.project, suspect.sides.a.0, suspect.sides.b.0, to_json(suspect)?];
        Ok(self
            .run("INSERT INTO suspects VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING", values)?
            > 0)
    }

    fn delete_suspects(&self, claim: ClaimId, other: Option<ClaimId>) -> Result<()> {
        let sql = "DELETE FROM suspects WHERE project = ?1 AND ?2 IN (claim_a, claim_b) AND coalesce(?3, ?2) IN (claim_a, claim_b)";
        self.run(sql, params![self.project, claim.0, other.map(|id| id.0)]).map(drop)
    }

    fn add_event(&self, event: &Event) -> Result<()> {
        let about = &event.about;
        let (claim, other, tension) = (
            about.claim.map(|it| it.0),
            about.other_claim.map(|it| it.0),
            about.tension.map(|it| it.0),
        );
        self.run(
            "INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            params![self.project, event.seq, claim, other, tension, to_json(event)?],
        )
        .map(drop)
    }

    fn events(&self, filter: &EventFilter) -> Result<Vec<Event>> {
        let of_claim =
            if filter.claim.is_some() { "(claim = ?2 OR other_claim = ?2)" } else { "?2 IS NULL" };
        let of_tension = if filter.tension.is_some() { "tension = ?3" } else { "?3 IS NULL" };
        let sql = format!(
            "SELECT record FROM events WHERE project = ?1 AND {of_claim} AND {of_tension} AND seq < ?4 ORDER BY seq DESC LIMIT ?5"
        );
        let before = filter.before.map_or(i64::MAX, i64::from);
        let limit = filter.limit.map_or(-1, |limit| limit as i64);
        let mut events = self.records(
            &sql,
            params![
                self.project,
                filter.claim.map(|it| it.0),
                filter.tension.map(|it| it.0),
                before,
                limit
            ],
        )?;
        events.reverse();
        Ok(events)
    }

    fn replace_reason(&self, seq: u32, reason: &str) -> Result<()> {
        let sql = "UPDATE events SET record = json_set(record, '$.reason', ?3) WHERE project = ?1 AND seq = ?2";
        self.run(sql, params![self.project, seq, reason]).map(drop)
    }

    fn notify(&self, actor: &str, event: u32) -> Result<()> {
        self.run(
            "INSERT INTO inbox VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING",
            params![self.project, actor, event],
        )
        .map(drop)
    }

    fn inbox(&self, actor: &str) -> Result<Vec<Event>> {
        let sql = "SELECT record FROM inbox JOIN events USING (project) WHERE project = ?1 AND actor = ?2 AND seq = event ORDER BY event";
        self.records(sql, [&self.project, actor])
    }

    fn clear_inbox(&self, actor: &str) -> Result<()> {
        self.run("DELETE FROM inbox WHERE project = ?1 AND actor = ?2", [&self.project, actor])
            .map(drop)
    }

    fn withdraw_notices(&self, tension: TensionId) -> Result<()> {
        let sql = "DELETE FROM inbox WHERE project = ?1 AND event IN (SELECT seq FROM events WHERE project = ?1 AND tension = ?2)";
        self.run(sql, params![self.project, tension.0]).map(drop)
    }
}
