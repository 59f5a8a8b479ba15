use atodds_core::text::one_line;
use atodds_engine::views::{Audit, AuditFinding, AuditSummary};

use super::{
    claim, count, indent,
    style::{STRONG, faint, paint},
    tension, time,
};

/// What it found, as a phrase.
pub fn tally(last: &AuditSummary) -> String {
    let found = [
        (last.tensions, "new tension"),
        (last.suspects, "new suspect"),
        (last.relapses, "relapse"),
        (last.weak_placements, "weakly placed rule"),
        (last.duplications, "duplicate group"),
    ];
    let found: Vec<String> =
        found.iter().filter(|it| it.0 > 0).map(|&(number, noun)| count(number, noun)).collect();
    if found.is_empty() { "nothing".into() } else { found.join(", ") }
}

pub fn summary(last: &AuditSummary) -> String {
    format!(
        "The audit of {} checked {} and found {}.\n",
        time(last.finished_at),
        count(last.checked, "claim"),
        tally(last)
    )
}

fn finding(it: &AuditFinding) -> String {
    let place = it.place.iter().map(|place| faint(one_line(place)) + "\n");
    let body: String = place.chain(it.claims.iter().map(claim::line)).collect();
    format!("{}  {}\n{}", paint(STRONG, it.kind), one_line(&it.description), indent(&body))
}

pub fn report(audit: &Audit) -> String {
    let ending = match &audit.last {
        _ if !audit.done => format!(
            "An audit is at {} of {}; `atodds audit` goes on with it.\n",
            audit.progress, audit.total
        ),
        Some(last) => summary(last),
        None => "There has been no audit yet.\n".into(),
    };
    let parts = audit.tensions.iter().map(tension::brief).chain(audit.findings.iter().map(finding));
    parts.chain([ending]).collect::<Vec<_>>().join("\n")
}
