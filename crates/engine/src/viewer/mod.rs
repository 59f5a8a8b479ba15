//! Turns the records of one transaction into what callers are shown.

mod precedent;

use std::cell::OnceCell;

use atodds_core::{
    Result,
    learning::Learned,
    records::{Claim, ClaimId, Settings, Suspect, Tension, Timestamp},
};
use atodds_detect::{question, recommendation::recommend};
use precedent::PastRulings;

use crate::{
    learning,
    session::Session,
    speakers::speaker_of,
    store::{Access, Tx},
    views::{ClaimView, SuspectView, TensionView},
};

pub(crate) struct Viewer<'a> {
    pub tx: &'a Tx<'a>,
    pub now: Timestamp,
    pub settings: Settings,
    past_rulings: OnceCell<PastRulings>,
}

impl<'a> Viewer<'a> {
    pub fn new(tx: &'a Tx<'a>, now: Timestamp) -> Result<Self> {
        Ok(Self {
            tx,
            now,
            settings: tx.settings()?,
            past_rulings: OnceCell::new(),
        })
    }

    pub fn claim(&self, record: Claim) -> ClaimView {
        ClaimView {
            speaker: speaker_of(self.tx, &record),
            expired: record.text_at(self.now).is_none(),
            human_confirmed: record.is_confirmed(),
            tier: record.tier(self.now, &self.settings),
            record: record.into(),
        }
    }

    pub fn claim_by_id(&self, id: ClaimId) -> Result<ClaimView> {
        Ok(self.claim(self.tx.claim(id)?))
    }

    /// Returns the claims in the order of `ids`.
    pub fn claims(&self, ids: &[ClaimId]) -> Result<Vec<ClaimView>> {
        let mut claims = self.tx.claims_by_id(ids)?;
        Ok(ids
            .iter()
            .filter_map(|id| claims.remove(id))
            .map(|claim| self.claim(claim))
            .collect())
    }

    fn past_rulings(&self) -> Result<&PastRulings> {
        if let Some(past_rulings) = self.past_rulings.get() {
            return Ok(past_rulings);
        }
        let past_rulings = PastRulings::read(self.tx)?;
        Ok(self.past_rulings.get_or_init(|| past_rulings))
    }

    pub fn tension(&self, record: Tension) -> Result<TensionView> {
        let a = self.tx.claim(record.sides.a)?;
        let b = self.tx.claim(record.sides.b)?;
        let earlier = record
            .relapse_of
            .map(|id| self.tx.find_tension(id))
            .transpose()?
            .flatten();
        Ok(TensionView {
            description: question::describe(&a.text, &b.text, &record.evidence),
            options: question::options(&a.text, &b.text, &record.evidence),
            recommendation: recommend(&a, &b, &record.evidence),
            earlier_ruling: earlier.and_then(|tension| tension.resolution),
            precedents: if record.status.is_live() {
                self.past_rulings()?
                    .resembling(self.tx, &record, [&a, &b])?
            } else {
                Vec::new()
            },
            claim_a: self.claim(a),
            claim_b: self.claim(b),
            record: record.into(),
        })
    }

    pub fn learned(&self) -> Result<Learned> {
        if self.settings.learning {
            learning::learned(self.tx)
        } else {
            Ok(Learned::default())
        }
    }

    pub fn tensions(&self, records: impl IntoIterator<Item = Tension>) -> Result<Vec<TensionView>> {
        records
            .into_iter()
            .map(|record| self.tension(record))
            .collect()
    }

    pub fn suspect(&self, suspect: Suspect) -> Result<SuspectView> {
        Ok(SuspectView {
            claim_a: self.claim_by_id(suspect.sides.a)?,
            claim_b: self.claim_by_id(suspect.sides.b)?,
            score: suspect.evidence.score,
            evidence: suspect.evidence,
            detected_at: suspect.detected_at,
            review: suspect.review,
        })
    }
}

impl Session<'_> {
    pub(crate) fn read<T>(&self, ask: impl FnOnce(&Viewer) -> Result<T>) -> Result<T> {
        ask(&Viewer::new(&self.begin(Access::Read)?, self.engine.now())?)
    }
}
