use atodds_api::wording::{count, time, who};
use atodds_core::{
    records::{Claim, ClaimStatus, Enforcement, Kind, Layer, day, last_day},
    text::{one_line, quoted},
};
use atodds_engine::views::{ClaimPage, ClaimRecord, ClaimView, Hit, Purged, Recalled};

use super::{
    more,
    style::{self, GOOD, faint, paint},
};

/// Says who made the claim, when and where, and with what authority.
pub fn provenance(claim: &ClaimRecord) -> String {
    let mut parts = vec![who(&claim.asserted_by), time(claim.asserted_at)];
    parts.push(match &claim.confirmed_by {
        Some(by) if *by == claim.asserted_by => "confirmed".into(),
        Some(by) => format!("confirmed by {}", one_line(&by.name)),
        None if claim.relayed => "relayed, unconfirmed".into(),
        None => "unconfirmed".into(),
    });
    if claim.kind != Kind::Fact {
        parts.push(claim.kind.to_string());
    }
    if claim.layer != Layer::Memory {
        parts.push(claim.layer.to_string());
    }
    parts.extend(claim.enforcement.iter().map(enforcement));
    if claim.load_bearing {
        parts.push("load-bearing".into());
    }
    if !claim.scope.paths.is_empty() {
        parts.push(format!("in {}", quoted(&claim.scope.paths.join(", "))));
    }
    if let Some(when) = &claim.scope.when {
        parts.push(format!("when {}", quoted(when)));
    }
    parts.extend(
        claim
            .observed_at
            .map(|time| format!("true on {}", day(time))),
    );
    let part = if claim.lasting_text.is_some() {
        "in part "
    } else {
        ""
    };
    parts.extend(
        claim
            .expires_at
            .map(|end| format!("{part}until {}", last_day(end))),
    );
    if let Some(source) = &claim.source {
        parts.push(format!("from {}", quoted(source)));
    }
    parts.join(" · ")
}

pub fn enforcement(enforcement: &Enforcement) -> String {
    let commands = enforcement.commands.iter().map(|glob| quoted(glob));
    let paths = enforcement
        .paths
        .iter()
        .map(|glob| format!("changes to {}", quoted(glob)));
    let verb = if enforcement.ask {
        "asks before"
    } else {
        "refuses"
    };
    format!(
        "{verb} {}",
        Vec::from_iter(commands.chain(paths)).join(", ")
    )
}

/// Marks a line that the caller's checkout does not have, since its status does not show that.
fn absence(is_gone: bool) -> &'static str {
    if is_gone {
        "not in this checkout · "
    } else {
        ""
    }
}

pub fn page(page: &ClaimPage, is_gone: impl Fn(&ClaimView) -> bool) -> String {
    if page.claims.is_empty() {
        return "No claims.".into();
    }
    let item = |claim: &ClaimView| {
        let details = format!("{}{}", absence(is_gone(claim)), provenance(&claim.record));
        format!("{}    {}\n", line(claim), faint(details))
    };
    page.claims.iter().map(item).collect::<String>() + &more(page.next_cursor.as_deref())
}

pub fn line(view: &ClaimView) -> String {
    let claim = &view.record;
    let status = if view.expired && claim.status == ClaimStatus::Active {
        faint("expired")
    } else {
        style::status(claim.status)
    };
    format!(
        "{} {status}  {}\n",
        style::id(claim.id),
        one_line(&claim.text)
    )
}

pub fn giving_way(own: &Claim, teams: &Claim) -> String {
    format!(
        "personal {}  {}\n  gives way here to the team's {}  {}\n",
        style::id(own.id),
        one_line(&own.text),
        style::id(teams.id),
        one_line(&teams.text)
    )
}

pub fn with_provenance(claim: &ClaimView) -> String {
    format!("{}    {}\n", line(claim), faint(provenance(&claim.record)))
}

pub fn acted_on(verb: &str, claim: &ClaimView) -> String {
    format!(
        "{} {}  {}\n",
        paint(GOOD, verb),
        style::id(claim.record.id),
        one_line(&claim.record.text)
    )
}

pub fn full(view: &ClaimView) -> String {
    let claim = &view.record;
    let mut details = vec![format!(
        "tier {:?} · strength {} · confidence {} · verified {}",
        view.tier,
        claim.strength,
        claim.confidence,
        time(claim.verified_at)
    )];
    if !claim.tags.is_empty() {
        details.push(format!("tags: {}", one_line(&claim.tags.join(", "))));
    }
    if view.times_said() > 1 {
        for said in &claim.sources {
            let mut detail = format!(
                "said {} by {}",
                count(said.times as usize, "time"),
                who(&said.by)
            );
            if let Some(source) = &said.source {
                detail += &format!(", from {}", quoted(source));
            }
            if let Some(words) = &said.wording {
                detail += &format!(", as {}", quoted(words));
            }
            details.push(detail);
        }
    }
    if let Some(successor) = claim.superseded_by {
        details.push(format!("superseded by {successor}"));
    }
    if let Some(tension) = claim.made_by_ruling {
        details.push(format!("written by the ruling on {tension}"));
    }
    with_provenance(view)
        + &details
            .iter()
            .map(|detail| format!("    {}\n", faint(detail)))
            .collect::<String>()
}

pub fn hits(recalled: &Recalled, personal: &[Hit], is_gone: impl Fn(&ClaimView) -> bool) -> String {
    if recalled.results.is_empty() && personal.is_empty() {
        return "No claim matches.".into();
    }
    let show = |hit: &Hit, is_gone| {
        let details = format!(
            "{:.2} · {}{}",
            hit.score,
            absence(is_gone),
            provenance(&hit.claim.record)
        );
        format!("{}    {}\n", line(&hit.claim), faint(details))
    };
    let projects = recalled
        .results
        .iter()
        .map(|hit| show(hit, is_gone(&hit.claim)));
    let own = personal
        .iter()
        .map(|hit| format!("personal {}", show(hit, false)));
    projects.chain(own).collect::<String>() + &more(recalled.next_cursor.as_deref())
}

fn id_list(ids: &[impl std::fmt::Display]) -> String {
    ids.iter().map(style::id).collect::<Vec<_>>().join(", ")
}

/// Says what a purge would erase beyond the claim that was named.
pub fn to_be_purged(foreseen: &Purged) -> String {
    let mut text = String::new();
    if let [_, others @ ..] = &foreseen.purged[..]
        && !others.is_empty()
    {
        text += &format!(
            "{} will be purged too, for having the same words.\n",
            id_list(others)
        );
    }
    if !foreseen.erased_from.is_empty() {
        text += &format!(
            "What quotes it will be erased from {}.\n",
            id_list(&foreseen.erased_from)
        );
    }
    if !foreseen.still_in_reasons_of.is_empty() {
        let owners = id_list(&foreseen.still_in_reasons_of);
        text += &format!(
            "The reasons of {owners} have the words too, and stay unless you add --everywhere.\n"
        );
    }
    text
}

pub fn purged(purged: &Purged) -> String {
    let mut text = format!(
        "Purged {}. Exports and backups made earlier still hold the words.\n",
        id_list(&purged.purged)
    );
    if !purged.erased_from.is_empty() {
        text += &format!(
            "What quoted them was erased from {}.\n",
            id_list(&purged.erased_from)
        );
    }
    if !purged.still_quoted_by.is_empty() {
        let claims = id_list(&purged.still_quoted_by);
        text += &format!("The words are also part of {claims}, which you may want to purge too.\n");
    }
    if !purged.still_in_reasons_of.is_empty() {
        let owners = id_list(&purged.still_in_reasons_of);
        text +=
            &format!("They were left in the reasons of {owners}, which may have them by chance.\n");
    }
    for place in &purged.still_in_files {
        text += &format!(
            "They were imported from {}, which is yours to edit.\n",
            one_line(place)
        );
    }
    text
}
