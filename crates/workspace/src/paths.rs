//! Turns the paths that people and agents type into paths from the project's root.

use std::path::{Path, PathBuf};

use atodds_core::scope::Scope;
use atodds_scan::{files::without_dots, shown};

use crate::config::Config;

/// Returns the path that a context is asked for. A folder's path ends in a slash.
pub fn of_context(config: &Config, typed: &str) -> String {
    let typed = typed.trim().replace('\\', "/");
    let from_here = config.here.join(&typed);
    let Some(path) = within(&config.root, &from_here) else {
        return typed;
    };
    let is_relative = Path::new(&typed).is_relative();
    if from_here.is_dir() {
        format!("./{path}/")
    } else if from_here.exists() || !is_relative || path == typed {
        path
    } else if config.root.join(&typed).is_dir() {
        typed + "/"
    } else {
        // It may be meant from here or from the root. An absolute path is read in both ways.
        format!("/{path}")
    }
}

/// Rewrites the globs that are absolute, or plainly start in the working folder, to start at the root.
pub fn root_scope(config: &Config, scope: &mut Scope) {
    for glob in &mut scope.paths {
        let first = glob.split(['/', '\\']).next().unwrap_or_default();
        let starts_here = [".", ".."].contains(&first)
            || (config.here.join(first).exists() && !config.root.join(first).exists());
        if (starts_here || Path::new(glob).is_absolute())
            && let Some(from_root) = within(&config.root, &config.here.join(&glob))
        {
            *glob = if from_root.is_empty() {
                "**".to_owned()
            } else {
                from_root
            };
        }
    }
}

/// Returns the path from the root, if it is inside. The root may have been reached through a link.
fn within(root: &Path, path: &Path) -> Option<String> {
    let mut folders: Vec<&Path> = path.ancestors().collect();
    folders.reverse();
    let after_dots = folders
        .iter()
        .rposition(|folder| folder.ends_with(".."))
        .unwrap_or(0);
    let (folder, real) = folders[after_dots..].iter().find_map(|folder| {
        let real = folder.canonicalize().ok()?;
        real.starts_with(root).then_some((folder, real))
    })?;
    let whole: PathBuf = real
        .join(path.strip_prefix(folder).ok()?)
        .components()
        .collect();
    Some(shown(root, &whole))
}

/// Returns the files and folders of the project that a text names, such as `api/main.py`.
pub fn named_in(config: &Config, text: &str) -> Vec<String> {
    let is_boundary = |c: char| c.is_whitespace() || "`\"'(),:@".contains(c);
    let words = text
        .split(is_boundary)
        .map(|word| word.trim_end_matches(['.', '?', '!']));
    let mut found = Vec::new();
    for word in words.filter(|word| word.contains(['/', '.'])) {
        let Some(file) = [&config.here, &config.root]
            .iter()
            .map(|folder| folder.join(word))
            .find(|file| file.exists())
        else {
            continue;
        };
        // A glob such as `api/**` matches what is in a folder, and not the folder itself.
        let file = if file.is_dir() { file.join("_") } else { file };
        found.extend(within(&config.root, &file));
    }
    found
}

/// Returns the path from the root of a file that need not exist, if it is in the project.
pub fn in_project(config: &Config, file: &Path) -> Option<String> {
    within(&config.root, &without_dots(&config.here.join(file)))
}
