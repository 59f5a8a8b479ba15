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
mod writers;

use connect::Connector;
use postgres::{Client, error::SqlState};
use sql::{literal, lock_key};
use transaction::PostgresTransaction;
use writers::Writers;

use super::{
    Access,
    database::{Database, Transaction},
    error::DatabaseResult,
    pool::Pool,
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
            pool: Pool::new(client, connector.pool_size),
            writers: Writers::default(),
            connector,
            set_path,
        })
    }
}

impl Database for Postgres {
    fn begin(&self, project: &str, access: Access) -> DatabaseResult<Box<dyn Transaction + '_>> {
        let (path, lock) = (&self.set_path, lock_key(project));
        // A writer reads what was committed before it got the lock, and then nothing can change.
        let write = format!("BEGIN ISOLATION LEVEL READ COMMITTED; {path}");
        let begin = match access {
            Access::Read => format!("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {path}"),
            Access::Write { actor } => format!(
                "{write}; SET LOCAL lock_timeout = '60s'; SET LOCAL atodds.actor = {};
                 SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
                 SELECT pg_advisory_xact_lock({lock});
                 SELECT set_config('atodds.last_claim', coalesce(max(last_claim), 0)::text, true)
                 FROM projects WHERE project = {}",
                literal(actor),
                literal(project)
            ),
            Access::Upkeep => format!(
                "{write}; SET LOCAL lock_timeout = '1ms'; SET LOCAL synchronous_commit = off;
                 SELECT pg_advisory_xact_lock({lock}); SET LOCAL lock_timeout = '1s'"
            ),
        };
        let permit = match access {
            Access::Write { .. } => Some(self.writers.take(project)?),
            Access::Read | Access::Upkeep => None,
        };
        let mut lease = self.pool.lease()?;
        // An idle connection may have died with the database, so it gets a fresh one as a second try.
        let mut idle = lease.connection.take();
        loop {
            let was_idle = idle.is_some();
            let mut client = idle.take().map_or_else(|| self.connector.connect(), Ok)?;
            match client.batch_execute(&begin) {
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

    /// Dead rows go with autovacuum, and the log and backups are the operator's to expire.
    fn erase_remnants(&self) -> DatabaseResult<()> {
        Ok(())
    }

    /// PostgreSQL checks each page as it reads it.
    fn damage(&self) -> DatabaseResult<Vec<String>> {
        Ok(Vec::new())
    }
}
