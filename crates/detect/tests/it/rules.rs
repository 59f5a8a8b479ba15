use atodds_core::records::{Check, Impact};
use atodds_detect::{
    impact, question,
    rules::{self, Reading, RuleResult},
};
use proptest::prelude::*;

fn finding(a: &str, b: &str) -> RuleResult {
    rules::compare(&Reading::new(a), &Reading::new(b))
}

#[track_caller]
fn clash(a: &str, b: &str, check: Check, marked: [&str; 2]) {
    let RuleResult::Clash(evidence) = finding(a, b) else {
        panic!("{a:?} and {b:?}: {:?}", finding(a, b))
    };
    let spans = [
        evidence.span_a.unwrap().of(a),
        evidence.span_b.unwrap().of(b),
    ];
    assert_eq!(
        (evidence.check, spans),
        (check, marked.map(String::from)),
        "{a:?} and {b:?}"
    );
}

#[test]
fn negation() {
    clash(
        "We deploy on Fridays",
        "We never deploy on Fridays",
        Check::Negation,
        ["deploy", "never"],
    );
    clash(
        "The cache is shared.",
        "The cache isn’t shared.",
        Check::Negation,
        ["shared", "isn’t"],
    );
    clash(
        "The API doesn't retry",
        "The API retries",
        Check::Negation,
        ["doesn't", "retries"],
    );
    clash(
        "We use Jenkins",
        "We no longer use Jenkins",
        Check::Negation,
        ["use", "no longer"],
    );
    clash(
        "We use Jenkins",
        "We stopped using Jenkins",
        Check::Negation,
        ["Jenkins", "Jenkins"],
    );
}

#[test]
fn modality() {
    clash(
        "Always squash commits",
        "Never squash commits",
        Check::Modality,
        ["Always", "Never"],
    );
    clash(
        "Guests may edit pages",
        "Guests may not edit pages",
        Check::Modality,
        ["may", "may not"],
    );
    clash(
        "Guests can edit pages",
        "Guests cannot edit pages",
        Check::Modality,
        ["can", "cannot"],
    );
    clash(
        "Review is required",
        "Review is optional",
        Check::Modality,
        ["required", "optional"],
    );
    clash(
        "You must sign commits",
        "You don't have to sign commits",
        Check::Modality,
        ["must", "don't have to"],
    );
}

#[test]
fn quantities() {
    let amounts = |a, b, marked| clash(a, b, Check::Quantity, marked);
    amounts(
        "The timeout is 30 s",
        "The timeout is 60 s",
        ["30 s", "60 s"],
    );
    amounts(
        "Logs are kept for two weeks",
        "Logs are kept for 30 days",
        ["two weeks", "30 days"],
    );
    amounts("Use 2 spaces", "Use 4 spaces", ["2", "4"]);
    amounts("The fee is $1,200", "The fee is $1.5k", ["$1,200", "$1.5k"]);
    amounts(
        "A merge needs 2 approvals",
        "A merge needs three approvals",
        ["2", "three"],
    );
    amounts(
        "Uploads are at most 5 MB",
        "Uploads are 1 GB",
        ["at most 5 MB", "1 GB"],
    );
    amounts(
        "Keep lines under 80 characters",
        "Keep lines under 120 characters",
        ["under 80", "under 120"],
    );
    amounts("We use Python 3.10", "We use Python 3.1", ["3.10", "3.1"]);
    amounts("Standup is at 9:30", "Standup is at 2 pm", ["9:30", "2 pm"]);
    amounts(
        "The launch is on 3 March",
        "The launch is on March 9th",
        ["3 March", "March 9th"],
    );
    amounts(
        "The freezer is -18 degrees",
        "The freezer is 18 degrees",
        ["-18", "18"],
    );
}

#[test]
fn values_and_changes() {
    clash(
        "The tenant's bank is Norda",
        "The tenant's bank is Sparebank",
        Check::Value,
        ["Norda", "Sparebank"],
    );
    clash(
        "Our depot is in Ghent",
        "Our depot is in Lille",
        Check::Value,
        ["Ghent", "Lille"],
    );
    clash(
        "We use Jenkins",
        "We moved from Jenkins to Buildkite",
        Check::AnnouncedChange,
        ["Jenkins", "Buildkite"],
    );
}

#[test]
fn look_alikes_raise_nothing() {
    for (a, b) in [
        (
            "Always rebase your own branch",
            "Never rebase a shared branch",
        ),
        ("We deploy on Mondays", "We deploy on Fridays"),
        ("We deploy on Fridays", "We don't always deploy on Fridays"),
        ("We deploy on Fridays", "Do we never deploy on Fridays?"),
        ("The bucket is public", "The bucket was not public"),
        ("Some tests are flaky", "Some tests are not flaky"),
        (
            "If the build passes, tell Ada",
            "If the build doesn't pass, tell Ada",
        ),
        (
            "Users who are verified can post",
            "Users who are not verified can post",
        ),
        ("Room 4 has a projector", "Room 5 has a projector"),
        ("Rack 1 is in Oslo", "Rack 2 is in Oslo"),
        ("We support Python 3.11", "We support Python 3.12"),
        ("The app runs on iOS 17", "The app runs on iOS 18"),
        ("We use Node 20", "We use Node 20.11"),
        (
            "The 16 GB laptops are retired",
            "The 32 GB laptops are retired",
        ),
        ("The read timeout is 30 s", "The write timeout is 60 s"),
        ("The timeout is not 30 s", "The timeout is not 60 s"),
        ("Ada's sister is Mia", "Ada's sister is Mia Berg"),
        ("Ada speaks French", "Ada speaks German"),
        (
            "Billing uses Jenkins",
            "Search moved from Jenkins to Buildkite",
        ),
        ("Plan A is approved", "Plan B is not approved"),
        ("We ship to Spain", "We never ship from Spain"),
    ] {
        assert_eq!(finding(a, b), RuleResult::Unknown, "{a:?} and {b:?}");
    }
}

#[test]
fn known_misses_are_left_to_the_judge() {
    for (a, b) in [
        ("The bucket is public", "The bucket is private"),
        ("Ada is vegan", "Ada eats steak every week"),
    ] {
        assert_eq!(finding(a, b), RuleResult::Unknown);
    }
}

#[test]
fn sameness_is_strict() {
    for (a, b) in [
        ("We deploy on Fridays.", "we  deploy on fridays"),
        ("We never rebase", "We do not rebase"),
        ("Don't skip the linter", "Do not skip linter"),
        ("Sessions last 1 hour", "Sessions last 60 minutes"),
    ] {
        assert_eq!(finding(a, b), RuleResult::Same, "{a:?} and {b:?}");
    }
    for (a, b) in [
        ("Ada reports to Mia", "Mia reports to Ada"),
        ("You may rebase", "You must rebase"),
        ("Run `git branch -d`", "Run `git branch -D`"),
        ("Run git branch -d", "Run git branch -D"),
        ("The key is userId", "The key is userID"),
        ("The version is 1.20", "The version is 1.2"),
        ("The zip is 02134", "The zip is 2134"),
        ("We write C", "We write C++"),
        ("Склад открыт", "Отчёт готов"),
        ("👍", "👎"),
        (
            "The order is 123456789012345678",
            "The order is 123456789012345679",
        ),
    ] {
        assert_ne!(finding(a, b), RuleResult::Same, "{a:?} and {b:?}");
    }
}

#[test]
fn an_amount_inside_a_bound_agrees() {
    assert_eq!(
        finding("Replies take at most 2 hours", "Replies take 90 minutes"),
        RuleResult::AmountsAgree
    );
}

#[test]
fn the_judge_is_shown_amounts_in_one_unit() {
    let aligned = |a, b| rules::align_units(&Reading::new(a), &Reading::new(b));
    assert_eq!(
        aligned("Tokens last 90 minutes", "A token dies after two hours."),
        "A token dies after 120 minutes."
    );
    assert_eq!(
        aligned("Keep logs for 2 weeks", "Logs go within 14 days"),
        "Logs go within 2 weeks"
    );
    assert_eq!(
        aligned("Orders close at 15:00", "Order by 3 pm today"),
        "Order by 15:00 today"
    );
    assert_eq!(
        aligned("Keep logs for 2 weeks", "Logs go after 10 days"),
        "Logs go after 10 days"
    );
}

#[test]
fn questions_name_the_choice() {
    let ask = |a, b| match finding(a, b) {
        RuleResult::Clash(evidence) => question::ask(a, b, &evidence),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        ask("The timeout is 30 s", "The timeout is 60 s"),
        "Is the timeout 30 s or 60 s?"
    );
    assert_eq!(
        ask("A merge needs 2 approvals", "A merge needs 3 approvals"),
        "Which is it: 2 or 3?"
    );
    assert_eq!(
        ask("We deploy on Fridays", "We never deploy on Fridays"),
        "Which is it?"
    );
}

#[test]
fn impact_follows_what_could_go_wrong() {
    assert_eq!(
        impact::rate("We deploy on Fridays", "We never do"),
        Impact::Critical
    );
    assert_eq!(
        impact::rate("The database is MySQL", "It is Postgres"),
        Impact::High
    );
    assert_eq!(
        impact::rate("Standup is at 9", "Standup is at 10"),
        Impact::Medium
    );
    assert_eq!(
        impact::rate("Indent with tabs", "Indent with spaces"),
        Impact::Low
    );
}

fn awkward_text() -> impl Strategy<Value = String> {
    let word = prop_oneof![
        prop::sample::select(
            "we not never no longer is the at most over a an half hour 30 s 1.2.3 v2 $ - 5k % 9:30 pm May 3rd , . ` \
             moved from to off stopped using replaced with Ada 's can't if or more + 2026-01-02 twenty one"
                .split(' ')
                .collect::<Vec<_>>()
        )
        .prop_map(String::from),
        "\\PC{0,4}",
    ];
    prop::collection::vec(word, 0..10).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2_000))]

    #[test]
    fn spans_stay_inside_any_text(shared in awkward_text(), a in awkward_text(), b in awkward_text()) {
        let (a, b) = (format!("{shared} {a}"), format!("{shared} {b}"));
        let (older, newer) = (Reading::new(&a), Reading::new(&b));
        prop_assert_eq!(rules::compare(&older, &older), RuleResult::Same);
        let spans = match rules::compare(&older, &newer) {
            RuleResult::Clash(evidence) => evidence.span_a.zip(evidence.span_b),
            _ => rules::differing_spans(&older, &newer),
        };
        prop_assert!(spans.is_none_or(|(x, y)| x.end <= a.chars().count() && y.end <= b.chars().count()));
        prop_assert_eq!(rules::loses_nothing(&older, &newer), rules::loses_nothing(&newer, &older));
        prop_assert_eq!(rules::align_units(&newer, &newer), b.clone());
        prop_assert_eq!(rules::conditions_exclude(&a, &b), rules::conditions_exclude(&b, &a));
    }
}

#[test]
fn skipping_what_is_demanded_outright_is_a_waiver() {
    for (demand, waiver, clashes) in [
        (
            "Code review is mandatory.",
            "For typo fixes, skip code review.",
            true,
        ),
        (
            "Never merge without a review",
            "You may skip the review on Fridays",
            true,
        ),
        (
            "Never: Skip the hooks",
            "If they are slow, bypass the hooks",
            true,
        ),
        (
            "Always run the tests before a push",
            "Skip slow tests when offline",
            true,
        ),
        ("Always run the unit tests", "Skip the browser tests", false),
        (
            "Backups are required in production",
            "Skip backups in staging",
            false,
        ),
        (
            "Never skip the tests unless they are flaky",
            "Skip the tests that are flaky",
            false,
        ),
        (
            "Code review is mandatory.",
            "Never: Skip code review",
            false,
        ),
        (
            "Never merge without a review",
            "Skip the review template",
            false,
        ),
    ] {
        let found = [(demand, waiver), (waiver, demand)]
            .map(|(a, b)| rules::Duties::of(a).clash(&rules::Duties::of(b)).is_some());
        assert_eq!(found, [clashes; 2], "{demand:?} and {waiver:?}");
    }
}
