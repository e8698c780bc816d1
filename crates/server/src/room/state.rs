//! A room's parts, and what can be read from them.

use super::action::{Action, ModeQuery};
use super::announcer::{Announcer, Picture};
use super::hosting::Hosting;
use super::pause::Company;
use super::phases::Phases;
use super::seating::{Person, Seating};
use super::setup::{RoomConfig, RoomKind, RoomSetup};
use super::tally::Tally;
use crate::journey::BoardChoice;
use crate::secret::TokenHash;
use brickpong_driver::Match;
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::{PersonId, Phase, PlayerId, RoomCode, RoomState, Seat};
use brickpong_sim::Mode;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// People, seats, phases and the match. It alone decides who gets a seat.
///
/// Drive it with `reserve`, `connect`, `receive` and `disconnect`; with `step` on each physics tick; and with
/// `handle_timeout` at its `deadline`. After each, take `next_action` until there is none.
pub(crate) struct Room {
    pub(super) code: RoomCode,
    pub(super) setup: RoomSetup,
    pub(super) config: Arc<RoomConfig>,
    pub(super) seating: Seating,
    pub(super) phases: Phases,
    pub(super) announcer: Announcer,
    pub(super) hosting: Hosting,
    pub(super) tally: Tally,
    /// The token and id of those whom an operator sent away, oldest first.
    pub(super) expelled: Vec<(TokenHash, Option<PlayerId>)>,
    /// The mode that the host has chosen, until it is announced.
    pub(super) next_mode: Option<Arc<Mode>>,
    pub(super) awaited_mode: Option<AwaitedMode>,
    /// A created room does not close before this, because someone went without `leave` and may be back.
    pub(super) kept_until: Instant,
    /// Set while the room is deserted.
    pub(super) closes_at: Option<Instant>,
    /// How far the room's clock is behind the real one, because the process has stalled.
    pub(super) lag: Duration,
    /// The earliest of the parts' deadlines. It is asked for on every tick, so `commit` works it out.
    pub(super) deadline: Option<Instant>,
}

/// A shared mode, or a board of a journey, that the host has chosen, while it is looked up.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AwaitedMode {
    pub(super) id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) board: Option<u8>,
    pub(super) by: PersonId,
    /// The host has said `start` since.
    pub(super) starts: bool,
}

impl Room {
    pub(crate) fn new(code: RoomCode, setup: RoomSetup, config: Arc<RoomConfig>, now: Instant) -> Room {
        let phases = Phases::new(&setup, config.countdown, now);
        let closes_at = setup.booking.is_none().then(|| now + config.unused_room_timeout);
        Room {
            code,
            deadline: closes_at.or(phases.deadline()),
            seating: Seating::new(&setup, &config, now),
            phases,
            announcer: Announcer::new(now),
            hosting: Hosting::new(None, Vec::new(), setup.kind != RoomKind::Created),
            tally: Tally::default(),
            expelled: Vec::new(),
            next_mode: None,
            awaited_mode: None,
            kept_until: now,
            closes_at,
            lag: Duration::ZERO,
            setup,
            config,
        }
    }

    pub(crate) fn setup(&self) -> &RoomSetup {
        &self.setup
    }

    pub(crate) fn phase(&self) -> Phase {
        self.phases.phase()
    }

    /// The match, running or paused.
    pub(crate) fn current_match(&self) -> Option<&Match> {
        self.phases.current_match()
    }

    /// The match, if it is running.
    pub(crate) fn running_match(&mut self) -> Option<&mut Match> {
        self.phases.running_match()
    }

    /// Every `now` that the room is given must be this much before the real time.
    pub(crate) fn lag(&self) -> Duration {
        self.lag
    }

    /// When [`Room::handle_timeout`] next has something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// When the room ends, if it stays deserted.
    pub(crate) fn closes_at(&self) -> Option<Instant> {
        self.closes_at
    }

    pub(crate) fn next_action(&mut self) -> Option<Action> {
        self.announcer.next_action()
    }

    /// Whether strangers may find it. One of a player's mode, or of bots, is found only by quick play.
    pub(crate) fn is_listed(&self) -> bool {
        self.setup.public && !self.hosting.locked && !self.is_paused_for_one()
    }

    pub(crate) fn listing(&self) -> RoomListing {
        let out = self.phases.out_seats();
        let is_of_use = |seat: &&Seat| !out[seat.index()] || self.seating.in_seat(**seat).is_some();
        RoomListing {
            code: self.code,
            mode: self.setup.mode.name().to_owned(),
            phase: self.phase(),
            players: self.seating.seated().count() as u8,
            spectators: self.seating.spectators(),
            seats: self.setup.mode.seats().iter().filter(is_of_use).count() as u8,
            quick_play: self.is_filled_by_quick_play(),
            for_bots: self.setup.kind == RoomKind::BotPlay,
        }
    }

    /// A person may come to a room of bots by its code. Quick play then sends no more bots there.
    fn is_filled_by_quick_play(&self) -> bool {
        match self.setup.kind {
            RoomKind::QuickPlay => true,
            RoomKind::BotPlay => {
                self.seating.iter().all(|person| person.identity().program || !person.wants_seat())
            }
            RoomKind::Created | RoomKind::Instant => false,
        }
    }

    /// The `room` message.
    pub(super) fn state(&self, now: Instant) -> RoomState {
        let ends_in = self.phases.deadline().map(|at| at.saturating_duration_since(now));
        RoomState { ends_in_ms: ends_in.map(|left| left.as_millis() as u32), ..self.timeless_state() }
    }

    pub(super) fn picture(&self) -> Picture {
        Picture {
            room: self.timeless_state(),
            ends_at: self.phases.deadline().map(|at| at + self.lag),
            queue: self.seating.queue(),
            minded: Seat::ALL.map(|seat| self.seating.in_seat(seat).is_some_and(Person::needs_minding)),
            has_next_mode: self.next_mode.is_some(),
        }
    }

    fn timeless_state(&self) -> RoomState {
        let host = self.hosting.acting_host(&self.seating);
        RoomState {
            phase: self.phase(),
            public: self.setup.is_public(),
            mode: self.setup.mode.name().to_owned(),
            host: host.and_then(Person::seat),
            host_id: host.map(Person::id),
            seats: Seat::ALL.map(|seat| self.seating.occupant(seat)),
            spectators: self.seating.spectators(),
            matches: self.phases.matches(),
            ends_in_ms: None,
            waiting: self.phases.is_waiting() && self.current_match().is_some(),
            awaited: if self.phases.is_between_matches() { self.seating.awaited() } else { Vec::new() },
            locked: self.hosting.locked,
            rotation: self.hosting.rotation,
            contest: self.setup.contest(),
            drop_in: self.hosting.drop_in,
            bot_level: self.bot_level(),
        }
    }

    /// A booked room always plays exactly one match, even if that is over before its first tick.
    pub(super) fn is_booked(&self) -> bool {
        self.setup.booking.is_some()
    }

    pub(super) fn awaits_booked_match(&self) -> bool {
        self.is_booked() && self.phases.matches() == 0 && self.current_match().is_none()
    }

    /// The one person who has or wants a seat. A contest has none, even if it is played alone.
    pub(super) fn lone_player(&self) -> Option<&Person> {
        let mut players = self.seating.iter().filter(|person| person.wants_seat());
        players.next().filter(|_| players.next().is_none() && !self.is_booked())
    }

    /// Whether a lone player has paused a room that has no host. A newcomer could only wait, or end the pause in their
    /// absence, so nobody else may take a seat.
    pub(super) fn is_paused_for_one(&self) -> bool {
        self.setup.kind != RoomKind::Created && self.phases.is_held()
    }

    pub(super) fn company(&self) -> Company {
        match self.lone_player() {
            Some(player) if player.is_lost() => Company::Gone(self.config.room_grace),
            Some(_) => Company::Alone,
            None => Company::Several,
        }
    }

    /// The room has reached its own board, and the next once that is won. So a guest can go on, and nobody waits for
    /// the database.
    pub(super) fn query_for(&self, awaited: &AwaitedMode) -> ModeQuery {
        let own = self.setup.mode.board_sheet().filter(|_| self.setup.mode.name() == awaited.id);
        let reached = own.map_or(1, |sheet| sheet.number + u8::from(self.phases.shows_a_win()));
        let players = self.seating.iter().filter_map(|person| person.identity().player).collect();
        let board = awaited.board.map(|number| BoardChoice { number, reached, players });
        ModeQuery { name: awaited.id.clone(), board }
    }

    /// Whether someone who can wait in the queue need not.
    pub(super) fn lets_people_sit(&self) -> bool {
        !self.is_booked() && (self.hosting.drop_in || self.current_match().is_none())
    }
}

#[cfg(test)]
impl Room {
    pub(crate) fn matches_finished(&self) -> u32 {
        self.phases.matches()
    }

    pub(crate) fn can_queue(&self, id: PersonId) -> bool {
        self.seating.get(id).is_some_and(Person::can_queue)
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.phases.is_waiting()
    }

    /// Whether a change waits to be announced.
    pub(crate) fn is_throttled(&self) -> bool {
        self.announcer.deadline().is_some()
    }

    pub(crate) fn is_closed(&self, now: Instant) -> bool {
        self.closes_at.is_some_and(|at| at <= now)
    }
}
