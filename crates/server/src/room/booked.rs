//! A booked room's life. It always plays exactly one match, even if that is over before its first tick.

use super::action::Action;
use super::bots::Bots;
use super::person::{ClientKind, ConnectionId, Identity, Person, Presence};
use super::state::{PhaseState, Room};
use brickpong_protocol::{PersonId, Seat};
use brickpong_sim::Mode;
use std::time::{Duration, Instant};

/// Before the match no seat expires by itself: the start decides.
const UNTIL_THE_START: Duration = Duration::from_hours(24);

impl Room {
    pub(super) fn is_booked(&self) -> bool {
        self.setup.booking.is_some()
    }

    pub(super) fn awaits_booked_match(&self) -> bool {
        self.is_booked() && self.matches == 0 && self.current_match().is_none()
    }

    /// Reserves the seats of a new room, if it is booked.
    pub(super) fn seat_booked_players(&mut self, now: Instant) {
        let Some(booking) = self.setup.booking.clone() else { return };
        for (booked, seat) in booking.players.iter().zip(rivals_first(&self.setup.mode)) {
            let identity = Identity {
                id: self.people.next_id(),
                name: booked.name.clone(),
                player: Some(booked.player),
                token: booked.token,
                client: ClientKind::Seated,
                source: None,
            };
            let person = Person::new(identity, Presence::Reserved { held_until: now + UNTIL_THE_START }, now);
            self.people.add(Person { seat: Some(seat), wants_seat: true, ..person });
        }
        self.phase = PhaseState::BetweenMatches { result: None, starts_by: Some(now + booking.no_show) };
        self.closes_at = None;
    }

    /// Whoever leaves before the match is not waited for, but is in its result as having left.
    pub(super) fn resign(&mut self, id: PersonId, connection: ConnectionId, now: Instant) {
        if let Some(person) = self.people.get_mut(id) {
            (person.presence, person.shown_token) = (Presence::Lost { held_until: now }, None);
            (person.ready, person.has_resigned) = (true, true);
        }
        self.throttle.changed = true;
        self.actions.push_back(Action::Dismiss(connection, None));
    }

    /// What `advance` is to any other room.
    pub(super) fn advance_booked(&mut self, now: Instant) {
        self.stop_waiting(now);
        if self.awaits_booked_match() {
            self.hold_seats(now + UNTIL_THE_START);
            self.start_booked_match_when_due(now);
        }
        self.expire(now);
        if self.running_match().is_some() && !self.is_contested(|_| true) {
            self.bots = Bots::new(None);
            self.update_lineup();
            self.running_match().expect("it is running").forfeit();
        }
        if self.current_match().is_some_and(|current| current.world().is_over()) {
            self.finish_match(now);
        }
        if matches!(self.phase, PhaseState::Saving { until, .. } if until <= now) {
            self.stop_saving(false);
        }
        if self.matches > 0 {
            self.closes_at.get_or_insert(now + self.config.seat_grace);
        }
    }

    fn hold_seats(&mut self, until: Instant) {
        for person in self.people.iter_mut().filter(|person| person.seat.is_some()) {
            match &mut person.presence {
                Presence::Reserved { held_until } | Presence::Lost { held_until } => *held_until = until,
                Presence::Connected(_) | Presence::Reconnecting => person.has_resigned = false,
            }
        }
    }

    fn start_booked_match_when_due(&mut self, now: Instant) {
        let is_due = self.phase_deadline().is_some_and(|at| at <= now);
        let is_in_lobby = self.is_between_matches();
        let are_ready = is_in_lobby && self.people.seated().all(|person| person.ready);
        if self.waits_until.is_some() || !(is_due || are_ready) {
            return;
        }
        if !self.is_contested(|person| person.has_arrived() && !person.has_resigned) {
            self.bots = Bots::new(None);
        } else if is_in_lobby {
            return self.count_down(now);
        }
        self.start_match();
        self.update_lineup();
        for person in self.people.iter_mut().filter(|person| person.seat.is_some()) {
            match &mut person.presence {
                Presence::Lost { held_until } if !person.has_resigned => {
                    *held_until = now + self.config.seat_grace
                }
                Presence::Lost { held_until } | Presence::Reserved { held_until } => *held_until = now,
                Presence::Connected(_) | Presence::Reconnecting => {}
            }
        }
    }

    /// Whether the seated people who count are on two sides or more. A room that is booked for one needs only one.
    fn is_contested(&self, counts: impl Fn(&Person) -> bool) -> bool {
        let mut seats = self.people.seated().filter(|person| counts(person)).filter_map(|person| person.seat);
        let Some(first) = seats.next() else { return false };
        let is_solo = self.setup.booking.as_ref().is_some_and(|booking| booking.players.len() == 1);
        is_solo || seats.any(|seat| !self.setup.mode.sides().are_allies(first, seat))
    }
}

/// The mode's seats, in an order in which even a table of two has two sides.
fn rivals_first(mode: &Mode) -> Vec<Seat> {
    let mut seats = mode.seats().to_vec();
    if let Some(rival) = seats.iter().position(|seat| !mode.sides().of(seats[0]).contains(seat)) {
        seats.swap(1, rival);
    }
    seats
}
