//! What a tool call is about to do, whichever host's tool it is.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::shell;

const SHELLS: [&str; 8] = [
    "bash",
    "shell",
    "powershell",
    "monitor",
    "exec_command",
    "run_shell_command",
    "run_in_terminal",
    "runterminalcommand",
];
/// A tool that changes files has one of these in its name.
const CHANGING: [&str; 7] = [
    "write", "edit", "replace", "patch", "create", "delete", "insert",
];
const PATH_FIELDS: [&str; 5] = ["file_path", "filePath", "notebook_path", "path", "files"];
const PATCH_HEADERS: [&str; 4] = [
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
];

pub enum ToolCall {
    Acts(Acts),
    /// Gemini CLI hands a task to a subagent.
    Delegation {
        task: String,
        arguments: Value,
    },
    /// The model has the host send it a prompt later.
    Schedule {
        prompt: String,
    },
}

/// The things that a claim can be enforced against.
#[derive(Default)]
pub struct Acts {
    /// Each command of a chain or pipeline, with single spaces between its words.
    pub commands: Vec<String>,
    /// Absolute, or from the working folder.
    pub changed_files: Vec<PathBuf>,
}

impl ToolCall {
    /// Returns `None` for a call that runs no command and changes no file.
    pub fn read(tool: &str, input: &Value) -> Option<Self> {
        let tool = tool.to_lowercase();
        let text = |names: &[&str]| names.iter().find_map(|name| input[name].as_str());
        let mut acts = Acts::default();
        match tool.as_str() {
            "invoke_agent" => {
                return Some(Self::Delegation {
                    task: text(&["prompt"])?.to_owned(),
                    arguments: input.clone(),
                });
            }
            "croncreate" | "schedulewakeup" => {
                return Some(Self::Schedule {
                    prompt: text(&["prompt"])?.to_owned(),
                });
            }
            name if SHELLS.contains(&name) => {
                let folder =
                    text(&["workdir", "dir_path", "working_directory"]).unwrap_or_default();
                let line = text(&["command", "cmd"])?;
                (acts.commands, acts.changed_files) = shell::acts_of(line, Path::new(folder));
                acts.changed_files.extend(patched_files(line));
            }
            name if CHANGING.iter().any(|part| name.contains(part)) => {
                acts.changed_files = named_files(input);
                acts.changed_files.extend(patched_files(
                    text(&["command", "input", "patchText"]).unwrap_or_default(),
                ));
            }
            _ => {}
        }
        let is_any = !acts.commands.is_empty() || !acts.changed_files.is_empty();
        is_any.then_some(Self::Acts(acts))
    }
}

fn named_files(input: &Value) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for field in PATH_FIELDS.map(|name| &input[name]) {
        let items = field
            .as_array()
            .map_or(std::slice::from_ref(field), Vec::as_slice);
        files.extend(items.iter().filter_map(Value::as_str).map(PathBuf::from));
    }
    let replacements = input["replacements"].as_array().into_iter().flatten();
    files.extend(replacements.flat_map(named_files));
    files
}

fn patched_files(patch: &str) -> impl Iterator<Item = PathBuf> {
    let path_in = |line: &str| {
        let path = PATCH_HEADERS
            .iter()
            .find_map(|header| line.strip_prefix(header))?;
        Some(PathBuf::from(path.trim()))
    };
    patch.lines().filter_map(path_in)
}
