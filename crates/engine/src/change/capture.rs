//! A user's message: its standing claims are written as relayed, and its answers are proposed.

use atodds_core::{
    capture::{self, Question},
    limits,
    records::{Draft, Outcome, Proposal, TensionId, TensionStatus},
    text::normalise,
};
use atodds_detect::{SkippedCheck, question};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Mode};
use crate::{
    Code, Engine, Error, Result, Session,
    error::screen,
    store::{ADMIN_LOG, Access, Tx},
    tokens::after_seconds,
    views::{Receipt, TensionView},
};

/// No other server takes a waiting message for this long.
const LEASE_SECONDS: u32 = 120;

/// The user's own sentences. Code, logs and secrets never get this far.
#[derive(Serialize, Deserialize)]
pub struct Turn {
    pub actor: String,
    pub sentences: Vec<String>,
    pub source: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Captured {
    /// One for each standing claim.
    pub receipts: Vec<Receipt>,
    /// The tensions that the message answered, each with its new proposal.
    pub proposals: Vec<TensionView>,
    /// The message is saved, and will be checked shortly.
    pub queued: bool,
    pub skipped_checks: Vec<SkippedCheck>,
}

/// Each answer with the index of its sentence.
fn answers(tx: &Tx, sentences: &[String]) -> Result<Vec<(usize, TensionId, Outcome)>> {
    let open = tx.tensions(Some(TensionStatus::Open))?;
    let sides = tx.claims_by_id(&open.iter().flat_map(|it| it.sides.both()).collect::<Vec<_>>())?;
    let questions = open.iter().filter_map(|it| {
        let (a, b) = (&sides.get(&it.sides.a)?.text, &sides.get(&it.sides.b)?.text);
        let values =
            question::clashing_values(a, b, &it.evidence).map(|(one, other, _)| [one, other]);
        Some(Question { id: it.id, sides: [a, b], values })
    });
    let questions: Vec<Question> = questions.collect();
    // An answer comes at the start of a message, and a long one is about something else.
    let opening = sentences.iter().enumerate().take(limits::CLAIMS_PER_MESSAGE);
    let all: Vec<_> = opening
        .filter_map(|(at, it)| {
            capture::answer(it, &questions).map(|(id, outcome)| (at, id, outcome))
        })
        .collect();
    let is_contested = |id, outcome| all.iter().any(|it| it.1 == id && it.2 != outcome);
    Ok(all.iter().copied().filter(|&(_, id, outcome)| !is_contested(id, outcome)).collect())
}

impl Session<'_> {
    /// Without `wait`, the message is only saved, and a server checks it later.
    pub fn capture(&self, message: &str, source: Option<&str>, wait: bool) -> Result<Captured> {
        self.require_writer()?;
        source.map(|source| screen("source", source, limits::LINE_CHARS)).transpose()?;
        let sentences = capture::own_sentences(message);
        let is_of_use = !sentences.is_empty()
            && (self.engine.detector.has_endpoint()
                || !capture::standing_claims(&sentences).is_empty()
                || !answers(&self.begin(Access::Read)?, &sentences)?.is_empty());
        let turn =
            Turn { actor: self.actor.name.clone(), sentences, source: source.map(str::to_owned) };
        match (is_of_use, wait) {
            (false, _) => Ok(Captured::default()),
            (true, true) => self.check_turn(&turn, None),
            (true, false) => self.change(Mode::Commit, &[], |change| {
                let (waiting, id) = change.tx.count_captures()?;
                if waiting >= limits::WAITING_MESSAGES {
                    return Err(Error::new(
                        Code::Busy,
                        format!("{waiting} messages are waiting to be checked"),
                    ));
                }
                // Above the time too, so that the id of one that is in hand is not given out again.
                change.tx.save_capture(
                    id.max(change.now.as_millisecond()),
                    &turn,
                    self.engine.now(),
                )?;
                Ok(Captured { queued: true, ..Captured::default() })
            }),
        }
    }

    /// A message that was `saved` leaves the queue in the transaction that writes its claims.
    fn check_turn(&self, turn: &Turn, saved: Option<i64>) -> Result<Captured> {
        let answered = answers(&self.begin(Access::Read)?, &turn.sentences)?;
        let others = turn
            .sentences
            .iter()
            .enumerate()
            .filter(|(at, _)| answered.iter().all(|it| it.0 != *at));
        let others: Vec<String> = others.map(|(_, sentence)| sentence.clone()).collect();
        let mut texts = capture::standing_claims(&others);
        let (extracted, skipped_checks) = match self.engine.detector.extract(&others) {
            Ok(extracted) => (extracted, Vec::new()),
            Err(skipped) => (Vec::new(), vec![skipped]),
        };
        for text in extracted {
            let overlaps = |known: &String| {
                let (known, text) = (normalise(known), normalise(&text));
                known.contains(&text) || text.contains(&known)
            };
            if texts.len() < limits::CLAIMS_PER_MESSAGE && !texts.iter().any(overlaps) {
                texts.push(text);
            }
        }
        self.change(Mode::Commit, &texts.iter().map(String::as_str).collect::<Vec<_>>(), |change| {
            let mut captured =
                Captured { skipped_checks: skipped_checks.clone(), ..Captured::default() };
            if let Some(id) = saved {
                // Another server has checked it, or a purge has changed it.
                if change.tx.capture(id)?.is_none_or(|it| it.sentences != turn.sentences) {
                    return Ok(captured);
                }
                change.tx.delete_capture(id)?;
            }
            for &(at, id, outcome) in &answered {
                let end = answered
                    .iter()
                    .map(|it| it.0)
                    .find(|next| *next > at)
                    .unwrap_or(turn.sentences.len());
                captured.proposals.extend(change.relay_answer(
                    id,
                    outcome,
                    &turn.sentences[at..end.min(at + 2)].join(" "),
                )?);
            }
            for text in &texts {
                let draft =
                    Draft { relayed: true, source: turn.source.clone(), ..Draft::new(text) };
                captured.receipts.push(change.remember(&draft, false)?);
            }
            Ok(captured)
        })
    }
}

impl Change<'_> {
    fn relay_answer(
        &mut self,
        id: TensionId,
        outcome: Outcome,
        words: &str,
    ) -> Result<Option<TensionView>> {
        let Some(tension) = self.tx.find_tension(id)?.filter(|it| it.status == TensionStatus::Open)
        else {
            return Ok(None);
        };
        self.file_proposal(tension, Proposal::in_words(outcome, words, true, &self.by, self.now))?;
        self.viewer()?.tension(self.tx.tension(id)?).map(Some)
    }
}

impl Engine {
    /// Checks the oldest waiting message of a few projects, each in the name of the actor that
    /// sent it. Returns whether there was one.
    pub fn check_waiting_messages(&self) -> Result<bool> {
        let mut any = false;
        let projects = self
            .store
            .begin(ADMIN_LOG, Access::Read)?
            .projects_with_due_captures(self.now(), 16)?;
        for project in projects {
            let Ok(tx) = self.store.begin(&project, Access::Upkeep) else { continue };
            let Some((id, turn)) = tx.captures(self.now(), 1)?.pop() else { continue };
            tx.save_capture(id, &turn, after_seconds(self.now(), LEASE_SECONDS))?;
            let actor = crate::actors::find_actor(&tx, &turn.actor)?;
            tx.commit()?;
            Session { engine: self, actor, project, token: None, key: None }
                .check_turn(&turn, Some(id))?;
            any = true;
        }
        Ok(any)
    }
}
