//! The rooms that this node holds, and what it has yet to write. No IO.

use crate::journal::Piece;
use crate::{Checkpoint, FinishedMatch, Lease};
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::RoomListing;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// Bounds the finished matches that wait out a database's absence: about a thousand usual ones.
const MOST_QUEUED_BYTES: usize = 64 << 20;
/// Stands for a queued match's record, so that matches with tiny replays are bounded too.
const RECORD_BYTES: usize = 1024;
/// Keeps the transactions that clear a backlog short enough to serve as heartbeats.
const MATCHES_PER_BATCH: usize = 64;

#[derive(Default)]
pub(crate) struct Ledger {
    rooms: BTreeMap<RoomCode, Held>,
    /// A match stays here until its transaction commits, so that it can always be read.
    matches: VecDeque<(Lease, Arc<FinishedMatch>)>,
    rooms_in_flight: usize,
    dropped: u64,
}

struct Held {
    epoch: u64,
    journal_len: u32,
    /// As last queued. `None` until that is known.
    listing: Option<Option<RoomListing>>,
    closed: bool,
    unsaved: Option<Change>,
}

/// What has happened to one room since it was last written.
#[derive(Default)]
pub(crate) struct Change {
    /// The room is not in the database yet.
    pub(crate) setup: Option<Vec<u8>>,
    pub(crate) state: Option<Vec<u8>>,
    pub(crate) journal: Option<Piece>,
    pub(crate) listing: Option<Option<RoomListing>>,
    pub(crate) closes: bool,
}

/// The writes of one transaction.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) rooms: Vec<(Lease, Change)>,
    pub(crate) matches: Vec<(Lease, Arc<FinishedMatch>)>,
    /// More is queued than this batch holds.
    pub(crate) partial: bool,
}

impl Change {
    fn then(self, later: Change) -> Change {
        if later.closes {
            return later;
        }
        Change {
            setup: self.setup,
            state: later.state.or(self.state),
            journal: match (self.journal, later.journal) {
                (Some(earlier), Some(later)) => Some(earlier.then(later)),
                (earlier, later) => later.or(earlier),
            },
            listing: later.listing.or(self.listing),
            closes: false,
        }
    }
}

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        self.rooms.is_empty() && self.matches.is_empty()
    }

    pub(crate) fn leave_out(&mut self, lost: Lease) {
        self.rooms.retain(|(lease, _)| *lease != lost);
        self.matches.retain(|(lease, _)| *lease != lost);
    }
}

impl Ledger {
    /// Takes on a room that the database already has.
    pub(crate) fn hold(&mut self, lease: Lease, journal_len: u32) {
        let held = Held { epoch: lease.epoch, journal_len, listing: None, closed: false, unsaved: None };
        self.rooms.insert(lease.code, held);
    }

    /// Takes on a room that the next batch will create.
    pub(crate) fn hold_new(&mut self, lease: Lease, setup: Vec<u8>) {
        self.hold(lease, 0);
        self.note(lease, Change { setup: Some(setup), ..Change::default() });
    }

    /// True of a closed room too, until its closing is written.
    pub(crate) fn knows(&self, code: RoomCode) -> bool {
        self.rooms.contains_key(&code)
    }

    pub(crate) fn is_open(&self, code: RoomCode) -> bool {
        self.rooms.get(&code).is_some_and(|held| !held.closed)
    }

    pub(crate) fn leases(&self) -> impl Iterator<Item = Lease> {
        self.rooms.iter().map(|(&code, held)| Lease { code, epoch: held.epoch })
    }

    fn open_room(&mut self, lease: Lease) -> Option<&mut Held> {
        self.rooms.get_mut(&lease.code).filter(|held| held.epoch == lease.epoch && !held.closed)
    }

    fn note(&mut self, lease: Lease, change: Change) {
        if let Some(held) = self.open_room(lease) {
            held.closed = change.closes;
            let earlier = held.unsaved.take();
            self.merge(lease.code, earlier, Some(change));
        }
    }

    fn merge(&mut self, code: RoomCode, earlier: Option<Change>, later: Option<Change>) {
        let merged = match (earlier, later) {
            // Opened and closed without reaching the database, which need never hear of it.
            (Some(earlier), Some(later)) if earlier.setup.is_some() && later.closes => {
                self.rooms.remove(&code);
                return;
            }
            (Some(earlier), Some(later)) => Some(earlier.then(later)),
            (earlier, later) => earlier.or(later),
        };
        if let Some(held) = self.rooms.get_mut(&code) {
            held.unsaved = merged;
        }
    }

    /// Returns whether the room's listing changed.
    pub(crate) fn checkpoint(&mut self, lease: Lease, checkpoint: Checkpoint) -> bool {
        let Some(held) = self.open_room(lease) else { return false };
        let start = checkpoint.journal_offset.min(held.journal_len);
        let piece = Piece { start, cuts: start < held.journal_len, bytes: checkpoint.journal };
        held.journal_len = start.saturating_add(piece.bytes.len() as u32);
        let relisted = held.listing.as_ref() != Some(&checkpoint.listing);
        if relisted {
            held.listing = Some(checkpoint.listing.clone());
        }
        let change = Change {
            state: Some(checkpoint.state),
            journal: Some(piece).filter(|piece| !piece.changes_nothing()),
            listing: relisted.then_some(checkpoint.listing),
            ..Change::default()
        };
        self.note(lease, change);
        relisted
    }

    pub(crate) fn close(&mut self, lease: Lease) {
        self.note(lease, Change { closes: true, ..Change::default() });
    }

    /// Queues a match, or says why it is dropped.
    pub(crate) fn finish(&mut self, lease: Lease, finished: FinishedMatch) -> Result<(), &'static str> {
        if self.queued_match(&finished.record.result.id).is_some() {
            return Ok(());
        }
        let replays = self.matches.iter().map(|(_, queued)| &queued.replay).chain([&finished.replay]);
        let cause = if replays.map(|replay| replay.len() + RECORD_BYTES).sum::<usize>() > MOST_QUEUED_BYTES {
            "the queue of writes is full"
        } else if self.open_room(lease).is_none() {
            "its room is no longer this node's"
        } else {
            self.matches.push_back((lease, Arc::new(finished)));
            return Ok(());
        };
        self.dropped += 1;
        Err(cause)
    }

    pub(crate) fn queued_match(&self, id: &str) -> Option<Arc<FinishedMatch>> {
        self.matches
            .iter()
            .find(|(_, queued)| queued.record.result.id == id)
            .map(|(_, queued)| queued.clone())
    }

    /// Matches are written in the order in which they were queued.
    pub(crate) fn newest_queued_id(&self) -> Option<String> {
        self.matches.back().map(|(_, queued)| queued.record.result.id.clone())
    }

    /// Forgets a room and all that it has queued. Returns whether it was still running.
    pub(crate) fn lose(&mut self, lost: Lease) -> bool {
        let before = self.matches.len();
        self.matches.retain(|(lease, _)| *lease != lost);
        self.dropped += (before - self.matches.len()) as u64;
        self.rooms.remove(&lost.code).is_some_and(|held| !held.closed)
    }

    /// Hand the batch back through [`Ledger::written`] or [`Ledger::put_back`] before taking another.
    pub(crate) fn take_batch(&mut self) -> Batch {
        // A room's state never gets ahead of its results: a crash between the two would lose the match.
        let held_back: BTreeSet<_> =
            self.matches.iter().skip(MATCHES_PER_BATCH).map(|(lease, _)| lease.code).collect();
        let rooms: Vec<_> = (self.rooms.iter_mut())
            .filter(|(code, _)| !held_back.contains(code))
            .filter_map(|(&code, held)| Some((Lease { code, epoch: held.epoch }, held.unsaved.take()?)))
            .collect();
        self.rooms_in_flight = rooms.len();
        let matches = self.matches.iter().take(MATCHES_PER_BATCH).cloned().collect();
        Batch { rooms, matches, partial: !held_back.is_empty() }
    }

    pub(crate) fn written(&mut self, batch: &Batch) {
        self.rooms_in_flight = 0;
        self.matches.drain(..batch.matches.len());
        for (lease, _) in batch.rooms.iter().filter(|(_, change)| change.closes) {
            self.rooms.remove(&lease.code);
        }
    }

    pub(crate) fn put_back(&mut self, batch: Batch) {
        self.rooms_in_flight = 0;
        for (lease, change) in batch.rooms {
            let later = self.rooms.get_mut(&lease.code).and_then(|held| held.unsaved.take());
            self.merge(lease.code, Some(change), later);
        }
    }

    pub(crate) fn queued(&self) -> u64 {
        let rooms = self.rooms.values().filter(|held| held.unsaved.is_some()).count();
        (rooms.max(self.rooms_in_flight) + self.matches.len()) as u64
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.dropped
    }
}
