//! A room's checkpoints.

use crate::room::Room;
use brickpong_protocol::Tick;
use brickpong_store::Checkpoint;
use std::time::{Duration, Instant};

/// The store writes about once a second, so a crash loses less than 3 s of play.
const INTERVAL: Duration = Duration::from_millis(1500);

/// Knows when the next checkpoint is due, and how much of the journal the store has already.
pub(super) struct Checkpointer {
    due: Instant,
    /// The origin of the journal that the store has, and how many of its bytes.
    stored: Option<(Tick, usize)>,
}

impl Checkpointer {
    pub(super) fn new(now: Instant) -> Checkpointer {
        Checkpointer { due: now, stored: None }
    }

    pub(super) fn is_due(&self, now: Instant) -> bool {
        now >= self.due
    }

    pub(super) fn checkpoint(&mut self, room: &Room, now: Instant) -> Checkpoint {
        self.due = now + INTERVAL;
        let journal = room.current_match().map(|play| (play.journal().origin(), play.journal().bytes()));
        let stored =
            std::mem::replace(&mut self.stored, journal.map(|(origin, bytes)| (origin, bytes.len())));
        let (origin, bytes) = journal.unwrap_or_default();
        let offset = stored
            .filter(|&(same, length)| same == origin && length <= bytes.len())
            .map_or(0, |(_, length)| length);
        Checkpoint {
            state: room.save(now - room.lag()),
            journal_offset: offset as u32,
            journal: bytes[offset..].to_vec(),
            listing: room.is_listed().then(|| room.listing()),
        }
    }
}
