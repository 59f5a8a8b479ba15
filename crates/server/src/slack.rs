//! A webhook as a chat message. Claims are plain text in it: they link, format and mention nothing.

use atodds_api::wording::who;
use atodds_core::{
    records::{Action, Outcome, TensionChange, TensionStatus},
    text::{one_line, quoted},
};
use atodds_engine::views::{ClaimView, News};
use serde_json::{Value, json};

/// A block takes 3,000 characters, and escaping can turn one character into five.
const LINE_CHARS: usize = 590;

fn escaped(line: &str) -> String {
    let mut start: String = line.chars().take(LINE_CHARS).collect();
    if start.len() < line.len() {
        start.push('…');
    }
    // Some services read a bare @name as a mention, unless a word joiner follows the sign.
    start
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('@', "@\u{2060}")
}

pub fn message(news: &News) -> Value {
    let event = &news.event;
    let id = event.action.tension().map(String::from).unwrap_or_default();
    let (what, outcome) = match event.action {
        Action::OnTension { change, .. } => describe(change),
        _ => ("changed", None),
    };
    let mut lines = vec![format!(
        "{} {what} {id} in {}. For: {}.",
        who(&event.by),
        news.project,
        news.parties.join(", ")
    )];
    if matches!(event.action, Action::WebhookTested { .. }) {
        lines = vec![format!(
            "{} sent this test from {}.",
            who(&event.by),
            news.project
        )];
    }
    if let Some(tension) = &news.tension {
        let side = |letter, claim: &ClaimView| {
            format!(
                "{letter}, by {}: {}",
                claim.record.asserted_by.name,
                quoted(&claim.record.text)
            )
        };
        lines.extend([side("A", &tension.claim_a), side("B", &tension.claim_b)]);
        let impact = tension.record.impact.as_str().to_uppercase();
        lines.push(format!(
            "[{impact}] {}",
            one_line(&tension.record.actionable_question)
        ));
    }
    if let Some(reason) = &event.reason {
        let label = outcome.map_or("Reason", Outcome::as_str);
        lines.push(format!("{label}: {}", quoted(reason)));
    }
    let lines: Vec<String> = lines.iter().map(|line| escaped(line)).collect();
    let block = |line| {
        json!({
            "type": "section",
            "text": { "type": "plain_text", "text": line, "emoji": false },
        })
    };
    json!({
        "text": lines.join("\n"),
        "blocks": lines.iter().map(block).collect::<Vec<_>>(),
        "mrkdwn": false,
        "parse": "none",
        "unfurl_links": false,
        "unfurl_media": false,
    })
}

/// Returns what was done to the tension, and the outcome that was chosen or proposed.
fn describe(change: TensionChange) -> (&'static str, Option<Outcome>) {
    match change {
        TensionChange::Raised {
            to: TensionStatus::Open,
            ..
        } => ("opened", None),
        TensionChange::Raised { .. } => ("challenged a confirmed claim in", None),
        TensionChange::Resolved { outcome, .. } => ("settled", Some(outcome)),
        TensionChange::Reopened { .. } => ("reopened", None),
        TensionChange::Deleted { .. } => ("deleted", None),
        TensionChange::ProposalFiled { outcome } => ("proposed an answer to", Some(outcome)),
        TensionChange::Mooted { .. } => ("ended a side of", None),
        TensionChange::Rated { .. } => ("rated", None),
    }
}
