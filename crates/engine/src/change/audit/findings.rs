//! What an audit reports besides tensions. These dispute nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use atodds_core::{
    named_enum,
    records::{Claim, ClaimId, ClaimStatus, Layer, Standing, TensionId},
    text::{quoted, terms},
};
use atodds_detect::{Detector, impact, rules::exact_wording, scope::can_meet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    change::inspect::RESTATES,
    store::Tx,
    tokens::sha256,
    views::{ClaimView, Viewer},
};

/// The lines that are compared with each loser: those that share most of its terms.
const LINES_PER_LOSER: usize = 3;
const CLAIMS_PER_GROUP: usize = 20;

named_enum!(FoundKind {
    Relapse = "relapse",
    WeakPlacement = "weak_placement",
    Duplication = "duplication",
});

/// A directive in an instruction file.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileLine {
    /// File and line.
    pub place: String,
    pub text: String,
}

/// As it is stored, with ids and no text.
#[derive(Serialize, Deserialize)]
pub struct Found {
    pub kind: FoundKind,
    /// For a relapse, the loser comes first.
    claims: Vec<ClaimId>,
    ruling: Option<TensionId>,
    pub place: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AuditFinding {
    #[serde(rename = "type")]
    pub kind: FoundKind,
    pub description: String,
    /// For a relapse, the ruling's loser comes first.
    pub claims: Vec<ClaimView>,
    pub ruling: Option<TensionId>,
    /// The file and line that a loser is back in.
    pub place: Option<String>,
}

impl Found {
    fn new(kind: FoundKind, claims: Vec<ClaimId>) -> Self {
        Self { kind, claims, ruling: None, place: None }
    }

    fn relapse(loser: &Claim, again: Option<ClaimId>, place: Option<String>) -> Self {
        let claims = [loser.id].into_iter().chain(again).collect();
        Self { ruling: loser.ended_by_ruling, place, ..Self::new(FoundKind::Relapse, claims) }
    }

    pub fn is_in_a_file_against(&self, losers: &[Claim]) -> bool {
        self.place.is_some() && losers.iter().any(|loser| self.claims.first() == Some(&loser.id))
    }

    pub fn view(&self, viewer: &Viewer) -> Result<AuditFinding> {
        let ruled = self.ruling.map(|id| viewer.tx.find_tension(id)).transpose()?.flatten();
        let ruling = ruled
            .and_then(|it| Some(format!("{}, because {}", it.id, quoted(&it.resolution?.reason))));
        let description = match (self.kind, &self.place) {
            (FoundKind::Duplication, _) => "These say the same. Retire all but one.".into(),
            (FoundKind::WeakPlacement, _) => {
                "A critical rule is only in the memory layer. Put it in `core`, or have a hook enforce it.".into()
            }
            (FoundKind::Relapse, place) => {
                let now = if place.is_some() { "is in an instruction file" } else { "is being served again" };
                format!("What was rejected in {}, {now}.", ruling.unwrap_or("a ruling".into()))
            }
        };
        let claims = viewer.claims(&self.claims[..self.claims.len().min(CLAIMS_PER_GROUP)])?;
        Ok(AuditFinding {
            kind: self.kind,
            description,
            claims,
            ruling: self.ruling,
            place: self.place.clone(),
        })
    }
}

/// A later ruling for the same words overturns the earlier one.
fn overturns(claim: &Claim, loser: &Claim) -> bool {
    let won_since = |note: &atodds_core::records::Note| {
        Some(note.tension) > loser.ended_by_ruling && note.standing != Standing::Yields
    };
    loser.superseded_by == Some(claim.id) || claim.notes.iter().any(won_since)
}

/// The claims that rulings ended, unless a person has since changed their mind.
pub fn losers(tx: &Tx) -> Result<Vec<Claim>> {
    let sides: Vec<ClaimId> =
        tx.rulings(usize::MAX)?.iter().flat_map(|it| it.sides.both()).collect();
    let mut losers = Vec::new();
    for claim in tx
        .claims_by_id(&sides)?
        .into_values()
        .filter(|it| it.ended_by_ruling.is_some() && !it.purged)
    {
        if !tx
            .claims_saying(&claim.text)?
            .iter()
            .any(|it| it.status.is_standing() && overturns(it, &claim))
        {
            losers.push(claim);
        }
    }
    Ok(losers)
}

pub fn in_store(tx: &Tx) -> Result<Vec<Found>> {
    let active: BTreeMap<ClaimId, Claim> =
        tx.claims(Some(ClaimStatus::Active))?.into_iter().map(|it| (it.id, it)).collect();
    let mut same: BTreeMap<ClaimId, BTreeSet<ClaimId>> = BTreeMap::new();
    for pair in tx.duplicates()? {
        same.entry(pair.a).or_default().insert(pair.b);
        same.entry(pair.b).or_default().insert(pair.a);
    }
    let mut found = Vec::new();
    for loser in losers(tx)? {
        let mut again = same.get(&loser.id).cloned().unwrap_or_default();
        again.extend(tx.claims_saying(&loser.text)?.iter().map(|it| it.id));
        let served = again.iter().filter_map(|id| active.get(id));
        let relapsed =
            served.filter(|it| !overturns(it, &loser) && can_meet(&it.scope, &loser.scope));
        found.extend(relapsed.map(|it| Found::relapse(&loser, Some(it.id), None)));
    }
    let mut grouped = HashSet::new();
    for &first in active.keys() {
        let (mut group, mut next) = (Vec::new(), vec![first]);
        while let Some(id) = next.pop() {
            if active.contains_key(&id) && grouped.insert(id) {
                group.push(id);
                next.extend(same.get(&id).into_iter().flatten());
            }
        }
        group.sort();
        let claims = || group.iter().filter_map(|id| active.get(id));
        if claims().all(|it| it.layer == Layer::Memory) {
            let critical = claims().find(|it| impact::is_critical_rule(&it.text, it.strength));
            found.extend(critical.map(|it| Found::new(FoundKind::WeakPlacement, vec![it.id])));
        }
        found.extend((group.len() > 1).then(|| Found::new(FoundKind::Duplication, group)));
    }
    Ok(found)
}

pub fn digest(lines: &[FileLine], losers: &[Claim]) -> String {
    sha256(&format!("{lines:?} {:?}", losers.iter().map(|it| it.id).collect::<Vec<_>>()))
}

pub fn in_files(detector: &Detector, lines: &[FileLine], losers: &[Claim]) -> Vec<Found> {
    let terms_of = |text: &str| terms(text).into_iter().collect::<HashSet<_>>();
    let lines: Vec<_> =
        lines.iter().map(|line| (line, exact_wording(&line.text), terms_of(&line.text))).collect();
    let mut found = Vec::new();
    for loser in losers {
        let (words, own) = (exact_wording(&loser.text), terms_of(&loser.text));
        let (exact, others): (Vec<_>, Vec<_>) = lines.iter().partition(|it| it.1 == words);
        let mut close: Vec<_> = others
            .iter()
            .map(|it| (own.intersection(&it.2).count(), it.0))
            .filter(|it| it.0 * 3 >= own.len().max(1))
            .collect();
        close.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        let reworded = close.into_iter().take(LINES_PER_LOSER).map(|it| it.1);
        let reworded = reworded.filter(|line| {
            detector.compare(&loser.text, &line.text).comparison.sameness >= RESTATES
        });
        found.extend(
            exact
                .iter()
                .map(|it| it.0)
                .chain(reworded)
                .map(|line| Found::relapse(loser, None, Some(line.place.clone()))),
        );
    }
    found
}
