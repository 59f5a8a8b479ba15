//! Where things are kept: a project's files, from any subfolder or git worktree, and the user's.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use atodds_scan::files::read_plain_utf8;
use etcetera::{BaseStrategy, base_strategy::Xdg};
use sha2::{Digest, Sha256};

pub const CONFIG_FILE: &str = "atodds.toml";
const STORE_FOLDER: &str = ".atodds";
const STORE_FILE: &str = "store.db";

/// Lists the working folder and those above it, as far as the project's root.
fn project_folders(start: &Path) -> Vec<&Path> {
    let mut folders: Vec<&Path> = start.ancestors().collect();
    if let Some(root) = folders.iter().position(|folder| is_root(folder)) {
        folders.truncate(root + 1);
    }
    folders
}

/// A submodule is part of the project around it, if that uses atodds and the submodule does not.
fn is_root(folder: &Path) -> bool {
    let uses_atodds = |folder: &Path| {
        [STORE_FOLDER, CONFIG_FILE]
            .iter()
            .any(|name| folder.join(name).exists())
            || main_checkout(folder).is_some_and(|main| main.join(STORE_FOLDER).exists())
    };
    let is_submodule =
        || read_plain_utf8(&folder.join(".git")).is_ok_and(|link| link.contains("/modules/"));
    let is_in_a_project = || {
        let mut above = folder.ancestors().skip(1);
        above.any(|above| above.join(".git").exists() && uses_atodds(above))
    };
    folder.join(".git").exists() && !(is_submodule() && !uses_atodds(folder) && is_in_a_project())
}

pub fn config_file(start: &Path) -> Option<PathBuf> {
    project_folders(start)
        .into_iter()
        .map(|folder| folder.join(CONFIG_FILE))
        .find(|path| path.is_file())
}

/// Returns the folder that the paths of imported files are relative to.
pub fn project_root(start: &Path) -> PathBuf {
    let folders = project_folders(start);
    let holding = |name: &str| {
        folders
            .iter()
            .find(|folder| folder.join(name).exists())
            .copied()
    };
    let checkout = folders.last().copied().filter(|folder| is_root(folder));
    checkout
        .or_else(|| [STORE_FOLDER, CONFIG_FILE].into_iter().find_map(holding))
        .unwrap_or(start)
        .to_owned()
}

/// Returns the nearest existing store, or else where a new one goes.
pub fn default_store(start: &Path) -> PathBuf {
    let store_in = |folder: &Path| folder.join(STORE_FOLDER).join(STORE_FILE);
    let folders = project_folders(start);
    if let Some(existing) = folders
        .iter()
        .map(|folder| store_in(folder))
        .find(|path| path.exists())
    {
        return existing;
    }
    match folders.last().filter(|folder| folder.join(".git").exists()) {
        Some(checkout) => {
            store_in(&main_checkout(checkout).unwrap_or_else(|| checkout.to_path_buf()))
        }
        None => store_in(
            config_file(start)
                .as_deref()
                .and_then(Path::parent)
                .unwrap_or(start),
        ),
    }
}

/// In a linked worktree, `.git` is a file that leads to the repository that all of them share.
pub fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let link = read_plain_utf8(&worktree.join(".git")).ok()?;
    let own = worktree.join(link.strip_prefix("gitdir:")?.trim());
    let shared = own
        .join(read_plain_utf8(&own.join("commondir")).ok()?.trim())
        .canonicalize()
        .ok()?;
    let is_bare = shared.file_name().is_none_or(|name| name != ".git");
    if is_bare {
        Some(shared)
    } else {
        shared.parent().map(Path::to_path_buf)
    }
}

/// Makes the store's folder. The default one is the user's alone, and tells git to ignore it.
pub fn prepare_folder(store: &Path) -> std::io::Result<()> {
    let Some(folder) = store.parent() else {
        return Ok(());
    };
    fs::create_dir_all(folder)?;
    if !folder.ends_with(STORE_FOLDER) {
        return Ok(());
    }
    // Some file systems have no modes.
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    // The repository may have brought this file, as a link or with other patterns, so it is replaced.
    let mut ignore = tempfile::NamedTempFile::new_in(folder)?;
    ignore.write_all(b"*\n")?;
    ignore.persist(folder.join(".gitignore"))?;
    Ok(())
}

/// Returns the folder that holds the user's logins.
pub fn user_config_folder() -> PathBuf {
    Xdg::new()
        .map(|xdg| xdg.config_dir())
        .unwrap_or_default()
        .join("atodds")
}

pub fn personal_store() -> PathBuf {
    let data = Xdg::new().map(|xdg| xdg.data_dir()).unwrap_or_default();
    data.join("atodds").join("personal.db")
}

/// Returns this user's own folder for whatever `subject` names.
pub fn state_folder(subject: &str) -> PathBuf {
    let state = Xdg::new()
        .ok()
        .and_then(|xdg| xdg.state_dir())
        .unwrap_or_default();
    state.join("atodds").join(name_for(subject))
}

/// Returns a file name that stands for `subject`, and gives nothing of it away.
pub fn name_for(subject: &str) -> String {
    hex::encode(&Sha256::digest(subject)[..8])
}
