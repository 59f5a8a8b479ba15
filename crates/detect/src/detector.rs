//! Holds the models, and loads each when it is first needed.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use atodds_models::{
    Embed, Embedder, Endpoint, FileState, InBackground, Judge, JudgePairs, Memo, Memoised,
    ModelFiles, NoProgress, Precision, Profile, Progress, Searches, Verify,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{calibration, screen};

atodds_core::named_enum!(Step {
    Embedding = "embedding",
    Judge = "judge",
    SecondOpinion = "second_opinion",
    Extraction = "extraction",
});

/// A check that could not run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SkippedCheck {
    pub check: Step,
    pub reason: String,
    /// Whether the check could run later, once a model is there.
    #[serde(skip)]
    pub retry: bool,
}

impl SkippedCheck {
    pub(crate) fn for_now(check: Step, reason: impl ToString) -> Self {
        Self { check, reason: reason.to_string(), retry: true }
    }

    pub(crate) fn for_good(check: Step, reason: impl ToString) -> Self {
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
    pub(crate) endpoint: Option<Endpoint>,
    yields_to_reads: AtomicBool,
    pub searches: Arc<Searches>,
    is_downloading: AtomicBool,
    pub progress: Arc<dyn Progress>,
}

const SWITCHED_OFF: &str = "models are switched off, so only rules and word search ran";

impl Detector {
    pub fn new(
        profile: Profile,
        files: ModelFiles,
        endpoint: Option<Endpoint>,
        progress: Arc<dyn Progress>,
    ) -> Self {
        Self { source: Some((profile, files)), endpoint, progress, ..Self::with_models(None, None) }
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
            endpoint: None,
            yields_to_reads: AtomicBool::default(),
            searches: Arc::default(),
            is_downloading: AtomicBool::default(),
            progress: Arc::new(NoProgress),
        }
    }

    /// For a server: judges that are loaded from now on give way to other work.
    pub fn yield_to_reads(&self) {
        self.yields_to_reads.store(true, Ordering::Relaxed);
    }

    /// Until that ends, every check goes on without the models and says so.
    pub fn download_in_background(self: &Arc<Self>) {
        let Some((profile, files)) = self.source.clone().filter(|(_, files)| !files.offline) else {
            return;
        };
        let models = profile.embedder().into_iter().chain(profile.judge());
        let missing: Vec<_> =
            models.filter(|model| files.state(model, Verify::Size) != FileState::Ready).collect();
        self.is_downloading.store(!missing.is_empty(), Ordering::SeqCst);
        let detector = self.clone();
        std::thread::spawn(move || {
            // A failure is met again, and reported, by the first check.
            let _ =
                missing.into_iter().try_for_each(|model| files.fetch(model, &*detector.progress));
            detector.is_downloading.store(false, Ordering::SeqCst);
        });
    }

    fn require_downloaded(&self, check: Step) -> Result<(), SkippedCheck> {
        match self.is_downloading.load(Ordering::SeqCst) {
            true => Err(SkippedCheck::for_now(check, "the models are still downloading")),
            false => Ok(()),
        }
    }

    /// Names the rules and the models, without loading them. An audit starts over when this changes.
    pub fn checks_id(&self) -> String {
        let judge = self.source.as_ref().and_then(|(profile, _)| profile.judge());
        let digest = judge.map(|judge| judge.digest([screen::JSON, calibration::JSON].concat()));
        let rules = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
        format!("{rules} {:.16}", digest.unwrap_or_default())
    }

    /// What stored vectors are labelled with: the embedder, and the way in which texts are split.
    pub fn vectors_id(&self) -> Result<String, SkippedCheck> {
        self.embedder().map(|embedder| format!("{}/facts", embedder.id()))
    }

    /// The multilingual judge has no adapter, so its scores say little.
    pub fn has_trained_judge(&self) -> bool {
        let judge = self.source.as_ref().and_then(|(profile, _)| profile.judge());
        judge.is_none_or(|judge| judge.adapter.is_some())
    }

    pub fn embedder(&self) -> Result<&dyn Embed, SkippedCheck> {
        self.require_downloaded(Step::Embedding)?;
        let loaded = self.embedder.get_or_init(|| {
            let (profile, files) = self.source.as_ref().ok_or(SWITCHED_OFF)?;
            let embedder =
                Embedder::load(profile.embedder().ok_or(SWITCHED_OFF)?, files, &*self.progress);
            Ok(Arc::new(embedder.map_err(with_repair)?))
        });
        loaded.as_deref().map_err(|reason| SkippedCheck::for_now(Step::Embedding, reason))
    }

    pub fn has_tried_embedder(&self) -> bool {
        self.embedder.get().is_some() || self.is_downloading.load(Ordering::SeqCst)
    }

    pub fn judge(&self) -> Result<&dyn JudgePairs, SkippedCheck> {
        self.require_downloaded(Step::Judge)?;
        let loaded = self.judge.get_or_init(|| {
            let (profile, files) = self.source.as_ref().ok_or(SWITCHED_OFF)?;
            let model = profile.judge().ok_or(SWITCHED_OFF)?;
            let judge = Judge::load(model, Precision::Int8, files, &*self.progress);
            let judge = Arc::new(judge.map_err(with_repair)?);
            if self.yields_to_reads.load(Ordering::Relaxed) {
                return Ok(Arc::new(
                    InBackground::new(judge, self.searches.clone())
                        .map_err(|error| error.to_string())?,
                ));
            }
            Ok(judge)
        });
        loaded.as_deref().map_err(|reason| SkippedCheck::for_now(Step::Judge, reason))
    }

    /// Loads the models, and puts them behind a memo.
    #[must_use]
    pub fn with_memo(&self, memo: &Arc<Memo>) -> Self {
        fn wrap<T: ?Sized>(
            slot: &OnceLock<Loaded<T>>,
            wrap: impl FnOnce(Arc<T>) -> Arc<T>,
        ) -> OnceLock<Loaded<T>> {
            slot.get().map_or_else(OnceLock::new, |loaded| loaded.clone().map(wrap).into())
        }
        // What fails to load is reported by the checks that it would have made.
        let _ = self.embedder().and_then(|_| self.judge());
        let is_downloading = self.require_downloaded(Step::Judge).is_err().into();
        Self {
            source: self.source.clone(),
            embedder: wrap(&self.embedder, |it| Arc::new(Memoised(memo.clone(), it))),
            judge: wrap(&self.judge, |judge| Arc::new(Memoised(memo.clone(), judge))),
            endpoint: self.endpoint.clone(),
            yields_to_reads: AtomicBool::default(),
            searches: Arc::default(),
            is_downloading,
            progress: self.progress.clone(),
        }
    }
}

fn with_repair(error: atodds_models::Error) -> String {
    format!("{error}; `atodds models pull` fetches it")
}
