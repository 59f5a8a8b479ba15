//! The folders and files that a scan is asked to look at.

use std::path::{Path, PathBuf};

use atodds_core::{Error, Result};

use crate::{
    files::without_dots,
    loading::is_host_folder,
    user_folders::{UserFolders, home_from_env},
};

pub const LEADS_OUTSIDE: &str = "it leads outside the scanned folder; --follow-outside reads it";

/// What to look at. Every path is absolute.
#[derive(Debug, Clone)]
pub struct Target {
    pub root: PathBuf,
    /// The named files and folders that are in the root.
    pub paths: Vec<PathBuf>,
    /// The named files, and hosts' folders, that are not the project's. They govern all of it.
    pub outside: Vec<PathBuf>,
    /// Where to find the person's own files and auto memory, if those are to be scanned too.
    pub user: Option<UserFolders>,
    pub follow_outside: bool,
    pub reach: Reach,
}

impl Target {
    pub fn folder(root: &Path) -> Self {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self {
            paths: vec![root.clone()],
            root,
            outside: Vec::new(),
            user: None,
            follow_outside: false,
            reach: Reach::Everything,
        }
    }

    /// The root is the one folder given, or else `here` or the nearest folder that holds all of the
    /// project's paths.
    pub fn of(paths: &[PathBuf], here: &Path) -> Result<Self> {
        let mut target = Self::folder(here);
        if paths.is_empty() {
            return Ok(target);
        }
        target.paths = paths
            .iter()
            .map(|path| locate(path, here))
            .collect::<Result<_>>()?;
        if paths.len() > 1 {
            target.set_outside_apart();
        }
        let Some(first) = target.paths.first() else {
            return Ok(target);
        };
        let holds_all = |folder: &Path| target.paths.iter().all(|path| path.starts_with(folder));
        if (target.paths.len() == 1 && first.is_dir()) || !holds_all(&target.root) {
            let common = first
                .ancestors()
                .find(|folder| folder.is_dir() && holds_all(folder));
            target.root = common.unwrap_or(first).to_owned();
        }
        Ok(target)
    }

    /// Names this choice of files, for whatever is cached about it.
    pub fn name(&self) -> String {
        format!(
            "{:?} {:?} {}",
            self.paths,
            self.outside,
            self.user.is_some()
        )
    }

    /// Under one root, a person's own file and the project would be siblings, which never meet.
    fn set_outside_apart(&mut self) {
        let project = self.project().to_owned();
        let home_within =
            home_from_env().filter(|home| home.starts_with(&project) && *home != project);
        let is_user_level = |path: &Path| {
            let in_home = home_within
                .as_ref()
                .and_then(|home| path.strip_prefix(home).ok());
            in_home.is_some_and(|rest| is_in_host_folder(rest.iter().next().unwrap_or_default()))
        };
        let belongs = |path: &PathBuf| {
            if path.starts_with(&project) {
                !is_user_level(path)
            } else {
                // Any other folder is a project of its own, which governs only itself.
                path.is_dir() && !is_in_host_folder(path)
            }
        };
        (self.paths, self.outside) = self.paths.drain(..).partition(belongs);
    }

    /// Returns the repository of the working folder or, if no path is in that, of the first path.
    fn project(&self) -> &Path {
        let own = repository_of(&self.root);
        if self.paths.iter().any(|path| path.starts_with(own)) {
            return own;
        }
        let ordinary = self.paths.iter().find(|path| !is_in_host_folder(path));
        match ordinary.or(self.paths.first()) {
            Some(path) if path.is_dir() => repository_of(path),
            Some(path) => repository_of(path.parent().unwrap_or(path)),
            None => own,
        }
    }

    pub(crate) fn home(&self) -> Option<PathBuf> {
        match &self.user {
            Some(user) => Some(user.home.clone()),
            None => home_from_env(),
        }
    }

    /// Resolves a path that a file in `folder` gives. It does not touch the disk, so that nothing
    /// outside is even looked for.
    pub(crate) fn resolve(&self, folder: &Path, name: &str) -> PathBuf {
        let path = match (name.strip_prefix("~/"), self.home()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => folder.join(name),
        };
        without_dots(&path)
    }

    /// Formats a path as findings and warnings give it.
    pub(crate) fn shown(&self, path: &Path) -> String {
        if !path.starts_with(&self.root) {
            return self.shown_outside(path);
        }
        let inner = shown(&self.root, path);
        // A folder that is called `~` must not pass for the home.
        if inner.starts_with("~/") {
            format!("./{inner}")
        } else {
            inner
        }
    }

    /// Formats the path of a file that is not the project's: from `~/`, or else absolute.
    pub(crate) fn shown_outside(&self, path: &Path) -> String {
        match self.home() {
            Some(home) if path.starts_with(&home) => format!("~/{}", shown(&home, path)),
            _ => shown(Path::new(""), path),
        }
    }
}

/// Whether the path of a document or a side names a file that is not the project's.
pub fn is_outside(path: &str) -> bool {
    path.starts_with("~/") || Path::new(path).is_absolute()
}

/// Returns the top of the git checkout that holds the folder, or else the folder itself.
pub fn repository_of(folder: &Path) -> &Path {
    folder
        .ancestors()
        .find(|above| above.join(".git").exists())
        .unwrap_or(folder)
}

fn is_in_host_folder(path: impl AsRef<Path>) -> bool {
    path.as_ref()
        .iter()
        .any(|part| is_host_folder(&part.to_string_lossy()))
}

/// A file keeps its own name even if it is a link, since hosts go by the name.
fn locate(path: &Path, here: &Path) -> Result<PathBuf> {
    let whole = here.join(path);
    let located =
        whole
            .canonicalize()
            .and_then(|real| match whole.parent().zip(whole.file_name()) {
                Some((folder, name)) if !real.is_dir() => Ok(folder.canonicalize()?.join(name)),
                _ => Ok(real),
            });
    located.map_err(|error| Error::invalid(error).at(format!("{} cannot be read", path.display())))
}

/// Formats a path for display: relative to the root if it is inside, and with forward slashes.
pub fn shown(root: &Path, path: &Path) -> String {
    let path = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    Everything,
    /// The top folder and its hosts' rules, which is all that loads at the start of a session.
    Top,
}
