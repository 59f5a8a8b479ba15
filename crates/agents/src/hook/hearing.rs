//! Captures the explicit statements in a user's prompt, and tells them what became of each.

use std::{sync::Arc, time::Duration};

use atodds_core::{
    capture, limits,
    records::{ClaimStatus, Rule},
    text::{excerpt_of, is_personal},
};
use atodds_engine::views::{Captured, ClaimView, Receipt, WriteOutcome};
use atodds_workspace::{Config, Workspace};

use super::{
    event::Event,
    memory::Memory,
    reply::{Reply, shortened},
    waiting,
};
use crate::spool;

/// A statement is checked before the model sees it, so that a conflict is raised in the same turn.
const TIMEOUT: Duration = Duration::from_secs(3);
/// Any later, "scratch that" is about something else.
const PROMPTS_TO_TAKE_BACK: usize = 2;
const QUOTED_CHARS: usize = 300;

pub fn quote(text: &str) -> String {
    excerpt_of(text, QUOTED_CHARS)
}

/// Each sentence goes to one store: what the user says of themselves to their own, and the rest to the project's.
fn belongs_in(config: &Config, sentence: &str) -> bool {
    config.is_personal() == is_personal(sentence)
}

pub fn hear(
    workspace: &Arc<Workspace>,
    event: &Event,
    prompt: &str,
    memory: &mut Memory,
    reply: &mut Reply,
) {
    let last_kept_at = memory.last_kept_at();
    let is_recent = |at: usize| memory.prompts.saturating_sub(at) <= PROMPTS_TO_TAKE_BACK;
    let retraction = capture::retraction(prompt)
        .filter(|found| found.topic.is_some() || last_kept_at.is_some_and(is_recent));
    let names_topic = retraction
        .as_ref()
        .is_some_and(|found| found.topic.is_some());
    let mut is_met = false;
    // The personal store goes first, so that words which name one of its claims go no further.
    for store in [&Arc::new(workspace.personal()), workspace] {
        let is_meant = if names_topic {
            !is_met
        } else {
            memory.of(&store.config).last_kept_at == last_kept_at
        };
        let mut sentences = Vec::from_iter(
            retraction
                .iter()
                .filter(|_| is_meant)
                .map(|found| found.words.clone()),
        );
        sentences.extend(sentences_for(store, prompt, memory));
        if store.check_store().is_ok() {
            is_met |= keep(store, event, &sentences, memory, reply);
            leave_for_reader(store, event, prompt, &sentences);
        }
    }
    if names_topic && !is_met && workspace.has_backend() {
        reply.notify("this conversation has kept nothing like that. `atodds list` and `atodds forget ID` reach older claims.");
    }
}

/// Returns the prompt's statements for this store, and the sentences that may answer one of its tensions.
fn sentences_for(store: &Workspace, prompt: &str, memory: &mut Memory) -> Vec<String> {
    // An answer to a tension opens its message. With a reader, it goes with the rest of the message.
    let may_answer = memory.of(&store.config).has_tensions && !has_own_reader(store);
    let mut sentences = Vec::new();
    for (at, sentence) in capture::own_sentences(prompt).into_iter().enumerate() {
        let is_wanted = if capture::holds_standing_claim(&sentence) {
            belongs_in(&store.config, &sentence)
        } else {
            may_answer
                && at < limits::CLAIMS_PER_MESSAGE
                && capture::retraction(&sentence).is_none()
        };
        if is_wanted {
            sentences.push(sentence);
        }
    }
    sentences
}

/// Returns false if the store is known to have nothing that the sentences take back.
fn keep(
    store: &Arc<Workspace>,
    event: &Event,
    sentences: &[String],
    memory: &mut Memory,
    reply: &mut Reply,
) -> bool {
    let statements = capture::standing_claims(sentences);
    // With no store there is nothing to answer or to take back.
    if sentences.is_empty() || (!store.has_backend() && statements.is_empty()) {
        return false;
    }
    match capture_now(store, event, sentences) {
        Ok(Some(captured)) => {
            report(&store.config, &captured, memory, reply);
            return !captured.taken_back.is_empty() || !captured.proposals.is_empty();
        }
        Ok(None) => {
            for statement in &statements {
                memory.of(&store.config).last_kept_at = Some(memory.prompts);
                reply.notify(&format!(
                    "will keep {} once the store answers. Say \"scratch that\" to take it back.",
                    quote(statement)
                ));
            }
        }
        Err(cause) => reply.notify(&format!(
            "this message could not be kept: {}",
            shortened(&cause.message)
        )),
    }
    !store.config.is_personal()
}

/// Returns `None` if the message has been saved, and is left to be checked later.
fn capture_now(
    workspace: &Arc<Workspace>,
    event: &Event,
    sentences: &[String],
) -> atodds_core::Result<Option<Captured>> {
    // Messages are checked in order, and those that wait may be waiting for a slow reader.
    let is_behind_reader = has_own_reader(workspace) && spool::waiting(&workspace.config) > 0;
    let file = spool::add(&workspace.config, sentences, event.source())?;
    if is_behind_reader {
        return Ok(None);
    }
    let Some(Ok(sent)) = waiting::at_most(TIMEOUT, workspace, spool::send_all) else {
        return Ok(None);
    };
    let own = sent.into_iter().find(|(path, _)| *path == file);
    Ok(Some(own.map(|(_, captured)| captured).unwrap_or_default()))
}

/// A server has a reader of its own, which gets nothing from a hook.
fn has_own_reader(workspace: &Workspace) -> bool {
    workspace.config.server.is_none() && workspace.detector.reader.is_some()
}

/// A reader gets the sentences that the rules did not take, in the background.
fn leave_for_reader(workspace: &Workspace, event: &Event, prompt: &str, taken: &[String]) {
    if !has_own_reader(workspace) {
        return;
    }
    let mut others = capture::sentences_for_reader(prompt);
    others.retain(|sentence| {
        !taken.contains(sentence)
            && belongs_in(&workspace.config, sentence)
            && capture::retraction(sentence).is_none()
    });
    if !others.is_empty() {
        let _ = spool::add(&workspace.config, &others, event.source());
    }
}

fn report(config: &Config, captured: &Captured, memory: &mut Memory, reply: &mut Reply) {
    for done in &captured.taken_back {
        let claim = &done.subject.record;
        memory.of(config).last_kept_at = None;
        reply.notify(&format!(
            "took back {}. `{} purge {}` erases the words too.",
            quote(&claim.text),
            config.program(),
            claim.id
        ));
    }
    for receipt in &captured.receipts {
        match (&receipt.claim, &receipt.reason) {
            (Some(claim), _)
                if receipt.outcome != WriteOutcome::Merged
                    || claim.record.status != ClaimStatus::Active =>
            {
                report_kept(config, claim, Some(receipt), memory, reply);
                offer_related(config, claim, receipt, memory, reply);
            }
            (None, Some(reason)) => reply.notify(&format!(
                "did not keep a statement, because {}.",
                shortened(reason)
            )),
            _ => {}
        }
    }
}

/// Tells the person of a claim that was made of their words, and whether it is followed.
pub fn report_kept(
    config: &Config,
    claim: &ClaimView,
    receipt: Option<&Receipt>,
    memory: &mut Memory,
    reply: &mut Reply,
) {
    let (id, words) = (claim.record.id, quote(&claim.record.text));
    let (label, atodds) = (config.label(id), config.program());
    if !memory.is_untold(format!("kept {label}")) && receipt.is_none() {
        return;
    }
    memory.of(config).last_kept_at = Some(memory.prompts);
    let mut tensions = receipt.iter().flat_map(|receipt| &receipt.effects.tensions);
    let against = tensions
        .find(|tension| tension.record.sides.other(id).is_some())
        .map(|tension| {
            let other = if tension.record.sides.a == id {
                &tension.claim_b
            } else {
                &tension.claim_a
            };
            (&tension.record, quote(&other.record.text))
        });
    let outcome = match (claim.record.status, against) {
        (ClaimStatus::Active, _) => ". Say \"scratch that\" to take it back.".to_owned(),
        (_, Some((tension, _))) if tension.rule == Rule::HumanRetired => {
            format!(
                ", but it is not followed, as a person retired it. To bring it back, run `{atodds} confirm {id}` in a terminal."
            )
        }
        (ClaimStatus::Held, Some((tension, other))) => {
            format!(
                ", but {other} stays in force. To change that, run `{atodds} resolve {}` in a terminal.",
                tension.id
            )
        }
        (_, Some((tension, other))) => format!(
            ", which conflicts with {other} ({}).",
            config.label(tension.id)
        ),
        (_, None) => format!(", but it is not followed yet. `{atodds} why {id}` says why."),
    };
    let whose = if config.is_personal() {
        " for you alone"
    } else {
        ""
    };
    reply.notify(&format!("kept {words}{whose} ({label}){outcome}"));
}

/// The check misses many changes of mind, and the model that has just read the user's words does not.
fn offer_related(
    config: &Config,
    claim: &ClaimView,
    receipt: &Receipt,
    memory: &mut Memory,
    reply: &mut Reply,
) {
    let id = claim.record.id;
    if claim.record.status != ClaimStatus::Active {
        return;
    }
    memory.of(config).had.insert(id.to_string());
    let related: Vec<String> = receipt
        .related
        .iter()
        .map(|related| &related.claim.record)
        .filter(|other| {
            other
                .sources
                .iter()
                .all(|source| source.file.as_ref().is_none_or(|origin| !origin.removed))
        })
        // A line of one package's file is no rival of what is said for the whole project.
        .filter(|other| {
            other.scope.paths.is_empty() || other.sources.iter().all(|source| source.file.is_none())
        })
        .map(|other| format!("{} {}", config.label(other.id), quote(&other.text)))
        .collect();
    let mut note = format!("the user's statement is saved as {}", config.label(id));
    if !related.is_empty() {
        note += &format!(
            ". If it cannot hold together with one of these earlier claims, the flag_conflict tool takes the two ids: {}",
            related.join("; ")
        );
    }
    reply.note(&note);
}
