//! Gives a conversation what it has not had, and tells it what no longer holds.

use std::{collections::BTreeMap, fs, sync::Arc, time::Duration};

use atodds_api::{GetContext, ListImports};
use atodds_core::{
    Error, Result, capture,
    context::Context,
    records::{TensionId, Tier},
    text::{self, Span, one_line},
};
use atodds_engine::{
    Conversation,
    views::{ContextReply, ConversationNews},
};
use atodds_scan::{Host, HostView};
use atodds_workspace::{Config, Workspace, checkout, paths, personal};

use super::{
    event::{Event, Moment},
    hearing::{quote, report_kept},
    memory::Memory,
    reply::{Reply, shortened},
    speaker, waiting,
};
use crate::hosts;

/// Hosts take 10,000 characters. The rest is for the notes.
const BLOCK_BYTES: usize = 8_500;
/// The tokens for claims with a prompt, and for a subagent.
const SMALL_BUDGET: usize = 600;
const TASK_CHARS: usize = 1_000;
const TIMEOUT: Duration = Duration::from_secs(4);
const MOST_NAMED: usize = 20;
const HOW_TO_ASK: &str = "only the user can answer a question above, so it is put to them when it bears on the task. \
    The atodds tool resolve_tension passes their answer on";

struct Fetched {
    reply: ContextReply,
    /// What the personal store adds, if there is one.
    own: Option<Result<ContextReply>>,
    view: Option<HostView>,
    is_any_file_imported: bool,
}

/// Returns what the model of a new session would be given, and marks nothing as had.
pub fn preview(workspace: &Workspace, host: Host) -> Result<String> {
    let request = GetContext {
        look_ahead: Some(0),
        ..request(None, Conversation::default())
    };
    let Fetched {
        reply: fetched,
        own,
        ..
    } = fetch(workspace, host, request, Conversation::default())?;
    let mut reply = Reply::default();
    reply.add_block(&fetched.context.text);
    if let Some(own) = own {
        reply.add_block(&own?.context.text);
    }
    if fetched.conversation.is_some_and(|news| news.has_question) {
        reply.note(HOW_TO_ASK);
    }
    say_when_to_save(Some(&format!("{host} conversation ID")), &mut reply);
    Ok(reply.for_model())
}

/// Returns whether the checkout's instruction files have changed since the conversation's last event.
pub fn brief(
    workspace: &Arc<Workspace>,
    event: &Event,
    memory: &mut Memory,
    reply: &mut Reply,
) -> bool {
    // Cursor takes no context with a prompt.
    if event.host == Host::Cursor && event.prompt().is_some() {
        return false;
    }
    let Fetched {
        reply: context,
        own,
        view,
        is_any_file_imported,
    } = match fetch_in_time(workspace, event, memory) {
        Ok(fetched) => fetched,
        Err(error) => {
            if !std::mem::replace(&mut memory.is_failing, true) {
                report_failure(&error, reply);
            }
            return false;
        }
    };
    memory.is_failing = false;
    hosts::note_context_fetched(event.host, &workspace.config);
    let is_subagent = matches!(event.moment, Moment::SubagentStart | Moment::ToolCall(_));
    let mut tell = |config: &Config, mut context: ContextReply| {
        let news = context.conversation.take().unwrap_or_default();
        reply.add_block(&context.context.text);
        if !is_subagent {
            tell_person(config, &context, &news, memory, reply);
            tell_model(config, &context.context, &news, memory, reply);
        } else if news.has_question {
            reply.note("only the user can answer a question above, so it belongs in your report if it bears on the task");
        }
    };
    tell(&workspace.config, context);
    match own {
        Some(Ok(context)) => tell(&workspace.config.personal(), context),
        Some(Err(error)) if memory.is_untold("personal failure".into()) => {
            reply.notify(&shortened(&error.message))
        }
        _ => {}
    }
    if is_subagent {
        return false;
    }
    if matches!(event.moment, Moment::SessionStart { .. }) && memory.is_fresh {
        let source = speaker::is_attended(event).then(|| event.source());
        say_when_to_save(source.as_deref(), reply);
        welcome_if_new(workspace, reply);
    }
    let Some(view) = view else {
        return false;
    };
    report_changed_files(view.read_at_start(), memory, reply);
    let earlier = memory.checkout.replace(view.digest());
    is_any_file_imported && earlier != memory.checkout
}

/// Silence would look like a project with no tensions.
pub fn report_failure(error: &Error, reply: &mut Reply) {
    let cause = shortened(&error.message);
    reply.note(&format!(
        "the team's memory could not be read, so open contradictions may exist that are not shown: {cause}"
    ));
    let hint = error.hint.as_ref().and_then(|hint| hint.in_words(|_| None));
    let advice = hint.unwrap_or_else(|| "`atodds doctor` says more".into());
    reply.notify(&format!(
        "the team's memory could not be read: {cause}; {}",
        shortened(&advice)
    ));
}

fn request(task: Option<String>, conversation: Conversation) -> GetContext {
    GetContext {
        budget: task.as_ref().map(|_| SMALL_BUDGET),
        relevant_only: Some(task.is_some()),
        task,
        long_rules_on_top: Some(true),
        max_bytes: Some(BLOCK_BYTES),
        conversation: Some(conversation),
        ..GetContext::default()
    }
}

fn fetch_in_time(
    workspace: &Arc<Workspace>,
    event: &Event,
    memory: &mut Memory,
) -> Result<Fetched> {
    let host = event.host;
    let [conversation, own_conversation] =
        [&workspace.config, &workspace.config.personal()].map(|store| Conversation {
            source: event.session.as_ref().map(|_| event.source()),
            had: memory.of(store).had.clone(),
            repeat_tensions: !event.is_compaction_reported(),
        });
    let attempt = |task: Option<String>| {
        let (mut request, own_conversation) = (
            request(task, conversation.clone()),
            own_conversation.clone(),
        );
        match event.moment {
            Moment::SubagentStart | Moment::ToolCall(_) => request.budget = Some(SMALL_BUDGET),
            // A resumed conversation has its claims, and gets those that later prompts call for.
            Moment::SessionStart { .. } if !memory.is_fresh => request.relevant_only = Some(true),
            _ => {}
        }
        waiting::at_most(TIMEOUT, workspace, move |workspace| {
            fetch(workspace, host, request, own_conversation)
        })
    };
    // With no store there is nothing to rank, so no model is worth loading.
    let chars = if workspace.has_backend() || workspace.personal().has_store() {
        TASK_CHARS
    } else {
        0
    };
    let task = event
        .prompt()
        .map(|prompt| prompt.chars().filter(|&c| c != '\0').take(chars).collect());
    let mut fetched = attempt(task);
    // The embedder may be slow to start. With an empty prompt it is not needed, and the tensions still come.
    if fetched.is_none() && event.prompt().is_some() {
        fetched = attempt(Some(String::new()));
    }
    fetched.unwrap_or_else(waiting::too_late)
}

fn fetch(
    workspace: &Workspace,
    host: Host,
    mut request: GetContext,
    own_conversation: Conversation,
) -> Result<Fetched> {
    let config = &workspace.config;
    let named = paths::named_in(config, request.task.as_deref().unwrap_or_default());
    if config.here != config.root && named.is_empty() {
        request.path = Some(paths::of_context(config, "."));
    }
    let beside = GetContext {
        conversation: Some(own_conversation),
        ..personal::request_beside(&request)
    };
    if config.is_shared() {
        request.task = request.task.as_deref().map(without_personal_statements);
    }
    waiting::read(workspace, |backend| {
        let imported = backend.call_with_timeout(TIMEOUT, ListImports {})?.paths;
        let view = checkout::view(config, Some(host), &imported);
        request.checkout = view.as_ref().map(|view| view.lines(Some(&named)));
        let reply = backend.call_with_timeout(TIMEOUT, request)?;
        Ok(Fetched {
            own: workspace
                .personal_if_any()
                .map(|own| personal::context(&own, beside, backend, &reply.context)),
            reply,
            view,
            is_any_file_imported: !imported.is_empty(),
        })
    })
}

/// A prompt serves a search of the team's store, which need not hear what the user says of themselves.
fn without_personal_statements(prompt: &str) -> String {
    let mut sentences = Span::all_of(&text::sentences(prompt), prompt);
    sentences.retain(|sentence| {
        !(text::is_personal(sentence) && capture::holds_standing_claim(sentence))
    });
    sentences.join(" ")
}

fn listed(ids: impl IntoIterator<Item = String>) -> String {
    let mut ids: Vec<String> = ids.into_iter().collect();
    ids.dedup();
    if ids.len() > MOST_NAMED {
        let more = ids.split_off(MOST_NAMED).len();
        ids.push(format!("{more} more"));
    }
    ids.join(", ")
}

fn tell_model(
    config: &Config,
    context: &Context,
    news: &ConversationNews,
    memory: &mut Memory,
    reply: &mut Reply,
) {
    let memory = memory.of(config);
    memory.had.retain(|id| !news.withdrawn.contains(id));
    let entries = || context.entries.iter().chain(&context.overruled);
    let mut is_any_tension_new = false;
    for entry in entries() {
        is_any_tension_new |= memory.had.insert(entry.id.clone()) && entry.tier == Tier::L0;
    }
    memory.has_tensions =
        !news.still_open.is_empty() || entries().any(|entry| entry.tier == Tier::L0);

    if news.has_question && is_any_tension_new {
        reply.note(HOW_TO_ASK);
    }
    let (tensions, claims): (Vec<_>, Vec<_>) =
        news.withdrawn.iter().partition(|id| id.starts_with("t-"));
    let mut parts = Vec::new();
    if !claims.is_empty() {
        parts.push(format!(
            "no longer in force: {}",
            listed(claims.iter().map(|id| config.label(id)))
        ));
    }
    if !tensions.is_empty() {
        let ids = tensions.iter().filter_map(|id| id.split('/').next());
        parts.push(format!(
            "no longer in question: {}",
            listed(ids.map(|id| config.label(id)))
        ));
    }
    let (answered, unanswered): (Vec<&TensionId>, Vec<_>) = news
        .still_open
        .iter()
        .partition(|id| news.answered.contains(id));
    if !unanswered.is_empty() {
        parts.push(format!(
            "still open: {}",
            listed(unanswered.iter().map(|id| config.label(id)))
        ));
    }
    if !answered.is_empty() {
        parts.push(format!(
            "answered by the user, who has yet to confirm it: {}",
            listed(answered.iter().map(|id| config.label(id)))
        ));
    }
    if !parts.is_empty() {
        reply.note(&parts.join("; "));
    }
}

fn tell_person(
    config: &Config,
    context: &ContextReply,
    news: &ConversationNews,
    memory: &mut Memory,
    reply: &mut Reply,
) {
    for claim in news.kept.iter().rev() {
        report_kept(config, claim, None, memory, reply);
    }
    let mut answered = news.answered.clone();
    answered.retain(|id| memory.is_untold(format!("answered {}", config.label(id))));
    let atodds = config.program();
    match answered[..] {
        [] => {}
        [id] => reply.notify(&format!(
            "your answer to {id} is on file. To settle it, run `{atodds} resolve {id} --accept` in a terminal."
        )),
        _ => reply.notify(&format!(
            "your answers to {} are on file. To settle them, run `{atodds} resolve` in a terminal.",
            listed(answered.iter().map(|id| config.label(id)))
        )),
    }
    let mut missing: Vec<_> = context
        .missing_lines
        .iter()
        .map(|claim| &claim.record)
        .collect();
    missing.retain(|claim| memory.is_untold(format!("missing {}", claim.id)));
    if let [first, others @ ..] = &missing[..] {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", and {} more", others.len())
        };
        reply.notify(&format!(
            "not served, since this checkout lacks the confirmed line: {} ({}){more}. See `atodds status`.",
            quote(&first.text),
            first.id
        ));
    }
}

/// Hosts defer our tools and cut their instructions, so the model would not know of them otherwise.
/// There is no `source` where a script wrote the prompt.
fn say_when_to_save(source: Option<&str>, reply: &mut Reply) {
    let how = match source {
        Some(source) => format!(", in their words, with relayed true and source \"{source}\""),
        None => String::new(),
    };
    reply.note(&format!(
        "when the user states or corrects a lasting rule, preference or fact, it is saved with the atodds tool remember{how}"
    ));
    reply.note("so is what you find out that later sessions need. What holds only for this task is not saved");
}

/// A clone brings the hooks and no memory, which would otherwise go unnoticed.
fn welcome_if_new(workspace: &Workspace, reply: &mut Reply) {
    let marker = workspace.config.state_folder().join("welcomed");
    if workspace.has_backend() || marker.exists() {
        return;
    }
    let _ = fs::create_dir_all(marker.with_file_name("")).and_then(|()| fs::write(marker, ""));
    reply.notify(
        "this checkout has no memory yet, since git does not carry it. `atodds import .` starts one from the \
        instruction files, and `atodds login URL` joins a team's server.",
    );
}

/// A host reads its files once, so after an edit or a change of branch the model has the old words.
fn report_changed_files(now: BTreeMap<String, String>, memory: &mut Memory, reply: &mut Reply) {
    if let Some(before) = &memory.files_read {
        let changed = now
            .iter()
            .filter(|(path, digest)| before.get(*path).is_some_and(|old| old != *digest));
        let paths: Vec<String> = changed.map(|(path, _)| one_line(path)).collect();
        if !paths.is_empty() {
            reply.note(&format!(
                "changed on disk since you were given it, and the file is what holds: {}",
                listed(paths)
            ));
        }
    }
    memory.files_read.get_or_insert_default().extend(now);
}
