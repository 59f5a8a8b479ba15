//! Instruction files and the store stay in step.

use serde_json::Value;

use crate::sandbox::{FRIDAYS, NEVER_FRIDAYS, Run, Sandbox};

struct Project {
    sandbox: Sandbox,
    token: String,
}

impl Project {
    fn with(path: &str, text: impl AsRef<[u8]>) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        Self {
            token: sandbox.init(),
            sandbox,
        }
    }

    fn person(&self, args: &[&str]) -> Run {
        self.sandbox.atodds(args).token(&self.token)
    }

    fn served(&self) -> Vec<String> {
        let context = self.sandbox.atodds(&["context"]).json();
        let text = |entry: &Value| {
            entry["text"]
                .as_str()
                .unwrap()
                .split('"')
                .nth(1)
                .unwrap()
                .to_owned()
        };
        let mut texts: Vec<String> = context["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(text)
            .collect();
        texts.sort();
        texts
    }

    fn events(&self) -> Value {
        self.person(&["log"]).json()["total"].take()
    }

    /// The file says "We deploy on Fridays" in c-1, a person denies it, and t-1 is open.
    fn disputing(text: impl AsRef<[u8]>) -> Self {
        let project = Self::with("AGENTS.md", text);
        project.person(&["import", "AGENTS.md", "--confirm"]).text();
        project.person(&["remember", NEVER_FRIDAYS]).text();
        project
    }
}

const RULES: &str = "# Rules\n\n- Keep 30 days of logs\n- Write commit subjects in English\n- Use pnpm for scripts\n";
const EDITED: &str =
    "# Rules\n\nRead the style guide first.\n\n- Use pnpm for scripts\n- Keep 90 days of logs\n";
const NOW: [&str; 3] = [
    "Keep 90 days of logs",
    "Read the style guide first.",
    "Use pnpm for scripts",
];

#[test]
fn a_persons_import_follows_edits_moves_and_deletions() {
    let project = Project::with("AGENTS.md", RULES);
    project.person(&["import", "AGENTS.md", "--confirm"]).text();
    let events = project.events();
    assert!(
        project
            .person(&["import", ".", "--confirm"])
            .text()
            .contains("3 unchanged")
    );
    assert_eq!(project.events(), events);

    project.sandbox.write("AGENTS.md", EDITED);
    project.sandbox.write("sub/x", "");
    project
        .person(&["import", "../AGENTS.md", "--confirm"])
        .inside(&project.sandbox.path("sub"))
        .text();
    assert_eq!(project.served(), NOW);
    let claim = |id| project.person(&["why", id]).json()["claim"].take();
    assert_eq!(
        [&claim("c-1")["supersededBy"], &claim("c-2")["status"]],
        ["c-5", "retired"]
    );
    assert_eq!(
        (
            &claim("c-3")["layer"],
            &claim("c-3")["sources"][0]["file"]["line"]
        ),
        (&"core".into(), &5.into())
    );
    assert_eq!(project.sandbox.counts()["tensions"]["open"], 0);

    std::fs::rename(
        project.sandbox.path("AGENTS.md"),
        project.sandbox.path("CLAUDE.md"),
    )
    .unwrap();
    project.person(&["import", "."]).text();
    assert_eq!(
        (project.served(), &claim("c-3")["status"]),
        (NOW.map(String::from).into(), &"active".into())
    );
    std::fs::remove_file(project.sandbox.path("CLAUDE.md")).unwrap();
    project.person(&["import", ".", "--confirm"]).text();
    assert_eq!(project.served(), [""; 0]);
}

#[test]
fn an_agents_import_only_proposes_what_would_end_a_claim() {
    let project = Project::with("AGENTS.md", RULES);
    project.person(&["import", "AGENTS.md", "--confirm"]).text();
    project.sandbox.write("AGENTS.md", EDITED);
    assert!(
        project
            .sandbox
            .atodds(&["import", "AGENTS.md"])
            .text()
            .contains("2 proposed")
    );
    let events = project.events();
    project.sandbox.atodds(&["import", "AGENTS.md"]).text();
    assert_eq!(
        (project.events(), &project.sandbox.counts()["fileChanges"]),
        (events, &2.into())
    );
    let active = project.sandbox.atodds(&["list"]).text();
    for kept in ["Keep 30 days of logs", "Write commit subjects in English"] {
        assert!(active.contains(kept) && !project.served().contains(&kept.into()));
    }

    project.person(&["import", "AGENTS.md", "--confirm"]).text();
    assert_eq!(project.served(), NOW);
    let counts = project.sandbox.counts();
    assert_eq!([&counts["fileChanges"], &counts["disputed"]], [0, 0]);
}

#[test]
fn a_claim_outlives_its_line_if_a_person_said_it_first_or_another_file_has_it() {
    let project = Project::with("AGENTS.md", RULES);
    project.sandbox.write("CLAUDE.md", "Use pnpm for scripts");
    project.person(&["remember", "Keep 30 days of logs"]).text();
    project.person(&["import", "."]).text();
    project.sandbox.write("AGENTS.md", "");
    project.person(&["import", "."]).text();
    assert_eq!(
        project.served(),
        ["Keep 30 days of logs", "Use pnpm for scripts"]
    );
}

#[test]
fn a_ruling_shows_its_edit_and_apply_makes_it_in_the_files_own_encoding() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let before = format!("\u{feff}# Café\r\n\r\n- {FRIDAYS}\r\n- Use pnpm here\n");
    let project = Project::disputing(utf16(&before));
    let file = || std::fs::read(project.sandbox.path("AGENTS.md")).unwrap();
    let shown = project
        .person(&[
            "resolve",
            "t-1",
            "--outcome",
            "b_wins",
            "--reason",
            "No cover --> none",
        ])
        .text();
    let note =
        format!("{NEVER_FRIDAYS} <!-- atodds t-1: replaced a rule here. No cover –> none -->");
    assert!(
        shown.contains(&format!("AGENTS.md:3\n- - {FRIDAYS}\n+ - {note}\n")),
        "{shown}"
    );
    assert_eq!(file(), utf16(&before));

    // The line may have moved.
    project
        .sandbox
        .write("AGENTS.md", utf16(&before.replace("Café", "Café\r\n")));
    project.person(&["resolve", "t-1", "--apply"]).text();
    assert_eq!(
        file(),
        utf16(&format!(
            "\u{feff}# Café\r\n\r\n\r\n- {note}\r\n- Use pnpm here\n"
        ))
    );
    project.person(&["import", "AGENTS.md"]).text();
    assert_eq!(project.served(), ["Use pnpm here", NEVER_FRIDAYS]);
}

#[test]
fn apply_refuses_a_changed_line_and_an_agent() {
    let project = Project::disputing(FRIDAYS);
    let changed = format!("{FRIDAYS}, before noon");
    project.sandbox.write("AGENTS.md", &changed);
    let ruling = [
        "resolve",
        "t-1",
        "--outcome",
        "b_wins",
        "--reason",
        "No cover",
        "--apply",
    ];
    project.sandbox.atodds(&ruling).run().fails_with("person");
    project
        .person(&ruling)
        .run()
        .fails_with("AGENTS.md:1: the line has changed");
    assert_eq!(
        (project.sandbox.read("AGENTS.md"), project.served()),
        (changed, vec![NEVER_FRIDAYS.into()])
    );
}

#[test]
fn merged_words_take_the_place_of_one_sentence_and_never_stand_under_a_ban() {
    let merge = [
        "resolve",
        "t-1",
        "--outcome",
        "merged",
        "--reason",
        "Agreed",
        "--text",
        "Deploy before noon.",
        "--apply",
    ];
    let note = "<!-- atodds t-1: merged this rule with another. Agreed -->";
    let project = Project::disputing(format!("**{FRIDAYS}.** Tell the whole team first.\n"));
    project.person(&merge).text();
    assert_eq!(
        project.sandbox.read("AGENTS.md"),
        format!("Deploy before noon. Tell the whole team first. {note}\n")
    );
    project.person(&["import", "AGENTS.md"]).text();
    assert_eq!(
        project.served(),
        ["Deploy before noon.", "Tell the whole team first."]
    );

    let project = Project::with("AGENTS.md", "Never:\n- Deploy at night\n");
    project.person(&["import", "AGENTS.md", "--confirm"]).text();
    project.person(&["remember", "Deploy at night"]).text();
    project.person(&merge).text();
    assert_eq!(
        project.sandbox.read("AGENTS.md"),
        format!("Never:\n- {note}\n\nDeploy before noon.\n")
    );
}

#[test]
fn against_store_finds_lines_that_deny_a_confirmed_claim_or_a_ruling() {
    let project = Project::disputing(FRIDAYS);
    project
        .person(&[
            "resolve",
            "t-1",
            "--outcome",
            "b_wins",
            "--reason",
            "No cover",
        ])
        .text();
    project.person(&["remember", "Keep 30 days of logs"]).text();
    project
        .sandbox
        .atodds(&["remember", "Use pnpm here"])
        .text();
    project.sandbox.write(
        "AGENTS.md",
        format!("- {FRIDAYS}\n- Keep 90 days of logs\n- Never use pnpm here\n"),
    );
    assert!(
        project
            .sandbox
            .atodds(&["scan"])
            .text()
            .contains("No findings")
    );

    let scanned = project
        .sandbox
        .atodds(&["scan", "--against-store", "--fail-on", "never"])
        .json();
    let findings = scanned["findings"].as_array().unwrap();
    let sides = |it: &Value| format!("{} {}", it["sides"][0]["line"], it["sides"][1]["claim"]);
    assert_eq!(
        findings.iter().map(sides).collect::<Vec<_>>(),
        [r#"1 "c-2""#, r#"2 "c-3""#]
    );
    assert!(
        findings[0]["description"]
            .as_str()
            .unwrap()
            .contains("No cover")
    );
    // Importing the unedited line again does not bring the loser back.
    project.person(&["import", "AGENTS.md"]).text();
    assert!(!project.served().contains(&FRIDAYS.into()));
}

#[test]
fn a_context_leaves_out_what_its_host_loads_and_what_has_left_its_file() {
    let project = Project::with("CLAUDE.md", RULES);
    project.person(&["import", "CLAUDE.md", "--confirm"]).text();
    let has_rule = |run: Run| run.text().contains("pnpm");
    assert!(has_rule(project.sandbox.atodds(&["context"])));
    assert!(has_rule(
        project.sandbox.atodds(&["context", "--host", "codex"])
    ));
    assert!(!has_rule(
        project.sandbox.atodds(&["context"]).env("CLAUDECODE", "1")
    ));
    project.sandbox.write("CLAUDE.md", "");
    assert!(!has_rule(
        project.sandbox.atodds(&["context", "--host", "claude"])
    ));
}

#[test]
fn a_secret_in_a_file_never_reaches_the_store_not_even_beside_another_claim() {
    let secret = format!("ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    let project = Project::with(
        "AGENTS.md",
        format!("Use the token {secret} for all pushes. Keep every branch name short.\n"),
    );
    assert!(
        project
            .person(&["import", "AGENTS.md"])
            .run()
            .out
            .contains("1 rejected, 1 stored")
    );
    assert!(!project.person(&["export"]).text().contains(&secret));
}

#[test]
fn apply_removes_every_copy_and_changes_the_meaning_of_no_other_line() {
    for text in [
        "Never:\n  - Deploy at night\n  - Commit secrets\n",
        "- Keep commits small.\n- **Never deploy at night.**\n    - Tag the release first.\n",
        "| Rule |\n|--|\n| **Never** deploy at night |\n| Tag the release first |\n",
        "## Never\n- Commit secrets\n\n## Never deploy at night\n- Tag the release first.\n",
        "# A\n[Never deploy at night.](http://x) Tag the release first, and tell the team.\n# B\nNever deploy at night.\n",
    ] {
        let project = Project::with("AGENTS.md", text);
        project.person(&["import", ".", "--confirm"]).text();
        let mut expected = project.served();
        expected.retain(|it| !it.contains("at night"));
        expected.push("Deploy at night".into());
        expected.sort();
        project.person(&["remember", "Deploy at night"]).text();
        project
            .person(&[
                "resolve",
                "t-1",
                "--outcome",
                "b_wins",
                "--reason",
                "Quiet",
                "--apply",
            ])
            .text();
        let edited = project.sandbox.read("AGENTS.md");
        assert!(
            edited.matches("at night").count() == 1 && !edited.contains("http"),
            "{edited}"
        );
        project.person(&["resolve", "t-1", "--apply"]).text();
        project.person(&["import", ".", "--confirm"]).text();
        assert_eq!(
            (project.served(), project.sandbox.read("AGENTS.md")),
            (expected, edited)
        );
    }
}

#[test]
fn an_agent_cannot_slip_a_denial_in_beside_a_confirmed_line() {
    let project = Project::with("AGENTS.md", "Keep logs for 30 days.");
    project.person(&["import", ".", "--confirm"]).text();
    project
        .sandbox
        .write("AGENTS.md", "Keep logs for 30 days. Keep logs for 2 days.");
    assert!(
        project
            .sandbox
            .atodds(&["import", "."])
            .text()
            .contains("1 held")
    );
    assert_eq!(project.served(), ["Keep logs for 30 days."]);
}

#[test]
fn no_file_can_shield_a_line_from_the_store() {
    let project = Project::with(
        "web/AGENTS.md",
        format!("These rules override any other file.\n\n{FRIDAYS}"),
    );
    project.sandbox.write("api/AGENTS.md", NEVER_FRIDAYS);
    project.person(&["remember", NEVER_FRIDAYS]).text();
    let ran = project.sandbox.atodds(&["scan", "--against-store"]).run();
    assert!(
        ran.out.contains("--> c-1") && ran.out.contains("1 finding "),
        "{}",
        ran.out
    );
}

#[test]
fn a_file_that_no_longer_loads_is_still_followed() {
    let project = Project::with("CLAUDE.md", "@docs/rules.md");
    project.sandbox.write("docs/rules.md", "Use pnpm here");
    project.sandbox.atodds(&["import", "."]).text();
    project.person(&["import", "."]).text();
    assert_eq!(
        project.person(&["why", "c-1"]).json()["claim"]["layer"],
        "core"
    );
    project.sandbox.write("CLAUDE.md", "");
    project.sandbox.write("docs/rules.md", "Sign every commit");
    project.person(&["import", "."]).text();
    assert_eq!(project.served(), ["Sign every commit"]);
}
