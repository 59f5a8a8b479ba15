//! Results go to standard output, and everything else to standard error. Colour follows
//! `NO_COLOR` and is dropped in pipes.

use std::io::{self, ErrorKind, Write};

use atodds_core::text::one_line;
use atodds_engine::Error;
use serde::Serialize;

use crate::render::style::{ALARM, CAUTION, FAINT, paint};

pub enum Failure {
    Error(Error),
    /// The reader has gone, as `head` does. That ends the command quietly.
    ClosedPipe,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<atodds_core::Invalid> for Failure {
    fn from(invalid: atodds_core::Invalid) -> Self {
        Self::Error(invalid.into())
    }
}

pub fn write_failure(error: io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Error::storage(format!("the output cannot be written: {error}"))
            .hint("any change that the command made is kept")
            .into(),
    }
}

pub struct Output {
    pub json: bool,
}

impl Output {
    /// The value as one line of JSON, or the text.
    pub fn show(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if self.json { print_json(value) } else { print(&text()) }
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value).map_err(Error::storage)?;
    let mut out = io::stdout().lock();
    writeln!(out, "{json}").and_then(|()| out.flush()).map_err(write_failure)
}

pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    write!(out, "{text}{end}").and_then(|()| out.flush()).map_err(write_failure)
}

/// For text that is rendered already. If standard error is gone, there is no one to tell.
pub fn aside(text: &str) {
    let _ = write!(anstream::stderr(), "{text}");
}

pub fn note(text: &str) {
    aside(&format!("{} {}\n", paint(CAUTION, "note:"), one_line(text)));
}

pub fn report(error: &Error, json: bool) {
    if json {
        return aside(&format!("{}\n", serde_json::json!({ "error": error })));
    }
    aside(&format!("{} {}\n", paint(ALARM, "error:"), one_line(&error.message)));
    if let Some(hint) = &error.hint {
        aside(&format!("{} {}\n", paint(FAINT, " next:"), one_line(hint)));
    }
}
