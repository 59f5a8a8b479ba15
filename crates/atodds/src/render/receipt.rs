use atodds_api::wording::{NO_CONFLICT, count, to_read_against};
use atodds_core::text::one_line;
use atodds_detect::{
    Comparison, Verdict,
    question::{self, explain},
};
use atodds_engine::views::{ClaimRecord, Effects, Receipt, Related, WriteOutcome};

use super::{
    indent,
    style::{self, ALARM, CAUTION, GOOD, faint, marked, paint},
    tension,
};

/// Tells a coding agent, once, what to do with the related claims of its writes.
pub fn next_step(receipts: &[Receipt]) -> Option<String> {
    let ids: Vec<_> = receipts.iter().filter_map(to_read_against).collect();
    let own = match ids[..] {
        [] => return None,
        [only] => only.to_string(),
        _ => "YOUR_ID".to_owned(),
    };
    Some(format!(
        "Read the related claims. If one cannot be true together with yours, run \
        `atodds tensions flag {own} ITS_ID`. {NO_CONFLICT}"
    ))
}

pub fn written(receipt: &Receipt) -> String {
    outcome_and_effects(receipt, "") + &related(receipt)
}

pub fn checked(receipt: &Receipt) -> String {
    outcome_and_effects(receipt, "would be ") + &related(receipt)
}

pub(super) fn outcome_and_effects(receipt: &Receipt, prefix: &str) -> String {
    let (style, link) = match receipt.outcome {
        WriteOutcome::Stored => (GOOD, ""),
        WriteOutcome::Merged => (GOOD, " into"),
        WriteOutcome::Held => (CAUTION, ""),
        WriteOutcome::Disputed | WriteOutcome::Rejected => (ALARM, ""),
    };
    let subject = match &receipt.claim {
        Some(claim) => format!(
            "{}  {}",
            style::id(claim.record.id),
            one_line(&claim.record.text)
        ),
        None => format!("because {}", receipt.reason.as_deref().unwrap_or_default()),
    };
    let outcome = paint(style, format!("{prefix}{}{link}", receipt.outcome));
    format!("{outcome} {subject}\n{}", effects(&receipt.effects))
}

/// Lists the related claims, except those that are already shown as suspects.
fn related(receipt: &Receipt) -> String {
    let mut text = String::new();
    for Related { claim } in &receipt.related {
        let ClaimRecord {
            id, text: words, ..
        } = &claim.record;
        if receipt
            .effects
            .suspects
            .iter()
            .all(|suspect| suspect.claim.record.id != *id)
        {
            text += &format!(
                "  {} {}  {}\n",
                faint("related"),
                style::id(id),
                one_line(words)
            );
        }
    }
    text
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
    for rest in &effects.remainders {
        let ClaimRecord {
            id,
            text: words,
            rest_of,
            ..
        } = &rest.record;
        let note = rest_of.map(|note| note.to_string()).unwrap_or_default();
        let kept = faint(format!("keeps the rest of {note}:"));
        text += &format!("  {} {kept}  {}\n", style::id(id), one_line(words));
    }
    for suspect in &effects.suspects {
        let other = &suspect.claim.record;
        let score = faint(format!("{:.2}", suspect.score));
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
    if !effects.tensions.is_empty() {
        text += "\n";
    }
    text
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
    if comparison.verdict >= Verdict::Suspect
        && let Some(evidence) = &comparison.evidence
    {
        let [mark_a, mark_b] = evidence.marks();
        text += &format!("  A  {}\n  B  {}\n", marked(a, mark_a), marked(b, mark_b));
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

/// Shows what a review of claims has found in this many packets.
pub fn review(packets: usize, effects: &Effects) -> String {
    let mut text = String::new();
    for raised in &effects.tensions {
        text += &(tension::full(raised) + "\n");
    }
    text += &format!(
        "{} and {} in {}.\n",
        count(effects.tensions.len(), "tension"),
        count(effects.suspects.len(), "suspect"),
        count(packets, "packet")
    );
    if !effects.suspects.is_empty() {
        text +=
            &faint("`atodds tensions suspects` lists the suspects, each with the reader's reason.");
    }
    text
}
