//! Two people and two agents act at random. A tiny model predicts each act from the state before
//! it, and the invariants are checked on the state after it.

use atodds_core::{
    Result,
    records::{
        Claim, ClaimId,
        ClaimStatus::{self, Active, Disputed, Held, Retired, Superseded},
        Draft, Impact, Outcome, Row, Rule, Tension, TensionId,
        TensionStatus::{self, Noted, Open},
    },
};
use atodds_engine::{Caution, Purge, Report, ReportSide, RulingDraft, Session, views::Effects};
use proptest::{prelude::*, sample::Index};

use crate::world::World;

#[derive(Debug, Clone)]
enum Act {
    Remember(Draft),
    Import(Draft),
    Replace(Index, Draft),
    Confirm(Index),
    Retire(Index),
    Purge(Index),
    Report(Index, Index),
    Propose(Index),
    Resolve(Index, RulingDraft),
    Reopen(Index),
    Rate(Index),
    Delete(Index),
}

/// Texts about one subject conflict if their numbers differ. The first subject is critical.
fn text() -> impl Strategy<Value = String> {
    (
        prop::sample::select(&["deploy", "queue"][..]),
        prop::bool::weighted(0.2),
        1..4,
    )
        .prop_map(|(subject, news, value)| {
            format!(
                "The {subject} limit is {}{value}",
                if news { "now " } else { "" }
            )
        })
}

fn conflict(a: &str, b: &str) -> bool {
    a.starts_with("The ")
        && a.split(' ').nth(1) == b.split(' ').nth(1)
        && a.chars().last() != b.chars().last()
}

fn act() -> impl Strategy<Value = Act> {
    let rare = || prop::bool::weighted(0.1);
    let draft = || {
        (text(), 1..3_u8, rare(), rare()).prop_map(|(text, n, load_bearing, relayed)| Draft {
            confidence: Some(f64::from(n) / 4.0),
            load_bearing,
            relayed,
            ..Draft::new(text)
        })
    };
    let ruling = (
        prop::sample::select(Outcome::NAMES),
        text(),
        prop::option::weighted(0.3, text()),
    )
        .prop_map(|(name, text, pattern)| {
            let outcome = name.parse().unwrap();
            RulingDraft {
                pattern,
                text: if outcome == Outcome::Merged {
                    Some(text)
                } else {
                    None
                },
                ..RulingDraft::new(outcome, "because")
            }
        });
    let any = any::<Index>;
    prop_oneof![
        12 => draft().prop_map(Act::Remember),
        2 => draft().prop_map(Act::Import),
        3 => (any(), draft()).prop_map(|(id, draft)| Act::Replace(id, draft)),
        2 => any().prop_map(Act::Confirm),
        3 => any().prop_map(Act::Retire),
        1 => any().prop_map(Act::Purge),
        2 => (any(), any()).prop_map(|(a, b)| Act::Report(a, b)),
        1 => any().prop_map(Act::Propose),
        8 => (any(), ruling).prop_map(|(id, ruling)| Act::Resolve(id, ruling)),
        3 => any().prop_map(Act::Reopen),
        1 => any().prop_map(Act::Rate),
        1 => any().prop_map(Act::Delete),
    ]
}

struct State {
    claims: Vec<Claim>,
    tensions: Vec<Tension>,
}

impl State {
    fn of(world: &World) -> Self {
        let (claims, tensions) = world.records();
        Self { claims, tensions }
    }

    fn claim(&self, id: ClaimId) -> &Claim {
        &self.claims[id.0 as usize - 1]
    }

    fn some_claim(&self, index: &Index) -> &Claim {
        index.get(&self.claims)
    }

    fn some_tension(&self, index: &Index) -> Option<&Tension> {
        if self.tensions.is_empty() {
            None
        } else {
            Some(index.get(&self.tensions))
        }
    }
}

/// Predicts whether the actor may do the act.
fn allowed(before: &State, name: &str, person: bool, act: &Act) -> bool {
    let live = |index| !before.some_claim(index).status.has_ended();
    let may_end = |claim: &Claim| {
        person
            || !(claim.is_confirmed()
                || claim.load_bearing
                || claim.relayed
                || claim.status == Disputed
                || !claim.notes.is_empty())
    };
    let undecided = |index| {
        before
            .some_tension(index)
            .is_some_and(|tension| tension.status.is_live())
    };
    match act {
        Act::Remember(_) | Act::Import(_) => true,
        Act::Replace(id, _) => {
            let claim = before.some_claim(id);
            let confirmed_by_another = claim
                .confirmed_by
                .as_ref()
                .is_some_and(|by| by.name != name);
            let is_anothers_held_claim = claim.status == Held && confirmed_by_another;
            !is_anothers_held_claim && live(id) && may_end(claim)
        }
        Act::Retire(id) => live(id) && may_end(before.some_claim(id)),
        Act::Confirm(id) => {
            let claim = before.some_claim(id);
            let waits = before
                .tensions
                .iter()
                .any(|tension| Some(tension.id) == claim.made_by_ruling && tension.status == Open);
            person && live(id) && claim.status != Disputed && !waits
        }
        Act::Purge(_) => person,
        Act::Report(a, b) => {
            let (one, other) = (before.some_claim(a).id, before.some_claim(b).id);
            one != other
                && (live(a) && live(b)
                    || before
                        .tensions
                        .iter()
                        .any(|tension| tension.sides.other(one) == Some(other)))
        }
        Act::Propose(id) => undecided(id),
        Act::Resolve(id, _) => person && undecided(id),
        Act::Rate(id) | Act::Delete(id) => person && before.some_tension(id).is_some(),
        Act::Reopen(id) => {
            person
                && before
                    .some_tension(id)
                    .is_some_and(|tension| can_reopen(before, tension))
        }
    }
}

/// A tension can be reopened unless one of its claims was purged or has ended in another way.
fn can_reopen(state: &State, tension: &Tension) -> bool {
    let merged = tension
        .resolution
        .as_ref()
        .and_then(|resolution| resolution.merged_claim);
    let usable = |claim: &Claim| {
        !claim.purged && (!claim.status.has_ended() || claim.ended_by_ruling == Some(tension.id))
    };
    let mut claims = tension.sides.both().into_iter().chain(merged);
    tension.status != Open && claims.all(|id| usable(state.claim(id)))
}

/// Predicts the rule of precedence, and the statuses of the old and the new claim.
fn precedence(old: &Claim, new: &Claim, relapse: bool) -> (Rule, ClaimStatus, ClaimStatus) {
    let risky =
        |claim: &Claim| claim.load_bearing || claim.relayed || claim.text.contains("deploy");
    match (old.is_confirmed(), new.is_confirmed()) {
        (true, true)
            if old.confirmed_by == new.confirmed_by && new.text.contains("now") && !relapse =>
        {
            (Rule::OwnUpdate, Held, Active)
        }
        (true, true) => (Rule::HumansDisagree, Disputed, Disputed),
        (true, false) => (Rule::HumanStands, Active, Held),
        (false, true) => (Rule::HumanCorrects, Held, Active),
        _ if !old.notes.is_empty() => (Rule::HumanStands, Active, Held),
        _ if risky(old) || risky(new) || old.status == Disputed => {
            (Rule::TooRiskyToRank, Disputed, Disputed)
        }
        _ if new.confidence >= old.confidence => (Rule::AgentRank, Held, Active),
        _ => (Rule::AgentRank, Active, Held),
    }
}

/// Checks that a claim that is new to the store meets every standing claim that it conflicts with.
fn check_arrival(before: &State, after: &State, new: &Claim) {
    let mut verdicts = Vec::new();
    for old in before
        .claims
        .iter()
        .filter(|claim| claim.status.is_in_service())
    {
        let tension = after
            .tensions
            .iter()
            .find(|tension| tension.sides.other(old.id) == Some(new.id));
        let relapse = tension.is_some_and(|tension| tension.relapse_of.is_some());
        assert_eq!(
            tension.is_some(),
            conflict(&old.text, &new.text) || relapse,
            "{} and {}",
            old.id,
            new.id
        );
        verdicts.extend(tension.map(|tension| (old, tension, precedence(old, new, relapse))));
    }
    let restates_retired = after
        .tensions
        .iter()
        .any(|tension| tension.rule == Rule::HumanRetired && tension.sides.b == new.id);
    let was_retired = before
        .claims
        .iter()
        .any(|old| old.status == Retired && !old.purged);
    assert!(!restates_retired || (was_retired && !new.asserted_by.is_person()));
    let is_called_for = |status| {
        (status == Held && restates_retired)
            || verdicts
                .iter()
                .any(|(.., (_, _, new_status))| *new_status == status)
    };
    assert_eq!(
        new.status,
        [Held, Disputed]
            .into_iter()
            .find(|&status| is_called_for(status))
            .unwrap_or(Active)
    );
    for (old, tension, (rule, fate, _)) in &verdicts {
        let expected = if new.status == Held || old.status == Disputed {
            old.status
        } else {
            *fate
        };
        let status = if *fate == Disputed && new.status != Held {
            Open
        } else {
            Noted
        };
        assert_eq!(
            (tension.rule, tension.status, after.claim(old.id).status),
            (*rule, status, expected),
            "{}",
            tension.id
        );
    }
}

/// Predicts how a ruling ends each side. `None` means that the side lives on.
fn fates(outcome: Outcome) -> [Option<ClaimStatus>; 2] {
    match outcome {
        Outcome::AWins => [None, Some(Superseded)],
        Outcome::BWins => [Some(Superseded), None],
        Outcome::Merged => [Some(Superseded); 2],
        Outcome::BothRetired => [Some(Retired); 2],
        _ => [None; 2],
    }
}

fn perform(session: &Session, act: &Act, before: &State) -> Result<Effects> {
    let claim = |index| before.some_claim(index).id;
    let tension = |index| {
        before
            .some_tension(index)
            .map_or(TensionId(99), |tension| tension.id)
    };
    Ok(match act {
        Act::Remember(draft) => {
            let drafts = std::slice::from_ref(draft);
            session.remember(drafts)?.remove(0).effects
        }
        Act::Import(draft) => {
            let row = Row {
                place: "file:1".into(),
                draft: draft.clone(),
            };
            session.import(&[row], &[], false)?[0].effects().clone()
        }
        Act::Replace(id, draft) => {
            let successor = Draft {
                supersedes: Some(claim(id)),
                ..draft.clone()
            };
            session.remember(&[successor])?.remove(0).effects
        }
        Act::Confirm(id) => session.person("")?.confirm(&[claim(id)])?.remove(0).effects,
        Act::Retire(id) => session.retire(claim(id), Some("because"))?.effects,
        Act::Purge(id) => {
            session
                .person("")?
                .purge(claim(id), Purge::because("because"))?
                .effects
        }
        Act::Report(a, b) => {
            session
                .report(&Report {
                    sides: [ReportSide::Id(claim(a)), ReportSide::Id(claim(b))],
                    question: None,
                    impact: None,
                })?
                .effects
        }
        Act::Propose(id) => {
            let ruling = RulingDraft::new(Outcome::AWins, "because");
            session.propose(tension(id), &ruling, false)?.effects
        }
        Act::Resolve(id, ruling) => session.person("")?.resolve(tension(id), ruling)?.effects,
        Act::Reopen(id) => session.person("")?.reopen(tension(id), None)?.effects,
        Act::Rate(id) => {
            session
                .person("")?
                .set_impact(tension(id), Impact::High)?
                .effects
        }
        Act::Delete(id) => {
            session
                .person("")?
                .delete_tension(tension(id), "because")?
                .effects
        }
    })
}

/// Checks that no text is lost, that no agent changes a confirmed claim, and that changes are told.
fn check_claims(person: bool, before: &State, after: &State, effects: &Effects) {
    for old in &before.claims {
        let new = after.claim(old.id);
        assert!(
            new.text == old.text || (person && new.purged),
            "nothing lost"
        );
        let untouched = Claim {
            sources: old.sources.clone(),
            ..new.clone()
        } == *old;
        assert!(
            person || untouched || !new.is_confirmed(),
            "authority over {}",
            old.id
        );
        let told = effects
            .changed
            .iter()
            .any(|changed| changed.id == old.id.to_string() && changed.to == new.status.as_str());
        assert_eq!(told, new.status != old.status, "loud about {}", old.id);
    }
}

/// Checks that no agent changes the status of a tension that is open or settled.
fn check_people_settle(person: bool, before: &State, after: &State) {
    let status_of = |id| {
        after
            .tensions
            .iter()
            .find(|tension| tension.id == id)
            .map(|tension| tension.status)
    };
    let settled_or_open =
        |tension: &&Tension| !matches!(tension.status, Noted | TensionStatus::Moot);
    assert!(
        person
            || before
                .tensions
                .iter()
                .filter(settled_or_open)
                .all(|tension| status_of(tension.id) == Some(tension.status)),
        "people settle"
    );
}

/// Checks that exactly the open tensions and the active claims are served.
fn check_served(world: &World, after: &State) {
    let open = after
        .tensions
        .iter()
        .filter(|tension| tension.status == Open)
        .map(|tension| tension.id.to_string());
    let active = after
        .claims
        .iter()
        .filter(|claim| claim.status == Active)
        .map(|claim| claim.id.to_string());
    let mut due: Vec<String> = open.chain(active).collect();
    due.sort();
    assert_eq!(world.served(), due, "pinned and withheld");
}

/// Two conflicting claims are served together only on a person's word.
fn check_no_silent_conflict(state: &State, deleted: &[Tension]) {
    let active = || state.claims.iter().filter(|claim| claim.status == Active);
    for (a, b) in active()
        .flat_map(|a| active().map(move |b| (a, b)))
        .filter(|(a, b)| conflict(&a.text, &b.text))
    {
        let ruled = state
            .tensions
            .iter()
            .filter(|tension| tension.status.is_settled())
            .chain(deleted)
            .any(|tension| tension.sides.other(a.id) == Some(b.id));
        let is_lesson = |claim: &Claim| {
            claim.made_by_ruling.is_some() && claim.kind == atodds_core::records::Kind::Pattern
        };
        assert!(
            ruled || is_lesson(a) || is_lesson(b),
            "checked first: {} and {}",
            a.id,
            b.id
        );
    }
}

/// Tells whether the draft became a claim of its own, with a text that no live claim had.
fn is_arrival(before: &State, after: &State, draft: &Draft) -> bool {
    let is_live_copy = |claim: &Claim| claim.text == draft.text && !claim.status.has_ended();
    after.claims.len() > before.claims.len() && !before.claims.iter().any(is_live_copy)
}

fn shown(result: &Result<Effects>) -> String {
    match result {
        Ok(effects) => serde_json::to_string(effects).unwrap(),
        Err(error) => error.to_string(),
    }
}

/// Performs the acts in a new store, and compares each result with the model.
fn check_acts(acts: &[(&str, Act)]) -> std::result::Result<(), TestCaseError> {
    let world = World::in_memory();
    world
        .as_("ada")
        .owner("")
        .unwrap()
        .change_setting("agentAllowance", Some(u32::MAX))
        .unwrap();
    world.says("bot", "The queue limit is 1");
    let (mut before, mut deleted) = (State::of(&world), Vec::new());
    for (name, act) in acts {
        let person = !name.starts_with("bot");
        let rehearsal = world.as_(name).with_caution(Caution {
            is_rehearsal: true,
            seen: None,
        });
        let foretold = perform(&rehearsal, act, &before);
        let result = perform(&world.as_(name), act, &before);
        prop_assert_eq!(shown(&foretold), shown(&result), "a dry run of {:?}", act);
        let after = State::of(&world);
        // Purged words are rejected before anything else is looked at.
        let may_be_rejected = !person
            && before.claims.iter().any(|claim| claim.purged)
            && after.claims == before.claims;
        let is_as_modelled = result.is_ok() == allowed(&before, name, person, act);
        prop_assert!(
            is_as_modelled || (may_be_rejected && matches!(act, Act::Replace(..))),
            "{} {:?}: {:?}",
            name,
            act,
            result.err()
        );
        let Ok(effects) = result else {
            prop_assert!(after.claims == before.claims && after.tensions == before.tensions);
            continue;
        };
        match act {
            Act::Remember(draft) | Act::Import(draft) if is_arrival(&before, &after, draft) => {
                check_arrival(&before, &after, &after.claims[before.claims.len()]);
            }
            Act::Resolve(id, ruling) => {
                let sides = before.some_tension(id).unwrap().sides.both();
                let ends = sides.map(|side| {
                    let status = after.claim(side).status;
                    if status.has_ended() {
                        Some(status)
                    } else {
                        None
                    }
                });
                prop_assert_eq!(ends, fates(ruling.outcome));
            }
            Act::Delete(id) => deleted.extend(before.some_tension(id).cloned()),
            _ => {}
        }
        check_claims(person, &before, &after, &effects);
        check_people_settle(person, &before, &after);
        check_served(&world, &after);
        assert_eq!(world.as_("ada").faults().unwrap(), [""; 0]);
        check_no_silent_conflict(&after, &deleted);
        before = after;
    }
    Ok(())
}

fn acts_with_actors() -> impl Strategy<Value = Vec<(&'static str, Act)>> {
    let actor = prop::sample::select(&["ada", "ben", "bot", "bot2"][..]);
    prop::collection::vec((actor, act()), 1..24)
}

fn model_config() -> ProptestConfig {
    let on_postgres = crate::world::postgres().is_some();
    ProptestConfig {
        cases: if on_postgres { 32 } else { 256 },
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(model_config())]

    #[test]
    fn the_engine_agrees_with_the_model(acts in acts_with_actors()) {
        check_acts(&acts)?;
    }
}
