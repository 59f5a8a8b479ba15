//! Lists of tensions, rulings and suspects.

use std::cmp::Reverse;

use atodds_core::{
    Result,
    records::{ClaimId, Impact, Ruling, Tension, TensionId, TensionStatus},
};

use crate::{
    Session,
    paging::{check_limit, cut, page, parse_cursor},
    store::{TensionFilter, Tx, urgency},
    viewer::Viewer,
    views::{SuspectPage, TensionPage, TensionView},
};

#[derive(Debug, Clone, Copy, Default)]
pub struct TensionQuery<'a> {
    pub status: Option<TensionStatus>,
    pub impact: Option<Impact>,
    /// These words must all be in a tension's sides, question or ruling.
    pub search: Option<&'a str>,
}

pub(super) fn suspect_page(
    viewer: &Viewer,
    limit: usize,
    cursor: Option<&str>,
) -> Result<SuspectPage> {
    check_limit(limit)?;
    let skip: usize = parse_cursor(cursor)?.unwrap_or(0);
    let total = viewer.tx.count_suspects()?;
    let suspects = viewer
        .tx
        .suspects(skip, limit)?
        .into_iter()
        .map(|suspect| viewer.suspect(suspect));
    let end = skip.saturating_add(limit);
    let next_cursor = (end < total).then(|| end.to_string());
    Ok(SuspectPage {
        suspects: suspects.collect::<Result<_>>()?,
        total,
        next_cursor,
    })
}

fn rulings_of(tension: &Tension) -> impl Iterator<Item = &Ruling> {
    tension
        .earlier_resolutions
        .iter()
        .chain(&tension.resolution)
}

/// Lists the sides, and the claims that rulings wrote in their place.
fn claims_of(tension: &Tension) -> impl Iterator<Item = ClaimId> {
    let merged = rulings_of(tension).filter_map(|ruling| ruling.merged_claim);
    tension.sides.both().into_iter().chain(merged)
}

fn matching_search(tx: &Tx, mut tensions: Vec<Tension>, search: &str) -> Result<Vec<Tension>> {
    let ids: Vec<ClaimId> = tensions.iter().flat_map(claims_of).collect();
    let (claims, search) = (tx.claims_by_id(&ids)?, search.to_lowercase());
    tensions.retain(|tension| {
        let sides = claims_of(tension).map(|id| claims.get(&id).map(|claim| claim.text.as_str()));
        let rulings = rulings_of(tension)
            .flat_map(|ruling| [Some(ruling.reason.as_str()), ruling.pattern.as_deref()]);
        let texts = sides
            .chain(rulings)
            .flatten()
            .collect::<Vec<_>>()
            .join("\n");
        let all = format!("{} {} {texts}", tension.id, tension.actionable_question).to_lowercase();
        search.split_whitespace().all(|word| all.contains(word))
    });
    Ok(tensions)
}

fn offset_page(
    viewer: &Viewer,
    all: Vec<Tension>,
    limit: usize,
    cursor: Option<&str>,
) -> Result<TensionPage> {
    let total = all.len();
    let (listed, next_cursor) = page(all, limit, cursor)?;
    Ok(TensionPage {
        tensions: viewer.tensions(listed)?,
        total,
        next_cursor,
    })
}

impl Session<'_> {
    /// Lists tensions, the most severe first. None is skipped if some are settled between two pages.
    pub fn tensions(
        &self,
        asked: TensionQuery,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<TensionPage> {
        check_limit(limit)?;
        self.read(|viewer| {
            let tx = viewer.tx;
            let filter = TensionFilter {
                status: asked.status,
                impact: asked.impact,
                ..TensionFilter::default()
            };
            if let Some(search) = asked.search {
                return offset_page(
                    viewer,
                    matching_search(tx, tx.most_urgent(filter, usize::MAX)?, search)?,
                    limit,
                    cursor,
                );
            }
            // A cursor is a tension's id, followed by two digits for its urgency.
            let after = parse_cursor::<u64>(cursor)?
                .map(|place| ((place % 100) as u32, TensionId((place / 100) as u32)));
            let mut listed = tx.most_urgent(TensionFilter { after, ..filter }, limit + 1)?;
            let next_cursor = cut(&mut listed, limit, |tension| {
                format!("{}{:02}", tension.id.0, urgency(tension))
            });
            Ok(TensionPage {
                tensions: viewer.tensions(listed)?,
                total: tx.count_tensions(filter)?,
                next_cursor,
            })
        })
    }

    /// Lists settled tensions, the latest ruling first.
    pub fn rulings(
        &self,
        search: Option<&str>,
        with_reopened: bool,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<TensionPage> {
        self.read(|viewer| {
            let mut all = viewer.tx.rulings(usize::MAX)?;
            if with_reopened {
                for status in [TensionStatus::Open, TensionStatus::Moot] {
                    let unsettled = viewer.tx.tensions(Some(status))?.into_iter();
                    all.extend(unsettled.filter(|tension| !tension.earlier_resolutions.is_empty()));
                }
                all.sort_by_key(|tension| {
                    Reverse(rulings_of(tension).last().map(|ruling| ruling.resolved_at))
                });
            }
            let found = match search {
                Some(search) => matching_search(viewer.tx, all, search)?,
                None => all,
            };
            offset_page(viewer, found, limit, cursor)
        })
    }

    pub fn tension(&self, id: TensionId) -> Result<TensionView> {
        self.read(|viewer| viewer.tension(viewer.tx.tension(id)?))
    }

    /// Lists suspects, the likeliest first.
    pub fn suspects(&self, limit: usize, cursor: Option<&str>) -> Result<SuspectPage> {
        self.read(|viewer| suspect_page(viewer, limit, cursor))
    }
}
