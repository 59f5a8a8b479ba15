//! One rule in several places, and a critical rule in none that is safe.

use std::collections::BTreeMap;

use atodds_core::{impact, records::Layer, text::terms};

use crate::{
    Finding, Mood, Side,
    rulebook::{Place, Rulebook},
    store,
};

/// Shorter lines, such as "Run the tests", recur for good reasons.
const LEAST_TERMS: usize = 3;

/// `paraphrases` are pairs of rules that say the same.
pub fn findings(book: &Rulebook, paraphrases: &[[usize; 2]]) -> Vec<Finding> {
    let mut leaders: Vec<usize> = (0..book.rules.len()).collect();
    for &[a, b] in paraphrases {
        let (kept, joined) = (leaders[a].min(leaders[b]), leaders[a].max(leaders[b]));
        leaders.iter_mut().filter(|it| **it == joined).for_each(|it| *it = kept);
    }
    let mut groups = BTreeMap::<usize, Vec<Place>>::new();
    for (rule, leader) in book.rules.iter().zip(leaders) {
        groups.entry(leader).or_default().extend(&rule.places);
    }
    let of_group = |places: Vec<Place>| repeated(book, &places).into_iter().chain(weak(&places));
    groups.into_values().flat_map(of_group).collect()
}

fn is_in_file(place: &Place) -> bool {
    place.document.path != store::PATH
}

fn repeated(book: &Rulebook, places: &[Place]) -> Option<Finding> {
    let repeats = |a: &Place, b: &Place| {
        // A procedure repeats itself from step to step, and a skill must stand on its own.
        let is_standing =
            [a, b].iter().all(|it| it.document.loading().task.is_none() && is_in_file(it));
        let is_apart = a.file != b.file || !a.directive.is_written_with(b.directive);
        is_standing && is_apart && book.can_meet(a, b) && !book.are_mirrors(a, b)
    };
    let counts = |it: &&Place| {
        it.directive.mood == Mood::Rule && terms(&it.directive.text).len() >= LEAST_TERMS
    };
    let repeated = places.iter().filter(counts).filter(|a| places.iter().any(|b| repeats(a, b)));
    let sides: Vec<Side> = repeated.map(Side::from).collect();
    (sides.len() > 1).then(|| Finding::duplication(sides))
}

fn weak(places: &[Place]) -> Option<Finding> {
    let is_critical = |place: &&Place| {
        is_in_file(place) && impact::is_critical_rule(&place.directive.text, place.strength())
    };
    let only_in_memory = places.iter().all(|place| place.layer() == Layer::Memory);
    places
        .iter()
        .find(is_critical)
        .filter(|_| only_in_memory)
        .map(|it| Finding::weak_placement(it.into()))
}
