//! Writes that change no record: counts of use, read notices, and vectors that were missing.

use atodds_core::{Result, records::ClaimId};

use crate::{session::Session, store::Access};

/// An interrupted run keeps the steps that it has done.
const CLAIMS_PER_STEP: usize = 64;

impl Session<'_> {
    /// Use only nudges ranking, so a busy or read-only store goes without it.
    pub(crate) fn record_use(&self, claims: &[ClaimId]) {
        let record = || {
            let tx = self.begin(Access::Upkeep)?;
            tx.record_use(claims, self.engine.now())?;
            tx.commit()
        };
        if !claims.is_empty() {
            let _ = record();
        }
    }

    /// Clears the inbox up to and including an event, or all of it. Returns how many notices are left.
    pub fn mark_inbox_read(&self, from: Option<u32>, through: Option<u32>) -> Result<usize> {
        let tx = self.begin(self.write_access())?;
        tx.clear_inbox(
            &self.actor.name,
            from.unwrap_or(0),
            through.unwrap_or(u32::MAX),
        )?;
        let left = tx.count_inbox(&self.actor.name)?;
        tx.commit().map(|()| left)
    }

    /// Gives claims their vectors if many lack them, as after a restore. Otherwise it loads no model.
    pub fn index_restored(&self) -> Result<()> {
        if self.lacks_many_vectors()? && self.require_writer().is_ok() {
            self.embed_missing(self.write_access())?;
        }
        Ok(())
    }

    pub(crate) fn lacks_many_vectors(&self) -> Result<bool> {
        let tx = self.begin(Access::Read)?;
        let (counters, vectors) = tx.version()?;
        Ok(counters.claims as usize > vectors + CLAIMS_PER_STEP)
    }

    /// Gives every claim a vector from the current model, if there is one.
    pub(crate) fn embed_missing(&self, access: Access) -> Result<()> {
        let detector = &self.engine.detector;
        let Ok(model) = detector.vectors_id() else {
            return Ok(());
        };
        let missing = self.begin(Access::Read)?.claims_without_vectors(&model)?;
        let Some((missing, last)) = missing else {
            return Ok(());
        };
        let mut is_complete = true;
        for (step, ids) in missing.chunks(CLAIMS_PER_STEP).enumerate() {
            let tx = self.begin(Access::Read)?;
            let texts = ids
                .iter()
                .map(|&id| Ok(tx.claim(id)?.text))
                .collect::<Result<Vec<_>>>()?;
            drop(tx);
            let subjects = detector.subjects(&texts.iter().map(String::as_str).collect::<Vec<_>>());
            is_complete &= subjects.iter().all(|subject| !subject.vectors().is_empty());
            let tx = self.begin(access)?;
            ids.iter()
                .zip(subjects)
                .try_for_each(|(&id, subject)| tx.add_vectors(&model, id, &subject.vectors()))?;
            tx.commit()?;
            detector.progress.working(
                "Indexing claims",
                step * CLAIMS_PER_STEP + ids.len(),
                missing.len(),
            );
        }
        // The mark only saves looking again.
        if let Ok(tx) = self.begin(Access::Upkeep)
            && is_complete
        {
            tx.mark_vectors_complete(&model, last)?;
            tx.commit()?;
        }
        Ok(())
    }
}
