//! `ui`.

use std::process::{Command, Stdio};

use atodds_agents::mcp;
use atodds_api::{Backend, DEFAULT_QUEUE, GetCaller, protocol::project_path};
use atodds_core::{Result, limits, records::ActorKind};
use atodds_server::{Options, sign_in_path};
use atodds_workspace::{IfMissing, outdated};
use serde_json::json;

use super::serve::listen;
use crate::{app::App, args::Ui, input};

/// Opens the link in a browser. It is printed too, so a machine with no browser loses nothing.
fn show(app: &App, args: &Ui, link: &str, advice: &str) -> Result<()> {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    if !args.no_open && input::is_interactive() && app.config.agent_marker.is_none() {
        let _ = Command::new(opener)
            .arg(link)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
    }
    app.out
        .show(&json!({ "url": link }), || format!("{link}\n{advice}"))
}

pub fn run(app: &'static App, args: &Ui) -> Result<()> {
    if let Some(server) = &app.config.server {
        let project = app
            .with_backend(IfMissing::Fail, |backend| backend.call(GetCaller {}))?
            .project;
        return show(
            app,
            args,
            &format!("{}{}", server.url, project_path(&project)),
            "Sign in with your token.",
        );
    }
    let engine = app.open(IfMissing::Create)?;
    let (listener, address) = listen(&args.listen)?;
    let session = engine.session(&app.config.credential(), app.config.project.as_deref())?;
    let project = session.project().to_owned();
    let page = project_path(&project);
    let (path, advice) = match session.actor().kind {
        ActorKind::Human => (
            sign_in_path(&page, Some(&session.sign_in_link()?.token)),
            "The link signs you in once, within five minutes.",
        ),
        ActorKind::Agent => (
            page,
            "The caller is an agent, so the page asks for a person's token.",
        ),
    };
    app.detector.yield_to_reads();
    app.detector.download_in_background();
    let witness = move |backend: Backend| {
        let is_this_project = backend
            .call(GetCaller {})
            .is_ok_and(|caller| caller.project == project);
        let most = if is_this_project && !app.config.is_personal() {
            limits::PAGE_ITEMS
        } else {
            0
        };
        let found = outdated::among_newest(app, backend, most).unwrap_or_default();
        found
            .into_iter()
            .map(|found| (found.claim, found.description))
            .collect()
    };
    let options = Options {
        witness: Some(Box::leak(Box::new(witness))),
        mcp: mcp::answer_http,
        rate_limit: 0,
        queue: DEFAULT_QUEUE.into(),
        public_url: None,
    };
    atodds_server::run(engine, listener, &options, || {
        let _: Result<()> = show(
            app,
            args,
            &format!("http://{address}{path}"),
            &format!("{advice} Ctrl+C stops it."),
        );
    })
}
