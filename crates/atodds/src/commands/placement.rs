//! `enforce` and `promote`, the two ways to make a claim hold without its being served.

use atodds_agents::{hosts, setup};
use atodds_api::{ClaimInput, ConfirmClaim, EnforceClaim, GetClaim, Remember};
use atodds_core::{
    Error, Result,
    records::{Claim, ClaimStatus, Layer},
    scope::Scope,
};
use atodds_scan::{edit::Edits, promote};
use atodds_workspace::{IfMissing, paths};
use serde_json::json;

use super::{apply::difference, notes::note_skipped};
use crate::{
    app::App,
    args::{Enforce, Promote},
    output,
    render::{self, receipt::effects},
};

pub fn enforce(app: &App, args: Enforce) -> Result<()> {
    let mut scope = Scope {
        paths: args.paths,
        when: None,
    };
    paths::root_scope(&app.config, &mut scope);
    let request = EnforceClaim {
        id: args.id,
        commands: Some(args.commands),
        paths: Some(scope.paths),
        ask: Some(args.ask),
    };
    let done = app.with_backend(IfMissing::Fail, |backend| backend.call(request))?;
    note_skipped(app, &done.effects.skipped_checks);
    app.out.show(&done, || {
        let verb = if args.off {
            "no longer enforced"
        } else {
            "enforced"
        };
        let stopped = done
            .subject
            .record
            .enforcement
            .iter()
            .map(render::claim::enforcement);
        render::claim::acted_on(verb, &done.subject)
            + &String::from_iter(stopped.map(|what| format!("  {what}\n")))
            + &effects(&done.effects)
    })?;
    let is_set_up = |host| setup::extent(&app.config.root, host) == setup::Extent::Whole;
    if !args.off && !hosts::SUPPORTED.into_iter().any(is_set_up) {
        output::note("no coding agent here has the hook that enforces it; run `atodds setup HOST`");
    }
    Ok(())
}

pub fn promote(app: &App, args: &Promote) -> Result<()> {
    let (id, root) = (args.id, &app.config.root);
    let path = match &args.to {
        Some(file) => paths::in_project(&app.config, file)
            .ok_or_else(|| Error::invalid(format!("{} is outside the project", file.display())))?,
        None => promote::usual_file(root).to_owned(),
    };
    let (edits, receipt) = app.with_backend(IfMissing::Fail, |backend| {
        backend.require_person("promote a claim")?;
        let claim = Claim::from(backend.call(GetClaim { id })?.record);
        require_active(&claim)?;
        let edits = Edits::adding(root, &path, &claim);
        edits.require_possible()?;
        // Confirming checks the claim with a person's authority, which may put it in dispute.
        require_active(&backend.call(ConfirmClaim { id })?.subject.record.into())?;
        edits.apply(root)?;
        let as_core = ClaimInput {
            text: claim.text,
            kind: Some(claim.kind),
            scope: Some(claim.scope),
            layer: Some(claim.layer.max(Layer::Core)),
            ..ClaimInput::default()
        };
        Ok((edits.edits, backend.call(Remember(as_core))?))
    })?;
    app.out
        .show(&json!({ "claim": receipt.claim, "edits": edits }), || {
            let promoted = receipt
                .claim
                .iter()
                .map(|claim| render::claim::acted_on("promoted", claim));
            let next = if edits.is_empty() {
                "The file has it already."
            } else {
                "Commit the file, and the team's agents have it too."
            };
            String::from_iter(promoted.chain(edits.iter().map(difference))) + next
        })
}

fn require_active(claim: &Claim) -> Result<()> {
    if claim.status == ClaimStatus::Active {
        return Ok(());
    }
    Err(Error::wrong_state(format!(
        "{} is {}, so it cannot be promoted",
        claim.id, claim.status
    ))
    .hint(atodds_core::NextStep::Explain(claim.id.into())))
}
