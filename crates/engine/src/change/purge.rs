//! Erases a claim's words everywhere, and leaves a tombstone.

use atodds_core::{
    limits,
    records::{About, Claim, ClaimId, EventKind, PURGED, Tension, Timestamp},
    scope::Scope,
};
use atodds_detect::question;

use super::{Change, Mode, claims::Ending};
use crate::{
    Human, Result,
    error::screen,
    store::EventFilter,
    views::{Done, Purged},
};

impl Human<'_> {
    /// Purging a tombstone again only repeats the cleaning of the file.
    pub fn purge(&self, id: ClaimId, reason: Option<&str>) -> Result<Done<Purged>> {
        reason.map(|reason| screen("reason", reason, limits::REASON_CHARS)).transpose()?;
        let done = self.change(Mode::Commit, &[], |change| {
            let purged = change.purge(id, reason)?;
            change.done(|_| Ok(purged))
        })?;
        self.engine.store.erase_remnants().map_err(|error| {
            error
                .at(format!("{id} is purged, but old copies may remain in the file"))
                .hint(format!("run `atodds purge {id}` again"))
        })?;
        Ok(done)
    }
}

/// Recognises the purged words inside other texts.
struct Quote(String);

impl Quote {
    fn of(text: &str) -> Self {
        Self(atodds_core::text::normalise(text))
    }

    fn is_in(&self, text: &str) -> bool {
        let text = atodds_core::text::normalise(text);
        let ends_word = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
        !self.0.is_empty()
            && text.match_indices(&self.0).any(|(at, found)| {
                let (before, after) = (text.split_at(at).0, text.split_at(at + found.len()).1);
                ends_word(before.chars().next_back()) && ends_word(after.chars().next())
            })
    }

    /// Reasons given about the claim itself are erased too, since they tend to paraphrase it.
    fn erase(&self, text: &mut String, concerns_it: bool) {
        if concerns_it || self.is_in(text) {
            *text = PURGED.to_owned();
        }
    }
}

impl Change<'_> {
    fn purge(&mut self, id: ClaimId, reason: Option<&str>) -> Result<Purged> {
        let named = self.tx.claim(id)?;
        if named.purged {
            return Ok(Purged { purged: vec![id], still_quoted_by: Vec::new() });
        }
        let quote = Quote::of(&named.text);
        let reason = reason.map(|reason| if quote.is_in(reason) { PURGED } else { reason });
        let earlier_events = self.tx.events(&EventFilter::default())?;
        let mut purged: Vec<ClaimId> =
            self.tx.claims_saying(&named.text)?.iter().map(|claim| claim.id).collect();
        purged.retain(|other| *other != id);
        purged.insert(0, id);
        // What was kept of a note is in the note's own words.
        for claim in self.tx.claims(None)? {
            if claim.rest_of.is_some_and(|note| purged.contains(&note))
                && !purged.contains(&claim.id)
            {
                purged.push(claim.id);
            }
        }
        for &id in &purged {
            let claim = self.tx.claim(id)?;
            self.require_reason(&claim, reason)?;
            if !claim.status.has_ended() {
                self.end(id, &Ending { reason, ..Ending::default() })?;
            }
            self.tx.update_claim(&tombstone(self.tx.claim(id)?))?;
            self.log(EventKind::ClaimPurged, About::claim(id).reason(reason))?;
        }

        let mut concerned = Vec::new();
        for mut tension in self.tx.tensions(None)? {
            let before = tension.clone();
            if scrub(&mut tension, &purged, &quote) {
                concerned.push(tension.id);
            }
            if tension != before {
                self.tx.save_tension(&tension)?;
            }
        }
        for mut event in earlier_events {
            let About { claim, other_claim, tension, reason: Some(ref mut reason), .. } =
                event.about
            else {
                continue;
            };
            let names_it = claim.iter().chain(&other_claim).any(|id| purged.contains(id));
            quote.erase(reason, names_it || tension.is_some_and(|id| concerned.contains(&id)));
            if reason == PURGED {
                self.tx.replace_event(&event)?;
            }
        }
        self.tx.erase_replies()?;
        self.forget_audited_places(|place| quote.is_in(place))?;
        for (id, mut turn) in self.tx.captures(Timestamp::MAX, usize::MAX)? {
            if quote.is_in(&turn.sentences.join(" ")) {
                self.tx.delete_capture(id)?;
                turn.sentences.retain(|it| !quote.is_in(it) && !Quote::of(it).is_in(&named.text));
                if !turn.sentences.is_empty() && !quote.is_in(&turn.sentences.join(" ")) {
                    self.tx.save_capture(id, &turn, self.session.engine.now())?;
                }
            }
        }
        let mut still_quoted_by = Vec::new();
        for mut claim in self.tx.claims(None)? {
            let before = claim.clone();
            for attribution in &mut claim.sources {
                attribution.wording.take_if(|wording| quote.is_in(wording));
                if let Some(origin) = &mut attribution.file {
                    origin.headings.retain(|heading| !quote.is_in(heading));
                }
            }
            for note in &mut claim.notes {
                quote.erase(&mut note.reason, concerned.contains(&note.tension));
            }
            if claim != before {
                self.tx.update_claim(&claim)?;
            }
            let mut own_words = claim
                .tags
                .iter()
                .chain(&claim.source)
                .chain(&claim.scope.when)
                .chain([&claim.text]);
            let is_source =
                named.rest_of.is_some_and(|note| note == claim.rest_of.unwrap_or(claim.id));
            if !claim.purged && (is_source || own_words.any(|text| quote.is_in(text))) {
                still_quoted_by.push(claim.id);
            }
        }
        Ok(Purged { purged, still_quoted_by })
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
        purged: true,
        ..claim
    }
}

/// Returns whether a purged claim is one of the tension's sides or was written by its ruling.
fn scrub(tension: &mut Tension, purged: &[ClaimId], quote: &Quote) -> bool {
    let is_purged = |id: Option<ClaimId>| id.is_some_and(|id| purged.contains(&id));
    let is_side = tension.sides.both().iter().any(|side| purged.contains(side));
    let mut resolutions = tension.resolution.iter().chain(&tension.earlier_resolutions);
    let concerned =
        is_side || resolutions.any(|it| is_purged(it.pattern_claim) || is_purged(it.merged_claim));
    if is_side || quote.is_in(&tension.actionable_question) {
        tension.actionable_question = question::FALLBACK.to_owned();
    }
    if is_side {
        tension.evidence = tension.evidence.unmarked();
    }
    tension.proposals.retain(|it| {
        !concerned && !it.pattern.iter().chain(&it.text).any(|text| quote.is_in(text))
    });
    for proposal in &mut tension.proposals {
        quote.erase(&mut proposal.reason, false);
    }
    for resolution in tension.resolution.iter_mut().chain(&mut tension.earlier_resolutions) {
        quote.erase(&mut resolution.reason, concerned);
        if let Some(pattern) = &mut resolution.pattern {
            quote.erase(pattern, is_purged(resolution.pattern_claim));
        }
        resolution.earlier_scopes.take_if(|_| is_side);
    }
    concerned
}
