//! A room for tests to drive, with no socket and no sleep.

use super::*;
use crate::modes::Modes;
use crate::secret::{MatchIds, Token};
use brickpong_protocol::{Batch, Phase, RoomCode, ServerMessage, Tick};
use brickpong_protocol::{ClientMessage, ErrorCode, Event, Input, Seat, Steering};
use brickpong_sim::Mode;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Two seconds long, with bots.
pub(crate) const SPRINT: &str =
    "name = 'sprint'\n[timer]\nseconds = 2\non_expire = 'end'\n[bots]\nfill = true";

pub(crate) fn setup(kind: RoomKind, mode: &str) -> RoomSetup {
    let mode = Arc::new(Mode::parse(mode.as_bytes(), "test.toml").unwrap());
    RoomSetup { seed: 7, match_ids: MatchIds([7; 16]), ..RoomSetup::new(kind, mode, 120) }
}

/// A room, a clock, and everything that the room has asked for.
pub(crate) struct Rig {
    pub(crate) room: Room,
    pub(super) now: Instant,
    actions: Vec<Action>,
}

impl Rig {
    pub(crate) fn new(kind: RoomKind, mode: &str) -> Rig {
        let now = Instant::now();
        let room = Room::new(RoomCode::from_entropy(0), setup(kind, mode), RoomConfig::default(), now);
        Rig { room, now, actions: Vec::new() }
    }

    /// Peers 0, 1… are seated in this order, and the match has begun.
    pub(crate) fn playing(mode: &str, people: u64) -> Rig {
        let mut rig = Rig::new(RoomKind::Created, mode);
        for peer in 0..people {
            rig.sit(peer).unwrap();
        }
        rig.say(0, ClientMessage::Start);
        rig.wait(3000);
        assert_eq!(rig.room.phase(), Phase::Playing);
        rig
    }

    pub(super) fn reserve(&mut self, peer: u64, name: &str, resumable: bool) -> Result<(), ErrorCode> {
        let (name, token, hold) = (name.to_owned(), token_of(peer).hash(), Duration::from_secs(10));
        self.room
            .reserve(SeatRequest { name, token, resumable, hold }, self.now)
            .map_err(|refusal| refusal.code)
    }

    pub(super) fn connect(&mut self, peer: u64, credential: Credential) -> Result<Option<Seat>, ErrorCode> {
        let joined = self.room.connect(ConnectionId(peer), credential, self.now);
        joined.map_err(|refusal| refusal.code)?;
        Ok(self.room.seats.person_at(ConnectionId(peer)).map(|(seat, _)| seat))
    }

    pub(crate) fn sit(&mut self, peer: u64) -> Result<Option<Seat>, ErrorCode> {
        self.reserve(peer, &format!("P{peer}"), true)?;
        self.sit_again(peer, peer)
    }

    pub(super) fn sit_again(&mut self, peer: u64, as_peer: u64) -> Result<Option<Seat>, ErrorCode> {
        self.connect(peer, Credential::Token(token_of(as_peer)))
    }

    /// Gives the error that the message drew.
    pub(crate) fn say(&mut self, peer: u64, message: ClientMessage) -> Option<ErrorCode> {
        self.actions.extend(self.room.actions.drain(..));
        self.room.receive(ConnectionId(peer), message, self.now);
        self.room.actions.iter().find_map(|action| match action {
            Action::Send(_, ServerMessage::Error(refusal)) => Some(refusal.code),
            _ => None,
        })
    }

    pub(crate) fn steer(&mut self, peer: u64, seq: u32, steering: Steering, tick: Option<Tick>) {
        assert_eq!(self.say(peer, ClientMessage::Input(Input::new(seq, steering, tick))), None);
    }

    /// As the game task would, it updates the room only if the room's own deadline has come.
    pub(super) fn wait(&mut self, ms: u64) {
        let until = self.now + Duration::from_millis(ms);
        while let Some(deadline) = self.room.deadline().filter(|deadline| *deadline <= until)
            && !self.room.is_closed(self.now)
        {
            self.now = deadline;
            self.room.update(deadline);
        }
        self.now = until;
    }

    pub(crate) fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.room.step(self.now);
        }
    }

    pub(crate) fn finish(&mut self) -> RecordedMatch {
        while self.room.phase() == Phase::Playing {
            self.step(1);
        }
        self.actions.extend(self.room.actions.drain(..));
        let mut finished = self.actions.drain(..).filter_map(|action| match action {
            Action::Finished(play) => Some(*play),
            _ => None,
        });
        finished.next_back().unwrap()
    }

    pub(super) fn dismissals(&mut self) -> Vec<(u64, Option<ErrorCode>)> {
        self.actions.extend(self.room.actions.drain(..));
        let dismissals = self.actions.iter().filter_map(|action| match action {
            Action::Dismiss(peer, reason) => Some((peer.0, reason.as_ref().map(|reason| reason.code))),
            _ => None,
        });
        dismissals.collect()
    }

    pub(super) fn names(&self) -> [Option<String>; 4] {
        self.room.state(self.now).seats.map(|seat| seat.map(|occupant| occupant.name))
    }

    pub(super) fn restart(&mut self) {
        let setup = RoomSetup::restore(&self.room.setup.save(), &Modes::new(Vec::new())).unwrap();
        let journal = self.room.current_match().map_or(Vec::new(), |play| play.journal().bytes().to_vec());
        self.room = Room::restore(
            self.room.code,
            setup,
            (&self.room.save(), journal),
            RoomConfig::default(),
            self.now,
        )
        .unwrap();
    }

    pub(super) fn acks(&mut self) -> Vec<(u32, u32)> {
        let mut batch = Batch::default();
        self.room.running_match().unwrap().take_batch(false, &mut batch);
        let acks = batch.updates.iter().filter_map(|update| match update.event {
            Event::Ack { seq, .. } => Some((seq, update.tick.0)),
            _ => None,
        });
        acks.collect()
    }
}

pub(super) fn token_of(peer: u64) -> Token {
    format!("token {peer}").into()
}
