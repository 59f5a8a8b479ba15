//! Which coding agents load a file, and when, from its name, place and front matter.

use std::path::Path;

use Host::{Claude, Cline, Codex, Copilot, Cursor, Gemini, OpenClaw, OpenCode, Windsurf};
use atodds_core::{records::Layer, scope::Scope};
use atodds_detect::scope;

use super::front_matter::FrontMatter;
use crate::host::Host;

/// Hosts read these whether or not git ignores them.
const HOST_FOLDERS: [&str; 12] = [
    ".agents",
    ".claude",
    ".cline",
    ".clinerules",
    ".codex",
    ".copilot",
    ".cursor",
    ".devin",
    ".gemini",
    ".github",
    ".opencode",
    ".windsurf",
];

pub fn is_host_folder(name: &str) -> bool {
    HOST_FOLDERS.contains(&name)
}

/// One way in which a file reaches a context.
#[derive(Debug, Clone, PartialEq)]
pub struct Loading {
    pub hosts: Vec<Host>,
    /// The folder that the file governs, relative to the scanned one. It is empty or ends in a
    /// slash.
    pub base: String,
    /// The file name or host folder that makes it an instruction file. Mirrors differ in this.
    pub convention: String,
    /// The paths that the file applies to, relative to `base`.
    pub globs: Vec<String>,
    /// The skill, command or agent that has to be invoked for it to load.
    pub task: Option<String>,
    pub layer: Layer,
}

impl Loading {
    /// The convention of a file that no host loads, and that was asked for by name.
    pub(crate) const NAMED: &str = "named";

    pub fn everywhere(convention: &str) -> Self {
        Self::always(Host::ALL, convention)
    }

    /// How a file loads that these hosts put in every context.
    pub fn always(hosts: &[Host], convention: &str) -> Self {
        Self {
            hosts: hosts.to_vec(),
            base: String::new(),
            convention: convention.into(),
            globs: Vec::new(),
            task: None,
            layer: Layer::Core,
        }
    }

    /// How a file with this text would load if it stood alone.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        classify(path, &FrontMatter::read(text), &|_| false)
    }

    pub fn scope(&self) -> Scope {
        let base = globset::escape(&self.base);
        let paths = match self.globs.as_slice() {
            [] if base.is_empty() => Vec::new(),
            [] => vec![format!("{base}**")],
            globs => globs.iter().map(|glob| format!("{base}{glob}")).collect(),
        };
        Scope { paths, when: None }
    }

    pub fn is_always_on(&self) -> bool {
        self.task.is_none() && self.base.is_empty() && self.globs.is_empty()
    }

    pub fn can_meet(&self, other: &Self) -> bool {
        self.hosts.iter().any(|host| other.hosts.contains(host))
            && (self.task.is_none() || other.task.is_none() || self.task == other.task)
            && scope::can_meet(&self.scope(), &other.scope())
    }
}

/// Whether the file may hold prose: its ending says so, or it has none.
pub fn is_prose(path: &str) -> bool {
    Path::new(path).extension().is_none() || has_prose_ending(path)
}

pub fn has_prose_ending(path: &str) -> bool {
    let ending = Path::new(path).extension().unwrap_or_default();
    ["md", "mdc", "markdown", "txt"]
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}

/// Works out how a file loads with the hosts' default settings, or returns `None` if no host loads
/// it. `exists` takes paths relative to the scanned folder.
pub fn classify(path: &str, front: &FrontMatter, exists: &dyn Fn(&str) -> bool) -> Option<Loading> {
    let parts: Vec<&str> = path.split('/').collect();
    let (name, folders) = parts.split_last()?;
    let file = File {
        path,
        name,
        folders,
        front,
        exists,
    };
    file.as_skill()
        .or_else(|| file.in_host_folder())
        .or_else(|| file.by_name())
}

struct File<'a> {
    path: &'a str,
    name: &'a str,
    folders: &'a [&'a str],
    front: &'a FrontMatter,
    exists: &'a dyn Fn(&str) -> bool,
}

impl File<'_> {
    fn folder(&self, depth: usize) -> String {
        self.folders[..depth]
            .iter()
            .map(|name| format!("{name}/"))
            .collect()
    }

    fn loading(&self, hosts: &[Host], depth: usize, convention: &str) -> Loading {
        Loading {
            base: self.folder(depth),
            ..Loading::always(hosts, convention)
        }
    }

    /// Classifies a SKILL.md, or a page that belongs to one.
    fn as_skill(&self) -> Option<Loading> {
        let depth = self.folders.len();
        let in_skills = self.folders.iter().rposition(|folder| *folder == "skills");
        let own = match self.name {
            "SKILL.md" => depth,
            "README.md" | "CHANGELOG.md" | "LICENSE.md" | "AGENTS.md" | "CLAUDE.md" => return None,
            name if name.ends_with(".md") => self.skill_depth(in_skills? + 2)?,
            _ => return None,
        };
        let above = in_skills.unwrap_or(own.saturating_sub(1));
        let hidden = above
            .checked_sub(1)
            .filter(|&at| self.folders[at].starts_with('.'));
        let convention = hidden.map_or("skills", |at| self.folders[at]);
        let loading = self.loading(Host::ALL, hidden.unwrap_or(above), convention);
        Some(Loading {
            task: Some(self.folder(own)),
            ..loading
        })
    }

    /// Finds the depth of the skill that this page belongs to, which is `shallowest` or more.
    fn skill_depth(&self, shallowest: usize) -> Option<usize> {
        let has_skill_file = |&at: &usize| (self.exists)(&format!("{}SKILL.md", self.folder(at)));
        let in_references = self.folders.get(shallowest) == Some(&"references");
        (shallowest..=self.folders.len())
            .rfind(has_skill_file)
            .or(in_references.then_some(shallowest))
    }

    /// Cursor and Windsurf match a bare pattern in any folder.
    fn globs_anywhere(&self) -> Vec<String> {
        let anywhere = |glob: String| {
            if glob.contains('/') {
                glob
            } else {
                format!("**/{glob}")
            }
        };
        self.front.list("globs").into_iter().map(anywhere).collect()
    }

    fn in_host_folder(&self) -> Option<Loading> {
        // Dotfile repositories keep `.claude` without its dot.
        let at = self
            .folders
            .iter()
            .rposition(|folder| is_host_folder(folder) || *folder == "claude")?;
        let (folder, inner) = (self.folders[at], self.folders.get(at + 1).copied());
        let ending = self.name.rsplit_once('.')?.1;
        let always = |hosts: &[Host]| self.loading(hosts, at, folder);
        let on_demand = |hosts: &[Host]| Loading {
            task: Some(self.path.into()),
            ..always(hosts)
        };
        let matching = |hosts: &[Host], globs: Vec<String>| {
            let covers_all = globs
                .iter()
                .any(|glob| ["**", "**/*"].contains(&glob.as_str()));
            if globs.is_empty() {
                on_demand(hosts)
            } else if covers_all {
                always(hosts)
            } else {
                Loading {
                    globs,
                    ..always(hosts)
                }
            }
        };
        let by_paths = |hosts: &[Host]| {
            if self.front.has("paths") {
                matching(hosts, self.front.list("paths"))
            } else {
                always(hosts)
            }
        };
        Some(match (folder.trim_start_matches('.'), inner, ending) {
            ("claude", None, _) if self.name == "CLAUDE.md" => {
                self.loading(&[Claude, Copilot], at, self.name)
            }
            ("claude", None, _) if self.name == "AGENTS.md" => always(&[Claude]),
            ("claude", Some("rules"), "md") => by_paths(&[Claude, Copilot]),
            ("claude", Some("agents" | "commands"), "md") => on_demand(&[Claude, Copilot]),
            // A subagent's memory loads with that agent.
            ("claude", Some("agent-memory" | "agent-memory-local"), "md") => Loading {
                task: Some(format!(
                    "{}agents/{}.md",
                    self.folder(at + 1),
                    self.folders.get(at + 2)?
                )),
                layer: Layer::Memory,
                ..always(&[Claude])
            },
            ("cursor", Some("rules"), "mdc") if self.front.is("alwaysApply", "true") => {
                always(&[Cursor])
            }
            ("cursor", Some("rules"), "mdc") => matching(&[Cursor], self.globs_anywhere()),
            // Cursor passes over these, so they meet nothing but themselves.
            ("cursor", Some("rules"), "md") => on_demand(&[]),
            ("cursor", Some("commands"), "md") => on_demand(&[Cursor]),
            ("github", None, _) if self.name == "copilot-instructions.md" => always(&[Copilot]),
            ("github", Some("instructions"), _) if self.name.ends_with(".instructions.md") => {
                matching(&[Copilot], self.front.list("applyTo"))
            }
            ("github", Some("agents" | "prompts" | "chatmodes"), "md") => on_demand(&[Copilot]),
            ("windsurf" | "devin", Some("rules"), "md") => match self.front.text("trigger") {
                None | Some("always_on") => always(&[Windsurf]),
                Some("glob") => matching(&[Windsurf], self.globs_anywhere()),
                Some(_) => on_demand(&[Windsurf]),
            },
            ("windsurf", Some("workflows"), "md") => on_demand(&[Windsurf]),
            ("cline" | "clinerules", Some("workflows"), "md") => on_demand(&[Cline]),
            ("cline", Some("rules"), "md" | "txt") | ("clinerules", _, "md" | "txt") => {
                if self.front.is("paths", "[]") {
                    on_demand(&[])
                } else {
                    by_paths(&[Cline])
                }
            }
            ("opencode", Some("agent" | "agents" | "command" | "commands"), "md") => {
                on_demand(&[OpenCode])
            }
            _ => return None,
        })
    }

    fn by_name(&self) -> Option<Loading> {
        let depth = self.folders.len();
        let here = |hosts: &[Host]| self.loading(hosts, depth, self.name);
        let beside = |depth, name: &str| (self.exists)(&format!("{}{name}", self.folder(depth)));
        // Claude Code keeps its memory in its own folder, and reads no other MEMORY.md.
        let is_claudes = self.folders.contains(&".claude") || self.folders.contains(&"claude");
        let keeper = if is_claudes { Claude } else { OpenClaw };
        let memory = |depth| Loading {
            layer: Layer::Memory,
            ..self.loading(&[keeper], depth, "MEMORY.md")
        };
        let in_memory = self.folders.last() == Some(&"memory") && self.name.ends_with(".md");
        Some(match self.name {
            "CLAUDE.md" => {
                let mut loading = here(&[Claude]);
                let stands_in = !beside(depth, "AGENTS.md");
                if depth == 0 {
                    loading.hosts.extend([Copilot, Cursor]);
                }
                if stands_in && depth == 0 {
                    loading.hosts.push(OpenCode);
                }
                if stands_in && beside(depth, "SOUL.md") {
                    loading.hosts.push(OpenClaw);
                }
                loading
            }
            "CLAUDE.local.md" if depth == 0 => here(&[Claude, Copilot]),
            "CLAUDE.local.md" => here(&[Claude]),
            "AGENTS.md" => {
                let mut loading = here(&[Cursor, Copilot, Windsurf, Cline, OpenClaw, OpenCode]);
                let names = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
                let shadowed = (0..=depth).any(|at| names.iter().any(|name| beside(at, name)));
                if !shadowed {
                    loading.hosts.push(Claude);
                }
                if !beside(depth, "AGENTS.override.md") {
                    loading.hosts.push(Codex);
                }
                loading
            }
            "AGENTS.override.md" => here(&[Codex]),
            "GEMINI.md" => here(&[Gemini]),
            ".cursorrules" => here(&[Cursor, Cline]),
            ".windsurfrules" => here(&[Windsurf, Cline]),
            ".clinerules" => here(&[Cline]),
            "SOUL.md" => here(&[OpenClaw]),
            "TOOLS.md" | "IDENTITY.md" | "USER.md" | "HEARTBEAT.md" | "BOOTSTRAP.md"
                if beside(depth, "SOUL.md") =>
            {
                here(&[OpenClaw])
            }
            "MEMORY.md" => memory(depth - usize::from(in_memory)),
            _ if in_memory
                && (beside(depth, "MEMORY.md")
                    || beside(depth - 1, "MEMORY.md")
                    || beside(depth - 1, "SOUL.md")) =>
            {
                memory(depth - 1)
            }
            "directives.jsonl" | "directives.csv" => here(Host::ALL),
            _ => return None,
        })
    }
}
