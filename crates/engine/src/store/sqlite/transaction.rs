//! Runs the shared SQL on SQLite.

use std::{borrow::Cow, time::Duration};

use atodds_core::{Error, Result, vector::cosine};
use rusqlite::{Connection, functions::FunctionFlags};

use crate::store::{
    Access,
    database::{EachRow, Exemption, Param, Row, Transaction},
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
        let has_actor = matches!(access, Access::Write { .. });
        let transaction = Self {
            lease,
            _permit: permit,
            project: project.to_owned(),
            has_actor,
        };
        let connection = transaction.connection()?;
        match access {
            Access::Read => run(connection, "BEGIN")?,
            Access::Upkeep => begin_writing(connection, "NORMAL", UPKEEP_TIMEOUT)?,
            Access::Write { actor, .. } => {
                begin_writing(connection, "FULL", longest_wait)?;
                let sql = "INSERT INTO acting (actor, last_claim)
                           SELECT ?1, coalesce(max(last_claim), 0) FROM projects WHERE project = ?2";
                connection.prepare_cached(sql)?.execute([actor, project])?;
            }
        }
        Ok(transaction)
    }

    pub fn connection(&self) -> DatabaseResult<&Connection> {
        connection(&self.lease)
    }
}

fn run(connection: &Connection, sql: &str) -> rusqlite::Result<()> {
    connection.prepare_cached(sql)?.execute([]).map(drop)
}

fn begin_writing(
    connection: &Connection,
    synchronous: &str,
    timeout: Duration,
) -> rusqlite::Result<()> {
    connection.pragma_update(None, "synchronous", synchronous)?;
    // SQLite's own waiting slows to ten looks a second, and would miss the gaps that a long job leaves.
    connection.busy_timeout(POLL_INTERVAL)?;
    let begun = retry_while(timeout, is_busy, || run(connection, "BEGIN IMMEDIATE"));
    connection.busy_timeout(LONGEST_WAIT).and(begun)
}

impl Drop for SqliteTransaction<'_> {
    fn drop(&mut self) {
        if let Some(connection) = &self.lease.connection
            && !connection.is_autocommit()
        {
            let _ = run(connection, "ROLLBACK");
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
        let mut statement = self.connection()?.prepare_cached(&in_dialect(sql))?;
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

    fn allow(&self, exemption: &Exemption) -> DatabaseResult<()> {
        let connection = self.connection()?;
        match exemption {
            Exemption::Erasure => {
                connection.execute("UPDATE acting SET erasing = ?1", [&self.project])
            }
            Exemption::Rechecks => connection.execute("UPDATE acting SET rechecking = 1", []),
            Exemption::TakingBack(conversation) => {
                connection.execute("UPDATE acting SET conversation = ?1", [conversation])
            }
        }?;
        Ok(())
    }

    fn commit(self: Box<Self>) -> DatabaseResult<()> {
        if self.has_actor {
            run(self.connection()?, "DELETE FROM acting")?;
        }
        Ok(run(self.connection()?, "COMMIT")?)
    }
}

impl Row for rusqlite::Row<'_> {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        self.get(column).map_err(Error::storage)
    }

    fn real(&self, column: usize) -> Result<f64> {
        self.get(column).map_err(Error::storage)
    }

    fn optional_bytes(&self, column: usize) -> Result<Option<&[u8]>> {
        self.get_ref(column)
            .map_err(Error::storage)?
            .as_bytes_or_null()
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
