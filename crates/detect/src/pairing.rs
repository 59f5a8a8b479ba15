//! One fact of an older text beside one of a newer, and all that is known of them without the judge.

use atodds_core::records::Evidence;

use crate::{
    Subject,
    calibration::probability,
    diff::{self, Diff},
    features::{Features, Surroundings},
    rules::{self, Conditional, Finding, Meeting, Reading},
    screen,
    subject::{ReadFact, cosine},
};

/// Under this cosine two facts are about different things, even with no others to choose from.
const LEAST_COSINE: f32 = 0.15;
/// Under this cosine two facts are no paraphrases.
const LEAST_COSINE_OF_PARAPHRASES: f32 = 0.7;

/// Where a pair of texts stands.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Setting {
    Claims,
    /// Two lines of instruction files, each with the headings that set it apart from the other.
    Directives {
        headings: [String; 2],
        /// Whether both always hold. In a procedure, conditions are mostly arms of one decision.
        standing: bool,
    },
}

impl Setting {
    /// Each side's headings come outermost first.
    pub fn directives(a: &[String], b: &[String], standing: bool) -> Self {
        let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let label = |all: &[String]| match &all[shared..] {
            [first, .., last] => format!("[{first} > {last}] "),
            _ => all.last().map(|last| format!("[{last}] ")).unwrap_or_default(),
        };
        Self::Directives { headings: [label(a), label(b)], standing }
    }
}

pub struct Pairing {
    /// The places of the two facts in their texts, the older first.
    pub facts: [usize; 2],
    pub likeness: f32,
    /// By how much its likeness trails that of the nearest rival. A fact is mostly about its nearest.
    pub(crate) behind: f32,
    /// The screen's log-odds of a contradiction.
    pub screen: f64,
    pub features: Features,
    /// Neither fact has a label or any code.
    pub(crate) is_plain: bool,
    pub(crate) finding: Finding,
    /// Whether the judge could change what the rules found.
    pub is_open: bool,
    /// Whether the two would merge, should the judge call them paraphrases.
    pub(crate) may_merge: bool,
    pub(crate) triggered: Option<Triggered>,
}

/// Two rules whose triggers are not kept apart, so that their effects are compared alone.
pub(crate) struct Triggered {
    pub effects: [String; 2],
    /// None where the rules have shown that they can hold together.
    pub doubtful_triggers: Option<[String; 2]>,
}

/// What the rules make of two facts in their setting.
struct Ruled {
    finding: Finding,
    is_open: bool,
    triggered: Option<Triggered>,
}

impl Pairing {
    pub(crate) fn new([older, newer]: [&Subject; 2], facts: [usize; 2], setting: &Setting) -> Self {
        let (a, b) = (&older.facts[facts[0]], &newer.facts[facts[1]]);
        let Ruled { finding, is_open, triggered } = apply_rules(a, b, setting);
        let features = Features::of([a, b], &finding, surroundings([older, newer], facts));
        let nearness = cosine(&a.vector, &b.vector);
        // An English fact is also held against one that only seems foreign, so that none slips by.
        let is_readable = (a.legible || b.legible) && nearness >= LEAST_COSINE;
        let is_whole = older.is_one_statement() && newer.is_one_statement();
        let may_merge = is_whole
            && a.legible
            && b.legible
            && nearness >= LEAST_COSINE_OF_PARAPHRASES
            && rules::loses_nothing(&a.reading, &b.reading);
        Self {
            facts,
            likeness: a.likeness(b),
            behind: 0.0,
            screen: screen::log_odds(&features),
            features,
            is_plain: a.is_plain() && b.is_plain(),
            finding,
            is_open: is_open && is_readable,
            may_merge,
            triggered,
        }
    }

    /// Orders pairings by how likely they are to be where two texts clash.
    pub(crate) fn promise(&self) -> f64 {
        f64::from(self.likeness) + probability(self.screen) / 2.0
    }

    /// What the judge is given to read.
    pub fn judged_texts(&self, [older, newer]: [&Subject; 2], setting: &Setting) -> [String; 2] {
        let (a, b) = (&older.facts[self.facts[0]], &newer.facts[self.facts[1]]);
        let aligned = diff::tokens(&rules::align_units(&a.reading, &b.reading));
        let [a, b] = Diff::new(&a.tokens, &aligned).for_judge();
        match setting {
            Setting::Claims => [a, b],
            Setting::Directives { headings: [x, y], .. } => [format!("{x}{a}"), format!("{y}{b}")],
        }
    }
}

fn surroundings([older, newer]: [&Subject; 2], facts: [usize; 2]) -> Surroundings {
    let rest = |subject: &Subject, own: usize| {
        let mut terms = atodds_core::text::TermSet::default();
        // The facts beside it are the ones that say what it is about.
        for at in own.saturating_sub(2)..subject.facts.len().min(own + 3) {
            if at != own {
                terms.extend(&subject.facts[at].terms);
            }
        }
        terms
    };
    let both_have_more = older.facts.len() > 1 && newer.facts.len() > 1;
    let wording = &older.facts[facts[0]].wording;
    Surroundings {
        likeness: both_have_more.then(|| rest(older, facts[0]).likeness(&rest(newer, facts[1]))),
        repeats_older: newer.facts.iter().any(|fact| fact.wording == *wording),
    }
}

fn apply_rules(a: &ReadFact, b: &ReadFact, setting: &Setting) -> Ruled {
    let decided = |finding| Ruled { finding, is_open: false, triggered: None };
    let conditionals = a.conditional.as_ref().zip(b.conditional.as_ref());
    let meeting = conditionals.map(|(x, y)| rules::meeting(&x.condition, &y.condition));
    let meets = match meeting {
        Some(Meeting::Never) => return decided(Finding::Unknown),
        Some(Meeting::Surely) => true,
        Some(Meeting::Unrelated) => !matches!(setting, Setting::Directives { standing: false, .. }),
        Some(Meeting::Unknown) | None => false,
    };
    let mut finding = rules::compare(&a.reading, &b.reading);
    let states_nothing = a.asks || b.asks || (a.is_bare_name() && b.is_bare_name());
    if states_nothing && finding != Finding::Same {
        return decided(Finding::Unknown);
    }
    let triggers = conditionals.filter(|(x, y)| meets && x.is_triggered && y.is_triggered);
    let mut triggered = None;
    if finding == Finding::Unknown {
        // Among claims, a stated exception often stands apart from its rule, and is no conflict.
        let are_standing_orders = matches!(setting, Setting::Directives { standing: true, .. });
        if (triggers.is_some() || (are_standing_orders && meeting.is_none()))
            && let Some(evidence) = rules::waiver(&a.reading.text, &b.reading.text)
        {
            return decided(Finding::Clash(evidence));
        }
        if let Some((x, y)) = triggers {
            let effects = [x.effect.of(&a.reading.text), y.effect.of(&b.reading.text)];
            finding = clash_of_effects(&effects, [x, y]).map_or(finding, Finding::Clash);
            let is_doubtful = meeting == Some(Meeting::Unrelated);
            let doubtful_triggers = is_doubtful.then(|| [x.condition.clone(), y.condition.clone()]);
            triggered = Some(Triggered { effects, doubtful_triggers });
        }
    }
    // Headings, triggers and an unnamed "it" can keep apart even what grammar shows to be opposite.
    let has_context = triggered.is_some()
        || (a.fact.refers_back && a.fact.span.start > 0)
        || matches!(setting, Setting::Directives { headings: [x, y], .. } if x != y);
    let is_open = match &finding {
        Finding::Clash(evidence) => has_context || !rules::is_proof(evidence.check),
        Finding::Unknown => true,
        Finding::Same | Finding::AmountsAgree => false,
    };
    Ruled { finding, is_open, triggered }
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
