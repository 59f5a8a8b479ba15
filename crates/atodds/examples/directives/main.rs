//! Training pairs for the judge of instruction files, and a measure of `scan` on known conflicts.
//!
//! docs/scan.md gives the format of the conflicts, and training/README.md the steps of training.

#![expect(clippy::print_stdout, reason = "a report for the developer who runs it")]

mod corpus;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use atodds_core::verdict::Crowd;
use atodds_engine::detect::{Detector, Plan, Setting};
use atodds_models::{Memo, ModelFiles, NoProgress, Profile};
use atodds_scan::{
    Finding, Target, discover,
    rulebook::{Place, Rulebook},
};
use clap::Parser;
use serde::Deserialize;
use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// For each repository.
const NEIGHBOUR_PAIRS: usize = 110;

#[derive(Parser)]
enum Args {
    /// Print each corpus repository's labelled pairs, and the pairs that a scan of it would judge
    Pairs,
    /// Scan the folders that a file of known conflicts names, and count those that are found
    Recall {
        conflicts: PathBuf,
        /// What the folders are relative to
        root: PathBuf,
        #[arg(long, default_value_t = 1)]
        effort: usize,
        /// Only count the conflicts that the judge would be shown
        #[arg(long)]
        candidates: bool,
    },
}

fn main() -> Result<()> {
    let files = ModelFiles::from_env();
    let detector = Detector::new(Profile::English, files.clone(), None, Arc::new(NoProgress));
    detector.embedder().map_err(|missing| missing.reason)?;
    match Args::parse() {
        Args::Pairs => pairs(&detector),
        Args::Recall { conflicts, root, effort, candidates } => {
            let memo = Arc::new(Memo::open(&root.to_string_lossy(), Profile::English, &files));
            recall(&detector.with_memo(&memo), &conflicts, &root, effort, candidates)?;
            memo.save();
            Ok(())
        }
    }
}

/// Neighbours come with what the judge of claims makes of them, to pick the hard ones by.
fn pairs(detector: &Detector) -> Result<()> {
    let judge = detector.judge().map_err(|missing| missing.reason)?;
    for repository in corpus::read_all()? {
        let print = |mark: char, kind: &str, [a, b]: &[String; 2], score: Option<f64>| {
            let name = &repository.name;
            println!(
                "{}",
                json!({ "repository": name, "mark": mark, "kind": kind, "a": a, "b": b, "score": score })
            );
        };
        let book = Rulebook::new(&repository.documents, detector);
        let comparisons = book.comparisons(1);
        let texts = comparisons.iter().filter_map(|it| it.plan.judged_texts().next());
        let texts: Vec<[String; 2]> = texts.take(NEIGHBOUR_PAIRS).collect();
        let opinions = judge.judge(&texts.iter().map(|[a, b]| (&**a, &**b)).collect::<Vec<_>>())?;
        for (pair, opinion) in texts.iter().zip(opinions) {
            print('c', "neighbour", pair, Some(opinion.contradiction));
        }
        let added: Vec<&str> = repository.labels.iter().map(|it| it.added.text.as_str()).collect();
        for (label, added) in repository.labels.iter().zip(detector.subjects(&added)) {
            let is_anchor = |place: &Place| {
                place.file == label.document && place.directive.source == label.anchor.source
            };
            if let Some(rule) = book.rules.iter().find(|rule| rule.places.iter().any(is_anchor)) {
                let setting = Setting::directives(
                    &label.anchor.headings,
                    &label.added.headings,
                    true,
                    Crowd::default(),
                );
                let plan = Plan::new(rule.subject.clone(), Arc::new(added), setting);
                plan.judged_texts()
                    .take(1)
                    .for_each(|it| print(label.mark, &label.kind, &it, None));
            }
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Conflict {
    folder: String,
    a_at: At,
    b_at: At,
}

#[derive(Deserialize)]
struct At {
    path: String,
    line: usize,
}

impl Conflict {
    /// Each side is a path with its first and last line.
    fn is_among(&self, sides: &[(&str, usize, usize)]) -> bool {
        let holds = |at: &At, side: usize| {
            let (path, first, last) = sides[side];
            path == at.path && (first..=last).contains(&at.line)
        };
        let all = || 0..sides.len();
        all().any(|a| all().any(|b| a != b && holds(&self.a_at, a) && holds(&self.b_at, b)))
    }

    fn is(&self, finding: &Finding) -> bool {
        let sides = finding
            .sides
            .iter()
            .filter_map(|it| Some((it.path.as_deref()?, it.line?, it.end_line?)));
        self.is_among(&sides.collect::<Vec<_>>())
    }
}

fn recall(
    detector: &Detector,
    conflicts: &Path,
    root: &Path,
    effort: usize,
    only_candidates: bool,
) -> Result<()> {
    let conflicts = fs::read_to_string(conflicts)?;
    let conflicts = conflicts
        .lines()
        .map(serde_json::from_str)
        .collect::<serde_json::Result<Vec<Conflict>>>()?;
    let mut totals = [0; 3];
    for conflict in &conflicts {
        let documents = discover(&Target::folder(&root.join(&conflict.folder))).documents;
        let book = Rulebook::new(&documents, detector);
        let shown = book.comparisons(effort).iter().position(|listed| {
            let places = listed
                .candidate
                .places
                .map(|it| (&*it.document.path, it.directive.line, it.directive.end_line));
            conflict.is_among(&places)
        });
        let scanned = if only_candidates {
            Default::default()
        } else {
            atodds_scan::scan(&documents, detector, effort)
        };
        let found = scanned.findings.iter().any(|it| conflict.is(it));
        let suspected = found || scanned.suspects.iter().any(|it| conflict.is(it));
        for (total, hit) in totals.iter_mut().zip([shown.is_some(), found, suspected]) {
            *total += usize::from(hit);
        }
        let outcome = if found {
            "found"
        } else if suspected {
            "suspected"
        } else {
            "missed"
        };
        println!(
            "{outcome:9} {}: {} directives, {} findings, {} suspects; candidate {shown:?}",
            conflict.folder,
            book.rules.len(),
            scanned.findings.len(),
            scanned.suspects.len()
        );
    }
    let [shown, found, suspected] = totals;
    println!("of {}: {shown} compared, {found} found, {suspected} with suspects", conflicts.len());
    Ok(())
}
