//! Checks what instruction lines say against the checkout, with no model.
//!
//! Each check is a file: [`paths`], [`scripts`], [`targets`], [`package_manager`] and [`versions`].
//! A false alarm costs more than a miss, so each stays silent if any reading of the line holds.

mod checkout;
mod git;
mod history;
mod links;
mod mismatch;
mod package_manager;
mod packages;
mod path_words;
mod paths;
mod pins;
mod scripts;
mod site;
mod target_files;
mod targets;
mod tree;
mod versions;

use std::{collections::HashMap, path::Path};

use atodds_core::text::{Span, sentences};
pub use checkout::Checkout;
pub use git::ignored_among;
pub use mismatch::Mismatch;
use site::Site;
use tree::{folder_of, resolve};

use crate::{
    Directive, Document, Finding, Side,
    mentions::{Line, lines_of},
    place::Place,
};

/// A folder with no git and nothing but prose, in which this many things are missing, is a copy of the
/// instruction files without their project.
const MISSING_IN_A_COPY: usize = 3;
/// An instruction file below one of these folders is written for some other project.
const SAMPLE_FOLDERS: [&str; 10] = [
    "__fixtures__",
    "example",
    "examples",
    "fixture",
    "fixtures",
    "sample",
    "samples",
    "template",
    "templates",
    "testdata",
];

impl Checkout {
    /// Reports each thing that is wrong once, with all the lines that say it. The documents' paths
    /// are relative to the root.
    pub fn findings(&self, documents: &[Document]) -> Vec<Finding> {
        let (mut found, mut indices) = (Vec::<(Mismatch, Vec<Side>)>::new(), HashMap::new());
        for (mismatch, side) in documents.iter().flat_map(|document| self.check(document)) {
            let index = *indices.entry(mismatch.key.clone()).or_insert(found.len());
            match found.get_mut(index) {
                Some((_, sides)) if sides.iter().any(|known| known.place() == side.place()) => {}
                Some((_, sides)) => sides.push(side),
                None => found.push((mismatch, vec![side])),
            }
        }
        if found.len() >= MISSING_IN_A_COPY && self.is_only_prose() {
            return Vec::new();
        }
        let finding = |(mismatch, sides): (Mismatch, _)| mismatch.into_finding(sides);
        found.into_iter().map(finding).collect()
    }

    /// Returns the first thing in a claim's text that the repository contradicts. The text is read
    /// as if it stood in a file at the root.
    pub fn mismatch(&self, text: &str) -> Option<Mismatch> {
        let site = Site {
            checkout: self,
            folder: &self.root,
            neighbours: &[],
        };
        Span::all_of(&sentences(text), text)
            .iter()
            .find_map(|text| {
                let line = Line {
                    text,
                    ..Line::default()
                };
                check_line(site, &line).into_iter().next()
            })
    }

    fn check(&self, document: &Document) -> Vec<(Mismatch, Side)> {
        if !speaks_of_this_project(document) {
            return Vec::new();
        }
        let Some(folder) = resolve(&self.root, folder_of(&document.path)) else {
            return Vec::new();
        };
        let site = Site {
            checkout: self,
            folder: &folder,
            neighbours: &document.directives,
        };
        let side = |directive: &Directive| {
            Side::from(&Place {
                file: 0,
                document,
                directive,
            })
        };
        let mut found = Vec::new();
        for (directive, line) in lines_of(document) {
            let mismatches = check_line(site, &line).into_iter();
            found.extend(mismatches.map(|mismatch| (mismatch, side(directive))));
        }
        for link in links::in_document(document) {
            let mismatch = paths::check_link(site, &link);
            found.extend(mismatch.map(|mismatch| (mismatch, side(&link.directive))));
        }
        found
    }
}

/// Skills, commands and subagents are often written for any project, and a person's own files are
/// for all of theirs.
fn speaks_of_this_project(document: &Document) -> bool {
    let path = &document.path;
    let is_outside = Path::new(path).has_root() || path.starts_with('~');
    let is_sample = path.split('/').any(|part| SAMPLE_FOLDERS.contains(&part));
    let is_standing = document
        .loadings
        .iter()
        .any(|loading| loading.task.is_none());
    is_standing && !is_outside && !is_sample && !document.is_store()
}

fn check_line(site: Site, line: &Line) -> Vec<Mismatch> {
    let mut found = paths::check(site, line);
    found.extend(scripts::check(site, line));
    found.extend(targets::check(site, line));
    found.extend(package_manager::check(site, line));
    found.extend(versions::check(site, line));
    found
}
