//! The pages that are one list: tensions, rulings and projects.

use atodds_api as api;
use atodds_api::{StatusFilter, protocol::project_path, wording::count};
use atodds_core::Result;
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;

use crate::web::{
    layout, parts,
    visit::{PAGE_ITEMS, Visit},
};

const LIMIT: Option<usize> = Some(PAGE_ITEMS);

pub fn tensions(visit: &Visit) -> Result<Response> {
    let fields = &visit.fields;
    let status = fields.choice("status")?;
    let impact = fields.choice("impact")?;
    let search = fields.get("search");
    let is_filtered = status.is_some_and(|filter| filter != StatusFilter::Open)
        || impact.is_some()
        || search.is_some();
    let page = visit.call(api::ListTensions {
        status,
        impact,
        search,
        limit: LIMIT,
        cursor: fields.get("cursor"),
    })?;
    let challenges = if is_filtered {
        0
    } else {
        visit
            .call(api::GetStatus {
                limit: Some(1),
                as_of: None,
                weeks: None,
            })?
            .counts
            .challenges
    };
    let record = html! {
        @if visit.may_act() { a.button href=(visit.url("/tensions/new")) { "Record a tension" } }
    };
    let content = html! {
        (parts::heading(
            "Tensions",
            "Claims that cannot both be true, the most severe first.",
            &record,
        ))
        form.filters role="search" {
            (parts::search(visit))
            (parts::select(visit, "status", "Status", None, StatusFilter::NAMES))
            (parts::impact_select(visit, "Any"))
            button { "Filter" }
        }
        @if challenges > 0 {
            p.notice.info {
                a href=(visit.url("/waiting/challenges")) { (count(challenges, "challenge")) }
                " to what a person holds can be overruled. Until then, the person's claim stands."
            }
        }
        @if page.tensions.is_empty() && is_filtered {
            (parts::empty("No tension matches", "Try other words, or the status All."))
        } @else if page.tensions.is_empty() {
            (parts::empty(
                if challenges > 0 { "No tension is open" } else { "The queue is clear" },
                "Past decisions are under Rulings.",
            ))
        } @else {
            p.meta {
                (count(page.total, "tension"))
                span.keys { " · " kbd { "j" } " " kbd { "k" } " move, " kbd { "Enter" } " opens" }
            }
            (parts::tension_rows(visit, &page.tensions))
        }
        (parts::pager(visit, page.next_cursor.as_deref()))
    };
    layout::page(visit, "/tensions", "Tensions", None, &content)
}

pub fn rulings(visit: &Visit) -> Result<Response> {
    let search = visit.fields.get("search");
    let page = visit.call(api::ListRulings {
        search: search.clone(),
        reopened: Some(true),
        limit: LIMIT,
        cursor: visit.fields.get("cursor"),
    })?;
    let content = html! {
        (parts::heading(
            "Rulings",
            "What people have settled and why, the latest first.",
            &html! {},
        ))
        form.filters role="search" { (parts::search(visit)) button { "Search" } }
        @if page.tensions.is_empty() && search.is_some() {
            (parts::empty(
                "No ruling matches",
                "The search covers the claims, the reasons and the lessons.",
            ))
        } @else if page.tensions.is_empty() {
            (parts::empty("No rulings yet", "Settle a tension, and its reason is kept here."))
        } @else {
            p.meta { (count(page.total, "ruling")) } (parts::tension_rows(visit, &page.tensions))
        }
        (parts::pager(visit, page.next_cursor.as_deref()))
    };
    layout::page(visit, "/rulings", "Rulings", None, &content)
}

pub fn projects(visit: &Visit) -> Result<Response> {
    let mut error = None;
    if let Some(key) = visit.fields.get("key") {
        match visit.check_reach(&key) {
            Ok(()) => return Ok(Redirect::to(&project_path(&key)).into_response()),
            Err(refusal) => error = Some(refusal),
        }
    }
    let page = visit.call(api::ListProjects {
        limit: LIMIT,
        cursor: visit.fields.get("cursor"),
    })?;
    let content = html! {
        (parts::heading(
            "Projects",
            "Nothing is compared, counted or served across projects.",
            &html! {},
        ))
        (parts::problem(error.as_ref()))
        @if !visit.is_confined() {
            form.filters {
                label.grow { "Go to a project, new or not" input name="key" value=(visit.fields.text("key")) required data-key="/"; }
                button { "Go" }
            }
        }
        @if page.projects.is_empty() {
            (parts::empty("No projects yet", "The first claim makes one."))
        } @else {
            ul.rows {
                @for project in &page.projects {
                    li {
                        a.title href=(project_path(&project.key)) data-row { (project.key) }
                        @if project.key == visit.project() { (parts::badge("current")) }
                    }
                }
            }
        }
        (parts::pager(visit, page.next_cursor.as_deref()))
    };
    layout::page(visit, "/projects", "Projects", error.as_ref(), &content)
}
