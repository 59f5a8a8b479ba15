//! Brings a database up to the current schema, or refuses it untouched.
//!
//! The tables are in a schema of their own, so hosts that publish `public` do not publish them.

use atodds_core::Error;
use postgres::{Client, SimpleQueryMessage};

use super::sql::lock_key;
use crate::store::{
    database::check_version,
    error::{DatabaseError, DatabaseResult},
};

/// A released migration is never edited. The schema's version is how many have run.
const MIGRATIONS: [&str; 4] = [
    include_str!("migrations/0001_initial.sql"),
    include_str!("migrations/0002_protection.sql"),
    include_str!("migrations/0003_taking_back.sql"),
    include_str!("migrations/0004_expiry.sql"),
];

/// Returns the statements that each transaction starts with.
pub fn prepare(client: &mut Client) -> DatabaseResult<String> {
    if first_value(client, "SHOW server_encoding")?.as_deref() != Some("UTF8") {
        return Err(Error::storage("the database's encoding is not UTF8")
            .hint("make one with `CREATE DATABASE atodds ENCODING 'UTF8' TEMPLATE template0`")
            .into());
    }
    if version(client)? < MIGRATIONS.len() {
        // If this fails the connection is closed, which rolls it back.
        migrate(client)?;
    }
    set_path(client)
}

fn migrate(client: &mut Client) -> DatabaseResult<()> {
    let lock = lock_key("the schema");
    client.batch_execute(&format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({lock})"
    ))?;
    // The version is read again under the lock, since another server may have migrated meanwhile.
    let done = version(client)?;
    if done == 0 {
        client
            .batch_execute("CREATE EXTENSION IF NOT EXISTS vector")
            .map_err(|error| {
                Error::from(DatabaseError::from(error))
                    .hint("install pgvector, and have a superuser run `CREATE EXTENSION vector`")
            })?;
        // IF NOT EXISTS would ask for the right to create, even where the schema was made for us.
        let exists = "SELECT 1 FROM pg_namespace WHERE nspname = 'atodds'";
        if first_value(client, exists)?.is_none() {
            client.batch_execute("CREATE SCHEMA atodds")?;
        }
        client.batch_execute("CREATE TABLE atodds.version AS SELECT 0 AS migrations")?;
    }
    let path = set_path(client)?;
    for migration in MIGRATIONS.iter().skip(done) {
        client.batch_execute(&format!("{path}; {migration}"))?;
    }
    let newest = MIGRATIONS.len();
    Ok(client.batch_execute(&format!(
        "UPDATE atodds.version SET migrations = {newest}; COMMIT"
    ))?)
}

fn first_value(client: &mut Client, sql: &str) -> DatabaseResult<Option<String>> {
    Ok(client
        .simple_query(sql)?
        .iter()
        .find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
            _ => None,
        }))
}

fn version(client: &mut Client) -> DatabaseResult<usize> {
    let exists = "SELECT 1 FROM pg_tables WHERE schemaname = 'atodds' AND tablename = 'version'";
    if first_value(client, exists)?.is_none() {
        return Ok(0);
    }
    let version = first_value(client, "SELECT migrations FROM atodds.version")?;
    let version = version.and_then(|text| text.parse().ok());
    Ok(check_version(
        version.ok_or_else(|| Error::storage("the store has lost its version"))?,
        MIGRATIONS.len(),
    )?)
}

fn set_path(client: &mut Client) -> DatabaseResult<String> {
    let schema = first_value(
        client,
        "SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'vector'",
    )?;
    let schema =
        schema.ok_or_else(|| Error::storage("the database has lost the extension `vector`"))?;
    Ok(format!(
        "SET LOCAL search_path = atodds, {schema}; SET LOCAL jit = off"
    ))
}
