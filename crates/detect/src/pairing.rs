//! Pairs a fact of an older text with a fact of a newer one, and works out all that can be known
//! about them without the judge.

use atodds_core::{records::Evidence, vector::cosine};

use crate::{
    Subject,
    calibration::{CALIBRATION, Crowd, Weights, log_odds, probability},
    diff::{self, Diff},
    features::{Features, Surroundings},
    framing::{Framing, Layout, Trust},
    rules::{self, Conditional, Meeting, Reading, RuleResult},
    screen,
    subject::ReadFact,
};

/// Under this cosine two facts are about different things, even with no others to choose from.
const LEAST_COSINE: f32 = 0.15;
/// Under this cosine two facts are no paraphrases.
const LEAST_COSINE_OF_PARAPHRASES: f32 = 0.7;

pub struct Pairing {
    /// The places of the two facts in their texts, the older first.
    pub facts: [usize; 2],
    pub likeness: f32,
    /// How far its likeness trails that of the fact's closest pairing, which is the likeliest to be
    /// about the same thing.
    pub(crate) behind: f32,
    /// The screen's log-odds of a contradiction.
    pub screen: f64,
    pub features: Features,
    /// Neither fact has a label or any code.
    pub(crate) is_plain: bool,
    pub(crate) rule_result: RuleResult,
    /// Whether the judge could change what the rules found.
    pub is_open: bool,
    /// Whether the two would merge, should the judge call them paraphrases.
    pub(crate) may_merge: bool,
    pub(crate) triggered: Option<Triggered>,
    pub(crate) trust: Trust,
}

/// Two rules whose triggers may hold together, so that their effects are compared alone.
pub(crate) struct Triggered {
    pub effects: [String; 2],
    /// The triggers for the judge to check, or `None` if the rules have shown that they can hold
    /// together.
    pub doubtful_triggers: Option<[String; 2]>,
}

/// What the rules make of two facts, given their conditions and their framing.
struct RuleOutcome {
    result: RuleResult,
    /// Whether the judge could change the result.
    is_open: bool,
    triggered: Option<Triggered>,
}

impl RuleOutcome {
    /// Makes an outcome on which the judge has no say.
    fn decided(result: RuleResult) -> Self {
        Self {
            result,
            is_open: false,
            triggered: None,
        }
    }
}

impl Pairing {
    /// Runs the rules and the screen on two facts. `subjects` holds the older and the newer text,
    /// and `facts` holds the index of a fact in each.
    pub(crate) fn new(subjects: [&Subject; 2], facts: [usize; 2], framing: &Framing) -> Self {
        let [older, newer] = facts_at(subjects, facts);
        let outcome = apply_rules(older, newer, framing);
        let features = Features::of(
            [older, newer],
            &outcome.result,
            surroundings(subjects, facts),
        );
        let are_single_statements = subjects.iter().all(|subject| subject.is_one_statement());
        let trust = match outcome.result {
            RuleResult::Clash(_) => Trust::Full,
            _ => framing.trust([older, newer], outcome.triggered.is_some()),
        };
        let is_worth_asking =
            trust != Trust::RepeatsOnly || may_repeat_a_rule(older, newer, framing);
        Self {
            facts,
            trust,
            likeness: older.likeness(newer),
            behind: 0.0,
            screen: screen::log_odds(&features),
            features,
            is_plain: older.is_plain() && newer.is_plain(),
            rule_result: outcome.result,
            is_open: outcome.is_open && is_worth_asking && is_fit_for_judge(older, newer),
            may_merge: are_single_statements && could_be_paraphrases(older, newer),
            triggered: outcome.triggered,
        }
    }

    /// Orders pairings by how likely they are to be where two texts clash.
    pub(crate) fn clash_priority(&self) -> f64 {
        f64::from(self.likeness) + probability(self.screen) / 2.0
    }

    /// Whether the screen's log-odds are worth the judge's time.
    pub(crate) fn passes_screen(&self, crowd: Crowd) -> bool {
        let least = if self.is_plain {
            CALIBRATION.screen_of_prose
        } else {
            CALIBRATION.screen
        };
        probability(self.screen) >= least * crowd.fullness().powi(4)
    }

    /// How likely a contradiction is, given the judge's probability.
    pub(crate) fn score(&self, judge: f64, crowd: Crowd) -> f64 {
        let crowd = crowd.fullness();
        let sum = |weights: &Weights| {
            let plain = if self.is_plain { weights.plain } else { 0.0 };
            weights.judge * log_odds(judge)
                + weights.screen * self.screen
                + weights.behind * f64::from(self.behind)
                + weights.bias
                + plain
        };
        probability((1.0 - crowd) * sum(&CALIBRATION.alone) + crowd * sum(&CALIBRATION.crowded))
    }

    /// What the judge is given to read.
    pub fn judged_texts(&self, subjects: [&Subject; 2], framing: &Framing) -> [String; 2] {
        let [a, b] = facts_at(subjects, self.facts);
        let aligned = diff::tokens(&rules::align_units(&a.reading, &b.reading));
        let [a, b] = Diff::new(&a.tokens, &aligned).for_judge();
        match framing {
            Framing::Claims => [a, b],
            Framing::Directives {
                headings: [x, y], ..
            } => [format!("{x}{a}"), format!("{y}{b}")],
        }
    }
}

fn facts_at([older, newer]: [&Subject; 2], facts: [usize; 2]) -> [&ReadFact; 2] {
    [&older.facts[facts[0]], &newer.facts[facts[1]]]
}

/// Whether the facts are close enough in meaning for the judge, and in a language that it knows.
fn is_fit_for_judge(older: &ReadFact, newer: &ReadFact) -> bool {
    // One legible fact is enough, because the other may only seem foreign.
    (older.legible || newer.legible) && cosine(&older.vector, &newer.vector) >= LEAST_COSINE
}

/// Only a repeat of a standing rule is ever reported, and the items of one list repeat nothing.
fn may_repeat_a_rule(older: &ReadFact, newer: &ReadFact, framing: &Framing) -> bool {
    matches!(
        framing,
        Framing::Directives {
            standing: true,
            layout: Layout::Particular,
            ..
        }
    ) && older.is_rule
        && newer.is_rule
        && cosine(&older.vector, &newer.vector) >= LEAST_COSINE_OF_PARAPHRASES
}

/// Whether the facts are very close in meaning, and merging them would lose no detail.
fn could_be_paraphrases(older: &ReadFact, newer: &ReadFact) -> bool {
    older.legible
        && newer.legible
        && cosine(&older.vector, &newer.vector) >= LEAST_COSINE_OF_PARAPHRASES
        && rules::loses_nothing(&older.reading, &newer.reading)
}

fn surroundings([older, newer]: [&Subject; 2], facts: [usize; 2]) -> Surroundings {
    let nearby_terms = |subject: &Subject, own: usize| {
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
        likeness: both_have_more
            .then(|| nearby_terms(older, facts[0]).likeness(&nearby_terms(newer, facts[1]))),
        repeats_older: newer.facts.iter().any(|fact| fact.wording == *wording),
    }
}

fn apply_rules(older: &ReadFact, newer: &ReadFact, framing: &Framing) -> RuleOutcome {
    let conditionals = older.conditional.as_ref().zip(newer.conditional.as_ref());
    let meeting = conditionals.map(|(x, y)| rules::meeting(&x.condition, &y.condition));
    if meeting == Some(Meeting::Never) {
        return RuleOutcome::decided(RuleResult::Unknown);
    }
    let result = rules::compare(&older.reading, &newer.reading);
    let states_nothing = older.asks || newer.asks || (older.is_bare_name() && newer.is_bare_name());
    if states_nothing && result != RuleResult::Same {
        return RuleOutcome::decided(RuleResult::Unknown);
    }
    if result == RuleResult::Unknown {
        let triggers = conditionals.filter(|(x, y)| {
            x.is_triggered && y.is_triggered && can_fire_together(meeting, framing)
        });
        // Among claims, a stated exception often stands apart from its rule, and is no conflict.
        let are_standing_orders = matches!(framing, Framing::Directives { standing: true, .. });
        let apply_together = triggers.is_some() || (are_standing_orders && meeting.is_none());
        if apply_together && let Some(evidence) = older.duties.clash(&newer.duties) {
            return RuleOutcome::decided(RuleResult::Clash(evidence));
        }
        if let Some((x, y)) = triggers {
            return compare_effects([older, newer], [x, y], meeting);
        }
    }
    RuleOutcome {
        is_open: needs_judge(&result, leans_on_surroundings(older, framing)),
        result,
        triggered: None,
    }
}

/// Compares only the effects of two rules whose triggers can hold together. The judge always has
/// a say, because the triggers may yet keep the rules apart.
fn compare_effects(
    [older, newer]: [&ReadFact; 2],
    [x, y]: [&Conditional; 2],
    meeting: Option<Meeting>,
) -> RuleOutcome {
    let effects = [
        x.effect.of(&older.reading.text),
        y.effect.of(&newer.reading.text),
    ];
    let result = clash_of_effects(&effects, [x, y]).map_or(RuleResult::Unknown, RuleResult::Clash);
    let is_doubtful = meeting == Some(Meeting::Unrelated);
    let doubtful_triggers = is_doubtful.then(|| [x.condition.clone(), y.condition.clone()]);
    RuleOutcome {
        result,
        is_open: true,
        triggered: Some(Triggered {
            effects,
            doubtful_triggers,
        }),
    }
}

/// In a procedure, unrelated conditions are mostly arms of one decision, and so never hold together.
fn can_fire_together(meeting: Option<Meeting>, framing: &Framing) -> bool {
    match meeting {
        Some(Meeting::Surely) => true,
        Some(Meeting::Unrelated) => !matches!(
            framing,
            Framing::Directives {
                standing: false,
                ..
            }
        ),
        Some(Meeting::Never | Meeting::Unknown) | None => false,
    }
}

/// Whether the older fact has an unnamed "it", or the two stand under different headings.
fn leans_on_surroundings(older: &ReadFact, framing: &Framing) -> bool {
    (older.fact.refers_back && older.fact.span.start > 0)
        || matches!(framing, Framing::Directives { headings: [x, y], .. } if x != y)
}

/// Whether the judge must read the pair. Context, such as a heading or an unnamed "it", can keep
/// apart even what grammar shows to be opposite.
fn needs_judge(rule_result: &RuleResult, has_context: bool) -> bool {
    match rule_result {
        RuleResult::Clash(evidence) => has_context || !rules::is_proof(evidence.check),
        RuleResult::Unknown => true,
        RuleResult::Same | RuleResult::AmountsAgree => false,
    }
}

fn clash_of_effects([a, b]: &[String; 2], [x, y]: [&Conditional; 2]) -> Option<Evidence> {
    match rules::compare(&Reading::new(a), &Reading::new(b)) {
        RuleResult::Clash(evidence) => Some(Evidence {
            span_a: evidence.span_a.map(|span| span.shifted(x.effect.start)),
            span_b: evidence.span_b.map(|span| span.shifted(y.effect.start)),
            ..evidence
        }),
        _ => None,
    }
}
