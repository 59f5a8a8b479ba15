//! What needs a person, the worst first.

use atodds_api::{GetAudit, GetStats, GetStatus, wording};
use atodds_core::{Result, records::Impact};
use atodds_engine::views::{Audit, Stats, Status, Week};
use axum::response::Response;
use maud::{Markup, html};

use super::waiting;
use crate::web::{layout, parts, visit::Visit};

const SHOWN: usize = 5;
const WEEKS: u32 = 12;

fn chart(weeks: &[Week]) -> Markup {
    const HEIGHT: usize = 100;
    let most = weeks
        .iter()
        .map(|week| week.opened.max(week.settled))
        .max()
        .unwrap_or(0)
        .max(1);
    let opened: usize = weeks.iter().map(|week| week.opened).sum();
    let settled: usize = weeks.iter().map(|week| week.settled).sum();
    let bar = |class: &str, x: usize, count: usize, week: &Week| {
        let height = (count * HEIGHT).div_ceil(most);
        html! {
            rect class=(class) x=(x) y=(HEIGHT + 16 - height) width="14" height=(height) rx="2" {
                title { (count) " " (class) " in the week from " (week.start.strftime("%-d %b")) }
            }
            @if count > 0 { text x=(x + 7) y=(HEIGHT + 12 - height) { (count) } }
        }
    };
    html! {
        p.legend { span.opened { (opened) " raised" } span.settled { (settled) " settled" } }
        svg.chart viewBox="0 0 480 138" role="img"
            aria-label={ (opened) " tensions raised and " (settled) " settled in " (WEEKS) " weeks" }
        {
            line x1="0" x2="480" y1=(HEIGHT + 16) y2=(HEIGHT + 16) {}
            @for (at, week) in weeks.iter().enumerate() {
                (bar("opened", at * 40 + 5, week.opened, week))
                (bar("settled", at * 40 + 21, week.settled, week))
                @if at % 2 == 1 {
                    text x=(at * 40 + 20) y="133" { (week.start.strftime("%-d %b")) }
                }
            }
        }
    }
}

fn impact_tiles(visit: &Visit, stats: &Stats) -> Markup {
    html! {
        div.tiles {
            @for name in Impact::NAMES.iter().rev() {
                @let count = stats.open_by_impact.get(*name).copied().unwrap_or(0);
                a class={ "tile " @if count > 0 { (name) } }
                    href=(visit.url(format!("/tensions?impact={name}")))
                {
                    strong { (count) } " " (parts::words(name))
                }
            }
        }
    }
}

/// Shows what waits for a person beside the open tensions.
fn queues(visit: &Visit, status: &Status) -> Markup {
    let queues = waiting::queues(visit, status);
    let page = |name| visit.url(format!("/waiting/{name}"));
    html! {
        div.tiles.minor {
            @for queue in &queues {
                @let label = html! { strong { (queue.total) } " " (parts::words(queue.name)) };
                @if queue.total > 0 { a.tile href=(page(queue.name)) { (label) } }
                @else { div.tile { (label) } }
            }
        }
        @for queue in queues.iter().filter(|queue| queue.total > 0) {
            section id=(queue.name) {
                h2 { (parts::words(queue.name)) " " span.count { (queue.total) } }
                p.quiet {
                    (queue.about)
                    @if queue.total > SHOWN { " " a href=(page(queue.name)) { "See all " (queue.total) } }
                }
                (queue.rows(visit, 0, SHOWN))
            }
        }
    }
}

fn last_audit(visit: &Visit, audit: &Audit) -> Markup {
    html! {
        section.card {
            h2 { "Last audit" }
            @match &audit.last {
                Some(last) => p { (wording::audit_summary(last)) },
                None => {
                    p.quiet {
                        (parts::message(
                            "None yet. One runs on a schedule, or with `atodds audit`.",
                        ))
                    }
                },
            }
            @for finding in audit.findings.iter().take(SHOWN) {
                p.finding {
                    (parts::badge(finding.kind)) " " (parts::message(&finding.description))
                    @if let Some(place) = &finding.place { " " code { (parts::text(place)) } }
                }
                @for claim in finding.claims.iter().take(SHOWN) {
                    p.line {
                        (parts::link(visit, claim.record.id)) (parts::short(&claim.record.text))
                    }
                }
            }
            @if audit.findings.len() > SHOWN {
                p.quiet { (parts::message("`atodds audit --last` lists the rest.")) }
            }
        }
    }
}

pub fn show(visit: &Visit) -> Result<Response> {
    let status = visit.call(GetStatus {
        limit: Some(SHOWN),
        as_of: None,
        weeks: Some(WEEKS),
    })?;
    let stats = visit.call(GetStats {})?;
    let audit = visit.call(GetAudit {})?;
    let counts = &status.counts;
    let content = html! {
        div.heading {
            h1 {
                @match counts.disputed {
                    0 => "No open tensions",
                    open => (wording::count(open, "open tension"))
                }
            }
            @if let Some(worst) = status.disputed.first() {
                a.button.primary href=(visit.url(format!("/tensions/{}", worst.record.id))) {
                    "Start with the worst"
                }
            }
        }
        (impact_tiles(visit, &stats))
        @if counts.disputed > 0 { (parts::tension_rows(visit, &status.disputed)) }
        @else if counts.claims.values().sum::<usize>() == 0 {
            (parts::empty(
                "Nothing is recorded yet",
                "Add a claim under Claims, bring in your instruction files with `atodds import .`, \
                or connect an agent with `atodds setup`.",
            ))
        } @else {
            (parts::empty(
                "Nothing is disputed",
                "When two claims cannot both be true, \
                the question appears here and in every agent's context.",
            ))
        }
        (queues(visit, &status))
        div.columns {
            section.card {
                h2 { "Tensions by week" } (chart(status.weeks.as_deref().unwrap_or_default()))
            }
            (last_audit(visit, &audit))
        }
    };
    layout::page(visit, "", "Overview", None, &content)
}
