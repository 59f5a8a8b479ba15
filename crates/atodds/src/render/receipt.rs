use atodds_core::{
    question,
    text::one_line,
    verdict::{Comparison, Verdict},
};
use atodds_engine::{
    import::Row,
    views::{Effects, Receipt, WriteOutcome, explain},
};

use super::{
    count, indent,
    style::{self, ALARM, CAUTION, GOOD, faint, marked, paint},
    tension,
};

pub fn written(receipt: &Receipt) -> String {
    headed(receipt, "")
}

pub fn checked(receipt: &Receipt) -> String {
    headed(receipt, "would be ")
}

fn headed(receipt: &Receipt, mood: &str) -> String {
    let (style, link) = match receipt.outcome {
        WriteOutcome::Stored => (GOOD, ""),
        WriteOutcome::Merged => (GOOD, " into"),
        WriteOutcome::Held => (CAUTION, ""),
        WriteOutcome::Disputed | WriteOutcome::Rejected => (ALARM, ""),
    };
    let subject = match &receipt.claim {
        Some(claim) => format!("{}  {}", style::id(claim.record.id), one_line(&claim.record.text)),
        None => format!("because {}", receipt.reason.as_deref().unwrap_or_default()),
    };
    format!(
        "{} {subject}\n{}",
        paint(style, format!("{mood}{}{link}", receipt.outcome)),
        effects(&receipt.effects)
    )
}

pub fn effects(effects: &Effects) -> String {
    let mut text = String::new();
    for changed in &effects.changed {
        text += &format!(
            "  {} {}\n",
            style::id(&changed.id),
            faint(format!("{} → {}", changed.from, changed.to))
        );
    }
    for suspect in &effects.suspects {
        let (other, score) = (&suspect.claim.record, faint(format!("{:.2}", suspect.score)));
        text += &format!(
            "  {} {}  {}  {score}\n",
            paint(CAUTION, "may conflict with"),
            style::id(other.id),
            one_line(&other.text)
        );
    }
    for raised in &effects.tensions {
        text += &format!("\n{}", indent(&tension::full(raised)));
    }
    text + if effects.tensions.is_empty() { "" } else { "\n" }
}

/// The rows that need attention, then the totals.
pub fn imported(rows: &[Row], receipts: &[Receipt], confirmed: bool) -> String {
    let mut text = String::new();
    for (row, receipt) in rows.iter().zip(receipts) {
        let Effects { tensions, suspects, changed, .. } = &receipt.effects;
        if receipt.outcome == WriteOutcome::Rejected
            || tensions.len() + suspects.len() + changed.len() > 0
        {
            text +=
                &format!("{} {}", faint(format!("{}:", one_line(&row.place))), written(receipt));
        }
    }
    let tally = |name: &&str| match receipts
        .iter()
        .filter(|receipt| receipt.outcome.as_str() == *name)
        .count()
    {
        0 => None,
        number => Some(format!("{number} {name}")),
    };
    let tallies: Vec<String> = WriteOutcome::NAMES.iter().filter_map(tally).collect();
    let authority = if confirmed { "confirmed" } else { "unconfirmed" };
    text + &format!("Imported {}, {authority}: {}.", count(rows.len(), "row"), tallies.join(", "))
}

pub fn comparison(a: &str, b: &str, comparison: &Comparison) -> String {
    let style = match comparison.verdict {
        Verdict::Contradiction => ALARM,
        Verdict::Suspect => CAUTION,
        Verdict::Duplicate | Verdict::Compatible => GOOD,
    };
    let mut text = format!(
        "{} {}\n",
        paint(style, comparison.verdict),
        faint(format!("{:.2}", comparison.score))
    );
    if let Some(evidence) =
        comparison.evidence.as_ref().filter(|_| comparison.verdict >= Verdict::Suspect)
    {
        text +=
            &format!("  A  {}\n  B  {}\n", marked(a, evidence.span_a), marked(b, evidence.span_b));
        if comparison.verdict == Verdict::Contradiction {
            text += &format!(
                "  {}  {}\n",
                question::ask(a, b, evidence),
                faint(explain(evidence.check))
            );
        }
    }
    text
}
