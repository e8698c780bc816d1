//! Who sits where.

use super::live_match::Controller;
use crate::secret::TokenHash;
use brickpong_protocol::{Occupant, SEATS, Seat, Strength};
use std::time::Instant;

const BOT_NAMES: [&str; SEATS] = ["Ricochet", "Mortar", "Volley", "Rubble"];

/// One connection to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConnectionId(pub(crate) u64);

pub(super) struct Seats {
    pub(super) places: [SeatState; SEATS],
    /// People ever seated here.
    pub(super) arrivals: u32,
}

#[derive(Default)]
pub(super) struct SeatState {
    pub(super) person: Option<Person>,
    /// The bot that plays here whenever no person does.
    pub(super) bot: Option<Strength>,
    pub(super) bot_wins: u32,
}

pub(super) struct Person {
    /// Counts up from the room's first person.
    pub(super) number: u32,
    pub(super) name: String,
    pub(super) token: TokenHash,
    /// Whether the seat outlasts a lost connection, and a restart.
    pub(super) resumable: bool,
    pub(super) presence: Presence,
    pub(super) ready: bool,
    /// Connected, but has asked for a bot to mind the paddle.
    pub(super) away: bool,
    pub(super) wins: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// Has not connected yet, and so takes no part in a match.
    Reserved {
        held_until: Instant,
    },
    Connected(ConnectionId),
    /// Was connected when the room was saved.
    Awaited,
    Lost {
        held_until: Instant,
    },
}

impl Person {
    pub(super) fn is_lost(&self) -> bool {
        matches!(self.presence, Presence::Lost { .. })
    }

    pub(super) fn has_arrived(&self) -> bool {
        !matches!(self.presence, Presence::Reserved { .. })
    }

    /// When the seat is freed, unless its person connects.
    fn expiry(&self) -> Option<Instant> {
        match self.presence {
            Presence::Reserved { held_until } | Presence::Lost { held_until } => Some(held_until),
            Presence::Connected(_) | Presence::Awaited => None,
        }
    }

    fn needs_minding(&self) -> bool {
        self.away || self.is_lost()
    }
}

impl Seats {
    pub(super) fn new(bot: Option<Strength>) -> Seats {
        Seats { places: std::array::from_fn(|_| SeatState { bot, ..SeatState::default() }), arrivals: 0 }
    }

    pub(super) fn place(&mut self, seat: Seat) -> &mut SeatState {
        &mut self.places[seat.index()]
    }

    pub(super) fn people(&self) -> impl Iterator<Item = (Seat, &Person)> {
        Seat::ALL
            .into_iter()
            .zip(&self.places)
            .filter_map(|(seat, place)| Some((seat, place.person.as_ref()?)))
    }

    pub(super) fn people_mut(&mut self) -> impl Iterator<Item = (Seat, &mut Person)> {
        let places = Seat::ALL.into_iter().zip(&mut self.places);
        places.filter_map(|(seat, place)| Some((seat, place.person.as_mut()?)))
    }

    pub(super) fn person_at(&mut self, peer: ConnectionId) -> Option<(Seat, &mut Person)> {
        self.people_mut().find(|(_, person)| person.presence == Presence::Connected(peer))
    }

    /// A seat with neither a person nor a bot.
    pub(super) fn empty_seat(&self) -> Option<Seat> {
        self.first_seat(|place| place.person.is_none() && place.bot.is_none())
    }

    /// An empty seat, or else a bot's.
    pub(super) fn seat_for_person(&self) -> Option<Seat> {
        self.empty_seat().or_else(|| self.first_seat(|place| place.person.is_none()))
    }

    fn first_seat(&self, fits: impl Fn(&SeatState) -> bool) -> Option<Seat> {
        Seat::ALL.into_iter().find(|seat| fits(&self.places[seat.index()]))
    }

    pub(super) fn next_expiry(&self) -> Option<Instant> {
        self.people().filter_map(|(_, person)| person.expiry()).min()
    }

    /// Frees the seats whose grace has run out, and tells whether there were any.
    pub(super) fn expire(&mut self, now: Instant) -> bool {
        let expired = |person: &mut Person| person.expiry().is_some_and(|at| at <= now);
        self.places.iter_mut().filter_map(|place| place.person.take_if(expired)).count() > 0
    }

    pub(super) fn count_win(&mut self, seat: Seat) {
        let place = self.place(seat);
        let wins = place.person.as_mut().map_or(&mut place.bot_wins, |person| &mut person.wins);
        *wins = wins.saturating_add(1);
    }

    /// Who should be playing this seat, and under what name.
    pub(super) fn controller(&self, seat: Seat, minder: Strength) -> Option<(Controller, &str)> {
        let place = &self.places[seat.index()];
        match place.person.as_ref().filter(|person| person.has_arrived()) {
            Some(person) => {
                let minder = person.needs_minding().then_some(minder);
                Some((Controller::Person { number: person.number, minder }, &person.name))
            }
            None => place.bot.map(|strength| (Controller::Bot(strength), BOT_NAMES[seat.index()])),
        }
    }

    pub(super) fn occupants(&self) -> [Option<Occupant>; SEATS] {
        std::array::from_fn(|index| match &self.places[index] {
            SeatState { person: Some(person), .. } => Some(
                Occupant::builder()
                    .name(person.name.clone())
                    .ready(person.ready)
                    .away(person.away || !matches!(person.presence, Presence::Connected(_)))
                    .wins(person.wins)
                    .build(),
            ),
            SeatState { bot, bot_wins, .. } => bot.map(|strength| {
                Occupant::builder()
                    .name(BOT_NAMES[index].to_owned())
                    .bot(strength)
                    .ready(true)
                    .away(false)
                    .wins(*bot_wins)
                    .build()
            }),
        })
    }
}
