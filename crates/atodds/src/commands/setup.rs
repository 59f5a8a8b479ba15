//! `setup`.

use std::env;

use atodds_agents::{
    hook,
    setup::{self, FileChange},
};
use atodds_api::wording::count;
use atodds_api::{ChangeSetting, GetCaller, GetSettings};
use atodds_core::{Error, Result, text::one_line};
use atodds_engine::Location;
use atodds_engine::views::FileImport;
use atodds_models::Profile;
use atodds_scan::Host;
use atodds_workspace::{IfMissing, Instructions};
use serde_json::json;

use super::{import, models};
use crate::{
    app::App,
    args::Setup,
    input::{self, agrees},
    output,
    render::{
        indent,
        style::{ALARM, GOOD, STRONG, faint, paint},
    },
};

const DIALOG: &str = "Let your answers in the agent's dialog count as your rulings?";

/// Returns how the host's files name this program. They are often committed, so the plain name
/// is used if it is on the path.
fn program() -> Result<String> {
    let name = format!("atodds{}", env::consts::EXE_SUFFIX);
    if env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&name).is_file())
    {
        return Ok("atodds".into());
    }
    Ok(env::current_exe()
        .map_err(Error::internal)?
        .to_string_lossy()
        .into_owned())
}

fn difference(change: &FileChange) -> String {
    let [before, after] =
        [&change.before, &change.after].map(|text| text.as_deref().unwrap_or_default());
    // The lines around the change are left out, since they may hold keys.
    similar::TextDiff::from_lines(before, after)
        .unified_diff()
        .context_radius(0)
        .to_string()
}

fn coloured_difference(change: &FileChange) -> String {
    let line = |line: &str| match line.chars().next() {
        Some('+') => paint(GOOD, one_line(line)) + "\n",
        Some('-') => paint(ALARM, one_line(line)) + "\n",
        _ => faint(one_line(line)) + "\n",
    };
    format!(
        "{}\n{}\n",
        paint(STRONG, change.path),
        difference(change).lines().map(line).collect::<String>()
    )
}

fn in_brief(change: &FileChange) -> String {
    let verb = match (&change.before, &change.after) {
        (None, _) => "created",
        (_, None) => "deleted",
        _ => "changed",
    };
    format!("{} {}\n", faint(verb), change.path)
}

fn next_step(host: Host) -> &'static str {
    match host {
        Host::Claude => "Start Claude Code here, and approve the atodds server when it asks.",
        Host::Codex => "Start Codex here, trust the project, and trust its atodds hooks in /hooks.",
        Host::Gemini => {
            "Start Gemini CLI here, and trust the folder and its hooks. Until then it runs neither hooks nor tools. In a script, set GEMINI_CLI_TRUST_WORKSPACE=true."
        }
        Host::OpenCode => "Start opencode in this folder.",
        _ => "Open this folder as a trusted workspace, and enable the atodds server.",
    }
}

pub fn run(app: &App, args: &Setup) -> Result<()> {
    let (root, host, program) = (&app.config.root, args.host, program()?);
    if !args.follow_outside {
        setup::refuse_links_outside(root, host)?;
    }
    let changes = setup::plan(root, host, &program, args.remove)?;
    let asks = input::is_interactive() && !args.yes && !app.out.json;
    if !app.out.json {
        // The lines are worth reading only to someone who has yet to agree to them.
        let shown = if asks || args.dry_run {
            coloured_difference
        } else {
            in_brief
        };
        output::print(&changes.iter().map(shown).collect::<String>())?;
    }
    let applies = !args.dry_run && (changes.is_empty() || !asks || agrees("Make these changes?")?);
    let (mut dialog, mut given) = (None, None);
    if applies {
        if !args.remove {
            dialog = choose_dialog(app, args, asks)?;
        }
        setup::apply(root, &changes)?;
    }
    if applies && !args.remove {
        note_caveats(app, &program);
        if app.config.profile != Profile::None
            && let Err(error) = models::fetch(app)
        {
            output::note(&format!(
                "{}; `atodds models pull` tries again",
                error.message
            ));
        }
        offer_import(app, args, asks)?;
        // A store that cannot be read has been reported already.
        given = hook::preview(app, host).ok();
    }
    let listed: Vec<_> = changes
        .iter()
        .map(|change| json!({ "path": change.path, "diff": difference(change) }))
        .collect();
    app.out.show(
        &json!({ "host": host, "applied": applies, "changes": listed, "dialogRulings": dialog, "context": given }),
        || {
            let given = given.iter().map(|block| format!("\n\nBeside the files that it loads, a session will start with:\n\n{}", indent(&start_of(block))));
            summary(args, applies, changes.is_empty()) + &String::from_iter(given)
        },
    )
}

fn note_caveats(app: &App, program: &str) {
    if program != "atodds" {
        output::note(
            "atodds is not on your PATH, so the files name it by a path that only this machine has",
        );
    }
    if app.config.is_store_named || app.config.project.is_some() {
        output::note(
            "the host takes the store and the project from atodds.toml or its own environment, never from this command",
        );
    }
}

fn summary(args: &Setup, was_applied: bool, was_set_up: bool) -> String {
    let host = args.host;
    if !was_applied {
        "Nothing was changed.".into()
    } else if args.remove {
        format!("atodds is out of the files of {host}. The store is untouched.")
    } else if was_set_up {
        format!("{host} is set up already.")
    } else {
        format!("{host} is set up. {}", next_step(host))
    }
}

fn shows_dialogs(host: Host) -> bool {
    !matches!(host, Host::Gemini | Host::OpenCode)
}

/// Returns whether answers in a dialog count as rulings, or `None` if the store is not local.
/// It also makes the local store, or checks that the server answers.
fn choose_dialog(app: &App, args: &Setup, asks: bool) -> Result<Option<bool>> {
    if args.dialog && !shows_dialogs(args.host) {
        output::note(&format!(
            "{} shows no dialogs, so an answer given there is filed as a proposal",
            args.host
        ));
    }
    if app.config.server.is_some() || !matches!(app.config.store, Location::File(_)) {
        if args.dialog {
            return Err(
                Error::invalid("only a local store takes rulings from a dialog")
                    .hint("on a server, the dialog is a link"),
            );
        }
        if let Err(error) = app.with_backend(IfMissing::Fail, |backend| backend.call(GetCaller {}))
        {
            output::note(&error.message);
        }
        return Ok(None);
    }
    app.with_backend(IfMissing::Create, |backend| {
        let is_on = backend.call(GetSettings {})?.dialog_rulings;
        let turn_on = args.dialog
            || (!is_on
                && asks
                && shows_dialogs(args.host)
                && backend.is_person()?
                && agrees(DIALOG)?);
        if turn_on && !is_on {
            backend.call(ChangeSetting {
                name: "dialogRulings".into(),
                value: true.into(),
            })?;
        }
        Ok(Some(is_on || turn_on))
    })
}

fn start_of(block: &str) -> String {
    const SHOWN_LINES: usize = 12;
    let start: String = block.split_inclusive('\n').take(SHOWN_LINES).collect();
    match block.lines().count().saturating_sub(SHOWN_LINES) {
        0 => start,
        more => format!(
            "{start}… and {}, which `atodds context` shows\n",
            count(more, "more line")
        ),
    }
}

fn offer_import(app: &App, args: &Setup, asks: bool) -> Result<()> {
    let root = [app.config.root.clone()];
    let paths: Vec<String> = Instructions::read(app, &root)?
        .documents
        .into_iter()
        .map(|document| one_line(&document.path))
        .collect();
    if paths.is_empty() {
        return Ok(());
    }
    let named = format!(
        "{}{}",
        paths[..paths.len().min(5)].join(", "),
        if paths.len() > 5 { " and more" } else { "" }
    );
    let question = format!("Import {named}, so that new statements are checked against them?");
    if args.import || (asks && agrees(&question)?) {
        let mut done = import::write(app, &root, Vec::new(), false)?;
        // Most suspects are no conflict, and a first run is no time to read them.
        for row in &mut done {
            if let FileImport::Row { receipt, .. } = row {
                receipt.effects.suspects.clear();
            }
        }
        output::aside(&(crate::render::import::report(&done, false) + "\n"));
    } else if !asks {
        output::note(&format!(
            "`atodds import .` would check new statements against {named}"
        ));
    }
    Ok(())
}
