//! How long a place is kept for someone who is not there.

use super::person::{DROP_IN_GRACE, Person, Presence};
use crate::room::setup::{RoomConfig, RoomKind, RoomSetup};
use brickpong_protocol::PersonId;
use std::time::{Duration, Instant};

/// A seat is held briefly, because others could use it. A turn in the queue costs the others nothing, since whoever
/// is away is passed over, so a created room holds it for as long as it would stay open.
pub(super) struct Holds {
    seat: Duration,
    turn: Duration,
    /// Set while their clock stands still.
    stopped_at: Option<Instant>,
}

impl Holds {
    pub(super) fn new(setup: &RoomSetup, config: &RoomConfig) -> Holds {
        let (seat, has_turns) =
            (config.seat_grace, setup.kind == RoomKind::Created && setup.booking.is_none());
        Holds { seat, turn: if has_turns { config.room_grace.max(seat) } else { seat }, stopped_at: None }
    }

    /// When the person's present place is given up, unless they connect.
    pub(super) fn expiry(&self, person: &Person, host: Option<PersonId>) -> Option<Instant> {
        match person.presence {
            Presence::Reserved { held_until } => Some(held_until),
            Presence::Lost { since } if self.stopped_at.is_none() => {
                let is_waiting = person.seat.is_none() && (person.wants_seat || Some(person.id()) == host);
                Some(since + if is_waiting { self.turn } else { self.seat })
            }
            Presence::Lost { .. } | Presence::Connected(_) | Presence::Reconnecting => None,
        }
    }

    /// That, or the end of their time to find their paddle.
    pub(super) fn deadline(&self, person: &Person, host: Option<PersonId>) -> Option<Instant> {
        let minded_until = person.minded_until.filter(|_| self.stopped_at.is_none());
        self.expiry(person, host).into_iter().chain(minded_until).min()
    }

    /// Whether a seat would no longer be held for them.
    pub(super) fn is_long_gone(&self, person: &Person, now: Instant) -> bool {
        matches!(person.presence, Presence::Lost { since } if since + self.seat <= self.stopped_at.unwrap_or(now))
    }

    pub(super) fn stop(&mut self, now: Instant) {
        self.stopped_at = Some(now);
    }

    /// Gives everyone back the time for which the clock has stood still. A hold that begins now gains none.
    pub(super) fn run(&mut self, people: &mut [Person], now: Instant) {
        let Some(stopped_for) = self.stopped_at.take().map(|at| now - at) else { return };
        for person in people {
            if let Presence::Lost { since } = &mut person.presence {
                *since = now.min(*since + stopped_for);
            }
            person.minded_until =
                person.minded_until.map(|until| (now + DROP_IN_GRACE).min(until + stopped_for));
        }
    }
}
