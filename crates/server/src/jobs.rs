//! What a server does when no one has asked. Each job is leased in the store, so several servers
//! share them, and one that is cut short is taken up again.

use std::{thread, time::Duration};

use atodds_core::Result;

use crate::{state::Server, webhooks::WebhookSender};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The writes of this long are read together.
const READER_INTERVAL: Duration = Duration::from_secs(10);
const PROJECT_JOB_INTERVAL: Duration = Duration::from_secs(600);

pub fn start(server: &'static Server) {
    let sender = WebhookSender::new(server);
    repeat("webhooks", POLL_INTERVAL, move || sender.round());
    repeat("captures", POLL_INTERVAL, || {
        server.engine.check_waiting_messages()
    });
    repeat("rechecks", PROJECT_JOB_INTERVAL, || {
        for project in &server.engine.catch_up_everywhere()? {
            tracing::info!(project, "rechecked");
        }
        Ok(false)
    });
    repeat("reader", READER_INTERVAL, || {
        for project in &server.engine.read_new_writes_everywhere()? {
            tracing::info!(project, "read");
        }
        Ok(false)
    });
    repeat("audits", PROJECT_JOB_INTERVAL, || {
        for project in &server.engine.run_due_audits()? {
            tracing::info!(project, "audited");
        }
        Ok(false)
    });
}

/// `job` returns whether it found work. A fault is logged once, however long it lasts.
fn repeat(
    name: &'static str,
    idle: Duration,
    mut job: impl FnMut() -> Result<bool> + Send + 'static,
) {
    thread::spawn(move || {
        let mut was_failing = false;
        loop {
            let done = job();
            if let Err(error) = &done
                && !was_failing
            {
                tracing::error!(
                    job = name,
                    code = error.code.as_str(),
                    detail = error.message,
                    "a job failed"
                );
            }
            was_failing = done.is_err();
            if !done.unwrap_or_default() {
                thread::sleep(idle);
            }
        }
    });
}
