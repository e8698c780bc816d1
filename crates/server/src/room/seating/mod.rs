//! Who is in a room, who has which seat, and whose turn is next. Only this folder can move a person.

mod holds;
mod person;
mod seats;
mod silence;
mod turns;

use brickpong_protocol::{Occupant, SEATS, Seat, Strength};
use serde::{Deserialize, Serialize};

pub(super) use person::{Claim, Identity, Person, SavedPerson, SavedPresence};
pub(super) use seats::Seating;
pub(super) use silence::Finding;
pub(crate) use silence::SILENCE_CHECKS_HZ;
pub(super) use turns::Opening;

const NAMES: [&str; SEATS] = ["Ricochet", "Mortar", "Volley", "Rubble"];

/// By seat.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bots {
    pub(crate) strengths: [Option<Strength>; SEATS],
    pub(crate) wins: [u32; SEATS],
}

impl Bots {
    fn new(strength: Option<Strength>) -> Bots {
        Bots { strengths: [strength; SEATS], wins: [0; SEATS] }
    }

    fn swap(&mut self, one: Seat, other: Seat) {
        self.strengths.swap(one.index(), other.index());
        self.wins.swap(one.index(), other.index());
    }

    /// The strength and name of this seat's bot.
    fn at(&self, seat: Seat) -> Option<(Strength, &'static str)> {
        self.strengths[seat.index()].map(|strength| (strength, NAMES[seat.index()]))
    }

    fn occupant(&self, seat: Seat) -> Option<Occupant> {
        let (strength, name) = self.at(seat)?;
        let wins = self.wins[seat.index()];
        Some(Occupant {
            name: name.to_owned(),
            bot: Some(strength.nearest_name()),
            program: false,
            ready: true,
            away: false,
            wins,
            player: None,
            id: None,
        })
    }
}
