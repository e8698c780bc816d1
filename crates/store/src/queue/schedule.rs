//! The order of the waiting writes, and how many go together.
//!
//! A write whose batch failed moves to a group of its own, and so never fails a new one. That group's batches halve
//! with each failure and double with each success, so a write that can never succeed ends up alone.

use brickpong_protocol::RoomCode;
use std::collections::HashMap;

/// Keeps the transactions that clear a backlog short enough to serve as heartbeats.
const MOST_WRITES: usize = 2048;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Write {
    Room(RoomCode),
    /// A finished match, by its id.
    Match(String),
}

/// The two groups in which writes wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    First,
    Retry,
}

struct Place {
    attempt: Attempt,
    order: u64,
    failed_alone: bool,
}

pub(super) struct Schedule {
    places: HashMap<Write, Place>,
    next_order: u64,
    retry_size: usize,
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule { places: HashMap::new(), next_order: 0, retry_size: MOST_WRITES }
    }
}

impl Schedule {
    /// A write that already waits keeps its place.
    pub(super) fn add(&mut self, write: Write) {
        self.next_order += 1;
        self.places.entry(write).or_insert(Place {
            attempt: Attempt::First,
            order: self.next_order,
            failed_alone: false,
        });
    }

    pub(super) fn move_to_back(&mut self, write: &Write) {
        self.next_order += 1;
        if let Some(place) = self.places.get_mut(write) {
            place.order = self.next_order;
        }
    }

    pub(super) fn remove(&mut self, write: &Write) {
        self.places.remove(write);
    }

    /// Oldest first.
    pub(super) fn waiting(&self, attempt: Attempt) -> Vec<&Write> {
        let mut waiting: Vec<_> = self.places.iter().filter(|(_, place)| place.attempt == attempt).collect();
        waiting.sort_by_key(|(_, place)| place.order);
        waiting.into_iter().map(|(write, _)| write).collect()
    }

    pub(super) fn has_any(&self, attempt: Attempt) -> bool {
        self.places.values().any(|place| place.attempt == attempt)
    }

    pub(super) fn attempt(&self, write: &Write) -> Option<Attempt> {
        self.places.get(write).map(|place| place.attempt)
    }

    pub(super) fn has_failed_alone(&self, write: &Write) -> bool {
        self.places.get(write).is_some_and(|place| place.failed_alone)
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn batch_size(&self, attempt: Attempt) -> usize {
        match attempt {
            Attempt::First => MOST_WRITES,
            Attempt::Retry => self.retry_size,
        }
    }

    pub(super) fn note_success(&mut self, attempt: Attempt) {
        if attempt == Attempt::Retry {
            self.retry_size = (2 * self.retry_size).min(MOST_WRITES);
        }
    }

    /// Moves the writes of a failed batch to the back of the retry group.
    pub(super) fn note_failure(&mut self, mut writes: Vec<Write>) {
        self.retry_size = (writes.len() / 2).max(1);
        writes.sort_by_key(|write| self.places.get(write).map(|place| place.order));
        for write in &writes {
            self.move_to_back(write);
            if let Some(place) = self.places.get_mut(write) {
                place.attempt = Attempt::Retry;
                place.failed_alone |= writes.len() == 1;
            }
        }
    }
}
