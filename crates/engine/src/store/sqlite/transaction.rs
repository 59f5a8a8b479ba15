//! Runs the shared SQL on SQLite.

use std::{borrow::Cow, time::Duration};

use atodds_core::{Error, Result, vector::cosine};
use rusqlite::{Connection, functions::FunctionFlags};

use crate::store::{
    Access,
    database::{EachRow, Param, Row, Transaction},
    error::{DatabaseResult, is_busy},
    pool::Lease,
    waiting::{LONGEST_WAIT, POLL_INTERVAL, retry_while},
    writers::WritePermit,
};

const UPKEEP_TIMEOUT: Duration = Duration::from_millis(50);

pub struct SqliteTransaction<'a> {
    lease: Lease<'a, Connection>,
    _permit: Option<WritePermit<'a>>,
    project: String,
    has_actor: bool,
}

pub fn connection<'a>(lease: &'a Lease<Connection>) -> DatabaseResult<&'a Connection> {
    Ok(lease
        .connection
        .as_ref()
        .ok_or_else(|| Error::storage("the store is closed"))?)
}

impl<'a> SqliteTransaction<'a> {
    pub fn begin(
        lease: Lease<'a, Connection>,
        permit: Option<WritePermit<'a>>,
        project: &str,
        access: Access,
        longest_wait: Duration,
    ) -> DatabaseResult<Self> {
        let (begin, timeout) = match access {
            Access::Read => ("BEGIN", longest_wait),
            Access::Write { .. } => ("PRAGMA synchronous = FULL; BEGIN IMMEDIATE", longest_wait),
            Access::Upkeep => (
                "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
                UPKEEP_TIMEOUT,
            ),
        };
        let has_actor = matches!(access, Access::Write { .. });
        let transaction = Self {
            lease,
            _permit: permit,
            project: project.to_owned(),
            has_actor,
        };
        let connection = connection(&transaction.lease)?;
        begin_within(connection, begin, timeout)?;
        if let Access::Write { actor, .. } = access {
            let sql = "INSERT INTO acting (actor, last_claim)
                       SELECT ?1, coalesce(max(last_claim), 0) FROM projects WHERE project = ?2";
            connection.prepare_cached(sql)?.execute([actor, project])?;
        }
        Ok(transaction)
    }
}

/// SQLite's own waiting slows to ten looks a second, and would miss the gaps that a long job leaves.
fn begin_within(connection: &Connection, begin: &str, timeout: Duration) -> rusqlite::Result<()> {
    connection.busy_timeout(POLL_INTERVAL)?;
    let begun = retry_while(timeout, is_busy, || connection.execute_batch(begin));
    connection.busy_timeout(LONGEST_WAIT).and(begun)
}

impl Drop for SqliteTransaction<'_> {
    fn drop(&mut self) {
        if let Some(connection) = &self.lease.connection
            && !connection.is_autocommit()
        {
            let _ = connection.execute_batch("ROLLBACK");
        }
    }
}

/// Rewrites `= ANY(list)` for SQLite, where a list is bound as JSON.
fn in_dialect(sql: &str) -> Cow<'_, str> {
    match sql
        .split_once("= ANY(")
        .and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
    {
        Some((before, (list, after))) => format!(
            "{before}IN (SELECT value FROM json_each({list})){}",
            in_dialect(after)
        )
        .into(),
        None => sql.into(),
    }
}

impl Transaction for SqliteTransaction<'_> {
    fn query(&self, sql: &str, params: &[Param], each: EachRow) -> DatabaseResult<()> {
        let mut statement = connection(&self.lease)?.prepare_cached(&in_dialect(sql))?;
        for (at, param) in (1..=statement.parameter_count()).zip(params) {
            match param {
                Param::Int(number) => statement.raw_bind_parameter(at, number),
                Param::Text(text) => statement.raw_bind_parameter(at, text),
                Param::Bytes(bytes) => statement.raw_bind_parameter(at, bytes),
                Param::Ints(numbers) => statement.raw_bind_parameter(at, format!("{numbers:?}")),
                Param::Vector(vector) => {
                    let bytes: Vec<u8> = vector
                        .iter()
                        .flat_map(|value| value.to_le_bytes())
                        .collect();
                    statement.raw_bind_parameter(at, bytes)
                }
            }?;
        }
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            each(row)?;
        }
        Ok(())
    }

    fn vector_column(&self) -> &'static str {
        "vector"
    }

    fn allow_erasure(&self) -> DatabaseResult<()> {
        connection(&self.lease)?.execute("UPDATE acting SET erasing = ?1", [&self.project])?;
        Ok(())
    }

    fn allow_rechecks(&self) -> DatabaseResult<()> {
        Ok(connection(&self.lease)?.execute_batch("UPDATE acting SET rechecking = 1")?)
    }

    fn allow_taking_back(&self, conversation: &str) -> DatabaseResult<()> {
        connection(&self.lease)?.execute("UPDATE acting SET conversation = ?1", [conversation])?;
        Ok(())
    }

    fn commit(self: Box<Self>) -> DatabaseResult<()> {
        let sql = if self.has_actor {
            "DELETE FROM acting; COMMIT"
        } else {
            "COMMIT"
        };
        Ok(connection(&self.lease)?.execute_batch(sql)?)
    }
}

impl Row for rusqlite::Row<'_> {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        self.get(column).map_err(Error::storage)
    }

    fn real(&self, column: usize) -> Result<f64> {
        self.get(column).map_err(Error::storage)
    }

    fn bytes(&self, column: usize) -> Result<&[u8]> {
        self.get_ref(column)
            .map_err(Error::storage)?
            .as_bytes()
            .map_err(Error::storage)
    }

    fn vector(&self, column: usize) -> Result<Vec<f32>> {
        Ok(floats(self.bytes(column)?))
    }
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&value| f32::from_le_bytes(value))
        .collect()
}

/// Adds `inner_product`, which PostgreSQL gets from pgvector.
pub fn add_functions(connection: &Connection) -> DatabaseResult<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    Ok(
        connection.create_scalar_function("inner_product", 2, flags, |call| {
            let [a, b] = [0, 1].map(|at| floats(call.get_raw(at).as_bytes().unwrap_or_default()));
            Ok(f64::from(cosine(&a, &b)))
        })?,
    )
}
