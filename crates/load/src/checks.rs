//! The checks that a server is held to: on the messages of one client, and on what different clients were told.

use crate::measurements::Elapsed;
use brickpong_protocol::{
    GameOver, Mismatch, Phase, RoomCode, RoomState, Seat, ServerMessage, View, Welcome,
};
use serde::{Deserialize, Serialize};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// A broken server may repeat one fault for ever, so only the first few of each kind are kept in words.
const EXAMPLES_PER_CHECK: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// Each result can be read back as it was told, and replays give that result.
    Stored,
    /// Each round of a tournament has those who are due in it, once each.
    Pairings,
    /// A tournament's results and standings are those that its matches give.
    Standings,
}

impl Check {
    pub(crate) fn name(self) -> &'static str {
        [
            "readable",
            "tick_order",
            "positions",
            "scores",
            "seats",
            "results",
            "stored",
            "pairings",
            "standings",
        ][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Violation {
    pub(crate) check: Check,
    pub(crate) at_s: f64,
    pub(crate) room: Option<RoomCode>,
    pub(crate) detail: String,
}

/// Counts every violation, and keeps the first few of each check as examples.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Violations {
    pub(crate) count: u64,
    pub(crate) by_check: BTreeMap<Check, u64>,
    pub(crate) examples: Vec<Violation>,
}

impl Violations {
    pub(crate) fn add(&mut self, check: Check, at: Elapsed, room: Option<RoomCode>, detail: String) {
        let so_far = self.by_check.entry(check).or_default();
        if *so_far < EXAMPLES_PER_CHECK {
            self.examples.push(Violation { check, at_s: at.as_millis() as f64 / 1e3, room, detail });
        }
        *so_far += 1;
        self.count += 1;
    }

    pub(crate) fn merge(&mut self, other: &Violations) {
        for example in &other.examples {
            if self.examples.iter().filter(|own| own.check == example.check).count()
                < EXAMPLES_PER_CHECK as usize
            {
                self.examples.push(example.clone());
            }
        }
        for (check, count) in &other.by_check {
            *self.by_check.entry(*check).or_default() += count;
        }
        self.count += other.count;
    }
}

/// A room, and how many matches it had finished before this one.
pub(crate) type MatchKey = (RoomCode, u32);

/// One for each group. It holds each seat to one client and each match to one result, and counts the matches that were lost.
#[derive(Debug, Default)]
pub(crate) struct CrossChecker {
    /// The connected client that was given each seat.
    seats: BTreeMap<(RoomCode, Seat), usize>,
    /// By id.
    pub(crate) results: BTreeMap<String, GameOver>,
    /// The ids of results that nobody has yet set out to read back.
    pub(crate) fresh: Vec<String>,
    pub(crate) read_back: usize,
    ids: BTreeMap<MatchKey, String>,
    lost: BTreeSet<MatchKey>,
    pub(crate) violations: Violations,
}

impl CrossChecker {
    fn seat_taken(&mut self, client: usize, room: RoomCode, seat: Seat, at: Elapsed) {
        if let Some(other) = self.seats.insert((room, seat), client).filter(|other| *other != client) {
            let detail =
                format!("the room is overfilled: clients {other} and {client} both have seat {seat}");
            self.violations.add(Check::Seats, at, Some(room), detail);
        }
    }

    fn seat_left(&mut self, client: usize, room: RoomCode, seat: Seat) {
        if self.seats.get(&(room, seat)) == Some(&client) {
            self.seats.remove(&(room, seat));
        }
    }

    /// `number` is known to a client that saw the match being played.
    pub(crate) fn finish(&mut self, room: RoomCode, number: Option<u32>, result: &GameOver, at: Elapsed) {
        // A contest's result is told again once it is stored.
        let result = &GameOver { unsaved: false, ..result.clone() };
        let id = &result.id;
        match self.results.entry(id.clone()) {
            Entry::Vacant(place) => {
                place.insert(result.clone());
                self.fresh.push(id.clone());
            }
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
    fn lose(&mut self, key: MatchKey) {
        if !self.ids.contains_key(&key) {
            self.lost.insert(key);
        }
    }

    pub(crate) fn matches(&self) -> Matches {
        Matches {
            finished: self.results.len(),
            ids: self.results.keys().cloned().collect(),
            read_back: self.read_back,
            lost: self.lost.len(),
            lost_in: self.lost.iter().map(|(room, _)| *room).collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Matches {
    pub(crate) finished: usize,
    pub(crate) ids: Vec<String>,
    /// Results that the server gave again when it was asked for them.
    pub(crate) read_back: usize,
    /// Matches that were being played, and then were gone with no result.
    pub(crate) lost: usize,
    pub(crate) lost_in: Vec<RoomCode>,
}

impl Matches {
    /// Quick play and ranked play mix groups and shards, so both may have seen one match.
    pub(crate) fn merge(&mut self, other: &Matches) {
        self.ids.extend_from_slice(&other.ids);
        self.ids.sort();
        self.ids.dedup();
        self.finished = self.ids.len();
        self.read_back = (self.read_back + other.read_back).min(self.finished);
        let known: BTreeSet<_> = self.lost_in.iter().copied().collect();
        let (shared, new): (Vec<RoomCode>, _) =
            other.lost_in.iter().copied().partition(|room| known.contains(room));
        self.lost += other.lost.saturating_sub(shared.len());
        self.lost_in.extend(new);
    }
}

/// Follows one client across its connections. Show it each message in order. It reports seats, results and
/// violations to its group's [`CrossChecker`].
pub(crate) struct StreamChecker {
    client: usize,
    /// A client that misbehaves may have lost its seat without knowing, so seats and lost matches are
    /// judged only by those that behave.
    behaves: bool,
    place: Option<(RoomCode, Option<Seat>)>,
    /// The number of the match under way.
    playing: Option<u32>,
}

impl StreamChecker {
    pub(crate) fn new(client: usize, behaves: bool) -> StreamChecker {
        StreamChecker { client, behaves, place: None, playing: None }
    }

    /// Batches need not come here: the view has checked them.
    pub(crate) fn observe(
        &mut self,
        message: &ServerMessage,
        view: &View,
        now: Elapsed,
        cross: &mut CrossChecker,
    ) {
        match (message, self.place) {
            (ServerMessage::Welcome(welcome), _) => self.observe_welcome(welcome, now, cross),
            (ServerMessage::Room(state), Some((room, seat))) => {
                self.observe_room(state, room, seat, now, cross)
            }
            (ServerMessage::GameOver(result), Some((room, _))) => {
                check_scores(result, view, room, now, cross);
                cross.finish(room, self.playing.take(), result, now);
            }
            _ => {}
        }
    }

    pub(crate) fn mismatch(&self, mismatch: &Mismatch, now: Elapsed, cross: &mut CrossChecker) {
        let check = match mismatch {
            Mismatch::TickOrder { .. } => Check::TickOrder,
            Mismatch::Score { .. } => Check::Scores,
            Mismatch::NoKeyframe(_)
            | Mismatch::UnknownSubject(_)
            | Mismatch::Jump(_)
            | Mismatch::Keyframe { .. } => Check::Positions,
        };
        cross.violations.add(check, now, self.room(), mismatch.to_string());
    }

    pub(crate) fn unreadable(&self, cause: String, now: Elapsed, cross: &mut CrossChecker) {
        cross.violations.add(Check::Readable, now, self.room(), cause);
    }

    pub(crate) fn disconnected(&self, cross: &mut CrossChecker) {
        if let Some((room, Some(seat))) = self.place {
            cross.seat_left(self.client, room, seat);
        }
    }

    /// The client will not be back in its place. If the room is gone, so is the match under way.
    pub(crate) fn lost_place(&mut self, room_gone: bool, cross: &mut CrossChecker) {
        if let (Some((room, _)), Some(number)) = (self.place.take(), self.playing.take())
            && room_gone
            && self.behaves
        {
            cross.lose((room, number));
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    fn room(&self) -> Option<RoomCode> {
        self.place.map(|(room, _)| room)
    }

    fn observe_welcome(&mut self, welcome: &Welcome, now: Elapsed, cross: &mut CrossChecker) {
        self.disconnected(cross);
        let place = (welcome.room, welcome.seat);
        if let Some((room, seat)) = self.place.replace(place).filter(|before| *before != place) {
            let name = |seat: Option<Seat>| seat.map_or("no seat".into(), |seat| format!("seat {seat}"));
            let detail = format!("a client left {} of {room} and came back to {}", name(seat), name(place.1));
            cross.violations.add(Check::Seats, now, Some(welcome.room), detail);
        }
        if let Some(seat) = welcome.seat.filter(|_| self.behaves) {
            cross.seat_taken(self.client, welcome.room, seat, now);
        }
    }

    fn observe_room(
        &mut self,
        state: &RoomState,
        room: RoomCode,
        seat: Option<Seat>,
        now: Elapsed,
        cross: &mut CrossChecker,
    ) {
        if let Some(seat) = seat.filter(|_| self.behaves)
            && state.seats[seat.index()].as_ref().is_none_or(|occupant| occupant.bot.is_some())
        {
            let detail = format!("the room shows no person in seat {seat}");
            cross.violations.add(Check::Seats, now, Some(room), detail);
        }
        match (state.phase, self.playing) {
            (Phase::Playing | Phase::Paused, _) => self.playing = Some(state.matches),
            // The room is back where it was before the match.
            (Phase::Lobby | Phase::Results, Some(number)) if state.matches <= number => {
                self.playing = None;
                if self.behaves {
                    cross.lose((room, number));
                }
            }
            // The next result to come is a later match's, or none.
            (_, Some(number)) if state.matches > number + 1 => self.playing = None,
            _ => {}
        }
    }
}

/// A client that joins on the results screen has no scores of its own to compare.
fn check_scores(result: &GameOver, view: &View, room: RoomCode, now: Elapsed, cross: &mut CrossChecker) {
    let players = &view.snapshot().players;
    let counted = players.map(|player| player.map_or(0, |player| player.score));
    if players.iter().any(Option::is_some) && counted != result.outcome.scores {
        let detail =
            format!("the points came to {counted:?}, and the result says {:?}", result.outcome.scores);
        cross.violations.add(Check::Scores, now, Some(room), detail);
    }
}

#[cfg(test)]
mod tests;
