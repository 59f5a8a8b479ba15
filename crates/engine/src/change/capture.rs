//! Captures a user's message: standing claims are written as relayed, and answers are proposed.

use atodds_core::{
    Code, Error, Result,
    capture::{self, Question},
    limits,
    records::{
        Actor, Draft, Outcome, Proposal, Role, TensionId, TensionStatus, WaitingMessage,
        after_seconds,
    },
    secrets,
};
use atodds_detect::{SkippedCheck, question};

use super::{Change, Mode};
use crate::{
    Engine, Session,
    conversation::challenges_of,
    store::{ADMIN_LOG, Access, Tx},
    views::{Captured, TensionView},
};

/// No other server takes a waiting message for this long.
const LEASE_SECONDS: u32 = 120;

/// A sentence of a message that answers an open tension's question.
#[derive(Clone, Copy)]
struct Answer {
    /// The index of the sentence in its message.
    sentence: usize,
    tension: TensionId,
    outcome: Outcome,
}

/// Finds the answers in a message. Two that disagree about a tension are both left out.
fn answers(tx: &Tx, speaker: &Actor, sentences: &[String]) -> Result<Vec<Answer>> {
    let mut open = tx.tensions(Some(TensionStatus::Open))?;
    let challenges = challenges_of(tx, speaker)?.into_iter();
    open.extend(challenges.map(|challenge| challenge.tension));
    let side_ids: Vec<_> = open
        .iter()
        .flat_map(|tension| tension.sides.both())
        .collect();
    let sides = tx.claims_by_id(&side_ids)?;
    let questions = open.iter().filter_map(|tension| {
        let a = &sides.get(&tension.sides.a)?.text;
        let b = &sides.get(&tension.sides.b)?.text;
        let values =
            question::clashing_values(a, b, &tension.evidence).map(|(one, other, _)| [one, other]);
        Some(Question {
            id: tension.id,
            sides: [a, b],
            values,
        })
    });
    let questions: Vec<Question> = questions.collect();
    // An answer comes at the start of a message, and a long one is about something else.
    let opening = sentences
        .iter()
        .enumerate()
        .take(limits::CLAIMS_PER_MESSAGE);
    let all: Vec<Answer> = opening
        .filter_map(|(sentence, text)| {
            let (tension, outcome) = capture::answer(text, &questions)?;
            Some(Answer {
                sentence,
                tension,
                outcome,
            })
        })
        .collect();
    let is_contested = |answer: &Answer| {
        all.iter()
            .any(|other| other.tension == answer.tension && other.outcome != answer.outcome)
    };
    Ok(all
        .iter()
        .copied()
        .filter(|answer| !is_contested(answer))
        .collect())
}

/// Returns the answer's sentence and the next, which is its reason unless it is an answer too.
fn words_of(answer: &Answer, answers: &[Answer], sentences: &[String]) -> String {
    let start = answer.sentence;
    let next_answer = answers
        .iter()
        .map(|other| other.sentence)
        .find(|next| *next > start)
        .unwrap_or(sentences.len());
    sentences[start..next_answer.min(start + 2)].join(" ")
}

/// Returns the claims that a message makes outside its answers.
fn claim_texts(message: &WaitingMessage, answers: &[Answer]) -> Vec<String> {
    let others: Vec<String> = message
        .sentences
        .iter()
        .enumerate()
        .filter(|(at, _)| answers.iter().all(|answer| answer.sentence != *at))
        .map(|(_, sentence)| sentence.clone())
        .collect();
    let mut texts = capture::standing_claims(&others);
    texts.extend(message.claims.iter().cloned());
    texts.truncate(limits::CLAIMS_PER_MESSAGE);
    texts
}

impl Session<'_> {
    /// Takes in a user's message. Without `wait`, it is only saved, and a server checks it later.
    pub fn capture(&self, message: &str, source: Option<&str>, wait: bool) -> Result<Captured> {
        self.require_writer()?;
        if let Some(source) = source {
            secrets::screen("source", source, limits::LINE_CHARS)?;
        }
        let (message, skipped_checks) = self.sift_message(message, source)?;
        let captured = if message.parts() == 0 {
            Captured::default()
        } else if wait {
            self.check_message(&message, None)?
        } else {
            self.queue_message(&message)?
        };
        Ok(Captured {
            skipped_checks,
            ..captured
        })
    }

    fn queue_message(&self, message: &WaitingMessage) -> Result<Captured> {
        self.change(Mode::Commit, &[], |change| {
            let (waiting, next_id) = change.tx.count_captures()?;
            if waiting >= limits::WAITING_MESSAGES {
                return Err(Error::new(
                    Code::Busy,
                    format!("{waiting} messages are waiting to be checked"),
                ));
            }
            // Ids keep up with the clock, so that a message being checked never shares its id.
            let id = next_id.max(change.now.as_millisecond());
            change.tx.save_capture(id, message, self.engine.now())?;
            Ok(Captured {
                queued: true,
                ..Captured::default()
            })
        })
    }

    /// Keeps the parts of a message that answer a question or make a standing claim.
    fn sift_message(
        &self,
        message: &str,
        source: Option<&str>,
    ) -> Result<(WaitingMessage, Vec<SkippedCheck>)> {
        let all = capture::own_sentences(message);
        let answered = answers(&self.begin(Access::Read)?, &self.actor, &all)?;
        let mut sentences = Vec::new();
        for (at, sentence) in all.into_iter().enumerate() {
            // The sentence after an answer is its reason.
            let is_answer = answered
                .iter()
                .any(|answer| at == answer.sentence || at == answer.sentence + 1);
            if is_answer || capture::holds_standing_claim(&sentence) {
                sentences.push(sentence);
            }
        }
        let mut others = Vec::new();
        if self.engine.detector.reader.is_some() {
            others = capture::sentences_for_reader(message);
            others.retain(|sentence| !sentences.contains(sentence));
        }
        let (claims, skipped) = match self.engine.detector.extract(&others) {
            Ok(claims) => (claims, Vec::new()),
            Err(skipped) => (Vec::new(), vec![skipped]),
        };
        let (actor, source) = (self.actor.name.clone(), source.map(str::to_owned));
        Ok((
            WaitingMessage {
                actor,
                sentences,
                claims,
                retraction: capture::retraction(message).map(|retraction| retraction.words),
                source,
            },
            skipped,
        ))
    }

    /// A message that was `saved` leaves the queue in the transaction that writes its claims.
    fn check_message(&self, message: &WaitingMessage, saved: Option<i64>) -> Result<Captured> {
        let answered = answers(&self.begin(Access::Read)?, &self.actor, &message.sentences)?;
        let texts = claim_texts(message, &answered);
        let to_embed: Vec<&str> = texts.iter().map(String::as_str).collect();
        self.change(Mode::Commit, &to_embed, |change| {
            let mut captured = Captured::default();
            if let Some(id) = saved {
                // Another server has checked it, or a purge has changed it.
                if change.tx.capture(id)?.as_ref() != Some(message) {
                    return Ok(captured);
                }
                change.tx.delete_capture(id)?;
            }
            let retraction = message.retraction.as_deref().and_then(capture::retraction);
            if let Some((retraction, source)) = retraction.zip(message.source.as_deref()) {
                change.take_back(&retraction, source, &mut captured)?;
            }
            for answer in &answered {
                let words = words_of(answer, &answered, &message.sentences);
                let proposed = change.relay_answer(answer.tension, answer.outcome, &words)?;
                captured.proposals.extend(proposed);
            }
            for text in &texts {
                let draft = Draft {
                    relayed: true,
                    source: message.source.clone(),
                    ..Draft::new(text)
                };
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
        let Some(tension) = self.tx.find_tension(id)? else {
            return Ok(None);
        };
        if !tension.status.is_live() || self.check_not_purged(words).is_err() {
            return Ok(None);
        }
        self.file_proposal(
            tension,
            Proposal::in_words(outcome, words, true, &self.by, self.now),
        )?;
        self.viewer()?.tension(self.tx.tension(id)?).map(Some)
    }
}

impl Engine {
    /// Checks the oldest waiting message of a few projects, each in the name of the actor that
    /// sent it. Returns whether there was one.
    pub fn check_waiting_messages(&self) -> Result<bool> {
        let mut checked_any = false;
        let projects = self
            .store
            .begin(ADMIN_LOG, Access::Read)?
            .projects_with_due_captures(self.now(), 16)?;
        for project in projects {
            let Ok(tx) = self.store.begin(&project, Access::Upkeep) else {
                continue;
            };
            let Some((id, message)) = tx.captures(self.now(), 1)?.pop() else {
                continue;
            };
            let sender = tx.actor(&message.actor)?;
            let Some(actor) = sender.filter(|actor| !actor.removed && actor.role > Role::Reader)
            else {
                // Its sender may no longer write.
                tx.delete_capture(id)?;
                tx.commit()?;
                continue;
            };
            tx.save_capture(id, &message, after_seconds(self.now(), LEASE_SECONDS))?;
            tx.commit()?;
            Session::new(self, actor, project, None).check_message(&message, Some(id))?;
            checked_any = true;
        }
        Ok(checked_any)
    }
}
