use atodds_api::wording::{self, count, time, who};
use atodds_core::{
    records::Claim,
    text::{excerpt, one_line},
};
use atodds_engine::views::{Challenge, ClaimView, Notice, Status, TensionView};
use atodds_workspace::outdated::Outdated;

use super::{
    claim, event, indent,
    style::{self, CAUTION, GOOD, STRONG, faint, paint},
    tension,
};

fn section<T>(
    title: &str,
    total: usize,
    items: &[T],
    show: impl Fn(&T) -> String,
    next: &str,
) -> Option<String> {
    if total == 0 {
        return None;
    }
    let rest = if total > items.len() {
        format!(
            "… and {} more; raise --limit to see them\n",
            total - items.len()
        )
    } else {
        String::new()
    };
    let body = items.iter().map(show).collect::<String>() + &rest + &faint(next);
    let title = paint(STRONG, format!("{title} ({total})"));
    Some(format!("{title}\n{}", indent(&body)))
}

fn tension_line(view: &TensionView) -> String {
    let side = |claim: &ClaimView| {
        format!(
            "{} {} {}",
            style::id(claim.record.id),
            style::status(claim.record.status),
            excerpt(&claim.record.text)
        )
    };
    format!(
        "{}  {} against {}\n",
        style::id(view.record.id),
        side(&view.claim_b),
        side(&view.claim_a)
    )
}

fn heading(status: &Status) -> String {
    let tallies: Vec<String> = status
        .counts
        .claims
        .iter()
        .filter(|(_, number)| **number > 0)
        .map(|(name, number)| format!("{number} {name}"))
        .collect();
    let claims = if tallies.is_empty() {
        "no claims yet".into()
    } else {
        tallies.join(", ")
    };
    format!(
        "Project {}: {claims}. You are {}.\n",
        paint(STRONG, &status.project),
        who(&status.caller)
    )
}

fn notice(notice: &Notice) -> String {
    let claims: String = notice.claims.iter().map(claim::line).collect();
    event::line(&notice.event) + &indent(&claims)
}

fn stale(view: &ClaimView, outdated: &[Outdated]) -> String {
    let why = match outdated
        .iter()
        .find(|found| found.claim.record.id == view.record.id)
    {
        Some(found) => one_line(&found.description),
        None => format!("last verified {}", time(view.record.verified_at)),
    };
    format!("{}    {}\n", claim::line(view), faint(why))
}

fn challenge(challenge: &Challenge) -> String {
    let line = tension_line(&challenge.tension);
    match challenge.repeats {
        0 => line,
        repeats => format!(
            "{}, repeated {}\n",
            line.trim_end(),
            count(repeats as usize, "time")
        ),
    }
}

/// Returns a section for each list that has something in it.
fn sections(status: &Status, outdated: &[Outdated], giving_way: &[(Claim, Claim)]) -> Vec<String> {
    let counts = &status.counts;
    let overrule = "Overrule one with `atodds resolve ID`.";
    let sections = [
        section(
            "Disputed",
            counts.disputed,
            &status.disputed,
            tension::brief,
            "Settle them with `atodds resolve`.",
        ),
        section(
            "Stale",
            counts.stale,
            &status.stale,
            |view| stale(view, outdated),
            "Run `atodds confirm ID` if it still holds, or `atodds retire ID`.",
        ),
        section(
            "Expired",
            counts.expired,
            &status.expired,
            claim::with_provenance,
            "What has expired is not served. Clear it with `atodds retire ID`, or renew it with `atodds remember TEXT --until DAY --supersedes ID`.",
        ),
        section(
            "Your own claims that give way here",
            giving_way.len(),
            giving_way,
            |(own, teams)| claim::giving_way(own, teams),
            "Only you see these. Change yours with `atodds --personal edit ID`.",
        ),
        section(
            "Unanswered",
            counts.unanswered,
            &status.unanswered,
            claim::line,
            "Answer one with `atodds remember TEXT --supersedes ID`.",
        ),
        section(
            "Challenges",
            counts.challenges,
            &status.challenges,
            challenge,
            "Overrule one with `atodds resolve ID`, or let a retired claim back with `atodds confirm ID`.",
        ),
        section(
            "Proposals",
            counts.proposals,
            &status.proposals,
            tension_line,
            "Read one with `atodds tensions show ID`; take it with `atodds resolve ID --accept`.",
        ),
        section(
            "Gone from their files",
            counts.file_changes,
            &status.file_changes,
            claim::line,
            "Their lines were edited or removed, perhaps by an agent. Read the file, then restore it or run `atodds import FILE --confirm`.",
        ),
        section(
            "Suspects",
            counts.suspects,
            &status.suspects,
            tension::suspect,
            tension::SUSPECT_HINT,
        ),
        section(
            "Ranked lately without a person",
            counts.agent_rank,
            &status.agent_rank,
            tension_line,
            overrule,
        ),
        section(
            "Over the agents' allowance",
            counts.over_limit,
            &status.over_limit,
            tension_line,
            overrule,
        ),
        section(
            "Your inbox",
            counts.inbox,
            &status.inbox,
            notice,
            "Empty it with `atodds status --mark-read`.",
        ),
    ];
    sections.into_iter().flatten().collect()
}

pub fn status(
    status: &Status,
    outdated: &[Outdated],
    giving_way: &[(Claim, Claim)],
    degradation: Option<&str>,
) -> String {
    let mut parts = sections(status, outdated, giving_way);
    if parts.is_empty() {
        parts.push(paint(GOOD, "Nothing is disputed, stale or unanswered.") + "\n");
    }
    parts.extend(status.last_audit.as_ref().map(wording::audit_summary));
    let mut text = format!("{}\n{}", heading(status), parts.join("\n"));
    let label = paint(CAUTION, "note:");
    if status.counts.unchecked > 0 {
        let claims = count(status.counts.unchecked, "claim");
        text += &format!("{label} {claims} not yet checked by the models\n");
    }
    if let Some(cause) = &status.reader_failure {
        let cause = one_line(cause);
        text += &format!("{label} new claims are waiting for the reader, {cause}\n");
    }
    if let Some(degradation) = degradation {
        text += &format!("{label} {degradation}\n");
    }
    text
}
