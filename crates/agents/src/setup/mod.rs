//! What `atodds setup` puts in each coding agent's project files, and takes out again.

mod change;
mod json;
mod parts;
mod toml;
mod variables;

use std::{io, path::Path};

use atodds_core::{Error, Result};
use atodds_scan::{
    Host,
    files::{read_plain_utf8, resolve_within},
};
use parts::{Part, parts};

pub use change::{FileChange, apply};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How much of a host's set-up is in the project's files.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Absent,
    Partial,
    Whole,
}

/// Returns `None` if there is no file.
fn read(file: &Path) -> Result<Option<String>> {
    match read_plain_utf8(file) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::invalid(error)),
    }
}

fn refuse_broken_link(file: &Path) -> Result<()> {
    match file
        .ancestors()
        .find(|path| path.is_symlink() && !path.exists())
    {
        Some(link) => Err(Error::invalid(format!(
            "{} is a symbolic link to something that does not exist",
            link.display()
        ))),
        None => Ok(()),
    }
}

fn without(parts: &[Part], text: &str) -> Result<String> {
    parts
        .iter()
        .try_fold(text.to_owned(), |text, part| part.removed_from(&text))
}

fn is_blank(text: &str) -> bool {
    ["", "{}"].contains(&text.split_whitespace().collect::<String>().as_str())
}

fn plan_file(
    root: &Path,
    path: &'static str,
    parts: &[Part],
    program: &str,
    remove: bool,
) -> Result<Option<FileChange>> {
    let file = root.join(path);
    let before = read(&file)?;
    let whole = before.as_deref().unwrap_or_default();
    let original = whole.trim_start_matches(BYTE_ORDER_MARK);
    let text = if remove {
        without(parts, original)?
    } else {
        refuse_broken_link(&file)?;
        if parts::is_strict_json(path) {
            json::require_strict(original)?;
        }
        parts.iter().try_fold(original.to_owned(), |text, part| {
            part.added_to(&text, program)
        })?
    };
    if text == original {
        return Ok(None);
    }
    let byte_order_mark = whole.strip_suffix(original).unwrap_or_default();
    let marked = format!("{byte_order_mark}{text}");
    let after = if is_blank(&text) {
        // Deleting a link would leave our entries in the file that it leads to.
        change::empty_original(root, path).or(file.is_symlink().then_some(marked))
    } else {
        Some(marked)
    };
    let is_first = !parts.iter().any(|part| part.is_in(original));
    let was_empty = is_first && before.is_some() && is_blank(&without(parts, &text)?);
    let original = if was_empty {
        change::Original::Keep
    } else if remove || is_first {
        change::Original::Forget
    } else {
        change::Original::Leave
    };
    Ok(Some(FileChange {
        path,
        before,
        after,
        original,
    }))
}

/// A repository can commit a link, and so choose which of the user's files would be edited.
pub fn refuse_links_outside(root: &Path, host: Host) -> Result<()> {
    for (path, _) in parts(host, "atodds") {
        let file = root.join(path);
        // A broken link is refused in its own words, when the file is planned.
        let real = file.ancestors().find_map(|above| above.canonicalize().ok());
        if let Some(real) = real.filter(|real| resolve_within(root, real).is_none()) {
            return Err(Error::forbidden(format!(
                "{path} leads outside the project, to {}",
                real.display()
            ))
            .hint("nothing was changed; if that is meant, add --follow-outside"));
        }
    }
    Ok(())
}

/// Several hosts read the skill from one file, which stays while any of them is set up.
fn is_used_by_another_host(root: &Path, host: Host, path: &str) -> bool {
    Host::ALL.iter().any(|&other| {
        other != host
            && parts(other, "atodds")
                .iter()
                .any(|(theirs, _)| *theirs == path)
            && extent(root, other) != Extent::Absent
    })
}

/// Returns the files that would change. It fails, with nothing written, if one of them cannot be understood.
pub fn plan(root: &Path, host: Host, program: &str, remove: bool) -> Result<Vec<FileChange>> {
    let mut changes = Vec::new();
    for (path, parts) in parts(host, program) {
        if remove && is_used_by_another_host(root, host, path) {
            continue;
        }
        changes.extend(
            plan_file(root, path, &parts, program, remove).map_err(|error| {
                error
                    .at(path)
                    .hint("mend the file, and run this again; nothing was changed")
            })?,
        );
    }
    Ok(changes)
}

pub fn extent(root: &Path, host: Host) -> Extent {
    let mut present = Vec::new();
    for (path, parts) in parts(host, "atodds") {
        let text = read_plain_utf8(&root.join(path)).unwrap_or_default();
        present.extend(
            parts
                .iter()
                // Hooks and tools work without these.
                .filter(|part| !matches!(part, Part::ReviewSkill | Part::Allowed(..)))
                .map(|part| part.is_in(text.trim_start_matches(BYTE_ORDER_MARK))),
        );
    }
    if !present.contains(&true) {
        Extent::Absent
    } else if present.contains(&false) {
        Extent::Partial
    } else {
        Extent::Whole
    }
}
