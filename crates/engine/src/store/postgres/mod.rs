//! The shared store: PostgreSQL with pgvector.
//!
//! Nothing outlives a transaction on a connection: no named statement, session lock or setting.
//! That is what lets it work behind a transaction pooler.

mod connect;
mod password_file;
mod schema;
mod sql;
mod tls;
mod transaction;

use std::time::Instant;

use connect::Connector;
use postgres::{Client, error::SqlState};
use sql::{literal, lock_key};
use transaction::PostgresTransaction;

use super::{
    Access,
    database::{Database, Transaction},
    error::DatabaseResult,
    pool::Pool,
    waiting::LONGEST_WAIT,
    writers::{WritePermit, Writers},
};

pub struct Postgres {
    connector: Connector,
    pool: Pool<Client>,
    writers: Writers,
    /// The statement that puts our schema, and pgvector's, on a transaction's search path.
    set_path: String,
}

impl Postgres {
    pub fn open(url: &str) -> DatabaseResult<Self> {
        let connector = Connector::parse(url)?;
        let mut client = connector.connect()?;
        let set_path = schema::prepare(&mut client)?;
        Ok(Self {
            pool: Pool::new(Some(client), connector.pool_size),
            writers: Writers::default(),
            connector,
            set_path,
        })
    }

    /// Takes a connection, and runs the statements that begin a transaction on it.
    fn start<'a>(
        &'a self,
        project: &str,
        begin: &str,
        permit: Option<WritePermit<'a>>,
    ) -> DatabaseResult<Box<dyn Transaction + 'a>> {
        let mut lease = self.pool.lease()?;
        // An idle connection may have died with the database, so it gets a fresh one as a second try.
        let mut idle = lease.connection.take();
        loop {
            let was_idle = idle.is_some();
            let mut client = idle.take().map_or_else(|| self.connector.connect(), Ok)?;
            match client.batch_execute(begin) {
                Ok(()) => {
                    return Ok(Box::new(PostgresTransaction::new(
                        lease, permit, client, project,
                    )));
                }
                Err(error) if error.code() == Some(&SqlState::LOCK_NOT_AVAILABLE) => {
                    drop(PostgresTransaction::new(lease, permit, client, project));
                    return Err(error.into());
                }
                Err(_) if was_idle => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
}

impl Database for Postgres {
    fn begin(&self, project: &str, access: Access) -> DatabaseResult<Box<dyn Transaction + '_>> {
        let (path, lock) = (&self.set_path, lock_key(project));
        // A writer reads what was committed before it got the lock, and then nothing can change.
        let write = format!("BEGIN ISOLATION LEVEL READ COMMITTED; {path}");
        let mut permit = None;
        let begin = match access {
            Access::Read => format!("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {path}"),
            Access::Write {
                actor,
                longest_wait,
            } => {
                let started = Instant::now();
                permit = Some(self.writers.take(project, longest_wait)?);
                // Zero would mean no limit.
                let milliseconds = longest_wait.saturating_sub(started.elapsed()).as_millis() + 1;
                format!(
                    "{write}; SET LOCAL lock_timeout = {milliseconds};
                     SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
                     SELECT pg_advisory_xact_lock({lock}); SET LOCAL lock_timeout = {}; SET LOCAL atodds.actor = {};
                     SELECT set_config('atodds.last_claim', coalesce(max(last_claim), 0)::text, true)
                     FROM projects WHERE project = {}",
                    LONGEST_WAIT.as_millis(),
                    literal(actor),
                    literal(project)
                )
            }
            Access::Upkeep => format!(
                "{write}; SET LOCAL lock_timeout = '1ms'; SET LOCAL synchronous_commit = off;
                 SELECT pg_advisory_xact_lock({lock}); SET LOCAL lock_timeout = '1s'"
            ),
        };
        self.start(project, &begin, permit)
    }

    /// Dead rows go with autovacuum, and the log and backups are the operator's to expire.
    fn erase_remnants(&self) -> DatabaseResult<()> {
        Ok(())
    }

    /// PostgreSQL checks each page as it reads it.
    fn damage(&self) -> DatabaseResult<Vec<String>> {
        Ok(Vec::new())
    }
}
