//! Packs the claims that are still to be read, each with its neighbours.

use std::{collections::BTreeMap, fmt, str::FromStr};

use atodds_core::{
    Result, limits,
    records::{Claim, ClaimId},
};
use atodds_detect::reader::{Note, Packet};

use super::neighbours;
use crate::{
    Session,
    change::checker::Checker,
    paging::parse_cursor,
    reading_ledger::{Issued, Pass, ReadingLedger},
    store::{Access, ClaimFilter, Tx},
    views::PacketPage,
};

/// A packet is closed once it has this many claims to check, or this much text.
const CLAIMS_PER_PACKET: usize = 40;
const PACKET_BYTES: usize = 24_000;
/// One page stops after this many claims that were still to be read, even if none had a neighbour.
const CLAIMS_PER_PAGE: usize = 400;
const MOST_PACKETS: usize = 10;
const IDS_PER_QUERY: usize = 4_096;

#[derive(Debug, Clone, Default)]
pub struct PacketQuery {
    /// How many packets a page may have.
    pub limit: Option<usize>,
    pub cursor: Option<String>,
    /// Packs the claims that have been read already too.
    pub again: bool,
}

/// Where the walk stands. Each pass goes from the newest claim back.
#[derive(Clone, Copy)]
struct Cursor {
    pass: Pass,
    before: u32,
}

impl Cursor {
    fn start_of(pass: Pass) -> Self {
        Self {
            pass,
            before: u32::MAX,
        }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.pass {
            Pass::Confirmed => 'c',
            Pass::Mixed => 'm',
        };
        write!(f, "{letter}{}", self.before)
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let (pass, number) = match text.split_at_checked(1) {
            Some(("c", number)) => (Pass::Confirmed, number),
            Some(("m", number)) => (Pass::Mixed, number),
            _ => return Err(()),
        };
        let before = number.parse().map_err(drop)?;
        Ok(Self { pass, before })
    }
}

/// Says which claims are still to be read.
pub(super) struct Unread {
    pub ledger: ReadingLedger,
    pub is_trusted: bool,
    /// Claims up to this id are passed over.
    pub floor: u32,
}

impl Unread {
    /// Returns up to `limit` of them from the cursor on, newest first.
    fn after(&self, tx: &Tx, cursor: Cursor, limit: usize) -> Result<Vec<ClaimId>> {
        let mut filter = ClaimFilter {
            confirmed: (cursor.pass == Pass::Confirmed).then_some(true),
            before: Some(ClaimId(cursor.before)),
            ..ClaimFilter::default()
        };
        let mut unread = Vec::new();
        while unread.len() < limit {
            let mut ids = tx.claim_ids_where(&filter, IDS_PER_QUERY)?;
            ids.retain(|id| id.0 > self.floor);
            let Some(&last) = ids.last() else { break };
            ids.retain(|&id| !self.ledger.has_read(cursor.pass, self.is_trusted, id));
            unread.extend(ids);
            filter.before = Some(last);
        }
        unread.truncate(limit);
        Ok(unread)
    }

    pub fn exist(&self, tx: &Tx) -> Result<bool> {
        let first = |pass| self.after(tx, Cursor::start_of(pass), 1);
        Ok(!first(Pass::Confirmed)?.is_empty() || !first(Pass::Mixed)?.is_empty())
    }
}

/// A packet that is being filled.
#[derive(Default)]
struct Draft {
    claims: BTreeMap<ClaimId, Claim>,
    compare_with: BTreeMap<ClaimId, Vec<ClaimId>>,
}

impl Draft {
    fn add(&mut self, claim: Claim, neighbours: Vec<Claim>) {
        let ids = neighbours.iter().map(|other| other.id).collect();
        self.compare_with.insert(claim.id, ids);
        let all = neighbours.into_iter().chain([claim]);
        self.claims.extend(all.map(|claim| (claim.id, claim)));
    }

    fn is_full(&self) -> bool {
        let bytes: usize = self.claims.values().map(|claim| claim.text.len()).sum();
        self.compare_with.len() >= CLAIMS_PER_PACKET || bytes >= PACKET_BYTES
    }

    fn finish(self, pass: Pass) -> Option<(Packet, Issued)> {
        let newest = self.compare_with.keys().next_back()?.0;
        let notes = self.claims.values().map(|claim| Note {
            id: claim.id,
            text: &claim.text,
            scope: &claim.scope,
            compare_with: self.compare_with.get(&claim.id).map_or(&[], Vec::as_slice),
        });
        let name = Cursor {
            pass,
            before: newest,
        };
        let packet = Packet::of_claims(&name.to_string(), &notes.collect::<Vec<_>>());
        let issued = Issued {
            id: packet.id.clone(),
            pass,
            items: self.claims.into_keys().collect(),
            covers: self.compare_with.into_keys().collect(),
        };
        Some((packet, issued))
    }
}

/// One page of one pass.
struct Packed {
    packets: Vec<(Packet, Issued)>,
    /// These claims are out of service or have no neighbour, so they need no reading.
    passed_over: Vec<ClaimId>,
    next: Option<Cursor>,
}

fn pack(tx: &Tx, checker: &Checker, unread: &Unread, from: Cursor, limit: usize) -> Result<Packed> {
    let pass = from.pass;
    let ids = unread.after(tx, from, CLAIMS_PER_PAGE)?;
    let mut packed = Packed {
        packets: Vec::new(),
        passed_over: Vec::new(),
        next: (pass == Pass::Confirmed).then_some(Cursor::start_of(Pass::Mixed)),
    };
    let mut draft = Draft::default();
    for (done, &id) in (1..).zip(&ids) {
        let claim = tx.claim(id)?;
        let neighbours = if claim.status.is_in_service() {
            neighbours::find(tx, checker, pass, &claim)?
        } else {
            Vec::new()
        };
        if neighbours.is_empty() {
            packed.passed_over.push(id);
        } else {
            draft.add(claim, neighbours);
        }
        if draft.is_full() {
            let full = std::mem::take(&mut draft);
            packed.packets.extend(full.finish(pass));
        }
        if packed.packets.len() == limit || done == CLAIMS_PER_PAGE {
            packed.next = Some(Cursor { pass, before: id.0 });
            break;
        }
    }
    packed.packets.extend(draft.finish(pass));
    Ok(packed)
}

impl Session<'_> {
    /// Hands out packets of the claims that are still to be read. A person is also given those that
    /// only an agent's reader has read.
    pub fn packets(&self, query: &PacketQuery) -> Result<PacketPage> {
        self.require_writer()?;
        let ledger = if query.again {
            ReadingLedger::default()
        } else {
            ReadingLedger::read(&self.begin(Access::Read)?)?
        };
        let unread = Unread {
            ledger,
            is_trusted: self.actor.by().is_person(),
            floor: 0,
        };
        self.packets_of(&unread, query)
    }

    pub(super) fn packets_of(&self, unread: &Unread, query: &PacketQuery) -> Result<PacketPage> {
        let limit = query.limit.unwrap_or(MOST_PACKETS).max(1);
        limits::check_count("packets", limit, MOST_PACKETS)?;
        let mut next = parse_cursor(query.cursor.as_deref())?;
        next = next.or(Some(Cursor::start_of(Pass::Confirmed)));
        if !unread.exist(&self.begin(Access::Read)?)? {
            return Ok(PacketPage::default());
        }
        self.embed_missing(self.write_access())?;
        let checker = Checker::new(self.engine, None);
        let mut packets = Vec::new();
        while let Some(from) = next {
            let packed = pack(&self.begin(Access::Read)?, &checker, unread, from, limit)?;
            next = packed.next;
            self.record_issue(from.pass, unread.is_trusted, &packed)?;
            packets.extend(packed.packets.into_iter().map(|(packet, _)| packet));
            // A pass with nothing to read is not worth an empty page.
            if !packets.is_empty() || next.is_some_and(|next| next.pass == from.pass) {
                break;
            }
        }
        Ok(PacketPage {
            packets,
            next_cursor: next.map(|cursor| cursor.to_string()),
        })
    }

    fn record_issue(&self, pass: Pass, is_trusted: bool, packed: &Packed) -> Result<()> {
        let tx = self.begin(self.write_access())?;
        if !tx.project_exists()? {
            return Ok(());
        }
        for (_, issued) in &packed.packets {
            issued.save(&tx)?;
        }
        let mut ledger = ReadingLedger::read(&tx)?;
        ledger.mark_read(pass, is_trusted, &packed.passed_over);
        ledger.save(&tx)?;
        tx.commit()
    }
}
