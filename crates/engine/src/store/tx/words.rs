//! The index of words.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use atodds_core::{
    Result,
    records::{Claim, ClaimId},
    text::terms,
};

use super::{Tx, random_version};
use crate::store::{
    Posting,
    cache::Postings,
    database::Param,
    own_postings::{OwnPostings, POSTINGS_PER_TERM},
};

const TERMS_PER_STATEMENT: usize = 16;

fn counted_terms(claim: &Claim) -> Vec<(String, u32)> {
    if claim.purged {
        return Vec::new();
    }
    let mut counted: BTreeMap<String, u32> = BTreeMap::new();
    for text in claim.tags.iter().chain([&claim.text]) {
        for term in terms(text) {
            *counted.entry(term).or_default() += 1;
        }
    }
    counted.into_iter().collect()
}

impl Tx<'_> {
    pub(super) fn index_words(&self, claim: &Claim) -> Result<()> {
        // Even a claim with no terms has taken an id, which a rollback would give to another.
        self.own_postings.borrow_mut().has_written = true;
        let counted = counted_terms(claim);
        let length: u32 = counted.iter().map(|(_, occurrences)| occurrences).sum();
        for chunk in counted.chunks(TERMS_PER_STATEMENT) {
            let mut params: Vec<Param> = params![claim.is_backed(), claim.id, length].to_vec();
            let mut rows = Vec::new();
            for (term, occurrences) in chunk {
                let posting = Posting {
                    claim: claim.id,
                    backed: claim.is_backed(),
                    occurrences: *occurrences,
                    length,
                };
                self.own_postings.borrow_mut().add(term, posting);
                params.extend([term.into(), (*occurrences).into()]);
                rows.push(format!(
                    "(?1, ?{}, ?2, ?3, ?{}, ?4)",
                    params.len(),
                    params.len() + 1
                ));
            }
            self.run(
                &format!(
                    "INSERT INTO terms (project, term, backed, claim, occurrences, length)
             VALUES {} ON CONFLICT DO NOTHING",
                    rows.join(", ")
                ),
                &params,
            )?;
        }
        Ok(())
    }

    pub(super) fn unindex_words(&self, claim: &Claim) -> Result<()> {
        let sql =
            "DELETE FROM terms WHERE project = ?1 AND term = ?2 AND backed = ?3 AND claim = ?4";
        let unindex =
            |(term, _): &(String, u32)| self.run(sql, params![term, claim.is_backed(), claim.id]);
        counted_terms(claim).iter().try_for_each(unindex)?;
        self.renew_words_version()
    }

    pub(super) fn purge_words(&self, claim: ClaimId) -> Result<()> {
        self.run(
            "DELETE FROM terms WHERE project = ?1 AND claim = ?2",
            params![claim],
        )?;
        self.renew_words_version()
    }

    fn renew_words_version(&self) -> Result<()> {
        self.own_postings.replace(OwnPostings {
            has_written: true,
            ..OwnPostings::default()
        });
        let sql = "UPDATE projects SET words_version = ?2 WHERE project = ?1";
        self.run(sql, params![random_version()?])
    }

    /// Returns, for each term, the newest backed claims that have it and the newest other claims.
    pub fn postings(&self, terms: &[String]) -> Result<Vec<Arc<Postings>>> {
        let through = self.counters()?.claims;
        let of_term = |term: &String| {
            if let Some(own) = self.own_postings.borrow().by_term.get(term) {
                return Ok(own.clone());
            }
            let postings = self.current_postings(term, self.words_version()?, through)?;
            let mut own = self.own_postings.borrow_mut();
            own.by_term.insert(term.clone(), postings.clone());
            Ok(postings)
        };
        terms.iter().map(of_term).collect()
    }

    fn words_version(&self) -> Result<i64> {
        if let Some(known) = self.own_postings.borrow().version {
            return Ok(known);
        }
        let sql = "SELECT words_version FROM projects WHERE project = ?1";
        let version = self.all(sql, &[], |row| row.int(0))?.pop();
        self.own_postings.borrow_mut().version = version;
        Ok(version.unwrap_or_default())
    }

    /// Brings what the process has cached of a term up to the claim `through`.
    fn current_postings(&self, term: &str, version: i64, through: u32) -> Result<Arc<Postings>> {
        let key = (version, term.to_owned());
        let cached = self.cache.postings.get(&key);
        let known = cached.filter(|cached| cached.through <= through.min(self.last_shared_claim));
        if let Some(current) = known.as_ref().filter(|cached| cached.through == through) {
            return Ok(current.clone());
        }
        let after = known.as_ref().map_or(0, |cached| cached.through);
        let mut list = self.postings_after(term, after)?;
        for backed in [true, false] {
            let is_alike = |posting: &&Posting| posting.backed == backed;
            let room = POSTINGS_PER_TERM.saturating_sub(list.iter().filter(is_alike).count());
            let older = known.iter().flat_map(|cached| &cached.list);
            list.extend(older.filter(is_alike).take(room));
        }
        let postings = Arc::new(Postings { through, list });
        if !self.own_postings.borrow().has_written {
            self.cache.postings.insert(key, postings.clone());
        }
        Ok(postings)
    }

    /// Lists a term's postings for the claims after an id, newest first.
    fn postings_after(&self, term: &str, after: u32) -> Result<Vec<Posting>> {
        let newest = |backed: u8| {
            format!(
                "SELECT * FROM (SELECT claim, backed, occurrences, length FROM terms
                 WHERE project = ?1 AND term = ?2 AND backed = {backed} AND claim > ?4
                 ORDER BY claim DESC LIMIT ?3) AS newest"
            )
        };
        let sql = format!("{} UNION ALL {}", newest(1), newest(0));
        let mut list = self.all(&sql, params![term, POSTINGS_PER_TERM, after], |row| {
            Ok(Posting {
                claim: ClaimId(row.id(0)?),
                backed: row.int(1)? == 1,
                occurrences: row.id(2)?,
                length: row.id(3)?,
            })
        })?;
        list.sort_by_key(|posting| Reverse(posting.claim));
        Ok(list)
    }
}
