//! Messages that wait on this machine to be checked, so that neither a slow judge nor a store
//! that is down delays a prompt or loses what was said. Each store and project has a folder of its own.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use atodds_api::CaptureTurn;
use atodds_core::{Code, Error, Result, capture, records::Timestamp, text::Quote};
use atodds_detect::Step;
use atodds_engine::views::Captured;
use atodds_scan::files::{Readers, replace};
use atodds_workspace::{Config, IfMissing, Workspace};

const MOST_WAITING: usize = 1_000;
const WAITING: &str = "json";
/// The rules have been through a message with this ending, and the reader has yet to.
const UNREAD: &str = "unread";
/// New messages wait behind those that are tried again, and a reader that is down is slow to say so.
const RETRIES_PER_RUN: usize = 3;

/// Lists the messages whose files have this ending, oldest first.
fn files(config: &Config, ending: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(config.state_folder())
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut files: Vec<PathBuf> = entries
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == ending)
        })
        .collect();
    files.sort();
    files
}

pub fn waiting(config: &Config) -> usize {
    files(config, WAITING).len()
}

pub fn unread(config: &Config) -> usize {
    files(config, UNREAD).len()
}

/// Puts a few of the messages that the reader failed on back in the queue. A new name makes each a
/// new request.
pub fn retry_unread(config: &Config) -> Result<()> {
    for path in files(config, UNREAD).into_iter().take(RETRIES_PER_RUN) {
        fs::rename(path, new_file(config)).map_err(Error::storage)?;
    }
    Ok(())
}

fn new_file(config: &Config) -> PathBuf {
    let now = Timestamp::now().as_nanosecond();
    config
        .state_folder()
        .join(format!("{now:023}-{}.{WAITING}", std::process::id()))
}

/// Saves a message in a file that only the user can read.
pub fn add(config: &Config, sentences: &[String], source: String) -> Result<PathBuf> {
    if waiting(config) >= MOST_WAITING {
        return Err(Error::new(
            Code::Busy,
            format!("{MOST_WAITING} messages are waiting already"),
        ));
    }
    let user_message = sentences.join("\n");
    let turn = CaptureTurn {
        user_message,
        assistant_response: None,
        source: Some(source),
        wait: None,
    };
    let file = new_file(config);
    save(&file, &turn)?;
    Ok(file)
}

fn save(path: &Path, turn: &CaptureTurn) -> Result<()> {
    replace(
        path,
        &serde_json::to_vec(turn).map_err(Error::storage)?,
        Readers::Owner,
    )
}

/// Takes purged words out of the messages that are still waiting.
pub fn purge(config: &Config, text: &str) -> Result<()> {
    let quote = Quote::of(text);
    for path in [files(config, WAITING), files(config, UNREAD)].concat() {
        // The worker may have sent it meanwhile, and it drops a damaged one.
        let bytes = fs::read(&path).unwrap_or_default();
        let Ok(mut turn) = serde_json::from_slice::<CaptureTurn>(&bytes) else {
            continue;
        };
        let sentences: Vec<String> = turn.user_message.lines().map(str::to_owned).collect();
        let mut rest = if quote.is_distinctive() {
            quote.remove_from(&sentences)
        } else {
            sentences.clone()
        };
        rest.retain(|sentence| !quote.is_all_of(sentence));
        if rest.is_empty() {
            fs::remove_file(&path).map_err(Error::storage)?;
        } else if rest != sentences {
            turn.user_message = rest.join("\n");
            save(&path, &turn)?;
        }
    }
    Ok(())
}

/// Returns what became of each message. A file's name is its idempotency key, so one that two
/// processes send counts once.
pub fn send_all(workspace: &Workspace) -> Result<Vec<(PathBuf, Captured)>> {
    let mut sent = Vec::new();
    for path in files(&workspace.config, WAITING) {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            read => read.map_err(Error::storage)?,
        };
        match send(workspace, &path, &bytes) {
            Ok(captured) => sent.push((path.clone(), captured)),
            Err(error) if would_fail_again(&error) => {}
            Err(error) => return Err(error),
        }
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::storage(error));
            }
            _ => {}
        }
    }
    Ok(sent)
}

fn send(workspace: &Workspace, path: &Path, bytes: &[u8]) -> Result<Captured> {
    let turn = serde_json::from_slice::<CaptureTurn>(bytes).map_err(Error::invalid)?;
    let key = path.file_name().unwrap_or_default().to_string_lossy();
    let captured = workspace.with_backend(IfMissing::Create, |backend| backend.once(&key, turn))?;
    let mut skipped = captured.skipped_checks.iter();
    let config = &workspace.config;
    if skipped.any(|skipped| skipped.check == Step::Extraction) && unread(config) < MOST_WAITING {
        // A purge may have changed the file while the reader was at work.
        let turn = serde_json::from_slice::<CaptureTurn>(&fs::read(path).unwrap_or_default());
        if let Ok(mut turn) = turn {
            let mut taken = capture::own_sentences(&turn.user_message);
            taken.retain(|sentence| capture::holds_standing_claim(sentence));
            let rest = turn
                .user_message
                .lines()
                .filter(|line| !taken.iter().any(|known| known == line));
            turn.user_message = rest.collect::<Vec<_>>().join("\n");
            save(&path.with_extension(UNREAD), &turn)?;
        }
    }
    Ok(captured)
}

/// A damaged message, or one from an actor who may only read, fails every time and is dropped.
fn would_fail_again(error: &Error) -> bool {
    matches!(
        error.code,
        Code::InvalidInput | Code::WrongState | Code::Forbidden
    )
}
