//! `atodds hook`: a coding agent's event in, a context out.
//!
//! Whatever goes wrong, it exits 0 and soon, since anything else can block the user's prompt.

mod event;
pub mod spool;

use std::{
    env,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use atodds_core::{capture, context::NOTE, records::Tier, text::one_line};
use atodds_engine::{Error, Result, views::ContextReply};
use event::{Event, Moment};

use crate::{
    api::{GetContext, ListTensions},
    app::{App, IfMissing},
    args::Global,
    backend::Backend,
    background,
    hosts::CodingAgent,
    output,
};

/// Hosts take 10,000 characters. The rest is for the notes and for JSON's escapes.
const BLOCK_BYTES: usize = 8_500;
const PROMPT_BUDGET: usize = 600;
const PATIENCE: Duration = Duration::from_secs(4);
const HOW_TO_ASK: &str = "neither side of a contradiction above is settled, and the user is the one who can answer \
    its question. The resolve_tension tool or `atodds resolve ID` records the answer";

pub fn run(flags: &Global, host: Option<CodingAgent>) {
    let reply = match Event::read(host) {
        Ok(Some(event)) => event.reply(&respond(flags, &event)),
        Ok(None) => return,
        Err(error) => return refuse(&error.message),
    };
    reply.iter().for_each(|reply| drop(output::print_json(reply)));
}

/// A warning for the user, since there is no event to add a context to.
pub fn refuse(cause: &str) {
    let message = format!(
        "atodds hook did nothing: {}",
        one_line(&cause.chars().take(300).collect::<String>())
    );
    output::note(&message);
    let _ = output::print_json(&serde_json::json!({ "systemMessage": message }));
}

fn note(text: &str) -> String {
    format!("{NOTE} {})\n", one_line(&text.chars().take(400).collect::<String>()))
}

fn respond(flags: &Global, event: &Event) -> String {
    // Silence would look like a project with no tensions.
    let down = |error: Error| {
        note(&format!(
            "the team's memory could not be read, so open contradictions may exist that are not shown: {}",
            error.message
        ))
    };
    if let Some(folder) = &event.folder {
        let _ = env::set_current_dir(folder);
    }
    let app = match App::for_agent(flags, "atodds hook", |config| config.model_files.offline = true)
    {
        Ok(app) => Arc::new(app),
        Err(error) => return down(error),
    };
    if event.is_a_second_copy(&app.config.root) {
        return String::new();
    }
    let sentences = event.prompt().map(capture::own_sentences).unwrap_or_default();
    let waiting = spool::waiting(&app.config);
    let block = match (fetch(&app, event.host, event.prompt()), event.prompt()) {
        // The embedder may be slow to start. The tensions need none.
        (Err(error), Some(_)) if error.message.contains("in time") => {
            fetch(&app, event.host, Some(""))
        }
        (fetched, _) => fetched,
    };
    let has_tensions = block
        .as_ref()
        .is_ok_and(|it| it.context.entries.iter().any(|entry| entry.tier == Tier::L0));
    let is_of_use = || {
        has_tensions
            || app.config.server.is_some()
            || app.detector.has_endpoint()
            || !capture::standing_claims(&sentences).is_empty()
    };
    let saved = (!sentences.is_empty() && is_of_use())
        .then(|| spool::add(&app.config, event.prompt().unwrap_or_default(), event.source()));
    if saved.is_some() || waiting > 0 || event.moment == Moment::SessionStart {
        background::start(&app, flags);
    }

    let mut text = match block {
        Ok(ContextReply { context, .. }) => {
            event.host.note_context_fetched(&app.config);
            let says_something =
                !context.entries.is_empty() || context.omitted_tensions + context.over_limit > 0;
            if says_something || event.moment == Moment::SessionStart {
                context.text
            } else {
                String::new()
            }
        }
        Err(error) => down(error),
    };
    text.extend(has_tensions.then(|| note(HOW_TO_ASK)));
    text.extend(has_tensions.then(|| answered(&app)).flatten());
    text.extend((waiting > 0).then(|| {
        note(&format!("{waiting} earlier message(s) of the user are still to be checked"))
    }));
    text.extend(saved.and_then(Result::err).map(|error| {
        note(&format!("this message could not be kept for checking: {}", error.message))
    }));
    text
}

fn fetch(app: &Arc<App>, host: CodingAgent, prompt: Option<&str>) -> Result<ContextReply> {
    let request = GetContext {
        task: prompt
            .filter(|_| app.has_backend())
            .map(|it| it.chars().filter(|&c| c != '\0').take(1_000).collect()),
        budget: prompt.map(|_| PROMPT_BUDGET),
        max_bytes: Some(BLOCK_BYTES),
        relevant_only: Some(prompt.is_some()),
        ..GetContext::default()
    };
    in_time(app, move |app, backend| {
        let already_loaded =
            Some(atodds_scan::store::already_loaded(&app.config.root, host.loads()));
        backend.impatient(PATIENCE, GetContext { already_loaded, ..request })
    })
}

/// So that the model does not ask again what the user has answered in the chat.
fn answered(app: &Arc<App>) -> Option<String> {
    let open = in_time(app, |_, backend| backend.impatient(PATIENCE, ListTensions::default()));
    let answered: Vec<String> = (open.ok()?.tensions.iter().map(|it| &it.record))
        .filter(|it| it.proposals.iter().any(|proposal| proposal.relayed))
        .map(|it| it.id.to_string())
        .collect();
    (!answered.is_empty()).then(|| {
        note(&format!(
            "the user's answer is on file as a proposal, which `atodds resolve ID --accept` confirms, for {}",
            answered.join(", ")
        ))
    })
}

/// On a thread of its own, so that neither a hang nor a panic can hold up the prompt.
fn in_time<T: Send + 'static>(
    app: &Arc<App>,
    ask: impl FnOnce(&App, Backend) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (app, (sender, receiver)) = (app.clone(), mpsc::channel());
    let asking = thread::Builder::new().spawn(move || {
        // A store that was named and is not there is down, not new.
        let if_missing = if app.config.is_store_named { IfMissing::Fail } else { IfMissing::Empty };
        let _ = sender.send(app.reach(if_missing, |backend| ask(&app, backend)));
    });
    asking.map_err(Error::storage)?;
    receiver.recv_timeout(PATIENCE).map_err(|_| Error::unavailable("it did not answer in time"))?
}
