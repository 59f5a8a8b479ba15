//! Runs one scan: sends candidate pairs to the rules and the judge, and turns their verdicts into
//! findings.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use atodds_core::records::{Check, Evidence};
use atodds_detect::{Comparison, Detector, SAYS_THE_SAME, SkippedCheck, Verdict, add_skipped};

use crate::{
    Document, Finding, Side, candidates::Candidate, declared_tool, drift, duplication,
    place::Place, precedence, rulebook::Rulebook,
};

#[derive(Debug, Default)]
pub struct Scanned {
    pub findings: Vec<Finding>,
    /// Conflicts that the judge doubts, the likeliest first.
    pub suspects: Vec<Finding>,
    pub skipped_checks: Vec<SkippedCheck>,
}

/// Finds the conflicts, drifted mirrors, repeats and weakly placed rules in the documents. `effort`
/// multiplies the number of pairs that the judge reads.
pub fn scan(documents: &[Document], detector: &Detector, effort: usize) -> Scanned {
    let book = Rulebook::new(documents, detector);
    let chosen = book.shortlist(effort).into_iter();
    let (pairs, plans): (Vec<_>, Vec<_>) =
        chosen.map(|listed| (listed.candidate, listed.plan)).unzip();
    let (mut scanned, mut paraphrases) = (Scanned::default(), duplication::restatements(&book));
    for rule in &book.rules {
        add_skipped(
            &mut scanned.skipped_checks,
            rule.subject.skipped.iter().cloned(),
        );
    }
    for (Candidate { rules, places, .. }, compared) in
        pairs.into_iter().zip(detector.carry_out(&plans))
    {
        let Comparison {
            verdict,
            evidence,
            sameness,
            ..
        } = compared.comparison;
        let needed_the_judge = !compared.skipped_checks.is_empty()
            && evidence
                .as_ref()
                .is_some_and(|evidence| needs_headings_read(places, evidence));
        add_skipped(&mut scanned.skipped_checks, compared.skipped_checks);
        match verdict {
            Verdict::Contradiction if !needed_the_judge => {
                add_conflict(&mut scanned.findings, places, evidence)
            }
            Verdict::Contradiction | Verdict::Suspect => {
                add_conflict(&mut scanned.suspects, places, evidence)
            }
            // Nothing is merged here, so one copy may say a little more than the other.
            _ if sameness >= SAYS_THE_SAME => paraphrases.push(rules),
            Verdict::Duplicate => paraphrases.push(rules),
            Verdict::Compatible => {}
        }
    }
    scanned
        .findings
        .extend(declared_tool::findings(documents, &book));
    scanned
        .findings
        .extend(drift::findings(&book, &scanned.findings));
    scanned
        .findings
        .extend(duplication::findings(&book, &paraphrases));
    scanned.tidy();
    scanned
}

/// Reports a conflict, unless a line has declared which side wins.
///
/// ```text
/// AGENTS.md:  Always pin dependency versions.
/// CLAUDE.md:  Never pin dependency versions.
/// ```
fn add_conflict(list: &mut Vec<Finding>, places: [Place; 2], evidence: Option<Evidence>) {
    if let Some(evidence) = evidence
        && !precedence::is_settled(places)
    {
        list.push(Finding::conflict(places, evidence));
    }
}

impl Scanned {
    /// Drops later findings with an earlier one's id, and puts the rest in order.
    pub fn tidy(&mut self) {
        let mut seen = HashSet::new();
        self.retain(|finding| seen.insert(finding.id.clone()));
        let place = |finding: &Finding| {
            finding
                .sides
                .first()
                .map(|side| (side.path.clone(), side.line))
        };
        self.findings
            .sort_by_key(|finding| (Reverse(finding.impact), place(finding)));
        let score = |finding: &Finding| {
            finding
                .evidence
                .as_ref()
                .map_or(0.0, |evidence| evidence.score)
        };
        self.suspects.sort_by(|a, b| score(b).total_cmp(&score(a)));
    }

    /// Drops what the earlier files had too. Which pairs the judge reads depends on all the others,
    /// so a conflict also counts as old if both its lines were there. Returns how many findings went.
    pub fn keep_new_since(&mut self, old: &Self, documents: &[Document]) -> usize {
        let lines = documents.iter().flat_map(|file| {
            file.directives
                .iter()
                .map(move |directive| (file, directive))
        });
        let lines: HashMap<_, _> = lines
            .map(|(file, directive)| ((&file.path, &directive.text), file))
            .collect();
        let file_of = |side: &Side| lines.get(&(side.path.as_ref()?, &side.text)).copied();
        self.retain(|finding| {
            let met_before = match (&finding.evidence, finding.rivals()) {
                (Some(_), Some([a, b])) => file_of(a)
                    .zip(file_of(b))
                    .is_some_and(|(a, b)| a.can_meet(b)),
                _ => false,
            };
            let mut earlier = old.findings.iter().chain(&old.suspects);
            !met_before && earlier.all(|known| known.id != finding.id)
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

/// Two sections often give one setting two values, for two things. Only the judge can tell.
fn needs_headings_read([a, b]: [Place; 2], evidence: &Evidence) -> bool {
    a.file == b.file
        && a.directive.headings != b.directive.headings
        && matches!(evidence.check, Check::Quantity | Check::Value)
}
