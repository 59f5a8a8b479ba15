//! Remembers one act's embeddings and verdicts from try to try, and puts off the judge's work.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    sync::Arc,
};

use atodds_core::{records::Claim, verdict::Comparison};

use crate::{
    Result,
    detect::{Compared, Detector, Plan, Setting, Subject},
    store::Tx,
};

const TEXTS_PER_STEP: usize = 64;

type Key = (String, String);

pub struct Checker<'a> {
    detector: &'a Detector,
    subjects: RefCell<HashMap<String, Arc<Subject>>>,
    verdicts: RefCell<HashMap<Key, Compared>>,
    deferring: Cell<bool>,
    deferred: RefCell<HashMap<Key, Plan>>,
    wants_embedder: Cell<bool>,
}

impl<'a> Checker<'a> {
    pub fn new(detector: &'a Detector) -> Self {
        Self {
            detector,
            subjects: RefCell::default(),
            verdicts: RefCell::default(),
            deferring: Cell::new(true),
            deferred: RefCell::default(),
            wants_embedder: Cell::new(false),
        }
    }

    pub fn embed(&self, texts: &[&str]) {
        for (step, some) in texts.chunks(TEXTS_PER_STEP).enumerate() {
            let subjects = self.detector.subjects(some).into_iter();
            self.subjects.borrow_mut().extend(subjects.map(|it| (it.text.clone(), Arc::new(it))));
            if texts.len() > TEXTS_PER_STEP {
                self.detector.progress.working(
                    "Reading claims",
                    step * TEXTS_PER_STEP + some.len(),
                    texts.len(),
                );
            }
        }
    }

    /// The id of the model whose vectors are in use.
    pub fn model(&self) -> Option<String> {
        self.detector.embedder().ok().map(|embedder| embedder.id())
    }

    /// False if the embedder must first be loaded, or even downloaded, with no lock held.
    pub fn is_ready(&self) -> bool {
        let ready = self.detector.has_tried_embedder() || !self.deferring.get();
        self.wants_embedder.set(!ready);
        ready
    }

    pub fn subject(&self, tx: &Tx, claim: &Claim) -> Result<Arc<Subject>> {
        if let Some(subject) = self.subjects.borrow().get(&claim.text) {
            return Ok(subject.clone());
        }
        let stored = self.model().map(|model| tx.vectors(&model, claim.id)).transpose()?;
        let subject =
            Arc::new(self.detector.stored_subject(&claim.text, stored.unwrap_or_default()));
        self.subjects.borrow_mut().insert(claim.text.clone(), subject.clone());
        Ok(subject)
    }

    /// A deferred pair reads as compatible, in a try that is then rolled back.
    pub fn compare(&self, older: Arc<Subject>, newer: Arc<Subject>, setting: Setting) -> Compared {
        let key = (older.text.clone(), newer.text.clone());
        if let Some(known) = self.verdicts.borrow().get(&key) {
            return known.clone();
        }
        let plan = Plan::new(older, newer, setting);
        if plan.needs_judge() && self.deferring.get() {
            self.deferred.borrow_mut().insert(key, plan);
            return Compared { comparison: Comparison::COMPATIBLE, skipped_checks: Vec::new() };
        }
        let compared = self.detector.carry_out_one(&plan);
        self.verdicts.borrow_mut().insert(key, compared.clone());
        compared
    }

    pub fn set_deferring(&self, deferring: bool) {
        self.deferring.set(deferring);
    }

    pub fn has_deferred(&self) -> bool {
        self.wants_embedder.get() || !self.deferred.borrow().is_empty()
    }

    pub fn work_off_deferred(&self) {
        if self.wants_embedder.replace(false) {
            let _ = self.detector.embedder();
        }
        let mut deferred: Vec<(Key, Plan)> = self.deferred.take().into_iter().collect();
        deferred.sort_by_key(|(_, plan)| plan.is_of_directives());
        let (keys, plans): (Vec<Key>, Vec<Plan>) = deferred.into_iter().unzip();
        self.verdicts.borrow_mut().extend(keys.into_iter().zip(self.detector.carry_out(&plans)));
    }
}
