//! Every distinct directive once, with all the places where it stands.

use std::{collections::HashMap, sync::Arc};

use atodds_core::text::TermSet;
use atodds_detect::{
    Crowd, Detector, Framing, Plan, Subject,
    rules::{
        breach::Stance,
        clauses::{self, Clause},
        exact_wording,
    },
    scope,
};
use rayon::prelude::*;

use crate::{
    Document, Loading,
    mirrors::{self, Mirror},
    place::Place,
};

const TEXTS_PER_STEP: usize = 64;
/// More rules give more chances for a false alarm. In setting the bar, this many rules count as
/// much as one neighbour of a claim written to the store.
const RULES_PER_NEIGHBOUR: usize = 8;

pub struct RulebookEntry<'a> {
    pub subject: Arc<Subject>,
    /// There is always at least one place.
    pub places: Vec<Place<'a>>,
    pub(crate) clauses: Vec<Clause>,
    terms: TermSet,
    stance: Stance,
}

pub struct Rulebook<'a> {
    pub rules: Vec<RulebookEntry<'a>>,
    pub mirrors: Vec<Mirror>,
    /// Whether two documents can be in one context, by their indices.
    files_meet: Vec<Vec<bool>>,
}

impl<'a> Rulebook<'a> {
    pub fn new(documents: &'a [Document], detector: &Detector) -> Self {
        let groups = group_by_wording(documents);
        let texts: Vec<&str> = groups
            .iter()
            .map(|places| places[0].directive.text.as_str())
            .collect();
        let mut subjects = Vec::new();
        for batch in texts.chunks(TEXTS_PER_STEP) {
            subjects.extend(detector.subjects(batch).into_iter().map(Arc::new));
            detector
                .progress
                .working("Reading directives", subjects.len(), texts.len());
        }
        let mirrors = mirrors::find(documents, &groups);
        let rule = |(subject, places): (Arc<Subject>, Vec<Place<'a>>)| {
            let clauses = clauses::split(&subject.text);
            let stance = Stance::of(&clauses, places[0].directive.mood);
            RulebookEntry {
                terms: TermSet::of(&subject.text),
                subject,
                places,
                clauses,
                stance,
            }
        };
        let rules: Vec<RulebookEntry> = subjects.into_par_iter().zip(groups).map(rule).collect();

        let files_meet = meeting_table(documents, &mirrors);
        Self {
            rules,
            mirrors,
            files_meet,
        }
    }

    pub fn can_meet(&self, a: &Place, b: &Place) -> bool {
        let is_unscoped = a.directive.scope.is_empty() && b.directive.scope.is_empty();
        let speaks_of = |own: &Place, other: &Place| {
            own.directive
                .named_paths()
                .any(|path| self.reaches(own, other, path))
        };
        (self.files_meet[a.file][b.file]
            && (is_unscoped || scope::can_meet(&a.scope(), &b.scope())))
            || (is_unscoped && (speaks_of(a, b) || speaks_of(b, a)))
    }

    /// A rule for batch paths that names another path governs work on that one too.
    fn reaches(&self, own: &Place, other: &Place, path: &str) -> bool {
        let (mine, theirs) = (own.document.loading(), other.document.loading());
        let widened = Loading {
            globs: Vec::new(),
            ..mine.clone()
        };
        !mine.globs.is_empty() && widened.can_meet(theirs) && theirs.scope().covers_path(path)
    }

    pub fn are_mirrors(&self, a: &Place, b: &Place) -> bool {
        self.mirrors
            .iter()
            .any(|mirror| mirror.files == [a.file.min(b.file), a.file.max(b.file)])
    }

    /// Returns the closest places at which two rules can meet, which are in one file if they share
    /// one.
    pub fn meeting(&self, a: usize, b: usize) -> Option<[Place<'a>; 2]> {
        let (these, those) = (&self.rules[a].places, &self.rules[b].places);
        let pairs = these
            .iter()
            .flat_map(|a| those.iter().map(move |b| [*a, *b]));
        let distance = |[a, b]: &[Place; 2]| {
            if a.file == b.file {
                a.directive.line.abs_diff(b.directive.line)
            } else {
                usize::MAX
            }
        };
        pairs
            .filter(|[a, b]| self.can_meet(a, b))
            .min_by_key(distance)
    }

    /// Whether one of the two orders what the other bans, going by their words.
    pub fn is_breach(&self, rules: [usize; 2]) -> bool {
        let [a, b] = rules.map(|at| &self.rules[at].stance);
        a.is_breached_by(b) || b.is_breached_by(a)
    }

    pub fn plan(&self, [a, b]: [usize; 2], places: [Place; 2]) -> Plan {
        let (older, newer) = (self.rules[a].subject.clone(), self.rules[b].subject.clone());
        // Lines with no word in common must convince the judge as they would in a large set.
        let share_a_term = self.rules[a].terms.shared(&self.rules[b].terms) > 0;
        let crowd = if self.is_breach([a, b]) {
            // The words have singled this pair out, so it is not one of many.
            Crowd::ALONE
        } else if share_a_term {
            Crowd::of(self.rules.len() / RULES_PER_NEIGHBOUR)
        } else {
            Crowd::FULL
        };
        let [x, y] = places.map(Place::setting);
        Plan::new(older, newer, Framing::directives(&x, &y), crowd)
    }
}

/// Groups the directives that have the same wording, in order of first appearance.
fn group_by_wording(documents: &[Document]) -> Vec<Vec<Place<'_>>> {
    let (mut known, mut groups) = (HashMap::new(), Vec::<Vec<Place>>::new());
    for (file, document) in documents.iter().enumerate() {
        for directive in &document.directives {
            let at = *known
                .entry(exact_wording(&directive.text))
                .or_insert_with(|| {
                    groups.push(Vec::new());
                    groups.len() - 1
                });
            groups[at].push(Place {
                file,
                document,
                directive,
            });
        }
    }
    groups
}

/// Works out, for each pair of documents, whether their directives are to be compared.
fn meeting_table(documents: &[Document], mirrors: &[Mirror]) -> Vec<Vec<bool>> {
    // The store has checked its own claims against each other.
    let meet = |a: &Document, b: &Document| {
        if std::ptr::eq(a, b) {
            !a.is_store()
        } else {
            a.can_meet(b)
        }
    };
    let row = |a: &Document| documents.iter().map(|b| meet(a, b)).collect();
    let mut files_meet: Vec<Vec<bool>> = documents.iter().map(row).collect();
    // Mirrors are meant to say the same, so they must agree even where no host loads both.
    for &Mirror { files: [a, b], .. } in mirrors {
        (files_meet[a][b], files_meet[b][a]) = (true, true);
    }
    files_meet
}
