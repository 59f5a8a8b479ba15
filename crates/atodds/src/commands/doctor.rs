//! `doctor`: checks everything that can go wrong between runs, and downloads nothing.

use std::path::Path;

use atodds_agents::{
    hosts,
    setup::{self, Extent},
    spool,
};
use atodds_api::{
    GetCaller, GetStatus, ListFaults,
    wording::{self, count},
};
use atodds_core::{Result, named_enum, text::one_line};
use atodds_engine::Location;
use atodds_models::{FileState, Verify};
use atodds_scan::files;
use atodds_workspace::{IfMissing, is_sandboxed};
use serde::Serialize;

use super::models;
use crate::{
    app::App,
    hints,
    render::style::{ALARM, CAUTION, GOOD, paint},
};

named_enum!(
    pub enum Health {
        Ok,
        Warning,
        Fault,
    }
);

#[derive(Serialize)]
struct Diagnosis {
    check: &'static str,
    health: Health,
    detail: String,
}

#[derive(Default)]
struct Report {
    diagnoses: Vec<Diagnosis>,
}

impl Report {
    fn add(&mut self, check: &'static str, health: Health, detail: String) {
        self.diagnoses.push(Diagnosis {
            check,
            health,
            detail,
        });
    }
}

fn check_store(app: &App, report: &mut Report) {
    let store = app.config.place();
    if matches!(&app.config.store, Location::File(file) if is_on_a_network(file)) {
        let advice =
            "SQLite's locks are not safe there, so move it, or share it with `atodds serve`";
        report.add(
            "store",
            Health::Warning,
            format!("{store} is on a network file system; {advice}"),
        );
    }
    let examined = app.with_backend(IfMissing::Fail, |backend| {
        let caller = backend.call(GetCaller {})?;
        let actor = &caller.actor;
        report.add(
            "caller",
            Health::Ok,
            format!(
                "{} ({}, {}), because {}",
                actor.name,
                actor.kind,
                actor.role,
                app.config.credential_source()
            ),
        );
        let faults = backend.call(ListFaults {})?.faults;
        if faults.is_empty() {
            report.add(
                "store",
                Health::Ok,
                format!("{store} is sound; project {}", caller.project),
            );
        }
        for fault in faults {
            report.add("store", Health::Fault, fault);
        }
        let status = backend.call(GetStatus {
            limit: Some(1),
            ..GetStatus::default()
        })?;
        let waiting = status.counts.unchecked;
        if waiting > 0 {
            report.add(
                "claims",
                Health::Warning,
                format!(
                    "{} written without the models; run `atodds models pull`",
                    count(waiting, "claim")
                ),
            );
        }
        Ok(())
    });
    if let Err(error) = examined {
        let health = if app.has_backend() {
            Health::Fault
        } else {
            Health::Warning
        };
        let detail = match hints::of(&error) {
            Some(hint) => format!("{}; {hint}", error.message),
            None => error.message.clone(),
        };
        report.add("store", health, detail);
    }
}

/// Linux names the kinds of file system by number. These are NFS, three of SMB, AFS, Ceph and 9P.
#[cfg(target_os = "linux")]
fn is_on_a_network(file: &Path) -> bool {
    const KINDS: [u32; 7] = [
        0x6969,
        0x517B,
        0xFF53_4D42,
        0xFE53_4D42,
        0x5346_414F,
        0x00C3_6400,
        0x0102_1997,
    ];
    rustix::fs::statfs(file).is_ok_and(|system| KINDS.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_on_a_network(_: &Path) -> bool {
    false
}

fn check_models(app: &App, report: &mut Report) {
    // A server checks claims with its own models.
    if app.config.server.is_some() {
        return;
    }
    let listed = models::listed(app, Verify::Afresh);
    if listed.is_empty() {
        report.add(
            "models",
            Health::Warning,
            models::degradation(&listed).unwrap_or_default(),
        );
    }
    for model in listed {
        let (health, repair) = match model.state {
            FileState::Ready => (Health::Ok, ""),
            FileState::Missing => (Health::Warning, "; run `atodds models pull`"),
            FileState::Damaged => (Health::Fault, "; run `atodds models pull`"),
        };
        report.add(
            model.role,
            health,
            format!("{} is {}{repair}", model.repo, model.state),
        );
    }
}

/// Returns whether any host is set up, even in part.
fn check_hosts(app: &App, report: &mut Report) -> bool {
    let mut any_set_up = false;
    for host in hosts::SUPPORTED {
        let extent = setup::extent(&app.config.root, host);
        any_set_up |= extent != Extent::Absent;
        if extent == Extent::Partial {
            report.add(
                "host",
                Health::Warning,
                format!("{host} is only partly set up; run `atodds setup {host}`"),
            );
        }
        if let Some(at) = hosts::last_fetched_context(host, &app.config) {
            report.add(
                "host",
                Health::Ok,
                format!("{host} last fetched a context at {}", wording::time(at)),
            );
        } else if extent == Extent::Whole {
            report.add(
                "host",
                Health::Warning,
                format!("{host} is set up, but has never fetched a context"),
            );
        }
    }
    any_set_up
}

fn check_capture(app: &App, any_set_up: bool, report: &mut Report) {
    let folder = app.config.state_folder();
    // Hooks run outside a sandbox, so what cannot be written from inside one says nothing of them.
    if !is_sandboxed()
        && let Err(error) = files::check_writable(&folder)
    {
        let folder = folder.display();
        report.add(
            "capture",
            if any_set_up {
                Health::Fault
            } else {
                Health::Warning
            },
            format!(
                "{folder} cannot be written, so hooks capture nothing: {error}; mend it, or set XDG_STATE_HOME"
            ),
        );
    }
    let unread = spool::unread(&app.config);
    if unread > 0 {
        let messages = count(unread, "message");
        report.add(
            "reader",
            Health::Warning,
            format!(
                "it failed on {messages} in {}, and is tried again at the next prompt",
                folder.display()
            ),
        );
    }
    let waiting = spool::waiting(&app.config);
    if waiting > 0 {
        report.add(
            "capture",
            Health::Warning,
            format!(
                "{} in {} yet to be checked",
                count(waiting, "message"),
                folder.display()
            ),
        );
    }
}

fn line(diagnosis: &Diagnosis) -> String {
    let style = match diagnosis.health {
        Health::Ok => GOOD,
        Health::Warning => CAUTION,
        Health::Fault => ALARM,
    };
    format!(
        "{} {:<9} {}\n",
        paint(style, format!("{:<7}", diagnosis.health)),
        diagnosis.check,
        one_line(&diagnosis.detail)
    )
}

/// Returns whether there is a fault.
pub fn run(app: &App) -> Result<bool> {
    let mut report = Report::default();
    check_store(app, &mut report);
    check_models(app, &mut report);
    let any_set_up = check_hosts(app, &mut report);
    check_capture(app, any_set_up, &mut report);

    let diagnoses = report.diagnoses;
    let healthy = diagnoses
        .iter()
        .all(|diagnosis| diagnosis.health != Health::Fault);
    let reply = serde_json::json!({ "healthy": healthy, "checks": diagnoses });
    app.out
        .show(&reply, || diagnoses.iter().map(line).collect())?;
    Ok(!healthy)
}
