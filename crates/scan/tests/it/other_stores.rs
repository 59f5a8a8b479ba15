//! The files in `tests/exports` were written by mem0ai 2.2.1 and by the MCP reference memory server.

use atodds_core::records::{Row, day, last_day};
use atodds_scan::import::{Names, auto_memory, parse, parse_named};

const MEM0: &str = include_str!("../exports/mem0.json");

fn said(rows: &[Row]) -> Vec<String> {
    let line = |row: &Row| {
        let (from, until) = (
            row.draft.observed_at.map(day),
            row.draft.expires_at.map(last_day),
        );
        Vec::from_iter(
            [Some(row.draft.text.trim().to_owned()), from, until]
                .into_iter()
                .flatten(),
        )
        .join(" | ")
    };
    rows.iter().map(line).collect()
}

#[test]
fn mem0s_export_gives_one_users_memories_with_their_dates() {
    let read = || parse("mem0.json", MEM0.as_bytes(), None).unwrap();
    assert!(
        read()
            .keep_one_user(None)
            .unwrap_err()
            .message
            .contains("2 users")
    );
    assert!(read().keep_one_user(Some("nobody")).is_err());
    let mut parsed = read();
    parsed.keep_one_user(Some("noor")).unwrap();
    assert_eq!(
        said(&parsed.rows),
        [
            "The standup is at 10:00 | 2026-04-02",
            "The standup is at 9:00 | 2025-01-15",
            "Keeps a sourdough starter called Brötchen | 2025-06-01",
            "Has a parking permit | 2026-01-05 | 2099-06-30",
        ]
    );
}

#[test]
fn the_memory_servers_graph_gives_a_claim_for_each_observation_and_relation() {
    let parsed = parse(
        "memory.jsonl",
        include_bytes!("../exports/memory.jsonl"),
        None,
    )
    .unwrap();
    assert_eq!(
        said(&parsed.rows),
        [
            "Noor: Plays the cello",
            "Noor leads the billing team",
            "Noor is on call for Ledger"
        ]
    );
}

#[test]
fn usual_fields_are_found_and_others_can_be_named() {
    for (name, text) in [
        (
            "a.json",
            r#"{"notes":[{"title":"Tea","content":"Tea is free","createdAt":1767225600}]}"#,
        ),
        (
            "a.json",
            r#"[{"fact":"Tea is free","valid_at":"2026-01-01"}]"#,
        ),
        (
            "a.csv",
            "id,memory,user_id,created_at\n1,Tea is free,u,2026-01-01 10:00:00\n",
        ),
    ] {
        assert_eq!(
            said(&parse(name, text.as_bytes(), None).unwrap().rows),
            ["Tea is free | 2026-01-01"]
        );
    }
    let named = |name, text: &str, date: &str| {
        let names = Names {
            text: Some("body".into()),
            date: Some(date.into()),
        };
        parse_named(name, text.as_bytes(), None, &names).map(|parsed| said(&parsed.rows))
    };
    let nested = r#"{"text":"A title","body":"Tea is free","meta":{"seen":1767225600000}}"#;
    assert_eq!(
        named("a.jsonl", nested, "meta.seen").unwrap(),
        ["Tea is free | 2026-01-01"]
    );
    assert_eq!(
        named("a.csv", "Seen,Body\n2026-01-01,Tea is free\n", "seen").unwrap(),
        ["Tea is free | 2026-01-01"]
    );
    let ambiguous = named("a.csv", "seen,body\n03/04/2026,Tea is free\n", "seen");
    assert!(ambiguous.unwrap_err().message.contains("must be a date"));
    assert!(named("a.jsonl", nested, "when_seen").is_err());
}

#[test]
fn auto_memory_gives_each_topic_whole_and_not_its_index() {
    let folder = tempfile::tempdir().unwrap();
    let note = "Tests use a real database.\n\n**Why:** a mock hid a broken migration.";
    for (name, text) in [
        ("MEMORY.md", "- [Testing](testing.md) — databases".to_owned()),
        ("role.md", "---\nname: role\nmetadata:\n  type: user\n  modified: 2026-02-03T10:00:00Z\n---\nNew to Rust.\n".into()),
        ("testing.md", format!("---\nname: testing\ntype: feedback\nmodified: 2026-05-06\n---\n\n{note}\n")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert!(auto_memory::is_auto_memory(folder.path()));
    let topics = auto_memory::read(folder.path()).unwrap();
    let found: Vec<_> = topics
        .iter()
        .map(|topic| (said(&topic.rows).concat(), topic.is_about_user))
        .collect();
    assert_eq!(
        found,
        [
            ("New to Rust. | 2026-02-03".into(), true),
            (format!("{note} | 2026-05-06"), false)
        ]
    );
}

#[test]
fn a_date_with_one_reading_is_read_and_a_doubtful_end_is_refused() {
    let read = |field: &str, date: &str| {
        let record = serde_json::json!({ "memory": "Tea is free", field: date }).to_string();
        parse("a.json", record.as_bytes(), None).map(|parsed| said(&parsed.rows).concat())
    };
    for date in ["2026/03/04", "4 March 2026", "Mar 4, 2026"] {
        for field in ["created_at", "expiration_date"] {
            assert_eq!(
                read(field, date).unwrap(),
                "Tea is free | 2026-03-04",
                "{date}"
            );
        }
    }
    assert!(
        read("expiration_date", "03/04/2026")
            .unwrap_err()
            .message
            .contains("must be a date")
    );
}
