//! Claims, with the columns by which a large project is read in part.

use std::{collections::BTreeMap, hash::BuildHasher, sync::Arc};

use atodds_core::{
    Error, NextStep, Result,
    records::{By, Claim, ClaimId, ClaimStatus, Kind, Layer, Tier, Timestamp, Usage},
    text::normalise,
};
use sha2::{Digest, Sha256};

use super::{Conditions, Tx, from_json, to_json};
use crate::store::{
    cache::ParsedClaim,
    database::{Param, Row},
};

/// The weight of every claim that is protected and not backed, whatever strength an agent gave it.
const PROTECTED_WEIGHT: i64 = 450;
const BACKED_WEIGHT: i64 = 500;
const CONFIRMED_WEIGHT: i64 = 1_000;
const RULE_WEIGHT: i64 = 2_000;
const SELECT_CLAIMS: &str = "SELECT record, sources, uses, last_used_at, id FROM claims";

#[derive(Default)]
pub struct ClaimFilter {
    pub status: Option<ClaimStatus>,
    pub kind: Option<Kind>,
    pub layer: Option<Layer>,
    /// The tier comes with the time before which a claim counts as long unused.
    pub tier: Option<(Tier, Timestamp)>,
    pub confirmed: Option<bool>,
    pub author: Option<By>,
    pub before: Option<ClaimId>,
    pub among: Option<Vec<ClaimId>>,
}

/// Where a list of the strongest claims ends.
#[derive(Clone, Copy)]
pub enum DownTo {
    StandingRules,
    Protected,
    All,
}

/// Ranks a claim as a context with no task would, before age and use are counted.
fn weight(claim: &Claim) -> i64 {
    let class = if claim.is_confirmed() && claim.is_rule() {
        RULE_WEIGHT
    } else if claim.is_confirmed() {
        CONFIRMED_WEIGHT
    } else if claim.is_backed() {
        BACKED_WEIGHT
    } else if claim.is_protected() {
        return PROTECTED_WEIGHT;
    } else {
        0
    };
    class + 2 * i64::from(claim.strength) + 100 * claim.layer as i64
}

fn fingerprint(text: &str) -> Vec<u8> {
    Sha256::digest(normalise(text))[..16].to_vec()
}

/// Reads a row of `SELECT_CLAIMS`.
fn parse(row: &dyn Row) -> Result<Claim> {
    Ok(Claim {
        sources: from_json(row, 1)?,
        usage: usage_in(row)?,
        ..from_json(row, 0)?
    })
}

fn usage_in(row: &dyn Row) -> Result<Usage> {
    let last_at = row
        .optional_int(3)?
        .and_then(|millisecond| Timestamp::from_millisecond(millisecond).ok());
    Ok(Usage {
        count: row.id(2)?,
        last_at,
    })
}

impl Tx<'_> {
    fn claims_where(&self, condition: &str, params: &[Param]) -> Result<Vec<Claim>> {
        self.all(&format!("{SELECT_CLAIMS} WHERE {condition}"), params, parse)
    }

    pub(super) fn claim_ids(&self, sql: &str, params: &[Param]) -> Result<Vec<ClaimId>> {
        self.all(sql, params, |row| row.id(0).map(ClaimId))
    }

    pub fn find_claim(&self, id: ClaimId) -> Result<Option<Claim>> {
        Ok(self.shared_claims(&[id])?.pop().map(Arc::unwrap_or_clone))
    }

    pub fn claim(&self, id: ClaimId) -> Result<Claim> {
        self.find_claim(id)?.ok_or_else(|| {
            Error::not_found(format!("there is no claim {id}")).hint(NextStep::FindClaim)
        })
    }

    pub fn claims_by_id(&self, ids: &[ClaimId]) -> Result<BTreeMap<ClaimId, Claim>> {
        let claims = self.shared_claims(ids)?.into_iter();
        Ok(claims
            .map(|claim| (claim.id, Arc::unwrap_or_clone(claim)))
            .collect())
    }

    /// Returns the claims in the order of `ids`. Each is read once in a transaction, unless that changes it.
    pub fn shared_claims(&self, ids: &[ClaimId]) -> Result<Vec<Arc<Claim>>> {
        let mut own = self.own_claims.borrow_mut();
        let unread = Vec::from_iter(ids.iter().copied().filter(|id| !own.contains_key(id)));
        own.extend(
            self.read_claims(&unread)?
                .into_iter()
                .map(|claim| (claim.id, claim)),
        );
        Ok(ids.iter().filter_map(|id| own.get(id).cloned()).collect())
    }

    /// A row that has not changed since this process last read it is not parsed again.
    fn read_claims(&self, ids: &[ClaimId]) -> Result<Vec<Arc<Claim>>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let (cache, hasher) = (&self.cache.claims, &self.cache.hasher);
        let project = hasher.hash_one(&self.project);
        let sql = format!("{SELECT_CLAIMS} WHERE project = ?1 AND id = ANY(?2)");
        self.all(&sql, params![ids], |row| {
            let (record, sources) = (row.bytes(0)?, row.bytes(1)?);
            let row_hash = hasher.hash_one((record, sources));
            let (key, usage) = ((project, ClaimId(row.id(4)?)), usage_in(row)?);
            let claim = match cache.get(&key).filter(|known| known.row_hash == row_hash) {
                Some(known) if known.claim.usage == usage => return Ok(known.claim),
                Some(known) => Claim {
                    usage,
                    ..Claim::clone(&known.claim)
                },
                None => parse(row)?,
            };
            let claim = Arc::new(claim);
            let row_bytes = record.len() + sources.len();
            cache.insert(
                key,
                ParsedClaim {
                    row_hash,
                    row_bytes,
                    claim: claim.clone(),
                },
            );
            Ok(claim)
        })
    }

    /// Lists the active claims that a person has confirmed, oldest first.
    pub fn confirmed_claims(&self) -> Result<Vec<Claim>> {
        let condition = "project = ?1 AND status = 'active' AND weight >= ?2 AND confirmed = 1";
        let mut claims = self.claims_where(condition, params![CONFIRMED_WEIGHT])?;
        claims.sort_unstable_by_key(|claim| claim.id);
        Ok(claims)
    }

    /// Lists claims, oldest first.
    pub fn claims(&self, status: Option<ClaimStatus>) -> Result<Vec<Claim>> {
        let all = Conditions::new()
            .and("status = #", status.map(ClaimStatus::as_str))
            .ordered("id", None);
        self.claims_where(&all.sql, &all.params)
    }

    /// Lists the claims that pass the test. It reads them all, and keeps none.
    pub fn claims_that(&self, test: impl Fn(&Claim) -> bool) -> Result<Vec<ClaimId>> {
        let sql = format!("{SELECT_CLAIMS} WHERE project = ?1");
        let passed = self.all(&sql, &[], |row| {
            let claim = parse(row)?;
            Ok(test(&claim).then_some(claim.id))
        })?;
        Ok(passed.into_iter().flatten().collect())
    }

    /// Lists the ids of the claims that pass the filter, newest first.
    pub fn claim_ids_where(&self, filter: &ClaimFilter, limit: usize) -> Result<Vec<ClaimId>> {
        Self::with_conditions(filter, |found| {
            let found = found.ordered("id DESC", Some(limit));
            self.claim_ids(
                &format!("SELECT id FROM claims WHERE {}", found.sql),
                &found.params,
            )
        })
    }

    pub fn count_claims_where(&self, filter: &ClaimFilter) -> Result<usize> {
        Self::with_conditions(filter, |found| {
            self.count(
                &format!("SELECT count(*) FROM claims WHERE {}", found.sql),
                &found.params,
            )
        })
    }

    fn with_conditions<T>(
        filter: &ClaimFilter,
        query: impl FnOnce(Conditions) -> Result<T>,
    ) -> Result<T> {
        let unused =
            format!("weight < {BACKED_WEIGHT} AND said_at < # AND coalesce(last_used_at, 0) < #");
        let tier = filter.tier.map(|(tier, cutoff)| match tier {
            Tier::L0 => ("status = #".to_owned(), Param::from("disputed")),
            Tier::L1 => (
                "status <> 'disputed' AND weight >= #".to_owned(),
                RULE_WEIGHT.into(),
            ),
            Tier::L2 => (
                format!("status <> 'disputed' AND weight < {RULE_WEIGHT} AND NOT ({unused})"),
                cutoff.into(),
            ),
            Tier::L3 => (format!("status <> 'disputed' AND {unused}"), cutoff.into()),
        });
        let (tier_condition, tier_value) = tier.unzip();
        let confirmed = if filter.confirmed == Some(true) {
            "weight >= #"
        } else {
            "weight < #"
        };
        // The author has no column. No user's text can imitate this part of a record, since its quotes are escaped.
        let author = filter
            .author
            .as_ref()
            .map(|by| to_json(by).map(|by| format!("\"assertedBy\":{by}")))
            .transpose()?;
        let found = Conditions::new()
            .and("replace(record, #, '') <> record", author.as_deref())
            .and("id < #", filter.before)
            .and("id = ANY(#)", filter.among.as_deref())
            .and("status = #", filter.status.map(ClaimStatus::as_str))
            .and("kind = #", filter.kind.map(Kind::as_str))
            .and("layer = #", filter.layer.map(Layer::as_str))
            .and(confirmed, filter.confirmed.map(|_| CONFIRMED_WEIGHT))
            .and(&tier_condition.unwrap_or_default(), tier_value);
        query(found)
    }

    /// Lists active claims that are protected and not backed, the oldest first.
    pub fn oldest_protected(&self, limit: usize) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            "SELECT id FROM claims WHERE project = ?1 AND status = 'active' AND weight = ?3
             ORDER BY verified_at, id LIMIT ?2",
            params![limit, PROTECTED_WEIGHT],
        )
    }

    /// Lists the live claims that are protected and not backed, and were said after a time, the newest first.
    pub fn protected_since(&self, time: Timestamp, limit: usize) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            "SELECT id FROM claims WHERE project = ?1 AND status IN ('active', 'disputed', 'held')
             AND weight = ?4 AND verified_at > ?2 ORDER BY verified_at DESC, id DESC LIMIT ?3",
            params![time, limit, PROTECTED_WEIGHT],
        )
    }

    /// Lists the held claims that are protected and not backed, the newest first.
    pub fn held_protected(&self, limit: usize) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            "SELECT id FROM claims WHERE project = ?1 AND status = 'held' AND weight = ?3
             ORDER BY verified_at DESC, id DESC LIMIT ?2",
            params![limit, PROTECTED_WEIGHT],
        )
    }

    /// Counts the active claims that are past their end, and lists those that ended last.
    pub fn expired(&self, now: Timestamp, limit: usize) -> Result<(usize, Vec<ClaimId>)> {
        // The status is an expression, so that the index of ends is the one that is used.
        let from =
            "FROM claims WHERE project = ?1 AND expires_at <= ?2 AND status || '' = 'active'";
        Ok((
            self.count(&format!("SELECT count(*) {from}"), params![now])?,
            self.claim_ids(
                &format!("SELECT id {from} ORDER BY expires_at DESC, id DESC LIMIT ?3"),
                params![now, limit],
            )?,
        ))
    }

    /// Lists the claims that are past their end, and that hold another.
    pub fn expired_holders(&self, now: Timestamp) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            "SELECT id FROM claims WHERE project = ?1 AND expires_at <= ?2
             AND EXISTS (SELECT 1 FROM tensions WHERE project = ?1 AND holder = claims.id)",
            params![now],
        )
    }

    /// Returns those of the claims that are neither served nor disputed.
    pub fn withheld_among(&self, ids: &[ClaimId]) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            "SELECT id FROM claims
             WHERE project = ?1 AND id = ANY(?2) AND status <> 'active' AND status <> 'disputed'",
            params![ids],
        )
    }

    /// Lists active claims, the strongest first: standing rules, other protected ones, then the rest.
    pub fn strongest(&self, down_to: DownTo, limit: usize) -> Result<Vec<ClaimId>> {
        let least_weight = match down_to {
            DownTo::StandingRules => RULE_WEIGHT,
            DownTo::Protected => PROTECTED_WEIGHT,
            DownTo::All => 0,
        };
        self.claim_ids(
            "SELECT id FROM claims WHERE project = ?1 AND status = 'active' AND weight >= ?3
             ORDER BY weight DESC, verified_at DESC, id DESC LIMIT ?2",
            params![limit, least_weight],
        )
    }

    /// Counts the active claims of a kind last verified before a time, and lists the most pressing.
    pub fn unverified(
        &self,
        kind: Kind,
        before: Timestamp,
        limit: usize,
    ) -> Result<(usize, Vec<ClaimId>)> {
        let from = "FROM claims WHERE project = ?1 AND status = 'active' AND kind = ?2
                    AND review_order IN (0, 1, 2, 3) AND verified_at < ?3";
        let first = format!("SELECT id {from} ORDER BY review_order, verified_at, id LIMIT ?4");
        Ok((
            self.count(
                &format!("SELECT count(*) {from}"),
                params![kind.as_str(), before],
            )?,
            self.claim_ids(&first, params![kind.as_str(), before, limit])?,
        ))
    }

    /// Lists the claims that came from instruction files. With `gone`, it lists only the live ones
    /// whose line has left its file.
    pub fn claims_of_files(&self, gone: bool) -> Result<Vec<Claim>> {
        let sql = "SELECT id FROM claims WHERE project = ?1 AND in_files > 0 AND in_files > ?2";
        let ids = self.claim_ids(sql, params![gone])?;
        Ok(self.claims_by_id(&ids)?.into_values().collect())
    }

    /// Lists the claims that hold words from elsewhere: the rest of a note, a ruling's reason, a
    /// paraphrase or a file's headings. A purge scrubs no others, so each field that it scrubs is named here.
    pub fn claims_with_borrowed_words(&self) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            r#"SELECT id FROM claims WHERE project = ?1
               AND (record LIKE '%"restOf":"%' OR record LIKE '%"notes":[{%'
                    OR sources LIKE '%"wording":"%' OR sources LIKE '%"file":{%')"#,
            &[],
        )
    }

    /// Lists the claims that have this text once it is normalised, oldest first.
    pub fn claims_saying(&self, text: &str) -> Result<Vec<Claim>> {
        let fingerprint = fingerprint(text);
        self.claims_where(
            "project = ?1 AND fingerprint = ?2 ORDER BY id",
            &[Param::Bytes(Some(&fingerprint))],
        )
    }

    fn write_claim(&self, sql: &str, claim: &Claim, more: &[Param]) -> Result<()> {
        self.own_claims.borrow_mut().remove(&claim.id);
        let record = to_json(&Claim {
            sources: Vec::new(),
            usage: Usage::default(),
            ..claim.clone()
        })?;
        let sources = to_json(&claim.sources)?;
        let fingerprint = (!claim.purged).then(|| fingerprint(&claim.text));
        // `in_files` is 0 with no file, 1 with one, and 2 if the line of a live claim has left it.
        // A line that no one imported may come and go with every change of branch, unremarked.
        let is_gone = |removed| removed && !claim.status.has_ended() && !claim.is_only_followed();
        let in_files = claim
            .origins()
            .map(|origin| 1 + i64::from(is_gone(origin.removed)))
            .max();
        let review_order = 2 * i64::from(!claim.load_bearing) + i64::from(!claim.is_confirmed());
        let protection = i64::from(claim.is_protected()) + i64::from(claim.is_backed());
        let columns: &[Param] = params![
            claim.id,
            claim.status.as_str(),
            claim.is_confirmed(),
            Param::Bytes(fingerprint.as_deref()),
            claim.kind.as_str(),
            claim.layer.as_str(),
            weight(claim),
            review_order,
            claim.verified_at,
            claim.last_said_at(),
            in_files.unwrap_or(0),
            &record,
            &sources,
            protection,
            claim.expires_at,
        ];
        self.run(sql, &[columns, more].concat())
    }

    /// Adds the claim, and indexes its words.
    pub fn add_claim(&self, claim: &Claim) -> Result<()> {
        self.write_claim(
            "INSERT INTO claims (project, id, status, confirmed, fingerprint, kind, layer, weight, review_order,
                 verified_at, said_at, in_files, record, sources, protection, expires_at, uses, last_used_at)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)",
            claim,
            params![claim.usage.count, claim.usage.last_at],
        )?;
        self.tally(claim.status, 1);
        self.index_words(claim)
    }

    /// A purged claim is also taken out of every index.
    pub fn update_claim(&self, claim: &Claim) -> Result<()> {
        let old = self.claim(claim.id)?;
        self.write_claim(
            "UPDATE claims SET status = ?3, confirmed = ?4, fingerprint = ?5, kind = ?6, layer = ?7,
                 weight = ?8, review_order = ?9, verified_at = ?10, said_at = ?11, in_files = ?12, record = ?13,
                 sources = ?14, protection = ?15, expires_at = ?16
             WHERE project = ?1 AND id = ?2",
            claim,
            &[],
        )?;
        if old.status != claim.status {
            self.tally(old.status, -1);
            self.tally(claim.status, 1);
        }
        let backing_changed = claim.is_backed() != old.is_backed();
        if claim.purged {
            self.purge_words(claim.id)?;
            self.purge_vectors(claim.id)?;
        } else if backing_changed || old.tags != claim.tags {
            self.unindex_words(&old)?;
            self.index_words(claim)?;
        }
        if backing_changed {
            self.renumber_vectors(claim.id)
        } else {
            Ok(())
        }
    }

    pub fn record_use(&self, claims: &[ClaimId], now: Timestamp) -> Result<()> {
        self.own_claims.take();
        self.run(
            "UPDATE claims SET uses = uses + 1, last_used_at = ?3
             WHERE project = ?1 AND id = ANY(?2) AND uses < 1000000000",
            params![claims, now],
        )
    }

    /// Lists the claims that were written while the models were unavailable, oldest first.
    pub fn unchecked(&self, limit: usize) -> Result<Vec<ClaimId>> {
        self.claim_ids(
            "SELECT claim FROM unchecked WHERE project = ?1 ORDER BY claim LIMIT ?2",
            params![limit],
        )
    }

    pub fn count_unchecked(&self) -> Result<usize> {
        self.count("SELECT count(*) FROM unchecked WHERE project = ?1", &[])
    }

    pub fn set_unchecked(&self, claim: ClaimId, unchecked: bool) -> Result<()> {
        let sql = if unchecked {
            "INSERT INTO unchecked (project, claim)
             VALUES (?1, ?2) ON CONFLICT DO NOTHING"
        } else {
            "DELETE FROM unchecked WHERE project = ?1 AND claim = ?2"
        };
        self.run(sql, params![claim])
    }
}
