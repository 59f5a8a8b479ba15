//! The hook, driven as a coding agent drives it.

mod capture;
mod checkout;
mod conversation;
mod enforcement;
mod personal;
mod protocol;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

fn start() -> String {
    json!({ "hook_event_name": "SessionStart", "source": "compact" }).to_string()
}

fn prompt(text: &str) -> String {
    json!({ "hook_event_name": "UserPromptSubmit", "prompt": text }).to_string()
}

/// What a hook's reply tells the model, and what it tells the person.
#[derive(Debug, Default, PartialEq)]
struct Heard {
    model: String,
    person: String,
}

impl From<Ran> for Heard {
    fn from(ran: Ran) -> Self {
        assert_eq!(ran.code, 0, "{}", ran.err);
        let reply = ran.lines().pop().unwrap_or_default();
        let text = |pointer| {
            reply
                .pointer(pointer)
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned()
        };
        let (model, person) = (
            text("/hookSpecificOutput/additionalContext"),
            text("/systemMessage"),
        );
        assert!(model.chars().count() <= 10_000 && !model.contains("atodds resolve"));
        Self { model, person }
    }
}

/// One conversation.
#[derive(Clone)]
struct Chat<'a> {
    sandbox: &'a Sandbox,
    host: &'a str,
    session: &'a str,
    folder: &'a str,
    variables: Vec<(&'a str, &'a str)>,
}

impl<'a> Chat<'a> {
    fn new(sandbox: &'a Sandbox) -> Self {
        Self {
            sandbox,
            host: "claude-code",
            session: "s1",
            folder: "",
            variables: Vec::new(),
        }
    }

    fn in_host(&self, host: &'a str) -> Self {
        Self {
            host,
            ..self.clone()
        }
    }

    fn another(&self, session: &'a str) -> Self {
        Self {
            session,
            ..self.clone()
        }
    }

    fn with(&self, name: &'a str, value: &'a str) -> Self {
        let mut chat = self.clone();
        chat.variables.push((name, value));
        chat
    }

    fn send(&self, name: &str, mut event: Value) -> Ran {
        event["hook_event_name"] = name.into();
        event["session_id"] = self.session.into();
        event["cwd"] = json!(self.sandbox.path(self.folder));
        let mut run = self.sandbox.atodds(&["hook", "--host", self.host]);
        for (name, value) in &self.variables {
            run = run.env(name, value);
        }
        run.feed(event.to_string())
    }

    fn start(&self) -> Heard {
        self.send("SessionStart", json!({ "source": "startup" }))
            .into()
    }

    fn say(&self, text: &str) -> Heard {
        self.send("UserPromptSubmit", json!({ "prompt": text }))
            .into()
    }
}

fn status_of(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.atodds(&["why", id]).json()["claim"]["status"].take()
}
