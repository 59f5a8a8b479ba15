//! Pairs of claims: tensions, suspects and duplicates.

use atodds_core::{
    Error, NextStep, Result,
    records::{
        Claim, ClaimId, Impact, Pair, Rule, Suspect, Tension, TensionId, TensionStatus, Timestamp,
    },
};

use super::{Conditions, Tx, to_json};
use crate::store::database::Param;

#[derive(Clone, Copy, Default)]
pub struct TensionFilter {
    pub status: Option<TensionStatus>,
    pub impact: Option<Impact>,
    /// Selects the tensions that hold a claim under this rule.
    pub holding_by: Option<Rule>,
    pub detected_since: Option<Timestamp>,
    /// Selects the live tensions that have a proposal.
    pub proposed: bool,
    pub settled: bool,
    /// Goes on after the tension with this urgency and id.
    pub after: Option<(u32, TensionId)>,
}

/// Returns a sort key that orders tensions by status, and then the most severe first.
pub fn urgency(tension: &Tension) -> u32 {
    tension.status as u32 * 4 + (Impact::Critical as u32 - tension.impact as u32)
}

impl TensionFilter {
    pub fn of(status: TensionStatus) -> Self {
        Self {
            status: Some(status),
            ..Self::default()
        }
    }

    fn conditions(&self) -> Conditions<'static> {
        let place = |(urgency, id): (u32, TensionId)| i64::from(urgency) << 32 | i64::from(id.0);
        Conditions::new()
            .and("status = #", self.status.map(TensionStatus::as_str))
            .and(
                "urgency % 4 = #",
                self.impact
                    .map(|impact| Impact::Critical as u32 - impact as u32),
            )
            .and(
                "holder IS NOT NULL AND rule = #",
                self.holding_by.map(Rule::as_str),
            )
            .and("detected_at >= #", self.detected_since)
            .and("proposed = #", self.proposed.then_some(true))
            .and("settled_at > #", self.settled.then_some(i64::MIN))
            .and("urgency * 4294967296 + id > #", self.after.map(place))
    }
}

impl Tx<'_> {
    fn tensions_where(&self, condition: &str, params: &[Param]) -> Result<Vec<Tension>> {
        self.records(
            &format!("SELECT record FROM tensions WHERE {condition}"),
            params,
        )
    }

    fn tensions_in_order(
        &self,
        filter: TensionFilter,
        order: &str,
        limit: usize,
    ) -> Result<Vec<Tension>> {
        let found = filter.conditions().ordered(order, Some(limit));
        self.tensions_where(&found.sql, &found.params)
    }

    pub fn find_tension(&self, id: TensionId) -> Result<Option<Tension>> {
        Ok(self
            .tensions_where("project = ?1 AND id = ?2", params![id])?
            .pop())
    }

    pub fn tension(&self, id: TensionId) -> Result<Tension> {
        self.find_tension(id)?.ok_or_else(|| {
            Error::not_found(format!("there is no tension {id}")).hint(NextStep::ListTensions)
        })
    }

    pub fn tension_between(&self, sides: Pair) -> Result<Option<Tension>> {
        let condition = "project = ?1 AND claim_a = ?2 AND claim_b = ?3";
        Ok(self
            .tensions_where(condition, params![sides.a, sides.b])?
            .pop())
    }

    /// Lists the tensions that have the claim as a side, or as the heir of a hold.
    pub fn tensions_of(&self, claim: ClaimId) -> Result<Vec<Tension>> {
        let condition = "project = ?1 AND id IN (SELECT id FROM tensions WHERE project = ?1 AND claim_a = ?2
                         UNION SELECT id FROM tensions WHERE project = ?1 AND claim_b = ?2
                         UNION SELECT id FROM tensions WHERE project = ?1 AND holder = ?2) ORDER BY id";
        self.tensions_where(condition, params![claim])
    }

    /// Lists every tension that bears on the claim's status.
    pub fn tensions_bearing_on(&self, claim: &Claim) -> Result<Vec<Tension>> {
        let mut tensions = self.tensions_of(claim.id)?;
        if let Some(ruling) = claim.made_by_ruling {
            tensions.extend(self.find_tension(ruling)?);
        }
        Ok(tensions)
    }

    /// Lists tensions, oldest first.
    pub fn tensions(&self, status: Option<TensionStatus>) -> Result<Vec<Tension>> {
        self.tensions_in_order(
            TensionFilter {
                status,
                ..TensionFilter::default()
            },
            "id",
            usize::MAX,
        )
    }

    pub fn most_urgent(&self, filter: TensionFilter, limit: usize) -> Result<Vec<Tension>> {
        self.tensions_in_order(filter, "urgency, id", limit)
    }

    pub fn open_tension_ids(&self) -> Result<Vec<TensionId>> {
        let sql =
            "SELECT id FROM tensions WHERE project = ?1 AND status = 'open' ORDER BY urgency, id";
        self.all(sql, &[], |row| row.id(0).map(TensionId))
    }

    pub fn newest_tensions(&self, filter: TensionFilter, limit: usize) -> Result<Vec<Tension>> {
        self.tensions_in_order(filter, "id DESC", limit)
    }

    /// Lists settled tensions, the latest ruling first.
    pub fn rulings(&self, limit: usize) -> Result<Vec<Tension>> {
        let settled = TensionFilter {
            settled: true,
            ..TensionFilter::default()
        };
        self.tensions_in_order(settled, "settled_at DESC, id DESC", limit)
    }

    pub fn count_tensions(&self, filter: TensionFilter) -> Result<usize> {
        let found = filter.conditions();
        self.count(
            &format!("SELECT count(*) FROM tensions WHERE {}", found.sql),
            &found.params,
        )
    }

    /// Lists when each tension was detected and settled, in milliseconds, if either was since a time.
    pub fn tension_times(&self, since: Timestamp) -> Result<Vec<(i64, Option<i64>)>> {
        let sql = "SELECT detected_at, settled_at FROM tensions
                   WHERE project = ?1 AND (detected_at >= ?2 OR settled_at >= ?2)";
        self.all(sql, params![since], |row| {
            Ok((row.int(0)?, row.optional_int(1)?))
        })
    }

    pub fn save_tension(&self, tension: &Tension) -> Result<()> {
        self.run(
            "INSERT INTO tensions (project, id, claim_a, claim_b, holder, status, rule, urgency,
                 proposed, detected_at, settled_at, record)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT (project, id) DO UPDATE SET holder = ?5, status = ?6, rule = ?7, urgency = ?8,
                 proposed = ?9, settled_at = ?11, record = ?12",
            params![
                tension.id,
                tension.sides.a,
                tension.sides.b,
                tension.hold.map(|hold| hold.by),
                tension.status.as_str(),
                tension.rule.as_str(),
                urgency(tension),
                tension.status.is_live() && !tension.proposals.is_empty(),
                tension.detected_at,
                tension.resolution.as_ref().map(|ruling| ruling.resolved_at),
                &to_json(tension)?,
            ],
        )
    }

    pub fn delete_tension(&self, id: TensionId) -> Result<()> {
        self.run(
            "DELETE FROM tensions WHERE project = ?1 AND id = ?2",
            params![id],
        )
    }

    /// Lists suspects, the likeliest first.
    pub fn suspects(&self, skip: usize, limit: usize) -> Result<Vec<Suspect>> {
        self.records(
            "SELECT record FROM suspects WHERE project = ?1 ORDER BY doubt, claim_a, claim_b LIMIT ?2 OFFSET ?3",
            params![limit, skip],
        )
    }

    pub fn suspect(&self, sides: Pair) -> Result<Option<Suspect>> {
        let sql =
            "SELECT record FROM suspects WHERE project = ?1 AND claim_a = ?2 AND claim_b = ?3";
        Ok(self.records(sql, params![sides.a, sides.b])?.pop())
    }

    /// Lists the suspects in which this claim is the newer side.
    pub fn suspects_against_older(&self, claim: ClaimId) -> Result<Vec<Suspect>> {
        let sql = "SELECT record FROM suspects WHERE project = ?1 AND claim_b = ?2";
        self.records(sql, params![claim])
    }

    /// Lists the suspected pairs whose newer side is one of these claims.
    pub fn suspects_among(&self, claims: &[ClaimId]) -> Result<Vec<Pair>> {
        let sql = "SELECT claim_a, claim_b FROM suspects WHERE project = ?1 AND claim_b = ANY(?2)";
        self.all(sql, params![claims], |row| {
            Ok(Pair::new(ClaimId(row.id(0)?), ClaimId(row.id(1)?)))
        })
    }

    pub fn count_suspects(&self) -> Result<usize> {
        self.count("SELECT count(*) FROM suspects WHERE project = ?1", &[])
    }

    /// Replaces the pair's record, if it has one.
    pub fn save_suspect(&self, suspect: &Suspect) -> Result<()> {
        // An agent's verdict moves a pair to the start of the list, or to its end.
        let moved = suspect
            .review
            .as_ref()
            .map_or(0.0, |review| if review.conflict { -1.0 } else { 1.0 });
        let doubt = (1.0 - suspect.evidence.score + moved) * 1e6;
        self.run(
            "INSERT INTO suspects (project, claim_a, claim_b, doubt, record)
             VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (project, claim_a, claim_b) DO UPDATE SET doubt = ?4, record = ?5",
            params![
                suspect.sides.a,
                suspect.sides.b,
                doubt as i64,
                &to_json(suspect)?
            ],
        )
    }

    pub fn add_duplicate(&self, pair: Pair) -> Result<()> {
        self.run(
            "INSERT INTO duplicates (project, claim_a, claim_b)
             VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING",
            params![pair.a, pair.b],
        )
    }

    pub fn duplicates(&self) -> Result<Vec<Pair>> {
        let sql = "SELECT claim_a, claim_b FROM duplicates WHERE project = ?1";
        self.all(sql, &[], |row| {
            Ok(Pair::new(ClaimId(row.id(0)?), ClaimId(row.id(1)?)))
        })
    }

    pub fn delete_suspect(&self, sides: Pair) -> Result<()> {
        let sql = "DELETE FROM suspects WHERE project = ?1 AND claim_a = ?2 AND claim_b = ?3";
        self.run(sql, params![sides.a, sides.b])
    }

    pub fn delete_suspects_of(&self, claim: ClaimId) -> Result<()> {
        self.run(
            "DELETE FROM suspects WHERE project = ?1 AND claim_a = ?2",
            params![claim],
        )?;
        self.run(
            "DELETE FROM suspects WHERE project = ?1 AND claim_b = ?2",
            params![claim],
        )
    }
}
