//! Reads an event in any host's protocol.

use std::path::{Path, PathBuf};

use atodds_core::{Error, Result};
use atodds_scan::{
    Host,
    files::{decode, read_plain_utf8},
};
use serde_json::Value;

use super::tool_call::ToolCall;

pub enum Moment {
    /// A session starts, goes on after a compaction, or is resumed with all that it had.
    SessionStart {
        resumes: bool,
    },
    SubagentStart,
    Prompt(String),
    ToolCall(ToolCall),
}

pub struct Event {
    pub host: Host,
    /// The host whose settings ran the hook. Cursor and Copilot also run Claude Code's hooks.
    configured_for: Option<Host>,
    pub name: String,
    pub moment: Moment,
    pub folder: Option<PathBuf>,
    pub session: Option<String>,
    pub transcript: Option<PathBuf>,
    /// The event itself shows that no person is typing.
    pub is_scripted: bool,
}

/// JavaScript writes an emoji that was cut in two as half of a surrogate pair.
fn without_surrogates(json: &str) -> String {
    let mut pieces = json.split("\\u");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| match piece.split_at_checked(4) {
        Some((code, rest)) if matches!(u16::from_str_radix(code, 16), Ok(0xD800..=0xDFFF)) => {
            text + "\\ufffd" + rest
        }
        _ => text + "\\u" + piece,
    })
}

/// Run from a script, Gemini CLI puts the session's block before the prompt. Returns what follows it.
fn after_session_block(prompt: &str) -> Option<&str> {
    let (_, rest) = prompt
        .strip_prefix("<hook_context>")?
        .split_once("</hook_context>")?;
    Some(rest.trim_start())
}

impl Event {
    /// Returns `None` for an event that atodds has nothing to add to.
    pub fn read(bytes: &[u8], configured_for: Option<Host>) -> Result<Option<Self>> {
        let text = decode(bytes)?;
        let fields: Value = serde_json::from_str(&text)
            .or_else(|_| serde_json::from_str(&without_surrogates(&text)))
            .map_err(|error| Error::invalid(error).at("standard input is not JSON"))?;
        let text = |names: &[&str]| names.iter().find_map(|name| fields.pointer(name)?.as_str());
        let name = text(&["/hook_event_name", "/hookEventName"])
            .ok_or_else(|| Error::invalid("the event has no `hook_event_name`"))?;
        let host = match configured_for {
            _ if fields.get("cursor_version").is_some() => Host::Cursor,
            // Claude Code's own events have no time.
            Some(Host::Claude) if fields.get("timestamp").is_some() => Host::Copilot,
            named => named.unwrap_or(Host::Claude),
        };
        let prompt = text(&["/prompt"]).unwrap_or_default();
        let moment = match name {
            "SessionStart" | "sessionStart" => Moment::SessionStart {
                resumes: fields["source"] == "resume",
            },
            "SubagentStart" => Moment::SubagentStart,
            // Another agent wrote a subagent's prompt, and the subagent got its context as it started.
            "UserPromptSubmit" if text(&["/agent_id"]).is_some() => return Ok(None),
            "UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt" => {
                Moment::Prompt(after_session_block(prompt).unwrap_or(prompt).to_owned())
            }
            "PreToolUse" | "preToolUse" | "BeforeTool" => {
                let tool = text(&["/tool_name"]).unwrap_or_default();
                let Some(call) = ToolCall::read(tool, &fields["tool_input"]) else {
                    return Ok(None);
                };
                Moment::ToolCall(call)
            }
            _ => return Ok(None),
        };
        Ok(Some(Self {
            host,
            configured_for,
            name: name.to_owned(),
            moment,
            folder: text(&["/cwd", "/workspace_roots/0"]).map(folder_of),
            session: text(&["/session_id", "/conversation_id"]).map(str::to_owned),
            transcript: text(&["/transcript_path"]).map(PathBuf::from),
            is_scripted: fields["scripted"] == true || after_session_block(prompt).is_some(),
        }))
    }

    pub fn prompt(&self) -> Option<&str> {
        match &self.moment {
            Moment::Prompt(prompt) => Some(prompt),
            _ => None,
        }
    }

    /// Names the conversation, as the source of what it relays.
    pub fn source(&self) -> String {
        let id = self
            .session
            .iter()
            .flat_map(|id| id.chars())
            .filter(|c| c.is_ascii_alphanumeric() || *c == '-');
        format!(
            "{} conversation {}",
            self.host,
            id.take(36).collect::<String>()
        )
        .trim_end()
        .to_owned()
    }

    /// Whether the host starts the session again after a compaction. If not, a conversation can lose
    /// a tension at any time.
    pub fn is_compaction_reported(&self) -> bool {
        matches!(self.host, Host::Claude | Host::Codex | Host::OpenCode)
    }

    /// Whether this host ran another's hook while it has an atodds hook of its own.
    pub fn is_a_second_copy(&self, root: &Path) -> bool {
        let own_file = match self.host {
            Host::Cursor => ".cursor/hooks.json",
            _ => ".github/hooks/atodds.json",
        };
        self.configured_for.is_some_and(|host| host != self.host)
            && read_plain_utf8(&root.join(own_file))
                .is_ok_and(|hooks| hooks.contains(&format!("hook --host {}", self.host)))
    }
}

/// On Windows, Cursor names a folder as a URL's path does: `/c:/work`.
fn folder_of(named: &str) -> PathBuf {
    let has_drive = |rest: &&str| cfg!(windows) && rest.get(1..2) == Some(":");
    named
        .strip_prefix('/')
        .filter(has_drive)
        .unwrap_or(named)
        .into()
}
