//! Runs a judge on threads of its own, at a low priority, so that it holds up no search.

use std::sync::Arc;

use atodds_core::verdict::{Opinion, Thresholds};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, JudgePairs, Result};

pub struct InBackground {
    judge: Arc<dyn JudgePairs>,
    threads: ThreadPool,
}

impl InBackground {
    pub fn new(judge: Arc<dyn JudgePairs>) -> Result<Self> {
        let threads = ThreadPoolBuilder::new().start_handler(|_| {
            // Only on Linux is a priority one thread's own.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(5);
        });
        Ok(Self { judge, threads: threads.build().map_err(Error::inference)? })
    }
}

impl JudgePairs for InBackground {
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Opinion>> {
        self.threads.install(|| self.judge.judge(pairs))
    }

    fn thresholds(&self) -> Thresholds {
        self.judge.thresholds()
    }
}
