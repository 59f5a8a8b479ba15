//! Lets a large act keep other writers out of its own project, without the lock that all projects share.
//!
//! A reservation is a locked file beside the store, so it ends with its process. It only saves work:
//! the act still makes sure, under the store's lock, that the project has not changed.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use atodds_core::Error;
use sha2::{Digest, Sha256};

use super::{
    error::{DatabaseResult, busy},
    waiting::{LONGEST_WAIT, retry_while},
};

pub struct Reservation {
    path: PathBuf,
    _locked: File,
}

fn path_of(store: &Path, project: &str) -> PathBuf {
    let mut path = store.as_os_str().to_owned();
    path.push(format!("-{:.16}", hex::encode(Sha256::digest(project))));
    path.into()
}

fn wait_for(
    limit: Duration,
    try_lock: impl Fn() -> Result<(), TryLockError>,
) -> DatabaseResult<()> {
    let is_held = || matches!(try_lock(), Err(TryLockError::WouldBlock));
    if retry_while(limit, |is_held| *is_held, is_held) {
        return Err(busy().into());
    }
    Ok(())
}

impl Reservation {
    pub fn take(store: &Path, project: &str) -> DatabaseResult<Self> {
        let path = path_of(store, project);
        let file = File::create(&path).map_err(Error::storage)?;
        wait_for(LONGEST_WAIT, || file.try_lock())?;
        Ok(Self {
            path,
            _locked: file,
        })
    }

    pub fn wait_out(store: &Path, project: &str, limit: Duration) -> DatabaseResult<()> {
        match File::open(path_of(store, project)) {
            Ok(file) => wait_for(limit, || file.try_lock_shared()),
            Err(_) => Ok(()),
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
