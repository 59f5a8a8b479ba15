//! `move`. The claim is written to its new store before it leaves the old one, so a failure loses nothing.

use atodds_api::{Backend, GetCaller, GetClaim, Import, ImportRow, PurgeClaim, RetireClaim};
use atodds_core::{
    Error, Result,
    records::{Claim, ClaimId, ClaimStatus, Draft, Row},
};
use atodds_engine::views::{FileImport, Receipt};
use atodds_workspace::IfMissing;

use super::notes::note_skipped;
use crate::{app::App, args::Destination, output, render};

pub fn run(app: &App, id: ClaimId, to: Destination) -> Result<()> {
    let own = app.personal();
    let (from, into) = match to {
        Destination::Personal => (&app.workspace, &own),
        Destination::Project => (&own, &app.workspace),
    };
    let receipt = from.with_backend(IfMissing::Fail, |old| {
        old.require_person("move a claim")?;
        let claim = Claim::from(old.call(GetClaim { id })?.record);
        require_movable(&claim)?;
        // A dry run also refuses the claim of another person.
        let purge = |dry_run| PurgeClaim { id, reason: None, everywhere: None, dry_run: Some(dry_run) };
        let foreseen = old.call(purge(true))?.subject;
        let is_alone = foreseen.purged.len() == 1 && foreseen.erased_from.is_empty() && is_only_callers(old, &claim)?;
        let receipt = into.with_backend(IfMissing::Create, |new| write(new, &claim))?;
        if to == Destination::Personal && is_alone {
            old.call(purge(false))?;
        } else {
            old.call(RetireClaim { id, reason: None })?;
        }
        if to == Destination::Personal && !is_alone {
            output::note(&format!("other records of the project have its words, so it is only retired there; `atodds purge {id}` erases them"));
        }
        Ok(receipt)
    })?;
    note_skipped(app, &receipt.effects.skipped_checks);
    let place = match to {
        Destination::Personal => "your own store",
        Destination::Project => "the project",
    };
    app.out.show(&receipt, || {
        format!(
            "Moved {id} to {place}:\n{}",
            render::receipt::written(&receipt)
        )
    })
}

fn require_movable(claim: &Claim) -> Result<()> {
    let id = claim.id;
    let refusal = |why: &str| Error::wrong_state(format!("{id} cannot be moved, since {why}"));
    if claim.status != ClaimStatus::Active {
        return Err(refusal(&format!("it is {}", claim.status)));
    }
    if claim.is_line() {
        return Err(refusal("it is a line of an instruction file")
            .hint("take the line out of the file, and remember it afresh"));
    }
    if claim.enforcement.is_some() {
        return Err(
            refusal("it is enforced").hint(format!("run `atodds enforce {id} --off` first"))
        );
    }
    Ok(())
}

/// Whether no other person has said the same, which a purge would erase too.
fn is_only_callers(backend: Backend, claim: &Claim) -> Result<bool> {
    let caller = backend.call(GetCaller {})?.actor.name;
    Ok(claim
        .sources
        .iter()
        .all(|source| !source.by.is_person() || source.by.name == caller))
}

/// The claim stays as confirmed as it was, since the person may not have read it.
fn write(backend: Backend, claim: &Claim) -> Result<Receipt> {
    backend.require_person("move a claim")?;
    let draft = Draft {
        tags: claim.tags.clone(),
        kind: Some(claim.kind),
        layer: Some(claim.layer),
        strength: Some(claim.strength),
        scope: claim.scope.clone(),
        confidence: Some(claim.confidence),
        load_bearing: claim.load_bearing,
        source: claim.source.clone(),
        relayed: claim.relayed,
        expires_at: claim.expires_at.filter(|_| claim.lasting_text.is_none()),
        observed_at: Some(claim.true_at()),
        ..Draft::new(&claim.text)
    };
    let request = Import {
        rows: Some(ImportRow::all(vec![Row {
            place: claim.id.to_string(),
            draft,
        }])),
        confirm: Some(claim.is_confirmed()),
        ..Import::default()
    };
    let receipt = backend
        .call(request)?
        .results
        .pop()
        .and_then(FileImport::into_receipt);
    let receipt = receipt.ok_or_else(|| Error::internal("the write gave no receipt"))?;
    match &receipt.reason {
        Some(reason) if receipt.claim.is_none() => Err(Error::invalid(format!(
            "{} was not moved, because {reason}",
            claim.id
        ))),
        _ => Ok(receipt),
    }
}
