//! The pairs that may conflict.

use atodds_api::{self as api, SideInput, wording::count};
use atodds_core::{Error, Result};
use atodds_engine::views::SuspectView;
use axum::response::Response;
use maud::{Markup, html};

use super::recording;
use crate::web::{
    layout, parts,
    visit::{PAGE_ITEMS, Visit},
};

fn suspect_card(visit: &Visit, suspect: &SuspectView) -> Markup {
    let (a, b) = (suspect.claim_a.record.id, suspect.claim_b.record.id);
    let was_sent =
        visit.fields.text("a") == a.to_string() && visit.fields.text("b") == b.to_string();
    html! {
        div.card {
            p.meta {
                "Score " (format!("{:.2}", suspect.score)) " of 1 · " (parts::when(suspect.detected_at))
                @if let Some(review) = &suspect.review {
                    " · " (parts::who(&review.by))
                    @if review.conflict { " sees a conflict" }
                    @else { " sees no conflict" }
                }
            }
            @if let Some(reason) = &suspect.evidence.reason {
                p.finding { span.quiet { "The reader's reason: " } (parts::short(reason)) }
            }
            (parts::sides(visit, [&suspect.claim_a, &suspect.claim_b], &suspect.evidence, false))
            @if visit.may_act() {
                (visit.form("/suspects", "filters", html! {
                    input type="hidden" name="a" value=(a);
                    input type="hidden" name="b" value=(b);
                    label.grow {
                        "Why they do not conflict"
                        input name="reason" required
                            value=[was_sent.then(|| visit.fields.text("reason"))];
                    }
                    button name="act" value="dismiss" { "Dismiss" }
                    button.primary name="act" value="raise" formnovalidate { "Raise as a tension" }
                }))
            }
        }
    }
}

pub fn list(visit: &Visit, error: Option<&Error>) -> Result<Response> {
    let page = visit.call(api::ListSuspects {
        limit: Some(PAGE_ITEMS),
        cursor: visit.fields.get("cursor"),
    })?;
    let content = html! {
        (parts::heading(
            "Suspects",
            "Pairs that may conflict. Both are still served, and no agent is interrupted. The score is how sure the check is.",
            &html! {},
        ))
        (parts::problem(error))
        @if let Some(reason) = visit.fields.get("reason").filter(|_| error.is_some()) {
            p.meta { "You had typed: " q { (parts::text(&reason)) } }
        }
        @if page.suspects.is_empty() {
            (parts::empty(
                "No suspects",
                "A pair that the judge is unsure of waits here for a second look.",
            ))
        }
        @else { p.meta { (count(page.total, "suspect")) } }
        @for suspect in &page.suspects {
            (suspect_card(visit, suspect))
        }
        (parts::pager(visit, page.next_cursor.as_deref()))
    };
    layout::page(visit, "/suspects", "Suspects", error, &content)
}

pub fn decide(visit: &Visit) -> Result<Response> {
    let (claim_a, claim_b) = (visit.fields.required("a")?, visit.fields.required("b")?);
    let done = if visit.fields.text("act") == "raise" {
        recording::record(visit, "/suspects", || {
            let [claim_a, claim_b] = [claim_a, claim_b].map(|id| SideInput::Claim { id });
            Ok(api::CreateTension {
                claim_a,
                claim_b,
                actionable_question: None,
                impact: None,
            })
        })
    } else {
        let reason = visit.fields.text("reason").to_owned();
        let dismissed = visit.act(api::DismissSuspect {
            claim_a,
            claim_b,
            reason,
        });
        dismissed.map(|_| visit.redirect("/suspects?done=dismissed"))
    };
    done.or_else(|error| list(visit, Some(&error)))
}
