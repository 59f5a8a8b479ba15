//! Lists of tensions and suspects.

use std::cmp::Reverse;

use atodds_core::records::{Tension, TensionId, TensionStatus};
use serde::Serialize;

use super::page;
use crate::{
    Result, Session,
    store::Tx,
    views::{SuspectView, TensionView, Viewer},
};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TensionPage {
    pub tensions: Vec<TensionView>,
    pub total: usize,
    pub next_cursor: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SuspectPage {
    pub suspects: Vec<SuspectView>,
    pub total: usize,
    pub next_cursor: Option<String>,
}

pub(super) fn by_severity(tx: &dyn Tx, status: Option<TensionStatus>) -> Result<Vec<Tension>> {
    let mut tensions = tx.tensions(status)?;
    tensions.sort_by_key(|tension| (tension.status, Reverse(tension.impact)));
    Ok(tensions)
}

pub(super) fn suspect_page(
    viewer: &Viewer,
    limit: usize,
    cursor: Option<&str>,
) -> Result<SuspectPage> {
    let mut all = viewer.tx.suspects()?;
    all.sort_by(|a, b| b.evidence.score.total_cmp(&a.evidence.score));
    let total = all.len();
    let (some, next_cursor) = page(all, limit, cursor)?;
    let suspects =
        some.into_iter().map(|suspect| viewer.suspect(suspect)).collect::<Result<_>>()?;
    Ok(SuspectPage { suspects, total, next_cursor })
}

impl Session<'_> {
    /// Most severe first.
    pub fn tensions(
        &self,
        status: Option<TensionStatus>,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<TensionPage> {
        self.read(|viewer| {
            let all = by_severity(viewer.tx, status)?;
            let total = all.len();
            let (some, next_cursor) = page(all, limit, cursor)?;
            Ok(TensionPage { tensions: viewer.tensions(some)?, total, next_cursor })
        })
    }

    pub fn tension(&self, id: TensionId) -> Result<TensionView> {
        self.read(|viewer| viewer.tension(viewer.tx.tension(id)?))
    }

    /// Likeliest first.
    pub fn suspects(&self, limit: usize, cursor: Option<&str>) -> Result<SuspectPage> {
        self.read(|viewer| suspect_page(viewer, limit, cursor))
    }
}
