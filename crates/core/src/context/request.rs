//! What a context is built from.

use crate::records::{Claim, ClaimId, Outcome, Settings, Tension, Timestamp};

#[derive(Clone)]
pub struct Pinned<'a> {
    pub tension: &'a Tension,
    pub a: &'a Claim,
    pub b: &'a Claim,
    /// How alike the terms of the task and of the two claims are.
    pub shared_words: f64,
    /// For each side, whether it is a line that the caller's checkout does not have.
    pub is_gone: [bool; 2],
    /// What the user has answered in the chat, so that a conversation does not ask again.
    pub answer: Option<Outcome>,
}

/// Words that have lost, and that the model will meet all the same: the user's own, from a chat, or
/// a line that the host loads. The context has to say what stands.
#[derive(Clone)]
pub struct Overruled {
    pub tension: Tension,
    pub words: Claim,
    /// There is none if a ruling retired both sides.
    pub standing: Option<Claim>,
}

impl Overruled {
    /// Names the entry apart from its tension and its claim, which a conversation may have had.
    pub fn id(&self) -> String {
        format!("{}/{}", self.tension.id, self.words.id)
    }

    /// Whether the user is to be asked which it is.
    pub fn asks(&self) -> bool {
        !self.words.is_line() && self.tension.relayed_answer().is_none()
    }
}

/// An active claim. It has no relevance when there is no task.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub claim: &'a Claim,
    pub relevance: Option<Relevance>,
    /// What rulings have taught about claims like it.
    pub shift: f64,
}

#[derive(Clone)]
pub struct Request<'a> {
    pub pinned: Vec<Pinned<'a>>,
    pub overruled: Vec<Overruled>,
    pub candidates: Vec<Candidate<'a>>,
    /// Pairs of candidates that may conflict, the older first.
    pub suspects: Vec<[ClaimId; 2]>,
    pub wording: Wording<'a>,
    /// Whether the block ends by counting the claims that it left out.
    pub counts_omitted: bool,
    /// Active claims that are not among the candidates, and count as left out.
    pub others: usize,
    pub over_limit: usize,
    pub budget: usize,
    /// A standing rule that is longer than the whole budget is served on top of it.
    pub long_rules_on_top: bool,
    pub max_bytes: Option<usize>,
    pub now: Timestamp,
    pub settings: &'a Settings,
}

/// What a line says about a claim beside its words.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub now: Timestamp,
    /// The block is from a person's own store, whose ids are not the project's.
    pub is_personal: bool,
    /// Gives the name of a claim's "I", where that could be taken for someone else.
    pub speaker: &'a dyn Fn(&Claim) -> Option<String>,
    /// Tells a text that cannot be understood without the day on which it was said.
    pub needs_date: fn(&str) -> bool,
}

/// How well a claim matches a task. It depends on that claim alone, so no write can lower it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Relevance {
    /// Cosine of the embeddings, or zero without a model.
    pub meaning: f64,
    /// The share of the task's terms that the claim has.
    pub words: f64,
}

impl Relevance {
    pub fn is_relevant(self) -> bool {
        self.meaning >= 0.25 || self.words > 0.0
    }

    /// Whether the claim is worth adding, unasked, to a conversation that is under way.
    pub fn is_close(self) -> bool {
        let is_unembedded = self.meaning == 0.0;
        self.meaning + 0.4 * self.words >= 0.45 || (is_unembedded && self.words >= 0.3)
    }

    pub fn is_strong(self) -> bool {
        self.meaning >= 0.5 || self.words >= 0.6
    }

    pub fn score(self) -> f64 {
        self.meaning.max(0.0) + 0.4 * self.words
    }
}
