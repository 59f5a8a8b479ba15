//! One writer for each project holds a connection, so a locked project cannot use up the pool.

use std::{
    collections::HashSet,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Turns {
    writing: Mutex<HashSet<String>>,
    ended: Condvar,
}

pub struct Turn<'a> {
    turns: &'a Turns,
    project: String,
}

impl Turns {
    pub fn take(&self, project: &str) -> Result<Turn<'_>> {
        let writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.ended.wait_timeout_while(writing, PATIENCE, |it| it.contains(project));
        if !waited.unwrap_or_else(PoisonError::into_inner).0.insert(project.to_owned()) {
            return Err(Error::unavailable("another writer has kept the project locked")
                .hint("try again shortly"));
        }
        Ok(Turn { turns: self, project: project.to_owned() })
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.turns.writing.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.project);
        self.turns.ended.notify_all();
    }
}
