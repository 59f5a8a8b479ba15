//! The block's text. Users' words go in quotes, on one line, and can imitate no mark.

use std::{
    fmt::{Display, Write},
    sync::LazyLock,
};

use super::{Entry, Overruled, Pinned, Wording, estimate_tokens};
use crate::{
    records::{
        Claim, ClaimId, Kind, Layer, Outcome, Standing, Tension, Tier, Timestamp, day,
        days_between, last_day,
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
/// Stands before an id of the personal store.
pub const PERSONAL: &str = "personal ";
const PERSONAL_MEMORY: &str = "### Personal Memory (the team's confirmed rules go first)";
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

pub(super) static FOOTER_TOKENS: LazyLock<usize> =
    LazyLock::new(|| estimate_tokens(&format!("(999999 {OMITTED}")) + 2);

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

/// Words a tension as a context does at its plainest.
pub fn tension_line(tension: &Tension, a: &Claim, b: &Claim) -> String {
    let [a, b] = [a, b].map(|side| statement(side, &side.text));
    about(tension, &conflict(tension, &a, &b), false)
}

/// Says that a person's own claim gives way to one that their team has confirmed.
pub fn yielding_line(own: &Claim, teams: &Claim) -> String {
    let [own_words, teams_words] = [own, teams].map(|claim| statement(claim, &claim.text));
    let id = id_in_brackets(own.id, true);
    format!(
        "- [confirmed] The team's {teams_words} ({}) goes before the user's own {own_words} {id}",
        teams.id
    )
}

fn conflict(tension: &Tension, a: &str, b: &str) -> String {
    format!("{a} conflicts with {b}. {}", ask(tension))
}

pub(super) fn with_personal_headings(block: &str) -> String {
    let line = |line: &str| match line.strip_prefix("### ") {
        Some("Team Memory") => format!("{PERSONAL_MEMORY}\n"),
        Some(title) => format!("### Personal: {title}\n"),
        // The counts at the end name commands, which must lead to the same store.
        None if line.starts_with('(') => line.replace("`atodds ", "`atodds --personal ") + "\n",
        None => format!("{line}\n"),
    };
    block.lines().map(line).collect()
}

pub(super) fn pinned_line(pinned: &Pinned, wording: Wording) -> String {
    let Pinned { tension, a, b, .. } = *pinned;
    let statement = |side: &Claim| side_of_tension(side, wording);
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
        (_, None) => conflict(tension, &statement(a), &statement(b)),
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
    about(tension, &words, wording.is_personal)
}

pub(super) fn overruled_line(overruled: &Overruled, wording: Wording) -> String {
    let Overruled { tension, words, .. } = overruled;
    let statement = |side: &Claim| side_of_tension(side, wording);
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
    about(tension, &text, wording.is_personal)
}

fn about(tension: &Tension, words: &str, is_personal: bool) -> String {
    let impact = tension.impact.as_str().to_uppercase();
    format!(
        "- [{impact}] {words} {}",
        id_in_brackets(tension.id, is_personal)
    )
}

fn ask(tension: &Tension) -> String {
    format!("Ask: {}", disarm(&one_line(&tension.actionable_question)))
}

/// It counts from when the claim was first said, which no later act of an agent changes.
fn age(claim: &Claim, now: Timestamp) -> String {
    match days_between(claim.true_at(), now) as u32 {
        0 => "today".into(),
        1 => "a day ago".into(),
        days @ ..60 => format!("{days} days ago"),
        days @ ..730 => format!("{} months ago", days / 30),
        days => format!("{} years ago", days / 365),
    }
}

pub(super) fn claim_line(
    claim: &Claim,
    wording: Wording,
    is_active: impl Fn(ClaimId) -> bool,
) -> String {
    let mut marks = vec![match (claim.is_confirmed(), claim.relayed) {
        (true, _) => "confirmed",
        (false, true) => "relayed",
        (false, false) => "unconfirmed",
    }];
    marks.extend((claim.layer != Layer::Memory).then_some(claim.layer.as_str()));
    marks.extend((claim.kind != Kind::Fact).then_some(claim.kind.as_str()));
    let (now, text) = (wording.now, claim.text_at(wording.now).unwrap_or_default());
    let mut line = format!(
        "- [{}] {}",
        marks.join(" "),
        attributed(claim, text, wording)
    );
    match claim.expires_at {
        Some(end) if end > now && claim.lasting_text.is_none() => {
            line += &format!("; until {}", last_day(end))
        }
        // A line was written at some time before it was imported.
        _ if !claim.is_line() && (wording.needs_date)(text) => {
            line += &format!("; said on {}", day(claim.true_at()))
        }
        _ => {}
    }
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
    format!("{line} {}", id_in_brackets(claim.id, wording.is_personal))
}

fn id_in_brackets(id: impl Display, is_personal: bool) -> String {
    format!("({}{id})", if is_personal { PERSONAL } else { "" })
}

fn side_of_tension(claim: &Claim, wording: Wording) -> String {
    let expired = if claim.text_at(wording.now).is_none() {
        ", which has expired,"
    } else {
        ""
    };
    attributed(claim, &claim.text, wording) + expired
}

fn attributed(claim: &Claim, text: &str, wording: Wording) -> String {
    let said = statement(claim, text);
    match (wording.speaker)(claim) {
        Some(name) => format!("{said} (\"I\" is {})", disarm(&one_line(&name))),
        None => said,
    }
}

fn statement(claim: &Claim, text: &str) -> String {
    let mut text = quoted(text);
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
    if !text.contains('[') && !text.contains('#') {
        return text.to_owned();
    }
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
                let id = id.strip_prefix(PERSONAL).unwrap_or(id);
                let number = id.strip_prefix("c-").or_else(|| id.strip_prefix("t-"));
                number
                    .and_then(|it| it.strip_suffix(')'))
                    .is_some_and(|it| it.parse::<u32>().is_ok())
            });
            (ends_with_id && line.strip_prefix('[').is_some_and(starts_with_mark))
                || [Tier::L0, Tier::L1, Tier::L2]
                    .iter()
                    .any(|&tier| line == heading(tier))
                || [WHAT_STANDS, PERSONAL_MEMORY].contains(&line)
                || line.starts_with(NOTE)
                || [OVER_LIMIT, OMITTED, CUT]
                    .iter()
                    .any(|ending| line.ends_with(ending))
        })
}
