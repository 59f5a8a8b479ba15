//! A reader's conflict as it is kept between scans, and the finding that it makes.

use std::ops::Range;

use atodds_core::records::{Impact, TensionType};
use atodds_detect::reader::{Conflict, Item, Quoted};
use serde::{Deserialize, Serialize};

use crate::{Directive, Document, Finding, Mood, Scanned, Side, place::Place};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    sides: [KeptSide; 2],
    #[serde(default)]
    also: Vec<KeptSide>,
    is_sure: bool,
    why: Option<String>,
    question: Option<String>,
    kind: Option<TensionType>,
    impact: Option<Impact>,
}

/// A side is found again by its whole lines, so it survives their moving and not their changing.
#[derive(Clone, Serialize, Deserialize)]
struct KeptSide {
    /// The path is from the project's root.
    path: String,
    line: usize,
    lines: String,
    /// The bytes of `lines` that were quoted.
    quote: Range<usize>,
}

impl KeptSide {
    fn of(quoted: Quoted, items: &[Item], prefix: &str) -> Option<Self> {
        let Item {
            text, path, line, ..
        } = items.get(quoted.item)?;
        let byte_of = |at| {
            text.char_indices()
                .nth(at)
                .map_or(text.len(), |(byte, _)| byte)
        };
        let quote = byte_of(quoted.span.start)..byte_of(quoted.span.end);
        let (before, after) = (text.get(..quote.start)?, text.get(quote.end..)?);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let end = quote.end + after.find('\n').unwrap_or(after.len());
        Some(Self {
            path: format!("{prefix}{}", path.as_ref()?),
            line: (*line)? + before.matches('\n').count(),
            lines: text.get(start..end)?.to_owned(),
            quote: quote.start - start..quote.end - start,
        })
    }

    /// Returns the quote as a directive, at the copy of its lines that is nearest to where they were.
    fn locate(&self, document: &Document) -> Option<Directive> {
        let (mut start, mut copies) = (0, Vec::new());
        for (number, line) in (1_usize..).zip(document.text.split('\n')) {
            let rest = document.text.get(start..)?.strip_prefix(&self.lines);
            if rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('\n')) {
                copies.push((number, start));
            }
            start += line.len() + 1;
        }
        let nearest = copies
            .into_iter()
            .min_by_key(|(number, _)| number.abs_diff(self.line));
        let (line, start) = nearest?;
        let words: Vec<&str> = self
            .lines
            .get(self.quote.clone())?
            .split_whitespace()
            .collect();
        Some(Directive {
            end_line: line + self.lines.matches('\n').count(),
            source: start + self.quote.start..start + self.quote.end,
            ..Directive::new(&words.join(" "), Mood::Rule, line)
        })
    }
}

/// Returns the parsed directive that holds most of the quote. With it, a finding has the id that the
/// offline scan would give it, and a ruling can edit its line.
fn directive_at<'a>(document: &'a Document, quote: &Directive) -> Option<&'a Directive> {
    let shared = |directive: &&Directive| {
        // The row of a table of directives has only a line.
        if directive.source.is_empty() && directive.line == quote.line {
            return quote.source.len();
        }
        let end = directive.source.end.min(quote.source.end);
        end.saturating_sub(directive.source.start.max(quote.source.start))
    };
    let best = document.directives.iter().rev().max_by_key(shared)?;
    (shared(&best) * 2 > quote.source.len()).then_some(best)
}

impl Kept {
    /// `prefix` leads from the project's root to the folder that the items' paths start in.
    pub fn of(conflict: &Conflict, items: &[Item], prefix: &str) -> Option<Self> {
        let [a, b] = conflict.sides.map(|side| KeptSide::of(side, items, prefix));
        let also = conflict.also.iter();
        Some(Self {
            sides: [a?, b?],
            also: also
                .filter_map(|&place| KeptSide::of(place, items, prefix))
                .collect(),
            is_sure: conflict.is_sure,
            why: conflict.why.clone(),
            question: conflict.question.clone(),
            kind: conflict.kind,
            impact: conflict.impact,
        })
    }

    /// Whether the items hold both its sides.
    pub fn is_among(&self, items: &[Item], prefix: &str) -> bool {
        self.sides.iter().all(|side| {
            let path = side.path.strip_prefix(prefix);
            let holds =
                |item: &Item| item.path.as_deref() == path && item.text.contains(&side.lines);
            items.iter().any(holds)
        })
    }

    /// Adds the conflict to a scan, if both its sides still stand in the documents.
    pub fn add_to(&self, scanned: &mut Scanned, documents: &[Document], prefix: &str) {
        let locate = |side: &KeptSide| {
            let path = side.path.strip_prefix(prefix)?;
            let file = documents
                .iter()
                .position(|document| document.path == path)?;
            Some((file, side.locate(&documents[file])?))
        };
        let [Some(a), Some(b)] = self.sides.each_ref().map(locate) else {
            return;
        };
        let parsed = [&a, &b].map(|(file, quote)| directive_at(&documents[*file], quote));
        let are_one = matches!(parsed, [Some(one), Some(other)] if one.text == other.text);
        let places = [(&a, parsed[0]), (&b, parsed[1])].map(|((file, quote), parsed)| Place {
            file: *file,
            document: &documents[*file],
            directive: parsed.filter(|_| !are_one).unwrap_or(quote),
        });

        let usual = Finding::conflict(
            places,
            Conflict::evidence(self.is_sure, self.why.as_deref()),
        );
        let mut finding = Finding {
            kind: self.kind.map_or(usual.kind, Into::into),
            impact: self.impact.unwrap_or(usual.impact),
            actionable_question: self.question.clone().unwrap_or(usual.actionable_question),
            ..usual
        };
        for (file, quote) in self.also.iter().filter_map(locate) {
            let document = &documents[file];
            let directive = directive_at(document, &quote).unwrap_or(&quote);
            let side = Side::from(&Place {
                file,
                document,
                directive,
            });
            if finding
                .sides
                .iter()
                .all(|known| known.place() != side.place())
            {
                finding.sides.push(side);
            }
        }
        // Of two findings with one id the first is kept, and a reader's words are the better ones.
        if self.is_sure {
            scanned.findings.insert(0, finding);
        } else {
            scanned.suspects.insert(0, finding);
        }
    }
}
