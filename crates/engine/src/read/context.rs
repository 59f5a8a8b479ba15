//! Gathers what a context is built from.

use std::collections::HashSet;

use atodds_core::{
    context::{self, Candidate, Context, Pinned, Relevance, Request},
    limits,
    records::{Claim, ClaimId, ClaimStatus, Rule, TensionStatus},
    text::{normalise, terms},
};
use serde::Serialize;

use crate::{Result, Session, detect::SkippedCheck};

#[derive(Debug, Clone, Copy)]
pub struct ContextQuery<'a> {
    /// Without one, no model is loaded.
    pub task: Option<&'a str>,
    pub budget: usize,
    /// Leaves out claims that are scoped to other paths.
    pub path: Option<&'a str>,
    /// What the host puts in the prompt by itself, which is not worth saying twice.
    pub already_loaded: &'a [String],
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContextReply {
    #[serde(flatten)]
    pub context: Context,
    pub skipped_checks: Vec<SkippedCheck>,
}

impl Session<'_> {
    pub fn context(&self, asked: ContextQuery) -> Result<ContextReply> {
        // A task is only a hint for ranking, so no task is worth refusing to show the tensions.
        let task: Option<String> = asked
            .task
            .map(|task| task.replace('\0', " ").chars().take(limits::CLAIM_CHARS).collect());
        let task =
            task.filter(|task| limits::check_text("task", task, limits::CLAIM_CHARS).is_ok());
        let query = task.as_deref().map(|task| self.query("task", task)).transpose()?;
        let task_terms: HashSet<String> = task.iter().flat_map(|task| terms(task)).collect();

        let (context, used) = self.read(|viewer| {
            let tx = viewer.tx;
            let open = tx.tensions(Some(TensionStatus::Open))?;
            let sides = open
                .iter()
                .map(|it| Ok((tx.claim(it.sides.a)?, tx.claim(it.sides.b)?)))
                .collect::<Result<Vec<_>>>()?;
            let mut active = tx.claims(Some(ClaimStatus::Active))?;
            active.retain(|claim| asked.path.is_none_or(|path| claim.scope.covers_path(path)));
            let loaded: HashSet<String> =
                asked.already_loaded.iter().map(|it| normalise(it)).collect();
            // A ruling's note says more than the file does.
            active.retain(|it| {
                loaded.is_empty() || !it.notes.is_empty() || !loaded.contains(&normalise(&it.text))
            });

            let meanings = query.as_ref().map(|query| query.meanings(tx)).transpose()?;
            let relevance = |claim: &Claim| {
                let meaning = meanings.as_ref()?.get(&claim.id).copied().unwrap_or_default();
                let own: HashSet<String> =
                    claim.tags.iter().chain([&claim.text]).flat_map(|text| terms(text)).collect();
                let shared = own.intersection(&task_terms).count();
                Some(Relevance { meaning, words: shared as f64 / task_terms.len().max(1) as f64 })
            };
            let candidates: Vec<Candidate> = active
                .iter()
                .map(|claim| Candidate { claim, relevance: relevance(claim) })
                .collect();
            let matched = candidates.iter().filter(|it| {
                !it.claim.is_confirmed() && it.relevance.is_some_and(Relevance::is_strong)
            });
            let mut used: Vec<ClaimId> = matched.map(|it| it.claim.id).collect();

            let context = context::build(Request {
                pinned: open
                    .iter()
                    .zip(&sides)
                    .map(|(tension, (a, b))| Pinned { tension, a, b })
                    .collect(),
                candidates,
                over_limit: tx
                    .tensions(Some(TensionStatus::Noted))?
                    .iter()
                    .filter(|it| it.rule == Rule::OverLimit && it.hold.is_some())
                    .count(),
                budget: asked.budget,
                now: viewer.now,
                settings: &viewer.settings,
            });
            used.retain(|id| context.entries.iter().any(|entry| entry.id == id.to_string()));
            Ok((context, used))
        })?;
        self.record_use(&used);
        Ok(ContextReply {
            context,
            skipped_checks: query.map(|query| query.skipped).unwrap_or_default(),
        })
    }
}
