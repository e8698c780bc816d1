//! Everyone in a room, and every rule that moves one of them between the queue and a seat.

use super::bots::Bots;
use super::person::{Identity, LONGEST_HOLD, Person, Presence, SavedPerson};
use crate::room::request::{ClientKind, ConnectionId, SeatRequest};
use crate::room::setup::{RoomKind, RoomSetup};
use brickpong_driver::{Controller, RecordedMatch};
use brickpong_protocol::{Occupant, PersonId, Rotation, SEATS, Seat, Spectator, Strength, clean_name};
use brickpong_sim::Mode;
use std::time::{Duration, Instant};

/// Each player sees their own wall at the bottom. So in a player's mode the first sees the board as it was drawn.
const FROM_THE_BOTTOM: [Seat; SEATS] = [Seat::BOTTOM, Seat::TOP, Seat::RIGHT, Seat::LEFT];

pub(crate) struct Seating {
    /// In the order of their last move. So those with no seat are in order of turn, and those with one are in order
    /// of how long they have had it.
    people: Vec<Person>,
    /// How many people have ever come here.
    arrivals: u32,
    bots: Bots,
    /// The seats that the mode has in play, in the order to fill them.
    seats: Vec<Seat>,
    /// PonGo's clients are seated by number, as that game seats them. Otherwise two people face each other.
    by_number: bool,
}

// Who is where.
impl Seating {
    /// A booked room's seats are reserved from the start.
    pub(crate) fn new(setup: &RoomSetup, now: Instant) -> Seating {
        let by_number = setup.kind == RoomKind::Instant;
        let bots = Bots::new(setup.fills_with_bots.then_some(setup.strength));
        let seats = seats_in_order(&setup.mode, by_number);
        let mut seating = Seating { people: Vec::new(), arrivals: 0, bots, seats, by_number };
        let booked = setup.booking.iter().flat_map(|booking| &booking.players);
        for (booked, seat) in booked.zip(rivals_first(&setup.mode)) {
            let identity = Identity {
                id: seating.next_id(),
                name: booked.name.clone(),
                player: Some(booked.player),
                token: booked.token,
                client: ClientKind::Seated,
                source: None,
            };
            let mut person =
                Person::new(identity, Presence::Reserved { held_until: now + LONGEST_HOLD }, now);
            (person.seat, person.wants_seat) = (Some(seat), true);
            seating.people.push(person);
        }
        seating
    }

    pub(crate) fn restore(
        &mut self,
        people: Vec<SavedPerson>,
        arrivals: u32,
        bots: Bots,
        grace: Duration,
        now: Instant,
    ) {
        self.people = people.into_iter().map(|saved| Person::restore(saved, grace, now)).collect();
        (self.arrivals, self.bots) = (arrivals, bots);
    }

    pub(crate) fn arrivals(&self) -> u32 {
        self.arrivals
    }

    pub(crate) fn bots(&self) -> &Bots {
        &self.bots
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Person> {
        self.people.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Person> {
        self.people.iter_mut()
    }

    pub(crate) fn get(&self, id: PersonId) -> Option<&Person> {
        self.iter().find(|person| person.id() == id)
    }

    pub(crate) fn get_mut(&mut self, id: PersonId) -> Option<&mut Person> {
        self.iter_mut().find(|person| person.id() == id)
    }

    pub(crate) fn on(&mut self, connection: ConnectionId) -> Option<&mut Person> {
        self.iter_mut().find(|person| person.connection() == Some(connection))
    }

    pub(crate) fn in_seat(&self, seat: Seat) -> Option<&Person> {
        self.iter().find(|person| person.seat == Some(seat))
    }

    pub(crate) fn seated(&self) -> impl Iterator<Item = &Person> {
        self.iter().filter(|person| person.seat.is_some())
    }

    pub(crate) fn unseated(&self) -> impl Iterator<Item = &Person> {
        self.iter().filter(|person| person.seat.is_none() && !person.is_operator)
    }

    pub(crate) fn spectators(&self) -> u32 {
        self.unseated().filter_map(Person::connection).count() as u32
    }

    pub(crate) fn queue(&self) -> Vec<Spectator> {
        self.unseated().filter(|person| person.has_arrived()).map(Person::spectator).collect()
    }

    pub(crate) fn occupant(&self, seat: Seat) -> Option<Occupant> {
        let bot = || self.bots.occupant(seat).filter(|_| self.is_in_play(seat));
        self.in_seat(seat).map(Person::occupant).or_else(bot)
    }

    /// Who should play this seat of a match, and under what name. A `minder` steers for whoever is not there.
    pub(crate) fn controller(&self, seat: Seat, minder: Strength) -> Option<(Controller, &str)> {
        let Some(person) = self.in_seat(seat).filter(|person| person.has_arrived()) else {
            let (strength, name) = self.bots.at(seat).filter(|_| self.is_in_play(seat))?;
            return Some((Controller::Bot(strength), name));
        };
        let Identity { id, player, .. } = person.identity;
        let minder = person.needs_minding().then_some(minder);
        Some((Controller::Person { id, player, minder }, &person.identity.name))
    }

    pub(crate) fn is_in_play(&self, seat: Seat) -> bool {
        self.seats.contains(&seat)
    }

    pub(crate) fn has_free_seat(&self) -> bool {
        self.free_seats().next().is_some()
    }

    /// A seat with neither a person nor a bot.
    pub(crate) fn empty_seat(&self) -> Option<Seat> {
        self.free_seats().find(|&seat| self.bots.at(seat).is_none())
    }

    pub(crate) fn has_players(&self) -> bool {
        self.seated().any(Person::has_arrived)
    }

    pub(crate) fn is_anyone_ready(&self) -> bool {
        self.seated().any(|person| person.ready && !person.is_lost())
    }

    /// Counts those who are lost too, as a booked room does.
    pub(crate) fn is_everyone_ready(&self) -> bool {
        self.seated().all(|person| person.ready)
    }

    /// The seated people whom those who are ready wait for.
    pub(crate) fn awaited(&self) -> Vec<PersonId> {
        let unready = self.seated().filter(|person| !person.ready && !person.is_lost());
        if self.is_anyone_ready() { unready.map(Person::id).collect() } else { Vec::new() }
    }

    /// Whether someone with a seat has yet to come back since the room was restored.
    pub(crate) fn awaits_reconnection(&self) -> bool {
        self.seated().any(|person| person.presence == Presence::Reconnecting)
    }

    /// When [`Seating::expire`] next has something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.iter().flat_map(|person| [person.expiry(), person.minded_until]).flatten().min()
    }

    /// Those who would take a seat now, in order of turn.
    fn waiting(&self) -> impl Iterator<Item = &Person> {
        self.unseated().filter(|person| person.wants_seat && person.is_available())
    }

    fn free_seats(&self) -> impl Iterator<Item = Seat> {
        self.seats.iter().copied().filter(|&seat| self.in_seat(seat).is_none())
    }
}

// Coming and going.
impl Seating {
    /// Reserves a free seat if the person `sits`, and otherwise a place at the back.
    pub(crate) fn add(&mut self, request: SeatRequest, sits: bool, now: Instant) {
        let SeatRequest { player, token, client, wants_seat, is_operator, source, .. } = request;
        let (id, seat) = (self.next_id(), if sits { self.claim_seat() } else { None });
        let name = clean_name(&request.name).or_else(|| wants_seat.then(|| default_name(id, seat)));
        let identity = Identity { id, name: name.unwrap_or_default(), player, token, client, source };
        let mut person = Person::new(identity, Presence::Reserved { held_until: now + request.hold }, now);
        (person.seat, person.wants_seat) = (seat, wants_seat);
        (person.is_operator, person._permit) = (is_operator, request.permit);
        // Most rooms have four people for life.
        self.people.reserve_exact(1);
        self.people.push(person);
    }

    pub(crate) fn remove(&mut self, id: PersonId) -> Option<Person> {
        let index = self.people.iter().position(|person| person.id() == id)?;
        Some(self.people.remove(index))
    }

    /// Gives up the places whose time has run out. The `host` loses only the seat, and keeps a turn until that time.
    pub(crate) fn expire(&mut self, host: Option<(PersonId, Instant)>, now: Instant) {
        self.people.retain_mut(|person| {
            person.minded_until.take_if(|until| *until <= now);
            if person.expiry().is_none_or(|at| now < at) {
                return true;
            }
            let is_lost_host = |id| id == person.id() && person.is_lost() && person.can_queue();
            let Some((_, held_until)) = host.filter(|&(id, until)| is_lost_host(id) && now < until) else {
                return false;
            };
            (person.seat, person.ready, person.presence) = (None, false, Presence::Lost { held_until });
            true
        });
    }

    /// Gives those who have just dropped in the whole time again to find their paddles.
    pub(crate) fn renew_drop_ins(&mut self, now: Instant) {
        self.iter_mut().filter(|person| person.minded_until.is_some()).for_each(|person| person.drop_in(now));
    }

    /// Whoever has not come back since the room was restored is lost from now on.
    pub(crate) fn stop_awaiting_reconnection(&mut self, held_until: Instant) {
        let absent = self.iter_mut().filter(|person| person.presence == Presence::Reconnecting);
        absent.for_each(|person| person.lose(held_until));
    }

    /// Before a booked match no seat expires by itself: the start decides.
    pub(crate) fn hold_booked_seats(&mut self, now: Instant) {
        self.hold_seats_of_the_absent(|_| now + LONGEST_HOLD);
    }

    /// As a booked match starts. Only someone who came and was cut off still has their seat held.
    pub(crate) fn release_booked_seats(&mut self, grace: Duration, now: Instant) {
        self.hold_seats_of_the_absent(|person| {
            if person.is_lost() && !person.has_resigned { now + grace } else { now }
        });
    }

    fn hold_seats_of_the_absent(&mut self, until: impl Fn(&Person) -> Instant) {
        for person in self.iter_mut().filter(|person| person.seat.is_some()) {
            let until = until(person);
            if let Presence::Reserved { held_until } | Presence::Lost { held_until } = &mut person.presence {
                *held_until = until;
            }
        }
    }

    fn next_id(&mut self) -> PersonId {
        self.arrivals = self.arrivals.wrapping_add(1);
        PersonId(self.arrivals)
    }
}

// Turns.
impl Seating {
    /// Gives the free seats to those whose turn it is. In mid-match they drop in at that time.
    pub(crate) fn fill_seats(&mut self, mid_match: Option<Instant>) {
        while let Some(id) = { self.waiting().next().map(Person::id) }
            && let Some(seat) = self.claim_seat()
        {
            if let Some((person, now)) = self.move_to(id, Some(seat)).zip(mid_match) {
                person.drop_in(now);
            }
        }
    }

    /// Asking again keeps one's turn.
    pub(crate) fn sit(&mut self, id: PersonId) {
        if self.get(id).is_some_and(|person| !person.wants_seat)
            && let Some(person) = self.move_to(id, None)
        {
            if person.identity.name.is_empty() {
                person.identity.name = default_name(id, None);
            }
            if !person.can_queue() {
                // The new `welcome` brings it a token.
                (person.identity.client, person.welcomed_to) = (ClientKind::Queueing, None);
            }
            person.wants_seat = true;
        }
    }

    pub(crate) fn stand(&mut self, id: PersonId) {
        if self.get(id).is_some_and(|person| person.wants_seat)
            && let Some(person) = self.move_to(id, None)
        {
            (person.wants_seat, person.identity.client) = (false, ClientKind::Queueing);
        }
    }

    /// Those who kept the others waiting give their seats to the queue, if their clients know of one.
    pub(crate) fn unseat_the_awaited(&mut self) {
        for id in self.awaited() {
            if self.get(id).is_some_and(Person::can_queue) {
                self.stand(id);
            }
        }
        self.fill_seats(None);
    }

    /// If nobody with a seat is at the screen, nobody can say `ready`. One of them then gives way to the queue.
    pub(crate) fn relieve_the_absent(&mut self) {
        if self.waiting().next().is_none() || self.seated().any(Person::is_available) {
            return;
        }
        let absent = self.seated().find(|person| person.away && person.can_queue() && !person.ready);
        if let Some(id) = absent.map(Person::id) {
            self.move_to(id, None);
            self.fill_seats(None);
        }
    }

    /// After a match, sends as many of its players to the back of the queue as there are people who wait.
    pub(crate) fn rotate(&mut self, rotation: Rotation, recorded: &RecordedMatch) {
        let outcome = &recorded.result.outcome;
        let mut players: Vec<_> = (self.seated())
            .filter(|person| person.can_queue() && recorded.people.contains(&Some(person.id())))
            .filter_map(|person| Some((person.id(), person.seat?, person.is_available())))
            .collect();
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
        self.fill_seats(None);
        players.truncate(self.waiting().count());
        for (id, ..) in players {
            self.move_to(id, None);
        }
        self.fill_seats(None);
    }

    pub(crate) fn count_wins(&mut self, RecordedMatch { people, result, .. }: &RecordedMatch) {
        let stays = people.iter().zip(&result.participants);
        for (id, stay) in stays.filter(|(_, stay)| !stay.left && result.outcome.winners.contains(&stay.seat))
        {
            let wins = match id {
                Some(id) => self.get_mut(*id).map(|person| &mut person.wins),
                None => Some(&mut self.bots.wins[stay.seat.index()]),
            };
            if let Some(wins) = wins {
                *wins = wins.saturating_add(1);
            }
        }
    }

    /// Moves those whose seats the new mode has out of play, and has everyone welcomed again. Whoever can queue gives
    /// way to whoever cannot, and a later arrival to an earlier one.
    pub(crate) fn change_mode(&mut self, mode: &Mode) {
        self.seats = seats_in_order(mode, self.by_number);
        let mut seated: Vec<_> = self.seated().map(|person| (person.can_queue(), person.id())).collect();
        seated.sort();
        for &(_, id) in seated.iter().skip(self.seats.len()) {
            if let Some(person) = self.move_to(id, None) {
                person.identity.client = ClientKind::Queueing;
            }
        }
        for (_, id) in seated {
            if self.get(id).and_then(Person::seat).is_some_and(|seat| !self.is_in_play(seat)) {
                self.set_seat(id, None);
                let seat = self.claim_seat();
                self.set_seat(id, seat);
            }
        }
        self.fill_seats(None);
        self.iter_mut().for_each(|person| person.welcomed_to = None);
    }

    /// Puts someone in this seat, or with none at the back of the queue.
    fn move_to(&mut self, id: PersonId, seat: Option<Seat>) -> Option<&mut Person> {
        let mut person = self.remove(id)?;
        (person.seat, person.ready, person.minded_until) = (seat, false, None);
        self.people.push(person);
        self.people.last_mut()
    }
}

// Which seat.
impl Seating {
    pub(crate) fn set_bot(&mut self, seat: Seat, strength: Option<Strength>) {
        self.bots.strengths[seat.index()] = strength;
    }

    pub(crate) fn remove_bots(&mut self) {
        self.bots = Bots::new(None);
    }

    /// If just two people are left and they are neighbours, moves one whose client allows it opposite the other.
    pub(crate) fn face_each_other(&mut self) {
        let seated: Vec<&Person> = self.seated().collect();
        let [first, second] = seated[..] else { return };
        let change = [(second, first), (first, second)].into_iter().find_map(|(mover, other)| {
            let (from, to) = (mover.seat?, other.seat?.opposite());
            (mover.can_queue() && from != to && self.is_in_play(to)).then_some((mover.id(), from, to))
        });
        if let Some((id, from, to)) = change {
            self.set_seat(id, Some(to));
            if self.bots.at(from).is_none() {
                self.bots.swap(from, to);
            }
        }
    }

    /// The seat for the next person, who must then be put in it: opposite a lone person, or else an empty one, or
    /// else a bot's. A bot in the way moves to an empty seat, if there is one.
    fn claim_seat(&mut self) -> Option<Seat> {
        let empty = self.empty_seat();
        let Some(facing) = self.seat_facing_a_lone_person() else {
            return empty.or_else(|| self.free_seats().next());
        };
        if let Some(empty) = empty.filter(|_| self.bots.at(facing).is_some()) {
            self.bots.swap(facing, empty);
        }
        Some(facing)
    }

    fn seat_facing_a_lone_person(&self) -> Option<Seat> {
        let mut taken = self.seated().filter_map(Person::seat).filter(|&seat| self.is_in_play(seat));
        let facing = taken.next()?.opposite();
        (taken.next().is_none() && self.is_in_play(facing) && !self.by_number).then_some(facing)
    }

    /// Changes only the seat: the person keeps their turn, and stays ready.
    fn set_seat(&mut self, id: PersonId, seat: Option<Seat>) {
        if let Some(person) = self.get_mut(id) {
            person.seat = seat;
        }
    }
}

fn seats_in_order(mode: &Mode, by_number: bool) -> Vec<Seat> {
    let order = if by_number {
        &Seat::ALL
    } else if mode.is_shared() && mode.named_sides().is_empty() {
        &FROM_THE_BOTTOM
    } else {
        mode.seats()
    };
    order.iter().copied().filter(|seat| mode.seats().contains(seat)).collect()
}

/// The mode's seats, in an order in which even a table of two has two sides.
fn rivals_first(mode: &Mode) -> Vec<Seat> {
    let mut seats = mode.seats().to_vec();
    if let Some(rival) = seats.iter().position(|seat| !mode.sides().of(seats[0]).contains(seat)) {
        seats.swap(1, rival);
    }
    seats
}

fn default_name(id: PersonId, seat: Option<Seat>) -> String {
    format!("Player {}", seat.map_or(id.0 as usize, |seat| seat.index() + 1))
}
