//! Where and when a claim applies. Two scopes can meet unless they provably cannot.

use std::{fmt, path::Path};

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Error,
    error::Result,
    limits,
    text::{excerpt, normalise, quoted},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scope {
    /// Globs from the project's root. None means everywhere.
    pub paths: Vec<String>,
    pub when: Option<String>,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.paths.as_slice() {
            [] => write!(f, "everywhere")?,
            paths => write!(f, "in {}", quoted(&paths.join(", ")))?,
        }
        self.when
            .iter()
            .try_for_each(|when| write!(f, " when {}", quoted(when)))
    }
}

impl Scope {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.when.is_none()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().chain(&self.when).map(String::as_str)
    }

    pub fn validate(&self) -> Result<()> {
        limits::check_count("path globs", self.paths.len(), limits::LIST_ITEMS)?;
        self.texts()
            .try_for_each(|text| limits::check_text("scope", text, limits::LINE_CHARS))?;
        self.paths
            .iter()
            .try_for_each(|glob| matcher(glob).map(drop))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let within = |some: &[String], all: &[String]| some.iter().all(|it| all.contains(it));
        within(&self.paths, &other.paths)
            && within(&other.paths, &self.paths)
            && self.when.as_deref().map(normalise) == other.when.as_deref().map(normalise)
    }

    /// This scope with the parts that `given` has. A new condition alone must not widen the paths.
    #[must_use]
    pub fn updated_with(&self, given: &Self) -> Self {
        let paths = if given.paths.is_empty() {
            &self.paths
        } else {
            &given.paths
        };
        Self {
            paths: paths.clone(),
            when: given.when.clone().or_else(|| self.when.clone()),
        }
    }

    /// The narrowest scope that covers both.
    #[must_use]
    pub fn joined_with(&self, other: &Self) -> Self {
        let mut paths = Vec::new();
        if !self.paths.is_empty() && !other.paths.is_empty() {
            paths.clone_from(&self.paths);
            paths.extend(
                other
                    .paths
                    .iter()
                    .filter(|glob| !self.paths.contains(glob))
                    .cloned(),
            );
        }
        let when = match (&self.when, &other.when) {
            (Some(one), Some(other)) if normalise(one) == normalise(other) => Some(one.clone()),
            (Some(one), Some(other)) => Some(format!("{one}, or {other}")),
            _ => None,
        };
        Self { paths, when }
    }

    /// Whether the claim applies to this file, or to anything in this folder.
    ///
    /// The store does not know where a checkout is, so any folder of an absolute path may be its root.
    pub fn covers_path(&self, path: &str) -> bool {
        let is_folder = path.ends_with(['/', '\\']);
        let tidied = tidy(&path.replace('\\', "/"));
        let mut readings = vec![tidied.as_str()];
        if is_outside(path) {
            readings.extend(
                tidied
                    .match_indices('/')
                    .map(|(at, _)| tidied.split_at(at + 1).1),
            );
        }
        let covers = |glob: &String| {
            let glob = tidy(glob);
            readings
                .iter()
                .any(|path| matches_path(&glob, path) || reaches_into(&glob, path, is_folder))
        };
        self.paths.is_empty() || self.paths.iter().any(covers)
    }

    /// Whether one of the globs matches this path from the root, or a folder above it.
    pub fn names_path(&self, path: &str) -> bool {
        let path = tidy(path);
        self.paths.iter().any(|glob| matches_path(glob, &path))
    }

    /// True unless no file can match a glob of each.
    pub fn paths_can_meet(&self, other: &Self) -> bool {
        self.paths.is_empty()
            || other.paths.is_empty()
            || self
                .paths
                .iter()
                .any(|one| other.paths.iter().any(|two| globs_can_meet(one, two)))
    }

    /// How many ways the scope narrows its claim.
    pub fn specificity(&self) -> usize {
        usize::from(!self.paths.is_empty()) + usize::from(self.when.is_some())
    }
}

/// Splits a list of globs at its commas. Those inside braces belong to their glob.
pub fn split_globs(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    list.split(is_separator).collect()
}

/// A path or glob with forward slashes and no `.` or `..`. The root itself is `**`.
fn tidy(path: &str) -> String {
    // A backslash before a bracket or a brace escapes it. Any other is a separator from Windows.
    let mut forward = String::new();
    let mut chars = path.trim().chars().peekable();
    while let Some(c) = chars.next() {
        let is_escape = chars.peek().is_some_and(|next| "[]{}".contains(*next));
        forward.push(if c == '\\' && !is_escape { '/' } else { c });
    }
    let mut segments = Vec::new();
    for segment in forward.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    if segments.is_empty() {
        "**".to_owned()
    } else {
        segments.join("/")
    }
}

/// Whether the path starts somewhere other than at the project's root, for all that is known.
pub(crate) fn is_outside(path: &str) -> bool {
    let path = path.trim();
    path.starts_with(['/', '~']) || path.starts_with("..") || path.chars().nth(1) == Some(':')
}

/// A glob that matches a folder covers everything below it.
fn matches_path(glob: &str, path: &str) -> bool {
    matcher(glob).is_ok_and(|glob| {
        Path::new(path)
            .ancestors()
            .any(|above| glob.is_match(above))
    })
}

/// Whether the glob can match something inside the path, if that is a folder.
fn reaches_into(glob: &str, path: &str, is_folder: bool) -> bool {
    let mut patterns = glob.split('/');
    for name in path.split('/') {
        match patterns.next() {
            // A name with no ending may be a folder's.
            Some("**") => return is_folder || Path::new(path).extension().is_none(),
            Some(_) if name == "**" => return true,
            Some(pattern) if pattern == name || segments_can_meet(pattern, name) => {}
            _ => return false,
        }
    }
    true
}

/// A set of one, since compiling a lone glob panics where it is too complex.
fn matcher(glob: &str) -> Result<GlobSet> {
    let built = GlobBuilder::new(&tidy(glob))
        .literal_separator(true)
        .build();
    built
        .and_then(|glob| GlobSet::new([glob]))
        .map_err(|error| {
            Error::invalid(format!(
                "{} is not a valid glob: {}",
                excerpt(glob),
                error.kind()
            ))
        })
}

const WILDCARDS: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// False only if the globs part ways in a leading folder, or name different file endings.
fn globs_can_meet(one: &str, two: &str) -> bool {
    if is_outside(one) != is_outside(two) {
        return true;
    }
    let (one, two) = (&tidy(one), &tidy(two));
    let fixed_depth = |segment: &&str| *segment != "**" && !segment.contains(['{', '}']);
    let mut leading = one
        .split('/')
        .take_while(fixed_depth)
        .zip(two.split('/').take_while(fixed_depth));
    let endings_differ = match (file_endings(one), file_endings(two)) {
        (Some(these), Some(those)) => these
            .iter()
            .all(|a| those.iter().all(|b| !a.ends_with(b) && !b.ends_with(a))),
        _ => false,
    };
    leading.all(|(a, b)| segments_can_meet(a, b)) && !endings_differ
}

fn segments_can_meet(one: &str, two: &str) -> bool {
    match (one.contains(WILDCARDS), two.contains(WILDCARDS)) {
        (false, false) => one == two,
        (true, false) => matcher(one).is_ok_and(|glob| glob.is_match(two)),
        (false, true) => segments_can_meet(two, one),
        (true, true) => true,
    }
}

/// `*.rs` and `*.{ts,tsx}` give their endings; anything else may name a folder.
fn file_endings(glob: &str) -> Option<Vec<String>> {
    let (_, endings) = glob.rsplit('/').next()?.rsplit_once("*.")?;
    let endings = endings
        .strip_prefix('{')
        .and_then(|it| it.strip_suffix('}'))
        .unwrap_or(endings);
    (!endings.contains(WILDCARDS)).then(|| endings.split(',').map(|it| format!(".{it}")).collect())
}
