//! Everyone in a room.

use super::person::{ConnectionId, Person};
use brickpong_protocol::{PersonId, Seat, Spectator};

/// In the order of their last move. So those with no seat are in order of turn, and those with one are in order
/// of how long they have had it.
#[derive(Default)]
pub(super) struct People {
    list: Vec<Person>,
    /// People who have ever come here.
    arrivals: u32,
}

impl People {
    pub(super) fn new(list: Vec<Person>, arrivals: u32) -> People {
        People { list, arrivals }
    }

    pub(super) fn arrivals(&self) -> u32 {
        self.arrivals
    }

    pub(super) fn next_id(&mut self) -> PersonId {
        self.arrivals = self.arrivals.wrapping_add(1);
        PersonId(self.arrivals)
    }

    pub(super) fn add(&mut self, person: Person) {
        // Most rooms have four people for life.
        self.list.reserve_exact(1);
        self.list.push(person);
    }

    pub(super) fn remove(&mut self, id: PersonId) -> Option<Person> {
        let index = self.list.iter().position(|person| person.id() == id)?;
        Some(self.list.remove(index))
    }

    /// Puts someone in this seat, or with none at the back of the queue.
    pub(super) fn move_to(&mut self, id: PersonId, seat: Option<Seat>) -> Option<&mut Person> {
        let person = self.remove(id)?;
        self.list.push(Person { seat, ready: false, minded_until: None, ..person });
        self.list.last_mut()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Person> {
        self.list.iter()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Person> {
        self.list.iter_mut()
    }

    pub(super) fn get(&self, id: PersonId) -> Option<&Person> {
        self.iter().find(|person| person.id() == id)
    }

    pub(super) fn get_mut(&mut self, id: PersonId) -> Option<&mut Person> {
        self.iter_mut().find(|person| person.id() == id)
    }

    pub(super) fn on(&mut self, connection: ConnectionId) -> Option<&mut Person> {
        self.iter_mut().find(|person| person.connection() == Some(connection))
    }

    pub(super) fn in_seat(&self, seat: Seat) -> Option<&Person> {
        self.iter().find(|person| person.seat == Some(seat))
    }

    pub(super) fn seated(&self) -> impl Iterator<Item = &Person> {
        self.iter().filter(|person| person.seat.is_some())
    }

    pub(super) fn unseated(&self) -> impl Iterator<Item = &Person> {
        self.iter().filter(|person| person.seat.is_none() && !person.is_operator)
    }

    /// Those who would take a seat now, in order of turn.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &Person> {
        self.unseated().filter(|person| person.wants_seat && person.is_available())
    }

    pub(super) fn spectators(&self) -> u32 {
        self.unseated().filter_map(Person::connection).count() as u32
    }

    pub(super) fn queue(&self) -> Vec<Spectator> {
        let spectator = |person: &Person| Spectator {
            id: person.id(),
            name: person.identity.name.clone(),
            player: person.identity.player,
            wants_seat: person.wants_seat,
            away: person.seems_away(),
        };
        self.unseated().filter(|person| person.has_arrived()).map(spectator).collect()
    }
}
