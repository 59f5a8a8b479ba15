//! Does what had to wait for the models: vectors, and checks of claims written without them.

use atodds_core::Result;

use super::Mode;
use crate::{
    Engine, Session,
    store::Access,
    views::{Done, Effects, Rechecked},
};

/// Each transaction checks this many claims, so that an interrupted run keeps what it has done.
const CLAIMS_PER_STEP: usize = 64;

impl Session<'_> {
    /// Checks up to `most` claims that were written while a model was missing, each with the
    /// powers of its write.
    pub fn catch_up(&self, most: usize) -> Result<Done<Rechecked>> {
        self.release_from_expired();
        let tx = self.begin(Access::Read)?;
        let (waiting, remaining) = (tx.unchecked(most)?, tx.count_unchecked()?);
        drop(tx);
        let detector = &self.engine.detector;
        let mut done = Done {
            subject: Rechecked {
                rechecked: 0,
                remaining,
            },
            effects: Effects::default(),
        };
        if waiting.is_empty() || self.require_writer().is_err() || detector.load_models().is_err() {
            return Ok(done);
        }
        self.embed_missing(self.write_access())?;
        for ids in waiting.chunks(CLAIMS_PER_STEP) {
            let effects = self.without_key().change(Mode::Commit, &[], |change| {
                change.start_rechecking()?;
                change.to_check.extend(ids);
                change.effects()
            })?;
            done.subject.rechecked += ids.len();
            done.effects.add(effects);
            crate::store::give_way();
        }
        done.subject.remaining = self.begin(Access::Read)?.count_unchecked()?;
        Ok(done)
    }
}

impl Engine {
    /// Returns the keys of the projects that had claims to check.
    pub fn catch_up_everywhere(&self) -> Result<Vec<String>> {
        self.in_each_project(|session| {
            session.index_restored()?;
            Ok(session.catch_up(usize::MAX)?.subject.rechecked > 0)
        })
    }
}
