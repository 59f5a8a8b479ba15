//! Where this process's writers queue for a lock. They hold no connection meanwhile, so a lock that is
//! held for long cannot use up the pool.

use std::{
    collections::HashSet,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use atodds_core::Result;

use super::error::busy;

#[derive(Default)]
pub struct Writers {
    taken: Mutex<HashSet<String>>,
    ended: Condvar,
}

pub struct WritePermit<'a> {
    writers: &'a Writers,
    lock: String,
}

impl Writers {
    pub fn take(&self, lock: &str, longest_wait: Duration) -> Result<WritePermit<'_>> {
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self
            .ended
            .wait_timeout_while(taken, longest_wait, |taken| taken.contains(lock));
        let (mut taken, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if !taken.insert(lock.to_owned()) {
            return Err(busy());
        }
        Ok(WritePermit {
            writers: self,
            lock: lock.to_owned(),
        })
    }
}

impl Drop for WritePermit<'_> {
    fn drop(&mut self) {
        self.writers
            .taken
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&self.lock);
        self.writers.ended.notify_all();
    }
}
