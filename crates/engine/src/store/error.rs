//! What the databases' errors mean to a user.

use atodds_core::{Error, NextStep};
use postgres::error::SqlState;
use rusqlite::ErrorCode;

/// An error inside a database's own module. It becomes an [`Error`] on the way out.
#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Postgres(#[from] postgres::Error),
    #[error(transparent)]
    Other(#[from] Error),
}

pub type DatabaseResult<T> = std::result::Result<T, DatabaseError>;

/// The source of an error with which the database turned a statement down, as a constraint or a trigger does.
#[derive(Debug, thiserror::Error)]
#[error("the store refused: {cause}")]
pub struct Refused {
    cause: String,
    source: DatabaseError,
}

impl From<DatabaseError> for Error {
    fn from(error: DatabaseError) -> Self {
        let explained = match error {
            DatabaseError::Other(error) => return error,
            DatabaseError::Sqlite(ref error) => explain_sqlite(error),
            DatabaseError::Postgres(ref error) => explain_postgres(error),
        };
        match explained {
            Meaning::Failure(failure) => failure.caused_by(error),
            Meaning::Refusal(cause) => Self::storage(Refused {
                cause,
                source: error,
            })
            .hint(NextStep::CheckStore),
        }
    }
}

enum Meaning {
    Failure(Error),
    Refusal(String),
}

pub fn busy() -> Error {
    Error::unavailable("another writer has kept the store locked")
        .hint("try again when it has finished")
}

pub fn is_busy<T>(result: &rusqlite::Result<T>) -> bool {
    matches!(result, Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
}

pub fn is_unwritable(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied)
    )
}

fn explain_sqlite(error: &rusqlite::Error) -> Meaning {
    Meaning::Failure(match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy) => busy(),
        Some(ErrorCode::DiskFull) => Error::storage("the disk is full")
            .hint("free some space and try again; nothing was half written"),
        Some(ErrorCode::SystemIoFailure) => {
            Error::storage("the disk refused a read or write, and may be full")
                .hint("check its free space and quota, then try again; nothing was half written")
        }
        _ if is_unwritable(error) => Error::storage("the store cannot be opened for writing")
            .hint("check that the path is a file, and that it and its folder are writable"),
        Some(ErrorCode::NotADatabase) => {
            Error::storage("the file is not an atodds store").hint(NextStep::ChooseAnotherStore)
        }
        Some(ErrorCode::DatabaseCorrupt) => Error::storage("the store is damaged")
            .hint("restore a backup, or an export into a new store"),
        _ => return Meaning::Refusal(error.to_string()),
    })
}

fn explain_postgres(error: &postgres::Error) -> Meaning {
    let Some(refusal) = error.as_db_error() else {
        let cause =
            std::error::Error::source(error).map_or_else(|| error.to_string(), ToString::to_string);
        let failure = Error::unavailable(cause).at("the database cannot be reached");
        let io_error = std::error::Error::source(error)
            .and_then(|cause| cause.downcast_ref::<std::io::Error>());
        let is_untrusted = io_error
            .and_then(|cause| cause.get_ref())
            .is_some_and(|cause| cause.is::<rustls::Error>());
        return Meaning::Failure(failure.hint(if is_untrusted {
            "if the host has a certificate authority of its own, as Supabase does, add sslrootcert=FILE to the URL"
        } else {
            "check that PostgreSQL is running, then try again"
        }));
    };
    // Its detail is left out, since that can quote a row.
    let message = refusal.message();
    Meaning::Failure(match refusal.code().code().get(..2).unwrap_or_default() {
        _ if refusal.code() == &SqlState::DISK_FULL => {
            Error::storage("the database's disk is full")
                .hint("free some space; nothing was half written")
        }
        _ if refusal.code() == &SqlState::LOCK_NOT_AVAILABLE => busy(),
        "08" | "40" | "53" | "55" | "57" => Error::unavailable(message)
            .at("the database is unavailable")
            .hint("try again shortly"),
        "28" | "3D" => Error::storage(message)
            .at("the database refused the connection")
            .hint("check the user, password and database in its URL"),
        _ => return Meaning::Refusal(message.to_owned()),
    })
}
