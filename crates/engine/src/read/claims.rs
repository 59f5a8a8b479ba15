//! Lists of claims.

use atodds_core::{
    Result, limits,
    records::{ClaimId, ClaimStatus, Kind, Layer, Tier, days_before},
};

use crate::{
    Session,
    actors::find_any_actor,
    paging::{check_limit, cut, page, parse_cursor},
    store::ClaimFilter,
    views::ClaimPage,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct ClaimQuery<'a> {
    pub status: Option<ClaimStatus>,
    pub kind: Option<Kind>,
    pub layer: Option<Layer>,
    pub tier: Option<Tier>,
    pub confirmed: Option<bool>,
    pub author: Option<&'a str>,
    pub search: Option<&'a str>,
    pub counts: bool,
}

impl Session<'_> {
    /// Lists claims, the newest or the best match first. Listing a claim does not count as using it.
    pub fn claims(
        &self,
        asked: ClaimQuery,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<ClaimPage> {
        check_limit(limit)?;
        let named: Option<ClaimId> = asked.search.and_then(|text| text.trim().parse().ok());
        let query = asked
            .search
            .filter(|_| named.is_none())
            .map(|text| self.query("search", text))
            .transpose()?;
        self.read(|viewer| {
            let unused_since = days_before(viewer.now, viewer.settings.unused_days);
            let filter = ClaimFilter {
                status: asked.status,
                kind: asked.kind,
                layer: asked.layer,
                tier: asked.tier.map(|tier| (tier, unused_since)),
                confirmed: asked.confirmed,
                author: asked
                    .author
                    .map(|name| find_any_actor(viewer.tx, name).map(|actor| actor.by()))
                    .transpose()?,
                before: None,
                among: named.map(|id| vec![id]),
            };
            let total;
            let (ids, next_cursor) = match &query {
                Some(query) => {
                    let ranked = query.ranked(viewer.tx, limits::PAGE_ITEMS / 2)?;
                    let mut ids: Vec<ClaimId> = ranked.into_iter().map(|(id, _)| id).collect();
                    let among = ClaimFilter {
                        among: Some(ids.clone()),
                        ..filter
                    };
                    let passing = viewer.tx.claim_ids_where(&among, usize::MAX)?;
                    ids.retain(|id| passing.contains(id));
                    total = asked.counts.then_some(ids.len());
                    page(ids, limit, cursor)?
                }
                None => {
                    total = asked
                        .counts
                        .then(|| viewer.tx.count_claims_where(&filter))
                        .transpose()?;
                    let older = ClaimFilter {
                        before: parse_cursor(cursor)?,
                        ..filter
                    };
                    let mut ids = viewer.tx.claim_ids_where(&older, limit + 1)?;
                    let next_cursor = cut(&mut ids, limit, ClaimId::to_string);
                    (ids, next_cursor)
                }
            };
            Ok(ClaimPage {
                claims: viewer.claims(&ids)?,
                total,
                next_cursor,
            })
        })
    }
}
