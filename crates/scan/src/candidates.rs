//! Chooses the pairs worth the judge's time. Two sides of a real conflict often share few words,
//! so likeness of meaning counts beside rare words, commands and paths that both name.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use atodds_core::text::{terms, words};
use atodds_engine::detect::cosine;
use rayon::prelude::*;

use crate::{
    Mood,
    markdown::wording,
    rulebook::{Place, Rule, Rulebook},
};

/// Each rule's likeliest partners. The rules see all of these pairs, and the judge the best.
const PARTNERS: usize = 12;
const LEAST_SCORE: f32 = 0.3;
/// A pair that is not among the first of either side is less likely, whatever its likeness.
const LOSS_PER_RANK: f32 = 0.03;
/// Lines of one section are alike because they were written together, and so they seldom clash.
const LOSS_IN_ONE_SECTION: f32 = 0.06;

pub struct Candidate<'a> {
    pub rules: [usize; 2],
    pub places: [Place<'a>; 2],
    pub score: f32,
}

struct Profile {
    vector: Vec<f32>,
    /// Terms and identifiers, weighted by rarity, at unit length.
    weights: Vec<(usize, f32)>,
    is_rule: bool,
    restricts: bool,
}

/// The likeliest first.
pub fn rank<'a>(book: &Rulebook<'a>) -> Vec<Candidate<'a>> {
    let (profiles, postings) = profile(&book.rules);
    let partners = |own: usize| {
        let mut overlap = vec![0.0; profiles.len()];
        for &(term, weight) in &profiles[own].weights {
            postings[term].iter().for_each(|&(other, theirs)| overlap[other] += weight * theirs);
        }
        let score =
            |other: usize| (likeness(&profiles[own], &profiles[other], overlap[other]), other);
        let mut scored: Vec<(f32, usize)> = (0..profiles.len())
            .map(score)
            .filter(|it| it.0 >= LEAST_SCORE && it.1 != own)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let met = scored.into_iter().filter_map(|(score, other)| {
            let rules = [own.min(other), own.max(other)];
            let places @ [a, b] = book.meeting(rules[0], rules[1])?;
            let is_adjacent = a.file == b.file
                && !a.directive.headings.is_empty()
                && a.directive.headings == b.directive.headings;
            Some(Candidate {
                rules,
                places,
                score: score - if is_adjacent { LOSS_IN_ONE_SECTION } else { 0.0 },
            })
        });
        let ranked = met.take(PARTNERS).enumerate();
        ranked
            .map(|(rank, it)| Candidate { score: it.score - LOSS_PER_RANK * rank as f32, ..it })
            .collect::<Vec<_>>()
    };
    let mut all: Vec<Candidate> = (0..profiles.len()).into_par_iter().flat_map(partners).collect();
    all.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.rules.cmp(&b.rules)));
    let mut seen = BTreeSet::new();
    all.retain(|candidate| seen.insert(candidate.rules));
    all
}

fn likeness(a: &Profile, b: &Profile, overlap: f32) -> f32 {
    let meaning = if a.vector.is_empty() { overlap } else { cosine(&a.vector, &b.vector) };
    let mood = match (a.is_rule, b.is_rule) {
        (true, true) => 0.1,
        (false, false) => -0.2,
        _ => 0.0,
    };
    let polarity = if a.restricts == b.restricts { 0.0 } else { 0.08 };
    0.8 * meaning + 0.35 * overlap + mood + polarity
}

/// Also gives, for each term, the rules that have it and its weight in each.
fn profile(rules: &[Rule]) -> (Vec<Profile>, Vec<Vec<(usize, f32)>>) {
    let mut ids = HashMap::new();
    let mut id = |term: String| {
        let next = ids.len();
        *ids.entry(term).or_insert(next)
    };
    let bags: Vec<BTreeMap<usize, f32>> = rules
        .iter()
        .map(|rule| {
            let text = &rule.subject.text;
            let plain = terms(text).into_iter().map(|term| (term, 1.0));
            let named = identifiers(text).into_iter().map(|name| (format!("`{name}"), 1.3));
            plain.chain(named).map(|(term, weight)| (id(term), weight)).collect()
        })
        .collect();
    let mut postings = vec![Vec::new(); ids.len()];
    let mut counts = vec![0_usize; ids.len()];
    bags.iter().flat_map(BTreeMap::keys).for_each(|&term| counts[term] += 1);
    let mut profiles = Vec::new();
    for (at, (rule, bag)) in rules.iter().zip(bags).enumerate() {
        // Rarity does not depend on the number of rules, so that an edit moves few pairs.
        let rarity = |term: usize| (1.0 + 40.0 / counts[term].max(2) as f32).ln();
        let mut weights: Vec<_> = bag.into_iter().map(|(id, it)| (id, it * rarity(id))).collect();
        let length = weights.iter().map(|(_, it)| it * it).sum::<f32>().sqrt();
        for (term, weight) in &mut weights {
            *weight /= length;
            postings[*term].push((at, *weight));
        }
        profiles.push(Profile {
            vector: rule.subject.vectors().into_iter().next().unwrap_or_default(),
            weights,
            is_rule: rule.places[0].directive.mood == Mood::Rule,
            restricts: wording::restricts(&rule.subject.text),
        });
    }
    (profiles, postings)
}

/// Commands by their first two words, and flags, paths and names whole.
fn identifiers(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for word in words(text) {
        let parts: Vec<&str> = word.text.split_whitespace().collect();
        if word.code {
            found.push(parts[..parts.len().min(2)].join(" "));
        }
        let is_name = |part: &&str| part.len() > 3 && part.contains(['/', '_', '.', '-']);
        found.extend(parts.into_iter().filter(is_name).map(str::to_owned));
    }
    found
}
