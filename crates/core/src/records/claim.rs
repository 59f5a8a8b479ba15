use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{By, ClaimId, Enforcement, Origin, TensionId, Time, Timestamp};
use crate::{scope::Scope, text::Span};

named_enum!(
    #[derive(Default)]
    pub enum Kind {
        #[default]
        Fact,
        Decision,
        Constraint,
        Preference,
        Question,
        Pattern,
    }
);

named_enum!(
    #[derive(Default)]
    pub enum Layer {
        #[default]
        Memory,
        Core,
        Enforced,
    }
);

named_enum!(
    pub enum ClaimStatus {
        Active,
        Disputed,
        Held,
        Superseded,
        Retired,
    }
);

impl ClaimStatus {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Superseded | Self::Retired)
    }

    /// Served, or waiting for a person: what a new claim can be in tension with.
    pub fn is_in_service(self) -> bool {
        matches!(self, Self::Active | Self::Disputed)
    }
}

/// One standing statement. Its text never changes, except that `purge` erases it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    pub id: ClaimId,
    pub text: String,
    pub tags: Vec<String>,
    pub kind: Kind,
    pub layer: Layer,
    pub strength: u8,
    pub scope: Scope,
    pub confidence: f64,
    pub load_bearing: bool,
    pub source: Option<String>,
    pub relayed: bool,
    pub asserted_by: By,
    pub asserted_at: Timestamp,
    pub confirmed_by: Option<By>,
    pub verified_at: Timestamp,
    /// When it stops being served.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
    /// The facts that are still served after that, if the end date belongs to only one of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasting_text: Option<String>,
    /// When it was true, if that was not when it was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_at: Option<Timestamp>,
    pub status: ClaimStatus,
    pub superseded_by: Option<ClaimId>,
    /// The tension whose resolution ended this claim, which reopening it undoes.
    pub ended_by_ruling: Option<TensionId>,
    /// The tension whose resolution wrote this claim, as its pattern or merged text.
    pub made_by_ruling: Option<TensionId>,
    /// The note whose other facts this claim carries on, after that note lost on one point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest_of: Option<ClaimId>,
    /// The tool calls that a hook stops, while the claim is in the `enforced` layer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enforcement: Option<Enforcement>,
    pub notes: Vec<Note>,
    pub purged: bool,
    /// Everyone who has said it, the asserter first.
    #[serde(default)]
    pub sources: Vec<Attribution>,
    #[serde(default)]
    pub usage: Usage,
}

/// How often an unconfirmed claim matched a task or a search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub count: u32,
    #[schemars(with = "Option<Time>")]
    pub last_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attribution {
    pub by: By,
    pub source: Option<String>,
    /// The words that were used, if they were a paraphrase. They are kept, and never served.
    pub wording: Option<String>,
    pub relayed: bool,
    #[schemars(with = "Time")]
    pub last_at: Timestamp,
    pub times: u32,
    /// In a personal store, a digest that stands for the project in which it was said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub said_in: Option<String>,
    /// Whether it was imported from an instruction file, and while that holds it, where.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_file: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Origin>,
}

named_enum!(
    /// How a claim came out of a ruling.
    pub enum Standing {
        Upheld,
        Merged,
        Precedes,
        Yields,
        Coexists,
    }
);

/// What a ruling settled about a claim, and why.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub tension: TensionId,
    pub standing: Standing,
    pub other: ClaimId,
    pub reason: String,
}

const SOURCES_PER_ACTOR: usize = 10;

impl Note {
    /// Whether the ruling chose the claim, rather than let it stand beside another.
    pub fn upholds(&self) -> bool {
        matches!(self.standing, Standing::Upheld | Standing::Merged)
    }
}

impl Claim {
    pub fn is_confirmed(&self) -> bool {
        self.confirmed_by.is_some()
    }

    /// When it was first said or, if that was given, observed.
    pub fn true_at(&self) -> Timestamp {
        self.observed_at.unwrap_or(self.asserted_at)
    }

    /// Whether it is known to be of another time than the other claim, whichever arrived first.
    pub fn is_dated_apart_from(&self, other: &Self) -> bool {
        self.observed_at.or(other.observed_at).is_some() && self.true_at() != other.true_at()
    }

    /// Whether it was true, or else first said, after the other. The rest of a note is as old as the note.
    pub fn is_newer_than(&self, other: &Self) -> bool {
        if self.is_dated_apart_from(other) {
            return self.true_at() > other.true_at();
        }
        self.rest_of.unwrap_or(self.id) > other.rest_of.unwrap_or(other.id)
    }

    /// A tension can be reopened only if each of its claims is live, or was ended by its own ruling.
    pub fn lets_reopen(&self, tension: TensionId) -> bool {
        !self.purged && (!self.status.has_ended() || self.ended_by_ruling == Some(tension))
    }

    pub fn is_past_its_end(&self, now: Timestamp) -> bool {
        self.expires_at.is_some_and(|end| end <= now)
    }

    /// Returns what it still says. That is nothing once all of it has expired.
    pub fn text_at(&self, now: Timestamp) -> Option<&str> {
        if self.is_past_its_end(now) {
            self.lasting_text.as_deref()
        } else {
            Some(&self.text)
        }
    }

    /// Whether the fact at this place in its text has expired. With no place, any fact counts.
    pub fn has_expired_in(&self, fact: Option<Span>, now: Timestamp) -> bool {
        let lasts = |(fact, lasting): (Span, &String)| {
            lasting.contains(fact.of(&self.text).trim_end_matches(['.', ',', ';']))
        };
        self.is_past_its_end(now) && !fact.zip(self.lasting_text.as_ref()).is_some_and(lasts)
    }

    /// Returns whose voice the claim is in: a person's own, or that of the agent that relayed it.
    /// An agent's own note and a line of a file have none.
    pub fn voice(&self) -> Option<&By> {
        if self.sources.first().is_some_and(|first| first.from_file) {
            return None;
        }
        let relay = self
            .sources
            .iter()
            .find(|source| source.relayed)
            .map(|source| &source.by);
        if self.asserted_by.is_person() {
            Some(&self.asserted_by)
        } else {
            relay
        }
    }

    /// Repeats from one actor and source are counted, and so are those from an actor's further sources. A
    /// looping agent therefore grows nothing.
    pub fn attribute(&mut self, new: Attribution) {
        if let Some(origin) = &new.file {
            self.detach_from(&origin.path);
        }
        let same = |old: &Attribution| {
            (&old.by, &old.source, &old.wording, old.relayed)
                == (&new.by, &new.source, &new.wording, new.relayed)
                && old.said_in == new.said_in
        };
        let is_alike = |old: &Attribution| {
            old.file.is_none()
                && (&old.by, old.relayed, &old.said_in) == (&new.by, new.relayed, &new.said_in)
        };
        let is_full = new.file.is_none()
            && self.sources.iter().filter(|old| is_alike(old)).count() >= SOURCES_PER_ACTOR;
        let known = self.sources.iter().position(same);
        let last_alike = self.sources.iter().rposition(is_alike).filter(|_| is_full);
        match known.or(last_alike).map(|at| &mut self.sources[at]) {
            Some(old) => {
                old.times = old.times.saturating_add(new.times);
                old.last_at = old.last_at.max(new.last_at);
                old.file = new.file.or(old.file.take());
            }
            None => self.sources.push(new),
        }
    }

    /// The instruction files that hold it.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.sources
            .iter()
            .filter_map(|source| source.file.as_ref())
    }

    /// Whether it is a line of one of the project's instruction files, and so counts only for callers
    /// whose checkout has that line. An agent can edit a file, so that cannot lift an enforcement.
    pub fn is_line(&self) -> bool {
        let began_in_a_file = self.sources.first().is_some_and(|first| first.from_file);
        let is_persons_own = |source: &Attribution| source.by.is_person() && !source.from_file;
        began_in_a_file
            && self.origins().any(Origin::is_in_project)
            && !self.sources.iter().any(is_persons_own)
            && self.enforcement.is_none()
    }

    /// Whether it is a line that hooks have seen in some checkout, and that no one has imported.
    pub fn is_only_followed(&self) -> bool {
        self.is_line() && !self.is_backed() && self.origins().all(|origin| origin.followed)
    }

    /// Whether it is a line that was missing when its files were last read.
    pub fn has_left_its_files(&self) -> bool {
        self.is_line() && self.origins().all(|origin| origin.removed)
    }

    /// Stops following a file. The source stays as a record of where the claim was.
    pub fn detach_from(&mut self, path: &str) {
        for source in &mut self.sources {
            source.file.take_if(|origin| origin.path == path);
        }
    }

    /// Takes over the sources, tags and load of a claim that this one replaces.
    pub fn absorb(&mut self, other: &Self) {
        self.load_bearing |= other.load_bearing;
        for source in &other.sources {
            // The files still hold the other claim's words, not this one's.
            self.attribute(Attribution {
                file: None,
                ..source.clone()
            });
        }
        self.add_tags(&other.tags);
    }

    pub fn add_tags(&mut self, tags: &[String]) {
        let new_tags: Vec<_> = tags
            .iter()
            .filter(|tag| !self.tags.contains(tag))
            .cloned()
            .collect();
        self.tags.extend(new_tags);
    }

    /// Whether it is a standing rule, once it is confirmed.
    pub fn is_rule(&self) -> bool {
        self.layer > Layer::Memory || self.kind == Kind::Constraint || self.load_bearing
    }

    pub fn last_said_at(&self) -> Timestamp {
        self.sources
            .iter()
            .map(|source| source.last_at)
            .fold(self.verified_at, Timestamp::max)
    }
}

/// How often a claim with these sources has been said, by anyone.
pub fn times_said(sources: &[Attribution]) -> u32 {
    sources
        .iter()
        .fold(0, |sum, source| sum.saturating_add(source.times))
}
