//! Gathers what a context is built from.

use std::collections::{BTreeMap, HashSet};

use atodds_core::{
    Result,
    context::{
        self, Candidate, Context, DEFAULT_BUDGET, Entry, Overruled, Pinned, Relevance, Request,
        Wording,
    },
    limits,
    records::{Claim, ClaimId, ClaimStatus, Rule, Tension, TensionStatus, Tier},
    text::TermSet,
};
use atodds_detect::{CheckoutLines, expiry::leans_on_its_date, is_fragment, rules::exact_wording};

use super::{
    candidates::{Wanted, gather},
    checkout::{self, InCheckout, counts},
    conversation::{Conversation, Recap},
    recall::Query,
};
use crate::{
    Session,
    conversation::{challenges_of, relayed_from},
    speakers::{has_other_voices, speaker_of},
    store::TensionFilter,
    viewer::Viewer,
    views::ContextReply,
};

#[derive(Debug, Clone, Copy)]
pub struct ContextQuery<'a> {
    /// Without a task, no model is loaded.
    pub task: Option<&'a str>,
    pub budget: usize,
    /// A standing rule that is longer than the whole budget is served on top of it.
    pub long_rules_on_top: bool,
    /// Leaves out claims that are scoped to other paths.
    pub path: Option<&'a str>,
    /// The host puts these texts in the prompt by itself, so they are not served again.
    pub already_loaded: &'a [String],
    /// The lines of the caller's instruction files, if the caller has a checkout.
    pub checkout: Option<&'a CheckoutLines>,
    pub conversation: Option<&'a Conversation>,
    /// A host's cap on the whole block, tensions included.
    pub max_bytes: Option<usize>,
    /// Serves only the claims that match the task.
    pub relevant_only: bool,
    /// Makes it a preview, in which no claim counts as used, and lists what this many more tokens would let in.
    pub look_ahead: Option<usize>,
}

impl Default for ContextQuery<'_> {
    fn default() -> Self {
        Self {
            task: None,
            budget: DEFAULT_BUDGET,
            long_rules_on_top: false,
            path: None,
            already_loaded: &[],
            checkout: None,
            conversation: None,
            max_bytes: None,
            relevant_only: false,
            look_ahead: None,
        }
    }
}

impl Session<'_> {
    pub fn context(&self, asked: ContextQuery) -> Result<ContextReply> {
        let task = usable_task(asked.task);
        let query = task
            .as_deref()
            .map(|task| {
                if asked.conversation.is_some() {
                    self.query_at_once(task)
                } else {
                    self.query("task", task)
                }
            })
            .transpose()?;
        self.release_from_expired();
        let (reply, used) = self.read(|viewer| build_reply(viewer, self, asked, query.as_ref()))?;
        if asked.look_ahead.is_none() {
            self.record_use(&used);
        }
        Ok(reply)
    }
}

/// A task is only a hint for ranking, so a bad one is cut or dropped, and never refused.
fn usable_task(task: Option<&str>) -> Option<String> {
    let task: String = task?
        .replace('\0', " ")
        .chars()
        .take(limits::CLAIM_CHARS)
        .collect();
    limits::check_text("task", &task, limits::CLAIM_CHARS)
        .is_ok()
        .then_some(task)
}

/// Returns the reply, and the agents' claims in it that matched the task well.
fn build_reply(
    viewer: &Viewer,
    session: &Session,
    asked: ContextQuery,
    query: Option<&Query>,
) -> Result<(ContextReply, Vec<ClaimId>)> {
    let (tx, caller) = (viewer.tx, &session.actor);
    let in_checkout = match asked.checkout {
        Some(lines) => checkout::compare_with(tx, lines)?,
        None => InCheckout::default(),
    };
    let is_served = |claim: &Claim| {
        (claim.status == ClaimStatus::Active || in_checkout.freed.contains(&claim.id))
            && counts(claim, asked.checkout)
            && claim.text_at(viewer.now).is_some()
            && session.is_for_here(claim)
    };
    let mut open = tx.tensions(Some(TensionStatus::Open))?;
    let mut overruled = challenges_of(tx, caller)?;
    overruled.retain(|challenge| {
        challenge.standing.as_ref().is_some_and(is_served) && session.is_for_here(&challenge.words)
    });
    overruled.extend(in_checkout.overruled.iter().cloned());
    let mut recap = match asked.conversation {
        Some(conversation) => conversation.recap(tx, &mut open, &mut overruled, is_served)?,
        None => Recap::default(),
    };

    let learned = viewer.learned()?;
    // What rulings have taught may lift a claim from further down.
    let reach = asked
        .budget
        .saturating_add(asked.look_ahead.unwrap_or(0))
        .saturating_mul(if learned.is_empty() { 1 } else { 2 });
    let is_news = is_news(asked);
    let wanted = Wanted {
        budget: reach,
        also: &[&in_checkout.freed[..], &recap.outcomes].concat(),
        is_of_use: &|claim| is_served(claim) && is_news(claim),
        matches: &|claim, relevance| matches_task(claim, Some(relevance), asked),
    };
    let gathered = gather(viewer, query, &wanted)?;
    let mut candidates = Vec::new();
    for (claim, relevance) in &gathered.claims {
        let is_outcome = recap.outcomes.contains(&claim.id);
        if is_outcome || matches_task(claim, *relevance, asked) {
            candidates.push(Candidate {
                claim,
                relevance: if is_outcome { None } else { *relevance },
                shift: learned.shift(claim),
            });
        }
    }

    let sides = sides_of(viewer, &open)?;
    let mut pinned = pin_all(&open, &sides, asked, query);
    pinned.retain(|pinned| session.is_for_here(pinned.a) || session.is_for_here(pinned.b));
    let in_view = candidates
        .iter()
        .map(|candidate| candidate.claim)
        .chain(sides.values());
    let is_personal = session.said_in.is_some();
    let names_speakers = !is_personal && has_other_voices(tx, caller, in_view);
    let speaker = |claim: &Claim| {
        if names_speakers {
            speaker_of(tx, claim)
        } else {
            None
        }
    };
    let is_asked = |pinned: &Pinned| pinned.answer.is_none() && pinned.is_gone == [false; 2];
    recap.news.has_question = pinned.iter().any(is_asked) || overruled.iter().any(Overruled::asks);
    let candidate_ids: Vec<ClaimId> = candidates
        .iter()
        .map(|candidate| candidate.claim.id)
        .collect();
    let over_limit = TensionFilter {
        holding_by: Some(Rule::OverLimit),
        ..TensionFilter::of(TensionStatus::Noted)
    };
    // A conversation was given the counts when it began.
    let is_under_way = asked.conversation.is_some() && asked.relevant_only;
    let request = Request {
        pinned,
        overruled,
        suspects: suspects_by_age(viewer, &candidate_ids)?,
        wording: Wording {
            now: viewer.now,
            is_personal,
            speaker: &speaker,
            needs_date: leans_on_its_date,
        },
        counts_omitted: !is_under_way,
        others: gathered.unread + gathered.claims.len() - candidates.len(),
        candidates,
        over_limit: if is_under_way {
            0
        } else {
            tx.count_tensions(over_limit)?
        },
        budget: asked.budget,
        long_rules_on_top: asked.long_rules_on_top,
        max_bytes: asked.max_bytes,
        now: viewer.now,
        settings: &viewer.settings,
    };
    let context = context::build(&request);
    let used = used_in(&context, &request.candidates);
    let next_in_line = asked
        .look_ahead
        .map(|tokens| next_in_line(request, &context, tokens));

    let shown = |claims: Vec<Claim>| {
        claims
            .into_iter()
            .map(|claim| viewer.claim(claim))
            .collect()
    };
    if let Some(source) = asked
        .conversation
        .and_then(|conversation| conversation.source.as_deref())
    {
        recap.news.kept = shown(relayed_from(tx, caller, source, viewer.now)?);
    }
    let reply = ContextReply {
        context,
        next_in_line,
        missing_lines: shown(in_checkout.missing),
        conversation: asked.conversation.map(|_| recap.news),
        skipped_checks: query.map(|query| query.skipped.clone()).unwrap_or_default(),
    };
    Ok((reply, used))
}

/// Returns the pairs of these claims that may conflict, each with the older first.
fn suspects_by_age(viewer: &Viewer, among: &[ClaimId]) -> Result<Vec<[ClaimId; 2]>> {
    let pairs = viewer.tx.suspects_among(among)?;
    let claims = viewer
        .tx
        .claims_by_id(&Vec::from_iter(pairs.iter().flat_map(|pair| pair.both())))?;
    let by_age = |[a, b]: [ClaimId; 2]| {
        Some(if claims.get(&a)?.is_newer_than(claims.get(&b)?) {
            [b, a]
        } else {
            [a, b]
        })
    };
    Ok(pairs
        .iter()
        .filter_map(|pair| by_age(pair.both()))
        .collect())
}

fn matches_task(claim: &Claim, relevance: Option<Relevance>, asked: ContextQuery) -> bool {
    match asked.conversation {
        _ if !asked.relevant_only => true,
        None => relevance.is_some_and(Relevance::is_relevant),
        Some(Conversation { source, .. }) => {
            let was_said_there = source.is_some() && claim.source == *source;
            !was_said_there && relevance.is_some_and(Relevance::is_close)
        }
    }
}

fn sides_of(viewer: &Viewer, tensions: &[Tension]) -> Result<BTreeMap<ClaimId, Claim>> {
    let ids: Vec<ClaimId> = tensions
        .iter()
        .flat_map(|tension| tension.sides.both())
        .collect();
    viewer.tx.claims_by_id(&ids)
}

/// Tells the claims that are of use where the caller works, and that it has not got already.
fn is_news(asked: ContextQuery) -> impl Fn(&Claim) -> bool {
    let in_prompt: HashSet<String> = asked
        .already_loaded
        .iter()
        .map(|text| exact_wording(text))
        .collect();
    move |claim| {
        let is_loaded = asked.checkout.is_some_and(|lines| lines.host_loads(claim))
            || (!in_prompt.is_empty() && in_prompt.contains(&exact_wording(&claim.text)));
        let is_unfit_line = || {
            claim.is_line()
                && (asked
                    .checkout
                    .is_some_and(|lines| !lines.needs_serving(claim))
                    || is_fragment(&claim.text))
        };
        // A ruling's note says more than the file does.
        (!claim.notes.is_empty() || !(is_loaded || is_unfit_line()))
            && asked.path.is_none_or(|path| claim.scope.covers_path(path))
            && !asked
                .conversation
                .is_some_and(|conversation| conversation.has_had(claim.id))
    }
}

fn pin_all<'a>(
    open: &'a [Tension],
    sides: &'a BTreeMap<ClaimId, Claim>,
    asked: ContextQuery,
    query: Option<&Query>,
) -> Vec<Pinned<'a>> {
    // The task orders the tensions only where a cap may cut some.
    let task_terms = match query {
        Some(query) if asked.max_bytes.is_some() => Some(TermSet::of(query.text())),
        _ => None,
    };
    let pin = |tension: &'a Tension| {
        let (a, b) = (sides.get(&tension.sides.a)?, sides.get(&tension.sides.b)?);
        let shared_words = task_terms.as_ref().map_or(0.0, |terms| {
            terms.likeness(&TermSet::of(&format!("{} {}", a.text, b.text)))
        });
        Some(Pinned {
            tension,
            a,
            b,
            shared_words: shared_words.into(),
            is_gone: [a, b].map(|side| asked.checkout.is_some_and(|lines| lines.lacks(side))),
            answer: asked.conversation.and(tension.relayed_answer()),
        })
    };
    open.iter().filter_map(pin).collect()
}

fn used_in(context: &Context, candidates: &[Candidate]) -> Vec<ClaimId> {
    let claims = context
        .entries
        .iter()
        .filter(|entry| entry.tier != Tier::L0);
    let served: HashSet<ClaimId> = claims.filter_map(|entry| entry.id.parse().ok()).collect();
    let is_used = |candidate: &&Candidate| {
        !candidate.claim.is_backed()
            && candidate.relevance.is_some_and(Relevance::is_strong)
            && served.contains(&candidate.claim.id)
    };
    candidates
        .iter()
        .filter(is_used)
        .map(|candidate| candidate.claim.id)
        .collect()
}

fn next_in_line(request: Request, context: &Context, tokens: usize) -> Vec<Entry> {
    let budget = request.budget.saturating_add(tokens);
    let mut entries = context::build(&Request { budget, ..request }).entries;
    entries.retain(|entry| context.entries.iter().all(|served| served.id != entry.id));
    entries
}
