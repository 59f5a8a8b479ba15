//! Keeps files and store in step: what is imported, and what is compared.

use std::collections::HashSet;

use atodds_core::{
    limits,
    records::{
        Check, Claim, ClaimId, Draft, Evidence, ImportedFile, Kind, Layer, Origin, Outcome, Row,
        TensionId,
    },
    scope::Scope,
    text::quoted,
};
use atodds_detect::{recommendation::Recommendation, repeats::Lines, scope};

use crate::{
    Directive, Document, Finding, Mood, Scanned, Side, digest::digest, finding::identify,
    place::Place,
};

/// Turns a document's directives, apart from commands, into rows to import.
pub fn importable(document: &Document, by_person: bool) -> ImportedFile {
    let lines: Vec<&str> = document.text.split('\n').collect();
    let starts: Vec<usize> = lines
        .iter()
        .scan(0, |at, line| {
            Some(std::mem::replace(at, *at + line.len() + 1))
        })
        .collect();
    let loading = document.loading();
    let row = |directive: &Directive| {
        let place = Place {
            file: 0,
            document,
            directive,
        };
        let Directive {
            line,
            end_line,
            source,
            ..
        } = directive;
        let start = starts.get(line - 1)?;
        let origin = Origin {
            path: document.path.clone(),
            line: *line,
            end_line: *end_line,
            digest: digest(&lines.get(line - 1..*end_line)?.join("\n")),
            bytes: [source.start - start, source.end - start],
            has_lead_in: directive.has_lead_in,
            headings: directive.headings.clone(),
            block: directive.block,
            parent: directive.parent,
            task: loading.task.clone(),
            removed: false,
            replaced_by: None,
            followed: false,
        };
        Some(Row {
            place: place.name(),
            draft: draft_of(place, origin, by_person),
        })
    };
    let standing = document
        .directives
        .iter()
        .filter(|directive| directive.mood != Mood::Command);
    ImportedFile {
        path: document.path.clone(),
        rows: standing.filter_map(row).collect(),
    }
}

/// Returns a conflict's two lines as rows to import. A side that an import would not take, such as
/// a command, becomes a claim with no origin.
pub fn rows_of(finding: &Finding, documents: &[Document]) -> Option<[Row; 2]> {
    let row_of = |side: &Side| {
        let document = documents
            .iter()
            .find(|file| Some(&file.path) == side.path.as_ref())?;
        let mut rows = importable(document, false).rows.into_iter();
        let imported = rows.find(|row| row.draft.text == side.text);
        Some(imported.unwrap_or_else(|| Row {
            place: side.place(),
            draft: Draft::new(&side.text),
        }))
    };
    let [a, b] = finding.rivals()?;
    Some([row_of(a)?, row_of(b)?])
}

/// Only a person can put claims in the `core` layer, so an agent's import leaves them in `memory`.
fn draft_of(place: Place, origin: Origin, by_person: bool) -> Draft {
    let task = &place.document.loading().task;
    let mut scope = Scope {
        when: task.as_ref().map(|task| format!("using {task}")),
        ..place.scope()
    };
    // Dropping some of the globs would hide the rule from the files that they cover.
    if scope.paths.len() > limits::LIST_ITEMS {
        scope.paths.clear();
    }
    if scope.validate().is_err() {
        scope = Scope::default();
    }
    let kind = if place.directive.mood == Mood::Rule {
        Kind::Constraint
    } else {
        Kind::Fact
    };
    let layer = if by_person && task.is_none() {
        place.layer()
    } else {
        Layer::Memory
    };
    Draft {
        kind: Some(kind),
        layer: Some(layer),
        strength: Some(place.strength()),
        scope,
        origin: Some(origin),
        ..Draft::new(&place.directive.text)
    }
}

fn directive_of(claim: &Claim) -> Directive {
    Directive {
        key: Some(claim.id.to_string()),
        layer: Some(claim.layer),
        strength: Some(claim.strength),
        scope: claim.scope.clone(),
        ..Directive::new(&claim.text, Mood::Rule, claim.id.0 as usize)
    }
}

/// What people have confirmed and ruled in a store.
pub struct Settled {
    /// The confirmed claims that are served.
    pub confirmed: Vec<Claim>,
    pub rulings: Vec<Ruled>,
    /// Losers whose words a person has since confirmed again.
    pub restored: Vec<ClaimId>,
}

/// A tension that a person has ruled on.
pub struct Ruled {
    pub tension: TensionId,
    pub sides: [Claim; 2],
    pub outcome: Outcome,
    pub reason: String,
    /// The winner or the merged claim.
    pub upheld: Option<Claim>,
}

/// Wraps the confirmed claims as one more document to scan.
pub fn document(settled: &Settled) -> Document {
    Document::of_store(settled.confirmed.iter().map(directive_of).collect())
}

/// Adds the lines that still say what a ruling rejected, and drops the pairs that one let stand.
pub fn apply_rulings(scanned: &mut Scanned, settled: &Settled, documents: &[Document]) {
    let mut places = Vec::new();
    for (file, document) in documents
        .iter()
        .enumerate()
        .filter(|(_, document)| !document.is_store())
    {
        places.extend(document.directives.iter().map(|directive| Place {
            file,
            document,
            directive,
        }));
    }
    let lines = Lines::new(places.iter().map(|place| place.directive.text.as_str()));
    let (mut relapses, mut let_stand) = (Vec::new(), HashSet::new());
    for ruled in &settled.rulings {
        if ruled.outcome.ends() == [false, false] {
            let_stand.insert(identify(
                "conflict",
                ruled.sides.iter().map(|side| side.text.as_str()),
            ));
        }
        for (side, has_lost) in ruled.sides.iter().zip(ruled.outcome.ends()) {
            if !has_lost || settled.restored.contains(&side.id) {
                continue;
            }
            for place in lines
                .repeating(&side.text)
                .into_iter()
                .map(|index| places[index])
            {
                if scope::can_meet(&place.scope(), &side.scope) {
                    relapses.push(relapse(place, side, ruled));
                }
            }
        }
    }
    scanned.retain(|finding| !let_stand.contains(&finding.id));
    scanned.findings.splice(0..0, relapses);
    scanned.tidy();
}

/// Reports a line that still says what a ruling rejected.
///
/// ```text
/// The ruling:  "Deploy from tags." wins over "Deploy from the main branch."
/// AGENTS.md:   Deploy from the main branch.
/// ```
fn relapse(line: Place, loser: &Claim, ruled: &Ruled) -> Finding {
    let store = Document::of_store(Vec::new());
    let upheld = directive_of(ruled.upheld.as_ref().unwrap_or(loser));
    let upheld = Place {
        file: usize::MAX,
        document: &store,
        directive: &upheld,
    };
    let description = format!(
        "{} rejected this line: {}.",
        ruled.tension,
        quoted(&ruled.reason)
    );
    Finding {
        why: description.clone(),
        description,
        actionable_question: "Does the ruling still stand?".into(),
        recommendation: Recommendation {
            outcome: Some(Outcome::BWins),
            reason: format!(
                "`atodds resolve {} --apply` edits an imported file",
                ruled.tension
            ),
        },
        ..Finding::conflict([line, upheld], Evidence::certain(Check::Relapse))
    }
}
