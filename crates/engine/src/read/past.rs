//! A project as it was: its events are replayed into a store in memory, which answers as usual.
//!
//! Events give every status, confirmation, ruling and setting. Texts come from today's records, so
//! what was purged stays purged.

use std::collections::{BTreeMap, HashMap};

use atodds_core::{
    Error, NextStep, Result,
    records::{
        Action, Actor, Check, Claim, ClaimChange, ClaimId, ClaimStatus, Event, Evidence, Hold,
        Role, Rule, Ruling, Settings, Tension, TensionChange, TensionId, TensionStatus,
        TensionType, Timestamp,
    },
    replay::{ClaimState, State, TensionState},
};
use atodds_detect::{impact, question};

use crate::{
    Engine, Location, Session,
    learning::relearn,
    store::{Access, Counters, EventFilter, Tx},
};

const REPLAY_ACTOR: &str = "keeper";

impl Session<'_> {
    /// Runs `ask` on the project as it was at `time`, or as it is if there is no time.
    pub fn as_of<T>(
        &self,
        time: Option<Timestamp>,
        ask: impl FnOnce(&Session) -> Result<T>,
    ) -> Result<T> {
        let Some(time) = time else { return ask(self) };
        if time >= self.stamp(&self.begin(Access::Read)?)? {
            return ask(self);
        }
        let engine =
            Engine::open(&Location::Memory, self.engine.detector.clone())?.with_clock(move || time);
        let past = engine
            .store
            .begin(&self.project, Access::write(REPLAY_ACTOR))?;
        past.add_actor(&Actor::person(REPLAY_ACTOR, Role::Owner), true)?;
        copy_as_it_was(&self.begin(Access::Read)?, &past, time)?;
        past.commit()?;
        ask(&Session {
            engine: &engine,
            token: None,
            ..self.without_key()
        })
    }
}

fn copy_as_it_was(now: &Tx, past: &Tx, time: Timestamp) -> Result<()> {
    let events = now.events(&EventFilter::default())?;
    // The events of one act share a time, so it is taken whole or not at all.
    let earlier_count = events
        .iter()
        .rposition(|event| event.at <= time)
        .map_or(0, |last| last + 1);
    let (earlier, later) = events.split_at(earlier_count);
    let state = State::after(earlier).map_err(|seq| {
        Error::storage(format!("event {seq} does not follow from those before it"))
            .hint(NextStep::CheckStore)
    })?;
    let mut claims = now.claims_by_id(&state.claims.keys().copied().collect::<Vec<_>>())?;
    for (id, then) in &state.claims {
        if let Some(claim) = claims.get_mut(id) {
            turn_back(claim, then, time);
        }
    }
    add_observed_earlier(now, &mut claims, time)?;
    let mut records: HashMap<TensionId, Tension> = now
        .tensions(None)?
        .into_iter()
        .map(|tension| (tension.id, tension))
        .collect();
    let mut settings = now.settings()?;
    for event in later.iter().rev() {
        undo(event, &mut claims, &mut records, &mut settings);
    }
    let mut tensions: Vec<Tension> = state
        .tensions
        .iter()
        .map(|(&id, then)| tension_then(id, then, records.get(&id), &claims, time))
        .collect();
    tensions.sort_by_key(|tension| tension.resolution.as_ref().map(|ruling| ruling.resolved_at));
    for (id, note) in tensions.iter().flat_map(Tension::notes) {
        if let Some(claim) = claims.get_mut(&id)
            && !claim.purged
        {
            claim.notes.push(note);
        }
    }

    copy_claims(now, past, &claims)?;
    for tension in &tensions {
        past.save_tension(tension)?;
    }
    for suspect in now.suspects(0, usize::MAX)? {
        if suspect.detected_at <= time && claims.contains_key(&suspect.sides.b) {
            past.save_suspect(&suspect)?;
        }
    }
    let last_claim = claims.keys().next_back().map_or(0, |id| id.0);
    past.set_counters(Counters {
        claims: last_claim,
        tensions: now.counters()?.tensions,
        events: earlier.len() as u32,
    })?;
    past.save_settings(&settings)?;
    relearn(past)
}

/// Adds the claims that arrived after `time` and were true before it. No one had ruled on them then,
/// so of two that conflict the older is held.
fn add_observed_earlier(
    now: &Tx,
    claims: &mut BTreeMap<ClaimId, Claim>,
    time: Timestamp,
) -> Result<()> {
    let mut late = now.claims(None)?;
    late.retain(|claim| {
        claim.observed_at.is_some_and(|observed| observed <= time)
            && claim.status != ClaimStatus::Retired
            && claim.rest_of.is_none()
            && !claims.contains_key(&claim.id)
    });
    claims.extend(late.iter().map(|claim| (claim.id, claim.clone())));
    for claim in late {
        let tensions = now.tensions_of(claim.id)?;
        let rivals = tensions
            .iter()
            .filter_map(|tension| tension.sides.other(claim.id));
        let mut rivals = rivals
            .chain(claim.superseded_by)
            .filter_map(|id| claims.get(&id));
        let is_held = rivals.any(|rival| rival.is_newer_than(&claim) || rival.asserted_at <= time);
        let then = Claim {
            status: if is_held {
                ClaimStatus::Held
            } else {
                ClaimStatus::Active
            },
            superseded_by: None,
            ended_by_ruling: None,
            confirmed_by: None,
            notes: Vec::new(),
            ..claim
        };
        claims.insert(then.id, then);
    }
    Ok(())
}

/// Adds the claims to the past store, with the vectors that they have today.
fn copy_claims(now: &Tx, past: &Tx, claims: &BTreeMap<ClaimId, Claim>) -> Result<()> {
    for claim in claims.values() {
        past.add_claim(claim)?;
    }
    let Some(model) = now.fullest_model()? else {
        return Ok(());
    };
    let ids: Vec<ClaimId> = claims.keys().copied().collect();
    let vectors = now.vectors_of(&model, &ids)?;
    for id in ids {
        if let Some(passages) = vectors.get(&id) {
            past.add_vectors(&model, id, passages)?;
        }
    }
    Ok(())
}

fn turn_back(claim: &mut Claim, then: &ClaimState, time: Timestamp) {
    let ClaimState {
        status,
        confirmed_by,
        verified_at,
        superseded_by,
        ended_by_ruling,
    } = then.clone();
    (claim.status, claim.confirmed_by, claim.verified_at) = (status, confirmed_by, verified_at);
    (claim.superseded_by, claim.ended_by_ruling) = (superseded_by, ended_by_ruling);
    claim.notes.clear();
    // Use leaves no event, so only what is known to be earlier counts.
    if claim.usage.last_at.is_some_and(|last| last > time) {
        claim.usage = Default::default();
    }
    let earlier_repeats = claim
        .sources
        .iter()
        .skip(1)
        .take_while(|source| source.last_at <= time)
        .count();
    claim.sources.truncate(1 + earlier_repeats);
    for source in &mut claim.sources {
        if source.last_at > time {
            source.last_at = verified_at;
            source.times = 1;
        }
    }
}

/// Takes back a later change to something that is not a status.
fn undo(
    event: &Event,
    claims: &mut BTreeMap<ClaimId, Claim>,
    tensions: &mut HashMap<TensionId, Tension>,
    settings: &mut Settings,
) -> Option<()> {
    match &event.action {
        Action::OnClaim {
            claim,
            change: ClaimChange::Amended(amendment),
        } => amendment.undo(claims.get_mut(claim)?),
        Action::OnTension {
            tension,
            change: TensionChange::Rated { from, .. },
            ..
        } => {
            tensions.get_mut(tension)?.impact = *from;
        }
        Action::OnTension {
            tension,
            sides,
            change: TensionChange::Resolved { .. },
        } => {
            let ruling =
                rulings(tensions.get(tension)?).find(|ruling| ruling.resolved_at == event.at)?;
            for (side, scope) in sides.both().into_iter().zip(ruling.earlier_scopes.clone()?) {
                claims.entry(side).and_modify(|claim| claim.scope = scope);
            }
        }
        Action::SettingChanged { name, from, .. } => {
            let mut fields = serde_json::to_value(&*settings).ok()?;
            fields[name] = from.clone();
            *settings = serde_json::from_value(fields).ok()?;
        }
        _ => {}
    }
    Some(())
}

fn rulings(tension: &Tension) -> impl DoubleEndedIterator<Item = &Ruling> {
    tension
        .earlier_resolutions
        .iter()
        .chain(&tension.resolution)
}

/// Returns the tension as it was at `time`. `record` is None if it has since been deleted.
fn tension_then(
    id: TensionId,
    then: &TensionState,
    record: Option<&Tension>,
    claims: &BTreeMap<ClaimId, Claim>,
    time: Timestamp,
) -> Tension {
    let mut tension = match record {
        Some(record) => record.clone(),
        None => tension_from_events(id, then, claims),
    };
    tension.earlier_resolutions = rulings(&tension)
        .filter(|ruling| ruling.resolved_at <= time)
        .cloned()
        .collect();
    tension.resolution = then.ruling.as_ref().and_then(|(outcome, event)| {
        tension.earlier_resolutions.pop().or(Some(Ruling {
            outcome: *outcome,
            reason: event.reason.clone()?,
            pattern: None,
            pattern_claim: None,
            merged_claim: None,
            earlier_scopes: None,
            resolved_by: event.by.clone(),
            resolved_at: event.at,
        }))
    });
    (tension.status, tension.rule) = (then.status, then.rule);
    tension
        .proposals
        .retain(|proposal| proposal.proposed_at <= time);
    tension.hold = hold_then(then, claims);
    tension
}

/// Rebuilds a deleted tension, which has only its events to go by.
fn tension_from_events(
    id: TensionId,
    then: &TensionState,
    claims: &BTreeMap<ClaimId, Claim>,
) -> Tension {
    let [a, b] = then
        .sides
        .both()
        .map(|side| claims.get(&side).map_or("", |claim| claim.text.as_str()));
    Tension {
        id,
        sides: then.sides,
        actionable_question: question::FALLBACK.into(),
        kind: TensionType::ContradictoryGuidance,
        impact: impact::rate(a, b),
        status: then.status,
        rule: then.rule,
        evidence: Evidence::certain(Check::Reported),
        detected_at: then.raised.at,
        raised_by: then.raised.by.clone(),
        hold: None,
        relapse_of: None,
        mooted_by: None,
        remainder: None,
        proposals: Vec::new(),
        resolution: None,
        earlier_resolutions: Vec::new(),
    }
}

fn hold_then(then: &TensionState, claims: &BTreeMap<ClaimId, Claim>) -> Option<Hold> {
    let can_hold = then.status == TensionStatus::Noted || then.rule == Rule::HumanRetired;
    if !can_hold {
        return None;
    }
    let held = then.sides.both().into_iter().rfind(|side| {
        claims
            .get(side)
            .is_some_and(|claim| claim.status == ClaimStatus::Held)
    })?;
    Some(Hold {
        claim: held,
        by: then.sides.other(held)?,
    })
}
