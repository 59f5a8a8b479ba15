//! A webhook as a chat message. Claims are plain text in it: they link, format and mention nothing.

use atodds_core::{
    records::{EventKind, TensionStatus},
    text::{one_line, quoted},
};
use atodds_engine::{views::ClaimView, webhooks::News};
use serde_json::{Value, json};

use crate::render::who;

/// A block takes 3,000 characters, and escaping makes up to five of one.
const LINE_CHARS: usize = 590;

fn escaped(line: &str) -> String {
    let mut start: String = line.chars().take(LINE_CHARS).collect();
    if start.len() < line.len() {
        start.push('…');
    }
    // Some services read a bare @name as a mention, unless a word joiner follows the sign.
    start.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@\u{2060}")
}

pub fn message(news: &News) -> Value {
    let (event, id) =
        (&news.event, news.event.about.tension.map(|id| id.to_string()).unwrap_or_default());
    let what = match event.kind {
        EventKind::TensionRaised
            if event.about.to.as_deref() == Some(TensionStatus::Open.as_str()) =>
        {
            "opened"
        }
        EventKind::TensionRaised => "challenged a confirmed claim in",
        EventKind::TensionResolved => "settled",
        EventKind::TensionReopened => "reopened",
        EventKind::TensionDeleted => "deleted",
        EventKind::ProposalFiled => "proposed an answer to",
        _ => "ended a side of",
    };
    let mut lines = vec![format!(
        "{} {what} {id} in {}. For: {}.",
        who(&event.by),
        news.project,
        news.parties.join(", ")
    )];
    if let Some(tension) = &news.tension {
        let side = |letter, it: &ClaimView| {
            format!("{letter}, by {}: {}", it.record.asserted_by.name, quoted(&it.record.text))
        };
        lines.extend([side("A", &tension.claim_a), side("B", &tension.claim_b)]);
        let impact = tension.record.impact.as_str().to_uppercase();
        lines.push(format!("[{impact}] {}", one_line(&tension.record.actionable_question)));
    }
    let outcome = event.about.detail.as_deref().unwrap_or("Reason");
    lines.extend(event.about.reason.iter().map(|reason| format!("{outcome}: {}", quoted(reason))));
    let lines: Vec<String> = lines.iter().map(|line| escaped(line)).collect();
    let block = |line| json!({ "type": "section", "text": { "type": "plain_text", "text": line, "emoji": false } });
    json!({
        "text": lines.join("\n"),
        "blocks": lines.iter().map(block).collect::<Vec<_>>(),
        "mrkdwn": false,
        "parse": "none",
        "unfurl_links": false,
        "unfurl_media": false,
    })
}
