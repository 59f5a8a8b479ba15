//! One function for each command.

mod admin;
mod apply;
mod claims;
mod doctor;
mod import;
mod login;
mod models;
mod projects;
mod read;
mod scan;
mod serve;
mod tensions;
mod transfer;
mod walk;
mod write;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::{
    api::{GetContext, ListEvents, Recall},
    app::App,
    args::{Cli, Command, ModelAction, TensionAction},
    output::{self, Result},
};

pub fn run(cli: Cli) -> Result<ExitCode> {
    // Freeing the models piece by piece takes longer than the process should live on.
    let app = &*Box::leak(Box::new(App::new(&cli.global)?));
    let findings = |found: bool| ExitCode::from(u8::from(found));
    match cli.command {
        Command::Check(args) => return write::check(app, args).map(findings),
        Command::Status { check, also, mark_read, limit } => {
            return read::status(app, limit, mark_read, &also)
                .map(|found| findings(check && found));
        }
        Command::Scan(args) => return scan::run(app, &args).map(findings),
        Command::Doctor => return doctor::run(app).map(findings),
        Command::Remember(args) => write::remember(app, args),
        Command::Compare(args) => write::compare(app, args),
        Command::Import { files, format, confirm } => import::run(app, &files, format, confirm),
        Command::Context { task, budget, path, host } => read::context(
            app,
            GetContext { task, budget: Some(budget), path, ..GetContext::default() },
            host,
        ),
        Command::Recall { query, limit, cursor } => {
            read::recall(app, Recall { query, limit: Some(limit), cursor })
        }
        Command::Why { id } => read::why(app, &id),
        Command::Log { page, admin } => read::log(
            app,
            ListEvents { limit: Some(page.limit), cursor: page.cursor, admin: Some(admin) },
        ),
        Command::Tensions { action, list } => {
            tensions::run(app, action.unwrap_or(TensionAction::List(list)))
        }
        Command::Resolve(args) => tensions::resolve(app, args),
        Command::Confirm { ids } => claims::confirm(app, ids),
        Command::Retire { id, reason } => claims::retire(app, id, reason),
        Command::Purge { id, reason, yes } => claims::purge(app, id, reason, yes),
        Command::Export { file } => transfer::export(app, file.as_deref()),
        Command::Restore { file } => transfer::restore(app, file.as_deref()),
        Command::Init { name } => admin::init(app, name),
        Command::Actor(action) => admin::actor(app, action),
        Command::Token(action) => admin::token(app, action),
        Command::Project(action) => projects::project(app, action),
        Command::Webhook(action) => projects::webhook(app, action),
        Command::Serve(args) => serve::run(app, &args),
        Command::Login { url } => login::login(app, url.as_deref()),
        Command::Logout { url } => login::logout(app, url.as_deref()),
        Command::Settings { name, value } => admin::settings(app, name.zip(value)),
        Command::Models { action: None } => models::list(app),
        Command::Models { action: Some(ModelAction::Pull) } => models::pull(app),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "atodds", &mut script);
            let script = String::from_utf8_lossy(&script);
            app.out.show(&serde_json::json!({ "script": script }), || script.to_string())
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

/// In JSON these are part of the result.
fn note_skipped<'a>(
    app: &App,
    checks: impl IntoIterator<Item = &'a atodds_engine::detect::SkippedCheck>,
) {
    let mut distinct = Vec::new();
    atodds_engine::detect::add_skipped(&mut distinct, checks.into_iter().cloned());
    for skipped in distinct.iter().filter(|_| !app.out.json) {
        output::note(&format!("skipped the {} check: {}", skipped.check, skipped.reason));
    }
}
