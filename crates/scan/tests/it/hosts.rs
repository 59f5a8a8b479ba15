//! Only what can meet in one context is compared.

use atodds_scan::Host;

use crate::repository::{DENIAL, RULE, Repository};

#[test]
fn two_files_are_compared_if_one_host_can_load_both() {
    let always = "---\nalwaysApply: true\n---\n";
    let globs = |glob: &str| format!("---\nglobs: {glob}\nalwaysApply: false\n---\n");
    let paths = |glob: &str| format!("---\npaths:\n  - \"{glob}\"\n---\n");
    let applies = |glob: &str| format!("---\napplyTo: '{glob}'\n---\n");
    #[rustfmt::skip]
    let cases = [
        (("CLAUDE.md", ""), ("CLAUDE.local.md", ""), true),
        (("CLAUDE.md", ""), ("AGENTS.md", ""), true),
        (("CLAUDE.md", ""), ("pkg/a/CLAUDE.md", ""), true),
        (("pkg/a/CLAUDE.md", ""), ("pkg/b/CLAUDE.md", ""), false),
        (("AGENTS.md", ""), ("AGENTS.override.md", ""), false),
        (("AGENTS.md", ""), ("pkg/AGENTS.override.md", ""), true),
        (("GEMINI.md", ""), (".cursorrules", ""), false),
        (("GEMINI.md", ""), ("web/GEMINI.md", ""), true),
        ((".cursorrules", ""), (".windsurfrules", ""), true),
        ((".clinerules/a.md", ""), ("AGENTS.md", ""), true),
        ((".clinerules/a.md", "---\npaths: []\n---\n"), ("AGENTS.md", ""), false),
        ((".windsurf/rules/a.md", "---\ntrigger: always_on\n---\n"), ("AGENTS.md", ""), true),
        ((".claude/rules/a.md", ""), (".claude/CLAUDE.md", ""), true),
        ((".claude/rules/a.md", &paths("web/**")), (".claude/rules/b.md", &paths("api/**")), false),
        ((".claude/rules/a.md", &paths("web/**")), (".claude/rules/b.md", &paths("**/*.ts")), true),
        ((".cursor/rules/a.mdc", always), (".cursor/rules/b.mdc", &globs("*.py")), true),
        ((".cursor/rules/a.mdc", &globs("*.{ts,tsx}, *.js")), (".cursor/rules/b.mdc", &globs("*.py")), false),
        ((".cursor/rules/a.mdc", &globs("*.py")), (".cursor/rules/b.mdc", &globs("api/**")), true),
        ((".cursor/rules/a.mdc", always), (".cursor/rules/b.md", ""), false),
        ((".cursor/rules/a.mdc", always), ("CLAUDE.md", ""), true),
        ((".cursorrules", ""), ("CLAUDE.md", ""), true),
        ((".cursorrules", ""), ("CLAUDE.local.md", ""), false),
        ((".cursorrules", ""), ("pkg/CLAUDE.md", ""), false),
        ((".cline/rules/a.md", ""), ("AGENTS.md", ""), true),
        ((".cline/rules/a.txt", ""), (".clinerules/b.md", ""), true),
        ((".cline/rules/a.md", &paths("web/**")), (".cline/rules/b.md", &paths("api/**")), false),
        ((".opencode/agents/a.md", ""), ("AGENTS.md", ""), true),
        ((".opencode/agents/a.md", ""), ("CLAUDE.md", ""), true),
        ((".opencode/agents/a.md", ""), (".opencode/commands/b.md", ""), false),
        (("CLAUDE.md", ""), ("MEMORY.md", ""), false),
        (("CLAUDE.md", ""), (".claude/agent-memory/a/MEMORY.md", ""), true),
        ((".claude/agents/a.md", ""), (".claude/agent-memory/a/MEMORY.md", ""), true),
        ((".claude/agents/b.md", ""), (".claude/agent-memory/a/MEMORY.md", ""), false),
        (("GEMINI.md", ""), ("AGENTS.md", ""), false),
        ((".github/copilot-instructions.md", ""), (".github/instructions/a.instructions.md", &applies("**/*.go")), true),
        ((".github/instructions/b.instructions.md", &applies("**/*.rs")), (".github/instructions/a.instructions.md", &applies("**/*.go")), false),
        ((".claude/skills/a/SKILL.md", ""), ("CLAUDE.md", ""), true),
        ((".claude/skills/a/SKILL.md", ""), (".claude/skills/b/SKILL.md", ""), false),
        ((".claude/skills/a/SKILL.md", ""), (".claude/skills/a/references/more.md", ""), true),
        (("SOUL.md", ""), ("MEMORY.md", ""), true),
        (("SOUL.md", ""), ("memory/2026-01-05.md", ""), true),
        (("CLAUDE.md", ""), ("README.md", ""), false),
        (("CLAUDE.md", ""), ("node_modules/x/CLAUDE.md", ""), false),
    ];
    for ((a, front_a), (b, front_b), meet) in cases {
        let (rule, denial) = (format!("{front_a}{RULE}"), format!("{front_b}{DENIAL}"));
        let found = Repository::of(&[(a, &rule), (b, &denial)]).by_rules();
        assert_eq!(found.len(), usize::from(meet), "{a} and {b}: {found:?}");
    }
}

#[test]
fn imports_are_followed_for_four_hops_and_not_from_code() {
    let repository = Repository::of(&[
        (
            "CLAUDE.md",
            "See @docs/1.md, ask @ada, and never `@docs/span.md`.\n```\n@docs/fence.md\n```",
        ),
        ("docs/1.md", "@2.md"),
        ("docs/2.md", "@./3.md"),
        ("docs/3.md", "@../docs/4.md"),
        ("docs/4.md", "@5.md"),
        ("docs/5.md", ""),
        ("docs/span.md", ""),
        ("docs/fence.md", ""),
    ]);
    assert_eq!(
        repository.paths(),
        [
            "CLAUDE.md",
            "docs/1.md",
            "docs/2.md",
            "docs/3.md",
            "docs/4.md"
        ]
    );
    assert_eq!(repository.discover().warnings, [""; 0]);
}

#[test]
fn an_import_loads_where_its_importer_does() {
    let repository = Repository::of(&[
        ("web/CLAUDE.md", "@../docs/web.md"),
        ("docs/web.md", RULE),
        ("api/CLAUDE.md", DENIAL),
    ]);
    assert_eq!(repository.by_rules(), [""; 0]);
    repository.write("CLAUDE.md", "@docs/web.md");
    assert_eq!(
        repository.by_rules(),
        ["scope_overlap api/CLAUDE.md:1 docs/web.md:1"]
    );
}

#[test]
fn links_imports_and_mirrors_are_not_duplicates() {
    let rules = format!(
        "- {RULE}\n- Run the linter before every push.\n- Keep every function under fifty lines.\n"
    );
    let repository = Repository::of(&[
        ("AGENTS.md", &rules),
        ("CLAUDE.md", "@AGENTS.md"),
        (
            ".cursor/rules/all.mdc",
            &format!("---\nalwaysApply: true\n---\nGenerated for Cursor; do not edit.\n\n{rules}"),
        ),
    ]);
    repository.link("GEMINI.md", "AGENTS.md");
    assert_eq!(
        repository.paths(),
        [".cursor/rules/all.mdc", "AGENTS.md", "CLAUDE.md"]
    );
    assert_eq!(repository.by_rules(), [""; 0]);
}

#[test]
fn mirrors_that_have_drifted_are_one_finding_though_no_host_loads_both() {
    let rules =
        "- Run the linter before every push.\n- Keep every function short.\n- Write tests first.\n";
    let repository = Repository::of(&[
        ("GEMINI.md", rules),
        (
            ".cursorrules",
            &format!("{rules}- Sign every commit with your key.\n"),
        ),
    ]);
    assert_eq!(
        repository.by_rules(),
        ["duplication .cursorrules:4 GEMINI.md:1"]
    );
    repository.write(
        "GEMINI.md",
        format!("{rules}- Never sign every commit with your key.\n"),
    );
    assert_eq!(
        repository.by_rules(),
        ["contradictory_guidance .cursorrules:4 GEMINI.md:4"]
    );
}

#[test]
fn ignored_folders_are_passed_over_but_not_what_a_host_reads_anyway() {
    let repository = Repository::of(&[
        (".gitignore", "build/\n.claude/\nCLAUDE.local.md\n"),
        (".atoddsignore", "fixtures/\n"),
        (
            ".claude/settings.json",
            r#"{"claudeMdExcludes": ["**/other-team/CLAUDE.md"]}"#,
        ),
        (".claude/rules/mine.md", RULE),
        ("CLAUDE.local.md", RULE),
        ("build/CLAUDE.md", RULE),
        ("tests/fixtures/AGENTS.md", RULE),
        ("other-team/CLAUDE.md", RULE),
        ("submodule/.git", ""),
        ("submodule/AGENTS.md", RULE),
    ]);
    assert_eq!(
        repository.paths(),
        [".claude/rules/mine.md", "CLAUDE.local.md"]
    );
}

#[test]
fn a_host_loads_only_its_own_files() {
    let repository = Repository::of(&[
        ("CLAUDE.md", "Use tabs here.\n\n@docs/more.md"),
        ("docs/more.md", "Write short commits."),
        ("AGENTS.md", "Use spaces here."),
        ("web/CLAUDE.md", "Use hooks here."),
        (
            ".claude/rules/py.md",
            "---\npaths: ['**/*.py']\n---\nUse ruff here.",
        ),
    ]);
    let loaded = |host| repository.loaded_by(host);
    assert!(loaded(Host::Claude).contains(&"Write short commits.".into()));
    assert_eq!(
        loaded(Host::Claude)
            .iter()
            .filter(|text| text.starts_with("Use"))
            .collect::<Vec<_>>(),
        ["Use ruff here.", "Use tabs here.", "Use hooks here."]
    );
    assert_eq!(loaded(Host::Codex), ["Use spaces here."]);
    assert_eq!(loaded(Host::Cursor), ["Use spaces here.", "Use tabs here."]);
}

#[test]
fn the_skill_that_setup_installs_is_not_scanned() {
    let repository = Repository::of(&[(".claude/skills/release/SKILL.md", RULE)]);
    for own in Host::OWN_SKILL_FILES {
        repository.write(own, DENIAL);
    }
    assert_eq!(repository.paths(), [".claude/skills/release/SKILL.md"]);
}

#[test]
fn gemini_follows_imports_one_hop_further() {
    let repository = Repository::of(&[("GEMINI.md", "@1.md"), ("6.md", "")]);
    for hop in 1..=5 {
        repository.write(&format!("{hop}.md"), format!("@{}.md", hop + 1));
    }
    assert_eq!(
        repository.paths(),
        ["1.md", "2.md", "3.md", "4.md", "5.md", "GEMINI.md"]
    );
}
