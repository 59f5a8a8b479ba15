//! Copies one project into a database of its own, from one snapshot.

use rusqlite::{Connection, params_from_iter};

use crate::store::error::DatabaseResult;

/// The copy is a temporary file with no name, which SQLite makes only when its cache is full.
pub fn of_project(store: &Connection, project: &str) -> DatabaseResult<Connection> {
    let mut copy = Connection::open("")?;
    copy.execute_batch("PRAGMA foreign_keys = OFF")?;
    let (from, to) = (store.unchecked_transaction()?, copy.transaction()?);
    // Triggers are made after the rows are in, since they would refuse them.
    let schema: Vec<(bool, String, String)> = from
        .prepare("SELECT type = 'table', name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%' ORDER BY type <> 'table', rowid")?
        .query_map([], |row| row.try_into())?
        .collect::<rusqlite::Result<_>>()?;
    for (is_table, name, sql) in schema {
        to.execute_batch(&sql)?;
        if is_table {
            copy_rows(&from, &to, &name, project)?;
        }
    }
    for pragma in ["application_id", "user_version"] {
        let value: i64 = from.pragma_query_value(None, pragma, |row| row.get(0))?;
        to.pragma_update(None, pragma, value)?;
    }
    to.commit()?;
    Ok(copy)
}

fn copy_rows(from: &Connection, to: &Connection, table: &str, project: &str) -> DatabaseResult<()> {
    let whole = format!("SELECT * FROM {table}");
    let is_by_project = from
        .prepare(&whole)?
        .column_names()
        .any(|name| name == "project");
    let mut select = from.prepare(&if is_by_project {
        whole + " WHERE project = ?1"
    } else {
        whole
    })?;
    let columns = select.column_count();
    let mut insert = to.prepare(&format!(
        "INSERT INTO {table} VALUES ({})",
        vec!["?"; columns].join(", ")
    ))?;
    let mut rows = select.query(params_from_iter(is_by_project.then_some(project)))?;
    while let Some(row) = rows.next()? {
        let values = (0..columns).map(|at| row.get_ref(at));
        insert.execute(params_from_iter(
            values.collect::<rusqlite::Result<Vec<_>>>()?,
        ))?;
    }
    Ok(())
}
