//! What a hook has to say, and how each host wants it said.

use atodds_core::{context::NOTE, text::one_line};
use atodds_scan::Host;
use atodds_workspace::personal;
use serde_json::{Value, json};

use super::{
    event::{Event, Moment},
    tool_call::ToolCall,
};

/// Hosts take 10,000 characters in one string.
const MOST_CHARS: usize = 9_900;

#[derive(Default)]
pub struct Reply {
    /// The context, for the model.
    block: String,
    notes: Vec<String>,
    notices: Vec<String>,
    pub stop: Option<Stop>,
}

/// Why a tool call does not simply go ahead.
pub struct Stop {
    pub asks: bool,
    pub reason: String,
}

/// An error's message may be of any length.
pub fn shortened(cause: &str) -> String {
    one_line(&cause.chars().take(300).collect::<String>())
}

/// Adds whole lines to a text while they fit.
fn with_lines(mut text: String, lines: &[String]) -> String {
    for line in lines {
        if text.len() + line.len() < MOST_CHARS {
            text += line;
            text.push('\n');
        }
    }
    text
}

impl Reply {
    pub fn add_block(&mut self, text: &str) {
        self.block = personal::after(&self.block, text);
    }

    /// Tells the model something, after the block.
    pub fn note(&mut self, text: &str) {
        let note = format!("{NOTE} {text})");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Tells the person something. The model does not see it, so it may name a person's command.
    pub fn notify(&mut self, text: &str) {
        self.notices.push(format!("atodds: {text}"));
    }

    pub fn for_model(&self) -> String {
        with_lines(self.block.clone(), &self.notes)
    }

    /// Returns `None` if there is nothing to say. A reply has no other keys, since some hosts refuse them.
    pub fn in_protocol_of(&self, event: &Event) -> Option<Value> {
        let context = self.for_model();
        let mut reply = match (&self.stop, event.host, &event.moment) {
            (Some(stop), ..) => stop.in_protocol_of(event),
            (_, Host::Cursor, Moment::Prompt(_)) => json!({ "continue": true }),
            _ if context.is_empty() => json!({}),
            (_, Host::Cursor, _) => json!({ "additional_context": context }),
            // Gemini CLI has no event for a subagent's start, but lets a hook add to its task.
            (_, _, Moment::ToolCall(ToolCall::Delegation { task, arguments })) => {
                let mut arguments = arguments.clone();
                arguments["prompt"] = format!("{task}\n\n{context}").into();
                json!({ "hookSpecificOutput": { "tool_input": arguments } })
            }
            _ => {
                json!({ "hookSpecificOutput": { "hookEventName": event.name, "additionalContext": context } })
            }
        };
        if !self.notices.is_empty() {
            let key = if event.host == Host::Cursor {
                "user_message"
            } else {
                "systemMessage"
            };
            reply[key] = with_lines(String::new(), &self.notices).trim_end().into();
        }
        (reply != json!({})).then_some(reply)
    }
}

impl Stop {
    fn in_protocol_of(&self, event: &Event) -> Value {
        let can_ask = matches!(event.host, Host::Claude | Host::Gemini | Host::Copilot);
        let (decision, reason) = match (self.asks, can_ask) {
            (true, true) => ("ask", self.reason.clone()),
            // These hosts would run the call unasked.
            (true, false) => (
                "deny",
                format!(
                    "{} It needs the user's say, so leave it to them.",
                    self.reason
                ),
            ),
            (false, _) => ("deny", format!("{} Do not work around it.", self.reason)),
        };
        match event.host {
            Host::Cursor => {
                json!({ "permission": decision, "user_message": reason, "agent_message": reason })
            }
            Host::Gemini => {
                json!({ "decision": decision, "reason": reason, "systemMessage": self.reason })
            }
            host => {
                let verdict =
                    json!({ "permissionDecision": decision, "permissionDecisionReason": reason });
                // Copilot's own harness looks for the verdict at the top.
                let mut reply = if host == Host::Copilot {
                    verdict.clone()
                } else {
                    json!({})
                };
                reply["hookSpecificOutput"] = verdict;
                reply["hookSpecificOutput"]["hookEventName"] = event.name.clone().into();
                reply
            }
        }
    }
}
