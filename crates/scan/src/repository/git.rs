//! Asks git about a repository, without letting the repository choose a program to run.

use std::{
    io::{Read, Seek, Write},
    path::Path,
    process::{Command, Stdio},
};

const MOST_OUTPUT_BYTES: u64 = 64 << 20;
/// A project can commit a folder that looks like a bare repository, with settings that name
/// programs. Such a folder is refused, and the settings that plumbing would obey are turned off.
const SETTINGS: [&str; 3] = [
    "safe.bareRepository=explicit",
    "core.fsmonitor=false",
    "protocol.allow=never",
];

/// Returns the output of one of git's plumbing commands, or `None` if it fails or says too much.
pub fn run(top: &Path, arguments: &[&str], input: &str) -> Option<Vec<u8>> {
    let mut command = Command::new("git");
    for setting in SETTINGS {
        command.args(["-c", setting]);
    }
    command
        .args(arguments)
        .current_dir(top)
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_OPTIONAL_LOCKS", "0")
        .stdin(as_file(input)?)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut output = Vec::new();
    // The pipe closes after this statement, which ends a git that has more to say.
    let read = child
        .stdout
        .take()?
        .take(MOST_OUTPUT_BYTES)
        .read_to_end(&mut output);
    let succeeded = child.wait().ok()?.success();
    (succeeded && (read.ok()? as u64) < MOST_OUTPUT_BYTES).then_some(output)
}

pub fn text(top: &Path, arguments: &[&str], input: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&run(top, arguments, input)?).into_owned())
}

/// Unlike a pipe, a file cannot fill up while git waits for its output to be read.
fn as_file(input: &str) -> Option<Stdio> {
    if input.is_empty() {
        return Some(Stdio::null());
    }
    let mut file = tempfile::tempfile().ok()?;
    file.write_all(input.as_bytes()).ok()?;
    file.rewind().ok()?;
    Some(file.into())
}

/// Reads blobs by their ids, in order. One that a partial clone lacks comes back as `None`.
pub fn blobs(top: &Path, ids: &[&str]) -> Vec<Option<String>> {
    let output = run(top, &["cat-file", "--batch"], &ids.join("\n")).unwrap_or_default();
    let mut rest = output.as_slice();
    ids.iter().map(|_| next_blob(&mut rest)).collect()
}

/// Takes "ID blob SIZE", a line end, the content and another line end off the front.
fn next_blob(rest: &mut &[u8]) -> Option<String> {
    let (header, body) = rest.split_at_checked(rest.iter().position(|&byte| byte == b'\n')? + 1)?;
    *rest = body;
    let header = str::from_utf8(header).ok()?;
    let size: usize = header.split_whitespace().nth(2)?.parse().ok()?;
    let (content, after) = body.split_at_checked(size)?;
    *rest = after.get(1..)?;
    crate::files::decode(content).ok()
}

/// Returns those of the paths that git ignores. It ignores no file that it tracks.
pub fn ignored_among(top: &Path, paths: &[&str]) -> Vec<String> {
    let ignored =
        text(top, &["check-ignore", "-z", "--stdin"], &paths.join("\0")).unwrap_or_default();
    ignored.split_terminator('\0').map(str::to_owned).collect()
}
