//! Opens a connection to a store's file, and makes it ready.

use std::path::Path;

use atodds_core::Error;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

use super::{schema, transaction};
use crate::store::error::{DatabaseError, DatabaseResult, busy, is_unwritable};

/// A store holds captured chat and webhook secrets, so it is its owner's alone. One that someone has
/// opened to a group, and to no one else, stays so.
#[cfg(unix)]
pub fn keep_private(path: &Path, is_new: bool) {
    use std::{fs, os::unix::fs::PermissionsExt};
    for ending in ["", "-wal", "-shm"] {
        let mut file = path.as_os_str().to_owned();
        file.push(ending);
        let Ok(mode) = fs::metadata(&file).map(|file| file.permissions().mode()) else {
            continue;
        };
        if is_new || mode & 0o007 != 0 {
            // Another user's file cannot be changed, and some file systems have no modes.
            let _ = fs::set_permissions(&file, fs::Permissions::from_mode(mode & 0o700));
        }
    }
}

pub fn connect(path: &Path, flags: OpenFlags) -> DatabaseResult<Connection> {
    // The URI flag is left out, so a path is a path even if it starts with "file:".
    let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    match Connection::open_with_flags(path, flags)
        .map_err(Into::into)
        .and_then(prepared)
    {
        Err(DatabaseError::Sqlite(error)) if is_unwritable(&error) && path.is_file() => {
            connect_as_it_lies(path).map_err(|_| error.into())
        }
        connected => connected,
    }
}

/// Opens a store in a folder that cannot be written, as in an agent's sandbox. SQLite reads such a
/// store by itself while it has a log, but cannot create one. With no log, the file holds everything.
fn connect_as_it_lies(path: &Path) -> DatabaseResult<Connection> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if std::fs::metadata(log).is_ok_and(|log| log.len() > 0) {
        return Err(busy().into());
    }
    let whole = std::path::absolute(path).map_err(Error::storage)?;
    let bytes = whole.as_os_str().as_encoded_bytes();
    let uri = format!(
        "file:{}?immutable=1",
        percent_encode(bytes, NON_ALPHANUMERIC)
    );
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    prepared(Connection::open_with_flags(uri, flags)?)
}

pub fn prepared(mut connection: Connection) -> DatabaseResult<Connection> {
    schema::prepare(&mut connection)?;
    transaction::add_functions(&connection)?;
    connection.set_prepared_statement_cache_capacity(128);
    Ok(connection)
}
