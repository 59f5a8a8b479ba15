//! Remembers one act's embeddings and verdicts from try to try, and puts off the judge's work.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use atodds_core::{
    Error, Result,
    records::{Check, Claim, Evidence},
};
use atodds_detect::{Compared, Crowd, Detector, Framing, Plan, Subject};

use crate::{Engine, store::Tx, subjects::KeptSubjects};

const TEXTS_PER_STEP: usize = 64;
const PLANS_PER_STEP: usize = 32;

/// A cache key that holds everything a plan's result depends on.
#[derive(PartialEq, Eq, Hash)]
struct PlanKey {
    texts: [String; 2],
    framing: Framing,
    judged_facts: Vec<[usize; 2]>,
    crowd: Crowd,
}

impl PlanKey {
    fn of(plan: &Plan) -> Self {
        Self {
            texts: plan.subjects().map(|subject| subject.text.clone()),
            framing: plan.framing.clone(),
            judged_facts: plan
                .judged
                .iter()
                .map(|&at| plan.pairings[at].facts)
                .collect(),
            crowd: plan.crowd,
        }
    }
}

pub struct Checker<'a> {
    detector: &'a Detector,
    kept: &'a KeptSubjects,
    abandoned: Option<&'a AtomicBool>,
    subjects: RefCell<HashMap<String, Arc<Subject>>>,
    verdicts: RefCell<HashMap<PlanKey, Compared>>,
    deferring: Cell<bool>,
    deferred: RefCell<HashMap<PlanKey, Plan>>,
    deferred_texts: RefCell<Vec<String>>,
    wants_embedder: Cell<bool>,
}

impl<'a> Checker<'a> {
    pub fn new(engine: &'a Engine, abandoned: Option<&'a AtomicBool>) -> Self {
        Self {
            abandoned,
            detector: &engine.detector,
            kept: &engine.subjects,
            subjects: RefCell::default(),
            verdicts: RefCell::default(),
            deferring: Cell::new(true),
            deferred: RefCell::default(),
            deferred_texts: RefCell::default(),
            wants_embedder: Cell::new(false),
        }
    }

    /// Fails once no one is waiting for the act.
    pub fn require_wanted(&self) -> Result<()> {
        if self
            .abandoned
            .is_some_and(|abandoned| abandoned.load(Ordering::Relaxed))
        {
            return Err(Error::unavailable(
                "the caller has gone, so nothing was written",
            ));
        }
        Ok(())
    }

    pub fn embed(&self, texts: &[&str]) -> Result<()> {
        for (step, batch) in texts.chunks(TEXTS_PER_STEP).enumerate() {
            self.require_wanted()?;
            let subjects = self.detector.subjects(batch).into_iter();
            self.subjects
                .borrow_mut()
                .extend(subjects.map(|subject| (subject.text.clone(), Arc::new(subject))));
            if texts.len() > TEXTS_PER_STEP {
                self.detector.progress.working(
                    "Reading claims",
                    step * TEXTS_PER_STEP + batch.len(),
                    texts.len(),
                );
            }
        }
        Ok(())
    }

    /// The id of the model whose vectors are in use.
    pub fn model(&self) -> Option<String> {
        self.detector.vectors_id().ok()
    }

    /// Returns false if the embedder must first be loaded, or even downloaded, with no lock held.
    pub fn is_ready(&self) -> bool {
        let ready = self.detector.has_tried_embedder() || !self.deferring.get();
        if !ready {
            self.wants_embedder.set(true);
        }
        ready
    }

    pub fn subject(&self, tx: &Tx, claim: &Claim) -> Result<Arc<Subject>> {
        if let Some(subject) = self.subjects.borrow().get(&claim.text) {
            return Ok(subject.clone());
        }
        let model = self.detector.vectors_id();
        let subject = self.kept.get_or_make(&model, &claim.text, || {
            let stored = model.as_ref().ok().map(|model| tx.vectors(model, claim.id));
            let vectors = stored.transpose()?.unwrap_or_default();
            Ok(self.detector.stored_subject(&claim.text, vectors))
        })?;
        self.subjects
            .borrow_mut()
            .insert(claim.text.clone(), subject.clone());
        Ok(subject)
    }

    /// Returns false if a text that the act has just made must first be embedded, with no lock held.
    pub fn has_read(&self, text: &str) -> bool {
        let has_read = self.subjects.borrow().contains_key(text) || !self.deferring.get();
        if !has_read {
            self.deferred_texts.borrow_mut().push(text.to_owned());
        }
        has_read
    }

    /// Compares a pair. One that is deferred reads as compatible, in a try that is then rolled back.
    pub fn carry_out(&self, plan: Plan) -> Compared {
        if !plan.needs_judge() {
            return self.detector.carry_out_one(&plan);
        }
        let key = PlanKey::of(&plan);
        if let Some(known) = self.verdicts.borrow().get(&key) {
            return known.clone();
        }
        if self.deferring.get() {
            self.deferred.borrow_mut().insert(key, plan);
            return Compared::COMPATIBLE;
        }
        let compared = self.detector.carry_out_one(&plan);
        self.verdicts.borrow_mut().insert(key, compared.clone());
        compared
    }

    /// Finds where two claims most likely clash, given that someone says that they do.
    pub fn evidence(&self, tx: &Tx, [older, newer]: [&Claim; 2], check: Check) -> Result<Evidence> {
        if !self.is_ready() {
            return Ok(Evidence::certain(check));
        }
        let (older, newer) = (self.subject(tx, older)?, self.subject(tx, newer)?);
        Ok(Plan::new(older, newer, Framing::Claims, Crowd::ALONE).evidence_for(check))
    }

    /// Lets the models run at once, for tries that hold no lock.
    pub fn stop_deferring(&self) {
        self.deferring.set(false);
    }

    pub fn has_deferred(&self) -> bool {
        self.wants_embedder.get()
            || !self.deferred.borrow().is_empty()
            || !self.deferred_texts.borrow().is_empty()
    }

    /// Does the model work that the last try put off. No lock may be held.
    pub fn work_off_deferred(&self) -> Result<()> {
        if self.wants_embedder.replace(false) {
            let _ = self.detector.embedder();
        }
        let deferred_texts = self.deferred_texts.take();
        let texts: Vec<&str> = deferred_texts.iter().map(String::as_str).collect();
        self.embed(&texts)?;
        let (keys, plans): (Vec<PlanKey>, Vec<Plan>) = self.deferred.take().into_iter().unzip();
        let mut verdicts = Vec::new();
        for step in plans.chunks(PLANS_PER_STEP) {
            self.require_wanted()?;
            verdicts.extend(self.detector.carry_out(step));
            if plans.len() > PLANS_PER_STEP {
                self.detector
                    .progress
                    .working("Checking pairs", verdicts.len(), plans.len());
            }
        }
        self.verdicts
            .borrow_mut()
            .extend(keys.into_iter().zip(verdicts));
        Ok(())
    }
}
