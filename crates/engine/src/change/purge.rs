//! Erases a claim's words everywhere, and leaves a tombstone.
//!
//! Every claim's text is searched before the write lock is taken. Under it, only the records that
//! can quote another are read.

use std::collections::{BTreeMap, BTreeSet};

use atodds_core::{
    Result, limits,
    records::{Action, Claim, ClaimChange, ClaimId, Event, PURGED, Timestamp},
    scope::Scope,
    secrets,
    text::Quote,
};

use super::{Change, Mode, claims::Ending, eraser::Eraser};
use crate::{
    Person,
    reading_ledger::ReadingLedger,
    store::{Access, EventFilter, Tx},
    views::{Done, Purged},
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Purge<'a> {
    pub reason: Option<&'a str>,
    /// Also erases the reasons that hold a claim of a few words, which they may do by chance.
    pub everywhere: bool,
    /// Only says what would be erased.
    pub dry_run: bool,
}

impl<'a> Purge<'a> {
    pub fn because(reason: &'a str) -> Self {
        Self {
            reason: Some(reason),
            ..Self::default()
        }
    }
}

/// The claims whose own words hold those that are to be purged, among all up to `last`.
struct Search {
    found: Vec<ClaimId>,
    last: u32,
}

impl Search {
    fn for_words_of(id: ClaimId, tx: &Tx) -> Result<Self> {
        let mut found = Vec::new();
        if let Some(named) = tx.find_claim(id)?.filter(|named| !named.purged) {
            let quote = Quote::of(&named.text);
            found = tx.claims_that(|claim| says(claim, &quote))?;
        }
        Ok(Self {
            found,
            last: tx.counters()?.claims,
        })
    }

    /// Returns every claim that may hold the words by now.
    fn claims_to_scrub(&self, tx: &Tx) -> Result<BTreeMap<ClaimId, Claim>> {
        let mut ids = tx.claims_with_borrowed_words()?;
        ids.extend(&self.found);
        ids.extend((self.last..tx.counters()?.claims).map(|earlier| ClaimId(earlier + 1)));
        tx.claims_by_id(&ids)
    }
}

/// Whether the claim holds the quotation as its own words.
fn says(claim: &Claim, quote: &Quote) -> bool {
    let mut own_words = claim
        .tags
        .iter()
        .chain(&claim.source)
        .chain(&claim.scope.when)
        .chain([&claim.text]);
    own_words.any(|text| quote.is_in(text))
}

impl Person<'_> {
    /// Erases a claim's words. Purging a tombstone again only empties the log again.
    pub fn purge(&self, id: ClaimId, asked: Purge) -> Result<Done<Purged>> {
        if let Some(reason) = asked.reason {
            secrets::screen("reason", reason, limits::REASON_CHARS)?;
        }
        let mode = if asked.dry_run {
            Mode::DryRun
        } else {
            Mode::Commit
        };
        let search = Search::for_words_of(id, &self.begin(Access::Read)?)?;
        let done = self.change(mode, &[], |change| {
            let purged = change.purge(id, asked, &search)?;
            change.done(|_| Ok(purged))
        })?;
        if asked.dry_run {
            return Ok(done);
        }
        self.engine.store.erase_remnants().map_err(|error| {
            error
                .at(format!(
                    "{id} is purged, but old copies may remain in the file"
                ))
                .hint("purge it again")
        })?;
        Ok(done)
    }
}

impl Change<'_> {
    fn purge(&mut self, id: ClaimId, asked: Purge, search: &Search) -> Result<Purged> {
        let named = self.tx.claim(id)?;
        if named.purged {
            return Ok(Purged {
                purged: vec![id],
                ..Purged::default()
            });
        }
        let quote = Quote::of(&named.text);
        let reason = asked
            .reason
            .map(|reason| if quote.is_in(reason) { PURGED } else { reason });
        let earlier_events = self.tx.events(&EventFilter {
            with_reason: true,
            ..EventFilter::default()
        })?;
        let nearby = search.claims_to_scrub(self.tx)?;
        let originals = self.claims_with_its_words(&named, &nearby)?;
        for original in &originals {
            self.purge_claim(original.id, reason)?;
        }

        let mut eraser = Eraser {
            is_thorough: asked.everywhere || quote.is_distinctive(),
            quote,
            purged: originals.iter().map(|original| original.id).collect(),
            concerned: Vec::new(),
            erased_from: BTreeSet::new(),
            left_in: BTreeSet::new(),
        };
        self.scrub_tensions(&mut eraser)?;
        self.scrub_readings(&eraser)?;
        self.scrub_events(&mut eraser, earlier_events)?;
        self.tx.erase_replies()?;
        self.forget_audited_places(|place| eraser.should_erase(place))?;
        self.scrub_waiting_messages(&eraser)?;
        let still_quoted_by = self.scrub_claims(&mut eraser, &originals, nearby.into_keys())?;

        let origins = originals
            .iter()
            .flat_map(Claim::origins)
            .filter(|origin| !origin.removed);
        Ok(Purged {
            purged: eraser.purged,
            still_quoted_by,
            erased_from: eraser.erased_from.into_iter().collect(),
            still_in_reasons_of: eraser.left_in.into_iter().collect(),
            still_in_files: origins
                .map(|origin| format!("{}:{}", origin.path, origin.line))
                .collect(),
        })
    }

    /// Returns the named claim, then those with the same text, and what was kept of any of them.
    fn claims_with_its_words(
        &self,
        named: &Claim,
        nearby: &BTreeMap<ClaimId, Claim>,
    ) -> Result<Vec<Claim>> {
        let mut found = vec![named.clone()];
        found.extend(
            self.tx
                .claims_saying(&named.text)?
                .into_iter()
                .filter(|twin| twin.id != named.id),
        );
        for claim in nearby.values() {
            let has = |id| found.iter().any(|known| known.id == id);
            if claim.rest_of.is_some_and(has) && !has(claim.id) && !claim.purged {
                found.push(claim.clone());
            }
        }
        Ok(found)
    }

    /// Ends the claim, keeps its words out, and leaves its tombstone.
    fn purge_claim(&mut self, id: ClaimId, reason: Option<&str>) -> Result<()> {
        let claim = self.tx.claim(id)?;
        self.require_reason(&claim, reason)?;
        let wordings = claim
            .sources
            .iter()
            .filter_map(|source| source.wording.as_ref());
        for text in wordings.chain([&claim.text]) {
            self.keep_out(text)?;
        }
        if !claim.status.has_ended() {
            self.end(
                id,
                &Ending {
                    reason,
                    ..Ending::default()
                },
            )?;
        }
        self.tx.update_claim(&tombstone(self.tx.claim(id)?))?;
        self.log(Action::on_claim(id, ClaimChange::Purged), reason)?;
        Ok(())
    }

    fn scrub_tensions(&self, eraser: &mut Eraser) -> Result<()> {
        for before in self.tx.tensions(None)? {
            let mut tension = before.clone();
            eraser.scrub_tension(&mut tension);
            if tension != before {
                self.tx.save_tension(&tension)?;
            }
        }
        Ok(())
    }

    /// A reader's words about two other claims may quote a third one from the same packet.
    fn scrub_readings(&self, eraser: &Eraser) -> Result<()> {
        for mut suspect in self.tx.suspects(0, usize::MAX)? {
            let reason = &mut suspect.evidence.reason;
            if reason.take_if(|text| eraser.should_erase(text)).is_some() {
                self.tx.save_suspect(&suspect)?;
            }
        }
        let mut ledger = ReadingLedger::read(self.tx)?;
        if ledger.failure.take().is_some() {
            ledger.save(self.tx)?;
        }
        Ok(())
    }

    fn scrub_events(&self, eraser: &mut Eraser, events: Vec<Event>) -> Result<()> {
        for before in events {
            let mut event = before.clone();
            eraser.scrub_event(&mut event);
            if event != before {
                self.tx.replace_event(&event)?;
            }
        }
        Ok(())
    }

    fn scrub_waiting_messages(&self, eraser: &Eraser) -> Result<()> {
        for (id, mut message) in self.tx.captures(Timestamp::MAX, usize::MAX)? {
            let before = message.parts();
            if eraser.is_thorough {
                message.sentences = eraser.quote.remove_from(&message.sentences);
            }
            message
                .sentences
                .retain(|sentence| !eraser.should_erase(sentence));
            message.claims.retain(|text| !eraser.should_erase(text));
            message
                .retraction
                .take_if(|words| eraser.should_erase(words));
            let after = message.parts();
            if after < before {
                self.tx.delete_capture(id)?;
            }
            if after < before && after > 0 {
                self.tx
                    .save_capture(id, &message, self.session.engine.now())?;
            }
        }
        Ok(())
    }

    fn successors(&self, claim: &Claim) -> Result<BTreeSet<ClaimId>> {
        let (mut found, mut next) = (BTreeSet::new(), claim.superseded_by);
        while let Some(id) = next
            && found.insert(id)
        {
            next = self.tx.claim(id)?.superseded_by;
        }
        Ok(found)
    }

    /// Scrubs the `nearby` claims and those that replaced an original. Returns those that still hold the words as their own.
    fn scrub_claims(
        &mut self,
        eraser: &mut Eraser,
        originals: &[Claim],
        nearby: impl Iterator<Item = ClaimId>,
    ) -> Result<Vec<ClaimId>> {
        let whole_note = originals.first().and_then(|named| named.rest_of);
        let mut still_quoted_by = Vec::new();
        let successors = originals
            .iter()
            .map(|original| self.successors(original))
            .collect::<Result<Vec<_>>>()?;
        let heirs = successors.iter().flatten().copied();
        let ids = Vec::from_iter(nearby.chain(heirs).chain(whole_note));
        for before in self.tx.claims_by_id(&ids)?.into_values() {
            let mut claim = before.clone();
            let replaced = originals
                .iter()
                .zip(&successors)
                .filter(|(_, heirs)| heirs.contains(&claim.id));
            let inherited: Vec<&Claim> = replaced.map(|(original, _)| original).collect();
            eraser.scrub_claim(&mut claim, &inherited);
            if claim != before {
                self.tx.update_claim(&claim)?;
            }
            if claim.tags != before.tags {
                let [from, to] =
                    [&before, &claim].map(|claim| format!("tags {}", claim.tags.len()));
                self.note_change(claim.id, from, to);
            }
            let has_the_words = whole_note == Some(claim.rest_of.unwrap_or(claim.id))
                || says(&claim, &eraser.quote);
            if has_the_words && !claim.purged {
                still_quoted_by.push(claim.id);
            }
        }
        Ok(still_quoted_by)
    }
}

fn tombstone(mut claim: Claim) -> Claim {
    for attribution in &mut claim.sources {
        (attribution.source, attribution.wording, attribution.file) = (None, None, None);
    }
    Claim {
        text: PURGED.into(),
        tags: Vec::new(),
        scope: Scope::default(),
        source: None,
        notes: Vec::new(),
        enforcement: None,
        lasting_text: None,
        expires_at: None,
        purged: true,
        ..claim
    }
}
