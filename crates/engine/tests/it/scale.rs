//! Tests projects that are too large to be read whole.

use std::sync::Arc;

use atodds_core::records::{ClaimId, ClaimStatus, Draft, Outcome, Tier};
use atodds_detect::Detector;
use atodds_engine::{ClaimQuery, TensionQuery};
use atodds_models::{Embedder, ModelFiles, NoProgress, Profile};

use crate::world::*;

#[test]
fn a_flood_of_closer_matches_does_not_crowd_a_confirmed_claim_out() {
    let embedder = Embedder::load(
        Profile::English.embedder().unwrap(),
        &ModelFiles::from_env(),
        &NoProgress,
    );
    let world = World::on_disk(Arc::new(Detector::with_models(
        Some(Arc::new(embedder.unwrap())),
        None,
    )));
    world.writes(
        "bot",
        Draft {
            strength: Some(0),
            ..Draft::new("Felines must be given water")
        },
    );
    let many = |text: &str, count| {
        (0..count)
            .map(|n| Draft::new(format!("{text} item{n}")))
            .collect::<Vec<_>>()
    };
    world.as_("ada").remember(&many("Invoice", 70)).unwrap();
    world
        .as_("bot")
        .remember(&many("Feeding the cat", 270))
        .unwrap();
    let first = || {
        world
            .context(Some("feeding the cat"), 100)
            .entries
            .remove(0)
            .id
    };
    assert_ne!(first(), "c-1");
    world
        .as_("ada")
        .person("")
        .unwrap()
        .confirm(&[ClaimId(1)])
        .unwrap();
    assert_eq!(first(), "c-1");
    let context = world.context(Some("feeding the cat"), 100);
    assert_eq!(context.entries.len() + context.omitted, 341);
}

/// Stores three disputed pairs, c-1 to c-6, and an agent's claim c-7.
fn with_three_disputes() -> World {
    let world = World::in_memory();
    for text in ["uses tabs", "pays invoices", "likes blue"] {
        world.says("ada", &format!("The team {text}"));
        world.says("ben", &format!("The team never {text}"));
    }
    world.says("bot", "The sky is blue");
    world
}

fn open_tensions() -> TensionQuery<'static> {
    TensionQuery {
        status: "open".parse().ok(),
        ..TensionQuery::default()
    }
}

/// Pages through the open tensions, settling each before the next page. Returns how many it saw.
fn settle_page_by_page(world: &World) -> usize {
    let ada = world.as_("ada");
    let mut cursor: Option<String> = None;
    let mut seen = 0;
    loop {
        let page = ada.tensions(open_tensions(), 1, cursor.as_deref()).unwrap();
        world.settles(page.tensions[0].record.id, Outcome::AWins);
        seen += 1;
        cursor = page.next_cursor;
        if cursor.is_none() {
            return seen;
        }
    }
}

#[test]
fn the_list_of_tensions_is_filtered() {
    let world = with_three_disputes();
    let query = TensionQuery {
        search: Some("BLUE never"),
        ..open_tensions()
    };
    assert_eq!(world.as_("ada").tensions(query, 9, None).unwrap().total, 1);
}

#[test]
fn a_list_skips_nothing_when_it_changes_between_pages() {
    let world = with_three_disputes();
    assert_eq!(settle_page_by_page(&world), 3);
    let ada = world.as_("ada");
    assert_eq!(
        ada.rulings(Some("talked"), false, 9, None).unwrap().total,
        3
    );
}

#[test]
fn the_list_of_claims_is_filtered() {
    let world = with_three_disputes();
    settle_page_by_page(&world);
    let ada = world.as_("ada");
    world.wait_days(100);
    let all = ClaimQuery::default();
    let ids = |query, cursor| {
        ada.claims(query, 2, cursor)
            .unwrap()
            .claims
            .iter()
            .map(|claim| claim.record.id.0)
            .collect::<Vec<_>>()
    };
    let active = ClaimQuery {
        status: Some(ClaimStatus::Active),
        ..all
    };
    assert_eq!(
        [ids(active, None), ids(active, Some("c-5"))],
        [[7, 5], [3, 1]]
    );
    assert_eq!(
        ids(
            ClaimQuery {
                tier: Some(Tier::L3),
                ..all
            },
            None
        ),
        [7]
    );
    assert_eq!(
        ids(
            ClaimQuery {
                search: Some("blue"),
                confirmed: Some(true),
                ..active
            },
            None
        ),
        [5]
    );
}
