//! Reads the files of a repository, which may hold a link to a device or a pipe that never ends.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use atodds_core::limits::FILE_BYTES;

pub fn read_plain(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > FILE_BYTES as u64 {
        return Err(io::Error::other(format!(
            "it is over the limit of {} MiB",
            FILE_BYTES >> 20
        )));
    }
    fs::read(path)
}

pub fn read_plain_utf8(path: &Path) -> io::Result<String> {
    String::from_utf8(read_plain(path)?)
        .map_err(|_| io::Error::other("it is not UTF-8; save it in that encoding"))
}

/// Resolves the links in a path that a repository chose. The path need not exist yet. Returns
/// `None` if it leads outside the folder or among git's own files, or if a link on the way is
/// broken.
pub fn resolve_within(folder: &Path, path: &Path) -> Option<PathBuf> {
    let existing = path
        .ancestors()
        .find(|above| above.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(path.strip_prefix(existing).ok()?);
    let is_ordinary =
        |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    let is_inside = real
        .strip_prefix(folder.canonicalize().ok()?)
        .ok()?
        .components()
        .all(is_ordinary);
    is_inside.then_some(real)
}

/// Applies each `..` in a path, without touching the disk.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    clean
}
