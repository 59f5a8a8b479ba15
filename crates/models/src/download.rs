//! Downloads one pinned file. It takes its real name only when it is whole and verified.

use std::{
    fs::{self, File, OpenOptions},
    io::{ErrorKind, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use sha2::{Digest, Sha256};
use ureq::{config::RedirectAuthHeaders, http::HeaderMap};

use crate::{Error, Model, Progress, Result, catalog::PinnedFile, http};

/// Asking in pieces gives a stalled transfer a deadline, and lets a cut one resume.
const PIECE_BYTES: u64 = 32 << 20;
const PIECE_TIMEOUT: Duration = Duration::from_secs(600);
const RETRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(125);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// Where models are downloaded from.
#[derive(Debug, Clone)]
pub struct Hub {
    pub endpoint: String,
    pub token: Option<String>,
    /// How long it may take to start answering.
    pub timeout: Duration,
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Keeps other processes from making the same file, until the handle is dropped.
pub fn lock(path: &Path) -> Result<File> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    let lock_path = beside(path, ".lock");
    let file = File::create(&lock_path).map_err(Error::at(&lock_path))?;
    file.lock().map_err(Error::at(&lock_path))?;
    Ok(file)
}

pub fn fetch(
    hub: &Hub,
    model: &Model,
    file: &'static PinnedFile,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let partial = beside(path, ".incomplete");
    let size = || fs::metadata(&partial).map_or(0, |file| file.len());
    let mut failures = 0;
    loop {
        let (before, mut retry) = (size(), None);
        let Err(error) = download_rest(hub, model, file, &partial, progress, &mut retry) else {
            break;
        };
        failures = if size() > before + PIECE_BYTES {
            0
        } else {
            failures + 1
        };
        match retry {
            Some(asked) if failures <= RETRIES => thread::sleep(
                asked
                    .max(FIRST_WAIT * 2_u32.pow(failures))
                    .min(LONGEST_WAIT),
            ),
            _ => return Err(error),
        }
    }
    if hash_file(&partial).map_err(Error::at(&partial))? != file.sha256 {
        fs::remove_file(&partial).map_err(Error::at(&partial))?;
        let cause = "what arrived does not match the pinned checksum";
        return Err(download_error(model, file, cause.into()));
    }
    fs::rename(&partial, path).map_err(Error::at(path))
}

fn download_error(model: &Model, file: &PinnedFile, cause: String) -> Error {
    Error::Download {
        repo: model.repo,
        file: file.name,
        cause,
    }
}

fn agent(hub: &Hub) -> ureq::Agent {
    http::config()
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_recv_response(Some(hub.timeout))
        .timeout_recv_body(Some(PIECE_TIMEOUT))
        .build()
        .new_agent()
}

/// The hub gives the wait as `t=SECONDS` in a header of its own.
fn asked_wait(headers: &HeaderMap) -> Duration {
    let text = |name| headers.get(name)?.to_str().ok();
    let until_reset = || {
        text("ratelimit")?
            .split(';')
            .find_map(|part| part.trim().strip_prefix("t="))
    };
    let seconds = text("retry-after")
        .or_else(until_reset)
        .and_then(|seconds| seconds.parse().ok());
    Duration::from_secs(seconds.unwrap_or(0))
}

/// Appends to `partial` what it still lacks of the file. If it fails in a way that may pass, `retry`
/// is set to the least wait.
fn download_rest(
    hub: &Hub,
    model: &Model,
    file: &PinnedFile,
    partial: &Path,
    progress: &dyn Progress,
    retry: &mut Option<Duration>,
) -> Result<()> {
    let failed = |cause: String| download_error(model, file, cause);
    let url = format!(
        "{}/{}/resolve/{}/{}",
        hub.endpoint.trim_end_matches('/'),
        model.repo,
        model.revision,
        file.name
    );
    let agent = agent(hub);
    let mut out = OpenOptions::new()
        .create(true)
        .append(true)
        .open(partial)
        .map_err(Error::at(partial))?;
    let mut done = out.metadata().map_err(Error::at(partial))?.len();
    let label = format!("{} {}", model.repo, file.name);
    let mut buffer = vec![0; 1 << 18];

    while done < file.bytes {
        let last = (done + PIECE_BYTES).min(file.bytes) - 1;
        let mut request = agent
            .get(&url)
            .header("Range", format!("bytes={done}-{last}"));
        if let Some(token) = &hub.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(|error| {
            // With no network at all, the user should not wait to hear so.
            let was_reached = matches!(&error, ureq::Error::Io(error) if matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof));
            *retry = was_reached.then_some(Duration::ZERO);
            failed(error.to_string())
        })?;
        let status = response.status().as_u16();
        if !response.status().is_success() {
            *retry = match status {
                429 => Some(asked_wait(response.headers())),
                408 | 500 | 502..=504 => Some(Duration::ZERO),
                _ => None,
            };
            return Err(failed(format!("http status: {status}")));
        }
        let mut end = last + 1;
        if response.status() != 206 {
            // The server ignores ranges, and sends the file from its start.
            out.set_len(0).map_err(Error::at(partial))?;
            (done, end) = (0, file.bytes);
        }
        let mut body = response.into_body().into_reader().take(end - done);
        while done < end {
            let count = body.read(&mut buffer).unwrap_or(0);
            if count == 0 {
                *retry = Some(Duration::ZERO);
                return Err(failed(format!(
                    "it was cut off at {done} of {} bytes",
                    file.bytes
                )));
            }
            out.write_all(&buffer[..count])
                .map_err(Error::at(partial))?;
            done += count as u64;
            progress.downloading(&label, done, file.bytes);
        }
    }

    out.sync_all().map_err(Error::at(partial))
}

pub(crate) fn hash_file(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) =
        (fs::File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
