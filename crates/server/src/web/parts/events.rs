//! What happened, in sentences.

use atodds_api::{GetClaim, wording};
use atodds_core::records::{Action, Event, Outcome, Pair, TensionChange, TensionId, TensionStatus};
use maud::{Markup, html};

use super::{
    small::{link, when, who},
    tensions::outcome,
    words::{Words, text},
};
use crate::web::visit::Visit;

fn deleted_by(event: &Event) -> Option<TensionId> {
    match event.action {
        Action::OnTension {
            tension,
            change: TensionChange::Deleted { .. },
            ..
        } => Some(tension),
        _ => None,
    }
}

fn choice(visit: &Visit, chosen: Outcome, sides: Pair) -> Markup {
    let text_of = |id| visit.call(GetClaim { id }).map(|view| view.record.text);
    let [a, b] = sides.both().map(|id| text_of(id).unwrap_or_default());
    outcome(chosen, &Words::pair([&a, &b], None))
}

/// A tension that one of `among` deleted has no page, so it is not linked.
pub fn event(visit: &Visit, event: &Event, among: &[Event]) -> Markup {
    let named = |id: &str| {
        let is_deleted = among
            .iter()
            .filter_map(deleted_by)
            .any(|deleted| deleted.to_string() == id);
        html! { @if is_deleted { span.id { (id) } } @else { (link(visit, id)) } }
    };
    // The ids are set apart by a character that no name can hold, and become links.
    let usual = wording::action(&event.action, |id| format!("\0{id}\0"));
    html! {
        p {
            (who(&event.by)) " "
            @match event.action {
                Action::OnTension { tension, sides, change: TensionChange::Resolved { outcome, .. } } => {
                    "settled " (named(&tension.to_string())) ": " (choice(visit, outcome, sides))
                }
                Action::OnTension { tension, sides, change: TensionChange::ProposalFiled { outcome } } => {
                    "proposed for " (named(&tension.to_string())) ": " (choice(visit, outcome, sides))
                }
                Action::OnTension { tension, sides, change: TensionChange::Raised { to, rule, .. } } => {
                    @if to == TensionStatus::Open { "raised " } @else { "caused " }
                    (named(&tension.to_string())) " between " (link(visit, sides.a)) " and " (link(visit, sides.b))
                    ": " (wording::rule(rule))
                }
                _ => {
                    @for (at, piece) in usual.split('\0').enumerate() {
                        @if at % 2 == 1 { (named(piece)) } @else { (text(&piece.replace('_', " "))) }
                    }
                }
            }
            @if let Some(reason) = &event.reason { ", because " q.words { (text(reason)) } }
        }
        p.meta { (when(event.at)) }
    }
}

pub fn timeline(visit: &Visit, events: &[Event]) -> Markup {
    html! { ol.timeline { @for entry in events { li { (event(visit, entry, events)) } } } }
}
