//! Work that no prompt should wait for, in a process of its own that outlives the one that starts it.

use std::{
    env,
    fs::{self, File},
    path::PathBuf,
    process::{Command, Stdio},
};

use atodds_api::{Backend, GetAudit, Recheck};
use atodds_core::{Error, Result};
use atodds_workspace::{IfMissing, Workspace, audit, checkout};

use crate::spool;

/// Starts the background process. If that fails, the work waits for the next try.
pub fn start(workspace: &Workspace) {
    let has_work = |store: &Workspace| store.has_backend() || spool::waiting(&store.config) > 0;
    if !has_work(workspace) && !has_work(&workspace.personal()) {
        return;
    }
    let Ok(mut command) = env::current_exe().map(background_command) else {
        return;
    };
    let flags = &workspace.config.flags;
    if workspace.config.model_files.offline {
        command.env("ATODDS_OFFLINE", "1");
    }
    // These go through the environment, since a database's URL may hold a password.
    if let Some(db) = &flags.db {
        command.env("ATODDS_DB", db);
    }
    if let Some(project) = &flags.project {
        command.env("ATODDS_PROJECT", project);
    }
    if let Some(models) = &flags.models {
        command.env("ATODDS_MODELS", models.to_string());
    }
    // The process is an agent, and would be refused with a person's token.
    if let Some(project) = project_of_persons_token(workspace) {
        command
            .env_remove("ATODDS_TOKEN")
            .env("ATODDS_PROJECT", project);
    }
    // A host waits for a hook's pipes to close, and may kill its process group.
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let _ = command.spawn();
}

/// On Windows a child inherits the host's pipes, whatever it is given in their place. What
/// `Start-Process` starts inherits none.
fn background_command(program: PathBuf) -> Command {
    if cfg!(windows) {
        let script = "Start-Process -WindowStyle Hidden $env:ATODDS_PROGRAM background";
        let mut command = Command::new("powershell");
        command.args(["-NoProfile", "-Command", script]);
        command.env("ATODDS_PROGRAM", program);
        return command;
    }
    let mut command = Command::new(program);
    command.arg("background");
    command
}

fn project_of_persons_token(workspace: &Workspace) -> Option<String> {
    let config = &workspace.config;
    if config.token.is_none() || config.server.is_some() || config.agent_marker.is_some() {
        return None;
    }
    let engine = workspace.open(IfMissing::Fail).ok()?;
    let session = engine
        .session(&config.credential(), config.project.as_deref())
        .ok()?;
    let is_writing_person = session.actor().by().is_person() && session.require_writer().is_ok();
    is_writing_person.then(|| session.project().to_owned())
}

/// Starts the background process if there is a reader for new claims. A server has its own.
pub fn start_reader(workspace: &Workspace) {
    if workspace.config.server.is_none() && workspace.detector.reader.is_some() {
        start(workspace);
    }
}

/// Starts the background process if a write has left it work: a reader's, or an audit that is due.
pub fn start_after_write(workspace: &Workspace) {
    let is_audit_due = || {
        workspace
            .with_backend(IfMissing::Fail, |backend| backend.call(GetAudit {}))
            .is_ok_and(|audit| audit.due)
    };
    if workspace.config.server.is_none() && (workspace.detector.reader.is_some() || is_audit_due())
    {
        start(workspace);
    }
}

/// Whether a message is waiting for either store.
pub fn has_messages(workspace: &Workspace) -> bool {
    let configs = [&workspace.config, &workspace.config.personal()];
    configs
        .iter()
        .any(|config| spool::waiting(config) + spool::unread(config) > 0)
}

pub fn run(workspace: &Workspace) -> Result<()> {
    let own = workspace.personal();
    // Messages come first, and a server that is down must not hold up the user's own.
    let (own_sent, sent) = (send_messages(&own), send_messages(workspace));
    #[cfg(unix)]
    let _ = rustix::process::nice(10);
    let checked = sent.and_then(|()| check(workspace));
    if own.has_store() {
        check(&own)?;
    }
    own_sent.and(checked)
}

fn send_messages(workspace: &Workspace) -> Result<()> {
    let mut has_retried = false;
    // Whoever holds the lock looks again after letting go, so a message that came meanwhile is not left.
    while spool::waiting(&workspace.config) > 0
        || (!has_retried && spool::unread(&workspace.config) > 0)
    {
        let lock =
            File::create(workspace.config.state_folder().join("lock")).map_err(Error::storage)?;
        if lock.try_lock().is_err() {
            break;
        }
        if !std::mem::replace(&mut has_retried, true) {
            spool::retry_unread(&workspace.config)?;
        }
        spool::send_all(workspace)?;
    }
    Ok(())
}

/// One process checks a store, since each would load the models. Another only leaves word for it to go round again.
fn check(workspace: &Workspace) -> Result<()> {
    let folder = workspace.config.state_folder();
    let wanted = folder.join("wanted");
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&wanted, ""))
        .map_err(Error::storage)?;
    while wanted.exists() {
        let lock = File::create(folder.join("worker")).map_err(Error::storage)?;
        if lock.try_lock().is_err() || fs::remove_file(&wanted).is_err() {
            break;
        }
        check_once(workspace)?;
    }
    Ok(())
}

fn check_once(workspace: &Workspace) -> Result<()> {
    workspace.with_backend(IfMissing::Fail, |backend| {
        // A file that cannot be read now is tried again later, and must not keep the rest from running.
        let _ = checkout::follow(workspace, backend);
        if let Backend::Local(session) = backend {
            session.index_restored()?;
            backend.call(Recheck { limit: None })?;
            if session.take_due_audit()? {
                audit::run_to_end(workspace, backend, false)?;
            }
            session.read_new_writes()?;
        }
        Ok(())
    })
}
