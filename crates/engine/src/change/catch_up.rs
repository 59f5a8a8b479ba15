//! Does what had to wait for the models: vectors, and checks of claims written without them.

use super::Mode;
use crate::{
    Result, Session,
    store::Access,
    views::{Done, Effects, Rechecked},
};

/// Claims per transaction, so that an interrupted run keeps what it has done.
const STEP: usize = 64;

impl Session<'_> {
    /// Gives every claim a vector from the current model, if there is one.
    pub(crate) fn embed_missing(&self, access: Access) -> Result<()> {
        let detector = &self.engine.detector;
        let Ok(model) = detector.embedder().map(|embedder| embedder.id()) else { return Ok(()) };
        let mut missing = self.begin(Access::Read)?.claims_without_vectors(&model)?;
        missing.sort();
        for (step, ids) in missing.chunks(STEP).enumerate() {
            let tx = self.begin(Access::Read)?;
            let texts = ids.iter().map(|&id| Ok(tx.claim(id)?.text)).collect::<Result<Vec<_>>>()?;
            drop(tx);
            let subjects = detector.subjects(&texts.iter().map(String::as_str).collect::<Vec<_>>());
            let tx = self.begin(access)?;
            ids.iter()
                .zip(subjects)
                .try_for_each(|(&id, subject)| tx.add_vectors(&model, id, &subject.vectors()))?;
            tx.commit()?;
            detector.progress.working("Indexing claims", step * STEP + ids.len(), missing.len());
        }
        Ok(())
    }

    /// Checks up to `most` claims that were written while a model was missing. It has the
    /// caller's powers: between two confirmed claims an agent can only leave a suspect.
    pub fn catch_up(&self, most: usize) -> Result<Done<Rechecked>> {
        let waiting = self.begin(Access::Read)?.unchecked()?;
        let detector = &self.engine.detector;
        let mut done = Done {
            subject: Rechecked { rechecked: 0, remaining: waiting.len() },
            effects: Effects::default(),
        };
        if waiting.is_empty()
            || self.require_writer().is_err()
            || detector.embedder().and_then(|_| detector.judge()).is_err()
        {
            return Ok(done);
        }
        self.embed_missing(self.write_access())?;
        for ids in waiting[..most.min(waiting.len())].chunks(STEP) {
            let effects = self.change(Mode::Commit, &[], |change| {
                change.to_check.extend(ids);
                change.effects()
            })?;
            done.subject.rechecked += ids.len();
            done.effects.tensions.extend(effects.tensions);
            done.effects.suspects.extend(effects.suspects);
            done.effects.changed.extend(effects.changed);
            crate::detect::add_skipped(&mut done.effects.skipped_checks, effects.skipped_checks);
        }
        done.subject.remaining = self.begin(Access::Read)?.unchecked()?.len();
        Ok(done)
    }
}
