//! The cheap step of a comparison: which passages face each other, and what the rules make of them.

use std::{collections::BTreeSet, sync::Arc};

use atodds_core::{
    records::Evidence,
    rules::{self, Conditional, Finding, Meeting, Reading},
    text::{Span, normalise},
    verdict::{self, Comparison, Crowd, Judged, Opinion, Thresholds, Verdict},
};

use super::{Subject, cosine, subject::Passage};

/// The further sentences of long claims are compared only if they are this alike, as their pairs are many.
const LEAST_COSINE_OF_SENTENCES: f32 = 0.45;
const LEAST_SHARED_WORDS_OF_SENTENCES: f32 = 0.3;

/// Where a pair of texts stands.
#[derive(Debug, Clone)]
pub enum Setting {
    Claims(Crowd),
    /// Two lines of instruction files, each with the headings that set it apart from the other.
    Directives {
        headings: [String; 2],
        /// Whether both always hold. In a procedure, conditions are mostly arms of one decision.
        standing: bool,
        crowd: Crowd,
    },
}

impl Setting {
    fn crowd(&self) -> Crowd {
        let (Self::Claims(crowd) | Self::Directives { crowd, .. }) = self;
        *crowd
    }

    /// Each side's headings come outermost first.
    pub fn directives(a: &[String], b: &[String], standing: bool, crowd: Crowd) -> Self {
        let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let label = |all: &[String]| match &all[shared..] {
            [first, .., last] => format!("[{first} > {last}] "),
            _ => all.last().map(|last| format!("[{last}] ")).unwrap_or_default(),
        };
        Self::Directives { headings: [label(a), label(b)], standing, crowd }
    }
}

pub struct Plan {
    pub older: Arc<Subject>,
    pub newer: Arc<Subject>,
    pub(super) pairings: Vec<Pairing>,
    setting: Setting,
}

pub(super) struct Pairing {
    older: usize,
    newer: usize,
    finding: Finding,
    pub for_judge: bool,
    pub triggered: Option<Triggered>,
}

/// Two rules whose triggers are not kept apart, so that their effects are compared alone.
pub(super) struct Triggered {
    pub effects: [String; 2],
    /// None where the rules have shown that they can hold together.
    pub doubtful_triggers: Option<[String; 2]>,
}

impl Pairing {
    fn new((older, newer): (usize, usize), [a, b]: [&Passage; 2], setting: &Setting) -> Self {
        let unjudged = |finding| Self { older, newer, finding, for_judge: false, triggered: None };
        let conditionals = a.conditional.as_ref().zip(b.conditional.as_ref());
        let meeting = conditionals.map(|(x, y)| rules::meeting(&x.condition, &y.condition));
        let standing = !matches!(setting, Setting::Directives { standing: false, .. });
        let meets = match meeting {
            Some(Meeting::Never) => return unjudged(Finding::Unknown),
            Some(Meeting::Surely) => true,
            Some(Meeting::Unrelated) => standing,
            Some(Meeting::Unknown) | None => false,
        };
        let (mut finding, mut triggered) = (rules::compare(&a.reading, &b.reading), None);
        let triggers = conditionals.filter(|(x, y)| meets && x.is_triggered && y.is_triggered);
        // Among claims, a stated exception often stands apart from its rule, and is no conflict.
        let are_standing_orders = matches!(setting, Setting::Directives { standing: true, .. });
        if finding == Finding::Unknown
            && (triggers.is_some() || (are_standing_orders && meeting.is_none()))
            && let Some(evidence) = rules::waiver(&a.reading.text, &b.reading.text)
        {
            return unjudged(Finding::Clash(evidence));
        }
        if let Some((x, y)) = triggers.filter(|_| finding == Finding::Unknown) {
            let effects = [x.effect.of(&a.reading.text), y.effect.of(&b.reading.text)];
            finding = clash_of_effects(&effects, [x, y]).map_or(finding, Finding::Clash);
            let is_doubtful = meeting == Some(Meeting::Unrelated);
            let doubtful_triggers = is_doubtful.then(|| [x.condition.clone(), y.condition.clone()]);
            triggered = Some(Triggered { effects, doubtful_triggers });
        }
        // Headings and triggers can keep apart even what grammar shows to be opposite.
        let has_context = triggered.is_some()
            || matches!(setting, Setting::Directives { headings: [a, b], .. } if a != b);
        let is_open =
            verdict::needs_judge(&finding) || (has_context && matches!(finding, Finding::Clash(_)));
        let related = cosine(&a.vector, &b.vector) >= setting.crowd().least_cosine();
        let for_judge = a.legible && b.legible && related && is_open;
        Self { older, newer, finding, for_judge, triggered }
    }
}

fn clash_of_effects([a, b]: &[String; 2], [x, y]: [&Conditional; 2]) -> Option<Evidence> {
    match rules::compare(&Reading::new(a), &Reading::new(b)) {
        Finding::Clash(evidence) => Some(Evidence {
            span_a: evidence.span_a.map(|span| span.shifted(x.effect.start)),
            span_b: evidence.span_b.map(|span| span.shifted(y.effect.start)),
            ..evidence
        }),
        _ => None,
    }
}

impl Plan {
    pub fn new(older: Arc<Subject>, newer: Arc<Subject>, setting: Setting) -> Self {
        let pairing = |(i, j): (usize, usize)| {
            Pairing::new((i, j), [&older.passages[i], &newer.passages[j]], &setting)
        };
        // A long claim need not agree with itself to be its own duplicate.
        let same = normalise(&older.text) == normalise(&newer.text);
        let pairings = if same {
            Vec::new()
        } else {
            counterparts(&older.passages, &newer.passages).into_iter().map(pairing).collect()
        };
        Self { older, newer, pairings, setting }
    }

    pub fn needs_judge(&self) -> bool {
        self.pairings.iter().any(|pairing| pairing.for_judge)
    }

    /// Whether the rules found a clash or a repeat, which the judge may yet veto.
    pub fn is_decided_by_rules(&self) -> bool {
        self.pairings.iter().any(|it| matches!(it.finding, Finding::Clash(_) | Finding::Same))
    }

    pub fn is_of_directives(&self) -> bool {
        matches!(self.setting, Setting::Directives { .. })
    }

    /// What the judge is given to read, for each pairing that it sees.
    pub fn judged_texts(&self) -> impl Iterator<Item = [String; 2]> {
        self.pairings.iter().filter(|it| it.for_judge).map(|pairing| {
            let (a, b) = self.passages(pairing);
            let (a, b) = (&a.reading.text, rules::align_units(&a.reading, &b.reading));
            match &self.setting {
                Setting::Claims(_) => [a.clone(), b],
                Setting::Directives { headings: [x, y], .. } => {
                    [format!("{x}{a}"), format!("{y}{b}")]
                }
            }
        })
    }

    fn passages(&self, pairing: &Pairing) -> (&Passage, &Passage) {
        (&self.older.passages[pairing.older], &self.newer.passages[pairing.newer])
    }

    pub(super) fn conclude(
        &self,
        opinions: &mut impl Iterator<Item = (Opinion, Thresholds)>,
    ) -> Comparison {
        let compare = |pairing: &Pairing| {
            let (a, b) = self.passages(pairing);
            let opinion = if pairing.for_judge { opinions.next() } else { None };
            let crowd = self.setting.crowd();
            let cosine = cosine(&a.vector, &b.vector);
            let opinion =
                opinion.map(|(opinion, thresholds)| Judged { opinion, thresholds, cosine, crowd });
            let mut comparison =
                verdict::combine(&a.reading, &b.reading, pairing.finding.clone(), opinion);
            if let Some(evidence) = &mut comparison.evidence {
                // In a long claim, the sentence itself is the best mark there is.
                let place = |span: Option<_>, passage: &Passage, subject: &Subject| {
                    let within = span.map(|it: Span| it.shifted(passage.span.start));
                    within.or((subject.passages.len() > 1).then_some(passage.span))
                };
                evidence.span_a = place(evidence.span_a, a, &self.older);
                evidence.span_b = place(evidence.span_b, b, &self.newer);
            }
            comparison
        };
        let is_long = self.older.passages.len() > 1 || self.newer.passages.len() > 1;
        let all = self.pairings.iter().map(compare);
        match all.max_by(|a, b| a.verdict.cmp(&b.verdict).then(a.score.total_cmp(&b.score))) {
            None => Comparison::same_words(),
            // One shared sentence does not make long claims duplicates.
            Some(worst) if is_long && worst.verdict <= Verdict::Duplicate => {
                Comparison { score: worst.score, ..Comparison::COMPATIBLE }
            }
            Some(worst) => worst,
        }
    }
}

/// Each passage with the one most like it on the other side, and always the best pair of all.
fn counterparts(older: &[Passage], newer: &[Passage]) -> BTreeSet<(usize, usize)> {
    let likeness = |(i, j): (usize, usize)| {
        let (a, b) = (&older[i], &newer[j]);
        (cosine(&a.vector, &b.vector) / LEAST_COSINE_OF_SENTENCES)
            .max(a.terms.likeness(&b.terms) / LEAST_SHARED_WORDS_OF_SENTENCES)
    };
    let best = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        pairs.map(|pair| (likeness(pair), pair)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    // A sentence that both sides share has been compared with its neighbours by its author.
    let unshared = |from: &[Passage], other: &[Passage]| -> Vec<usize> {
        let own: Vec<usize> = (0..from.len())
            .filter(|&at| !other.iter().any(|it| it.reading.text == from[at].reading.text))
            .collect();
        if own.is_empty() { (0..from.len()).collect() } else { own }
    };
    let (rows, columns) = (unshared(older, newer), unshared(newer, older));
    let of_older = rows.iter().filter_map(|&i| best(&mut columns.iter().map(|&j| (i, j))));
    let of_newer = columns.iter().filter_map(|&j| best(&mut rows.iter().map(|&i| (i, j))));
    let mut found: Vec<_> = of_older.chain(of_newer).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
        .into_iter()
        .enumerate()
        .filter(|(rank, (likeness, _))| *rank == 0 || *likeness >= 1.0)
        .map(|(_, (_, pair))| pair)
        .collect()
}
