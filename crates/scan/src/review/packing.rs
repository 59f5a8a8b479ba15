//! Decides which sections share a packet.
//!
//! Files that fit in one packet go there together. Otherwise each file has one packet as its home,
//! beside its neighbours in the tree, and the room that is left goes to guests: the sections of
//! other files that speak of the same things.

use std::collections::{BTreeMap, BTreeSet};

use atodds_detect::reader::{Excerpt, Packet};

use super::{
    links::{self, Line},
    sections::{self, Section},
};
use crate::{Document, Loading, digest::digest};

const ONE_PACKET_BYTES: usize = 64_000;
const HOME_BYTES: usize = 48_000;
/// A packet's guests may take this many tenths of its home's size, and at least `LEAST_GUEST_BYTES`.
const GUEST_TENTHS: usize = 13;
const LEAST_GUEST_BYTES: usize = 24_000;
/// What is always loaded meets every other file, so its links count for more.
const ALWAYS_ON_WEIGHT: f32 = 2.0;
/// Files that no host loads together can still disagree about the project, but it matters less.
const APART_WEIGHT: f32 = 0.5;

/// A packet, with the digests of the parts that count as read once it is answered.
pub struct Packed {
    pub packet: Packet,
    pub covers: Vec<String>,
}

/// A file, or as much of a long one as a home takes.
struct Part {
    sections: Vec<usize>,
    size: usize,
    digest: String,
    /// The skill or command that loads it, if any.
    task: Option<String>,
}

/// A packet that is being filled.
#[derive(Default)]
struct Draft {
    sections: BTreeSet<usize>,
    covers: Vec<String>,
    home_size: usize,
    guest_size: usize,
}

impl Draft {
    fn room_for_guests(&self) -> usize {
        let most = LEAST_GUEST_BYTES.max(self.home_size * GUEST_TENTHS / 10);
        most.saturating_sub(self.guest_size)
    }
}

struct Files<'a> {
    documents: Vec<&'a Document>,
    sections: Vec<Section>,
}

/// Packs the parts of the files whose digests are not among those that have been `read`.
pub fn pack(documents: &[Document], read: &BTreeSet<String>) -> Vec<Packed> {
    let files = Files::of(documents);
    let parts = files.parts();
    let is_unread = |part: &&Part| !read.contains(&part.digest);
    let unread: Vec<&Part> = parts.iter().filter(is_unread).collect();
    let is_small = parts.iter().map(|part| part.size).sum::<usize>() <= ONE_PACKET_BYTES;
    let drafts = if is_small && !unread.is_empty() {
        homes(&parts.iter().collect::<Vec<_>>(), ONE_PACKET_BYTES)
    } else {
        files.with_guests(homes(&unread, HOME_BYTES))
    };
    let packed = drafts.into_iter().map(|draft| Packed {
        packet: files.packet(&draft.sections),
        covers: draft.covers,
    });
    packed.collect()
}

/// The files of one skill are read together, so they share a home if one can hold them.
fn homes(parts: &[&Part], most_bytes: usize) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for together in parts.chunk_by(|one, next| one.task.is_some() && one.task == next.task) {
        let whole: usize = together.iter().map(|part| part.size).sum();
        for (at, part) in together.iter().enumerate() {
            let needed = if at == 0 && whole <= most_bytes {
                whole
            } else {
                part.size
            };
            if drafts
                .last()
                .is_none_or(|last| last.home_size + needed > most_bytes)
            {
                drafts.push(Draft::default());
            }
            if let Some(draft) = drafts.last_mut() {
                draft.sections.extend(&part.sections);
                draft.covers.push(part.digest.clone());
                draft.home_size += part.size;
            }
        }
    }
    drafts
}

impl<'a> Files<'a> {
    /// What always loads comes first, then other rules, then skills and commands. Of files that are
    /// copies of each other, only the first is read.
    fn of(documents: &'a [Document]) -> Self {
        let mut documents: Vec<&Document> =
            documents.iter().filter(|file| !file.is_store()).collect();
        documents.sort_by_key(|file| {
            let loading = file.loading();
            (!loading.is_always_on(), loading.task.is_some(), &file.path)
        });
        let mut seen = BTreeSet::new();
        documents.retain(|file| seen.insert(&file.text));
        let sections = documents
            .iter()
            .enumerate()
            .flat_map(|(file, document)| sections::split(file, &document.text))
            .collect();
        Self {
            documents,
            sections,
        }
    }

    /// Returns the section's blocks, each with the number of its first line.
    fn blocks(&self, section: usize) -> impl Iterator<Item = (usize, &'a str)> {
        let Section { file, blocks, .. } = &self.sections[section];
        let text = &self.documents[*file].text;
        blocks
            .iter()
            .filter_map(|block| Some((block.line, text.get(block.bytes.clone())?)))
    }

    fn document(&self, section: usize) -> &'a Document {
        self.documents[self.sections[section].file]
    }

    fn parts(&self) -> Vec<Part> {
        let mut groups: Vec<(Vec<usize>, usize)> = Vec::new();
        for (at, section) in self.sections.iter().enumerate() {
            match groups.last_mut() {
                Some((group, size))
                    if self.sections[group[0]].file == section.file
                        && *size + section.size() <= HOME_BYTES =>
                {
                    group.push(at);
                    *size += section.size();
                }
                _ => groups.push((vec![at], section.size())),
            }
        }
        let part = |(sections, size): (Vec<usize>, usize)| {
            let mut text = self.document(sections[0]).path.clone();
            let blocks = sections.iter().flat_map(|&section| self.blocks(section));
            text.extend(blocks.flat_map(|(_, block)| ["\n", block]));
            Part {
                digest: digest(&text),
                task: self.document(sections[0]).loading().task.clone(),
                sections,
                size,
            }
        };
        groups.into_iter().map(part).collect()
    }

    /// Goes through the links from the strongest down, and brings each pair of sections together in
    /// the home of one of them, while there is room.
    fn with_guests(&self, mut drafts: Vec<Draft>) -> Vec<Draft> {
        if drafts.is_empty() {
            return drafts;
        }
        let mut home_of = vec![None; self.sections.len()];
        for (home, draft) in drafts.iter().enumerate() {
            for &section in &draft.sections {
                home_of[section] = Some(home);
            }
        }
        for [one, other] in self.links(&home_of) {
            let ways = [(one, other), (other, one)]
                .map(|(host, guest)| home_of[host].map(|home| (home, guest)));
            let ways = ways.into_iter().flatten();
            if ways
                .clone()
                .any(|(home, guest)| drafts[home].sections.contains(&guest))
            {
                continue;
            }
            let size = |guest: usize| self.sections[guest].size();
            let roomiest = ways
                .filter(|&(home, guest)| size(guest) <= drafts[home].room_for_guests())
                .max_by_key(|&(home, guest)| drafts[home].room_for_guests() / size(guest));
            if let Some((home, guest)) = roomiest {
                drafts[home].sections.insert(guest);
                drafts[home].guest_size += size(guest);
            }
        }
        drafts
    }

    /// Lists pairs of sections that have different homes, the likeliest to conflict first.
    fn links(&self, home_of: &[Option<usize>]) -> Vec<[usize; 2]> {
        let mut lines = Vec::new();
        for section in 0..self.sections.len() {
            let texts = self.blocks(section).flat_map(|(_, block)| block.lines());
            lines.extend(texts.map(|text| Line { section, text }));
        }
        let scored = links::between_sections(&lines, |one, other| home_of[one] != home_of[other]);
        let mut weights = BTreeMap::new();
        let mut ranked = Vec::new();
        for (pair, likeness) in scored {
            let weight = weights
                .entry(pair.map(|section| self.sections[section].file))
                .or_insert_with(|| weight_of(pair.map(|section| self.document(section))));
            ranked.push((likeness * *weight, pair));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, pair)| pair).collect()
    }

    fn packet(&self, chosen: &BTreeSet<usize>) -> Packet {
        let chosen: Vec<usize> = chosen.iter().copied().collect();
        let file_of = |section: usize| self.sections.get(section).map(|section| section.file);
        let stretches =
            chosen.chunk_by(|&one, &next| next == one + 1 && file_of(one) == file_of(next));
        let excerpt = |stretch: &[usize]| {
            let (first, document) = (stretch[0], self.document(stretch[0]));
            let is_whole = first.checked_sub(1).and_then(file_of) != file_of(first)
                && file_of(first + stretch.len()) != file_of(first);
            Excerpt {
                path: &document.path,
                loads: in_words(document.loading()),
                under: (!is_whole).then(|| self.sections[first].headings.clone()),
                blocks: stretch
                    .iter()
                    .flat_map(|&section| self.blocks(section))
                    .collect(),
            }
        };
        Packet::of_files(&stretches.map(excerpt).collect::<Vec<_>>())
    }
}

fn weight_of([one, other]: [&Document; 2]) -> f32 {
    if !one.can_meet(other) {
        APART_WEIGHT
    } else if one.loading().is_always_on() || other.loading().is_always_on() {
        ALWAYS_ON_WEIGHT
    } else {
        1.0
    }
}

fn in_words(loading: &Loading) -> String {
    let paths = loading.scope().paths;
    match &loading.task {
        Some(task) => format!("when {task} is used"),
        None if paths.is_empty() => "always".to_owned(),
        None => format!("for work on {}", paths.join(", ")),
    }
}
