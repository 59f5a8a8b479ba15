//! Tells a person's prompt from one that a script, the host or the model wrote.

use std::{env, fs::File, io::Read, path::Path};

use atodds_scan::Host;

use super::{event::Event, memory::Memory};

/// Codex names its caller near the start of a transcript.
const HEADER_BYTES: u64 = 4_096;

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

pub fn is_user(event: &Event, prompt: &str, memory: &Memory) -> bool {
    // Editors and chat applications run a host headless too. A script gives its one prompt and ends,
    // while they go on in the same process.
    let is_chat = memory.prompts > 0 && variable("ATODDS_CAPTURE") != "off" && !is_in_ci();
    !memory.is_scheduled(prompt) && (is_attended(event) || is_chat)
}

/// Whether a person started the host, to talk to it.
pub fn is_attended(event: &Event) -> bool {
    match variable("ATODDS_CAPTURE").as_str() {
        "on" => return true,
        "off" => return false,
        _ => {}
    }
    let is_headless = match event.host {
        Host::Claude => match variable("CLAUDE_CODE_SESSION_ATTENDED").as_str() {
            "" => variable("CLAUDE_CODE_ENTRYPOINT").starts_with("sdk"),
            attended => attended == "0",
        },
        Host::Codex => event.transcript.as_deref().is_some_and(is_of_codex_exec),
        _ => false,
    };
    !(is_headless || event.is_scripted || is_in_ci())
}

fn is_in_ci() -> bool {
    !["", "0", "false"].contains(&variable("CI").as_str())
}

fn is_of_codex_exec(transcript: &Path) -> bool {
    let mut header = Vec::new();
    if transcript.is_file() {
        let _ = File::open(transcript)
            .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header));
    }
    String::from_utf8_lossy(&header).contains(r#""source":"exec""#)
}
