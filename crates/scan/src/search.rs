//! One scan: candidates to the rules and the judge, and their verdicts to findings.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use atodds_core::{
    records::{Check, Evidence},
    rules,
    verdict::Verdict,
};
use atodds_engine::detect::{Detector, Plan, SkippedCheck, add_skipped};

use crate::{
    Document, Finding, Mood, Side,
    candidates::{self, Candidate},
    duplication, mirrors, precedence,
    rulebook::{Place, Rulebook},
};

/// The judge takes nearly all the time, so what it reads grows only with the directives. This is
/// about one pair of long sentences.
const BYTES_PER_DIRECTIVE: usize = 250;
/// A smaller set gets the time of this many.
const DIRECTIVES_AT_LEAST: usize = 300;

#[derive(Debug, Default)]
pub struct Scanned {
    pub findings: Vec<Finding>,
    /// Conflicts that the judge doubts, the likeliest first.
    pub suspects: Vec<Finding>,
    pub skipped_checks: Vec<SkippedCheck>,
}

/// `effort` multiplies the number of pairs that the judge reads.
pub fn scan(documents: &[Document], detector: &Detector, effort: usize) -> Scanned {
    let book = Rulebook::new(documents, detector);
    let (candidates, plans): (Vec<_>, Vec<_>) = book.comparisons(effort).into_iter().unzip();
    let (mut scanned, mut paraphrases) = (Scanned::default(), Vec::new());
    for rule in &book.rules {
        add_skipped(&mut scanned.skipped_checks, rule.subject.skipped.iter().cloned());
    }
    for (Candidate { rules, places, .. }, compared) in
        candidates.into_iter().zip(detector.carry_out(&plans))
    {
        let mut evidence = compared.comparison.evidence.iter();
        let is_unread = !compared.skipped_checks.is_empty()
            && evidence.any(|it| needs_headings_read(places, it));
        add_skipped(&mut scanned.skipped_checks, compared.skipped_checks);
        let list = match compared.comparison.verdict {
            Verdict::Contradiction if is_unread => &mut scanned.suspects,
            Verdict::Contradiction => &mut scanned.findings,
            Verdict::Suspect => &mut scanned.suspects,
            Verdict::Compatible => continue,
            Verdict::Duplicate => {
                paraphrases.push(rules);
                continue;
            }
        };
        let evidence = compared.comparison.evidence.filter(|_| !precedence::is_settled(places));
        list.extend(evidence.map(|evidence| Finding::conflict(places, evidence)));
    }
    scanned.findings.extend(mirrors::drift(&book, &scanned.findings));
    scanned.findings.extend(duplication::findings(&book, &paraphrases));
    scanned.tidy();
    scanned
}

impl Scanned {
    /// Drops later findings with an earlier one's id, and puts the rest in order.
    pub fn tidy(&mut self) {
        let mut seen = HashSet::new();
        self.retain(|finding| seen.insert(finding.id.clone()));
        let place = |it: &Finding| it.sides.first().map(|side| (side.path.clone(), side.line));
        self.findings.sort_by_key(|it| (Reverse(it.impact), place(it)));
        let score = |it: &Finding| it.evidence.as_ref().map_or(0.0, |evidence| evidence.score);
        self.suspects.sort_by(|a, b| score(b).total_cmp(&score(a)));
    }

    /// Drops what the earlier files had too. Which pairs the judge reads depends on all the others,
    /// so a conflict also counts as old if both its lines were there. Returns how many findings went.
    pub fn keep_new_since(&mut self, old: &Self, documents: &[Document]) -> usize {
        let lines =
            documents.iter().flat_map(|file| file.directives.iter().map(move |it| (file, it)));
        let lines: HashMap<_, _> = lines.map(|(file, it)| ((&file.path, &it.text), file)).collect();
        let file_of = |side: &Side| lines.get(&(side.path.as_ref()?, &side.text)).copied();
        self.retain(|finding| {
            let met_before = match (&finding.evidence, &finding.sides[..]) {
                (Some(_), [a, b]) => file_of(a).zip(file_of(b)).is_some_and(|(a, b)| a.can_meet(b)),
                _ => false,
            };
            !met_before && old.findings.iter().chain(&old.suspects).all(|it| it.id != finding.id)
        })
    }

    /// Returns how many findings were dropped.
    pub fn retain(&mut self, mut keep: impl FnMut(&Finding) -> bool) -> usize {
        let before = self.findings.len();
        self.findings.retain(&mut keep);
        self.suspects.retain(keep);
        before - self.findings.len()
    }
}

impl<'a> Rulebook<'a> {
    /// The pairs to compare: all that the rules can decide, and the likeliest for the judge.
    pub fn comparisons(&self, effort: usize) -> Vec<(Candidate<'a>, Plan)> {
        let mut room = self.rules.len().max(DIRECTIVES_AT_LEAST) * BYTES_PER_DIRECTIVE * effort;
        let mut chosen = Vec::new();
        for candidate in candidates::rank(self).into_iter().filter(is_worth_comparing) {
            let plan = self.plan(candidate.rules, candidate.places);
            if plan.is_decided_by_rules() || (plan.needs_judge() && room > 0) {
                room =
                    room.saturating_sub(plan.judged_texts().flatten().map(|text| text.len()).sum());
                chosen.push((candidate, plan));
            }
        }
        chosen
    }
}

fn is_worth_comparing(Candidate { places: [a, b], .. }: &Candidate) -> bool {
    let (x, y) = (a.directive, b.directive);
    let has = |mood| x.mood == mood || y.mood == mood;
    let qualify_each_other = a.file == b.file && x.is_written_with(y);
    (has(Mood::Rule) || !has(Mood::Command))
        && (!qualify_each_other || rules::denies_flatly(&x.text, &y.text))
}

/// Two sections often give one setting two values, for two things. Only the judge can tell.
fn needs_headings_read([a, b]: [Place; 2], evidence: &Evidence) -> bool {
    a.file == b.file
        && a.directive.headings != b.directive.headings
        && matches!(evidence.check, Check::Quantity | Check::Value)
}
