//! The hosts' settings change which files are read, and which meet.

use atodds_scan::{Host, Target, base::documents_at};

use crate::repository::{DENIAL, RULE, Repository, git};

const GEMINI: &str = ".gemini/settings.json";
const CODEX: &str = ".codex/config.toml";

#[test]
fn gemini_loads_the_names_that_its_settings_give() {
    let repository = Repository::of(&[("AGENTS.md", RULE), ("GEMINI.md", DENIAL)]);
    repository.write(
        GEMINI,
        "{\n  // Both.\n  \"context\": {\"fileName\": [\"AGENTS.md\", \"GEMINI.md\"]}\n}",
    );
    assert_eq!(
        repository.by_rules(),
        ["contradictory_guidance AGENTS.md:1 GEMINI.md:1"]
    );

    repository.write(GEMINI, r#"{"context": {"fileName": "AGENTS.md"}}"#);
    assert_eq!(repository.by_rules(), [""; 0]);
    assert!(repository.discover().warnings[0].starts_with("GEMINI.md: no host loads it"));
    assert_eq!(repository.loaded_by(Host::Gemini), [RULE]);
}

#[test]
fn a_name_of_geminis_governs_its_folder_and_has_imports() {
    let repository = Repository::of(&[
        (GEMINI, r#"{"context": {"fileName": "CONTEXT.md"}}"#),
        ("api/CONTEXT.md", "@git.md"),
        ("api/git.md", RULE),
        ("web/CONTEXT.md", DENIAL),
        ("OLD_CONTEXT.md", DENIAL),
    ]);
    assert_eq!(repository.by_rules(), [""; 0]);
    repository.write("CONTEXT.md", DENIAL);
    assert!(
        repository
            .by_rules()
            .contains(&"scope_overlap CONTEXT.md:1 api/git.md:1".into())
    );
}

#[test]
fn codex_takes_the_first_name_with_text_in_each_folder() {
    let repository = Repository::of(&[
        (
            CODEX,
            "project_doc_fallback_filenames = ['TEAM.md', 'GUIDE.md']",
        ),
        ("AGENTS.md", RULE),
        ("AGENTS.override.md", ""),
        ("TEAM.md", DENIAL),
        ("api/TEAM.md", ""),
        ("api/GUIDE.md", DENIAL),
        ("web/TEAM.md", "Keep components small."),
        ("web/GUIDE.md", DENIAL),
    ]);
    assert_eq!(
        repository.by_rules(),
        ["scope_overlap AGENTS.md:1 api/GUIDE.md:1"]
    );
    assert_eq!(repository.loaded_by(Host::Codex), [RULE]);
}

#[test]
fn opencode_loads_the_files_and_globs_that_it_lists() {
    let repository = Repository::of(&[
        (
            "opencode.jsonc",
            r#"{"instructions": ["./local/mine.md", "docs/*.md", "*", "[", "https://example.com/a.md",]}"#,
        ),
        (".gitignore", "local/"),
        ("AGENTS.md", RULE),
        ("docs/git.md", DENIAL),
        ("docs/old/git.md", DENIAL),
        ("local/mine.md", "Answer in short sentences."),
    ]);
    assert_eq!(
        repository.paths(),
        ["AGENTS.md", "docs/git.md", "local/mine.md"]
    );
    assert_eq!(
        repository.by_rules(),
        ["contradictory_guidance AGENTS.md:1 docs/git.md:1"]
    );
    assert_eq!(
        repository.discover().warnings,
        ["opencode.jsonc: the URLs that it lists are not fetched"]
    );
}

#[test]
fn broken_settings_are_named_and_the_defaults_hold() {
    let nested = "[".repeat(100_000);
    for (name, text) in [
        (GEMINI, "{\"context\": "),
        (GEMINI, &nested),
        (CODEX, "key = secret-value"),
        (CODEX, &format!("key = {nested}")),
        ("opencode.json", "\0"),
    ] {
        let repository = Repository::of(&[(name, text), ("GEMINI.md", RULE)]);
        let warnings = repository.discover().warnings;
        assert!(warnings[0].starts_with(&format!("{name}: skipped")));
        assert!(!warnings[0].contains("secret"));
        assert_eq!(repository.loaded_by(Host::Gemini), [RULE]);
    }
}

#[test]
fn settings_of_another_shape_change_nothing() {
    for text in ["", "[]", r#"{"context": {"fileName": [1, ""]}}"#] {
        let repository = Repository::of(&[(GEMINI, text), ("GEMINI.md", RULE)]);
        assert_eq!(repository.discover().warnings, [""; 0]);
        assert_eq!(repository.loaded_by(Host::Gemini), [RULE]);
    }
}

#[test]
fn a_base_revision_is_read_with_its_settings() {
    let repository = Repository::of(&[
        (GEMINI, r#"{"context": {"fileName": "CONTEXT.md"}}"#),
        (CODEX, "project_doc_fallback_filenames = ['TEAM.md']"),
        ("opencode.json", r#"{"instructions": ["docs/*.md"]}"#),
        ("CONTEXT.md", RULE),
        ("TEAM.md", RULE),
        ("docs/git.md", RULE),
    ]);
    let root = repository.0.path();
    git(root, &["init"]);
    git(root, &["add", "."]);
    git(root, &["commit", "--message", "Rules"]);
    assert_eq!(
        documents_at("HEAD", &Target::folder(root)).unwrap().len(),
        3
    );
}
