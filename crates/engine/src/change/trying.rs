//! Runs an act so that it holds the write lock only briefly.
//!
//! Models must not run under the lock. So an act is first tried with the pairs that need the judge
//! only written down. If there were any, it is rolled back, they are judged with no lock held, and
//! it is tried again. What arrived meanwhile is found by that next try.
//!
//! SQLite has one lock for all projects, and even the rules take long on a large batch. Such an act
//! is tried on a private copy of its project. The store then only repeats the copy's writes. If the
//! project has changed meanwhile, the act reserves it for the next try, which holds up no other project.
//!
//! A dry run takes no lock, and its writes stay in memory. Like a search, it first indexes claims that
//! lack vectors, if the store is free.

use atodds_core::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};

use super::{Change, Mode, checker::Checker, staleness::refusing_if_changed};
use crate::{
    Session,
    learning::relearn,
    store::{Access, Journal, OneLock, Tx},
};

/// An act that finds new pairs for the judge on so many tries is refused.
const MOST_TRIES: usize = 64;
/// A few acts, such as a change of settings, wait for no reservation, and can still spoil a try.
const TRIES_ON_COPY: usize = 4;
/// An act with more new text than this is large.
const LARGE_BYTES: usize = 16_000;

impl Session<'_> {
    /// Runs `act` in a transaction, and again while it leaves work for the models. `texts` are the
    /// new texts that it will check, which are embedded before it starts.
    pub(super) fn change<T: Serialize + DeserializeOwned>(
        &self,
        mode: Mode,
        texts: &[&str],
        act: impl Fn(&mut Change) -> Result<T>,
    ) -> Result<T> {
        if mode == Mode::Commit {
            self.require_writer()?;
        }
        let mode = if self.caution.is_rehearsal {
            Mode::DryRun
        } else {
            mode
        };
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        let is_large = bytes > LARGE_BYTES;
        // A small act is soon over, and a retry then finds it done.
        let checker = Checker::new(self.engine, self.abandoned.as_deref().filter(|_| is_large));
        if !texts.is_empty() {
            match mode {
                Mode::Commit => self.embed_missing(self.write_access())?,
                Mode::DryRun => drop(self.embed_missing(Access::Upkeep)),
            }
            checker.embed(texts)?;
        }
        // Copying one claim takes about as long as checking one byte.
        if let Some(lock) = self.engine.store.one_lock()
            && mode == Mode::Commit
            && is_large
            && bytes > self.begin(Access::Read)?.counters()?.claims as usize
        {
            return self.try_on_copies(lock, &checker, &act);
        }
        self.try_in_place(mode, &checker, &act)
    }

    fn try_in_place<T: Serialize + DeserializeOwned>(
        &self,
        mode: Mode,
        checker: &Checker,
        act: &impl Fn(&mut Change) -> Result<T>,
    ) -> Result<T> {
        for _ in 0..MOST_TRIES {
            let tx = match mode {
                Mode::Commit => self.take_lock()?,
                Mode::DryRun => self.engine.store.begin_dry_run(&self.project)?,
            };
            let result = self.try_once(&tx, checker, act);
            if !checker.has_deferred() {
                if mode == Mode::Commit && result.is_ok() {
                    tx.commit()?;
                }
                return result;
            }
            drop(tx);
            checker.work_off_deferred()?;
        }
        Err(kept_changing())
    }

    fn take_lock(&self) -> Result<Tx<'_>> {
        if let Some(lock) = self.engine.store.one_lock() {
            lock.wait_while_reserved(&self.project, self.longest_wait())?;
        }
        self.begin(self.write_access())
    }

    fn try_on_copies<T: Serialize + DeserializeOwned>(
        &self,
        lock: OneLock,
        checker: &Checker,
        act: &impl Fn(&mut Change) -> Result<T>,
    ) -> Result<T> {
        let mut reservation = None;
        for _ in 0..=TRIES_ON_COPY {
            let mut copy = lock.copy_of(&self.project)?;
            let journal = Journal::default();
            let on_copy = copy.begin(&self.project, self.write_access(), &journal)?;
            let version = on_copy.version()?;
            let result = self.try_once(&on_copy, checker, act);
            // Only the first try gathers pairs, which the judge reads quicker together. No lock is held meanwhile.
            checker.stop_deferring();
            if checker.has_deferred() {
                drop(on_copy);
                checker.work_off_deferred()?;
                continue;
            }
            let done = result?;
            on_copy.commit()?;
            let tx = match reservation {
                Some(_) => self.begin(self.write_access())?,
                None => self.take_lock()?,
            };
            if tx.version()? == version {
                tx.replay(&journal)?;
                tx.commit()?;
                return Ok(done);
            }
            drop(tx);
            if reservation.is_none() {
                reservation = Some(lock.reserve(&self.project)?);
            }
        }
        Err(kept_changing())
    }

    fn try_once<T: Serialize + DeserializeOwned>(
        &self,
        tx: &Tx,
        checker: &Checker,
        act: &impl Fn(&mut Change) -> Result<T>,
    ) -> Result<T> {
        let mut change = Change::new(self, tx, checker)?;
        let done = self.once(tx, || {
            refusing_if_changed(tx, self.caution.seen, || act(&mut change))
        })?;
        if change.rulings_changed.get() && !checker.has_deferred() {
            relearn(tx)?;
        }
        Ok(done)
    }
}

fn kept_changing() -> Error {
    Error::unavailable("other writers kept changing what this write is checked against")
        .hint("nothing was written, so try again")
}
