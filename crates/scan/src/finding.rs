//! What a scan reports. These shapes are the public JSON.

use std::{collections::BTreeSet, ops::Range};

use atodds_core::{
    named_enum,
    records::{ClaimId, Evidence, Impact, Layer, Outcome, TensionType},
    text::{normalise, quoted},
};
use atodds_detect::{
    impact, question,
    recommendation::{Recommendation, by_precedence, tension_type},
    rules::announces_change,
};
use serde::Serialize;

use crate::{digest::digest, place::Place};

named_enum!(
    pub enum FindingType {
        ContradictoryGuidance,
        ScopeOverlap,
        PrecedenceUnclear,
        Duplication,
        WeakPlacement,
        ContradictsRepository,
    }
);

impl From<TensionType> for FindingType {
    fn from(kind: TensionType) -> Self {
        match kind {
            TensionType::ContradictoryGuidance => Self::ContradictoryGuidance,
            TensionType::ScopeOverlap => Self::ScopeOverlap,
            TensionType::PrecedenceUnclear => Self::PrecedenceUnclear,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// The id comes from the words of the sides alone, so it survives when lines or files move.
    pub id: String,
    #[serde(rename = "type")]
    pub kind: FindingType,
    pub impact: Impact,
    pub description: String,
    /// The description without the sides' words, for a report that shows those itself.
    #[serde(skip)]
    pub why: String,
    pub actionable_question: String,
    pub recommendation: Recommendation,
    /// A conflict has two sides, which the other places that a reader has named may follow.
    pub sides: Vec<Side>,
    /// Only a conflict has evidence.
    pub evidence: Option<Evidence>,
}

/// A line of a file, or a claim of the store.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Side {
    pub path: Option<String>,
    pub line: Option<usize>,
    pub end_line: Option<usize>,
    pub text: String,
    pub layer: Layer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<ClaimId>,
    #[serde(skip)]
    pub source: Range<usize>,
}

impl From<&Place<'_>> for Side {
    fn from(place: &Place) -> Self {
        let (directive, in_file) = (place.directive, !place.document.is_store());
        // In the store's document, a directive's key is the id of its claim.
        let (key, claim) = if in_file {
            (directive.key.clone(), None)
        } else {
            (
                None,
                directive
                    .key
                    .as_ref()
                    .and_then(|key| key.parse::<ClaimId>().ok()),
            )
        };
        Self {
            path: in_file.then(|| place.document.path.clone()),
            line: in_file.then_some(directive.line),
            end_line: in_file.then_some(directive.end_line),
            text: directive.text.clone(),
            layer: place.layer(),
            key,
            claim,
            source: directive.source.clone(),
        }
    }
}

impl Side {
    pub fn place(&self) -> String {
        match (&self.path, self.line, self.claim) {
            (Some(path), Some(line), _) => format!("{path}:{line}"),
            (.., claim) => claim.map(|id| id.to_string()).unwrap_or_default(),
        }
    }
}

/// Makes the id of a finding from its class and its texts, in whatever order they come.
pub fn identify<'a>(class: &str, texts: impl IntoIterator<Item = &'a str>) -> String {
    let texts: BTreeSet<String> = texts.into_iter().map(normalise).collect();
    digest(
        &texts
            .into_iter()
            .fold(class.to_owned(), |all, text| all + "\n" + &text),
    )
}

fn texts(sides: &[Side]) -> impl Iterator<Item = &str> {
    sides.iter().map(|side| side.text.as_str())
}

impl Finding {
    pub fn is_an_id(text: &str) -> bool {
        text.len() == digest("").len() && text.chars().all(|c| c.is_ascii_hexdigit())
    }

    /// The two sides that a ruling chooses between, if the finding has such.
    pub fn rivals(&self) -> Option<[&Side; 2]> {
        match (&self.sides[..], &self.evidence) {
            ([a, b], _) | ([a, b, ..], Some(_)) => Some([a, b]),
            _ => None,
        }
    }

    /// Reports two directives that cannot both be obeyed. Their scopes and ranks decide the type.
    ///
    /// With the same scope, they are `contradictory_guidance`:
    ///
    /// ```text
    /// AGENTS.md:  Always rebase before merging.
    /// AGENTS.md:  Never rebase before merging.
    /// ```
    ///
    /// With different scopes and ranks, they are a `scope_overlap`. Here the deeper file is the
    /// stronger:
    ///
    /// ```text
    /// AGENTS.md:      Always rebase before merging.
    /// api/AGENTS.md:  Never rebase before merging.
    /// ```
    ///
    /// With different scopes and the same rank, they are `precedence_unclear`:
    ///
    /// ```text
    /// AGENTS.md:  When a build is red, pause the deploys.
    /// AGENTS.md:  When a hotfix is waiting, never pause the deploys.
    /// ```
    pub fn conflict(places: [Place; 2], evidence: Evidence) -> Self {
        let [a, b] = places.map(|place| place.directive.text.as_str());
        let [x, y] = places.each_ref().map(Place::contender);
        let kind = FindingType::from(tension_type(&x, &y));
        let mut actionable_question = question::ask(a, b, &evidence);
        if actionable_question == question::FALLBACK && kind != FindingType::ContradictoryGuidance {
            actionable_question = "When both apply, which one wins?".to_owned();
        }
        Self {
            id: identify("conflict", [a, b]),
            kind,
            impact: impact::rate(a, b),
            description: question::describe(a, b, &evidence),
            why: question::reason(&evidence),
            actionable_question,
            recommendation: by_precedence(&x, &y, announces_change(a).cmp(&announces_change(b))),
            sides: places.iter().map(Side::from).collect(),
            evidence: Some(evidence),
        }
    }

    pub fn duplication(sides: Vec<Side>) -> Self {
        let kept = sides
            .iter()
            .rev()
            .max_by_key(|side| side.layer)
            .map(Side::place);
        let reason = format!("keep {} and remove the others", kept.unwrap_or_default());
        let count = sides.len();
        let description = format!("One rule stands in {count} places, which can drift apart.");
        Self {
            id: identify(&format!("{count} copies"), texts(&sides)),
            kind: FindingType::Duplication,
            impact: Impact::Low,
            why: description.clone(),
            description,
            actionable_question: "Which one place should hold this rule?".into(),
            recommendation: Recommendation {
                outcome: Some(Outcome::Merged),
                reason,
            },
            sides,
            evidence: None,
        }
    }

    /// Reports the lines by which two mirrors differ. `first_lines` has the first directive of each
    /// file, which represents a file that has no differing line of its own.
    pub fn drift(first_lines: [Side; 2], mut sides: Vec<Side>) -> Self {
        let [a, b] = first_lines
            .each_ref()
            .map(|side| side.path.clone().unwrap_or_default());
        let (id, count) = (identify("drift", texts(&sides)), sides.len());
        let unnamed = first_lines
            .into_iter()
            .find(|first| sides.iter().all(|side| side.path != first.path));
        sides.extend(unnamed);
        let lines = if count == 1 {
            "1 line is".into()
        } else {
            format!("{count} lines are")
        };
        let description =
            format!("{a} and {b} are mirrors that have drifted: {lines} in only one.");
        Self {
            id,
            kind: FindingType::Duplication,
            impact: Impact::Medium,
            why: description.clone(),
            description,
            actionable_question: format!("Is {a} or {b} up to date?"),
            recommendation: Recommendation {
                outcome: Some(Outcome::Merged),
                reason: "keep one, and make the other a link to it or generate it again".into(),
            },
            sides,
            evidence: None,
        }
    }

    pub fn weak_placement(side: Side) -> Self {
        let description = format!(
            "{} is a critical rule that lives only in memory, which may not be loaded when it matters.",
            quoted(&side.text)
        );
        let advice =
            "move it to `core` (SOUL.md or an always-loaded file), or enforce it with a hook";
        Self {
            id: identify("weak", [side.text.as_str()]),
            kind: FindingType::WeakPlacement,
            impact: impact::rate(&side.text, "").clamp(Impact::Medium, Impact::High),
            why: description.clone(),
            description,
            actionable_question: "Should this rule be in the core layer, or enforced?".into(),
            recommendation: Recommendation {
                outcome: None,
                reason: advice.into(),
            },
            sides: vec![side],
            evidence: None,
        }
    }
}
