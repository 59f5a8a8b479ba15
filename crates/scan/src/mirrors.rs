//! Copies of one set of rules that are kept for different hosts.

use std::collections::{BTreeMap, BTreeSet};

use atodds_core::text::words;

use crate::{
    Document, Finding, Host, Side,
    rulebook::{Place, Rule, Rulebook},
};

pub struct Mirror {
    /// In rising order.
    pub files: [usize; 2],
    /// Whether each is meant to have nothing that the other lacks. A file may also gather many.
    complete: [bool; 2],
}

pub fn find(documents: &[Document], rules: &[Rule]) -> Vec<Mirror> {
    let (mut sizes, mut shared) = (vec![0; documents.len()], BTreeMap::<_, usize>::new());
    for rule in rules {
        let files: BTreeSet<usize> = rule.places.iter().map(|place| place.file).collect();
        for &a in &files {
            sizes[a] += 1;
            files.range(a + 1..).for_each(|&b| *shared.entry([a, b]).or_default() += 1);
        }
    }
    let mirror = |(files, shared): ([usize; 2], usize)| {
        let [a, b] = files.map(|file| documents[file].loading());
        let [size_a, size_b] = files.map(|file| sizes[file]);
        let are_twins = shared * 2 > size_a.max(size_b) && (shared > 1 || size_a == size_b);
        let complete =
            [size_a, size_b].map(|size| are_twins || (shared > 2 && shared * 5 >= size * 4));
        let is_for_another_host = a.convention != b.convention
            && a.base == b.base
            && a.layer == b.layer
            && files.iter().all(|&file| documents[file].is_markdown());
        (is_for_another_host && complete.contains(&true)).then_some(Mirror { files, complete })
    };
    shared.into_iter().filter_map(mirror).collect()
}

/// One finding for each set of lines by which mirrors differ, apart from those in `conflicts`.
pub fn drift(book: &Rulebook, conflicts: &[Finding]) -> Vec<Finding> {
    let is_reported = |place: &Place| {
        conflicts.iter().flat_map(|it| &it.sides).any(|side| side.text == place.directive.text)
    };
    let drift = |mirror: &Mirror| {
        let mut sides = Vec::new();
        for own in (0..2).filter(|&own| mirror.complete[own]) {
            let is_in = |rule: &Rule, file: usize| rule.places.iter().any(|it| it.file == file);
            let lacking = book.rules.iter().filter(|rule| !is_in(rule, mirror.files[1 - own]));
            let places = lacking.flat_map(|rule| &rule.places);
            sides.extend(places.filter(|it| it.file == mirror.files[own]).copied());
        }
        sides.retain(|place| !is_reported(place) && !is_about_a_host(&place.directive.text));
        let firsts = mirror.files.map(|file| {
            book.rules.iter().flat_map(|rule| &rule.places).find(|place| place.file == file)
        });
        let [a, b] = [firsts[0]?, firsts[1]?];
        let differing: Vec<Side> = sides.iter().map(Side::from).collect();
        (!sides.is_empty()).then(|| Finding::drift([a.into(), b.into()], differing))
    };
    book.mirrors.iter().filter_map(drift).collect()
}

/// Such a line is the one thing that a generator changes, or adds.
fn is_about_a_host(text: &str) -> bool {
    words(text).iter().any(|word| {
        let word = word.text.to_lowercase();
        Host::NAMES.iter().chain(&["agents.md", "generated"]).any(|name| word.contains(name))
    })
}
