//! The rooms that this node owns, and what it has yet to write.

use super::change::Change;
use super::owned_room::OwnedRoom;
use super::queued_match::QueuedMatch;
use super::schedule::{Lane, Schedule, Write};
use crate::room::{Checkpoint, Lease};
use brickpong_protocol::RoomCode;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// Bounds the finished matches that wait out a database's absence: some thousands of usual ones.
const MOST_QUEUED_BYTES: usize = 64 << 20;

/// Game tasks add writes. The writer calls [`take_batch`](Self::take_batch), and then [`written`](Self::written),
/// [`failed`](Self::failed) or [`put_back`](Self::put_back) before it takes another.
#[derive(Default)]
pub(crate) struct WriteQueue {
    pub(super) rooms: BTreeMap<RoomCode, OwnedRoom>,
    /// By id. A match stays here until its transaction commits, so that it can always be read.
    pub(super) matches: HashMap<String, Arc<QueuedMatch>>,
    match_bytes: usize,
    /// Rooms that have stopped here, and go to other nodes once their writes are made.
    leaving: Vec<Lease>,
    pub(super) schedule: Schedule,
    pub(super) dropped: u64,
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

    pub(super) fn room(&mut self, lease: Lease) -> Option<&mut OwnedRoom> {
        self.rooms.get_mut(&lease.code).filter(|room| room.epoch == lease.epoch)
    }

    fn add_change(&mut self, lease: Lease, change: Change) {
        let Some(room) = self.open_room(lease) else { return };
        room.closed = change.closes;
        room.unsaved = [room.unsaved.take(), Some(change)].into_iter().flatten().reduce(Change::then);
        self.schedule.add(Write::Room(lease.code));
    }

    pub(super) fn remove_room(&mut self, code: RoomCode) {
        self.rooms.remove(&code);
        self.schedule.remove(&Write::Room(code));
    }

    pub(super) fn remove_match(&mut self, id: &str) {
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
        self.schedule.waiting(Lane::New).into_iter().rev().find_map(|write| match write {
            Write::Match(id) => Some(id.clone()),
            Write::Room(_) => None,
        })
    }

    pub(crate) fn is_untried(&self, id: &str) -> bool {
        self.schedule.lane(&Write::Match(id.to_owned())) == Some(Lane::New)
    }

    pub(crate) fn has_any(&self, lane: Lane) -> bool {
        self.schedule.has_any(lane)
    }

    pub(crate) fn len(&self) -> usize {
        self.schedule.len()
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.dropped
    }
}
