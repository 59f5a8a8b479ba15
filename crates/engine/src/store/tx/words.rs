//! The index of words.

use std::collections::BTreeMap;

use atodds_core::{
    records::{Claim, ClaimId},
    text::terms,
};

use super::{Param, Tx};
use crate::Result;

const TERMS_PER_STATEMENT: usize = 16;

pub struct Posting {
    pub claim: ClaimId,
    pub confirmed: bool,
    pub occurrences: u32,
    /// How many terms the claim has.
    pub length: u32,
}

fn counted_terms(claim: &Claim) -> Vec<(String, u32)> {
    let texts = claim.tags.iter().chain([&claim.text]).filter(|_| !claim.purged);
    let mut counted = BTreeMap::new();
    texts.flat_map(|text| terms(text)).for_each(|term| *counted.entry(term).or_default() += 1);
    counted.into_iter().collect()
}

impl Tx<'_> {
    pub(super) fn index_words(&self, claim: &Claim) -> Result<()> {
        let counted = counted_terms(claim);
        let length: u32 = counted.iter().map(|(_, occurrences)| occurrences).sum();
        for some in counted.chunks(TERMS_PER_STATEMENT) {
            let mut params: Vec<Param> = params![claim.is_confirmed(), claim.id, length].to_vec();
            let mut rows = Vec::new();
            for (term, occurrences) in some {
                params.extend([term.into(), (*occurrences).into()]);
                rows.push(format!("(?1, ?{}, ?2, ?3, ?{}, ?4)", params.len(), params.len() + 1));
            }
            self.run(
                &format!("INSERT INTO terms VALUES {} ON CONFLICT DO NOTHING", rows.join(", ")),
                &params,
            )?;
        }
        Ok(())
    }

    pub(super) fn unindex_words(&self, claim: &Claim) -> Result<()> {
        let sql =
            "DELETE FROM terms WHERE project = ?1 AND term = ?2 AND confirmed = ?3 AND claim = ?4";
        let unindex = |(term, _): &(String, u32)| {
            self.run(sql, params![term, claim.is_confirmed(), claim.id])
        };
        counted_terms(claim).iter().try_for_each(unindex)
    }

    /// The newest confirmed claims with the term and, apart from them, the newest others.
    pub fn postings(&self, term: &str, limit: usize) -> Result<Vec<Posting>> {
        let of = |confirmed: u8| {
            format!(
                "SELECT * FROM (SELECT claim, confirmed, occurrences, length FROM terms
                 WHERE project = ?1 AND term = ?2 AND confirmed = {confirmed} ORDER BY claim DESC LIMIT ?3) AS newest"
            )
        };
        self.all(&format!("{} UNION ALL {}", of(1), of(0)), params![term, limit], |row| {
            Ok(Posting {
                claim: ClaimId(row.id(0)?),
                confirmed: row.int(1)? == 1,
                occurrences: row.id(2)?,
                length: row.id(3)?,
            })
        })
    }
}
