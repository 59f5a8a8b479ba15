//! Runs a dry run's statements without writing to the store, and so without its lock.
//!
//! The statements run in an empty database in memory. Before each one, the rows that it asks for
//! are copied there from a snapshot of the store, unless they were copied earlier. So it costs as
//! much as the act reads, however large the project is.
//!
//! Rows are copied only from the first table that a statement names. What an act returns must therefore
//! not depend on a subquery of another table, unless it has read those rows, nor on an `OFFSET`.

use std::{cell::RefCell, hash::BuildHasher};

use atodds_core::{Error, Result};
use foldhash::{HashMap, HashSet, quality::RandomState};
use rusqlite::{Connection, config::DbConfig, params_from_iter, types::ValueRef};

use super::{prepared, transaction::SqliteTransaction};
use crate::store::{
    Access,
    database::{EachRow, Exemption, Param, Row, Transaction},
    error::DatabaseResult,
    pool::Pool,
    waiting::LONGEST_WAIT,
};

/// A search reads much of these, so they are not copied. It sees the store's rows and then the act's own.
/// A claim that the act indexes again is thus found under its old entries too.
const INDEXES: [&str; 2] = ["terms", "vectors"];
const DRY_RUNS_AT_ONCE: usize = 16;

/// Empty databases, which are kept because their schema takes longer to make than most dry runs do.
pub struct Scratches(Pool<Connection>);

impl Default for Scratches {
    fn default() -> Self {
        Self(Pool::new(None, DRY_RUNS_AT_ONCE))
    }
}

impl Scratches {
    pub fn over<'a>(
        &'a self,
        snapshot: Box<dyn Transaction + 'a>,
        project: &str,
    ) -> DatabaseResult<Scratch<'a>> {
        let mut lease = self.0.lease()?;
        if lease.connection.is_none() {
            // The guards and the foreign keys would refuse rows that come one by one.
            let connection = prepared(Connection::open_in_memory()?)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false)?;
            lease.connection = Some(connection);
        }
        let scratch = Scratch {
            snapshot,
            own: SqliteTransaction::begin(lease, None, project, Access::Read, LONGEST_WAIT)?,
            hasher: RandomState::default(),
            copied: RefCell::default(),
            changed: RefCell::default(),
        };
        // These are the only rows that are added to without first being read.
        scratch.copy_rows("tallies", "WHERE project = ?1", &[project.into()])?;
        Ok(scratch)
    }
}

pub struct Scratch<'a> {
    snapshot: Box<dyn Transaction + 'a>,
    own: SqliteTransaction<'a>,
    hasher: RandomState,
    /// The hashes of the rows that have been copied, so that one that the act deletes stays deleted.
    copied: RefCell<HashSet<u64>>,
    /// How many rows of each table the act has updated or deleted.
    changed: RefCell<HashMap<String, i64>>,
}

#[derive(Hash)]
enum Value<'a> {
    Int(Option<i64>),
    Text(Option<&'a [u8]>),
    Blob(Option<&'a [u8]>),
}

impl<'a> Value<'a> {
    fn read(row: &'a dyn Row, column: usize, kind: &str) -> Result<Self> {
        Ok(match kind {
            "INTEGER" => Self::Int(row.optional_int(column)?),
            "TEXT" => Self::Text(row.optional_bytes(column)?),
            _ => Self::Blob(row.optional_bytes(column)?),
        })
    }

    fn for_sqlite(&self) -> ValueRef<'a> {
        let value = match *self {
            Self::Int(number) => number.map(ValueRef::Integer),
            Self::Text(text) => text.map(ValueRef::Text),
            Self::Blob(bytes) => bytes.map(ValueRef::Blob),
        };
        value.unwrap_or(ValueRef::Null)
    }
}

impl Scratch<'_> {
    /// `selection` is the end of a statement, from its `WHERE` or `ORDER BY` on.
    fn copy_rows(&self, table: &str, selection: &str, params: &[Param]) -> DatabaseResult<()> {
        let own = self.own.connection()?;
        let (names, kinds): (Vec<String>, Vec<String>) = own
            .prepare_cached("SELECT name, type FROM pragma_table_info(?1)")?
            .query_map([table], |row| <(String, String)>::try_from(row))?
            .collect::<rusqlite::Result<_>>()?;
        // A row that the act has written itself is newer than the store's.
        let places = vec!["?"; names.len()].join(", ");
        let mut insert =
            own.prepare_cached(&format!("INSERT OR IGNORE INTO {table} VALUES ({places})"))?;
        let select = format!("SELECT {} FROM {table} {selection}", names.join(", "));
        let params = self.with_higher_limit(table, selection, params);
        self.snapshot.query(&select, &params, &mut |row| {
            let read = |(column, kind): (usize, &String)| Value::read(row, column, kind);
            let values: Vec<Value> = kinds.iter().enumerate().map(read).collect::<Result<_>>()?;
            let hash = self.hasher.hash_one((table, &values));
            if self.copied.borrow_mut().insert(hash) {
                let values = params_from_iter(values.iter().map(Value::for_sqlite));
                insert.execute(values).map_err(Error::storage)?;
            }
            Ok(())
        })
    }

    /// Each row that the act has changed may have left the selection, and so made room for one more.
    fn with_higher_limit<'p>(
        &self,
        table: &str,
        selection: &str,
        params: &[Param<'p>],
    ) -> Vec<Param<'p>> {
        let mut params = params.to_vec();
        if let Some(changed) = self.changed.borrow().get(table)
            && let Some(at) = place_of_limit(selection)
            && let Some(Param::Int(Some(limit))) = params.get_mut(at)
        {
            *limit = limit.saturating_add(*changed);
        }
        params
    }
}

/// Returns which parameter is the statement's `LIMIT`, counting from zero.
fn place_of_limit(sql: &str) -> Option<usize> {
    let number = sql.split_once("LIMIT ?")?.1.split_whitespace().next()?;
    number.parse::<usize>().ok()?.checked_sub(1)
}

/// Returns the first table that a statement reads or changes, and the part that selects its rows.
fn table_and_selection(sql: &str) -> Option<(&str, &str)> {
    let words = Vec::from_iter(sql.split_whitespace());
    let names_table = |pair: &&[&str]| {
        ["FROM", "INTO", "UPDATE"].contains(&pair[0]) && pair[1].starts_with(char::is_alphabetic)
    };
    let table = words.windows(2).find(names_table)?[1];
    let selection = sql.find("WHERE").or_else(|| sql.find("ORDER BY"));
    Some((table, sql.get(selection.unwrap_or(sql.len())..)?))
}

impl Transaction for Scratch<'_> {
    fn query(&self, sql: &str, params: &[Param], each: EachRow) -> DatabaseResult<()> {
        let (table, selection) = table_and_selection(sql)
            .ok_or_else(|| Error::internal("a dry run's statement names no table"))?;
        let is_index = INDEXES.contains(&table);
        if is_index && sql.starts_with("SELECT") {
            self.snapshot.query(sql, params, each)?;
        } else if !is_index && !sql.starts_with("INSERT") {
            self.copy_rows(table, selection, params)?;
        }
        let own_sql = sql.replace(self.vector_column(), self.own.vector_column());
        self.own.query(&own_sql, params, each)?;
        if sql.contains("UPDATE") || sql.starts_with("DELETE") {
            let rows = self.own.connection()?.changes().cast_signed();
            *self
                .changed
                .borrow_mut()
                .entry(table.to_owned())
                .or_default() += rows;
        }
        Ok(())
    }

    fn vector_column(&self) -> &'static str {
        self.snapshot.vector_column()
    }

    fn allow(&self, _: &Exemption) -> DatabaseResult<()> {
        Ok(())
    }

    fn commit(self: Box<Self>) -> DatabaseResult<()> {
        Err(Error::internal("a dry run cannot be committed").into())
    }
}

#[cfg(test)]
mod tests {
    use crate::store::{Access, Location, Store};
    use atodds_core::records::ClaimId;

    #[test]
    fn a_deleted_row_stays_deleted_and_makes_room_under_a_limit() {
        let store = Store::open(&Location::Memory).unwrap();
        let tx = store.begin("p", Access::Upkeep).unwrap();
        for id in 1..=3 {
            tx.set_unchecked(ClaimId(id), true).unwrap();
        }
        tx.commit().unwrap();

        let dry_run = store.begin_dry_run("p").unwrap();
        dry_run.set_unchecked(ClaimId(1), false).unwrap();
        assert_eq!(dry_run.unchecked(1).unwrap(), [ClaimId(2)]);
        assert_eq!(dry_run.count_unchecked().unwrap(), 2);
        drop(dry_run);
        assert_eq!(
            store.begin_dry_run("p").unwrap().unchecked(1).unwrap(),
            [ClaimId(1)]
        );
    }
}
