//! What `atodds setup` puts in each coding agent's project files, and takes out again.

mod json;
mod toml;

use std::{fs, io, path::Path};

use atodds_engine::{Error, Result};
use serde_json::{Value, json};

use crate::hosts::CodingAgent;

pub const RULE_FILES: [&str; 2] =
    [".cursor/rules/atodds.mdc", ".github/instructions/atodds.instructions.md"];
const RULE: &str = "The atodds tools hold this team's memory. At the start of a task, call `context` unless an atodds context \
    is in the conversation already. If it lists a contradiction that bears on the task, ask the user its question, and \
    call `resolve_tension`. When the user states a lasting rule or fact, call `remember` with `relayed` set.\n";
const HOOK_SECONDS: u32 = 15;

enum Part {
    /// An MCP server's entry, under this key.
    Server(&'static str, Value),
    /// One entry for each of these events, and the format's version if it has one.
    Hooks([&'static str; 2], Value, Option<u32>),
    CodexServer,
    /// A file that is ours alone, with its front matter.
    Rule(&'static str),
}

pub struct FileChange {
    pub path: &'static str,
    /// None where there is no file.
    pub before: Option<String>,
    pub after: Option<String>,
}

fn parts(host: CodingAgent, program: &str) -> Vec<(&'static str, Vec<Part>)> {
    let is_plain = program.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let in_shell =
        if is_plain { program.to_owned() } else { format!("'{}'", program.replace('\'', r"'\''")) };
    let command = format!("{in_shell} hook --host {host}");
    let server = json!({ "type": "stdio", "command": program, "args": ["mcp", "--host", host] });
    let in_workspace = json!({ "type": "stdio", "command": program, "args": ["mcp", "--host", host, "--dir", "${workspaceFolder}"] });
    let hook = json!({ "type": "command", "command": command, "timeout": HOOK_SECONDS });
    let events = ["SessionStart", "UserPromptSubmit"];
    let nested = Part::Hooks(events, json!({ "hooks": [hook] }), None);
    match host {
        CodingAgent::ClaudeCode => vec![
            (".mcp.json", vec![Part::Server("mcpServers", server)]),
            (".claude/settings.json", vec![nested]),
        ],
        CodingAgent::Codex => vec![
            (".codex/config.toml", vec![Part::CodexServer]),
            (".codex/hooks.json", vec![nested]),
        ],
        CodingAgent::Gemini => {
            // Here a command that is missing would block every prompt, and the time is in milliseconds.
            let hook = json!({ "type": "command", "command": format!("{command} || exit 0"), "timeout": HOOK_SECONDS * 1_000 });
            let server =
                Part::Server("mcpServers", json!({ "command": program, "args": server["args"] }));
            vec![(
                ".gemini/settings.json",
                vec![
                    server,
                    Part::Hooks(["SessionStart", "BeforeAgent"], json!({ "hooks": [hook] }), None),
                ],
            )]
        }
        // These two do not promise to use what a hook adds, so they get a rule as well.
        CodingAgent::Cursor => {
            let hook = json!({ "command": command, "timeout": HOOK_SECONDS });
            vec![
                (".cursor/mcp.json", vec![Part::Server("mcpServers", in_workspace)]),
                (
                    ".cursor/hooks.json",
                    vec![Part::Hooks(["sessionStart", "beforeSubmitPrompt"], hook, Some(1))],
                ),
                (RULE_FILES[0], vec![Part::Rule("alwaysApply: true")]),
            ]
        }
        CodingAgent::VsCode => vec![
            (".vscode/mcp.json", vec![Part::Server("servers", in_workspace)]),
            (".github/hooks/atodds.json", vec![Part::Hooks(events, hook, None)]),
            (RULE_FILES[1], vec![Part::Rule("applyTo: \"**\"")]),
        ],
    }
}

/// The files that would change. It fails, with nothing written, if one of them cannot be understood.
pub fn plan(
    root: &Path,
    host: CodingAgent,
    program: &str,
    remove: bool,
) -> Result<Vec<FileChange>> {
    let mut changes = Vec::new();
    for (path, parts) in parts(host, program) {
        let located = |error: Error| {
            error.at(path).hint("mend the file, and run this again; nothing was changed")
        };
        let before = match fs::read_to_string(root.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                return Err(located(Error::invalid("it is not UTF-8; save it in that encoding")));
            }
            read => Some(read.map_err(|error| located(Error::invalid(error)))?),
        };
        let whole = before.as_deref().unwrap_or_default();
        let original = whole.trim_start_matches('\u{feff}');
        let mut text = original.to_owned();
        for part in &parts {
            text = match part {
                Part::Server(key, entry) => {
                    json::set_server(&text, key, (!remove).then_some(entry))
                }
                Part::Hooks(events, entry, version) => {
                    json::set_hooks(&text, events, (!remove).then_some(entry), *version)
                }
                Part::CodexServer => toml::set_server(&text, (!remove).then_some(program)),
                Part::Rule(_) if remove => Ok(String::new()),
                // The user may have reworded it.
                Part::Rule(_) if !text.is_empty() => continue,
                Part::Rule(front_matter) => Ok(format!("---\n{front_matter}\n---\n\n{RULE}")),
            }
            .map_err(located)?;
        }
        if text != original {
            let mark = whole.strip_suffix(original).unwrap_or_default();
            let after = (!["", "{}"]
                .contains(&text.split_whitespace().collect::<String>().as_str()))
            .then(|| format!("{mark}{text}"));
            changes.push(FileChange { path, before, after });
        }
    }
    Ok(changes)
}

pub fn is_set_up(root: &Path, host: CodingAgent) -> bool {
    plan(root, host, "atodds", true).is_ok_and(|changes| !changes.is_empty())
}
