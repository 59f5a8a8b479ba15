//! A project as JSON Lines, and back. Tokens and indexes stay behind.

use std::{
    collections::BTreeSet,
    io::{BufRead, Read, Write},
};

use atodds_core::{
    Code, Error, NextStep, Result, limits,
    records::{Action, Actor, Claim, ClaimId, Event, Settings, Suspect, Tension},
};
use serde::{Deserialize, Serialize};

use crate::{
    Owner, Session,
    learning::relearn,
    read::Records,
    store::{ADMIN_LOG, Access, Counters, EventFilter, PurgedDigest, Refused, Tx},
    views::Transferred,
};

const FORMAT: &str = "atodds-export";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Line {
    Settings(Settings),
    LastIds(Counters),
    Actor(Actor),
    Claim(Box<Claim>),
    Tension(Box<Tension>),
    Suspect(Suspect),
    Event(Event),
    Notice {
        actor: String,
        event: u32,
    },
    Unchecked(ClaimId),
    Purged(PurgedDigest),
    /// Shows that the file is whole.
    End {
        lines: usize,
    },
}

impl Transferred {
    const NOTHING: Self = Self {
        claims: 0,
        tensions: 0,
        events: 0,
    };

    fn count(&mut self, line: &Line) {
        match line {
            Line::Claim(_) => self.claims += 1,
            Line::Tension(_) => self.tensions += 1,
            Line::Event(_) => self.events += 1,
            _ => {}
        }
    }
}

impl Session<'_> {
    /// Writes the project out. The same project always gives the same bytes.
    pub fn export(&self, out: &mut dyn Write) -> Result<std::io::Result<Transferred>> {
        let lines = lines_of(&self.begin(Access::Read)?)?;
        let mut counted = Transferred::NOTHING;
        lines.iter().for_each(|line| counted.count(line));
        Ok(write_export(out, &lines).map(|()| counted))
    }
}

fn write_export(out: &mut dyn Write, lines: &[Line]) -> std::io::Result<()> {
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
    };
    writeln!(out, "{}", serde_json::to_string(&header)?)?;
    let end = Line::End { lines: lines.len() };
    for line in lines.iter().chain([&end]) {
        writeln!(out, "{}", serde_json::to_string(line)?)?;
    }
    out.flush()
}

fn lines_of(tx: &Tx) -> Result<Vec<Line>> {
    let events = tx.events(&EventFilter::default())?;
    // Actors belong to the whole store, so only those who acted here go along.
    let mut actors = tx.actors()?;
    let mut names: BTreeSet<String> = events.iter().map(|event| event.by.name.clone()).collect();
    let operators: Vec<String> = actors
        .iter()
        .filter(|actor| names.contains(&actor.name))
        .filter_map(|actor| actor.operator.clone())
        .collect();
    names.extend(operators);
    actors.retain(|actor| names.contains(&actor.name));

    let mut lines = vec![
        Line::Settings(tx.settings()?),
        Line::LastIds(tx.counters()?),
    ];
    lines.extend(actors.iter().cloned().map(Line::Actor));
    lines.extend(
        tx.claims(None)?
            .into_iter()
            .map(|claim| Line::Claim(claim.into())),
    );
    lines.extend(
        tx.tensions(None)?
            .into_iter()
            .map(|tension| Line::Tension(tension.into())),
    );
    lines.extend(tx.suspects(0, usize::MAX)?.into_iter().map(Line::Suspect));
    lines.extend(events.into_iter().map(Line::Event));
    for Actor { name, .. } in actors {
        lines.extend(
            tx.inbox(&name, None, usize::MAX)?
                .iter()
                .rev()
                .map(|event| Line::Notice {
                    actor: name.clone(),
                    event: event.seq,
                }),
        );
    }
    lines.extend(tx.unchecked(usize::MAX)?.into_iter().map(Line::Unchecked));
    lines.extend(tx.purged_digests(usize::MAX)?.into_iter().map(Line::Purged));
    Ok(lines)
}

impl Owner<'_> {
    /// Loads an export as it was, whole or not at all, into an empty project.
    pub fn restore(&self, input: &mut dyn BufRead) -> Result<Transferred> {
        self.require_whole_store()?;
        let tx = self.begin(self.write_access())?;
        let counted = self.once(&tx, || self.load_all(&tx, input))?;
        tx.commit()?;

        let tx = self.engine.store.begin(ADMIN_LOG, self.write_access())?;
        self.log(
            &tx,
            Action::ProjectRestored {
                key: self.project.clone(),
            },
        )?;
        tx.commit()?;
        Ok(counted)
    }

    fn load_all(&self, tx: &Tx, input: &mut dyn BufRead) -> Result<Transferred> {
        if tx.counters()? != Counters::default() {
            return Err(
                Error::wrong_state(format!("the project {} is not empty", self.project))
                    .hint(NextStep::RestoreElsewhere),
            );
        }
        check_header(&read_line(input)?.unwrap_or_default())?;
        let counted = load_lines(tx, input)?;
        if let Some(fault) = Records::read(tx)?.inconsistencies().first() {
            return Err(
                Error::invalid(format!("the export is inconsistent: {fault}"))
                    .hint("nothing was restored; make the export again"),
            );
        }
        relearn(tx)?;
        Ok(counted)
    }
}

/// Loads every line after the header, and checks that the export ends where it says.
fn load_lines(tx: &Tx, input: &mut dyn BufRead) -> Result<Transferred> {
    let (mut counted, mut loaded, mut number) = (Transferred::NOTHING, 0, 1);
    loop {
        number += 1;
        let at_line = |error: Error| {
            error
                .at(format!("line {number}"))
                .hint("nothing was restored; make the export again")
        };
        let text = read_line(input)
            .map_err(at_line)?
            .ok_or_else(|| at_line(Error::invalid("the export is cut short")))?;
        if text.trim().is_empty() {
            continue;
        }
        match serde_json::from_str(&text).map_err(|error| at_line(Error::invalid(error)))? {
            Line::End { lines } if lines == loaded => break,
            Line::End { lines } => {
                return Err(at_line(Error::invalid(format!(
                    "the export should have {lines} records, but has {loaded}"
                ))));
            }
            line => {
                counted.count(&line);
                // What the database refuses here is the export's fault.
                let blamed = |error: Error| {
                    if error.is_caused_by::<Refused>() {
                        at_line(Error::invalid(error))
                    } else if error.code == Code::InvalidInput {
                        at_line(error)
                    } else {
                        error
                    }
                };
                load(tx, line).map_err(blamed)?;
                loaded += 1;
            }
        }
    }
    while let Some(extra) = read_line(input)? {
        if !extra.trim().is_empty() {
            return Err(Error::invalid(format!(
                "there is more after the export's end, which is on line {number}"
            ))
            .hint("restore one export at a time"));
        }
    }
    Ok(counted)
}

fn read_line(input: &mut dyn BufRead) -> Result<Option<String>> {
    let mut line = String::new();
    let count = input.take(limits::STDIN_BYTES as u64).read_line(&mut line);
    let count = count.map_err(|error| Error::invalid(error).at("the export cannot be read"))?;
    Ok((count > 0).then_some(line))
}

fn check_header(line: &str) -> Result<()> {
    let header = serde_json::from_str::<Header>(line.trim_start_matches('\u{feff}'))
        .ok()
        .filter(|header| header.format == FORMAT);
    match header {
        None => {
            Err(Error::invalid("the file is not an atodds export").hint(NextStep::ImportInstead))
        }
        Some(Header { version, .. }) if version > VERSION => Err(Error::invalid(format!(
            "the export is in format {version}, and this atodds knows up to {VERSION}"
        ))
        .hint("upgrade atodds")),
        Some(_) => Ok(()),
    }
}

fn load(tx: &Tx, line: Line) -> Result<()> {
    match line {
        Line::Settings(settings) => tx.save_settings(&settings),
        Line::LastIds(counters) => tx.set_counters(counters),
        Line::Actor(actor) => match tx.actor(&actor.name)? {
            Some(existing) if existing.kind == actor.kind => Ok(()),
            Some(existing) => Err(Error::invalid(format!(
                "`{}` is of kind {} in this store, and {} in the export",
                existing.name, existing.kind, actor.kind
            ))),
            None => {
                limits::check_name("name", &actor.name)?;
                tx.add_actor(&actor, false)
            }
        },
        Line::Claim(claim) => {
            claim
                .confirmed_by
                .iter()
                .chain([&claim.asserted_by])
                .try_for_each(|by| limits::check_name("name", &by.name))?;
            tx.add_claim(&claim)
        }
        Line::Tension(tension) => tx.save_tension(&tension),
        Line::Suspect(suspect) => tx.save_suspect(&suspect),
        Line::Event(event) => tx.add_event(&event),
        Line::Notice { actor, event } => tx.notify(&actor, event),
        Line::Unchecked(claim) => tx.set_unchecked(tx.claim(claim)?.id, true),
        Line::Purged(digest) => tx.add_purged_digest(&digest),
        Line::End { .. } => Ok(()),
    }
}
