//! A room's state, and what can be read from it.

use super::action::Action;
use super::live_match::Match;
use super::seats::{ConnectionId, Seats};
use super::setup::{RoomConfig, RoomKind, RoomSetup};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{GameOver, Phase, RoomCode, RoomState, Tick};
use std::collections::VecDeque;
use std::time::Instant;

pub(super) enum PhaseState {
    /// The lobby, or with a result the results screen.
    BetweenMatches {
        result: Option<Box<GameOver>>,
        starts_by: Option<Instant>,
    },
    Countdown {
        until: Instant,
    },
    Match {
        play: Box<Match>,
        paused: bool,
    },
}

/// Seats, phases and the match. It alone decides who gets a seat.
///
/// Drive it with `reserve`, `connect`, `receive` and `disconnect`; with `step` on each physics tick; and with
/// `update` at its `deadline`. After each, take `next_action` until there is none.
pub(crate) struct Room {
    pub(super) code: RoomCode,
    pub(super) setup: RoomSetup,
    pub(super) config: RoomConfig,
    pub(super) seats: Seats,
    pub(super) spectators: Vec<ConnectionId>,
    pub(super) stage: PhaseState,
    pub(super) matches: u32,
    /// Where the next match's ticks begin.
    pub(super) next_start: Tick,
    /// After a restore, until when the room waits for its players.
    pub(super) waits_until: Option<Instant>,
    /// Set while the room is deserted.
    pub(super) closes_at: Option<Instant>,
    /// Something in [`Room::state`] has changed since it was last announced.
    pub(super) changed: bool,
    pub(super) actions: VecDeque<Action>,
}

impl Room {
    pub(crate) fn new(code: RoomCode, setup: RoomSetup, config: RoomConfig, now: Instant) -> Room {
        Room {
            code,
            seats: Seats::new(setup.fills_with_bots.then_some(setup.strength)),
            setup,
            config,
            spectators: Vec::new(),
            stage: PhaseState::BetweenMatches { result: None, starts_by: None },
            matches: 0,
            next_start: Tick(0),
            waits_until: None,
            closes_at: Some(now + config.unused_room_timeout),
            changed: false,
            actions: VecDeque::new(),
        }
    }

    pub(crate) fn setup(&self) -> &RoomSetup {
        &self.setup
    }

    #[cfg(test)]
    pub(crate) fn matches_finished(&self) -> u32 {
        self.matches
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.stage {
            PhaseState::BetweenMatches { result: None, .. } => Phase::Lobby,
            PhaseState::BetweenMatches { result: Some(_), .. } => Phase::Results,
            PhaseState::Countdown { .. } => Phase::Countdown,
            PhaseState::Match { paused: false, .. } if self.waits_until.is_none() => Phase::Playing,
            PhaseState::Match { .. } => Phase::Paused,
        }
    }

    /// The match, running or paused.
    pub(crate) fn current_match(&self) -> Option<&Match> {
        match &self.stage {
            PhaseState::Match { play, .. } => Some(play),
            _ => None,
        }
    }

    /// The match, if it is running.
    pub(crate) fn running_match(&mut self) -> Option<&mut Match> {
        match &mut self.stage {
            PhaseState::Match { play, paused: false } if self.waits_until.is_none() => Some(play),
            _ => None,
        }
    }

    /// Plays one physics tick, if a match is running.
    pub(crate) fn step(&mut self, now: Instant) {
        let Some(play) = self.running_match() else { return };
        play.step();
        if play.world().is_over() {
            self.update(now);
        }
    }

    /// When [`Room::update`] next has something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        [self.stage_deadline(), self.seats.next_expiry(), self.closes_at].into_iter().flatten().min()
    }

    /// Whether the room has been deserted for long enough to end.
    pub(crate) fn is_closed(&self, now: Instant) -> bool {
        self.closes_at.is_some_and(|at| at <= now)
    }

    pub(crate) fn next_action(&mut self) -> Option<Action> {
        let action = self.actions.pop_front();
        if action.is_none() {
            // Most rooms have none to hold for minutes on end.
            self.actions.shrink_to_fit();
        }
        action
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

    pub(super) fn state(&self, now: Instant) -> RoomState {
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
            .waiting(self.waits_until.is_some() && self.current_match().is_some())
            .build()
    }

    fn stage_deadline(&self) -> Option<Instant> {
        self.waits_until.or(match self.stage {
            PhaseState::BetweenMatches { starts_by, .. } => starts_by,
            PhaseState::Countdown { until } => Some(until),
            PhaseState::Match { .. } => None,
        })
    }
}
