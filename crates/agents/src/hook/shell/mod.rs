//! Finds the commands that a shell's line would run, and the files that it would plainly change.
//!
//! It guards against an agent that forgets a rule, not one that hides from it: nothing is expanded.

mod split;

use std::path::{Path, PathBuf};

use split::{Command, split};

/// These run the command that follows them.
const WRAPPERS: [&str; 22] = [
    "!", "{", "if", "then", "else", "elif", "while", "until", "do", "time", "sudo", "doas", "env",
    "command", "exec", "nohup", "nice", "timeout", "xargs", "builtin", "stdbuf", "setsid",
];
/// Wrappers' options whose value is the next word.
const WRAPPER_OPTIONS: [&str; 6] = ["-u", "-g", "-s", "-k", "-I", "-C"];
const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "ksh"];
/// These change every file that they are given.
const CHANGING: [&str; 8] = [
    "rm", "rmdir", "mv", "tee", "touch", "truncate", "unlink", "shred",
];
/// Shells within shells are followed this deep.
const MOST_DEPTH: usize = 8;

#[derive(Default)]
struct Found {
    commands: Vec<String>,
    changed_files: Vec<PathBuf>,
}

/// Returns the commands, each with single spaces between its words, and the files.
pub fn acts_of(line: &str, folder: &Path) -> (Vec<String>, Vec<PathBuf>) {
    let mut found = Found::default();
    found.add_line(line, folder.to_owned(), 0);
    (found.commands, found.changed_files)
}

impl Found {
    fn add_line(&mut self, line: &str, mut folder: PathBuf, depth: usize) {
        for Command { words, outputs } in split(line) {
            self.changed_files
                .extend(outputs.iter().map(|file| folder.join(file)));
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            let inner = without_wrappers(&words);
            if inner.len() < words.len() {
                self.commands.push(words.join(" "));
            }
            let [path, arguments @ ..] = inner else {
                continue;
            };
            let program = path.rsplit('/').next().unwrap_or(path);
            for name in [*path, program] {
                self.commands.push([&[name], arguments].concat().join(" "));
            }
            if program == "git" {
                self.commands.push(
                    [&["git"], without_git_options(arguments)]
                        .concat()
                        .join(" "),
                );
            }
            let changed = changed_by(program, arguments);
            self.changed_files
                .extend(changed.iter().map(|file| folder.join(file)));
            if let ("cd", [next]) = (program, arguments)
                && folder.as_os_str().len() < 4_096
            {
                folder.push(next);
            }
            if let Some(script) = script_of(program, arguments).filter(|_| depth < MOST_DEPTH) {
                self.add_line(&script, folder.clone(), depth + 1);
            }
        }
        self.commands.dedup();
    }
}

/// Takes off `sudo`, `CI=1`, `timeout 5` and the like.
fn without_wrappers<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let is_assignment = |word: &str| {
        word.split_once('=')
            .is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    let mut rest = words;
    while let [word, after @ ..] = rest {
        let is_wrapped = rest.len() < words.len();
        rest = match *word {
            // This only looks the command up.
            "-v" | "-V" if words.contains(&"command") => return &[],
            option if is_wrapped && WRAPPER_OPTIONS.contains(&option) => {
                after.get(1..).unwrap_or_default()
            }
            word if is_wrapped && word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                after
            }
            word if WRAPPERS.contains(&word) || is_assignment(word) => after,
            _ => break,
        };
    }
    rest
}

/// Takes off what comes between `git` and its subcommand, as in `git -C api push`.
fn without_git_options<'a>(mut arguments: &'a [&'a str]) -> &'a [&'a str] {
    loop {
        arguments = match arguments {
            ["-C" | "-c", _, rest @ ..] => rest,
            [option, rest @ ..] if option.starts_with('-') => rest,
            _ => return arguments,
        };
    }
}

fn changed_by<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    let mut operands: Vec<&str> = arguments
        .iter()
        .copied()
        .filter(|word| !word.starts_with('-'))
        .collect();
    let is_in_place = |word: &&str| {
        word.starts_with("--in-place")
            || (word.starts_with('-') && !word.starts_with("--") && word.contains('i'))
    };
    match program {
        "cp" | "ln" | "install" => operands.split_off(operands.len().saturating_sub(1)),
        // The first operand is the script.
        "sed" | "perl" if arguments.iter().any(is_in_place) => {
            operands.split_off(operands.len().min(1))
        }
        "git" if matches!(operands.first(), Some(&("rm" | "mv"))) => operands.split_off(1),
        _ if CHANGING.contains(&program) => operands,
        _ => Vec::new(),
    }
}

/// Returns the line that `bash -c` or `eval` is given.
fn script_of(program: &str, arguments: &[&str]) -> Option<String> {
    if program == "eval" {
        return Some(arguments.join(" "));
    }
    let takes_script =
        |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.ends_with('c');
    let at = arguments
        .iter()
        .position(takes_script)
        .filter(|_| SHELLS.contains(&program))?;
    arguments.get(at + 1).map(|script| (*script).to_owned())
}
