//! A server to measure, and requests to it over one kept-alive connection for each thread.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::support::Result;

pub struct Server {
    process: Child,
    pub url: String,
}

impl Server {
    /// `command` is `serve` or `ui`.
    pub fn start(mut command: Command) -> Result<Self> {
        command
            .args(["--json", "--listen", "127.0.0.1:0"])
            .stdin(Stdio::null());
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let line = BufReader::new(process.stdout.take().ok_or("there is no pipe")?)
            .lines()
            .next()
            .ok_or("it did not start")??;
        let url = serde_json::from_str::<Value>(&line)?["url"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        Ok(Self { process, url })
    }

    /// Prints the server's peak memory. It prints nothing except on Linux.
    pub fn report_memory(&self) {
        if let Some(megabytes) = peak_megabytes(&self.process) {
            println!("  the server's peak resident memory: {megabytes} MB");
        }
    }
}

/// The most memory that a running process has held. Only Linux tells.
pub fn peak_megabytes(process: &Child) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(peak.split_whitespace().next()?.parse::<u64>().ok()? / 1_000)
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn client() -> ureq::Agent {
    ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .build()
        .new_agent()
}
