//! Moving people between the queue and the seats.

use super::joining::default_name;
use super::live_match::RecordedMatch;
use super::person::{ClientKind, Person};
use super::state::Room;
use super::stays::Controller;
use brickpong_protocol::{PersonId, Rotation, Seat};
use std::time::Instant;

impl Room {
    /// Whether someone who can wait in the queue need not.
    pub(super) fn lets_people_sit(&self) -> bool {
        !self.is_booked() && (self.settings.drop_in || self.current_match().is_none())
    }

    /// Gives the free seats to those whose turn it is.
    pub(super) fn fill_seats(&mut self, now: Instant) {
        let is_in_match = self.current_match().is_some();
        while self.lets_people_sit()
            && let Some(id) = { self.people.waiting().next().map(Person::id) }
            && let Some(seat) = self.claim_seat()
        {
            if let Some(person) = self.people.move_to(id, Some(seat)).filter(|_| is_in_match) {
                person.drop_in(now);
            }
            self.throttle.changed = true;
        }
    }

    /// After a change of mode, moves those whose seats are out of play. Whoever can queue gives way to whoever
    /// cannot, and a later arrival to an earlier one.
    pub(super) fn fit_seats_to_mode(&mut self, now: Instant) {
        let mut seated: Vec<_> =
            self.people.seated().map(|person| (person.can_queue(), person.id())).collect();
        seated.sort();
        for &(_, id) in seated.iter().skip(self.setup.mode.seats().len()) {
            if let Some(person) = self.people.move_to(id, None) {
                person.identity.client = ClientKind::Queueing;
            }
        }
        for (_, id) in seated {
            if self.people.get(id).and_then(|person| person.seat).is_some_and(|seat| !self.is_in_play(seat)) {
                self.set_seat(id, None);
                let seat = self.claim_seat();
                self.set_seat(id, seat);
            }
        }
        self.fill_seats(now);
    }

    /// If nobody with a seat is at the screen, nobody can say `ready`. One of them then gives way to the queue.
    pub(super) fn relieve_the_absent(&mut self, now: Instant) {
        let is_stalled = self.is_between_matches()
            && self.people.waiting().next().is_some()
            && !self.people.seated().any(Person::is_available);
        let absent = self
            .people
            .seated()
            .find(|person| is_stalled && person.away && person.can_queue() && !person.ready);
        if let Some(id) = absent.map(Person::id) {
            self.people.move_to(id, None);
            self.fill_seats(now);
        }
    }

    /// Asking again keeps one's turn.
    pub(super) fn sit(&mut self, id: PersonId) {
        if self.people.get(id).is_some_and(|person| !person.wants_seat)
            && let Some(person) = self.people.move_to(id, None)
        {
            if person.identity.name.is_empty() {
                person.identity.name = default_name(id, None);
            }
            if !person.can_queue() {
                // The new `welcome` brings it a token.
                (person.identity.client, person.welcomed_to) = (ClientKind::Queueing, None);
            }
            person.wants_seat = true;
            self.throttle.changed = true;
        }
    }

    pub(super) fn stand(&mut self, id: PersonId) {
        if self.people.get(id).is_some_and(|person| person.wants_seat)
            && let Some(person) = self.people.move_to(id, None)
        {
            (person.wants_seat, person.identity.client) = (false, ClientKind::Queueing);
            self.throttle.changed = true;
        }
    }

    /// After a match, sends as many of its players to the back of the queue as there are people who wait.
    pub(super) fn rotate(&mut self, recorded: &RecordedMatch, now: Instant) {
        let outcome = &recorded.result.outcome;
        let mut players: Vec<_> = (self.people.seated())
            .filter(|person| person.can_queue() && recorded.people.contains(&Some(person.id())))
            .filter_map(|person| Some((person.id(), person.seat?, person.is_available())))
            .collect();
        match self.settings.rotation {
            Rotation::Everyone => players.sort_by_key(|&(.., is_available)| is_available),
            Rotation::WinnerStays => {
                // Of several winners only one stays, or a team that keeps winning would keep everyone out.
                let winner = players.iter().rposition(|(_, seat, _)| outcome.winners.contains(seat));
                winner.map(|index| players.remove(index));
                players.sort_by_key(|&(_, seat, is_available)| (is_available, outcome.scores[seat.index()]));
            }
            Rotation::None | Rotation::Unknown => players.clear(),
        }
        self.fill_seats(now);
        players.truncate(self.people.waiting().count());
        for (id, ..) in players {
            self.people.move_to(id, None);
        }
        self.fill_seats(now);
    }

    /// Brings a running match into line with the seats. A paused one stays exactly as it is, until it resumes.
    pub(super) fn update_lineup(&mut self) {
        let minder = self.setup.minder();
        let lineup =
            Seat::ALL.map(|seat| match self.people.in_seat(seat).filter(|person| person.has_arrived()) {
                Some(person) => {
                    let (id, player) = (person.id(), person.identity.player);
                    let minder = person.needs_minding().then_some(minder);
                    Some((Controller::Person { id, player, minder }, person.identity.name.clone()))
                }
                None => self
                    .bots
                    .at(seat)
                    .filter(|_| self.is_in_play(seat))
                    .map(|(strength, name)| (Controller::Bot(strength), name.to_owned())),
            });
        let Some(running) = self.running_match() else { return };
        for (seat, next) in Seat::ALL.into_iter().zip(&lineup) {
            running.assign(seat, next.as_ref().map(|(controller, name)| (*controller, name.as_str())));
        }
    }
}
