//! A room, as a pure state machine: events and the time go in, [`Action`]s come out.

mod admission;
mod inputs;
mod messages;
mod play;
#[cfg(test)]
pub(crate) mod rig;
mod saved;
mod seats;
mod setup;
mod stages;
#[cfg(test)]
mod tests;

pub(crate) use admission::{Arrival, Claim};
pub(crate) use play::{FinishedPlay, Play};
pub(crate) use setup::{RoomKind, RoomSetup};

use crate::limits::Limits;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{Batch, GameOver, Phase, Refusal, RoomCode, RoomState, ServerMessage, Tick};
use seats::Seats;
use std::time::{Duration, Instant};

/// One connection to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PeerId(pub(crate) u64);

pub(crate) enum Action {
    Send(PeerId, ServerMessage),
    /// To everyone.
    Announce(ServerMessage),
    /// The keyframe that ends a match. Nobody may miss it.
    LastBatch(Box<Batch>),
    /// Closes a connection. With no reason, it asked to leave.
    Dismiss(PeerId, Option<Refusal>),
    /// A match to store.
    Finished(Box<FinishedPlay>),
}

enum Stage {
    /// The lobby, or with a result the results screen.
    Gathering {
        result: Option<Box<GameOver>>,
        starts_by: Option<Instant>,
    },
    Countdown {
        until: Instant,
    },
    Match {
        play: Box<Play>,
        paused: bool,
    },
}

pub(crate) struct Room {
    code: RoomCode,
    setup: RoomSetup,
    seat_grace: Duration,
    max_spectators: usize,
    seats: Seats,
    spectators: Vec<PeerId>,
    stage: Stage,
    matches: u32,
    /// Where the next match's ticks begin.
    next_start: Tick,
    /// After a restore, until when the room waits for its players.
    waits_until: Option<Instant>,
    /// Set while the room is deserted.
    closes_at: Option<Instant>,
    /// Something in [`Room::state`] has changed since it was last announced.
    changed: bool,
    actions: Vec<Action>,
}

impl Room {
    pub(crate) fn new(code: RoomCode, setup: RoomSetup, limits: &Limits, now: Instant) -> Room {
        Room {
            code,
            seats: Seats::new(setup.fills_with_bots.then_some(setup.strength)),
            setup,
            seat_grace: limits.seat_grace,
            max_spectators: limits.max_spectators as usize,
            spectators: Vec::new(),
            stage: Stage::Gathering { result: None, starts_by: None },
            matches: 0,
            next_start: Tick(0),
            waits_until: None,
            closes_at: Some(now + limits.unused_room_timeout),
            changed: false,
            actions: Vec::new(),
        }
    }

    pub(crate) fn setup(&self) -> &RoomSetup {
        &self.setup
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.stage {
            Stage::Gathering { result: None, .. } => Phase::Lobby,
            Stage::Gathering { result: Some(_), .. } => Phase::Results,
            Stage::Countdown { .. } => Phase::Countdown,
            Stage::Match { paused: false, .. } if self.waits_until.is_none() => Phase::Playing,
            Stage::Match { .. } => Phase::Paused,
        }
    }

    /// The match, running or paused.
    pub(crate) fn play(&self) -> Option<&Play> {
        match &self.stage {
            Stage::Match { play, .. } => Some(play),
            _ => None,
        }
    }

    /// The match, if it is running.
    pub(crate) fn running_play(&mut self) -> Option<&mut Play> {
        match &mut self.stage {
            Stage::Match { play, paused: false } if self.waits_until.is_none() => Some(play),
            _ => None,
        }
    }

    /// Plays one physics tick, if a match is running.
    pub(crate) fn step(&mut self, now: Instant) {
        let Some(play) = self.running_play() else { return };
        play.step();
        if play.world().is_over() {
            self.settle(now);
        }
    }

    /// When [`Room::settle`] next has something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        [self.stage_deadline(), self.seats.next_expiry(), self.closes_at].into_iter().flatten().min()
    }

    /// Whether the room has been deserted for long enough to end.
    pub(crate) fn is_closed(&self, now: Instant) -> bool {
        self.closes_at.is_some_and(|at| at <= now)
    }

    /// The id of a match whose end is among the actions not yet taken.
    pub(crate) fn finished_match(&self) -> Option<&str> {
        self.actions.iter().find_map(|action| match action {
            Action::Finished(play) => Some(play.result.id.as_str()),
            _ => None,
        })
    }

    pub(crate) fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    pub(crate) fn listing(&self) -> RoomListing {
        RoomListing::builder()
            .code(self.code)
            .mode(self.setup.mode.name().to_owned())
            .phase(self.phase())
            .players(self.seats.people().count() as u8)
            .spectators(self.spectators.len() as u32)
            .quick_play(self.setup.kind == RoomKind::QuickPlay)
            .build()
    }

    fn state(&self, now: Instant) -> RoomState {
        RoomState::builder()
            .phase(self.phase())
            .public(self.setup.public)
            .maybe_host(self.host())
            .seats(self.seats.occupants())
            .spectators(self.spectators.len() as u32)
            .matches(self.matches)
            .maybe_ends_in_ms(
                self.stage_deadline().map(|at| at.saturating_duration_since(now).as_millis() as u32),
            )
            .waiting(self.waits_until.is_some() && self.play().is_some())
            .build()
    }

    fn stage_deadline(&self) -> Option<Instant> {
        self.waits_until.or(match self.stage {
            Stage::Gathering { starts_by, .. } => starts_by,
            Stage::Countdown { until } => Some(until),
            Stage::Match { .. } => None,
        })
    }
}
