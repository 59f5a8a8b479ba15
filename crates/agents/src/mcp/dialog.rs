//! `resolve_tension`. The model's arguments can only ever make a proposal. A ruling comes from the
//! host's dialog, which the model does not answer, or from a signed-in page.

use std::{sync::PoisonError, time::Duration};

use atodds_api::{
    Backend, GetCaller, GetTension, ProposeRuling, parse, protocol::project_path, random_name,
    wording::who,
};
use atodds_core::{
    Error, Result,
    records::{Outcome, TensionId},
    text::{one_line, quoted},
};
use atodds_engine::{
    DEFAULT_PROJECT, Location, RulingDraft,
    views::{ClaimView, TensionView},
};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, InputRequest, InputRequiredResult, ProtocolVersion,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    bounds::reply,
    replies,
    state::{Asked, Context, Home, Mcp, Work, admitted},
    tools::Resolve,
};

const ANSWER: &str = "ruling";
const TIMEOUT: Duration = Duration::from_secs(3_600);
const MOST_PENDING: usize = 256;

#[derive(Deserialize)]
struct Answer {
    outcome: Outcome,
    reason: String,
}

/// A tension, and the channels through which a person can rule on it from here.
struct Channels {
    tension: TensionView,
    project: String,
    /// Who the form's answer counts as.
    person: Option<String>,
    link: Option<String>,
    /// The host has opened the link for the person.
    is_page_open: bool,
}

fn ruling(
    outcome: Outcome,
    reason: &str,
    pattern: Option<String>,
    text: Option<String>,
) -> RulingDraft {
    RulingDraft {
        pattern,
        text: if outcome == Outcome::Merged {
            text
        } else {
            None
        },
        ..RulingDraft::new(outcome, reason)
    }
}

/// Asks which it is, and why. Hosts show the fields in the order of their names. The reason has no
/// default, so a host that accepts forms unread cannot rule.
fn form(tension: &TensionView, suggested: Option<&RulingDraft>) -> Value {
    let side = |letter, claim: &ClaimView| {
        format!(
            "{letter}, by {}: {}",
            who(&claim.record.asserted_by),
            quoted(&claim.record.text)
        )
    };
    let mut lines = vec![
        format!(
            "{} ({})",
            one_line(&tension.record.actionable_question),
            tension.record.id
        ),
        side("A", &tension.claim_a),
        side("B", &tension.claim_b),
    ];
    if let Some(precedent) = tension.precedents.first() {
        lines.push(format!(
            "A similar case, {}, went {} because {}",
            precedent.tension,
            precedent.resolution.outcome,
            quoted(&precedent.resolution.reason)
        ));
    }
    let new_words = suggested.and_then(|suggested| suggested.text.as_deref());
    let mut choices = Vec::new();
    for option in &tension.options {
        let title = match (option.outcome, new_words) {
            (Outcome::Merged, Some(words)) => format!("Replace both with {}", quoted(words)),
            (Outcome::Merged, None) => continue,
            _ => option.label.clone(),
        };
        choices.push((option.outcome, title));
    }
    let mut outcome = json!({ "type": "string", "title": "Which holds?" });
    if let Some(suggested) = suggested
        && let Some(at) = choices
            .iter()
            .position(|(outcome, _)| *outcome == suggested.outcome)
    {
        // A host that ignores the default starts on the first choice.
        choices[..=at].rotate_right(1);
        outcome["default"] = json!(suggested.outcome);
        lines.push(format!(
            "The agent suggests: {}, because {}",
            choices[0].1,
            quoted(&suggested.reason)
        ));
    }
    let choices = choices
        .iter()
        .map(|(outcome, title)| json!({ "const": outcome, "title": title }));
    outcome["oneOf"] = choices.collect();
    json!({
        "mode": "form",
        "message": lines.join("\n"),
        "requestedSchema": {
            "type": "object",
            "properties": {
                "outcome": outcome,
                "reason": { "type": "string", "title": "Why?", "minLength": 1 },
            },
            "required": ["outcome", "reason"],
        },
    })
}

/// From protocol version 2026-07-28, a server asks by having the client call again with the answer.
fn asks_by_retry(context: &Context) -> bool {
    context
        .protocol_version()
        .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}

/// Returns the form or the link to show the person, or `None` if no dialog can settle the tension.
fn choose_dialog(
    channels: &Channels,
    suggested: Option<&RulingDraft>,
    context: &Context,
) -> Result<Option<ElicitRequestParams>> {
    let tension = &channels.tension.record;
    if !tension.status.is_live() {
        return Ok(None);
    }
    let Some(offered) = context
        .client_capabilities()
        .and_then(|capabilities| capabilities.elicitation)
    else {
        return Ok(None);
    };
    let shows_links = offered.url.is_some();
    let shows_forms = offered.form.is_some() || !shows_links;
    let dialog = match &channels.link {
        None if shows_forms && channels.person.is_some() => form(&channels.tension, suggested),
        Some(link) if shows_links => {
            let question = one_line(&tension.actionable_question);
            let message = format!("Settle {}: {question}", tension.id);
            let mut dialog = json!({ "mode": "url", "message": message, "url": link });
            if !asks_by_retry(context) {
                dialog["elicitationId"] = random_name()?.into();
            }
            dialog
        }
        _ => return Ok(None),
    };
    serde_json::from_value(dialog)
        .map(Some)
        .map_err(Error::internal)
}

impl Mcp {
    async fn channels(&self, id: TensionId, context: &Context) -> Result<Channels> {
        let (url, is_local_file) = match self.home {
            Home::Machine(workspace, _) => (
                workspace
                    .config
                    .server
                    .as_ref()
                    .map(|server| server.url.clone()),
                matches!(workspace.config.store, Location::File(_)),
            ),
            Home::Server => (Some(admitted(context)?.url.clone()), false),
        };
        self.with_backend(context, Work::Read, move |backend| {
            let tension = backend.call(GetTension { id })?;
            let project = backend.call(GetCaller {})?.project;
            let person = match backend {
                Backend::Local(session) if is_local_file => session.dialog_person()?,
                _ => None,
            };
            let link = url.map(|url| format!("{url}{}/tensions/{id}", project_path(&project)));
            Ok(Channels {
                tension,
                project,
                person,
                link,
                is_page_open: false,
            })
        })
        .await
    }

    pub(super) async fn resolve(
        &self,
        asked: Resolve,
        call: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let Resolve {
            id,
            outcome,
            reason,
            pattern,
            text,
        } = asked;
        let suggested =
            outcome.map(|outcome| ruling(outcome, &reason.unwrap_or_default(), pattern, text));
        let channels = self.channels(id, context).await?;
        let Some(dialog) = choose_dialog(&channels, suggested.as_ref(), context)? else {
            return self.propose(channels, suggested, context).await;
        };
        let asked = Asked {
            tension: id,
            new_words: suggested
                .as_ref()
                .and_then(|suggested| suggested.text.clone()),
        };
        let is_link = channels.link.is_some();
        let (answer, asked) = if asks_by_retry(context) {
            match self.answer_in(call, id, is_link) {
                Some((answer, earlier)) => (answer, earlier.unwrap_or(asked)),
                None => return self.ask_by_retry(asked, dialog),
            }
        } else {
            let asking = context
                .peer
                .create_elicitation_with_timeout(dialog, Some(TIMEOUT));
            match context.ct.run_until_cancelled(asking).await {
                Some(Ok(answer)) => (answer, asked),
                // The host could not show it after all.
                _ => (ElicitResult::new(ElicitationAction::Cancel), asked),
            }
        };
        match answer.action {
            ElicitationAction::Accept if !is_link => {
                self.rule(asked, answer.content.unwrap_or_default(), context)
                    .await
            }
            // Accepting a link only opens it. The person may have ruled there already, but seldom has.
            ElicitationAction::Accept => {
                let channels = Channels {
                    is_page_open: true,
                    ..self.channels(id, context).await?
                };
                self.propose(channels, suggested, context).await
            }
            ElicitationAction::Decline if !is_link && suggested.is_none() => Ok(reply(
                json!({ "result": "declined", "next": "Nothing changed. Rely on neither side, and do not ask again now." }),
            )),
            // Hosts decline by themselves where no one is there to ask, and the user's answer must not be lost.
            _ => self.propose(channels, suggested, context).await,
        }
    }

    fn ask_by_retry(&self, asked: Asked, dialog: ElicitRequestParams) -> Result<CallToolResponse> {
        let mut pending = self.dialogs.lock().unwrap_or_else(PoisonError::into_inner);
        let state = random_name()?;
        if pending.len() >= MOST_PENDING {
            pending.clear();
        }
        pending.insert(state.clone(), asked);
        let requests = [(
            ANSWER.to_owned(),
            InputRequest::Elicitation(ElicitRequest::new(dialog)),
        )];
        Ok(InputRequiredResult::new(Some(requests.into()), Some(state)).into())
    }

    /// A form's answer counts once, and only for the tension that it was asked about. Opening a link
    /// grants nothing, so any server may take that answer.
    fn answer_in(
        &self,
        call: CallToolRequestParams,
        id: TensionId,
        is_link: bool,
    ) -> Option<(ElicitResult, Option<Asked>)> {
        let asked = self
            .dialogs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&call.request_state?);
        if !is_link && asked.as_ref().is_none_or(|asked| asked.tension != id) {
            return None;
        }
        let answer = call.input_responses?.remove(ANSWER)?;
        Some((serde_json::from_value(answer).ok()?, asked))
    }

    async fn rule(
        &self,
        asked: Asked,
        content: Value,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let Answer { outcome, reason } =
            parse(content).map_err(|error| error.at("the user's answer"))?;
        self.with_backend(context, Work::Judge, move |backend| {
            let Backend::Local(session) = backend else {
                return Err(Error::forbidden("a server takes no ruling from a dialog"));
            };
            let done = session.resolve_by_dialog(asked.tension, &ruling(outcome, &reason, None, asked.new_words))?;
            Ok(reply(json!({ "result": "resolved", "tension": replies::Done::<replies::Tension>::from(done) })))
        })
        .await
    }

    async fn propose(
        &self,
        channels: Channels,
        suggested: Option<RulingDraft>,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let Channels {
            mut tension,
            project,
            link,
            is_page_open,
            ..
        } = channels;
        let id = tension.record.id;
        if !tension.record.status.is_live() {
            return Ok(reply(
                json!({ "result": "already_settled", "tension": replies::Tension::from(tension) }),
            ));
        }
        let mut command = format!("atodds resolve {id}");
        if let Some(ruling) = suggested.clone() {
            let outcome = ruling.outcome;
            let proposing =
                move |backend: Backend| backend.call(ProposeRuling::new(id, ruling, true));
            tension = self
                .with_backend(context, Work::Judge, proposing)
                .await?
                .subject;
            command += " --accept";
            let proposals = &tension.record.proposals;
            if proposals.iter().any(|other| other.outcome != outcome) {
                command += &format!(" --outcome {outcome}");
            }
        }
        if self.is_personal() {
            command += " --personal";
        }
        if project != DEFAULT_PROJECT {
            command += &format!(" --project {project}");
        }
        let next = match &link {
            Some(link) if is_page_open => format!(
                "The user has its page open, at {link}. Once they say that they are done, `why` gives their ruling."
            ),
            Some(link) => format!("It is still open. Ask the user to settle it at {link}"),
            None => format!(
                "It is still open, and only the user can settle it. Do not run this yourself, but give it to them for their own terminal: {command}"
            ),
        };
        let result = if suggested.is_some() {
            "proposed"
        } else {
            "needs_a_person"
        };
        Ok(reply(
            json!({ "result": result, "next": next, "command": command, "link": link, "tension": replies::Tension::from(tension) }),
        ))
    }
}
