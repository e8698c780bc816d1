//! The rooms that this node owns, and what it has yet to write.

use super::schedule::{Attempt, Schedule, Write};
use super::writes::{Batch, Change, Piece, QueuedMatch};
use crate::room::{Checkpoint, Lease};
use crate::stored::ListingV1;
use brickpong_protocol::RoomCode;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// A batch ends with the write that takes it past this.
const BATCH_BYTES: usize = 4 << 20;

/// Bounds the finished matches that wait out a database's absence: some thousands of usual ones.
const MOST_QUEUED_BYTES: usize = 64 << 20;

/// Game tasks add writes. The writer calls [`take_batch`](Self::take_batch), and then [`written`](Self::written),
/// [`failed`](Self::failed) or [`put_back`](Self::put_back) before it takes another.
#[derive(Default)]
pub(crate) struct WriteQueue {
    rooms: BTreeMap<RoomCode, OwnedRoom>,
    /// By id. A match stays here until its transaction commits, so that it can always be read.
    matches: HashMap<String, Arc<QueuedMatch>>,
    match_bytes: usize,
    /// Rooms that have stopped here, and go to other nodes once their writes are made.
    leaving: Vec<Lease>,
    schedule: Schedule,
    dropped: u64,
}

impl WriteQueue {
    /// Takes on a room that the database already has.
    pub(crate) fn own(&mut self, lease: Lease, journal_len: u32) {
        self.rooms.insert(lease.code, OwnedRoom { epoch: lease.epoch, journal_len, ..OwnedRoom::default() });
    }

    /// Takes on a room that the next batch will create.
    pub(crate) fn own_new(&mut self, lease: Lease, setup: Vec<u8>) {
        self.own(lease, 0);
        self.add_change(lease, Change { opens: true, setup: Some(setup), ..Change::default() });
    }

    pub(crate) fn replace_setup(&mut self, lease: Lease, setup: Vec<u8>) {
        if let Some(room) = self.open_room(lease) {
            room.next_setup = Some(setup);
        }
    }

    /// Returns whether the room's listing changed, and whether the checkpoint follows a result.
    pub(crate) fn checkpoint(&mut self, lease: Lease, checkpoint: Checkpoint) -> (bool, bool) {
        let Some(room) = self.open_room(lease) else { return (false, false) };
        let (follows_result, change) = (room.take_new_result(), room.change_for(checkpoint));
        let relisted = change.listing.is_some();
        self.add_change(lease, change);
        (relisted, follows_result)
    }

    /// Returns whether the closing follows a result.
    pub(crate) fn close(&mut self, lease: Lease) -> bool {
        let Some(room) = self.open_room(lease) else { return false };
        let follows_result = room.take_new_result();
        if room.unsaved.as_ref().is_some_and(|change| change.opens) {
            self.remove_room(lease.code);
        } else {
            self.add_change(lease, Change { closes: true, ..Change::default() });
        }
        follows_result
    }

    pub(crate) fn hand_on(&mut self, lease: Lease) {
        self.leaving.push(lease);
    }

    /// Forgets the rooms that are handed on and have nothing left to write. The next renewal of the lease finds that
    /// nobody runs them, and frees them. Returns whether there were any.
    pub(crate) fn let_go(&mut self) -> bool {
        let (leaving, rooms) = (std::mem::take(&mut self.leaving), self.rooms.len());
        let has_result: HashSet<_> = self.matches.values().map(|queued| queued.lease).collect();
        for lease in leaving {
            let Some(room) = self.room(lease) else { continue };
            if room.unsaved.is_some() || room.in_flight.is_some() || has_result.contains(&lease) {
                self.leaving.push(lease);
            } else {
                self.remove_room(lease.code);
            }
        }
        self.rooms.len() < rooms
    }

    /// Queues a match, or says why it is dropped.
    pub(crate) fn finish(&mut self, queued: QueuedMatch) -> Result<(), &'static str> {
        if self.matches.contains_key(&queued.record.id) {
            return Ok(());
        }
        let cause = if self.match_bytes + queued.bytes() > MOST_QUEUED_BYTES {
            "the queue of writes is full"
        } else if let Some(room) = self.open_room(queued.lease) {
            (room.has_new_result, room.defers_result) = (true, true);
            self.match_bytes += queued.bytes();
            self.schedule.add(Write::Match(queued.record.id.clone()));
            self.schedule.move_to_back(&Write::Room(queued.lease.code));
            self.matches.insert(queued.record.id.clone(), Arc::new(queued));
            return Ok(());
        } else {
            "its room is no longer this node's"
        };
        self.dropped += 1;
        Err(cause)
    }

    fn open_room(&mut self, lease: Lease) -> Option<&mut OwnedRoom> {
        self.room(lease).filter(|room| !room.closed)
    }

    fn room(&mut self, lease: Lease) -> Option<&mut OwnedRoom> {
        self.rooms.get_mut(&lease.code).filter(|room| room.epoch == lease.epoch)
    }

    fn add_change(&mut self, lease: Lease, change: Change) {
        let Some(room) = self.open_room(lease) else { return };
        room.closed = change.closes;
        room.unsaved = [room.unsaved.take(), Some(change)].into_iter().flatten().reduce(Change::then);
        self.schedule.add(Write::Room(lease.code));
    }

    fn remove_room(&mut self, code: RoomCode) {
        self.rooms.remove(&code);
        self.schedule.remove(&Write::Room(code));
    }

    fn remove_match(&mut self, id: &str) {
        self.match_bytes -= self.matches.remove(id).map_or(0, |queued| queued.bytes());
        self.schedule.remove(&Write::Match(id.to_owned()));
    }

    /// Returns whether any queued match named this player.
    pub(crate) fn anonymize(&mut self, player: &str) -> bool {
        let theirs =
            self.matches.values_mut().filter(|queued| queued.record.players().any(|id| id == player));
        theirs.map(|queued| Arc::make_mut(queued).record.anonymize(player)).count() > 0
    }

    /// True of a closed room too, until its closing is written.
    pub(crate) fn knows(&self, code: RoomCode) -> bool {
        self.rooms.contains_key(&code)
    }

    /// Whether any of the room's writes waits, or a result has yet to get its checkpoint. `None` if it is not open here.
    pub(crate) fn has_writes(&mut self, lease: Lease) -> Option<bool> {
        let room = self.open_room(lease)?;
        let has_change = room.has_new_result || room.unsaved.is_some() || room.in_flight.is_some();
        Some(has_change || self.matches.values().any(|queued| queued.lease == lease))
    }

    pub(crate) fn is_open(&self, code: RoomCode) -> bool {
        self.rooms.get(&code).is_some_and(|room| !room.closed)
    }

    pub(crate) fn leases(&self) -> Vec<Lease> {
        self.rooms.iter().map(|(&code, room)| Lease { code, epoch: room.epoch }).collect()
    }

    pub(crate) fn queued_match(&self, id: &str) -> Option<Arc<QueuedMatch>> {
        self.matches.get(id).cloned()
    }

    /// The id of the newest match that no batch has failed to write. New matches are written in order.
    pub(crate) fn newest_untried_match(&self) -> Option<String> {
        self.schedule.waiting(Attempt::First).into_iter().rev().find_map(|write| match write {
            Write::Match(id) => Some(id.clone()),
            Write::Room(_) => None,
        })
    }

    pub(crate) fn is_untried(&self, id: &str) -> bool {
        self.schedule.attempt(&Write::Match(id.to_owned())) == Some(Attempt::First)
    }

    pub(crate) fn has_any(&self, attempt: Attempt) -> bool {
        self.schedule.has_any(attempt)
    }

    pub(crate) fn len(&self) -> usize {
        self.schedule.len()
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.dropped
    }
}

/// The writer's side: taking batches, and noting what became of them.
impl WriteQueue {
    /// The oldest writes of a group. Also returns whether more of them were left for lack of room.
    pub(crate) fn take_batch(&mut self, attempt: Attempt) -> (Batch, bool) {
        // A room's state never gets ahead of its results, since a crash between the two would lose the match.
        // A result that has failed alone is not waited for, unless it is a contest's: a booking whose room has gone
        // without a result counts as lost.
        let mut results_due = BTreeMap::<RoomCode, usize>::new();
        let is_due = |id: &String| {
            self.matches[id].record.contest().is_some()
                || !self.schedule.has_failed_alone(&Write::Match(id.clone()))
        };
        for (_, queued) in self.matches.iter().filter(|(id, _)| is_due(id)) {
            *results_due.entry(queued.lease.code).or_default() += 1;
        }
        let deferred: BTreeSet<RoomCode> = (self.rooms.iter_mut())
            .filter_map(|(&code, room)| {
                (attempt == Attempt::First && std::mem::take(&mut room.defers_result)).then_some(code)
            })
            .collect();
        let (mut batch, mut bytes) = (Batch::default(), 0);
        for write in self.schedule.waiting(attempt) {
            if batch.len() >= self.schedule.batch_size(attempt) || bytes >= BATCH_BYTES {
                return (batch, true);
            }
            match write {
                Write::Match(id) if deferred.contains(&self.matches[id].lease.code) => {}
                Write::Match(id) => {
                    let queued = &self.matches[id];
                    results_due.entry(queued.lease.code).and_modify(|due| *due -= usize::from(is_due(id)));
                    bytes += queued.bytes();
                    batch.matches.push(queued.clone());
                }
                Write::Room(code) if results_due.get(code).is_some_and(|&due| due > 0) => {}
                Write::Room(code) => {
                    let room = self.rooms.get_mut(code).expect("a scheduled room is owned");
                    let change = room.in_flight.insert(Arc::new(room.unsaved.take().unwrap_or_default()));
                    bytes += change.bytes();
                    batch.rooms.push((Lease { code: *code, epoch: room.epoch }, change.clone()));
                }
            }
        }
        (batch, false)
    }

    pub(crate) fn written(&mut self, batch: &Batch, attempt: Attempt) {
        self.schedule.note_success(attempt);
        batch.matches.iter().for_each(|queued| self.remove_match(&queued.record.id));
        for (lease, change) in &batch.rooms {
            let Some(room) = self.room(*lease) else { continue };
            room.in_flight = None;
            let changed_since = room.unsaved.is_some();
            self.schedule.remove(&Write::Room(lease.code));
            if change.closes {
                self.remove_room(lease.code);
            } else if changed_since {
                self.schedule.add(Write::Room(lease.code));
            }
        }
    }

    /// For a batch that the database refused, or did not finish in time.
    pub(crate) fn failed(&mut self, batch: Batch) {
        let matches = batch.matches.iter().map(|queued| Write::Match(queued.record.id.clone()));
        let rooms = batch.rooms.iter().map(|(lease, _)| Write::Room(lease.code));
        self.schedule.note_failure(matches.chain(rooms).collect());
        self.put_back(batch);
    }

    /// For a batch that was never tried. Its writes keep their places.
    pub(crate) fn put_back(&mut self, batch: Batch) {
        for (lease, change) in batch.rooms {
            drop(change);
            let Some(room) = self.room(lease) else { continue };
            let earlier = room.in_flight.take().map(Arc::unwrap_or_clone);
            room.unsaved = [earlier, room.unsaved.take()].into_iter().flatten().reduce(Change::then);
        }
    }

    /// Lets go of a room that has passed to another node, and of all that it has queued. Returns whether it was
    /// still running.
    pub(crate) fn lose(&mut self, lost: Lease) -> bool {
        let Some(was_closed) = self.room(lost).map(|room| room.closed) else { return false };
        self.remove_room(lost.code);
        let results = self.matches.iter().filter(|(_, queued)| queued.lease == lost);
        for id in results.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.remove_match(&id);
            self.dropped += 1;
        }
        !was_closed
    }

    /// Takes out of a batch the writes of rooms that were lost after it was taken.
    pub(crate) fn fence(&mut self, batch: &mut Batch) {
        batch.rooms.retain(|(lease, _)| self.room(*lease).is_some());
        batch.matches.retain(|queued| self.matches.contains_key(&queued.record.id));
    }

    /// Every waiting write, those in flight too, for another node to make. The queue keeps them.
    pub(crate) fn snapshot(&self) -> Batch {
        let rooms = self.rooms.iter().filter_map(|(&code, room)| {
            let changes = [room.in_flight.as_deref(), room.unsaved.as_ref()].into_iter().flatten();
            Some((Lease { code, epoch: room.epoch }, Arc::new(changes.cloned().reduce(Change::then)?)))
        });
        Batch { rooms: rooms.collect(), matches: self.matches.values().cloned().collect() }
    }

    /// For the matches of a snapshot that another node has written.
    pub(crate) fn written_elsewhere(&mut self, snapshot: &Batch) {
        snapshot.matches.iter().for_each(|queued| self.remove_match(&queued.record.id));
    }
}

/// What the queue knows of one room.
#[derive(Default)]
struct OwnedRoom {
    epoch: u64,
    journal_len: u32,
    /// The listing that was last queued. `None` until that is known.
    listing: Option<Option<ListingV1>>,
    /// A new setup, which is written with the next checkpoint.
    next_setup: Option<Vec<u8>>,
    /// A match has finished since the last checkpoint.
    has_new_result: bool,
    /// The new result is to be held back for one batch, so that it is written together with the checkpoint that follows
    /// it.
    defers_result: bool,
    closed: bool,
    in_flight: Option<Arc<Change>>,
    unsaved: Option<Change>,
}

impl OwnedRoom {
    /// What this checkpoint changes, given all those before it.
    fn change_for(&mut self, checkpoint: Checkpoint) -> Change {
        let start = checkpoint.journal_offset.min(self.journal_len);
        let piece = Piece { start, cuts: start < self.journal_len, bytes: checkpoint.journal };
        self.journal_len = start.saturating_add(piece.bytes.len() as u32);
        let listing = checkpoint.listing.as_ref().map(ListingV1::of);
        let relisted = self.listing.replace(listing.clone()).as_ref() != Some(&listing);
        Change {
            setup: self.next_setup.take(),
            state: Some(checkpoint.state),
            journal: Some(piece).filter(|piece| !piece.changes_nothing()),
            listing: relisted.then_some(listing),
            ..Change::default()
        }
    }

    fn take_new_result(&mut self) -> bool {
        self.defers_result = false;
        std::mem::take(&mut self.has_new_result)
    }
}
