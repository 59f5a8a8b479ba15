//! What each coding agent's project files get.

use atodds_core::Result;
use atodds_scan::Host;
use serde_json::{Map, Value, json};

use super::{json, toml, variables};
use crate::mcp::read_only_tools;

const RULE: &str = "The atodds tools hold this team's memory. At the start of a task, call `context` unless an atodds context \
    is in the conversation already. If it lists a contradiction that bears on the task, ask the user its question, and \
    call `resolve_tension`. When the user states a lasting rule or fact, call `remember` with `relayed` set.\n";
const HOOK_SECONDS: u32 = 15;
const NOT_INSTALLED: &str = "This project keeps its team memory in atodds, which is not on your PATH. Install it, or go on without it.";
const CLAUDE_SERVERS: &str = ".mcp.json";
const CLAUDE_SETTINGS: &str = ".claude/settings.json";

pub enum Part {
    /// An MCP server's entry, under this key.
    Server(&'static str, Value),
    /// An entry for one event, and the format's version if it has one.
    Hook(&'static str, Value, Option<u32>),
    /// Names of tools, in the list that is under these two keys.
    Allowed([&'static str; 2], Vec<String>),
    CodexServer,
    /// A file that is ours alone, with its front matter.
    Rule(&'static str),
    /// The skill that answers "review my instructions".
    ReviewSkill,
    /// opencode has no hooks of its own, so a plugin runs ours.
    OpenCodePlugin,
}

impl Part {
    pub fn added_to(&self, text: &str, program: &str) -> Result<String> {
        match self {
            Self::Server(key, entry) => json::set_server(text, key, Some(entry)),
            Self::Hook(event, entry, version) => json::set_hook(text, event, Some(entry), *version),
            Self::Allowed(keys, names) => json::add_to_list(text, *keys, names),
            Self::CodexServer => toml::set_server(text, Some(program)),
            // The user may have reworded it.
            Self::Rule(_) | Self::ReviewSkill if !text.is_empty() => Ok(text.to_owned()),
            Self::Rule(front_matter) => Ok(format!("---\n{front_matter}\n---\n\n{RULE}")),
            Self::ReviewSkill => Ok(include_str!("review-skill.md").to_owned()),
            Self::OpenCodePlugin => Ok(include_str!("opencode-plugin.js").replacen(
                "\"atodds\"",
                &json!(program).to_string(),
                1,
            )),
        }
    }

    pub fn removed_from(&self, text: &str) -> Result<String> {
        match self {
            Self::Server(key, _) => json::set_server(text, key, None),
            Self::Hook(event, _, version) => json::set_hook(text, event, None, *version),
            Self::Allowed(keys, names) => json::remove_from_list(text, *keys, names),
            Self::CodexServer => toml::set_server(text, None),
            Self::Rule(_) | Self::ReviewSkill | Self::OpenCodePlugin => Ok(String::new()),
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.removed_from(text).is_ok_and(|rest| rest != text)
    }
}

/// Claude Code passes over a whole file for one comment or trailing comma.
pub fn is_strict_json(path: &str) -> bool {
    [CLAUDE_SERVERS, CLAUDE_SETTINGS].contains(&path)
}

fn needs_no_quotes(program: &str) -> bool {
    program
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
}

fn shell_quoted(program: &str) -> String {
    if needs_no_quotes(program) {
        program.to_owned()
    } else {
        format!("'{}'", program.replace('\'', r"'\''"))
    }
}

/// The hook itself always exits 0, so what follows `||` runs only for a teammate who has no atodds.
/// They are told once, as a session starts.
fn hook_command(host: Host, program: &str, event: &str) -> String {
    if cfg!(windows) && matches!(host, Host::Cursor | Host::Copilot | Host::Gemini) {
        return powershell_command(host, program);
    }
    let command = format!("{} hook --host {host}", shell_quoted(program));
    match host {
        // These may run it in PowerShell.
        Host::Cursor | Host::Copilot => command,
        _ if event == "SessionStart" => {
            format!(
                "{command} 2>/dev/null || echo '{}'",
                json!({ "systemMessage": NOT_INSTALLED })
            )
        }
        _ => format!("{command} 2>/dev/null || exit 0"),
    }
}

/// Windows PowerShell has no `||`, and takes a quoted program for a string unless `&` calls it. A plain
/// name stays bare, since it may be committed, and a teammate's shell must run it too.
fn powershell_command(host: Host, program: &str) -> String {
    if needs_no_quotes(program) {
        return format!("{program} hook --host {host}");
    }
    format!("& '{}' hook --host {host}", program.replace('\'', "''"))
}

/// Makes a hook for each of `events`, and one for `before_tool`, which runs for the tools that match `tools`.
fn hooks(
    host: Host,
    program: &str,
    events: &[&'static str],
    [before_tool, tools]: [&'static str; 2],
) -> Vec<Part> {
    let hook = |event: &&'static str| {
        let command = hook_command(host, program, event);
        let timeout = if host == Host::Gemini {
            HOOK_SECONDS * 1_000
        } else {
            HOOK_SECONDS
        };
        let typed = json!({ "type": "command", "command": command, "timeout": timeout });
        let (mut entry, version) = match host {
            Host::Cursor => (json!({ "command": command, "timeout": timeout }), Some(1)),
            Host::Copilot => (typed, Some(1)),
            _ => (json!({ "hooks": [typed] }), None),
        };
        if *event == before_tool && !tools.is_empty() {
            entry["matcher"] = tools.into();
        }
        Part::Hook(event, entry, version)
    };
    events.iter().chain([&before_tool]).map(hook).collect()
}

fn allowed(keys: [&'static str; 2], prefix: &str) -> Part {
    Part::Allowed(
        keys,
        read_only_tools()
            .map(|tool| format!("{prefix}{tool}"))
            .collect(),
    )
}

/// Lists a host's files, each with what `setup` puts in it.
pub fn parts(host: Host, program: &str) -> Vec<(&'static str, Vec<Part>)> {
    let args = json!(["mcp", "--host", host]);
    let in_workspace = json!({ "type": "stdio", "command": program, "args": ["mcp", "--host", host, "--dir", "${workspaceFolder}"] });
    let usual_events = ["SessionStart", "UserPromptSubmit", "SubagentStart"];
    match host {
        Host::Claude => {
            let server = json!({ "type": "stdio", "command": program, "args": args });
            let tools = "Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|CronCreate|ScheduleWakeup";
            let mut settings = hooks(host, program, &usual_events, ["PreToolUse", tools]);
            settings.push(allowed(["permissions", "allow"], "mcp__atodds__"));
            vec![
                (CLAUDE_SERVERS, vec![Part::Server("mcpServers", server)]),
                (CLAUDE_SETTINGS, settings),
                (Host::OWN_SKILL_FILES[0], vec![Part::ReviewSkill]),
            ]
        }
        Host::Codex => vec![
            (".codex/config.toml", vec![Part::CodexServer]),
            (
                ".codex/hooks.json",
                hooks(
                    host,
                    program,
                    &usual_events,
                    ["PreToolUse", "Bash|apply_patch"],
                ),
            ),
            (Host::OWN_SKILL_FILES[1], vec![Part::ReviewSkill]),
        ],
        Host::Gemini => {
            let names = variables::OURS.iter().chain(&variables::LIKE_SECRETS);
            let env: Map<String, Value> = names
                .map(|name| (name.to_string(), format!("${name}").into()))
                .collect();
            let mut settings = vec![Part::Server(
                "mcpServers",
                json!({ "command": program, "args": args, "env": env }),
            )];
            let tools = "run_shell_command|write_file|replace|invoke_agent";
            settings.extend(hooks(
                host,
                program,
                &["SessionStart", "BeforeAgent"],
                ["BeforeTool", tools],
            ));
            settings.push(allowed(["tools", "allowed"], "mcp_atodds_"));
            vec![
                (".gemini/settings.json", settings),
                (Host::OWN_SKILL_FILES[1], vec![Part::ReviewSkill]),
            ]
        }
        Host::OpenCode => {
            let server = json!({ "type": "local", "command": [program, "mcp", "--host", host] });
            vec![
                ("opencode.json", vec![Part::Server("mcp", server)]),
                (".opencode/plugins/atodds.js", vec![Part::OpenCodePlugin]),
                (Host::OWN_SKILL_FILES[1], vec![Part::ReviewSkill]),
            ]
        }
        // Cursor and Copilot do not promise to use what a hook adds, so they get a rule as well.
        Host::Cursor => vec![
            (
                ".cursor/mcp.json",
                vec![Part::Server("mcpServers", in_workspace)],
            ),
            (
                ".cursor/hooks.json",
                hooks(
                    host,
                    program,
                    &["sessionStart", "beforeSubmitPrompt"],
                    ["preToolUse", "Shell|Write|Delete"],
                ),
            ),
            (
                Host::OWN_RULE_FILES[0],
                vec![Part::Rule("alwaysApply: true")],
            ),
        ],
        Host::Copilot => vec![
            (
                ".vscode/mcp.json",
                vec![Part::Server("servers", in_workspace)],
            ),
            (
                ".github/hooks/atodds.json",
                hooks(host, program, &usual_events, ["PreToolUse", ""]),
            ),
            (Host::OWN_RULE_FILES[1], vec![Part::Rule("applyTo: \"**\"")]),
        ],
        Host::Windsurf | Host::Cline | Host::OpenClaw => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_only_a_path_is_called_in_powershell_s_own_way() {
        let command = |program| powershell_command(Host::Gemini, program);
        assert_eq!(command("atodds"), "atodds hook --host gemini");
        assert_eq!(
            command(r"C:\Ada's tools\atodds.exe"),
            r"& 'C:\Ada''s tools\atodds.exe' hook --host gemini"
        );
    }
}
