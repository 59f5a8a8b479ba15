//! `remember`, `check` and `compare`.

use std::collections::BTreeSet;

use atodds_api::{
    Backend, CheckCheckpoint, Checkpoint, ClaimInput, Import, ImportRow, Recheck, wording,
};
use atodds_core::{
    Error, Result, limits,
    records::{Draft, Row},
    scope::Scope,
    secrets,
};
use atodds_engine::views::{FileImport, Receipt, WriteOutcome};
use atodds_scan::import::{self, Format, Parsed, dates};
use atodds_workspace::{IfMissing, paths, yielding};

use super::notes::note_skipped;
use crate::{
    app::App,
    args::{Compare, Write},
    input::{self, STDIN_NAME},
    output, render,
};

/// A write first rechecks this many claims that were written without the models.
pub const CATCH_UP_PER_WRITE: Option<usize> = Some(32);

fn drafts(app: &App, args: Write) -> Result<Vec<Draft>> {
    let fields = args.fields;
    let given = ClaimInput {
        text: String::new(),
        tags: Some(fields.tags),
        kind: fields.kind,
        layer: fields.layer,
        strength: fields.strength.map(f64::from),
        importance: None,
        priority: fields.priority,
        scope: Some(Scope {
            paths: fields.paths,
            when: fields.when,
        }),
        confidence: fields.confidence,
        load_bearing: Some(fields.load_bearing),
        source: fields.source,
        relayed: Some(fields.relayed),
        supersedes: fields.supersedes,
        inherit: None,
        keep_rulings: None,
        expires_at: fields
            .until
            .map(|day| dates::typed_end("--until", &day))
            .transpose()?,
        observed_at: fields
            .observed_at
            .map(|day| dates::typed_time("--observed-at", &day))
            .transpose()?,
        allow_secret: Some(fields.allow_secret),
    };
    let mut shared = given.into_draft()?;
    paths::root_scope(&app.config, &mut shared.scope);
    if shared.supersedes.is_some() && args.text.len() > 1 {
        return Err(
            Error::invalid("--supersedes takes one new claim").hint("put the claim in quotes")
        );
    }
    let drafts: Vec<Draft> = args
        .text
        .into_iter()
        .map(|text| Draft {
            text,
            ..shared.clone()
        })
        .collect();
    drafts.iter().try_for_each(Draft::validate)?;
    Ok(drafts)
}

fn inputs(drafts: Vec<Draft>) -> Vec<ClaimInput> {
    drafts.into_iter().map(ClaimInput::from).collect()
}

pub fn rows_of(app: &App, mut parsed: Parsed) -> Vec<Row> {
    for warning in &parsed.warnings {
        output::note(warning);
    }
    for row in &mut parsed.rows {
        paths::root_scope(&app.config, &mut row.draft.scope);
    }
    parsed.rows
}

pub fn catch_up(backend: Backend, limit: Option<usize>) -> Result<()> {
    let done = backend.call(Recheck { limit })?;
    if done.subject.rechecked > 0 {
        let (checked, left) = (done.subject.rechecked, done.subject.remaining);
        let rest = if left > 0 {
            format!("; `atodds models pull` checks the other {left}")
        } else {
            String::new()
        };
        output::note(&format!(
            "checked {} that had been written without the models{rest}",
            wording::count(checked, "claim")
        ));
        output::aside(&render::receipt::effects(&done.effects));
    }
    Ok(())
}

fn show_receipts<'a>(
    app: &App,
    receipts: &'a [Receipt],
    in_text: impl Fn(&'a Receipt) -> String,
) -> Result<()> {
    receipts
        .iter()
        .try_for_each(|receipt| app.out.show(receipt, || in_text(receipt)))?;
    note_skipped(
        app,
        receipts
            .iter()
            .flat_map(|receipt| &receipt.effects.skipped_checks),
    );
    Ok(())
}

fn write_rows(backend: Backend, rows: Vec<Row>) -> Result<Vec<Receipt>> {
    let request = Import {
        rows: Some(ImportRow::all(rows)),
        files: None,
        follow: None,
        confirm: Some(backend.is_person()?),
    };
    let results = backend.call(request)?.results;
    Ok(results
        .into_iter()
        .filter_map(FileImport::into_receipt)
        .collect())
}

/// Returns whether a claim was rejected.
pub fn remember(app: &App, args: Write) -> Result<bool> {
    let rows = if args.stdin {
        let mut parsed = import::parse(STDIN_NAME, &input::read_stdin()?, Some(Format::JsonLines))?;
        parsed
            .keep_one_user(None)
            .map_err(|error| error.at(STDIN_NAME))?;
        Some(rows_of(app, parsed))
    } else {
        None
    };
    let drafts = drafts(app, args)?;
    let (receipts, next_step) = app.with_backend(IfMissing::Create, |backend| {
        catch_up(backend, CATCH_UP_PER_WRITE)?;
        let receipts = match rows {
            Some(rows) => write_rows(backend, rows)?,
            None => {
                let items = inputs(drafts.clone());
                backend.call(Checkpoint { items })?.receipts
            }
        };
        let next_step = match render::receipt::next_step(&receipts) {
            Some(next_step) if !backend.is_person()? => {
                Some(next_step.replace("`atodds", &format!("`{}", app.config.program())))
            }
            _ => None,
        };
        if receipts.iter().any(is_rejected) && backend.is_person()? {
            suggest_allow_secret(&drafts);
        }
        Ok((receipts, next_step))
    })?;
    show_receipts(app, &receipts, render::receipt::written)?;
    if let Some(project) = &app.project {
        let written = receipts.iter().filter_map(|receipt| receipt.claim.clone());
        let claims: Vec<_> = written.map(|claim| claim.record.into()).collect();
        // The claim is kept whether or not the project's store answers.
        for (own, teams) in yielding::in_project(project, &claims).unwrap_or_default() {
            output::aside(&render::claim::giving_way(&own, &teams));
        }
    }
    match next_step {
        Some(next_step) if app.out.json => output::note(&next_step),
        Some(next_step) => output::print(&next_step)?,
        None => {}
    }
    Ok(receipts.iter().any(is_rejected))
}

pub fn is_rejected(receipt: &Receipt) -> bool {
    receipt.outcome == WriteOutcome::Rejected
}

/// Only a person is told of `--allow-secret`, since an agent cannot use it.
fn suggest_allow_secret(drafts: &[Draft]) {
    if drafts
        .iter()
        .flat_map(Draft::texts)
        .any(|(_, text)| secrets::find(text).is_some())
    {
        output::note("if what looks like a secret is none, add --allow-secret");
    }
}

/// Returns whether anything conflicts or would be rejected.
pub fn check(app: &App, args: Write) -> Result<bool> {
    let (from_stdin, drafts) = (args.stdin, drafts(app, args)?);
    app.with_backend(IfMissing::Empty, |backend| {
        let mut found = false;
        let mut check = |drafts| {
            let receipts = backend
                .call(CheckCheckpoint {
                    items: inputs(drafts),
                })?
                .receipts;
            found |= receipts
                .iter()
                .any(|receipt| is_rejected(receipt) || !receipt.effects.tensions.is_empty());
            show_receipts(app, &receipts, render::receipt::checked)
        };
        if from_stdin {
            let mut ignored = BTreeSet::new();
            input::each_json_line(|fields| {
                let (mut draft, unknown) = import::draft_from(fields)?;
                paths::root_scope(&app.config, &mut draft.scope);
                ignored.extend(unknown);
                check(vec![draft])
            })?;
            if let Some(warning) = import::ignored_fields_warning(STDIN_NAME, &ignored) {
                output::note(&warning);
            }
        } else {
            check(drafts)?;
        }
        Ok(found)
    })
}

pub fn compare(app: &App, args: Compare) -> Result<()> {
    let compare = |a: &str, b: &str| {
        limits::check_text("a", a, limits::CLAIM_CHARS)?;
        limits::check_text("b", b, limits::CLAIM_CHARS)?;
        Result::Ok(app.detector.compare(a, b))
    };
    if let Some((a, b)) = args.a.zip(args.b) {
        let compared = compare(&a, &b)?;
        note_skipped(app, &compared.skipped_checks);
        return app.out.show(&compared, || {
            render::receipt::comparison(&a, &b, &compared.comparison)
        });
    }
    input::each_json_line(|fields| {
        let text = |name| {
            fields
                .get(name)
                .and_then(|value| value.as_str())
                .ok_or_else(|| Error::invalid(format!("there is no text `{name}`")))
        };
        output::print_json(&compare(text("a")?, text("b")?)?)
    })
}
