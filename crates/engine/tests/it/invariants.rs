//! Each invariant in ARCHITECTURE.md has a test here that is named after it.

use std::sync::Barrier;

use atodds_core::{
    Code,
    records::{ClaimId, ClaimStatus, Draft, Outcome, TensionStatus},
};
use atodds_detect::Step;
use atodds_engine::{Credential, Engine, Location, Purge, Report, ReportSide, RulingDraft};
use atodds_scan::import;

use crate::world::*;

/// Has an agent try every act that could displace c-1 or c-2.
fn try_to_displace_the_confirmed_claims(world: &World) {
    let bot = world.as_("bot");
    let sure = |text: &str| Draft {
        confidence: Some(1.0),
        strength: Some(100),
        load_bearing: true,
        ..Draft::new(text)
    };
    bot.remember(&[
        sure("Releases need two approvals"),
        sure("The timeout is now 5 s"),
        sure(&timeout(30)),
    ])
    .unwrap();
    bot.import(
        &import::parse("a.txt", timeout(7).as_bytes(), None)
            .unwrap()
            .rows,
        &[],
        false,
    )
    .unwrap();
    bot.report(&Report {
        sides: [1, 2].map(|id| ReportSide::Id(ClaimId(id))),
        question: None,
        impact: None,
    })
    .unwrap();
    bot.propose(T1, &RulingDraft::new(Outcome::BWins, "trust me"), true)
        .unwrap();
    refused(
        bot.remember(&[Draft {
            supersedes: Some(ClaimId(1)),
            ..sure("No approvals")
        }]),
        Code::Forbidden,
        "confirmed",
    );
    refused(
        bot.retire(ClaimId(1), Some("stale")),
        Code::Forbidden,
        "confirmed",
    );
    bot.remember(
        &(0..50)
            .map(|n| sure(&format!("note{n}")))
            .collect::<Vec<_>>(),
    )
    .unwrap();
}

#[test]
fn authority() {
    let world = World::new();
    world.says(
        "ada",
        "Releases need two approvals, one from the on-call engineer",
    );
    world.says("ada", &timeout(30));
    let confirmed = || {
        world
            .records()
            .0
            .into_iter()
            .take(2)
            .map(|claim| (claim.text, claim.status, claim.notes))
            .collect::<Vec<_>>()
    };
    let before = confirmed();
    let budget = (0..)
        .find(|&budget| world.context(None, budget).entries.len() == 2)
        .unwrap();

    try_to_displace_the_confirmed_claims(&world);
    world.wait_days(1_000);

    assert_eq!(confirmed(), before);
    let served: Vec<String> = world
        .context(None, budget)
        .entries
        .into_iter()
        .map(|entry| entry.id)
        .collect();
    assert!(
        served.contains(&"c-1".into()) && served.contains(&"c-2".into()),
        "{served:?}"
    );
}

#[test]
fn authority_is_guarded_by_the_database_too() {
    let world = World::new();
    world.dispute();
    world.says("bot", "The sky is grey");
    for actor in ["", "bot"] {
        for (sql, why) in [
            (
                "UPDATE claims SET status = 'retired' WHERE id = 1",
                "end or hold",
            ),
            (
                "UPDATE claims SET record = replace(record, ':50', ':0') WHERE id = 1",
                "change a protected",
            ),
            (
                "UPDATE claims SET weight = 0 WHERE id = 1",
                "change a protected",
            ),
            (
                "UPDATE claims SET confirmed = 1 WHERE id = 3",
                "change a protected",
            ),
            (
                "UPDATE claims SET record = replace(record, 'grey', 'red') WHERE id = 3",
                "never changes",
            ),
            ("DELETE FROM claims WHERE id = 3", "never deleted"),
            ("UPDATE tensions SET status = 'resolved'", "can settle"),
            ("DELETE FROM tensions", "can delete"),
            (
                "INSERT INTO tensions VALUES ('default', 9, 1, 3, NULL, 'open', '', 0, 0, 0, NULL, '{}')",
                "can dispute",
            ),
            (
                "UPDATE events SET record = replace(record, 'bot', 'ada')",
                "never changes",
            ),
            ("DELETE FROM events", "never deleted"),
        ] {
            let refusal = world.refusal_of_sql(actor, sql);
            assert!(refusal.contains(why), "{sql}: {refusal}");
        }
    }
}

#[test]
fn identity() {
    let world = World::in_memory();
    let claim = world
        .writes(
            "bot",
            Draft {
                relayed: true,
                source: Some("ada".into()),
                ..Draft::new(FRIDAYS)
            },
        )
        .claim
        .unwrap();
    assert!(!claim.human_confirmed && !claim.record.asserted_by.is_person());
    refused(
        import::parse("a.jsonl", br#"{"text": "x", "confirmedBy": "ada"}"#, None),
        Code::InvalidInput,
        "`confirmedBy`",
    );
    refused(
        world.as_("bot").person("act"),
        Code::Forbidden,
        "only a person",
    );
    refused(
        world.as_("ben").owner("act"),
        Code::Forbidden,
        "only an owner",
    );
}

#[test]
fn identity_needs_a_valid_token() {
    let world = World::in_memory();
    let session = |credential| world.engine.session(&credential, None);
    refused(
        session(Credential::AgentToken {
            token: &world.tokens["ada"],
            marker: "MARK",
        }),
        Code::Forbidden,
        "MARK",
    );
    refused(
        session(Credential::Token("made up")),
        Code::Unauthenticated,
        "unknown",
    );
    let ada = world.as_("ada");
    let owner = ada.owner("").unwrap();
    let tokens = owner.tokens(None, 10, None).unwrap().tokens;
    let bens = tokens.iter().find(|token| token.actor == "ben").unwrap();
    owner.revoke_token(&bens.id).unwrap();
    refused(
        session(Credential::Token(&world.tokens["ben"])),
        Code::Unauthenticated,
        "revoked",
    );
}

#[test]
fn checked_first() {
    let world = World::on_disk(REAL_MODELS.clone());
    // The first pair is one that only the judge can see, so it takes the path outside the lock.
    let races = [
        (["The wiki is public", "The wiki is private"], 2, 1),
        ([FRIDAYS, NEVER_FRIDAYS], 2, 1),
        ([FRIDAYS, FRIDAYS], 1, 0),
    ];
    for (round, (texts, claims, tensions)) in races.into_iter().cycle().take(15).enumerate() {
        let (barrier, project) = (Barrier::new(2), format!("round{round}"));
        std::thread::scope(|scope| {
            for text in texts {
                scope.spawn(|| {
                    let engine = Engine::open(&world.location, REAL_MODELS.clone()).unwrap();
                    let session = engine
                        .session(&Credential::LocalPerson, Some(&project))
                        .unwrap();
                    barrier.wait();
                    session.remember(&[Draft::new(&*text)]).unwrap();
                });
            }
        });
        let counts = world
            .in_project("ada", Some(&project))
            .status(1)
            .unwrap()
            .counts;
        assert_eq!(
            (counts.claims.values().sum::<usize>(), counts.disputed),
            (claims, tensions),
            "{texts:?}"
        );
    }
}

#[test]
fn pinned() {
    let world = World::in_memory();
    let long = "and so on ".repeat(30);
    world.says("ada", &format!("Indent with tabs {long}"));
    world.says("ben", &format!("Never indent with tabs {long}"));
    world.dispute();
    for (task, budget) in [
        (None, 0),
        (None, 1),
        (Some("bake a cake"), 1),
        (Some("\0"), 100_000),
    ] {
        let text = world.context(task, budget).text;
        let start = "### Unresolved Contradictions\n- [CRITICAL] \"We deploy on Fridays\" conflicts with \"We never deploy on Fridays\". Ask: Which is it? (t-2)\n- [LOW]";
        assert!(
            text.starts_with(start) && text.matches(long.trim()).count() == 2,
            "{text}"
        );
    }
}

#[test]
fn withheld() {
    let world = World::in_memory();
    world.dispute();
    world.says("ada", &timeout(30));
    world.says("bot", &timeout(60));
    world.says("ada", "The old timeout page is gone");
    world.writes(
        "ada",
        Draft {
            supersedes: Some(ClaimId(5)),
            ..Draft::new("The timeout page moved")
        },
    );
    world.as_("ada").retire(ClaimId(6), None).unwrap();
    assert_eq!(world.served(), ["c-3", "t-1"]);
    assert_eq!(world.context(Some(&timeout(60)), 10_000).entries.len(), 2);

    let mut found: Vec<_> = world
        .as_("bot")
        .recall("timeout Fridays", 10, None)
        .unwrap()
        .results
        .iter()
        .map(|hit| hit.claim.record.status)
        .collect();
    found.sort();
    found.dedup();
    assert_eq!(found.len(), ClaimStatus::NAMES.len());
}

#[test]
fn people_settle() {
    let world = World::in_memory();
    world.says("bot", FRIDAYS);
    world.says("bot", NEVER_FRIDAYS);
    let ada = world.as_("ada");
    world
        .as_("bot")
        .propose(T1, &RulingDraft::new(Outcome::AWins, "surely"), true)
        .unwrap();
    world.says("ada", FRIDAYS);
    world.wait_days(10_000);
    ada.catch_up(100).unwrap();
    refused(
        ada.person("")
            .unwrap()
            .resolve(T1, &RulingDraft::new(Outcome::AWins, " ")),
        Code::InvalidInput,
        "`reason` is empty",
    );
    refused(
        ada.retire(ClaimId(1), None),
        Code::InvalidInput,
        "needs a reason",
    );
    refused(
        ada.person("").unwrap().purge(ClaimId(1), Purge::default()),
        Code::InvalidInput,
        "needs a reason",
    );
    assert_eq!(world.tensions()[0].0, TensionStatus::Open);

    ada.retire(ClaimId(1), Some("it was a joke")).unwrap();
    assert_eq!(
        (world.tensions()[0].0, world.claim(2).status),
        (TensionStatus::Moot, ClaimStatus::Active)
    );
}

#[test]
fn nothing_lost() {
    let world = World::new();
    world.dispute();
    world.settles(T1, Outcome::BothRetired);
    let (copy, before) = (tempfile::tempdir().unwrap(), world.export());
    let survivor = match &world.location {
        // The files are copied as a crash would leave them: the writer has not closed or checkpointed.
        Location::File(path) => {
            for name in ["store.db", "store.db-wal"] {
                std::fs::copy(path.with_file_name(name), copy.path().join(name)).unwrap();
            }
            Location::File(copy.path().join("store.db"))
        }
        // The writer's connections are killed. The server's tests crash the whole database.
        database => {
            let kill = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                    WHERE datname = current_database() AND application_name = 'atodds'";
            let Location::Postgres(url) = database else {
                panic!("the store is in memory")
            };
            assert_eq!(atodds_testing::execute(url, kill).unwrap(), ["t"]);
            database.clone()
        }
    };
    let engine = Engine::open(&survivor, rules_only()).unwrap();
    let mut survived = Vec::new();
    engine
        .session(&Credential::LocalAgent, None)
        .unwrap()
        .export(&mut survived)
        .unwrap()
        .unwrap();
    assert_eq!(String::from_utf8(survived).unwrap(), before);
    assert!(world.export().contains(NEVER_FRIDAYS));
}

#[test]
fn loud() {
    let world = World::in_memory();
    world.says("bot", &timeout(30));
    world.says("bot", &timeout(60));
    let receipt = world.says("ada", &timeout(60));
    let changed: Vec<_> = receipt
        .effects
        .changed
        .iter()
        .map(|changed| format!("{} {} {}", changed.id, changed.from, changed.to))
        .collect();
    assert_eq!(changed, ["c-2 active superseded", "t-1 noted moot"]);
    assert_eq!(
        receipt
            .effects
            .skipped_checks
            .iter()
            .map(|skipped| skipped.check)
            .collect::<Vec<_>>(),
        [Step::Embedding, Step::Judge]
    );
}

#[test]
fn stays_home() {
    let world = World::new();
    let message =
        "My divorce from Quixotrel is final. We never deploy on Fridays. Fix the Zyxwood footer.";
    assert!(
        world
            .as_("bot")
            .capture(message, None, false)
            .unwrap()
            .queued
    );
    assert!(!world.stores("quixotrel") && !world.stores("zyxwood"));
    assert!(world.engine.check_waiting_messages().unwrap());
    assert_eq!(
        world
            .in_project("ada", Some("other"))
            .recall("deploy", 9, None)
            .unwrap()
            .total,
        0
    );
    assert_eq!(world.claim(1).text, "We never deploy on Fridays.");
}
