//! Where and when a claim applies. Two scopes can meet unless they provably cannot.

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Invalid, limits,
    text::{excerpt, normalise},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scope {
    /// Globs from the project's root. None means everywhere.
    pub paths: Vec<String>,
    pub when: Option<String>,
}

impl Scope {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.when.is_none()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().chain(&self.when).map(String::as_str)
    }

    pub fn validate(&self) -> Result<(), Invalid> {
        limits::check_count("path globs", self.paths.len(), limits::LIST_ITEMS)?;
        self.texts().try_for_each(|text| limits::check_text("scope", text, limits::LINE_CHARS))?;
        self.paths.iter().try_for_each(|glob| matcher(glob).map(drop))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let within = |some: &[String], all: &[String]| some.iter().all(|it| all.contains(it));
        within(&self.paths, &other.paths)
            && within(&other.paths, &self.paths)
            && self.when.as_deref().map(normalise) == other.when.as_deref().map(normalise)
    }

    /// A glob that matches a folder covers everything below it.
    pub fn covers_path(&self, path: &str) -> bool {
        let path = path.replace('\\', "/");
        let path = std::path::Path::new(tidy(&path));
        let covers = |glob: GlobSet| path.ancestors().any(|it| glob.is_match(it));
        let names_its_folder = |glob: &str| {
            tidy(glob).strip_suffix("/**").is_some_and(|folder| matcher(folder).is_ok_and(covers))
        };
        self.paths.is_empty()
            || self
                .paths
                .iter()
                .any(|glob| matcher(glob).is_ok_and(covers) || names_its_folder(glob))
    }

    /// True unless no file can match a glob of each.
    pub fn paths_can_meet(&self, other: &Self) -> bool {
        self.paths.is_empty()
            || other.paths.is_empty()
            || self.paths.iter().any(|one| other.paths.iter().any(|two| globs_can_meet(one, two)))
    }

    /// How many ways the scope narrows its claim.
    pub fn specificity(&self) -> usize {
        usize::from(!self.paths.is_empty()) + usize::from(self.when.is_some())
    }
}

fn tidy(path: &str) -> &str {
    path.trim().trim_start_matches("./").trim_matches('/')
}

/// A set of one, since compiling a lone glob panics where it is too complex.
fn matcher(glob: &str) -> Result<GlobSet, Invalid> {
    let built = GlobBuilder::new(tidy(glob)).literal_separator(true).build();
    built.and_then(|glob| GlobSet::new([glob])).map_err(|error| {
        Invalid(format!("{} is not a valid glob: {}", excerpt(glob), error.kind()))
    })
}

const WILDCARDS: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// False only if the globs part ways in a leading folder, or name different file endings.
fn globs_can_meet(one: &str, two: &str) -> bool {
    let (one, two) = (tidy(one), tidy(two));
    let fixed_depth = |segment: &&str| *segment != "**" && !segment.contains(['{', '}']);
    let mut leading =
        one.split('/').take_while(fixed_depth).zip(two.split('/').take_while(fixed_depth));
    let endings_differ = match (file_endings(one), file_endings(two)) {
        (Some(these), Some(those)) => {
            these.iter().all(|a| those.iter().all(|b| !a.ends_with(b) && !b.ends_with(a)))
        }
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
    let endings = endings.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(endings);
    (!endings.contains(WILDCARDS)).then(|| endings.split(',').map(|it| format!(".{it}")).collect())
}
