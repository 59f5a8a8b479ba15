//! A checkout's instruction files as one coding agent, working in one folder, meets them.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use atodds_detect::{CheckoutLines, wording_digest};
use serde_json::Value;

use crate::{
    Document, Host, Loading, Reach, Target, UserFolders,
    digest::digest,
    discover::discover,
    files::{read_plain, resolve_within},
    shown,
};

/// Codex reads no more than this of all its files together.
const CODEX_BYTES: usize = 32 << 10;
const FIRST_CLAUDE_WITH_AGENTS_MD: [u32; 3] = [2, 1, 277];

pub struct HostView {
    documents: Vec<Document>,
    host: Option<Host>,
    /// The working folder, from the root. It is empty or ends in a slash.
    folder: String,
    is_agents_md_skipped: bool,
}

impl HostView {
    /// Reads what hosts load in the folder `here`, and the files at `imported`, which are paths from
    /// the root. It walks no other folder, so it is quick in a repository of any size.
    pub fn read(root: &Path, here: &Path, host: Option<Host>, imported: &[String]) -> Self {
        let mut target = Target {
            reach: Reach::Top,
            ..Target::folder(root)
        };
        let root = target.root.clone();
        let here = resolve_within(&root, here).unwrap_or_else(|| root.clone());
        let folders = here.ancestors().take_while(|folder| *folder != root);
        target.paths.extend(folders.map(Path::to_owned));
        // A store may come from elsewhere, so its paths are not trusted to stay in the project.
        let is_own_file = |file: &PathBuf| file.is_file() && resolve_within(&root, file).is_some();
        let files = imported.iter().map(|path| root.join(path));
        target.paths.extend(files.filter(is_own_file));
        let folder = shown(&root, &here);
        Self {
            documents: discover(&target).documents,
            host,
            folder: if folder.is_empty() {
                folder
            } else {
                folder + "/"
            },
            is_agents_md_skipped: host == Some(Host::Claude) && claude_skips_agents_md(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    /// Sorts the lines by how they reach the model. Beside the working folder, the caller has to do
    /// with the paths in `named`. With `None`, every line applies.
    pub fn lines(&self, named: Option<&[String]>) -> CheckoutLines {
        let mut lines = CheckoutLines::default();
        for document in &self.documents {
            let loaded_bytes = self.loaded_bytes(document);
            let applies = named.is_none_or(|named| self.applies(document, named));
            for directive in &document.directives {
                let list = if loaded_bytes > 0 && directive.source.end <= loaded_bytes {
                    &mut lines.loaded
                } else if applies {
                    &mut lines.unloaded
                } else {
                    &mut lines.elsewhere
                };
                list.insert(wording_digest(&directive.text));
            }
        }
        lines
    }

    /// Returns a digest of each file that the host reads as a conversation starts, by its path.
    pub fn read_at_start(&self) -> BTreeMap<String, String> {
        let is_read = |document: &&Document| {
            self.host_loadings(document)
                .any(|loading| loading.globs.is_empty() && self.folder.starts_with(&loading.base))
        };
        let documents = self.documents.iter().filter(is_read);
        documents
            .map(|document| (document.path.clone(), digest(&document.text)))
            .collect()
    }

    /// Returns a digest that changes whenever one of the files does.
    pub fn digest(&self) -> String {
        let files = self.documents.iter();
        digest(&String::from_iter(
            files.map(|file| format!("{} {}\n", file.path, digest(&file.text))),
        ))
    }

    fn applies(&self, document: &Document, named: &[String]) -> bool {
        // A glob such as `api/**` matches what is in a folder, and not the folder itself.
        let inside = format!("{}_", self.folder);
        let mut loadings = document.real_loadings().peekable();
        loadings.peek().is_none()
            || loadings.any(|loading| {
                let scope = loading.scope();
                loading.task.is_none()
                    && (scope.is_empty()
                        || named
                            .iter()
                            .chain([&inside])
                            .any(|path| scope.names_path(path)))
            })
    }

    fn host_loadings<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = &'a Loading> {
        document.real_loadings().filter(|loading| {
            let Some(host) = self.host.filter(|host| loading.hosts.contains(host)) else {
                return false;
            };
            let is_skipped = match host {
                // Codex loads the files above its working folder, and never any other.
                Host::Codex => !self.folder.starts_with(&loading.base),
                Host::Claude => self.is_agents_md_skipped && loading.convention == "AGENTS.md",
                _ => false,
            };
            document.is_markdown() && loading.task.is_none() && !is_skipped
        })
    }

    /// Returns how much of the file the host loads.
    fn loaded_bytes(&self, document: &Document) -> usize {
        let Some(loading) = self.host_loadings(document).next() else {
            return 0;
        };
        if self.host != Some(Host::Codex) {
            return usize::MAX;
        }
        let is_above = |other: &&Document| {
            self.host_loadings(other)
                .any(|above| above.base.len() < loading.base.len())
        };
        let used: usize = self
            .documents
            .iter()
            .filter(is_above)
            .map(|above| above.text.len())
            .sum();
        CODEX_BYTES.saturating_sub(used)
    }
}

/// Whether the Claude Code that runs this passes over an AGENTS.md that has no CLAUDE.md beside it.
/// A line that is served twice costs less than one that is not served, so a sign of that is enough.
fn claude_skips_agents_md() -> bool {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let agent = variable("AI_AGENT");
    let version = agent.strip_prefix("claude-code").unwrap_or_default();
    let numbers = version.split(|c: char| !c.is_ascii_digit());
    let version: Vec<u32> = numbers.filter_map(|number| number.parse().ok()).collect();
    let is_old = !version.is_empty() && version[..] < FIRST_CLAUDE_WITH_AGENTS_MD[..];
    let is_on_a_cloud = ["BEDROCK", "VERTEX", "FOUNDRY"].iter().any(|cloud| {
        !["", "0", "false"].contains(&variable(&format!("CLAUDE_CODE_USE_{cloud}")).as_str())
    });
    is_old
        || is_on_a_cloud
        || claude_settings().is_some_and(|settings| turns_agents_md_off(&settings))
}

fn claude_settings() -> Option<Value> {
    let file = UserFolders::from_env().ok()?.claude.join("settings.json");
    serde_json::from_slice(&read_plain(&file).ok()?).ok()
}

/// The option stands at the top of the settings, or among those of the plugin that reads AGENTS.md.
fn turns_agents_md_off(settings: &Value) -> bool {
    settings
        .as_object()
        .into_iter()
        .flatten()
        .any(|(name, value)| {
            (name == "instructionFiles" && (value == "claude-md" || value == "managed-only"))
                || turns_agents_md_off(value)
        })
}
