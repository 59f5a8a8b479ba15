//! Finds a model's files, and trusts none that it has not verified.

use std::{
    env, fs,
    path::{Path, PathBuf},
    time::{Duration, UNIX_EPOCH},
};

use serde::Serialize;
use sha2::{Digest, Sha256};
use strum::Display;

use crate::{
    Error, Model, Result,
    catalog::PinnedFile,
    download::{self, Hub},
    progress::Progress,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FileState {
    Ready,
    Missing,
    Damaged,
}

#[derive(Debug, Clone, Copy)]
pub enum Verify {
    /// Checks only the size, which is enough for a report but not for loading a model.
    Size,
    /// Checks the checksum, unless that was done since the file last changed.
    Once,
    /// Checks the checksum every time.
    Afresh,
}

/// Where models are kept and where they come from.
#[derive(Debug, Clone)]
pub struct ModelFiles {
    /// A folder of the user's own, with a subfolder for each model. It is never written to.
    pub folder: Option<PathBuf>,
    pub hub_cache: PathBuf,
    /// Holds what atodds derives: the merged judge, and marks of finished verifications.
    pub own_cache: PathBuf,
    pub hub: Hub,
    pub offline: bool,
}

/// No shell has expanded a `~` or a `$VARIABLE` in a path that comes from a settings file.
fn expanded(path: PathBuf) -> PathBuf {
    let part = |part: &std::ffi::OsStr| match part.to_str() {
        Some("~") => env::home_dir().map(Into::into),
        Some(name) => env::var_os(name.strip_prefix('$')?.trim_matches(['{', '}'])),
        None => None,
    };
    path.iter()
        .map(|name| part(name).unwrap_or_else(|| name.to_owned()))
        .collect()
}

impl ModelFiles {
    /// Follows the Hugging Face libraries' variables and defaults.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(|value| expanded(value.into()))
        };
        let is_on = |name| {
            text(name).is_some_and(|value| {
                ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str())
            })
        };
        let cache = path("XDG_CACHE_HOME")
            .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        let hub_home = path("HF_HOME").unwrap_or_else(|| cache.join("huggingface"));
        // The token of `hf auth login` is for the hub itself, and goes to no mirror.
        let saved_token = || {
            let saved = fs::read_to_string(hub_home.join("token")).ok()?;
            Some(saved.trim().to_owned())
                .filter(|token| !token.is_empty() && text("HF_ENDPOINT").is_none())
        };
        Self {
            folder: path("ATODDS_MODEL_DIR"),
            hub_cache: path("HF_HUB_CACHE")
                .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
                .unwrap_or_else(|| hub_home.join("hub")),
            own_cache: path("ATODDS_CACHE").unwrap_or_else(|| cache.join("atodds")),
            hub: Hub {
                endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
                token: text("HF_TOKEN").or_else(saved_token),
                timeout: Duration::from_secs(
                    text("HF_HUB_DOWNLOAD_TIMEOUT")
                        .and_then(|seconds| seconds.parse::<u16>().ok())
                        .unwrap_or(30)
                        .into(),
                ),
            },
            offline: is_on("ATODDS_OFFLINE")
                || is_on("HF_HUB_OFFLINE")
                || is_on("TRANSFORMERS_OFFLINE"),
        }
    }

    pub fn directory(&self, model: &Model) -> PathBuf {
        match &self.folder {
            Some(folder) => folder.join(model.repo.rsplit('/').next().unwrap_or(model.repo)),
            None => {
                let repo = format!("models--{}", model.repo.replace('/', "--"));
                self.hub_cache
                    .join(repo)
                    .join("snapshots")
                    .join(model.revision)
            }
        }
    }

    /// Reports the worst state of the model's files, and downloads nothing.
    pub fn state(&self, model: &Model, verify: Verify) -> FileState {
        let state = |file: &PinnedFile| {
            self.file_state(&self.directory(model).join(file.name), file, verify)
        };
        state(&model.tokenizer).max(state(&model.weights))
    }

    /// Downloads what is missing, and loads nothing.
    pub fn fetch(&self, model: &'static Model, progress: &dyn Progress) -> Result<()> {
        [&model.tokenizer, &model.weights]
            .into_iter()
            .try_for_each(|file| self.obtain(model, file, progress).map(drop))
    }

    /// The verified file, downloaded first if it is missing or damaged.
    pub(crate) fn obtain(
        &self,
        model: &Model,
        file: &'static PinnedFile,
        progress: &dyn Progress,
    ) -> Result<PathBuf> {
        let path = self.directory(model).join(file.name);
        let missing = |why| {
            Err(Error::Missing {
                repo: model.repo,
                why,
            })
        };
        match self.file_state(&path, file, Verify::Once) {
            FileState::Ready => Ok(path),
            FileState::Damaged if self.offline || self.folder.is_some() => {
                Err(Error::Damaged { path })
            }
            _ if self.folder.is_some() => missing(format!("{} does not exist", path.display())),
            _ if self.offline => missing("downloads are switched off".into()),
            _ => {
                let _lock = download::lock(&path)?;
                // Another process may have finished it while this one waited.
                if self.file_state(&path, file, Verify::Once) != FileState::Ready {
                    download::fetch(&self.hub, model, file, &path, progress)?;
                    self.mark_verified(&path);
                }
                Ok(path)
            }
        }
    }

    fn file_state(&self, path: &Path, file: &PinnedFile, verify: Verify) -> FileState {
        let Ok(metadata) = fs::metadata(path) else {
            return FileState::Missing;
        };
        let trusted = match verify {
            Verify::Size => true,
            Verify::Once => self.is_marked_verified(path),
            Verify::Afresh => false,
        };
        if metadata.len() == file.bytes && trusted {
            FileState::Ready
        } else if metadata.len() == file.bytes
            && download::hash_file(path).is_ok_and(|hash| hash == file.sha256)
        {
            self.mark_verified(path);
            FileState::Ready
        } else {
            let _ = self.mark(path).map(fs::remove_file);
            FileState::Damaged
        }
    }

    /// Returns the path of the mark that says a file was verified. It is named after the file's
    /// path, size and time, so that any change to the file loses it.
    fn mark(&self, path: &Path) -> Option<PathBuf> {
        let metadata = fs::metadata(path).ok()?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        let identity = format!(
            "{} {} {}",
            path.display(),
            metadata.len(),
            modified.as_nanos()
        );
        Some(
            self.own_cache
                .join("verified")
                .join(hex::encode(Sha256::digest(identity))),
        )
    }

    pub(crate) fn is_marked_verified(&self, path: &Path) -> bool {
        self.mark(path).is_some_and(|mark| mark.exists())
    }

    /// Records that a file was verified. If that fails, the next process only has to verify again.
    pub(crate) fn mark_verified(&self, path: &Path) {
        let _ = fs::create_dir_all(self.own_cache.join("verified"));
        let _ = self.mark(path).map(fs::File::create);
    }
}
