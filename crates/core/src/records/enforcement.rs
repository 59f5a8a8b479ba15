//! The tool calls that a hook stops on a claim's behalf.

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, limits, scope::Scope, secrets, text::excerpt};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Enforcement {
    /// Globs of shell commands. A command matches with or without further arguments.
    pub commands: Vec<String>,
    /// Globs, from the project's root, of files that are not to be changed.
    pub paths: Vec<String>,
    /// The person is asked, where the call would otherwise be refused.
    pub ask: bool,
}

impl Enforcement {
    pub fn validate(&self) -> Result<()> {
        limits::check_count("command globs", self.commands.len(), limits::LIST_ITEMS)?;
        for glob in self.commands.iter().chain(&self.paths) {
            secrets::screen("glob", glob, limits::LINE_CHARS)?;
        }
        for glob in &self.commands {
            command_matcher(glob)?;
        }
        self.as_scope().validate()
    }

    /// Takes one command of a chain or pipeline, with single spaces between its words.
    pub fn stops_command(&self, command: &str) -> bool {
        self.commands.iter().any(|glob| {
            // Compiling a glob takes longer than all else that happens before a tool call.
            let start = glob
                .trim_start()
                .split(|c: char| !c.is_alphanumeric())
                .next();
            command.starts_with(start.unwrap_or_default())
                && command_matcher(glob).is_ok_and(|matcher| matcher.is_match(command))
        })
    }

    pub fn stops_change_of(&self, path: &str) -> bool {
        self.as_scope().names_path(path)
    }

    fn as_scope(&self) -> Scope {
        Scope {
            paths: self.paths.clone(),
            when: None,
        }
    }
}

fn command_matcher(glob: &str) -> Result<GlobSet> {
    let spaced = glob.split_whitespace().collect::<Vec<_>>().join(" ");
    let build = |glob: &str| GlobBuilder::new(glob).backslash_escape(true).build();
    let both = || GlobSet::new([build(&spaced)?, build(&format!("{spaced} *"))?]);
    both().map_err(|error| {
        Error::invalid(format!(
            "{} is not a valid glob: {}",
            excerpt(glob),
            error.kind()
        ))
    })
}
