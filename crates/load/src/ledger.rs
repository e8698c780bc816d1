//! What all clients together have been told: who sits where, how matches ended, and what did not hold.

use crate::Moment;
use brickpong_protocol::{GameOver, RoomCode, Seat};
use serde::Serialize;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// A broken server may repeat one fault for ever, so only the first few of each kind are kept in words.
const EXAMPLES_PER_CHECK: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Check {
    /// Every message can be read.
    Readable,
    /// Ticks do not fall between two `welcome`s.
    TickOrder,
    /// What is rebuilt from updates equals each keyframe.
    Positions,
    /// Points add up to each total, and to the result.
    Scores,
    /// A seat has one player, who keeps it.
    Seats,
    /// A match has one result, the same for everyone.
    Results,
}

impl Check {
    pub(crate) fn name(self) -> &'static str {
        ["readable", "tick_order", "positions", "scores", "seats", "results"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Violation {
    pub(crate) check: Check,
    pub(crate) at_s: f64,
    pub(crate) room: Option<RoomCode>,
    pub(crate) detail: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Violations {
    pub(crate) count: u64,
    pub(crate) by_check: BTreeMap<Check, u64>,
    pub(crate) examples: Vec<Violation>,
}

/// A room, and how many matches it had finished before this one.
pub(crate) type MatchKey = (RoomCode, u32);

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// The connected client that was given each seat.
    seats: BTreeMap<(RoomCode, Seat), usize>,
    results: BTreeMap<String, GameOver>,
    ids: BTreeMap<MatchKey, String>,
    lost: BTreeSet<MatchKey>,
    pub(crate) violations: Violations,
}

impl Ledger {
    pub(crate) fn violate(&mut self, check: Check, at: Moment, room: Option<RoomCode>, detail: String) {
        let violations = &mut self.violations;
        let so_far = violations.by_check.entry(check).or_default();
        if *so_far < EXAMPLES_PER_CHECK {
            violations.examples.push(Violation { check, at_s: at.as_millis() as f64 / 1e3, room, detail });
        }
        *so_far += 1;
        violations.count += 1;
    }

    pub(crate) fn sit(&mut self, client: usize, room: RoomCode, seat: Seat, at: Moment) {
        if let Some(other) = self.seats.insert((room, seat), client).filter(|other| *other != client) {
            let detail =
                format!("the room is overfilled: clients {other} and {client} both have seat {seat}");
            self.violate(Check::Seats, at, Some(room), detail);
        }
    }

    pub(crate) fn rise(&mut self, client: usize, room: RoomCode, seat: Seat) {
        if self.seats.get(&(room, seat)) == Some(&client) {
            self.seats.remove(&(room, seat));
        }
    }

    /// `number` is known to a client that saw the match being played.
    pub(crate) fn finish(&mut self, room: RoomCode, number: Option<u32>, result: &GameOver, at: Moment) {
        let id = &result.id;
        match self.results.entry(id.clone()) {
            Entry::Vacant(place) => _ = place.insert(result.clone()),
            Entry::Occupied(first) if first.get() == result => {}
            Entry::Occupied(first) => {
                let detail = format!("match {id} ended as {:?} and as {result:?}", first.get());
                self.violate(Check::Results, at, Some(room), detail);
            }
        }
        let Some(number) = number else { return };
        let first = self.ids.entry((room, number)).or_insert_with(|| id.clone());
        if first != id {
            let detail = format!("one match has two results, {first} and {id}");
            self.violate(Check::Results, at, Some(room), detail);
        }
    }

    pub(crate) fn lose(&mut self, key: MatchKey) {
        if !self.ids.contains_key(&key) {
            self.lost.insert(key);
        }
    }

    pub(crate) fn matches(&self) -> Matches {
        Matches {
            finished: self.results.len(),
            ids: self.results.keys().cloned().collect(),
            lost: self.lost.len(),
            lost_in: self.lost.iter().map(|(room, _)| *room).collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Matches {
    pub(crate) finished: usize,
    pub(crate) ids: Vec<String>,
    /// Matches that were being played, and then were gone with no result.
    pub(crate) lost: usize,
    pub(crate) lost_in: Vec<RoomCode>,
}
