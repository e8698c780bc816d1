//! The writer's side of the queue: taking batches, and noting what became of them.

use super::batch::Batch;
use super::change::Change;
use super::schedule::{Lane, Write};
use super::write_queue::WriteQueue;
use crate::room::Lease;
use brickpong_protocol::RoomCode;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A batch ends with the write that takes it past this.
const BATCH_BYTES: usize = 4 << 20;

impl WriteQueue {
    /// The oldest writes of a lane. Also returns whether more of them were left for lack of room.
    pub(crate) fn take_batch(&mut self, lane: Lane) -> (Batch, bool) {
        // A room's state never gets ahead of its results, since a crash between the two would lose the match.
        // A result that has failed alone is not waited for.
        let mut results_due = BTreeMap::<RoomCode, usize>::new();
        let is_due = |id: &String| !self.schedule.has_failed_alone(&Write::Match(id.clone()));
        for (_, queued) in self.matches.iter().filter(|(id, _)| is_due(id)) {
            *results_due.entry(queued.lease.code).or_default() += 1;
        }
        let deferred: BTreeSet<RoomCode> = (self.rooms.iter_mut())
            .filter_map(|(&code, room)| {
                (lane == Lane::New && std::mem::take(&mut room.defers_result)).then_some(code)
            })
            .collect();
        let (mut batch, mut bytes) = (Batch::default(), 0);
        for write in self.schedule.waiting(lane) {
            if batch.len() >= self.schedule.batch_size(lane) || bytes >= BATCH_BYTES {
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

    pub(crate) fn written(&mut self, batch: &Batch, lane: Lane) {
        self.schedule.note_success(lane);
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
