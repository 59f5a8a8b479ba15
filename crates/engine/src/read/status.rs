//! The queue: what needs a person, most pressing first.

use std::cmp::Reverse;

use atodds_core::{
    Result,
    records::{ClaimId, Kind, Rule, TensionStatus, Timestamp, days_before},
};

use super::{
    inbox::inbox,
    stats::{claims_by_status, tensions_by_status},
    tensions::suspect_page,
};
use crate::{
    Session,
    audit_ledger::Ledger,
    reading_ledger::ReadingLedger,
    store::TensionFilter,
    viewer::Viewer,
    views::{Challenge, ClaimView, Counts, Status, TensionView},
};

const RECENT_DAYS: u32 = 7;

/// Selects the tensions of each section of the queue.
struct QueueFilters {
    open: TensionFilter,
    proposed: TensionFilter,
    challenges: TensionFilter,
    restatements: TensionFilter,
    ranked: TensionFilter,
    over_limit: TensionFilter,
}

impl QueueFilters {
    fn at(now: Timestamp) -> Self {
        let noted_under = |rule| TensionFilter {
            holding_by: Some(rule),
            ..TensionFilter::of(TensionStatus::Noted)
        };
        Self {
            open: TensionFilter::of(TensionStatus::Open),
            proposed: TensionFilter {
                proposed: true,
                ..TensionFilter::default()
            },
            challenges: noted_under(Rule::HumanStands),
            restatements: TensionFilter {
                holding_by: Some(Rule::HumanRetired),
                ..TensionFilter::default()
            },
            ranked: TensionFilter {
                detected_since: Some(days_before(now, RECENT_DAYS)),
                ..noted_under(Rule::AgentRank)
            },
            over_limit: noted_under(Rule::OverLimit),
        }
    }
}

impl Session<'_> {
    pub fn status(&self, limit: usize) -> Result<Status> {
        self.release_from_expired();
        self.read(|viewer| {
            let tx = viewer.tx;
            let inbox = inbox(viewer, &self.actor.name, limit, None)?;
            let suspects = suspect_page(viewer, limit, None)?;
            let (stale_count, stale) = stale(viewer, limit)?;
            let (questions, unanswered) = tx.unverified(Kind::Question, Timestamp::MAX, limit)?;
            let (expired_count, expired) = tx.expired(viewer.now, limit)?;
            let left_files = tx.claims_of_files(true)?;

            let filters = QueueFilters::at(viewer.now);
            let urgent = |filter| viewer.tensions(tx.most_urgent(filter, limit)?);
            let newest = |filter| viewer.tensions(tx.newest_tensions(filter, limit)?);
            let mut challenging =
                [newest(filters.challenges)?, newest(filters.restatements)?].concat();
            challenging.sort_by_key(|tension| Reverse(tension.record.id));
            Ok(Status {
                project: self.project.clone(),
                caller: self.actor.by(),
                weeks: None,
                counts: Counts {
                    claims: claims_by_status(tx)?,
                    tensions: tensions_by_status(tx)?,
                    inbox: inbox.total,
                    disputed: tx.count_tensions(filters.open)?,
                    stale: stale_count,
                    expired: expired_count,
                    unanswered: questions,
                    challenges: tx.count_tensions(filters.challenges)?
                        + tx.count_tensions(filters.restatements)?,
                    proposals: tx.count_tensions(filters.proposed)?,
                    file_changes: left_files.len(),
                    suspects: suspects.total,
                    agent_rank: tx.count_tensions(filters.ranked)?,
                    over_limit: tx.count_tensions(filters.over_limit)?,
                    unchecked: tx.count_unchecked()?,
                },
                last_audit: Ledger::read(tx)?.last,
                reader_failure: ReadingLedger::read(tx)?.failure,
                inbox: inbox.notices,
                disputed: urgent(filters.open)?,
                stale,
                expired: viewer.claims(&expired)?,
                unanswered: viewer.claims(&unanswered)?,
                challenges: challenging.into_iter().take(limit).map(challenge).collect(),
                proposals: urgent(filters.proposed)?,
                file_changes: left_files
                    .into_iter()
                    .take(limit)
                    .map(|claim| viewer.claim(claim))
                    .collect(),
                suspects: suspects.suspects,
                agent_rank: newest(filters.ranked)?,
                over_limit: newest(filters.over_limit)?,
            })
        })
    }
}

/// Counts the stale claims, and returns the most pressing ones.
fn stale(viewer: &Viewer, limit: usize) -> Result<(usize, Vec<ClaimView>)> {
    let (mut total, mut ids) = (0, Vec::<ClaimId>::new());
    for &kind in Kind::ALL {
        if let Some(days) = viewer.settings.stale_days(kind) {
            let cutoff = days_before(viewer.now, days);
            let (count, first) = viewer.tx.unverified(kind, cutoff, limit)?;
            total += count;
            ids.extend(first);
        }
    }
    let mut claims = viewer.claims(&ids)?;
    claims.sort_by_key(|claim| {
        (
            !claim.record.load_bearing,
            !claim.human_confirmed,
            claim.record.verified_at,
            claim.record.id,
        )
    });
    claims.truncate(limit);
    Ok((total, claims))
}

fn challenge(tension: TensionView) -> Challenge {
    let holds_a = tension
        .record
        .hold
        .is_some_and(|hold| hold.claim == tension.record.sides.a);
    let held = if holds_a {
        &tension.claim_a
    } else {
        &tension.claim_b
    };
    Challenge {
        repeats: held.times_said().saturating_sub(1),
        tension,
    }
}
