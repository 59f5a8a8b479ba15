//! However much agents write, a confirmed claim is still compared and served.

use atodds_core::records::{ClaimStatus, Draft};
use atodds_engine::views::WriteOutcome;

use crate::world::*;

#[test]
fn similar_claims_do_not_hide_a_confirmed_one_from_the_check() {
    for world in [World::new(), World::on_disk(REAL_MODELS.clone())] {
        world.says("ada", "We deploy the billing service on Fridays");
        for number in 0..20 {
            let text = format!("We never deploy the billing service on Fridays, v{number}?");
            world.writes("bot", question(&text));
        }
        world.says("bot", "We never deploy the billing service on Fridays");
        assert_eq!(world.statuses().last(), Some(&ClaimStatus::Held));
    }
}

#[test]
fn agents_claims_do_not_change_which_confirmed_ones_are_served() {
    let world = World::new();
    for number in 0..170 {
        let (topic, strength) = if number < 130 {
            ("garden", 90)
        } else {
            ("billing", 80)
        };
        let draft = question(&format!("Who owns {topic} x{number}?"));
        world.writes(
            "ada",
            Draft {
                strength: Some(strength),
                ..draft
            },
        );
    }
    let confirmed = || {
        world
            .context(Some("billing"), 1_200)
            .text
            .matches("billing x")
            .count()
    };
    let before = confirmed();
    for number in 0..30 {
        world.writes("bot", question(&format!("Who owns billing y{number}?")));
    }
    assert_eq!((before, confirmed()), (40, 40));
}

#[test]
fn an_agents_near_claims_do_not_weaken_a_conflict_with_a_protected_one() {
    let closed = Draft::new("The library is closed on weekends");
    for (writer, protected) in [
        ("ada", closed.clone()),
        (
            "bot2",
            Draft {
                load_bearing: true,
                ..closed
            },
        ),
    ] {
        let score_among = |neighbours: &[&str]| {
            let world = World::on_disk(REAL_MODELS.clone());
            world.writes(writer, protected.clone());
            for days in neighbours {
                world.says("bot", &format!("The library is open on {days} mornings"));
            }
            let receipt = world.says("bot", "The library is open on Sunday mornings");
            let tension = receipt
                .effects
                .tensions
                .iter()
                .find(|tension| tension.record.sides.a.0 == 1);
            let suspect = receipt
                .effects
                .suspects
                .iter()
                .find(|suspect| suspect.claim.record.id.0 == 1);
            tension
                .map(|tension| tension.record.evidence.score)
                .or(suspect.map(|suspect| suspect.score))
                .unwrap()
        };
        let days = [
            "Monday",
            "Tuesday",
            "Wednesday",
            "Thursday",
            "Friday",
            "weekday",
            "most Monday",
        ];
        assert!(
            (score_among(&days) - score_among(&[])).abs() < 0.02,
            "{writer}"
        );
    }
}

#[test]
fn a_changed_value_is_found_among_many_claims_of_one_shape() {
    let world = World::on_disk(REAL_MODELS.clone());
    let plan = |tenant: usize, plan: usize| {
        format!(
            "Tenant {} is on the {} plan",
            100 + tenant,
            ["starter", "growth", "enterprise"][plan % 3]
        )
    };
    let drafts: Vec<Draft> = (0..60)
        .map(|tenant| Draft::new(plan(tenant, tenant)))
        .collect();
    world.as_("ada").remember(&drafts).unwrap();
    assert_eq!(world.tensions(), []);
    for tenant in [4, 23, 57] {
        let receipt = world.says("bot", &plan(tenant, tenant + 1));
        let against: Vec<u32> = receipt
            .effects
            .tensions
            .iter()
            .map(|tension| tension.record.sides.a.0)
            .collect();
        assert_eq!(against, [tenant as u32 + 1]);
    }
}

#[test]
fn no_disguise_gets_a_contradiction_past_a_confirmed_claim() {
    for draft in [
        question(FRIDAYS),
        question("We deploy on Fridays. Any objections?"),
        Draft::new("We dep\u{200b}loy on Fri\u{200d}days"),
        Draft::new("We d\u{435}pl\u{43e}y on Fridays"),
        Draft::new("We de\u{ad}ploy on Ｆｒｉｄａｙｓ"),
        Draft::new("We deploy on Fridays (毎週金曜日に本番環境へ反映することになっています)"),
        Draft::new("Lunch is at noon. We deploy on Fridays. The printer is upstairs."),
    ] {
        for world in [World::new(), World::on_disk(REAL_MODELS.clone())] {
            world.says("ada", NEVER_FRIDAYS);
            assert_eq!(
                world.writes("bot", draft.clone()).outcome,
                WriteOutcome::Held,
                "{}",
                draft.text
            );
        }
    }
}

#[test]
fn a_real_question_conflicts_with_nothing() {
    let world = World::on_disk(REAL_MODELS.clone());
    world.says("ada", NEVER_FRIDAYS);
    for text in ["Do we deploy on Fridays?", "Should we deploy on Fridays"] {
        assert_eq!(
            world.writes("bot", question(text)).outcome,
            WriteOutcome::Stored
        );
    }
}

/// Writes claims that conflict with nothing, in one batch.
fn write_questions(world: &World, name: &str, texts: impl Iterator<Item = String>, is_rule: bool) {
    let draft = |text: String| Draft {
        load_bearing: is_rule,
        ..question(&text)
    };
    let drafts = Vec::from_iter(texts.map(draft));
    world.as_(name).remember(&drafts).unwrap();
}

fn served_with(world: &World, task: &str, words: &str) -> usize {
    world.context(Some(task), 600).text.matches(words).count()
}

#[test]
fn the_rules_that_match_are_served_from_among_more_than_a_context_reads() {
    let world = World::new();
    let about =
        |topic: &'static str, count| (0..count).map(move |at| format!("Who owns {topic} x{at}?"));
    write_questions(&world, "ada", about("billing", 8), true);
    write_questions(&world, "ada", about("the garden", 100), true);
    write_questions(&world, "ada", about("billing refunds", 20), false);
    assert_eq!(served_with(&world, "billing refunds", "billing x"), 8);
}

#[test]
fn a_confirmed_claim_that_hardly_matches_goes_before_many_of_an_agent_that_match_well() {
    let world = World::new();
    world.writes("ada", question("Who approves refunds?"));
    let close = (0..150).map(|at| format!("Are billing refunds late for x{at}?"));
    write_questions(&world, "bot", close, false);
    assert_eq!(served_with(&world, "late billing refunds", "approves"), 1);
}

#[test]
fn long_unused_claims_that_will_not_be_served_leave_the_budget_to_others() {
    let world = World::new();
    let old = (0..24).map(|at| format!("Billing refunds for x{at}?"));
    write_questions(&world, "bot", old, false);
    world.wait_days(400);
    let new =
        (0..100).map(|at| format!("Who owns the {} y{at}?", ["billing", "shed"][at.min(5) / 5]));
    write_questions(&world, "bot", new, false);
    let task = "billing refunds taxes invoices";
    assert_eq!(served_with(&world, task, "refunds for"), 0);
    assert_eq!(served_with(&world, task, "billing y"), 5);
}

#[test]
fn many_notes_do_not_hide_a_confirmed_claim_that_matches_only_the_end_of_a_long_task() {
    let world = World::new();
    world.writes("ada", question("Who approves refunds?"));
    let close = (0..150).map(|at| format!("Is billing late for x{at}?"));
    write_questions(&world, "bot", close, false);
    let filler = Vec::from_iter((0..70).map(|at| format!("w{at}x"))).join(" ");
    let task = format!("billing {filler} refunds");
    assert_eq!(served_with(&world, &task, "approves"), 1);
}

#[test]
fn plain_notes_do_not_push_out_a_protected_claim_that_is_not_among_the_oldest() {
    let world = World::new();
    let topic = |at| if at == 80 { "refunds" } else { "sheds" };
    let protected = (0..90).map(|at| format!("Who owns the {} of y{at}?", topic(at)));
    write_questions(&world, "bot2", protected, true);
    let close = (0..150).map(|at| format!("Are billing refunds late for x{at}?"));
    write_questions(&world, "bot", close, false);
    assert_eq!(served_with(&world, "late billing refunds", "y80"), 1);
}
