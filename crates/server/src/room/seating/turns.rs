//! Every rule that moves someone between the queue and a seat.
//!
//! Seats go to the queue in order, and whoever is away is passed over but keeps their turn. Whoever has had their turn,
//! or let it pass, goes to the back. Whoever loses a seat through no doing of their own goes to the front.

use super::person::{Claim, Person};
use super::seats::{Seating, default_name};
use crate::room::request::ClientKind;
use brickpong_protocol::{GameOver, PersonId, Rotation};
use brickpong_sim::Mode;
use std::time::Instant;

/// When a free seat is given out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opening {
    BetweenMatches,
    Countdown,
    /// Whoever takes it drops in at this time.
    MidMatch(Instant),
}

impl Seating {
    /// Gives the free seats to those whose turn it is.
    pub(crate) fn fill_seats(&mut self, opening: Opening) {
        while let Some(id) = { self.waiting(opening).next().map(Person::id) }
            && let Some(seat) = self.claim_seat()
        {
            if let (Some(person), Opening::MidMatch(now)) = (self.move_to(id, Some(seat)), opening) {
                person.drop_in(now);
            }
        }
    }

    /// Asking again keeps one's turn.
    pub(crate) fn sit(&mut self, id: PersonId) {
        if self.get(id).is_some_and(|person| !person.wants_seat) {
            self.move_to(id, None);
        }
        let Some(person) = self.get_mut(id).filter(|person| person.seat.is_none()) else { return };
        if person.identity.name.is_empty() {
            person.identity.name = default_name(id, None);
        }
        if !person.can_queue() {
            // The new `welcome` brings it a token.
            (person.identity.client, person.welcomed_to) = (ClientKind::Queueing, None);
        }
        (person.wants_seat, person.has_missed_a_start) = (true, false);
    }

    pub(crate) fn stand(&mut self, id: PersonId) {
        if self.get(id).is_some_and(|person| person.wants_seat)
            && let Some(person) = self.move_to(id, None)
        {
            (person.wants_seat, person.identity.client) = (false, ClientKind::Queueing);
        }
    }

    /// Those who let the ready timer run out go to the back of the queue, if their clients know of one. The second time
    /// in a row they stop asking for a seat. A side's last player stays, unless someone can take their place.
    pub(crate) fn unseat_the_overdue(&mut self, overdue: &[PersonId], mode: &Mode) {
        for &id in overdue {
            let is_last_rival = self.has_rivals(mode, None) && !self.has_rivals(mode, Some(id));
            let is_needed = is_last_rival && self.waiting(Opening::Countdown).next().is_none();
            let Some(person) = self.get_mut(id).filter(|person| person.can_queue() && !is_needed) else {
                continue;
            };
            if std::mem::replace(&mut person.has_missed_a_start, true) {
                self.stand(id);
            } else {
                self.move_to(id, None);
            }
            self.fill_seats(Opening::Countdown);
        }
    }

    /// If nobody with a seat is at the screen, nobody can say `ready`. One of them then gives way to the queue.
    pub(crate) fn relieve_the_absent(&mut self) {
        if self.waiting(Opening::BetweenMatches).next().is_none() || self.seated().any(Person::is_available) {
            return;
        }
        let absent = self.seated().find(|person| person.away && person.can_queue() && !person.ready);
        if let Some(id) = absent.map(Person::id) {
            self.move_to(id, None);
            self.fill_seats(Opening::BetweenMatches);
        }
    }

    pub(crate) fn count_wins(&mut self, result: &GameOver) {
        let winners = &result.outcome.winners;
        for stay in result.participants.iter().filter(|stay| !stay.left && winners.contains(&stay.seat)) {
            let wins = match stay.person {
                Some(id) => self.get_mut(id).map(|person| &mut person.wins),
                None => Some(&mut self.bots.wins[stay.seat.index()]),
            };
            if let Some(wins) = wins {
                *wins = wins.saturating_add(1);
            }
        }
    }

    /// After a match, sends as many of its players to the back of the queue as there are people who wait.
    pub(crate) fn rotate(&mut self, rotation: Rotation, result: &GameOver) {
        let (outcome, mut players) = (&result.outcome, Vec::new());
        for person in self.iter_mut() {
            let id = person.id();
            let has_played = result.participants.iter().any(|stay| stay.person == Some(id) && !stay.left);
            let Some(seat) = person.seat.filter(|_| has_played) else { continue };
            let stays_on = outcome.winners.contains(&seat) && rotation != Rotation::Everyone;
            person.claim = if stays_on { Claim::HasWon } else { Claim::HasPlayed };
            players.extend(person.can_queue().then(|| (id, seat, person.is_available())));
        }
        match rotation {
            Rotation::Everyone => players.sort_by_key(|&(.., is_available)| is_available),
            Rotation::WinnerStays => {
                // Of several winners only one stays, or a team that keeps winning would keep everyone out.
                let winner = players.iter().rposition(|(_, seat, _)| outcome.winners.contains(seat));
                winner.map(|index| players.remove(index));
                players.sort_by_key(|&(_, seat, is_available)| (is_available, outcome.scores[seat.index()]));
            }
            Rotation::None | Rotation::Unknown => players.clear(),
        }
        self.fill_seats(Opening::BetweenMatches);
        players.truncate(self.waiting(Opening::BetweenMatches).count());
        for (id, ..) in players {
            self.move_to(id, None);
        }
        self.fill_seats(Opening::BetweenMatches);
    }

    /// Moves those whose seats the new mode has out of play, and has everyone welcomed again. If it has too few, they
    /// go to whoever cannot queue, then by [`Claim`], and then to whoever has sat longest. The rest are next in turn.
    pub(crate) fn change_mode(&mut self, mode: &Mode, opening: Opening) {
        self.set_mode(mode);
        let mut seated: Vec<&Person> = self.seated().collect();
        seated.sort_by_key(|person| (person.can_queue(), person.claim));
        let seated: Vec<PersonId> = seated.into_iter().map(Person::id).collect();
        for &id in seated.iter().skip(mode.seats().len()).rev() {
            if let Some(person) = self.move_to(id, None) {
                person.identity.client = ClientKind::Queueing;
                self.people.rotate_right(1);
            }
        }
        for id in seated {
            if self.get(id).and_then(Person::seat).is_some_and(|seat| !self.is_in_play(seat)) {
                self.set_seat(id, None);
                let seat = self.claim_seat();
                self.set_seat(id, seat);
            }
        }
        self.fill_seats(opening);
        self.iter_mut().for_each(|person| person.welcomed_to = None);
    }

    /// Those who would take a seat now, in order of turn. Whoever has missed a start gets one only when they can say
    /// that they are ready.
    fn waiting(&self, opening: Opening) -> impl Iterator<Item = &Person> {
        let may_sit = move |person: &Person| opening == Opening::BetweenMatches || !person.has_missed_a_start;
        self.unseated().filter(move |person| person.wants_seat && person.is_available() && may_sit(person))
    }
}
