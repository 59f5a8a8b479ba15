//! What a file says, as the scanner reads it.

use atodds_scan::{Document, Loading, Mood};
use proptest::prelude::*;

fn document(markdown: &str) -> Document {
    Document::markdown(
        "AGENTS.md",
        markdown.into(),
        Loading::everywhere("AGENTS.md"),
    )
}

#[track_caller]
fn reads(markdown: &str, expected: &[&str]) {
    let directives = document(markdown).directives;
    let read: Vec<String> = directives
        .iter()
        .map(|it| format!("{} {}", it.line, it.text))
        .collect();
    assert_eq!(read, expected);
}

#[test]
fn a_heading_lead_in_or_cross_flips_its_bullets() {
    reads("## Never\n- Push to main\n", &["2 Never: Push to main"]);
    reads(
        "## Anti-patterns\n- Mock the database\n",
        &["2 Never: Mock the database"],
    );
    reads(
        "## What NOT to do\n- Don't skip hooks\n",
        &["2 Don't skip hooks"],
    );
    reads(
        "**Do not:**\n\n1. Edit the lock file\n",
        &["3 Never: Edit the lock file"],
    );
    reads(
        "- Avoid:\n  - Global state\n- Use hooks\n",
        &["2 Never: Global state", "3 Use hooks"],
    );
    reads(
        "- ❌ Use `var`\n- ✅ Use `const`\n",
        &["1 Never: Use `var`", "2 Use `const`"],
    );
    reads(
        "## Never\n- Push to main\n## Always\n- Run tests\n",
        &["2 Never: Push to main", "4 Run tests"],
    );
}

#[test]
fn a_ban_reaches_as_far_as_a_reader_would_take_it() {
    reads(
        "## Never\n### Git\n- Rewrite history\n### Do instead\n- Revert it all",
        &["3 Never: Rewrite history", "5 Revert it all"],
    );
    reads(
        "## Never\nFor everyone:\n- Drop tables\n\nInstead:\n- Rename tables",
        &["3 Never: Drop tables", "6 Instead: Rename tables"],
    );
    reads(
        "## Things Claude should never do\nSkip the tests.\n\nAsk when in doubt.",
        &["2 Never: Skip the tests.", "4 Ask when in doubt."],
    );
    reads(
        "Do NOT, under any circumstances:\n- Skip the tests",
        &["2 Never: Skip the tests"],
    );
    reads(
        "## Anti-patterns\n- ✅ Keep commits small\n### Mocks\n- Use a fake",
        &["2 Keep commits small", "4 Use a fake"],
    );
    reads("- Skip the tests ❌", &["1 Never: Skip the tests"]);
}

#[test]
fn a_short_rule_is_no_lead_in() {
    reads(
        "- Never deploy on Fridays\n  - Nobody answers pages",
        &["1 Never deploy on Fridays", "2 Nobody answers pages"],
    );
    reads(
        "**IMPORTANT: Never force push.**\n\n- Keep commits small",
        &["1 Never force push.", "3 Keep commits small"],
    );
}

#[test]
fn a_heading_that_is_a_rule_flips_nothing() {
    reads(
        "## Never commit secrets\n- Use the vault\n",
        &["1 Never commit secrets", "2 Use the vault"],
    );
    reads("## Do and don't\n- Use the vault\n", &["2 Use the vault"]);
}

#[test]
fn a_lead_in_goes_before_its_bullets_and_no_further() {
    reads(
        "Before a release:\n- Tag the commit\n\nKeep notes short.\n",
        &["2 Before a release: Tag the commit", "4 Keep notes short."],
    );
}

#[test]
fn rules_are_found_in_wrapped_bullets_paragraphs_and_plain_lists() {
    reads(
        "- Run the **whole** suite before you open a pull request against the\n  main branch.\n",
        &["1 Run the whole suite before you open a pull request against the main branch."],
    );
    reads(
        "Keep every commit small and to the point. Write the subject line\nin the imperative. Sign off on every commit.",
        &[
            "1 Keep every commit small and to the point.",
            "1 Write the subject line in the imperative.",
            "2 Sign off on every commit.",
        ],
    );
    reads(
        "Use tabs\nNever use var\n",
        &["1 Use tabs", "2 Never use var"],
    );
    reads(
        "<rules>\nNever use var in new code.\n</rules>\n",
        &["2 Never use var in new code."],
    );
    reads("<p>Never use var.</p>", &["1 Never use var."]);
    reads(
        "Push to <branch> when done.",
        &["1 Push to <branch> when done."],
    );
}

#[test]
fn a_rule_keeps_its_own_exception_and_remedy() {
    let rule = "Never push to the main branch. The only exception is a hotfix.";
    reads(rule, &[&format!("1 {rule}")]);
    let rule = "Do not call the clock directly. Take a `Clock` parameter instead.";
    reads(rule, &[&format!("1 {rule}")]);
}

#[test]
fn a_table_gives_a_directive_a_row() {
    reads(
        "| Task | Rule |\n|--|--|\n| Deploys | Ask first |\n",
        &["3 Deploys — Ask first"],
    );
    reads(
        "| Don't | Do |\n|--|--|\n| Use npm | Use pnpm |\n",
        &["3 Never: Use npm — Do: Use pnpm"],
    );
}

#[test]
fn commands_count_and_bad_examples_do_not() {
    reads(
        "```bash\n# Bad\ngit push --force\n# Publish it\ngit push \\\n  origin main\n```\n",
        &["5 Publish it: `git push origin main`"],
    );
    reads("Wrong:\n\n```sh\ngit push --force\n```\n", &[]);
    reads("```js\n// Always use var\nvar x = 1\n```\n", &[]);
    reads("Bad example:\n\n> Always use var.\n", &[]);
    reads("<example>\nAlways use var.\n</example>\n", &[]);
}

#[test]
fn what_the_model_never_sees_is_no_directive() {
    reads(
        "---\ndescription: Always use var\n---\n<!-- Always use var -->\n~~Always use var~~\n",
        &[],
    );
}

#[test]
fn descriptions_are_told_from_rules() {
    let text =
        "The parser lives in `src/parse`.\n\nIf it fails, stop there.\n\nSecrets must stay out.";
    let moods: Vec<Mood> = document(text).directives.iter().map(|it| it.mood).collect();
    assert_eq!(moods, [Mood::Description, Mood::Rule, Mood::Rule]);
}

proptest! {
    #[test]
    fn every_directive_lies_within_its_lines(pieces in prop::collection::vec(prop::sample::select(vec![
        "\n", "\n\n", "- ", "  ", "# ", "> ", "|", "|--|", "```bash\n", "```", "`", "**", "~~", "<a>", "</a>",
        "<!--", "-->", "---\n", "Never:", "Use it now. ", "git push \\", "❌ ", "é", "日本。", "&amp;", "\\*", "[a](b)", "\t",
    ]), 0..40)) {
        let document = document(&pieces.concat());
        for directive in &document.directives {
            let before = document.text.get(..directive.source.start).unwrap();
            prop_assert_eq!(before.matches('\n').count() + 1, directive.line);
            prop_assert!(document.text.get(directive.source.clone()).is_some());
        }
        let imported = atodds_scan::store::importable(&document, true);
        prop_assert!(imported.rows.iter().all(|row| row.draft.validate().is_ok()));
    }
}

#[test]
fn sentences_in_brackets_stay_with_their_line() {
    let line =
        "Run the whole suite before a release (It takes about an hour. Start it early in the day.)";
    reads(line, &[&format!("1 {line}")]);
}
