//! Shows a ruling with what it means for the files that its sides came from, and edits them.

use atodds_api::{Backend, GetClaim};
use atodds_core::{Result, records::Claim, text::one_line};
use atodds_engine::views::{Done, TensionView};
use atodds_scan::edit::{Edit, Edits};
use serde::Serialize;

use super::notes::note_skipped;
use crate::{
    app::App,
    output,
    render::style::{ALARM, GOOD, faint, paint},
};

#[derive(Serialize)]
struct Ruled<'a> {
    #[serde(flatten)]
    done: &'a Done<TensionView>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    edits: &'a [Edit],
}

fn plan_edits(app: &App, backend: Backend, tension: &TensionView, apply: bool) -> Result<Edits> {
    let Some(ruling) = &tension.record.resolution else {
        return Ok(Edits::default());
    };
    let mut upheld = match ruling
        .merged_claim
        .or(ruling.outcome.winner(tension.record.sides))
    {
        Some(id) => Some(Claim::from(backend.call(GetClaim { id })?.record)),
        None => None,
    };
    upheld.take_if(|claim| claim.status.has_ended());
    // Most rulings between two notes need no line in a file, so one is not offered unasked.
    let sides = [&tension.claim_a, &tension.claim_b];
    if !apply
        && sides
            .iter()
            .flat_map(|side| &side.record.sources)
            .all(|source| source.file.is_none())
    {
        return Ok(Edits::default());
    }
    let [a, b] = sides.map(|side| Claim::from(side.record.clone()));
    Ok(Edits::plan(
        &app.config.root,
        tension.record.id,
        ruling,
        [&a, &b],
        upheld.as_ref(),
    ))
}

pub fn show(
    app: &App,
    backend: Backend,
    done: &Done<TensionView>,
    ruling: &str,
    apply: bool,
) -> Result<()> {
    let tension = &done.subject;
    let planned = plan_edits(app, backend, tension, apply)?;
    let applied = if apply {
        let hint = "the ruling stands, and no file was changed; edit it by hand";
        planned
            .require_possible()
            .map_err(|error| error.hint(hint))
            .and_then(|()| planned.apply(&app.config.root))
    } else {
        Ok(())
    };
    note_skipped(app, &done.effects.skipped_checks);
    let edits = if applied.is_ok() {
        &planned.edits[..]
    } else {
        &[]
    };
    app.out.show(&Ruled { done, edits }, || {
        let next = if edits.is_empty() {
            String::new()
        } else if apply {
            "The files are edited.\n".into()
        } else {
            format!(
                "To edit the files, run `atodds resolve {} --apply`.\n",
                tension.record.id
            )
        };
        format!(
            "{ruling}{}{next}",
            edits.iter().map(difference).collect::<String>()
        )
    })?;
    if !apply {
        for refusal in &planned.refusals {
            output::note(refusal);
        }
    } else if applied.is_ok() && edits.is_empty() {
        output::note("this ruling changes no instruction file");
    }
    applied
}

pub fn difference(edit: &Edit) -> String {
    let lines = |text: &str, sign: char, style| -> String {
        text.lines()
            .map(|line| paint(style, format!("{sign} {}", one_line(line))) + "\n")
            .collect()
    };
    let place = faint(format!("{}:{}", one_line(&edit.path), edit.line));
    format!(
        "\n{place}\n{}{}",
        lines(&edit.before, '-', ALARM),
        lines(&edit.after, '+', GOOD)
    )
}
