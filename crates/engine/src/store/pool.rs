//! Connections, opened as they are needed. A command that needs one never opens a second.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use atodds_core::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Pool<C> {
    state: Mutex<State<C>>,
    returned: Condvar,
}

struct State<C> {
    idle: Vec<C>,
    free_places: usize,
}

/// A place in the pool, which is free again when this is dropped.
pub struct Lease<'a, C> {
    pool: &'a Pool<C>,
    /// What is left here goes back to the pool.
    pub connection: Option<C>,
}

impl<C> Pool<C> {
    pub fn new(first: Option<C>, size: usize) -> Self {
        Self {
            state: Mutex::new(State {
                idle: Vec::from_iter(first),
                free_places: size,
            }),
            returned: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State<C>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a free place. The lease holds an idle connection, if there is one.
    pub fn lease(&self) -> Result<Lease<'_, C>> {
        let waited = self
            .returned
            .wait_timeout_while(self.state(), TIMEOUT, |state| state.free_places == 0);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state.free_places = state.free_places.checked_sub(1).ok_or_else(|| {
            Error::unavailable("every connection to the store is busy").hint("try again shortly")
        })?;
        Ok(Lease {
            pool: self,
            connection: state.idle.pop(),
        })
    }
}

impl<C> Drop for Lease<'_, C> {
    fn drop(&mut self) {
        let mut state = self.pool.state();
        state.idle.extend(self.connection.take());
        state.free_places += 1;
        self.pool.returned.notify_one();
    }
}
