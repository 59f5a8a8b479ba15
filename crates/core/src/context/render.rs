//! The block's text. Users' words go in quotes, on one line, and can imitate no mark.

use std::fmt::Write;

use super::{Entry, Overruled, Pinned, estimate_tokens};
use crate::{
    records::{
        Claim, ClaimId, Kind, Layer, Outcome, Standing, Tension, Tier, Timestamp, days_between,
    },
    text::{one_line, quoted},
};

pub const SHORTEST_LINE_TOKENS: usize = 12;
const MARKS: [&str; 7] = [
    "critical",
    "high",
    "medium",
    "low",
    "confirmed",
    "unconfirmed",
    "relayed",
];
/// Starts a line in which atodds speaks for itself, beside a block.
pub const NOTE: &str = "(atodds:";
const WHAT_STANDS: &str = "### What Stands";
const OVER_LIMIT: &str = "more raised by agents, over their allowance: `atodds status`)";
const OMITTED: &str = "more left out: `atodds recall`)";
const CUT: &str = "did not fit here: `atodds tensions` or the list_tensions tool has them all)";
/// Room for every heading and count.
pub(super) const FRAME_BYTES: usize = 400;

pub(super) fn heading(tier: Tier) -> &'static str {
    match tier {
        Tier::L0 => "### Unresolved Contradictions",
        Tier::L1 => "### Standing Rules",
        Tier::L2 | Tier::L3 => "### Team Memory",
    }
}

pub(super) fn footer_tokens() -> usize {
    estimate_tokens(&format!("(999999 {OMITTED}")) + 2
}

pub(super) fn block(
    entries: &[Entry],
    overruled: &[Entry],
    over_limit: usize,
    omitted: usize,
    cut: usize,
) -> String {
    let section = |tiers: &[Tier], last: Option<String>| {
        let lines = entries
            .iter()
            .filter(|it| tiers.contains(&it.tier))
            .map(|it| it.text.clone());
        let lines: Vec<String> = lines.chain(last).collect();
        (!lines.is_empty()).then(|| format!("{}\n{}\n", heading(tiers[0]), lines.join("\n")))
    };
    let overruled: Vec<&str> = overruled.iter().map(|entry| entry.text.as_str()).collect();
    let sections = [
        (cut > 0).then(|| {
            format!(
                "({cut} open tension{} {CUT}\n",
                if cut == 1 { "" } else { "s" }
            )
        }),
        section(
            &[Tier::L0],
            (over_limit > 0).then(|| format!("({over_limit} {OVER_LIMIT}")),
        ),
        (!overruled.is_empty()).then(|| format!("{WHAT_STANDS}\n{}\n", overruled.join("\n"))),
        section(&[Tier::L1], None),
        section(&[Tier::L2, Tier::L3], None),
        (omitted > 0).then(|| format!("({omitted} {OMITTED}\n")),
    ];
    sections
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn tension_line(tension: &Tension, a: &Claim, b: &Claim) -> String {
    let [a, b] = [a, b].map(statement);
    about(
        tension,
        &format!("{a} conflicts with {b}. {}", ask(tension)),
    )
}

pub(super) fn pinned_line(pinned: &Pinned) -> String {
    let Pinned { tension, a, b, .. } = *pinned;
    let against_gone_line = |side: &Claim| {
        format!(
            "{} conflicted with a line that is no longer in this checkout",
            statement(side)
        )
    };
    let words = match (pinned.is_gone, pinned.answer) {
        ([true, true], _) => "Two lines conflicted, and neither is in this checkout".to_owned(),
        ([true, false], _) => against_gone_line(b),
        ([false, true], _) => against_gone_line(a),
        (_, None) => return tension_line(tension, a, b),
        (_, Some(answer)) => {
            let chosen = match answer {
                Outcome::AWins | Outcome::APrecedes => "chose the first",
                Outcome::BWins | Outcome::BPrecedes => "chose the second",
                _ => "has answered",
            };
            let [a, b] = [a, b].map(statement);
            format!("{a} conflicts with {b}. The user {chosen}, and has yet to confirm it")
        }
    };
    about(tension, &words)
}

pub(super) fn overruled_line(overruled: &Overruled) -> String {
    let Overruled { tension, words, .. } = overruled;
    let said = statement(words);
    let standing = overruled.standing.as_ref().map(statement);
    let text = match (words.origins().next(), standing) {
        (Some(origin), standing) if words.is_line() => {
            let mut text = format!("{} says {said}, ", disarm(&one_line(&origin.path)));
            text += &standing.map_or_else(
                || "which a person has retired".to_owned(),
                |standing| format!("but a person has confirmed {standing}, which stands"),
            );
            if let Some(ruling) = &tension.resolution {
                let _ = write!(text, ": {}", disarm(&quoted(&ruling.reason)));
            }
            text
        }
        (_, standing) if overruled.asks() => format!(
            "The user has said {said}, but {} stays in force until they rule. {}",
            standing.unwrap_or_default(),
            ask(tension)
        ),
        (_, standing) => format!(
            "The user wants {said}, but {} stays in force until they confirm that",
            standing.unwrap_or_default()
        ),
    };
    about(tension, &text)
}

fn about(tension: &Tension, words: &str) -> String {
    let impact = tension.impact.as_str().to_uppercase();
    format!("- [{impact}] {words} ({})", tension.id)
}

fn ask(tension: &Tension) -> String {
    format!("Ask: {}", disarm(&one_line(&tension.actionable_question)))
}

/// It counts from when the claim was first said, which no later act of an agent changes.
fn age(claim: &Claim, now: Timestamp) -> String {
    match days_between(claim.asserted_at, now) as u32 {
        0 => "today".into(),
        1 => "a day ago".into(),
        days @ ..60 => format!("{days} days ago"),
        days @ ..730 => format!("{} months ago", days / 30),
        days => format!("{} years ago", days / 365),
    }
}

pub(super) fn claim_line(
    claim: &Claim,
    now: Timestamp,
    is_active: impl Fn(ClaimId) -> bool,
) -> String {
    let mut marks = vec![match (claim.is_confirmed(), claim.relayed) {
        (true, _) => "confirmed",
        (false, true) => "relayed",
        (false, false) => "unconfirmed",
    }];
    marks.extend((claim.layer != Layer::Memory).then_some(claim.layer.as_str()));
    marks.extend((claim.kind != Kind::Fact).then_some(claim.kind.as_str()));
    let mut line = format!("- [{}] {}", marks.join(" "), statement(claim));
    // A line is as new as the checkout that has it.
    if !claim.is_confirmed() && !claim.is_line() {
        let _ = write!(line, "; {}", age(claim, now));
    }
    for note in &claim.notes {
        let (tension, other, reason) = (note.tension, note.other, disarm(&quoted(&note.reason)));
        let _ = match note.standing {
            Standing::Upheld | Standing::Merged => write!(line, "; settled in {tension}: {reason}"),
            _ if !is_active(other) => Ok(()),
            Standing::Precedes => write!(line, "; overrides {other} where they meet: {reason}"),
            Standing::Yields => write!(line, "; gives way to {other} where they meet"),
            Standing::Coexists => write!(line, "; stands beside {other}: {reason}"),
        };
    }
    format!("{line} ({})", claim.id)
}

fn statement(claim: &Claim) -> String {
    let mut text = quoted(&claim.text);
    if !claim.scope.paths.is_empty() {
        let _ = write!(text, " in {}", quoted(&claim.scope.paths.join(", ")));
    }
    if let Some(when) = &claim.scope.when {
        let _ = write!(text, " when {}", quoted(when));
    }
    disarm(&text)
}

/// Swaps the bracket of anything that looks like a mark, and breaks up heading signs.
fn disarm(text: &str) -> String {
    let mut pieces = text.split('[');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if starts_with_mark(piece) {
            let _ = write!(safe, "({}", piece.replacen(']', ")", 1));
        } else {
            let _ = write!(safe, "[{piece}");
        }
    }
    safe.replace("###", "#\\#\\#")
}

fn starts_with_mark(text: &str) -> bool {
    let word = text
        .trim_start()
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    MARKS.iter().any(|mark| word.eq_ignore_ascii_case(mark))
}

/// Whether the text is a context block, or a line of one, that is being fed back.
pub fn is_own_output(text: &str) -> bool {
    text.lines()
        .map(|line| line.trim().trim_start_matches(['-', '*', '>', ' ']))
        .any(|line| {
            let ends_with_id = line.rsplit_once(" (").is_some_and(|(_, id)| {
                let number = id.strip_prefix("c-").or_else(|| id.strip_prefix("t-"));
                number
                    .and_then(|it| it.strip_suffix(')'))
                    .is_some_and(|it| it.parse::<u32>().is_ok())
            });
            (ends_with_id && line.strip_prefix('[').is_some_and(starts_with_mark))
                || [Tier::L0, Tier::L1, Tier::L2]
                    .iter()
                    .any(|&tier| line == heading(tier))
                || line == WHAT_STANDS
                || line.starts_with(NOTE)
                || [OVER_LIMIT, OMITTED, CUT]
                    .iter()
                    .any(|ending| line.ends_with(ending))
        })
}
