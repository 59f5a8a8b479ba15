//! Compares texts: the rules first, then the judge, with whichever models are there.

mod compare;
mod subject;

use std::sync::{Arc, OnceLock};

use atodds_models::{
    Embed, Embedder, Judge, JudgePairs, ModelFiles, NoProgress, Precision, Profile, Progress,
    SecondOpinion,
};
pub use compare::{Compared, Plan};
use serde::Serialize;
pub use subject::{Subject, cosine};

atodds_core::named_enum!(Step {
    Embedding = "embedding",
    Judge = "judge",
    SecondOpinion = "second_opinion",
});

/// A check that could not run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SkippedCheck {
    pub check: Step,
    pub reason: String,
    /// Whether the check could run later, once a model is there.
    #[serde(skip)]
    pub retry: bool,
}

impl SkippedCheck {
    fn for_now(check: Step, reason: impl ToString) -> Self {
        Self { check, reason: reason.to_string(), retry: true }
    }

    fn for_good(check: Step, reason: impl ToString) -> Self {
        Self { retry: false, ..Self::for_now(check, reason) }
    }
}

pub fn add_skipped(all: &mut Vec<SkippedCheck>, more: impl IntoIterator<Item = SkippedCheck>) {
    for skipped in more {
        if !all.contains(&skipped) {
            all.push(skipped);
        }
    }
}

type Loaded<T> = Result<Arc<T>, String>;

/// Loads each model on first need, so that most reads load none.
pub struct Detector {
    source: Option<(Profile, ModelFiles)>,
    embedder: OnceLock<Loaded<dyn Embed>>,
    judge: OnceLock<Loaded<dyn JudgePairs>>,
    second_opinion: Option<SecondOpinion>,
    pub(crate) progress: Arc<dyn Progress>,
}

const SWITCHED_OFF: &str = "models are switched off, so only rules and word search ran";

impl Detector {
    pub fn new(
        profile: Profile,
        files: ModelFiles,
        second_opinion: Option<SecondOpinion>,
        progress: Arc<dyn Progress>,
    ) -> Self {
        Self {
            source: Some((profile, files)),
            second_opinion,
            progress,
            ..Self::with_models(None, None)
        }
    }

    /// With models that the caller has loaded, or with none.
    pub fn with_models(
        embedder: Option<Arc<dyn Embed>>,
        judge: Option<Arc<dyn JudgePairs>>,
    ) -> Self {
        fn given<T: ?Sized>(model: Option<Arc<T>>) -> OnceLock<Loaded<T>> {
            model.map_or_else(OnceLock::new, |model| OnceLock::from(Ok(model)))
        }
        Self {
            source: None,
            embedder: given(embedder),
            judge: given(judge),
            second_opinion: None,
            progress: Arc::new(NoProgress),
        }
    }

    pub fn embedder(&self) -> Result<&dyn Embed, SkippedCheck> {
        let loaded = self.embedder.get_or_init(|| {
            let (profile, files) = self.source.as_ref().ok_or(SWITCHED_OFF)?;
            let embedder =
                Embedder::load(profile.embedder().ok_or(SWITCHED_OFF)?, files, &*self.progress);
            Ok(Arc::new(embedder.map_err(with_repair)?))
        });
        loaded.as_deref().map_err(|reason| SkippedCheck::for_now(Step::Embedding, reason))
    }

    pub(crate) fn has_tried_embedder(&self) -> bool {
        self.embedder.get().is_some()
    }

    pub fn judge(&self) -> Result<&dyn JudgePairs, SkippedCheck> {
        let loaded = self.judge.get_or_init(|| {
            let (profile, files) = self.source.as_ref().ok_or(SWITCHED_OFF)?;
            let judge = Judge::load(
                profile.judge().ok_or(SWITCHED_OFF)?,
                Precision::Int8,
                files,
                &*self.progress,
            );
            Ok(Arc::new(judge.map_err(with_repair)?))
        });
        loaded.as_deref().map_err(|reason| SkippedCheck::for_now(Step::Judge, reason))
    }
}

fn with_repair(error: atodds_models::Error) -> String {
    format!("{error}; `atodds models pull` fetches it")
}
