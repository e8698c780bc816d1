//! Which seat a person gets. Only the mode's seats are in play, and two people face each other.

use super::person::Person;
use super::setup::RoomKind;
use super::state::Room;
use brickpong_protocol::{PersonId, Seat};

/// Each player sees their own wall at the bottom. So in a player's mode the first sees the board as it was drawn.
const FROM_THE_BOTTOM: [Seat; 4] = [Seat::BOTTOM, Seat::TOP, Seat::RIGHT, Seat::LEFT];

impl Room {
    pub(super) fn is_in_play(&self, seat: Seat) -> bool {
        self.setup.mode.seats().contains(&seat)
    }

    /// PonGo's clients are seated by number, as that game seats them.
    fn seats_by_number(&self) -> bool {
        self.setup.kind == RoomKind::Instant
    }

    /// The seats in play that no person has, in the order to fill them.
    fn free_seats(&self) -> impl Iterator<Item = Seat> {
        let mode = &self.setup.mode;
        let order = if self.seats_by_number() {
            &Seat::ALL
        } else if mode.is_shared() && mode.named_sides().is_empty() {
            &FROM_THE_BOTTOM
        } else {
            mode.seats()
        };
        order.iter().copied().filter(|&seat| self.is_in_play(seat) && self.people.in_seat(seat).is_none())
    }

    /// A seat with neither a person nor a bot.
    pub(super) fn empty_seat(&self) -> Option<Seat> {
        self.free_seats().find(|&seat| self.bots.at(seat).is_none())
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
        let mut taken =
            self.people.seated().filter_map(|person| person.seat).filter(|&seat| self.is_in_play(seat));
        let facing = taken.next()?.opposite();
        (taken.next().is_none() && self.is_in_play(facing) && !self.seats_by_number()).then_some(facing)
    }

    /// If just two people are left and they are neighbours, moves one whose client allows it opposite the other.
    pub(super) fn face_each_other(&mut self) {
        let seated: Vec<&Person> = self.people.seated().collect();
        let ([first, second], false) = (&seated[..], self.is_booked()) else { return };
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

    /// Changes only the seat: the person keeps their turn, and stays ready.
    pub(super) fn set_seat(&mut self, id: PersonId, seat: Option<Seat>) {
        if let Some(person) = self.people.get_mut(id) {
            person.seat = seat;
        }
    }
}
