//! Keeps the stored claims that checks have lately read, since the next act often has the same neighbours.

use std::sync::Arc;

use atodds_core::Result;
use atodds_detect::{SkippedCheck, Subject};
use quick_cache::{Weighter, sync::Cache};

const MOST_BYTES: u64 = 96 << 20;

/// The model whose vectors are in use or why there is none, and a text. A subject depends on nothing else.
type Key = (String, String);

pub struct KeptSubjects(Cache<Key, Arc<Subject>, ByteWeighter>);

#[derive(Clone)]
struct ByteWeighter;

impl Weighter<Key, Arc<Subject>> for ByteWeighter {
    fn weight(&self, _: &Key, subject: &Arc<Subject>) -> u64 {
        subject.bytes() as u64
    }
}

impl Default for KeptSubjects {
    fn default() -> Self {
        Self(Cache::with_weighter(10_000, MOST_BYTES, ByteWeighter))
    }
}

impl KeptSubjects {
    pub fn get_or_make(
        &self,
        model: &std::result::Result<String, SkippedCheck>,
        text: &str,
        make: impl FnOnce() -> Result<Subject>,
    ) -> Result<Arc<Subject>> {
        let key = (
            model.clone().unwrap_or_else(|missing| missing.reason),
            text.to_owned(),
        );
        if let Some(kept) = self.0.get(&key) {
            return Ok(kept);
        }
        let subject = Arc::new(make()?);
        // An embedding that failed may succeed next time.
        if model.is_err() || subject.skipped.iter().all(|skipped| !skipped.retry) {
            self.0.insert(key, subject.clone());
        }
        Ok(subject)
    }
}
