//! Shares a budget of tokens, and a host's cap on bytes, among tensions and claims.
//!
//! What a protected claim gets never depends on what agents have written, so they cannot crowd
//! one out, with claims or with tensions.

use std::{cell::RefCell, cmp::Reverse};

use foldhash::{HashMap, HashSet};

use super::{
    Entry, Request, estimate_tokens,
    ranking::{self, Class},
    render::{self, SHORTEST_LINE_TOKENS},
    tokens::is_surely_over,
};
use crate::records::{Claim, ClaimId, Standing, Tier};

pub struct Fitted {
    pub tensions: Vec<Entry>,
    pub overruled: Vec<Entry>,
    pub claims: Vec<Entry>,
    /// Whether the budget has room for the line that counts what was left out.
    pub has_room_for_count: bool,
}

#[derive(Clone)]
struct Fitter<'a> {
    request: &'a Request<'a>,
    by_id: &'a HashMap<ClaimId, &'a Claim>,
    /// The lines that have been written so far, which a second try needs again.
    lines: &'a RefCell<HashMap<ClaimId, Entry>>,
    tokens_left: usize,
    bytes_left: usize,
    /// What the tensions that people raised would take. They give way only to standing rules.
    bytes_of_tensions: usize,
    /// The half of the cap that standing rules may take even so.
    bytes_for_rules: usize,
    headings: HashSet<&'static str>,
    taken: HashSet<ClaimId>,
    claims: Vec<Entry>,
}

pub fn fit(request: &Request) -> Fitted {
    let by_id = request
        .candidates
        .iter()
        .map(|candidate| (candidate.claim.id, candidate.claim))
        .collect();
    let ranked = ranking::order(&request.candidates, request.now, request.settings);
    let (due, rest) = ranked.split_at(ranked.partition_point(|(class, _)| class.is_due()));
    let (protected, others) =
        rest.split_at(rest.partition_point(|(class, _)| *class == Class::RelevantProtected));
    let tensions = tensions_by_need(request);
    let room = request
        .max_bytes
        .map_or(usize::MAX, |most| most.saturating_sub(render::FRAME_BYTES));
    let raised_by_people = tensions.iter().filter(|(_, by_person)| *by_person);
    let empty = Fitter {
        request,
        by_id: &by_id,
        lines: &RefCell::default(),
        tokens_left: request.budget,
        bytes_left: room,
        bytes_of_tensions: raised_by_people.map(|(entry, _)| bytes(entry)).sum(),
        bytes_for_rules: room / 2,
        headings: HashSet::default(),
        taken: HashSet::default(),
        claims: Vec::new(),
    };

    // The count of what is left out gives way if that lets in every claim that is due.
    let mut fitter = empty.clone();
    if due.iter().all(|&(class, claim)| fitter.offer(class, claim)) {
        let has_room_for_count = fitter.reserve_count();
        fitter.take_all(protected);
        let tensions = fitter.take_tensions(tensions);
        let overruled = fitter.take_overruled();
        fitter.take_all(others);
        return Fitted {
            tensions,
            overruled,
            claims: fitter.claims,
            has_room_for_count,
        };
    }
    // No lesser claim is served in the place of one that is due and does not fit.
    let mut fitter = empty;
    fitter.reserve_count();
    fitter.take_all(due);
    let tensions = fitter.take_tensions(tensions);
    Fitted {
        tensions,
        overruled: fitter.take_overruled(),
        claims: fitter.claims,
        has_room_for_count: true,
    }
}

/// Each with whether a person raised it. If some must be cut, those about the task stay.
fn tensions_by_need(request: &Request) -> Vec<(Entry, bool)> {
    let mut pinned: Vec<_> = request.pinned.iter().collect();
    pinned.sort_by(|a, b| {
        let [first, second] = [a.tension, b.tension].map(|tension| {
            (
                !tension.raised_by.is_person(),
                Reverse(tension.impact),
                tension.id,
            )
        });
        b.shared_words
            .total_cmp(&a.shared_words)
            .then(first.cmp(&second))
    });
    let line = |pinned: &super::Pinned| {
        let text = render::pinned_line(pinned, request.wording);
        (
            Entry::new(pinned.tension.id, Tier::L0, text),
            pinned.tension.raised_by.is_person(),
        )
    };
    pinned.into_iter().map(line).collect()
}

fn bytes(entry: &Entry) -> usize {
    entry.text.len() + 1
}

impl Fitter<'_> {
    fn reserve_count(&mut self) -> bool {
        let rest = self.tokens_left.checked_sub(*render::FOOTER_TOKENS);
        self.tokens_left = rest.unwrap_or(0);
        rest.is_some()
    }

    fn take_tensions(&mut self, tensions: Vec<(Entry, bool)>) -> Vec<Entry> {
        self.bytes_of_tensions = 0;
        self.take_on_top(tensions.into_iter().map(|(entry, _)| entry))
    }

    fn take_overruled(&mut self) -> Vec<Entry> {
        let (all, wording) = (self.request.overruled.iter(), self.request.wording);
        self.take_on_top(
            all.map(|one| Entry::new(one.id(), Tier::L0, render::overruled_line(one, wording))),
        )
    }

    /// Takes entries that come on top of the budget, as far as a host's cap lets them.
    fn take_on_top(&mut self, entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
        let mut taken = Vec::new();
        for entry in entries {
            if let Some(rest) = self.bytes_left.checked_sub(bytes(&entry)) {
                self.bytes_left = rest;
                taken.push(entry);
            }
        }
        taken
    }

    /// Takes whole claims, best first, while they fit.
    fn take_all(&mut self, ranked: &[(Class, &Claim)]) {
        for &(class, claim) in ranked {
            self.offer(class, claim);
        }
    }

    /// Takes the claim if it fits, and returns whether it is in.
    fn offer(&mut self, class: Class, claim: &Claim) -> bool {
        let is_rule = class == Class::StandingRule;
        let has_room = self.may_have_room_for(claim) || (is_rule && self.request.long_rules_on_top);
        self.taken.contains(&claim.id) || (has_room && self.take(claim, is_rule))
    }

    /// This spares writing most lines that will not fit.
    fn may_have_room_for(&self, claim: &Claim) -> bool {
        let Some(room) = self.tokens_left.checked_sub(SHORTEST_LINE_TOKENS) else {
            return false;
        };
        let text = claim.text_at(self.request.now).unwrap_or_default();
        !is_surely_over(text, room)
    }

    fn take(&mut self, claim: &Claim, is_rule: bool) -> bool {
        // Claims with a ruling on which goes first are served together or not at all.
        let ordered = claim
            .notes
            .iter()
            .filter(|note| matches!(note.standing, Standing::Precedes | Standing::Yields));
        let partners = ordered.filter_map(|note| self.by_id.get(&note.other).copied());
        let mut group: Vec<&Claim> = [claim].into_iter().chain(partners).collect();
        group.retain(|member| !self.taken.contains(&member.id));
        let lines: Vec<Entry> = group.iter().map(|member| self.line(member)).collect();
        let mut headings: HashSet<&str> = lines
            .iter()
            .map(|line| render::heading(line.tier))
            .collect();
        headings.retain(|heading| !self.headings.contains(heading));

        let mut tokens = lines.iter().map(|line| line.tokens).sum::<usize>()
            + headings
                .iter()
                .map(|heading| estimate_tokens(heading) + 2)
                .sum::<usize>();
        let is_long = tokens + *render::FOOTER_TOKENS > self.request.budget;
        if is_rule && is_long && self.request.long_rules_on_top {
            tokens = 0;
        }
        let bytes: usize = lines.iter().map(bytes).sum();
        let has_bytes = bytes <= self.bytes_left.saturating_sub(self.bytes_of_tensions)
            || (is_rule && bytes <= self.bytes_for_rules);
        if tokens > self.tokens_left || !has_bytes {
            return false;
        }
        self.tokens_left -= tokens;
        self.bytes_left -= bytes;
        self.bytes_for_rules = self.bytes_for_rules.saturating_sub(bytes);
        self.headings.extend(headings);
        self.taken.extend(group.iter().map(|member| member.id));
        self.claims.extend(lines);
        true
    }

    fn line(&self, claim: &Claim) -> Entry {
        let write = || {
            let tier = claim.tier(self.request.now, self.request.settings);
            let is_active = |id| self.by_id.contains_key(&id);
            Entry::new(
                claim.id,
                tier,
                render::claim_line(claim, self.request.wording, is_active),
            )
        };
        self.lines
            .borrow_mut()
            .entry(claim.id)
            .or_insert_with(write)
            .clone()
    }
}
