//! The checks that compare what different clients were told.

use crate::elapsed::Elapsed;
use crate::violations::{Check, Violations};
use brickpong_protocol::{GameOver, RoomCode, Seat};
use serde::Serialize;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// A room, and how many matches it had finished before this one.
pub(crate) type MatchKey = (RoomCode, u32);

/// One for a run. It holds each seat to one client and each match to one result, and counts the matches that were lost.
#[derive(Debug, Default)]
pub(crate) struct CrossChecker {
    /// The connected client that was given each seat.
    seats: BTreeMap<(RoomCode, Seat), usize>,
    results: BTreeMap<String, GameOver>,
    ids: BTreeMap<MatchKey, String>,
    lost: BTreeSet<MatchKey>,
    pub(crate) violations: Violations,
}

impl CrossChecker {
    pub(crate) fn seat_taken(&mut self, client: usize, room: RoomCode, seat: Seat, at: Elapsed) {
        if let Some(other) = self.seats.insert((room, seat), client).filter(|other| *other != client) {
            let detail =
                format!("the room is overfilled: clients {other} and {client} both have seat {seat}");
            self.violations.add(Check::Seats, at, Some(room), detail);
        }
    }

    pub(crate) fn seat_left(&mut self, client: usize, room: RoomCode, seat: Seat) {
        if self.seats.get(&(room, seat)) == Some(&client) {
            self.seats.remove(&(room, seat));
        }
    }

    /// `number` is known to a client that saw the match being played.
    pub(crate) fn finish(&mut self, room: RoomCode, number: Option<u32>, result: &GameOver, at: Elapsed) {
        let id = &result.id;
        match self.results.entry(id.clone()) {
            Entry::Vacant(place) => _ = place.insert(result.clone()),
            Entry::Occupied(first) if first.get() == result => {}
            Entry::Occupied(first) => {
                let detail = format!("match {id} ended as {:?} and as {result:?}", first.get());
                self.violations.add(Check::Results, at, Some(room), detail);
            }
        }
        let Some(number) = number else { return };
        let first = self.ids.entry((room, number)).or_insert_with(|| id.clone());
        if first != id {
            let detail = format!("one match has two results, {first} and {id}");
            self.violations.add(Check::Results, at, Some(room), detail);
        }
    }

    /// Has no effect if another client saw the match finish.
    pub(crate) fn lose(&mut self, key: MatchKey) {
        if !self.ids.contains_key(&key) {
            self.lost.insert(key);
        }
    }

    /// The id of some match that has finished.
    pub(crate) fn any_finished(&self) -> Option<String> {
        self.results.keys().next().cloned()
    }

    /// By id.
    pub(crate) fn results(&self) -> BTreeMap<String, GameOver> {
        self.results.clone()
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
