//! Hands each command to its function, and turns its findings into the exit code.

mod admin;
mod apply;
mod audit;
mod claims;
mod doctor;
mod edit;
mod examples;
mod finding;
mod hook;
mod import;
mod login;
mod models;
mod moving;
mod notes;
mod placement;
mod projects;
mod read;
mod review;
mod saved_reader;
mod scan;
mod serve;
mod setup;
mod tensions;
mod transfer;
mod ui;
mod walk;
mod write;

pub use hook::refuse as refuse_hook;

use std::{path::Path, process::ExitCode};

use atodds_agents::{background, mcp};
use atodds_api::{GetContext, GetStatus, ListEvents, Recall};
use atodds_core::{Error, Result};
use atodds_workspace::{Config, Flags, paths};
use clap::CommandFactory;

use crate::{
    app::App,
    args::{Cli, Command, Global, ModelAction, TensionAction},
    input, output,
};

pub fn run(cli: Cli) -> Result<ExitCode> {
    let Global {
        json,
        db,
        project,
        personal,
        models,
        offline,
    } = cli.global;
    let flags = Flags {
        db,
        project,
        models,
        offline,
    };
    let config = match &cli.command {
        Command::Hook(args) => {
            hook::run(flags, args.host);
            return Ok(ExitCode::SUCCESS);
        }
        Command::Mcp(args) => {
            enter_project_folder(args.dir.as_deref())?;
            Config::load(flags)?.for_agent("atodds mcp")
        }
        Command::Background => Config::load(flags)?.for_agent("atodds hook"),
        _ => Config::load(flags)?,
    };
    // The app is leaked below, since freeing the models piece by piece would delay the exit.
    let mut app = App::new(config, json)?;
    if !personal {
        return dispatch(Box::leak(Box::new(app)), cli.command);
    }
    refuse_unless_for_personal(&cli.command)?;
    app.turn_to_personal();
    let names_commands = matches!(
        cli.command,
        Command::Status { .. } | Command::Tensions { .. } | Command::Import(_) | Command::Audit(_)
    );
    let code = dispatch(Box::leak(Box::new(app)), cli.command)?;
    if names_commands && !json {
        output::note(
            "these ids are your own store's, so a command that takes one needs --personal too",
        );
    }
    Ok(code)
}

/// These commands would share the personal store, or have nothing to do with it.
fn refuse_unless_for_personal(command: &Command) -> Result<()> {
    use Command::{Login, Logout, Mcp, Move, Promote, Serve, Setup, Webhook};
    match command {
        Serve(_) | Webhook(_) | Promote(_) | Login { .. } | Logout { .. } => Err(Error::invalid(
            "the personal store is never shared, so this command does not take --personal",
        )
        .hint("`atodds move ID --to project` gives a claim to the team")),
        Setup(_) | Mcp(_) | Move { .. } => Err(Error::invalid(
            "this command uses both stores, so it does not take --personal",
        )),
        _ => Ok(()),
    }
}

/// Moves to the folder that the host names for the MCP server, if it names one.
fn enter_project_folder(named: Option<&Path>) -> Result<()> {
    // A host may pass its variable for the folder unexpanded.
    let dir = named
        .filter(|dir| !dir.to_string_lossy().starts_with("${"))
        .map(Path::to_path_buf)
        .or_else(|| std::env::var_os("CLAUDE_PROJECT_DIR").map(Into::into));
    if let Some(dir) = dir {
        std::env::set_current_dir(&dir).map_err(|error| input::unreadable(dir.display(), error))?;
    }
    Ok(())
}

fn dispatch(app: &'static App, command: Command) -> Result<ExitCode> {
    let findings = |found: bool| ExitCode::from(u8::from(found));
    match command {
        Command::Check(args) => return write::check(app, args).map(findings),
        Command::Status {
            check,
            also,
            mark_read,
            limit,
            time,
        } => {
            return read::status(
                app,
                GetStatus {
                    limit: Some(limit),
                    as_of: time.as_of,
                    weeks: None,
                },
                mark_read,
                &also,
            )
            .map(|found| findings(check && found));
        }
        Command::Scan(args) => return scan::report(app, &args, None).map(findings),
        Command::Review(args) => return review::run(app, &args).map(findings),
        Command::Doctor => return doctor::run(app).map(findings),
        Command::Remember(args) => {
            let any_rejected = write::remember(app, args)?;
            background::start_after_write(app);
            return Ok(findings(any_rejected));
        }
        Command::Compare(args) => write::compare(app, args),
        Command::Move { id, to } => moving::run(app, id, to),
        Command::Import(args) => {
            let any_rejected = import::run(app, &args)?;
            background::start_reader(app);
            return Ok(findings(any_rejected));
        }
        Command::Context {
            task,
            budget,
            path,
            host,
            time,
        } => read::context(
            app,
            GetContext {
                task,
                budget,
                path: path.map(|path| paths::of_context(&app.config, &path)),
                as_of: time.as_of,
                ..GetContext::default()
            },
            host,
        ),
        Command::Recall {
            query,
            limit,
            cursor,
            time,
        } => read::recall(
            app,
            Recall {
                query,
                limit: Some(limit),
                cursor,
                as_of: time.as_of,
            },
        ),
        Command::Why { id } => read::why(app, &id),
        Command::Log { page, admin } => read::log(
            app,
            ListEvents {
                limit: Some(page.limit),
                cursor: page.cursor,
                admin: Some(admin),
            },
        ),
        Command::Tensions { action, list } => {
            tensions::run(app, action.unwrap_or(TensionAction::List(list)))
        }
        Command::Resolve(args) => tensions::resolve(app, args),
        Command::Confirm { ids } => claims::confirm(app, ids),
        Command::List(args) => read::list(app, args),
        Command::Edit { id, text } => return edit::run(app, id, text).map(findings),
        Command::Enforce(args) => placement::enforce(app, args),
        Command::Promote(args) => placement::promote(app, &args),
        Command::Retire { id, reason } => claims::retire(app, id, reason),
        Command::Purge {
            id,
            reason,
            everywhere,
            yes,
        } => claims::purge(app, id, reason, everywhere, yes),
        Command::Audit(args) => audit::run(app, &args).inspect(|()| background::start_reader(app)),
        Command::Export { file, examples } => transfer::export(app, file.as_deref(), examples),
        Command::Restore { file } => transfer::restore(app, file.as_deref()),
        Command::Init { name } => admin::init(app, name),
        Command::Actor(action) => admin::actor(app, action),
        Command::Token(action) => admin::token(app, action),
        Command::Project(action) => projects::project(app, action),
        Command::Webhook(action) => projects::webhook(app, action),
        Command::Ui(args) => ui::run(app, &args),
        Command::Setup(args) => setup::run(app, &args),
        Command::Hook(_) => Ok(()),
        Command::Background => Ok(background::run(app)?),
        Command::Mcp(args) => {
            app.detector.download_in_background();
            background::start(app);
            Ok(mcp::serve_stdio(app, args.host)?)
        }
        Command::Serve(args) => serve::run(app, &args),
        Command::Login { url } => login::login(app, url.as_deref()),
        Command::Logout { url } => login::logout(app, url.as_deref()),
        Command::Settings { name, value } => admin::settings(app, name.zip(value)),
        Command::Models { action: None } => models::list(app),
        Command::Models {
            action: Some(ModelAction::Pull),
        } => models::pull(app),
        Command::Man { folder } => write_manual(app, &folder),
        Command::Completions { shell } => print_completions(app, shell),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn write_manual(app: &App, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map_err(|error| Error::storage(error).at(folder.display()))?;
    let reply = serde_json::json!({ "folder": folder.to_string_lossy() });
    app.out.show(&reply, String::new)
}

fn print_completions(app: &App, shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "atodds", &mut script);
    let script = String::from_utf8_lossy(&script);
    let reply = serde_json::json!({ "script": script });
    app.out.show(&reply, || script.to_string())
}
