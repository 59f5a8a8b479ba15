//! Finds the personal claims that give way to a confirmed claim of the project. Neither store hears
//! of the other's claim, so such a conflict is no tension, and is shown to its person alone.

use std::{collections::BTreeMap, fs};

use atodds_api::{Backend, GetClaim, ListClaims};
use atodds_core::{
    Result, limits,
    records::{Claim, ClaimId, ClaimStatus},
    text::{TermSet, words},
};
use atodds_detect::{Verdict, scope::can_meet};
use atodds_scan::files::{Readers, replace};

use crate::{IfMissing, Workspace, location::name_for};

/// A pair is judged only if the team's claim has this share of the personal one's terms.
const LEAST_SHARED: f64 = 0.3;
const JUDGED_PER_CLAIM: usize = 3;
const MOST_REMEMBERED: usize = 2_000;

/// Returns each of `claims` that gives way, with the claim that stands. `confirmed` has the words
/// of the project's claims, or their lines in a context.
pub fn among(
    own: &Workspace,
    claims: &[Claim],
    confirmed: &[(ClaimId, &str)],
    project: Backend,
) -> Result<Vec<(Claim, Claim)>> {
    if claims.is_empty() || confirmed.is_empty() {
        return Ok(Vec::new());
    }
    // A verdict takes the models, which a context does not wait for twice.
    let file = own.config.state_folder().join("verdicts");
    let saved = fs::read(&file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut verdicts: BTreeMap<String, bool> = saved
        .filter(|known: &BTreeMap<_, _>| known.len() < MOST_REMEMBERED)
        .unwrap_or_default();
    let known = verdicts.len();
    let terms: Vec<TermSet> = confirmed
        .iter()
        .map(|(_, text)| TermSet::of(text))
        .collect();
    let mut found = Vec::new();
    for claim in claims {
        for (id, text) in likeliest(claim, &terms).into_iter().map(|at| confirmed[at]) {
            let key = name_for(&format!(
                "{} {id} {text} {}",
                own.config.profile, claim.text
            ));
            if verdicts.get(&key) == Some(&false) {
                continue;
            }
            let standing = Claim::from(project.call(GetClaim { id })?.record);
            let mut conflicts = verdicts.contains_key(&key);
            if !conflicts {
                let compared = own
                    .detector
                    .compare(&standing.text, &as_the_teams(&claim.text));
                conflicts = compared.comparison.verdict == Verdict::Contradiction;
                if compared.skipped_checks.is_empty() {
                    verdicts.insert(key, conflicts);
                }
            }
            if conflicts && can_meet(&claim.scope, &standing.scope) {
                found.push((claim.clone(), standing));
                break;
            }
        }
    }
    if verdicts.len() > known
        && let Ok(bytes) = serde_json::to_vec(&verdicts)
    {
        let _ = replace(&file, &bytes, Readers::Owner);
    }
    Ok(found)
}

/// As [`among`], against the newest confirmed claims that the project serves.
pub fn in_project(workspace: &Workspace, claims: &[Claim]) -> Result<Vec<(Claim, Claim)>> {
    if claims.is_empty() || !workspace.has_backend() {
        return Ok(Vec::new());
    }
    workspace.with_backend(IfMissing::Fail, |project| {
        let confirmed = served(project, Some(true))?;
        let texts: Vec<_> = confirmed
            .iter()
            .map(|claim| (claim.id, claim.text.as_str()))
            .collect();
        among(&workspace.personal(), claims, &texts, project)
    })
}

/// Returns all the personal claims that give way in this project.
pub fn all(workspace: &Workspace) -> Result<Vec<(Claim, Claim)>> {
    match workspace.personal_if_any() {
        Some(own) => in_project(
            workspace,
            &own.with_backend(IfMissing::Fail, |backend| served(backend, None))?,
        ),
        None => Ok(Vec::new()),
    }
}

fn served(backend: Backend, confirmed: Option<bool>) -> Result<Vec<Claim>> {
    let request = ListClaims {
        status: Some(ClaimStatus::Active),
        confirmed,
        limit: Some(limits::PAGE_ITEMS),
        ..ListClaims::default()
    };
    let claims = backend.call(request)?.claims.into_iter();
    Ok(claims
        .filter(|claim| !claim.expired)
        .map(|claim| claim.record.into())
        .collect())
}

fn likeliest(claim: &Claim, others: &[TermSet]) -> Vec<usize> {
    let own = TermSet::of(&claim.text);
    let mut near: Vec<usize> = (0..others.len()).collect();
    near.retain(|&at| own.shared(&others[at]) as f64 >= LEAST_SHARED * own.count().max(1) as f64);
    near.sort_by(|&a, &b| {
        own.likeness(&others[b])
            .total_cmp(&own.likeness(&others[a]))
    });
    near.truncate(JUDGED_PER_CLAIM);
    near
}

/// A team's rule binds its members, so "I" is read as "we".
fn as_the_teams(text: &str) -> String {
    let mut chars: Vec<String> = text.chars().map(String::from).collect();
    for word in words(text).into_iter().filter(|word| !word.code) {
        let plural = match word.text.as_str() {
            "i" => "we",
            "my" => "our",
            _ => continue,
        };
        if let Some([first, rest @ ..]) = chars.get_mut(word.span.start..word.span.end) {
            *first = plural.to_owned();
            rest.fill(String::new());
        }
    }
    chars.concat()
}
