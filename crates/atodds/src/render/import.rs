//! The report of an import.

use std::collections::BTreeMap;

use atodds_api::wording::count;
use atodds_core::{records::TensionStatus, text::one_line};
use atodds_engine::views::{ClaimRecord, Effects, FileImport, Receipt, WriteOutcome};

use super::{
    receipt::{effects, outcome_and_effects},
    style::{self, CAUTION, faint, paint},
};

const MOST_SHOWN: usize = 10;

/// Chooses every rejected row, and the few others that most need a look: open tensions first, suspects last.
fn shown_rows(done: &[FileImport]) -> Vec<usize> {
    let (mut rejected, mut others) = (Vec::new(), Vec::new());
    for (at, line) in done.iter().enumerate() {
        match line {
            FileImport::Row { receipt, .. } if receipt.outcome == WriteOutcome::Rejected => {
                rejected.push(at)
            }
            FileImport::Row { receipt, .. } if needs_attention(receipt) => {
                others.push((
                    receipt.outcome != WriteOutcome::Disputed,
                    receipt.effects.tensions.is_empty(),
                    at,
                ));
            }
            _ => {}
        }
    }
    others.sort_unstable();
    rejected.extend(others.iter().take(MOST_SHOWN).map(|(.., at)| at));
    rejected
}

fn contradictions(done: &[FileImport]) -> String {
    let tensions = done.iter().flat_map(|line| &line.effects().tensions);
    let statuses: BTreeMap<_, _> = tensions
        .map(|tension| (tension.record.id, tension.record.status))
        .collect();
    let with = |wanted| {
        statuses
            .values()
            .filter(|status| **status == wanted)
            .count()
    };
    let (open, ranked) = (with(TensionStatus::Open), with(TensionStatus::Noted));
    let mut parts = Vec::new();
    if open > 0 {
        parts.push(format!("{open} for a person to settle"));
    }
    if ranked > 0 {
        parts.push(format!(
            "{ranked} where one side is served and the other held"
        ));
    }
    if parts.is_empty() {
        return String::new();
    }
    format!(
        "Found {}: {}. `atodds status` lists them.\n",
        count(open + ranked, "contradiction"),
        parts.join(", and ")
    )
}

fn needs_attention(receipt: &Receipt) -> bool {
    let Effects {
        tensions,
        suspects,
        changed,
        ..
    } = &receipt.effects;
    receipt.outcome == WriteOutcome::Rejected || tensions.len() + suspects.len() + changed.len() > 0
}

/// Shows what became of a claim whose line has gone from its file.
fn lost_claim(outcome: &str, claim: &ClaimRecord, reason: &str, all_effects: &Effects) -> String {
    let mut on_others = all_effects.clone();
    on_others
        .changed
        .retain(|changed| changed.id != claim.id.to_string());
    format!(
        "{} {}  {}  {}\n{}",
        paint(CAUTION, outcome),
        style::id(claim.id),
        one_line(&claim.text),
        faint(one_line(reason)),
        effects(&on_others)
    )
}

/// Shows the rows that need attention, then the totals.
pub fn report(done: &[FileImport], confirmed: bool) -> String {
    let mut text = String::new();
    let (mut rows, mut unshown) = (0, 0);
    let shown = shown_rows(done);
    let mut tallies: Vec<(&str, usize)> = Vec::new();
    for (at, line) in done.iter().enumerate() {
        let name = match line {
            FileImport::Row {
                place,
                unchanged,
                receipt,
            } => {
                if shown.contains(&at) {
                    let place = faint(format!("{}:", one_line(place)));
                    text += &format!("{place} {}", outcome_and_effects(receipt, ""));
                } else if needs_attention(receipt) {
                    unshown += 1;
                }
                rows += 1;
                if *unchanged {
                    "unchanged"
                } else {
                    receipt.outcome.as_str()
                }
            }
            FileImport::Lost {
                outcome,
                claim,
                reason,
                effects,
            } => {
                text += &lost_claim(outcome, &claim.record, reason, effects);
                outcome.as_str()
            }
        };
        match tallies.iter_mut().find(|(known, _)| *known == name) {
            Some((_, number)) => *number += 1,
            None => tallies.push((name, 1)),
        }
    }
    if unshown > 0 {
        text += &format!(
            "… and {} like these; --json prints every row.\n",
            count(unshown, "more row")
        );
    }
    text += &contradictions(done);
    if tallies.iter().any(|(name, _)| *name == "proposed") {
        text += "These still stand. A person's import ends a claim whose line has gone, and a confirmed one only \
            if the person who confirmed it adds --confirm. `atodds status` lists them.\n";
    }
    text + &import_totals(rows, &tallies, confirmed)
}

fn import_totals(rows: usize, tallies: &[(&str, usize)], confirmed: bool) -> String {
    let tallies: Vec<String> = tallies
        .iter()
        .map(|(name, number)| format!("{number} {name}"))
        .collect();
    let tallies = if tallies.is_empty() {
        "nothing found".into()
    } else {
        tallies.join(", ")
    };
    let authority = if confirmed {
        "confirmed"
    } else {
        "unconfirmed"
    };
    format!("Imported {}, {authority}: {tallies}.", count(rows, "row"))
}
