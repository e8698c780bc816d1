//! Everyone in a room, where each of them is, and which seat the next one gets.

use super::Bots;
use super::holds::Holds;
use super::person::{Claim, Identity, LONGEST_HOLD, Person, Presence, SavedPerson};
use crate::room::request::{ClientKind, ConnectionId, SeatRequest};
use crate::room::setup::{RoomConfig, RoomKind, RoomSetup};
use brickpong_driver::Controller;
use brickpong_protocol::{Occupant, PersonId, SEATS, Seat, Spectator, Strength, clean_name};
use brickpong_sim::Mode;
use std::time::Instant;

/// Each player sees their own wall at the bottom. So in a player's mode the first sees the board as it was drawn.
const FROM_THE_BOTTOM: [Seat; SEATS] = [Seat::BOTTOM, Seat::TOP, Seat::RIGHT, Seat::LEFT];

pub(crate) struct Seating {
    /// In the order of their last move. So those with no seat are in order of turn, and those with one are in order
    /// of how long they have had it.
    pub(super) people: Vec<Person>,
    /// How many people have ever come here.
    arrivals: u32,
    pub(super) bots: Bots,
    holds: Holds,
    /// The seats that the mode has in play, in the order to fill them.
    seats: Vec<Seat>,
    /// The seats that have lost their last life in the running match. Nobody is given one.
    out: [bool; SEATS],
    /// PonGo's clients are seated by number, as that game seats them. Otherwise two people face each other.
    by_number: bool,
}

// Who is where.
impl Seating {
    /// A booked room's seats are reserved from the start.
    pub(crate) fn new(setup: &RoomSetup, config: &RoomConfig, now: Instant) -> Seating {
        let by_number = setup.kind == RoomKind::Instant;
        let bots = Bots::new(setup.fills_with_bots.then_some(setup.strength));
        let seats = seats_in_order(&setup.mode, by_number);
        let (holds, out) = (Holds::new(setup, config), [false; SEATS]);
        let mut seating = Seating { people: Vec::new(), arrivals: 0, bots, holds, seats, out, by_number };
        let booked = setup.booking.iter().flat_map(|booking| &booking.players);
        for (booked, seat) in booked.zip(rivals_first(&setup.mode)) {
            let identity = Identity {
                id: seating.next_id(),
                name: booked.name.clone(),
                player: Some(booked.player),
                token: booked.token,
                client: ClientKind::Seated,
                source: None,
                program: booked.program,
            };
            let mut person =
                Person::new(identity, Presence::Reserved { held_until: now + LONGEST_HOLD }, now);
            (person.seat, person.wants_seat) = (Some(seat), true);
            seating.people.push(person);
        }
        seating
    }

    pub(crate) fn restore(&mut self, people: Vec<SavedPerson>, arrivals: u32, bots: Bots, now: Instant) {
        self.people = people.into_iter().map(|saved| Person::restore(saved, now)).collect();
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
    pub(crate) fn controller(&self, seat: Seat, minder: Option<Strength>) -> Option<(Controller, &str)> {
        let Some(person) = self.in_seat(seat).filter(|person| person.has_arrived()) else {
            let (strength, name) = self.bots.at(seat).filter(|_| self.is_in_play(seat))?;
            return Some((Controller::Bot(strength), name));
        };
        let Identity { id, player, program, .. } = person.identity;
        let minder = minder.filter(|_| person.needs_minding());
        Some((Controller::Person { id, player, minder, program }, &person.identity.name))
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

    pub(crate) fn unready_everyone(&mut self) {
        self.iter_mut().for_each(|person| person.ready = false);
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

    /// Whether people or bots would play on two sides or more of a mode of sides, even without the one `leaving`.
    pub(crate) fn has_rivals(&self, mode: &Mode, leaving: Option<PersonId>) -> bool {
        let plays = |person: &Person| person.has_arrived() && Some(person.id()) != leaving;
        let is_played = |&seat: &Seat| self.bots.at(seat).is_some() || self.in_seat(seat).is_some_and(plays);
        mode.is_played_by_sides() && mode.sides().are_opposed(self.seats.iter().copied().filter(is_played))
    }

    fn free_seats(&self) -> impl Iterator<Item = Seat> {
        self.seats.iter().copied().filter(|&seat| self.in_seat(seat).is_none() && !self.out[seat.index()])
    }
}

// Coming and going.
impl Seating {
    /// Reserves a free seat if the person `sits`, and otherwise a place at the back.
    pub(crate) fn add(&mut self, request: SeatRequest, sits: bool, now: Instant) {
        let SeatRequest { player, token, client, wants_seat, is_operator, source, program, .. } = request;
        let (id, seat) = (self.next_id(), if sits { self.claim_seat() } else { None });
        let name = clean_name(&request.name).or_else(|| wants_seat.then(|| default_name(id, seat)));
        let identity =
            Identity { id, name: name.unwrap_or_default(), player, token, client, source, program };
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

    /// Takes away the places whose hold has run out. The `host` loses only a seat, and keeps a turn.
    pub(crate) fn expire(&mut self, host: Option<PersonId>, now: Instant) {
        self.iter_mut().for_each(|person| _ = person.minded_until.take_if(|until| *until <= now));
        let has_lapsed =
            |holds: &Holds, person: &Person| holds.expiry(person, host).is_some_and(|at| at <= now);
        let lapsed_host = host.and_then(|id| self.get(id)).filter(|host| has_lapsed(&self.holds, host));
        if let Some(id) = lapsed_host.filter(|host| host.can_queue()).map(Person::id) {
            self.move_to(id, None);
        }
        self.people.retain(|person| !has_lapsed(&self.holds, person));
    }

    /// When [`Seating::expire`] next has something to do.
    pub(crate) fn deadline(&self, host: Option<PersonId>) -> Option<Instant> {
        self.iter().filter_map(|person| self.holds.deadline(person, host)).min()
    }

    /// No hold runs down until [`Seating::run_holds`].
    pub(crate) fn stop_holds(&mut self, now: Instant) {
        self.holds.stop(now);
    }

    pub(crate) fn run_holds(&mut self, now: Instant) {
        self.holds.run(&mut self.people, now);
    }

    /// Makes room in a full queue, if anyone in it but the `host` has been gone for longer than a seat is held.
    pub(crate) fn drop_a_long_absentee(&mut self, host: Option<PersonId>, now: Instant) -> bool {
        let is_absentee =
            |person: &&Person| Some(person.id()) != host && self.holds.is_long_gone(person, now);
        let last = self.unseated().filter(is_absentee).last().map(Person::id);
        last.and_then(|id| self.remove(id)).is_some()
    }

    /// Whoever has not come back since the room was restored is lost from now on.
    pub(crate) fn stop_awaiting_reconnection(&mut self, now: Instant) {
        let absent = self.iter_mut().filter(|person| person.presence == Presence::Reconnecting);
        absent.for_each(|person| person.lose(now));
    }

    /// As a booked match starts. Only someone who came and was cut off still has their seat held.
    pub(crate) fn release_booked_seats(&mut self) {
        self.people.retain(|person| person.seat.is_none() || person.has_arrived() && !person.has_resigned);
    }

    /// Puts someone in this seat, or with none at the back of the queue.
    pub(super) fn move_to(&mut self, id: PersonId, seat: Option<Seat>) -> Option<&mut Person> {
        let mut person = self.remove(id)?;
        (person.seat, person.ready, person.minded_until) = (seat, false, None);
        person.claim = Claim::YetToPlay;
        self.people.push(person);
        self.people.last_mut()
    }

    fn next_id(&mut self) -> PersonId {
        self.arrivals = self.arrivals.wrapping_add(1);
        PersonId(self.arrivals)
    }
}

// Which seat.
impl Seating {
    pub(super) fn set_mode(&mut self, mode: &Mode) {
        self.seats = seats_in_order(mode, self.by_number);
    }

    pub(crate) fn set_out_seats(&mut self, out: [bool; SEATS]) {
        self.out = out;
    }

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
    pub(super) fn claim_seat(&mut self) -> Option<Seat> {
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
        let is_free = self.free_seats().any(|seat| seat == facing);
        (taken.next().is_none() && is_free && !self.by_number).then_some(facing)
    }

    /// Changes only the seat: the person keeps their turn, and stays ready.
    pub(super) fn set_seat(&mut self, id: PersonId, seat: Option<Seat>) {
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

pub(super) fn default_name(id: PersonId, seat: Option<Seat>) -> String {
    format!("Player {}", seat.map_or(id.0 as usize, |seat| seat.index() + 1))
}
