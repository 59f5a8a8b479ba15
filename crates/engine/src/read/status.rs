//! The queue: what needs a person, most pressing first.

use std::collections::BTreeMap;

use atodds_core::records::{
    By, ClaimStatus, Event, Kind, Rule, Tension, TensionStatus, days_between,
};
use serde::Serialize;

use super::tensions::{by_severity, suspect_page};
use crate::{
    Result, Session,
    views::{ClaimView, SuspectView, TensionView, Viewer},
};

const RECENT_DAYS: f64 = 7.0;

/// Each list holds at most the limit; `counts` has the totals.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub project: String,
    pub caller: By,
    pub counts: Counts,
    pub inbox: Vec<Notice>,
    pub disputed: Vec<TensionView>,
    pub stale: Vec<ClaimView>,
    pub unanswered: Vec<ClaimView>,
    pub challenges: Vec<Challenge>,
    /// Tensions that have a proposal waiting.
    pub proposals: Vec<TensionView>,
    /// Claims whose line an agent's import found edited or gone.
    pub file_changes: Vec<ClaimView>,
    pub suspects: Vec<SuspectView>,
    pub agent_rank: Vec<TensionView>,
    pub over_limit: Vec<TensionView>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub claims: BTreeMap<&'static str, usize>,
    pub tensions: BTreeMap<&'static str, usize>,
    pub inbox: usize,
    pub disputed: usize,
    pub stale: usize,
    pub unanswered: usize,
    pub challenges: usize,
    pub proposals: usize,
    pub file_changes: usize,
    pub suspects: usize,
    pub agent_rank: usize,
    pub over_limit: usize,
    /// Claims that the models have yet to check.
    pub unchecked: usize,
}

/// An agent's claim against a confirmed one.
#[derive(Debug, Clone, Serialize)]
pub struct Challenge {
    pub tension: TensionView,
    /// How many more times agents have said it.
    pub repeats: u32,
}

/// An event that concerns the caller, with the claims that it names.
#[derive(Debug, Clone, Serialize)]
pub struct Notice {
    #[serde(flatten)]
    pub event: Event,
    pub claims: Vec<ClaimView>,
}

/// Records a list's total, and shows its first items.
fn first<T, V>(
    all: Vec<T>,
    limit: usize,
    total: &mut usize,
    view: impl Fn(T) -> Result<V>,
) -> Result<Vec<V>> {
    *total = all.len();
    all.into_iter().take(limit).map(view).collect()
}

impl Session<'_> {
    pub fn status(&self, limit: usize) -> Result<Status> {
        self.read(|viewer| {
            let tx = viewer.tx;
            let suspects = suspect_page(viewer, limit, None)?;
            let mut counts = Counts {
                suspects: suspects.total,
                unchecked: tx.unchecked()?.len(),
                ..Counts::default()
            };
            for &name in ClaimStatus::NAMES {
                counts.claims.insert(name, tx.count_claims(name.parse()?)?);
            }
            for &name in TensionStatus::NAMES {
                counts.tensions.insert(name, tx.count_tensions(name.parse()?)?);
            }

            let open = by_severity(tx, Some(TensionStatus::Open))?;
            let noted = tx.tensions(Some(TensionStatus::Noted))?;
            let under = |rule| -> Vec<Tension> {
                noted
                    .iter()
                    .rev()
                    .filter(|it| it.rule == rule && it.hold.is_some())
                    .cloned()
                    .collect()
            };
            let mut ranked = under(Rule::AgentRank);
            ranked.retain(|tension| days_between(tension.detected_at, viewer.now) <= RECENT_DAYS);
            let proposed =
                open.iter().chain(&noted).filter(|it| !it.proposals.is_empty()).cloned().collect();
            let active = tx.claims(Some(ClaimStatus::Active))?;
            let withheld =
                [tx.claims(Some(ClaimStatus::Disputed))?, tx.claims(Some(ClaimStatus::Held))?];
            let live = active.iter().chain(withheld.iter().flatten());
            let left_files =
                live.filter(|it| it.origins().any(|origin| origin.removed)).cloned().collect();
            let (questions, mut stale): (Vec<_>, Vec<_>) =
                active.into_iter().partition(|it| it.kind == Kind::Question);
            stale.retain(|claim| claim.is_stale(viewer.now, &viewer.settings));
            stale.sort_by_key(|claim| {
                (!claim.load_bearing, !claim.is_confirmed(), claim.verified_at)
            });
            let mut inbox = tx.inbox(&self.actor.name)?;
            inbox.reverse();

            let (tension, claim) = (|it| viewer.tension(it), |it| Ok(viewer.claim(it)));
            Ok(Status {
                project: self.project.clone(),
                caller: self.actor.by(),
                inbox: first(inbox, limit, &mut counts.inbox, |event| notice(viewer, event))?,
                disputed: first(open, limit, &mut counts.disputed, tension)?,
                stale: first(stale, limit, &mut counts.stale, claim)?,
                unanswered: first(questions, limit, &mut counts.unanswered, claim)?,
                challenges: first(under(Rule::HumanStands), limit, &mut counts.challenges, |it| {
                    tension(it).map(challenge)
                })?,
                proposals: first(proposed, limit, &mut counts.proposals, tension)?,
                file_changes: first(left_files, limit, &mut counts.file_changes, claim)?,
                suspects: suspects.suspects,
                agent_rank: first(ranked, limit, &mut counts.agent_rank, tension)?,
                over_limit: first(under(Rule::OverLimit), limit, &mut counts.over_limit, tension)?,
                counts,
            })
        })
    }

    pub fn mark_inbox_read(&self) -> Result<()> {
        let tx = self.begin(self.write_access())?;
        tx.clear_inbox(&self.actor.name)?;
        tx.commit()
    }
}

fn challenge(tension: TensionView) -> Challenge {
    let held = if tension.claim_a.human_confirmed { &tension.claim_b } else { &tension.claim_a };
    Challenge { repeats: held.record.times_said().saturating_sub(1), tension }
}

fn notice(viewer: &Viewer, event: Event) -> Result<Notice> {
    let named = event.about.claim.into_iter().chain(event.about.other_claim);
    Ok(Notice { claims: named.map(|id| viewer.claim_by_id(id)).collect::<Result<_>>()?, event })
}
