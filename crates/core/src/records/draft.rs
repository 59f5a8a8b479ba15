//! A claim as a caller submits it. Who asserted it, and with what authority, is not in here.

use std::ops::RangeInclusive;

use super::{Attribution, By, Claim, ClaimId, ClaimStatus, Kind, Layer, Origin, Timestamp, Usage};
use crate::{Error, error::Result, limits, scope::Scope};

pub const DERIVED_FIELDS: [&str; 7] = [
    "assertedBy",
    "assertedAt",
    "humanConfirmed",
    "confirmedBy",
    "status",
    "tier",
    "verifiedAt",
];
const DEFAULT_STRENGTH: u8 = 50;
const DEFAULT_CONFIDENCE: f64 = 0.5;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    pub text: String,
    pub tags: Vec<String>,
    pub kind: Option<Kind>,
    pub layer: Option<Layer>,
    pub strength: Option<u8>,
    pub scope: Scope,
    pub confidence: Option<f64>,
    pub load_bearing: bool,
    pub source: Option<String>,
    pub relayed: bool,
    pub supersedes: Option<ClaimId>,
    /// It takes none of the fields of the claim that it supersedes.
    pub starts_afresh: bool,
    /// The rulings that upheld the claim that it supersedes hold for it too.
    pub keeps_rulings: bool,
    pub expires_at: Option<Timestamp>,
    pub observed_at: Option<Timestamp>,
    /// A person says that what looks like a secret in it is none.
    pub allow_secret: bool,
    /// Set by `import` alone.
    pub origin: Option<Origin>,
}

/// `Load-Bearing`, `load_bearing` and `loadBearing` are one field.
pub fn field_key(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn check_range(field: &str, number: f64, range: RangeInclusive<f64>) -> Result<f64> {
    if !range.contains(&number) {
        let (least, most) = range.into_inner();
        return Err(Error::invalid(format!(
            "`{field}` is {number}, but must be from {least} to {most}"
        )));
    }
    Ok(number)
}

/// The three names under which callers give a claim's strength.
#[derive(Default)]
pub struct GivenStrength {
    pub strength: Option<f64>,
    pub importance: Option<f64>,
    /// From 1 to 90, where lower is stronger.
    pub priority: Option<f64>,
}

impl GivenStrength {
    /// The strength from 0 to 100, if one was given.
    pub fn read(self) -> Result<Option<u8>> {
        let strength = match (self.strength, self.importance, self.priority) {
            (None, None, None) => return Ok(None),
            (Some(strength), None, None) => check_range("strength", strength, 0.0..=100.0)?,
            (None, Some(importance), None) => check_range("importance", importance, 0.0..=100.0)?,
            (None, None, Some(priority)) => {
                (90.0 - check_range("priority", priority, 1.0..=90.0)?) * 100.0 / 89.0
            }
            _ => {
                return Err(Error::invalid(
                    "give only one of `strength`, `importance` and `priority`",
                ));
            }
        };
        Ok(Some(strength.round() as u8))
    }
}

impl Draft {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn validate(&self) -> Result<()> {
        limits::check_text("text", &self.text, limits::CLAIM_CHARS)?;
        limits::check_count("tags", self.tags.len(), limits::LIST_ITEMS)?;
        for tag in &self.tags {
            limits::check_text("tags", tag, limits::NAME_CHARS)?;
        }
        if let Some(source) = &self.source {
            limits::check_text("source", source, limits::LINE_CHARS)?;
        }
        if let Some(strength) = self.strength {
            check_range("strength", strength.into(), 0.0..=100.0)?;
        }
        if let Some(confidence) = self.confidence {
            check_range("confidence", confidence, 0.0..=1.0)?;
        }
        self.origin.iter().try_for_each(Origin::validate)?;
        self.scope.validate()
    }

    /// Every field that holds the caller's words, by name.
    pub fn texts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let tags = self.tags.iter().map(|tag| ("tags", tag.as_str()));
        let source = self.source.iter().map(|source| ("source", source.as_str()));
        let scope = self.scope.texts().map(|text| ("scope", text));
        let headings = self.origin.iter().flat_map(|origin| &origin.headings);
        let headings = headings.map(|heading| ("heading", heading.as_str()));
        let text = [("text", self.text.as_str())];
        text.into_iter()
            .chain(tags)
            .chain(source)
            .chain(scope)
            .chain(headings)
    }

    pub fn attribution(&self, by: &By, now: Timestamp) -> Attribution {
        let source = self.source.clone();
        Attribution {
            by: by.clone(),
            source,
            wording: None,
            relayed: self.relayed,
            last_at: now,
            times: 1,
            said_in: None,
            from_file: self.origin.is_some(),
            file: self.origin.clone(),
        }
    }

    /// Gives `claim` what this draft asks for.
    pub fn amend(&self, claim: &mut Claim) {
        claim.kind = self.kind.unwrap_or(claim.kind);
        claim.layer = self.layer.unwrap_or(claim.layer);
        claim.strength = self.strength.unwrap_or(claim.strength);
        claim.load_bearing |= self.load_bearing;
        claim.add_tags(&self.tags);
    }

    /// As the successor of `old`, whose fields it keeps unless it gives its own.
    #[must_use]
    pub fn succeeding(&self, old: &Claim, confirmed: bool) -> Self {
        if self.starts_afresh {
            return self.clone();
        }
        Self {
            // What replaces a question is its answer.
            kind: self
                .kind
                .or((old.kind != Kind::Question).then_some(old.kind)),
            layer: self.layer.or(confirmed.then_some(old.layer)),
            strength: self.strength.or(Some(old.strength)),
            scope: old.scope.updated_with(&self.scope),
            load_bearing: self.load_bearing || old.load_bearing,
            tags: if self.tags.is_empty() {
                &old.tags
            } else {
                &self.tags
            }
            .clone(),
            ..self.clone()
        }
    }

    pub fn to_claim(&self, id: ClaimId, by: &By, confirmed: bool, now: Timestamp) -> Claim {
        Claim {
            id,
            text: self.text.trim().to_owned(),
            tags: self.tags.clone(),
            kind: self.kind.unwrap_or_default(),
            layer: self.layer.unwrap_or_default(),
            strength: self.strength.unwrap_or(DEFAULT_STRENGTH),
            scope: self.scope.clone(),
            confidence: self.confidence.unwrap_or(DEFAULT_CONFIDENCE),
            load_bearing: self.load_bearing,
            source: self.source.clone(),
            relayed: self.relayed,
            asserted_by: by.clone(),
            asserted_at: now,
            confirmed_by: confirmed.then(|| by.clone()),
            verified_at: now,
            expires_at: self.expires_at,
            lasting_text: None,
            // A claim dated ahead would outrank all that is said until then.
            observed_at: self.observed_at.map(|time| time.min(now)),
            status: ClaimStatus::Active,
            superseded_by: None,
            ended_by_ruling: None,
            made_by_ruling: None,
            rest_of: None,
            enforcement: None,
            notes: Vec::new(),
            purged: false,
            sources: vec![self.attribution(by, now)],
            usage: Usage::default(),
        }
    }
}
