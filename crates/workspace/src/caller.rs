//! Tells a person from an agent, where no token says which. In doubt, the caller is an agent.

use std::{
    env,
    io::{IsTerminal, stderr, stdin},
};

/// Coding agents set one of these for the commands that they run. Those that name a host come first.
const AGENT_MARKERS: [&str; 23] = [
    "CLAUDE_CODE_CHILD_SESSION",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "CLINE_ACTIVE",
    "OPENCLAW_SHELL",
    "OPENCODE",
    "AGENT_CONTEXT_OUT",
    "AMP_CURRENT_THREAD_ID",
    "ANTIGRAVITY_AGENT",
    "AUGMENT_AGENT",
    "CRUSH",
    "GOOSE_TERMINAL",
    "HERMES_SESSION_ID",
    "KILOCODE_FEATURE",
    "OZ_RUN_ID",
    "PI_CODING_AGENT",
    "TRAE_AI_SHELL_ID",
    "AI_AGENT",
    "ATODDS_AGENT",
];
/// Editors also set this one in a person's own terminal, so it counts only without a terminal.
const MARKER_WITHOUT_TERMINAL: &str = "CLAUDECODE";

/// Whether the command runs in Codex's sandbox, which its hooks and MCP servers do not.
pub fn is_sandboxed() -> bool {
    ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"]
        .iter()
        .any(|name| env::var_os(name).is_some())
}

pub fn has_terminal() -> bool {
    stdin().is_terminal() || stderr().is_terminal()
}

/// Returns the variable that marks the caller as an agent, if one does.
pub fn agent_marker() -> Option<&'static str> {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    if !has_terminal() && is_set(&MARKER_WITHOUT_TERMINAL) {
        return Some(MARKER_WITHOUT_TERMINAL);
    }
    AGENT_MARKERS.into_iter().find(is_set)
}
