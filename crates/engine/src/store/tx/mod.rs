//! A transaction on one project. In every statement `?1` is that project.

/// Builds the parameters from `?2` on.
macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::store::database::Param::from($value)),*] };
}

mod captures;
mod claims;
mod counts;
mod directory;
mod events;
mod nearest;
mod outbox;
mod project;
mod purged;
mod requests;
mod tensions;
mod vectors;
mod words;

use std::{cell::RefCell, sync::Arc};

use atodds_core::{
    Error, Result,
    records::{Claim, ClaimId, Settings},
};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    cache::StoreCache,
    database::{Exemption, Param, Row, Transaction},
    journal::Journal,
    own_counts::Counts,
    own_postings::OwnPostings,
    sketches::Uncommitted,
};

pub use claims::{ClaimFilter, DownTo};
pub use events::EventFilter;
pub use nearest::Among;
pub use outbox::PendingDelivery;
pub use purged::PurgedDigest;
pub use requests::EarlierRequest;
pub use tensions::{TensionFilter, urgency};

/// The condition that a queued row is due by the time `?2`. Nothing is put off for 25 hours, so a
/// row that seems to be was queued before the clock went back.
const DUE: &str = "(due_at <= ?2 OR due_at > ?2 + 90000000)";

pub struct Tx<'a> {
    transaction: Box<dyn Transaction + 'a>,
    project: String,
    cache: &'a StoreCache,
    /// Whether vectors may be cached, which they may not if a rollback could take them back.
    caches: bool,
    /// What the process has cached of later claims is about other claims than this transaction's.
    last_shared_claim: u32,
    uncommitted: RefCell<Uncommitted>,
    own_postings: RefCell<OwnPostings>,
    counts: RefCell<Counts>,
    /// What has been read of the claims and the settings. Whatever writes one takes it out of here.
    own_claims: RefCell<foldhash::HashMap<ClaimId, Arc<Claim>>>,
    own_settings: RefCell<Option<Settings>>,
}

impl<'a> Tx<'a> {
    pub(super) fn new(
        transaction: Box<dyn Transaction + 'a>,
        project: &str,
        cache: &'a StoreCache,
        caches: bool,
    ) -> Self {
        Self {
            transaction,
            project: project.to_owned(),
            cache,
            caches,
            last_shared_claim: u32::MAX,
            uncommitted: RefCell::default(),
            own_postings: RefCell::default(),
            counts: RefCell::default(),
            own_claims: RefCell::default(),
            own_settings: RefCell::default(),
        }
    }

    /// Prepares for adding claims with no lock held, while others may give out the same ids.
    pub(super) fn beside_other_writers(self) -> Result<Self> {
        Ok(Self {
            last_shared_claim: self.counters()?.claims,
            ..self
        })
    }

    pub fn replay(&self, journal: &Journal) -> Result<()> {
        self.save_counts()?;
        self.forget_what_was_read();
        Ok(journal.replay(&*self.transaction)?)
    }

    fn forget_what_was_read(&self) {
        self.counts.take();
        self.own_claims.take();
        self.own_settings.take();
    }

    pub fn commit(self) -> Result<()> {
        self.save_counts()?;
        Ok(self.transaction.commit()?)
    }

    pub fn allow(&self, exemption: &Exemption) -> Result<()> {
        Ok(self.transaction.allow(exemption)?)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: &[Param],
        mut read: impl FnMut(&dyn Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        // PostgreSQL cannot hold a NUL, so neither store is asked to.
        if params
            .iter()
            .any(|param| matches!(param, Param::Text(text) if text.contains('\0')))
        {
            return Err(nul_refused());
        }
        let params = [&[Param::Text(&self.project)], params].concat();
        let mut rows = Vec::new();
        self.transaction.query(sql, &params, &mut |row| {
            rows.push(read(row)?);
            Ok(())
        })?;
        Ok(rows)
    }

    fn run(&self, sql: &str, params: &[Param]) -> Result<()> {
        self.all(sql, params, |_| Ok(())).map(drop)
    }

    fn returns_a_row(&self, sql: &str, params: &[Param]) -> Result<bool> {
        Ok(!self.all(sql, params, |_| Ok(()))?.is_empty())
    }

    fn records<T: DeserializeOwned>(&self, sql: &str, params: &[Param]) -> Result<Vec<T>> {
        self.all(sql, params, |row| from_json(row, 0))
    }

    fn count(&self, sql: &str, params: &[Param]) -> Result<usize> {
        Ok(self.all(sql, params, |row| row.int(0))?.iter().sum::<i64>() as usize)
    }
}

/// A `WHERE` clause and its parameters, built up one condition at a time.
struct Conditions<'a> {
    sql: String,
    params: Vec<Param<'a>>,
}

impl<'a> Conditions<'a> {
    fn new() -> Self {
        Self {
            sql: "project = ?1".into(),
            params: Vec::new(),
        }
    }

    /// Each `#` in the condition stands for the value. Without a value nothing is added.
    fn and(mut self, condition: &str, value: Option<impl Into<Param<'a>>>) -> Self {
        if let Some(value) = value {
            self.params.push(value.into());
            self.sql += &format!(
                " AND {}",
                condition.replace('#', &format!("?{}", self.params.len() + 1))
            );
        }
        self
    }

    /// Ends the clause with an order and a limit.
    fn ordered(mut self, by: &str, limit: Option<usize>) -> Self {
        self.params.push(limit.unwrap_or(usize::MAX).into());
        self.sql += &format!(" ORDER BY {by} LIMIT ?{}", self.params.len() + 1);
        self
    }
}

fn random_version() -> Result<i64> {
    Ok(getrandom::u64().map_err(Error::internal)?.cast_signed())
}

fn nul_refused() -> Error {
    Error::invalid("a text holds a NUL character")
}

fn to_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value).map_err(Error::storage)?;
    let has_nul = json.contains(r"\u0000") && json.replace(r"\\", "").contains(r"\u0000");
    if has_nul {
        Err(nul_refused())
    } else {
        Ok(json)
    }
}

fn from_json<T: DeserializeOwned>(row: &dyn Row, column: usize) -> Result<T> {
    // Checking the whole text once is faster than checking each string in it.
    let bytes = row.bytes(column)?;
    str::from_utf8(bytes)
        .map_or_else(|_| serde_json::from_slice(bytes), serde_json::from_str)
        .map_err(|error| {
            // The error's own text may quote the record, and this message is logged.
            Error::storage(format!(
                "the store holds a damaged record, at column {}",
                error.column()
            ))
            .hint("restore a backup, or an export into a new store")
        })
}
