//! The commands that a code block tells an agent to run.

use std::ops::Range;

use atodds_core::rules::forbids;

use super::wording;

const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "shell", "console", "powershell", "fish"];
/// A longer block is a script, whose lines mean little alone.
const MOST_LINES: usize = 24;

/// Each with the comment that explains it. Those under a comment such as `# Bad` are left out.
pub fn commands(language: &str, code: &str) -> Vec<(String, Range<usize>)> {
    if !SHELLS.contains(&language) || code.lines().count() > MOST_LINES {
        return Vec::new();
    }
    let (mut found, mut at, mut comment, mut is_bad) = (Vec::new(), 0, "", false);
    let mut continued = false;
    for line in code.split_inclusive('\n') {
        let range = at..at + line.trim_end().len();
        at += line.len();
        let is_continuation = std::mem::replace(&mut continued, line.trim_end().ends_with('\\'));
        if let Some(remark) = line.trim().strip_prefix('#') {
            comment = remark.trim_start_matches('#').trim();
            is_bad = warns(comment);
            continue;
        }
        let (command, aside) = line.split_once(" # ").unwrap_or((line, comment));
        let command = command.trim_start_matches("$ ").trim_end().trim_end_matches(" \\");
        let is_command = command.starts_with(|c: char| c.is_ascii_lowercase() || c == '.')
            && command.contains(' ')
            && !command.contains('`')
            && !["if ", "for ", "cd ", "echo ", "cat "].iter().any(|it| command.starts_with(it));
        if is_command && !is_continuation && !is_bad && !warns(aside) {
            let text = match aside.trim().trim_end_matches([':', '.']) {
                "" => format!("`{}`", command.trim()),
                aside => format!("{aside}: `{}`", command.trim()),
            };
            found.push((text, range));
        }
        comment = "";
    }
    found
}

/// Whether the words introduce something not to do.
pub fn warns(text: &str) -> bool {
    let (rest, crossed) = wording::without_mark(text);
    let label = rest.split([':', '—', '-', '(', ',']).next().unwrap_or_default();
    let lower = rest.to_lowercase();
    crossed
        || forbids(label)
        || forbids(rest)
        || ["never", "don't", "do not", "avoid", "instead of"].iter().any(|it| lower.contains(it))
}
