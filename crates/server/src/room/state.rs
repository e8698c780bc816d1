//! A room's state, and what can be read from it.

use super::action::Action;
use super::bots::Bots;
use super::live_match::Match;
use super::pause::Pause;
use super::people::People;
use super::person::Person;
use super::setup::{RoomConfig, RoomKind, RoomSetup};
use super::tally::Tally;
use super::throttle::Throttle;
use crate::secret::TokenHash;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{Batch, GameOver, PersonId, Phase, PlayerId, RoomCode, Rotation, Tick};
use brickpong_sim::Mode;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[expect(clippy::large_enum_variant, reason = "a tick is mostly cache misses, and a box would add to them")]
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
        current: Match,
        pause: Pause,
    },
    /// A contest's match is over, and nobody is told until its result is stored or this time has come.
    Saving {
        last: Box<Batch>,
        result: Box<GameOver>,
        until: Instant,
    },
}

/// A shared mode that the host has chosen, while it is looked up.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AwaitedMode {
    pub(super) id: String,
    pub(super) by: PersonId,
    /// The host has said `start` since.
    pub(super) starts: bool,
}

/// What the host decides.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct HostSettings {
    /// Whose role it is. While they are away, someone else acts for them.
    pub(super) host: Option<PersonId>,
    pub(super) locked: bool,
    pub(super) rotation: Rotation,
    pub(super) drop_in: bool,
    /// Oldest first.
    pub(super) kicked: Vec<PlayerId>,
}

/// People, seats, phases and the match. It alone decides who gets a seat.
///
/// Drive it with `reserve`, `connect`, `receive` and `disconnect`; with `step` on each physics tick; and with
/// `handle_timeout` at its `deadline`. After each, take `next_action` until there is none.
pub(crate) struct Room {
    pub(super) code: RoomCode,
    pub(super) setup: RoomSetup,
    pub(super) config: Arc<RoomConfig>,
    pub(super) people: People,
    pub(super) bots: Bots,
    pub(super) settings: HostSettings,
    /// The token and id of those whom an operator sent away, oldest first.
    pub(super) expelled: Vec<(TokenHash, Option<PlayerId>)>,
    pub(super) tally: Tally,
    pub(super) phase: PhaseState,
    pub(super) matches: u32,
    /// Where the next match's ticks begin.
    pub(super) next_start: Tick,
    /// The mode that the host has chosen, until it is announced.
    pub(super) next_mode: Option<Arc<Mode>>,
    pub(super) awaited_mode: Option<AwaitedMode>,
    /// After a restore, until when the room waits for its players.
    pub(super) waits_until: Option<Instant>,
    /// Until when the token of a host whose connection is lost stays good.
    pub(super) host_held_until: Option<Instant>,
    /// A created room does not close before this, because someone went without `leave` and may be back.
    pub(super) kept_until: Instant,
    /// Set while the room is deserted.
    pub(super) closes_at: Option<Instant>,
    /// How far the room's clock is behind the real one, because the process has stalled.
    pub(super) lag: Duration,
    /// It is asked for on every tick, so it is worked out once, after each change.
    pub(super) deadline: Option<Instant>,
    pub(super) throttle: Throttle,
    pub(super) actions: VecDeque<Action>,
}

impl Room {
    pub(crate) fn new(code: RoomCode, setup: RoomSetup, config: Arc<RoomConfig>, now: Instant) -> Room {
        let mut room = Room {
            code,
            people: People::default(),
            bots: Bots::new(setup.fills_with_bots.then_some(setup.strength)),
            settings: HostSettings { drop_in: setup.kind != RoomKind::Created, ..HostSettings::default() },
            expelled: Vec::new(),
            tally: Tally::default(),
            phase: PhaseState::BetweenMatches { result: None, starts_by: None },
            matches: 0,
            next_start: Tick(0),
            next_mode: None,
            awaited_mode: None,
            waits_until: None,
            host_held_until: None,
            kept_until: now,
            closes_at: Some(now + config.unused_room_timeout),
            lag: Duration::ZERO,
            deadline: None,
            throttle: Throttle::new(now),
            actions: VecDeque::new(),
            setup,
            config,
        };
        room.seat_booked_players(now);
        room.deadline = room.next_deadline();
        room
    }

    pub(crate) fn setup(&self) -> &RoomSetup {
        &self.setup
    }

    /// Every `now` that the room is given must be this much before the real time.
    pub(crate) fn lag(&self) -> Duration {
        self.lag
    }

    #[cfg(test)]
    pub(crate) fn matches_finished(&self) -> u32 {
        self.matches
    }

    #[cfg(test)]
    pub(crate) fn can_queue(&self, id: PersonId) -> bool {
        self.people.get(id).is_some_and(Person::can_queue)
    }

    /// Whether a change waits to be announced.
    #[cfg(test)]
    pub(crate) fn is_throttled(&self) -> bool {
        self.throttle.deadline().is_some()
    }

    pub(crate) fn phase(&self) -> Phase {
        match &self.phase {
            PhaseState::BetweenMatches { result: None, .. } => Phase::Lobby,
            PhaseState::BetweenMatches { result: Some(_), .. } | PhaseState::Saving { .. } => Phase::Results,
            PhaseState::Countdown { .. } => Phase::Countdown,
            PhaseState::Match { pause, .. } if pause.ends_at().or(self.waits_until).is_none() => {
                Phase::Playing
            }
            PhaseState::Match { .. } => Phase::Paused,
        }
    }

    /// The match, running or paused.
    pub(crate) fn current_match(&self) -> Option<&Match> {
        match &self.phase {
            PhaseState::Match { current, .. } => Some(current),
            PhaseState::BetweenMatches { .. } | PhaseState::Countdown { .. } | PhaseState::Saving { .. } => {
                None
            }
        }
    }

    /// The match, if it is running.
    pub(crate) fn running_match(&mut self) -> Option<&mut Match> {
        match &mut self.phase {
            PhaseState::Match { current, pause } if pause.ends_at().or(self.waits_until).is_none() => {
                Some(current)
            }
            _ => None,
        }
    }

    /// When [`Room::handle_timeout`] next has something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        let people = self.people.iter().flat_map(|person: &Person| [person.expiry(), person.minded_until]);
        people.chain([self.phase_deadline(), self.throttle.deadline(), self.closes_at]).flatten().min()
    }

    /// When the room ends, if it stays deserted.
    pub(crate) fn closes_at(&self) -> Option<Instant> {
        self.closes_at
    }

    #[cfg(test)]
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
        RoomListing {
            code: self.code,
            mode: self.setup.mode.name().to_owned(),
            phase: self.phase(),
            players: self.people.seated().count() as u8,
            spectators: self.people.spectators(),
            seats: self.setup.mode.seats().len() as u8,
            quick_play: self.setup.kind == RoomKind::QuickPlay,
        }
    }

    pub(super) fn is_between_matches(&self) -> bool {
        matches!(self.phase, PhaseState::BetweenMatches { .. })
    }

    /// When the phase ends by itself.
    pub(super) fn phase_deadline(&self) -> Option<Instant> {
        self.waits_until.or(match &self.phase {
            PhaseState::BetweenMatches { starts_by, .. } => *starts_by,
            PhaseState::Countdown { until } | PhaseState::Saving { until, .. } => Some(*until),
            PhaseState::Match { pause, .. } => pause.ends_at(),
        })
    }
}
