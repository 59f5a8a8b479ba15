//! `atodds hook` reads a coding agent's event, and replies with a context, a notice or a refusal.
//!
//! Whatever goes wrong, it exits 0 and soon, since anything else can block the user's prompt.

mod briefing;
mod event;
mod guard;
mod hearing;
mod memory;
mod reply;
mod shell;
mod speaker;
mod tool_call;
mod waiting;

use std::{env, sync::Arc};

use atodds_core::Result;
use atodds_detect::reader::GUARD_VARIABLE;
use atodds_scan::Host;
use atodds_workspace::Workspace;
pub use briefing::preview;
use event::{Event, Moment};
use memory::Memory;
use reply::{Reply, shortened};
use serde_json::{Value, json};
use tool_call::ToolCall;

use crate::background;

/// Returns the reply to an event, if it needs one. `open` is called in the folder that the event names.
pub fn answer(
    event: &[u8],
    host: Option<Host>,
    open: impl FnOnce() -> Result<Workspace>,
) -> Result<Option<Value>> {
    // The host is running as our reader, so its prompt is a packet and not the user's words.
    if env::var_os(GUARD_VARIABLE).is_some() {
        return Ok(None);
    }
    let Some(event) = Event::read(event, host)? else {
        return Ok(None);
    };
    if let Some(folder) = &event.folder {
        let _ = env::set_current_dir(folder);
    }
    let mut reply = Reply::default();
    match open() {
        Ok(workspace) if event.is_a_second_copy(&workspace.config.root) => {}
        Ok(workspace) => respond(&Arc::new(workspace), &event, &mut reply),
        Err(error) if matches!(event.moment, Moment::ToolCall(_)) => {
            guard::report_failure(&error, &mut reply)
        }
        Err(error) => briefing::report_failure(&error, &mut reply),
    }
    Ok(reply.in_protocol_of(&event))
}

/// Returns a warning for the user, and the reply that shows it, when there is no event to answer.
pub fn refusal(cause: &str) -> (String, Value) {
    let message = format!("atodds hook did nothing: {}", shortened(cause));
    let reply = json!({ "systemMessage": message });
    (message, reply)
}

fn respond(workspace: &Arc<Workspace>, event: &Event, reply: &mut Reply) {
    let config = &workspace.config;
    match &event.moment {
        Moment::SessionStart { resumes } => {
            let mut memory = Memory::load(config, event);
            memory.start(*resumes && event.is_compaction_reported());
            briefing::brief(workspace, event, &mut memory, reply);
            memory.save();
            background::start(workspace);
        }
        Moment::Prompt(prompt) => {
            let mut memory = Memory::load(config, event);
            let is_users = speaker::is_user(event, prompt, &memory);
            memory.prompts += 1;
            if is_users {
                hearing::hear(workspace, event, prompt, &mut memory, reply);
            }
            let has_files_changed = briefing::brief(workspace, event, &mut memory, reply);
            memory.save();
            if has_files_changed || background::has_messages(workspace) {
                background::start(workspace);
            }
        }
        Moment::SubagentStart | Moment::ToolCall(ToolCall::Delegation { .. }) => {
            briefing::brief(workspace, event, &mut Memory::default(), reply);
        }
        Moment::ToolCall(ToolCall::Schedule { prompt }) => {
            let mut memory = Memory::load(config, event);
            memory.note_scheduled(prompt);
            memory.save();
        }
        Moment::ToolCall(ToolCall::Acts(acts)) => guard::check(workspace, acts, reply),
    }
}
