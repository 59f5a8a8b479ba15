//! Keeps a slow or broken store from holding up the user.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use atodds_api::Backend;
use atodds_core::{Error, Result};
use atodds_workspace::{IfMissing, Workspace};

/// Does the work on a thread of its own, so that neither a hang nor a panic stops the hook. Returns
/// `None` if it is not done in time.
pub fn at_most<T: Send + 'static>(
    timeout: Duration,
    workspace: &Arc<Workspace>,
    work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
) -> Option<Result<T>> {
    let (send, result) = mpsc::channel();
    let workspace = Arc::clone(workspace);
    match thread::Builder::new().spawn(move || drop(send.send(work(&workspace)))) {
        Ok(_) => result.recv_timeout(timeout).ok(),
        Err(error) => Some(Err(Error::internal(error))),
    }
}

pub fn too_late<T>() -> Result<T> {
    Err(Error::unavailable("it did not answer in time"))
}

pub fn read<T>(workspace: &Workspace, ask: impl FnOnce(Backend) -> Result<T>) -> Result<T> {
    // A store that was named and is not there is down, not new.
    let if_missing = if workspace.config.is_store_named {
        IfMissing::Fail
    } else {
        IfMissing::Empty
    };
    workspace.with_backend(if_missing, ask)
}
