//! What a server stores: a world, and a ledger of the requests that it has applied.

use std::collections::BTreeMap;

use daiku::{Excerpt, Refusal, Result, Scenery, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::wire::{self, MOST_UNANSWERED, Receipt};

/// The first byte of an entry and of a ledger. Stores outlast releases, so a change to the `serde` form of either, or of
/// anything in an [`Excerpt`], needs a new version and a reader of the old. The tests keep a sample.
const VERSION: u8 = 1;
/// Past this many sessions, the half that have been quiet for longest are forgotten.
const MOST_SESSIONS: usize = 20_000;

/// A player, and the number that one of their clients chose.
pub(super) type SessionKey = (u64, u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Session {
    /// By rising ticket. The last is always kept.
    pub receipts: Vec<Receipt>,
    /// That of its last entry.
    sequence: u64,
}

impl Session {
    pub fn add(&mut self, stub: &Stub, sequence: u64) {
        self.receipts.retain(|receipt| receipt.ticket >= stub.oldest_unanswered);
        self.receipts.drain(..self.receipts.len().saturating_sub(MOST_UNANSWERED - 1));
        self.receipts.push(stub.receipt);
        self.sequence = sequence;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub sessions: BTreeMap<SessionKey, Session>,
    /// The last entry of any session that has been forgotten.
    pub forgotten: u64,
}

/// The log's copy of a receipt.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stub {
    pub session: SessionKey,
    pub oldest_unanswered: u64,
    pub receipt: Receipt,
}

/// All that one tick changed.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub results: Excerpt,
    pub stubs: Vec<Stub>,
}

pub(super) fn versioned(value: &impl Serialize) -> Vec<u8> {
    [&[VERSION][..], &wire::write(value)].concat()
}

fn unversioned<T: DeserializeOwned>(what: &str, bytes: &[u8]) -> Result<T> {
    match bytes.split_first() {
        Some((&version, _)) if version > VERSION => Err(Refusal::Corrupt(format!("{what} is from a newer release"))),
        Some((&VERSION, body)) if let Ok(value) = wire::read(body) => Ok(value),
        _ => Err(Refusal::Corrupt(format!("{what} is damaged"))),
    }
}

/// A world as it is stored, after some entries of its log. A clone is cheap, so a snapshot can be written on another thread.
///
/// A snapshot is its [`sequence`](Self::sequence), its world's bytes, which are an ordinary save, and its
/// [`ledger`](Self::ledger). The entries up to that sequence are then no longer needed.
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) world: World,
    pub(super) ledger: Ledger,
    pub(super) sequence: u64,
}

impl Record {
    /// A world with an empty log.
    pub fn new(world: World) -> Self {
        Self { world, ledger: Ledger::default(), sequence: 0 }
    }

    /// Reads a snapshot. `supply` is as for [`World::from_bytes_with`].
    pub fn from_snapshot(
        sequence: u64,
        save: &[u8],
        ledger: &[u8],
        supply: impl FnMut(&str) -> Option<Scenery>,
    ) -> Result<Self> {
        Ok(Self { world: World::from_bytes_with(save, supply)?, ledger: unversioned("the ledger", ledger)?, sequence })
    }

    /// Takes on the next entry of the log. One that is out of turn is refused.
    pub fn replay(&mut self, sequence: u64, entry: &[u8]) -> Result<()> {
        if self.sequence.checked_add(1) != Some(sequence) {
            return Err(Refusal::Corrupt(format!("the log goes from entry {} to entry {sequence}", self.sequence)));
        }
        let entry: Entry = unversioned(&format!("entry {sequence} of the log"), entry)?;
        self.world.mirror(&entry.results)?;
        self.note(&entry.stubs);
        Ok(())
    }

    /// Counts an entry whose results the world has.
    pub(super) fn note(&mut self, stubs: &[Stub]) {
        self.sequence += 1;
        let Ledger { sessions, forgotten } = &mut self.ledger;
        for stub in stubs {
            sessions.entry(stub.session).or_default().add(stub, self.sequence);
        }
        if sessions.len() > MOST_SESSIONS {
            let mut sequences: Vec<u64> = sessions.values().map(|session| session.sequence).collect();
            *forgotten = *sequences.select_nth_unstable(MOST_SESSIONS / 2).1;
            sessions.retain(|_, session| session.sequence > *forgotten);
        }
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How many entries it has taken on, ever.
    pub fn sequence(&self) -> u64 {
        self.sequence
    }

    /// The bytes by which it knows what a client that resumes has had applied.
    pub fn ledger(&self) -> Vec<u8> {
        versioned(&self.ledger)
    }
}
