//! What an agent would be given, and what it would not.

use atodds_api::{GetContext, GetStats, GetStatus, parse_time, wording::count};
use atodds_core::{Error, Result, context::DEFAULT_BUDGET, records::Tier};
use axum::response::Response;
use maud::{Markup, html};

use crate::web::{layout, parts, visit::Visit};

const MAX_BUDGET: usize = 20_000;
/// What would fit in this many more tokens is listed as next in line.
const LOOK_AHEAD: usize = 600;

fn query_form(visit: &Visit, budget: usize) -> Markup {
    let fields = &visit.fields;
    html! {
        form.filters {
            label.grow { "Task" input name="task" value=(fields.text("task")) data-key="/"; }
            label.narrow {
                "Budget in tokens"
                input type="number" name="budget" min="0" max=(MAX_BUDGET) value=(budget);
            }
            label.narrow { "Path" input name="path" value=(fields.text("path")); }
            label { "As of (optional)" input type="date" name="asOf" value=(fields.text("asOf")); }
            button.primary { "Preview" }
        }
    }
}

pub fn preview(visit: &Visit) -> Result<Response> {
    let fields = &visit.fields;
    let (task, path) = (fields.get("task"), fields.get("path"));
    let budget = fields
        .number("budget")?
        .unwrap_or(DEFAULT_BUDGET)
        .min(MAX_BUDGET);
    let as_of = fields
        .get("asOf")
        .map(|date| parse_time(&date))
        .transpose()
        .map_err(Error::invalid)?;
    let reply = visit.call(GetContext {
        task,
        path,
        budget: Some(budget),
        long_rules_on_top: Some(budget == DEFAULT_BUDGET),
        look_ahead: Some(LOOK_AHEAD),
        as_of,
        ..GetContext::default()
    })?;
    // Only the status can count the past, but it costs more, since it also lists what is stale.
    let by_status = if as_of.is_some() {
        let status = GetStatus {
            limit: Some(1),
            as_of,
            weeks: None,
        };
        visit.call(status)?.counts.claims
    } else {
        visit.call(GetStats {})?.claims
    };
    let next_in_line = reply.next_in_line.as_deref().unwrap_or_default();
    let context = &reply.context;
    let active = by_status.get("active").copied().unwrap_or(0);
    let served = context
        .entries
        .iter()
        .filter(|entry| entry.tier != Tier::L0)
        .count();
    let content = html! {
        (parts::heading(
            "Context preview",
            "The very text that an agent gets for a task and a budget.",
            &html! {},
        ))
        (query_form(visit, budget))
        @for skipped in &reply.skipped_checks {
            p.notice { "Matched by words alone: " (parts::message(&skipped.reason)) }
        }
        @if context.text.is_empty() {
            (parts::empty(
                "An agent would get nothing",
                if active == 0 { "No tension is open and no claim is active." } else { "No tension is open, and no active claim applies here and fits." },
            ))
        } @else {
            p.meta {
                "About " (count(context.total_tokens, "token"))
                ". Open tensions are outside the budget."
            }
            pre.block { (context.text) }
        }
        h2 { "Left out" }
        p {
            (count(active.saturating_sub(served), "active claim"))
            " did not fit, did not match, applied elsewhere or had expired. Never served as guidance:"
            @for (at, status) in ["disputed", "held", "superseded", "retired"].into_iter().enumerate() {
                @if at > 0 { "," }
                " "
                @let label = format!("{} {status}", by_status.get(status).unwrap_or(&0));
                // The lists are today's, so they are not linked from an earlier day.
                @if as_of.is_some() { (label) }
                @else { a href=(visit.url(format!("/claims?status={status}"))) { (label) } }
            }
            "."
        }
        @if !next_in_line.is_empty() {
            h3 { "Next in line" }
            ul.rows {
                @for entry in next_in_line {
                    li {
                        @if as_of.is_none() { (parts::link(visit, &entry.id)) }
                        (parts::short(entry.text.trim_start_matches("- ")))
                    }
                }
            }
        }
    };
    layout::page(visit, "/context", "Context preview", None, &content)
}
