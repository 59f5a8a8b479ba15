//! What has happened to the caller's claims, and to those of the agents that work for them.

use atodds_core::records::Event;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{check_limit, cut, parse_cursor};
use crate::{
    Result, Session,
    views::{ClaimView, Viewer},
};

/// An event that concerns the caller, with the claims that it names.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    #[serde(flatten)]
    pub event: Event,
    pub claims: Vec<ClaimView>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inbox {
    /// Newest first.
    pub notices: Vec<Notice>,
    pub total: usize,
    pub next_cursor: Option<String>,
}

pub(super) fn inbox(
    viewer: &Viewer,
    actor: &str,
    limit: usize,
    cursor: Option<&str>,
) -> Result<Inbox> {
    check_limit(limit)?;
    let mut events = viewer.tx.inbox(actor, parse_cursor(cursor)?, limit + 1)?;
    let next_cursor = cut(&mut events, limit, |event| event.seq.to_string());
    let notice = |event: Event| {
        let named: Vec<_> = event.about.claim.into_iter().chain(event.about.other_claim).collect();
        Ok(Notice { claims: viewer.claims(&named)?, event })
    };
    let notices = events.into_iter().map(notice).collect::<Result<_>>()?;
    Ok(Inbox { notices, total: viewer.tx.count_inbox(actor)?, next_cursor })
}

impl Session<'_> {
    pub fn inbox(&self, limit: usize, cursor: Option<&str>) -> Result<Inbox> {
        self.read(|viewer| inbox(viewer, &self.actor.name, limit, cursor))
    }

    /// Up to and including an event, or all of it. Returns how many notices are left.
    pub fn mark_inbox_read(&self, through: Option<u32>) -> Result<usize> {
        let tx = self.begin(self.write_access())?;
        tx.clear_inbox(&self.actor.name, through.unwrap_or(u32::MAX))?;
        let left = tx.count_inbox(&self.actor.name)?;
        tx.commit().map(|()| left)
    }
}
