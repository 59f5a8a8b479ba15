//! Holds the models, and loads each when it is first needed.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use atodds_models::{
    Embed, Embedder, FileState, InBackground, Judge, JudgePairs, Memo, Memoised, ModelFiles,
    NoProgress, Precision, Profile, Progress, Purpose, Reader, Searches, Verify,
};

use crate::{
    calibration, screen,
    skipped::{SkippedCheck, Step},
};

type Loaded<T> = Result<Arc<T>, SkippedCheck>;

/// Loads each model on first need, so that most reads load none.
pub struct Detector {
    source: Option<(Profile, ModelFiles)>,
    embedder: OnceLock<Loaded<dyn Embed>>,
    judge: OnceLock<Loaded<dyn JudgePairs>>,
    /// These hold the models that loaded only on a later try.
    late_embedder: OnceLock<Arc<dyn Embed>>,
    late_judge: OnceLock<Arc<dyn JudgePairs>>,
    /// The strong model that the user has configured, if any. No write waits for it.
    pub reader: Option<Reader>,
    yields_to_reads: AtomicBool,
    pub searches: Arc<Searches>,
    is_downloading: AtomicBool,
    pub progress: Arc<dyn Progress>,
}

const RETRY_INTERVAL: std::time::Duration = std::time::Duration::from_secs(60);

fn is_missing<T: ?Sized>(first: &OnceLock<Loaded<T>>, late: &OnceLock<Arc<T>>) -> bool {
    late.get().is_none() && matches!(first.get(), Some(Err(skipped)) if skipped.lacks_model)
}

fn switched_off(check: Step) -> SkippedCheck {
    SkippedCheck::for_now(
        check,
        "models are switched off, so only rules and word search ran",
    )
}

fn not_loaded(check: Step, error: atodds_models::Error) -> SkippedCheck {
    SkippedCheck {
        lacks_model: true,
        ..SkippedCheck::for_now(check, error)
    }
}

impl Detector {
    pub fn new(
        profile: Profile,
        files: ModelFiles,
        reader: Option<Reader>,
        progress: Arc<dyn Progress>,
    ) -> Self {
        Self {
            source: Some((profile, files)),
            reader,
            progress,
            ..Self::with_models(None, None)
        }
    }

    /// Makes a detector with models that the caller has loaded, or with none.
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
            reader: None,
            late_embedder: OnceLock::new(),
            late_judge: OnceLock::new(),
            yields_to_reads: AtomicBool::default(),
            searches: Arc::default(),
            is_downloading: AtomicBool::default(),
            progress: Arc::new(NoProgress),
        }
    }

    /// Makes a judge that is loaded from now on give way to other work, as a server needs.
    pub fn yield_to_reads(&self) {
        self.yields_to_reads.store(true, Ordering::Relaxed);
    }

    /// Starts to download the missing models. Until that ends, every check goes on without the
    /// models and says so.
    pub fn download_in_background(self: &Arc<Self>) {
        let Some((profile, files)) = self.source.clone() else {
            return;
        };
        self.keep_trying();
        if files.offline {
            return;
        }
        let models = profile.embedder().into_iter().chain(profile.judge());
        let missing: Vec<_> = models
            .filter(|model| files.state(model, Verify::Size) != FileState::Ready)
            .collect();
        self.is_downloading
            .store(!missing.is_empty(), Ordering::SeqCst);
        let detector = self.clone();
        std::thread::spawn(move || {
            // A failure is met again, and reported, by the first check.
            let _ = missing
                .into_iter()
                .try_for_each(|model| files.fetch(model, &*detector.progress));
            detector.is_downloading.store(false, Ordering::SeqCst);
        });
    }

    fn require_downloaded(&self, check: Step) -> Result<(), SkippedCheck> {
        if self.is_downloading.load(Ordering::SeqCst) {
            return Err(SkippedCheck::for_now(
                check,
                "the models are still downloading",
            ));
        }
        Ok(())
    }

    /// Names the rules and the models, without loading them. An audit starts over when this changes.
    pub fn checks_id(&self) -> String {
        let judge = self
            .source
            .as_ref()
            .and_then(|(profile, _)| profile.judge());
        let digest = judge.map(|judge| judge.digest([screen::JSON, calibration::JSON].concat()));
        let rules = concat!(
            env!("CARGO_PKG_VERSION_MAJOR"),
            ".",
            env!("CARGO_PKG_VERSION_MINOR")
        );
        format!("{rules} {:.16}", digest.unwrap_or_default())
    }

    /// What stored vectors are labelled with: the embedder, and the way in which texts are split.
    pub fn vectors_id(&self) -> Result<String, SkippedCheck> {
        self.embedder()
            .map(|embedder| format!("{}/facts", embedder.id()))
    }

    /// Whether the judge was trained for this job. The multilingual judge has no adapter, so its
    /// scores say little.
    pub fn has_trained_judge(&self) -> bool {
        let judge = self
            .source
            .as_ref()
            .and_then(|(profile, _)| profile.judge());
        judge.is_none_or(|judge| judge.adapter.is_some())
    }

    pub fn embedder(&self) -> Result<&dyn Embed, SkippedCheck> {
        self.embedder_for(Purpose::Claims)
    }

    pub(crate) fn embedder_for(&self, purpose: Purpose) -> Result<&dyn Embed, SkippedCheck> {
        self.require_downloaded(Step::Embedding)?;
        match self.late_embedder.get() {
            Some(late) => Ok(&**late),
            None => self
                .embedder
                .get_or_init(|| self.load_embedder(purpose))
                .as_deref()
                .map_err(SkippedCheck::clone),
        }
    }

    fn load_embedder(&self, purpose: Purpose) -> Loaded<dyn Embed> {
        let step = Step::Embedding;
        let (profile, files) = self.source.as_ref().ok_or_else(|| switched_off(step))?;
        let model = profile.embedder().ok_or_else(|| switched_off(step))?;
        let embedder = Embedder::load_for(purpose, model, files, &*self.progress);
        Ok(Arc::new(embedder.map_err(|error| not_loaded(step, error))?))
    }

    pub fn has_tried_embedder(&self) -> bool {
        self.embedder.get().is_some() || self.is_downloading.load(Ordering::SeqCst)
    }

    pub fn judge(&self) -> Result<&dyn JudgePairs, SkippedCheck> {
        self.require_downloaded(Step::Judge)?;
        match self.late_judge.get() {
            Some(late) => Ok(&**late),
            None => self
                .judge
                .get_or_init(|| self.load_judge())
                .as_deref()
                .map_err(SkippedCheck::clone),
        }
    }

    fn load_judge(&self) -> Loaded<dyn JudgePairs> {
        let step = Step::Judge;
        let (profile, files) = self.source.as_ref().ok_or_else(|| switched_off(step))?;
        let model = profile.judge().ok_or_else(|| switched_off(step))?;
        let judge = Judge::load(model, Precision::Int8, files, &*self.progress);
        let judge = Arc::new(judge.map_err(|error| not_loaded(step, error))?);
        if !self.yields_to_reads.load(Ordering::Relaxed) {
            return Ok(judge);
        }
        let yielding = InBackground::new(judge, self.searches.clone());
        Ok(Arc::new(
            yielding.map_err(|error| SkippedCheck::for_now(step, error))?,
        ))
    }

    /// Whether a model has failed to load, and is still missing.
    pub fn is_degraded(&self) -> bool {
        is_missing(&self.embedder, &self.late_embedder) || is_missing(&self.judge, &self.late_judge)
    }

    /// Loads the models that have failed to. No check waits for this.
    pub fn retry_models(&self) {
        if !self.is_degraded() {
            return;
        }
        if self.embedder().is_err()
            && let Ok(embedder) = self.load_embedder(Purpose::Claims)
        {
            let _ = self.late_embedder.set(embedder);
        }
        if self.judge().is_err()
            && let Ok(judge) = self.load_judge()
        {
            let _ = self.late_judge.set(judge);
        }
    }

    /// Has a process that lives long try again for the models that it could not get.
    pub fn keep_trying(self: &Arc<Self>) {
        let detector = self.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(RETRY_INTERVAL);
                detector.retry_models();
            }
        });
    }

    /// Loads both models, downloading them if need be.
    pub fn load_models(&self) -> Result<(), SkippedCheck> {
        self.embedder()?;
        self.judge()?;
        Ok(())
    }

    /// Opens the memo of this name for the models in use.
    pub fn open_memo(&self, name: &str) -> Arc<Memo> {
        let opened = self
            .source
            .as_ref()
            .map(|(profile, files)| Memo::open(name, *profile, files));
        Arc::new(opened.unwrap_or_default())
    }

    /// Loads the models, and puts them behind a memo.
    #[must_use]
    pub fn with_memo(&self, memo: &Arc<Memo>) -> Self {
        fn wrap<T: ?Sized>(
            slot: &OnceLock<Loaded<T>>,
            wrap: impl FnOnce(Arc<T>) -> Arc<T>,
        ) -> OnceLock<Loaded<T>> {
            slot.get()
                .map_or_else(OnceLock::new, |loaded| loaded.clone().map(wrap).into())
        }
        // What fails to load is reported by the checks that it would have made.
        let _ = self.load_models();
        let is_downloading = self.require_downloaded(Step::Judge).is_err().into();
        Self {
            source: self.source.clone(),
            embedder: wrap(&self.embedder, |embedder| {
                Arc::new(Memoised(memo.clone(), embedder))
            }),
            judge: wrap(&self.judge, |judge| Arc::new(Memoised(memo.clone(), judge))),
            reader: self.reader.clone(),
            late_embedder: OnceLock::new(),
            late_judge: OnceLock::new(),
            yields_to_reads: AtomicBool::default(),
            searches: Arc::default(),
            is_downloading,
            progress: self.progress.clone(),
        }
    }
}
