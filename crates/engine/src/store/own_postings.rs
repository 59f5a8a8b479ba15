//! One transaction's view of the index of words.

use std::sync::Arc;

use super::cache::{Posting, Postings};

/// A term in more claims than this says little, and only its newest claims are read.
pub const POSTINGS_PER_TERM: usize = 500;

/// The postings that a transaction has read, which it keeps up to date as it writes. A batch then reads
/// each term once.
#[derive(Default)]
pub struct OwnPostings {
    pub by_term: foldhash::HashMap<String, Arc<Postings>>,
    pub version: Option<i64>,
    /// Once the index has been written to, what is read from it is not for other transactions.
    pub has_written: bool,
}

impl OwnPostings {
    pub fn add(&mut self, term: &str, posting: Posting) {
        let Some(postings) = self.by_term.get_mut(term) else {
            return;
        };
        let list = &mut Arc::make_mut(postings).list;
        list.push(posting);
        let alike = || (0..list.len()).filter(|&at| list[at].backed == posting.backed);
        if list.len() > POSTINGS_PER_TERM
            && alike().count() > POSTINGS_PER_TERM
            && let Some(oldest) = alike().min_by_key(|&at| list[at].claim)
        {
            list.swap_remove(oldest);
        }
    }
}
