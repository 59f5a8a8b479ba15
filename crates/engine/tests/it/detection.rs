//! Detection with the real models, without them, and across a change of model.

use std::sync::Arc;

use atodds_core::records::{
    Check, ClaimId,
    ClaimStatus::{Active, Disputed},
    Draft, Outcome,
};
use atodds_detect::{Detector, Step, Verdict};
use atodds_engine::{RulingDraft, views::WriteOutcome};
use atodds_models::{Embed, Error, JudgePairs, Opinion};

use crate::world::*;

#[track_caller]
fn assert_verdict(a: &str, b: &str, expected: Verdict) {
    let verdict = REAL_MODELS.compare(a, b).comparison.verdict;
    assert_eq!(verdict, expected, "{a:?} and {b:?}");
}

#[test]
fn the_judge_finds_what_rules_cannot() {
    for (a, b) in [
        ("The wiki is public", "Only staff can read the wiki"),
        (
            "Our CI runs on Jenkins",
            "We switched all our builds over to Buildkite last month",
        ),
        (
            "Harbrook's main warehouse is in Ghent",
            "Harbrook has its main warehouse in Lille",
        ),
    ] {
        assert_verdict(a, b, Verdict::Contradiction);
    }
}

#[test]
fn the_judge_leaves_near_misses_alone() {
    for (a, b) in [
        (
            "Harbrook's main warehouse is in Ghent",
            "Harbrook's showroom is in Lille",
        ),
        (
            "Tove leads the design team",
            "Tove keeps the design team's spare keys",
        ),
        ("Mira speaks French", "Mira speaks German"),
        (
            "Always open a pull request for each fix",
            "Never close someone else's pull request",
        ),
    ] {
        assert_verdict(a, b, Verdict::Compatible);
    }
}

#[test]
fn the_same_amount_in_another_unit_is_a_duplicate() {
    assert_verdict(
        "Sessions expire after 2 hours",
        "A session expires after 120 minutes",
        Verdict::Duplicate,
    );
}

#[test]
fn a_consistent_store_of_orders_and_bans_opens_nothing() {
    let world = World::on_disk(REAL_MODELS.clone());
    // The judge was not trained on this domain.
    let corpus = include_str!("../../../../training/corpus/claims/rules-go-operator.txt");
    let rules: Vec<Draft> = corpus
        .lines()
        .filter_map(|line| line.strip_prefix("= "))
        .map(Draft::new)
        .collect();
    world.as_("ada").remember(&rules).unwrap();
    assert_eq!((world.served().len(), world.tensions()), (70, vec![]));
}

#[test]
fn a_near_duplicate_with_another_value_is_a_tension_with_or_without_models() {
    for detector in [rules_only(), REAL_MODELS.clone()] {
        let world = World::on_disk(detector);
        for text in [
            "Harbrook's head office is in Ghent.",
            "Harbrook's depot is in Linz.",
            "Harbrook has its head office in Lille.",
        ] {
            world.says("ada", text);
        }
        assert_eq!(world.statuses(), [Disputed, Active, Disputed]);
        assert_eq!(
            world.records().1[0].actionable_question,
            "Is Harbrook's head office in Ghent or Lille?"
        );
    }
}

#[test]
fn each_spelling_of_a_ban_is_a_tension_with_or_without_models() {
    for detector in [rules_only(), REAL_MODELS.clone()] {
        let world = World::on_disk(detector);
        for (index, denial) in ["may not", "mustn't", "mustn’t"].into_iter().enumerate() {
            let session = world.in_project("ada", Some(&format!("p{index}")));
            let drafts = [
                Draft::new("Interns may open the payroll files."),
                Draft::new(format!("Interns {denial} open the payroll files.")),
            ];
            assert_eq!(
                session.remember(&drafts).unwrap()[1].outcome,
                WriteOutcome::Disputed
            );
        }
    }
}

#[test]
fn a_long_claim_is_compared_sentence_by_sentence_and_kept_whole() {
    let world = World::on_disk(REAL_MODELS.clone());
    let filler: String = (0..150)
        .map(|n| format!("Shelf s{n} holds spare cables. "))
        .collect();
    let long = format!("{filler}The wiki is public.");
    world.says("ada", &long);
    let tension = world
        .says("ben", "The wiki is private")
        .effects
        .tensions
        .remove(0);
    assert_eq!(tension.claim_a.record.text, long);
    assert_eq!(tension.record.evidence.span_a.unwrap().of(&long), "public");
    assert_eq!(
        world.says("bot", "Shelf s7 holds spare cables.").outcome,
        WriteOutcome::Stored
    );
}

#[test]
fn an_unknown_language_is_reported_and_never_guessed_at() {
    let world = World::on_disk(REAL_MODELS.clone());
    for text in [
        "库存服务使用 Flask、Redis 和 Kafka。",
        "库存服务不再使用 Redis，改用 Memcached。",
        "Das Lager ist in Linz",
        "Das Lager ist nicht in Linz",
    ] {
        let receipt = world.says("ada", text);
        assert_eq!(
            (receipt.outcome, receipt.effects.suspects.len()),
            (WriteOutcome::Stored, 0)
        );
        assert!(
            receipt
                .effects
                .skipped_checks
                .iter()
                .any(|skipped| skipped.check == Step::Judge && skipped.reason.contains("language"))
        );
    }
}

#[test]
fn recall_and_context_match_by_meaning() {
    let world = World::on_disk(REAL_MODELS.clone());
    for text in [
        "Mira is allergic to peanuts",
        "The office printer is on the second floor",
        "Invoices go out monthly",
    ] {
        world.says("ada", text);
    }
    let task = "which foods are unsafe to order";
    assert_eq!(
        world.as_("bot").recall(task, 1, None).unwrap().results[0]
            .claim
            .record
            .id
            .0,
        1
    );
    assert_eq!(world.context(Some(task), 500).entries[0].id, "c-1");
}

/// Settles t-1 for c-2, with the pattern c-3.
fn ruled_with_a_pattern() -> World {
    let world = World::on_disk(REAL_MODELS.clone());
    world.dispute();
    world.rules(
        T1,
        &RulingDraft {
            pattern: Some("Deploying on Fridays is fine".into()),
            ..RulingDraft::new(Outcome::BWins, "no cover")
        },
    );
    world
}

#[test]
fn a_pattern_does_not_dispute_its_own_ruling() {
    assert_eq!(ruled_with_a_pattern().served(), ["c-2", "c-3"]);
}

#[test]
fn a_reworded_relapse_is_held() {
    let world = ruled_with_a_pattern();
    let receipt = world.says("bot", "Our deployments go out every Friday");
    assert_eq!(
        (
            receipt.outcome,
            receipt.effects.tensions[0].record.relapse_of
        ),
        (WriteOutcome::Held, Some(T1))
    );
}

#[test]
fn claims_written_without_models_are_checked_once_they_are_there() {
    for caller in ["ada", "bot"] {
        let mut world = World::new();
        world.says("ada", "The wiki is public");
        world.says("ben", "The wiki is private");
        assert_eq!(world.as_(caller).catch_up(10).unwrap().subject.remaining, 2);

        world.restart(REAL_MODELS.clone());
        assert_eq!(world.as_(caller).catch_up(10).unwrap().subject.rechecked, 2);
        let counts = world.as_("ada").status(1).unwrap().counts;
        assert_eq!(
            (world.statuses(), counts.suspects, counts.unchecked),
            (vec![Disputed, Disputed], 0, 0)
        );
    }
}

#[test]
fn a_server_checks_what_was_written_without_models() {
    let mut world = World::new();
    world.says("bot", "The wiki is public");
    world.says("ada", "The wiki is private");
    assert!(world.engine.catch_up_everywhere().unwrap().is_empty());

    world.restart(REAL_MODELS.clone());
    assert_eq!(world.engine.catch_up_everywhere().unwrap().len(), 1);
    assert_eq!(world.engine.catch_up_everywhere().unwrap().len(), 0);
    let counts = world.as_("ada").status(1).unwrap().counts;
    assert_eq!((world.tensions().len(), counts.unchecked), (1, 0));
}

/// Points every text along one axis, so that a vector shows which model made it.
struct AxisEmbedder {
    size: usize,
    axis: usize,
}

impl Embed for AxisEmbedder {
    fn id(&self) -> String {
        format!("axis-{}-of-{}", self.axis, self.size)
    }

    fn embed(&self, texts: &[&str]) -> atodds_models::Result<Vec<Vec<f32>>> {
        Ok(vec![
            (0..self.size)
                .map(|at| f32::from(at == self.axis))
                .collect();
            texts.len()
        ])
    }

    fn is_english_only(&self) -> bool {
        false
    }

    fn has_word(&self, _: &str) -> bool {
        true
    }
}

/// Gives every pair this score, or fails if it has none.
struct FixedJudge(Option<f64>);

impl JudgePairs for FixedJudge {
    fn judge(&self, pairs: &[(&str, &str)]) -> atodds_models::Result<Vec<Opinion>> {
        let contradiction = self
            .0
            .ok_or_else(|| Error::Inference("out of memory".into()))?;
        Ok(vec![
            Opinion {
                contradiction,
                entailment: 0.0
            };
            pairs.len()
        ])
    }
}

fn mock(size: usize, axis: usize, score: Option<f64>) -> Arc<Detector> {
    Arc::new(Detector::with_models(
        Some(Arc::new(AxisEmbedder { size, axis })),
        Some(Arc::new(FixedJudge(score))),
    ))
}

/// Finds a judge whose every answer makes a suspect, whatever the shipped thresholds are.
fn doubting() -> Arc<Detector> {
    let judges = (1..100).map(|percent| mock(8, 0, Some(f64::from(percent) / 100.0)));
    let mut doubting: Vec<_> = judges
        .filter(|judge| judge.compare("Alpha", "Beta").comparison.verdict == Verdict::Suspect)
        .collect();
    doubting.swap_remove(doubting.len() / 2)
}

#[test]
fn vectors_of_different_models_are_never_compared() {
    let mut world = World::on_disk(mock(8, 0, Some(0.0)));
    world.says("ada", "Alpha");
    for (size, axis, text) in [(12, 0, "Beta"), (12, 5, "Gamma")] {
        world.restart(mock(size, axis, Some(0.0)));
        assert_eq!(world.says("ada", text).outcome, WriteOutcome::Stored);
        let results = world
            .as_("ada")
            .recall("unrelated", 10, None)
            .unwrap()
            .results;
        assert_eq!(
            results.iter().map(|hit| hit.score).collect::<Vec<_>>(),
            vec![1.0; world.statuses().len()]
        );
    }
}

#[test]
fn a_failing_judge_loses_no_text_and_the_check_is_retried() {
    let mut world = World::on_disk(mock(8, 0, None));
    world.says("ada", "Alpha");
    let receipt = world.says("ada", "Beta");
    assert!(
        receipt.outcome == WriteOutcome::Stored
            && receipt.effects.skipped_checks[0]
                .reason
                .contains("out of memory")
    );
    world.restart(mock(8, 0, Some(0.95)));
    assert_eq!(
        world.as_("ada").catch_up(10).unwrap().effects.tensions[0]
            .record
            .evidence
            .check,
        Check::Judge
    );
}

#[test]
fn a_suspect_is_listed_and_hides_nothing() {
    let world = World::on_disk(doubting());
    world.says("ada", "Alpha");
    let receipt = world.says("ben", "Beta");
    assert_eq!(
        (receipt.outcome, receipt.effects.suspects.len()),
        (WriteOutcome::Stored, 1)
    );
    assert_eq!(
        (
            world.served(),
            world.as_("bot").suspects(10, None).unwrap().total
        ),
        (vec!["c-1".into(), "c-2".into()], 1)
    );
}

#[test]
fn the_judge_can_veto_a_guess_about_values_but_not_a_negation() {
    let calm = mock(8, 0, Some(0.01));
    assert_eq!(
        calm.compare(&timeout(30), &timeout(60)).comparison.verdict,
        Verdict::Compatible
    );
    assert_eq!(
        calm.compare(FRIDAYS, NEVER_FRIDAYS).comparison.verdict,
        Verdict::Contradiction
    );
    let alarmed = mock(8, 0, Some(0.99));
    assert_eq!(
        alarmed
            .compare("Jobs take at most 1 hour", "Jobs take 45 minutes")
            .comparison
            .verdict,
        Verdict::Compatible
    );
}

#[test]
fn an_audit_drops_the_suspects_that_todays_judge_would_not_list() {
    let mut world = World::on_disk(doubting());
    for text in ["Alpha", "Beta", "Gamma"] {
        world.says("ada", text);
    }
    world
        .as_("bot")
        .review(ClaimId(1), ClaimId(2), true)
        .unwrap();
    let suspects = |world: &World| world.as_("bot").suspects(10, None).unwrap().total;
    assert_eq!(suspects(&world), 3);

    // With no judge to ask, nothing is dropped. With one, a reader's verdict is still kept.
    for (detector, left) in [(rules_only(), 3), (mock(8, 0, Some(0.0)), 1)] {
        world.restart(detector);
        while !world.as_("bot").audit(false, None).unwrap().done {}
        assert_eq!(suspects(&world), left);
    }
}

/// While it is asked about the note with "first", it has another like it written, a few times over.
#[derive(Default)]
struct InterruptingJudge {
    world: std::sync::OnceLock<World>,
    interruptions: std::sync::atomic::AtomicUsize,
}

impl JudgePairs for InterruptingJudge {
    fn judge(&self, pairs: &[(&str, &str)]) -> atodds_models::Result<Vec<Opinion>> {
        use std::sync::atomic::Ordering::SeqCst;
        let is_first = pairs.iter().any(|(_, newer)| newer.contains("first"));
        if is_first && self.interruptions.load(SeqCst) < 5 {
            let number = self.interruptions.fetch_add(1, SeqCst);
            let text = format!("Parcels leave from dock d{number}x");
            self.world.get().unwrap().says("ben", &text);
        }
        FixedJudge(Some(0.0)).judge(pairs)
    }
}

#[test]
fn the_judge_never_runs_under_the_lock_however_often_a_write_starts_again() {
    let judge = Arc::new(InterruptingJudge::default());
    let embedder = Arc::new(AxisEmbedder { size: 8, axis: 0 });
    let detector = Detector::with_models(Some(embedder), Some(judge.clone()));
    let world = judge
        .world
        .get_or_init(|| World::on_disk(Arc::new(detector)));
    world.says("ada", "Parcels leave from dock nine");
    let receipt = world.says("ada", "Parcels leave from dock first");
    assert_eq!(receipt.outcome, WriteOutcome::Stored);
    assert_eq!(world.statuses().len(), 7);
}
