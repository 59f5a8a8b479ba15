//! Brings a file up to the current schema, or refuses it untouched.

use atodds_core::{Error, NextStep};
use rusqlite::{Connection, TransactionBehavior, config::DbConfig};

use crate::store::{
    database::check_version,
    error::{DatabaseResult, is_busy},
    waiting::{LONGEST_WAIT, retry_while},
};

/// A released migration is never edited. The schema's version is how many have run.
const MIGRATIONS: [&str; 4] = [
    include_str!("migrations/0001_initial.sql"),
    include_str!("migrations/0002_protection.sql"),
    include_str!("migrations/0003_taking_back.sql"),
    include_str!("migrations/0004_expiry.sql"),
];
/// These bytes spell "atod".
const APPLICATION_ID: i32 = 0x6174_6f64;

pub fn prepare(connection: &mut Connection) -> DatabaseResult<()> {
    prepare_with(connection, &MIGRATIONS)
}

fn prepare_with(connection: &mut Connection, migrations: &[&str]) -> DatabaseResult<()> {
    connection.busy_timeout(LONGEST_WAIT)?;
    // Otherwise a statement with a bound limit is planned again each time that it runs.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    let is_current = version(connection, migrations.len())? == migrations.len();
    connection.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA recursive_triggers = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -24000;",
    )?;
    if is_current {
        return Ok(());
    }
    switch_to_wal(connection)?;
    let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // The version is read again under the lock, since another process may have migrated meanwhile.
    for migration in migrations.iter().skip(version(&tx, migrations.len())?) {
        tx.execute_batch(migration)?;
    }
    tx.pragma_update(None, "application_id", APPLICATION_ID)?;
    tx.pragma_update(None, "user_version", migrations.len() as i64)?;
    Ok(tx.commit()?)
}

fn version(connection: &Connection, newest: usize) -> DatabaseResult<usize> {
    let (application, version, has_tables): (i32, u32, bool) = connection.query_row(
        "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    if application != APPLICATION_ID && (has_tables || application != 0 || version != 0) {
        return Err(Error::storage("the file is another program's database")
            .hint(NextStep::ChooseAnotherStore)
            .into());
    }
    Ok(check_version(version as usize, newest)?)
}

/// SQLite does not wait for this lock as it does for others.
fn switch_to_wal(connection: &Connection) -> DatabaseResult<()> {
    let mode_of = |row: &rusqlite::Row| row.get::<_, String>(0);
    let switch = || connection.pragma_update_and_check(None, "journal_mode", "WAL", mode_of);
    let mode = retry_while(LONGEST_WAIT, is_busy, switch)?;
    if mode != "wal" && mode != "memory" {
        let error = Error::storage("this file system cannot hold SQLite's write-ahead log");
        return Err(error.hint(NextStep::ChooseAnotherStore).into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEXT: &str = "CREATE TABLE later (n INTEGER); INSERT INTO later VALUES (1);";

    fn count(connection: &Connection, sql: &str) -> i64 {
        connection.query_row(sql, [], |row| row.get(0)).unwrap()
    }

    #[test]
    fn racing_openers_of_an_old_store_migrate_it_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.db");
        prepare(&mut Connection::open(&path).unwrap()).unwrap();
        let migrations = [MIGRATIONS.as_slice(), &[NEXT]].concat();
        std::thread::scope(|scope| {
            for _ in 0..12 {
                scope.spawn(|| {
                    prepare_with(&mut Connection::open(&path).unwrap(), &migrations).unwrap()
                });
            }
        });
        assert_eq!(
            count(
                &Connection::open(&path).unwrap(),
                "SELECT count(*) FROM later"
            ),
            1
        );
    }

    #[test]
    fn a_failed_migration_leaves_the_old_schema() {
        let mut connection = Connection::open_in_memory().unwrap();
        prepare(&mut connection).unwrap();
        let migrations = [MIGRATIONS.as_slice(), &[NEXT, "NOT SQL"]].concat();
        assert!(prepare_with(&mut connection, &migrations).is_err());
        assert_eq!(
            count(&connection, "PRAGMA user_version"),
            MIGRATIONS.len() as i64
        );
        assert_eq!(
            count(
                &connection,
                "SELECT count(*) FROM sqlite_schema WHERE name = 'later'"
            ),
            0
        );
    }
}
