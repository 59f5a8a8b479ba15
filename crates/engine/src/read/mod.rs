//! Questions that are answered from one snapshot. None of them runs the judge, and they write only
//! counts of use and which notices have been read.

mod candidates;
mod claims;
mod context;
mod health;
mod history;
mod inbox;
mod past;
mod precedent;
mod recall;
mod settled;
mod stats;
mod status;
mod tensions;
pub(crate) mod words;

use atodds_core::{limits, records::ClaimId, text::excerpt};
pub use claims::{ClaimPage, ClaimQuery};
pub use context::{ContextQuery, ContextReply, Preview};
pub(crate) use health::Records;
pub use history::{LogPage, LogQuery, Story};
pub use inbox::{Inbox, Notice};
pub(crate) use precedent::Casebook;
pub use precedent::Precedent;
pub use recall::{Hit, Recalled};
pub use settled::Settled;
pub use stats::{Stats, Week};
pub use status::{Challenge, Status};
pub use tensions::{SuspectPage, TensionPage, TensionQuery};

use crate::{Error, Result, Session, store::Access, views::Viewer};

impl Session<'_> {
    pub(crate) fn read<T>(&self, ask: impl FnOnce(&Viewer) -> Result<T>) -> Result<T> {
        ask(&Viewer::new(&self.begin(Access::Read)?, self.engine.now())?)
    }

    /// Use only nudges ranking, so a busy or read-only store goes without it.
    fn record_use(&self, claims: &[ClaimId]) {
        let record = || {
            let tx = self.begin(Access::Upkeep)?;
            tx.record_use(claims, self.engine.now())?;
            tx.commit()
        };
        if !claims.is_empty() {
            let _ = record();
        }
    }
}

pub(crate) fn check_limit(limit: usize) -> Result<()> {
    if !(1..=limits::PAGE_ITEMS).contains(&limit) {
        return Err(Error::invalid(format!("`limit` must be from 1 to {}", limits::PAGE_ITEMS))
            .hint("page on with --cursor"));
    }
    Ok(())
}

fn parse_cursor<T: std::str::FromStr>(cursor: Option<&str>) -> Result<Option<T>> {
    let parse = |cursor: &str| {
        cursor.parse().map_err(|_| {
            Error::invalid(format!("{} is not a cursor of this list", excerpt(cursor)))
                .hint("pass `nextCursor` from the last page")
        })
    };
    cursor.map(parse).transpose()
}

/// One page of a ranked list, and the cursor of the next.
fn page<T>(items: Vec<T>, limit: usize, cursor: Option<&str>) -> Result<(Vec<T>, Option<String>)> {
    check_limit(limit)?;
    let start: usize = parse_cursor(cursor)?.unwrap_or(0);
    let end = start.saturating_add(limit);
    let next = (end < items.len()).then(|| end.to_string());
    Ok((items.into_iter().skip(start).take(limit).collect(), next))
}

/// Takes a list that was read with one item too many, and returns the cursor of its next page.
pub(crate) fn cut<T>(
    items: &mut Vec<T>,
    limit: usize,
    cursor_after: impl Fn(&T) -> String,
) -> Option<String> {
    let has_more = items.len() > limit;
    items.truncate(limit);
    items.last().filter(|_| has_more).map(cursor_after)
}
