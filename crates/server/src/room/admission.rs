//! Coming into a room, and going out of it.

use super::seats::{Person, Presence};
use super::{Action, PeerId, Room, Stage};
use crate::secret::Token;
use brickpong_protocol::{ErrorCode, Phase, Refusal, Seat, ServerMessage, Still, Welcome, clean_name};
use std::time::Instant;

#[derive(Clone, Debug)]
pub(crate) struct Arrival {
    pub(crate) claim: Claim,
    /// For the `welcome`. A room does not know how often it is broadcast.
    pub(crate) broadcast_hz: u16,
}

#[derive(Clone, Debug)]
pub(crate) enum Claim {
    /// Any seat, which this token will take back. With no token, the seat lasts as long as the connection.
    NewSeat {
        name: String,
        token: Option<Token>,
    },
    OwnSeat {
        token: Token,
    },
    Spectate,
}

impl Room {
    pub(crate) fn join(&mut self, peer: PeerId, arrival: Arrival, now: Instant) -> Result<(), Refusal> {
        let (seat, token) = match arrival.claim {
            Claim::NewSeat { name, token } => (Some(self.seat_newcomer(peer, &name, token.as_ref())?), token),
            Claim::OwnSeat { token } => (Some(self.seat_again(peer, &token)?), Some(token)),
            Claim::Spectate => self.admit_spectator(peer).map(|()| (None, None))?,
        };
        let welcome = Welcome::builder()
            .room(self.code)
            .maybe_seat(seat)
            .maybe_token(token.map(Token::reveal))
            .physics_hz(self.setup.physics_hz)
            .broadcast_hz(arrival.broadcast_hz)
            .arena(self.setup.mode.arena())
            .rules(self.setup.mode.rules_sheet(self.setup.physics_hz))
            .build();
        self.actions.push(Action::Send(peer, ServerMessage::Welcome(Box::new(welcome))));

        self.changed = true;
        self.settle(now);
        self.actions.extend(self.what_was_missed().map(|message| Action::Send(peer, message)));
        Ok(())
    }

    /// What is on the others' screens, and will not be sent again.
    fn what_was_missed(&self) -> Option<ServerMessage> {
        match &self.stage {
            Stage::Gathering { result, .. } => result.clone().map(ServerMessage::GameOver),
            Stage::Match { play, .. } if self.phase() == Phase::Paused => {
                let world = play.world();
                let still = Still::builder()
                    .tick(world.tick())
                    .grid(world.grid().clone())
                    .snapshot(world.snapshot())
                    .build();
                Some(ServerMessage::Still(Box::new(still)))
            }
            _ => None,
        }
    }

    /// The connection has ended without a `leave`. `deliberate` if it was closed in good order.
    pub(crate) fn disconnect(&mut self, peer: PeerId, deliberate: bool, now: Instant) {
        // A page that reloads in mid-match may close in good order too.
        let holds_seat = !deliberate || !matches!(self.stage, Stage::Gathering { .. });
        match self.seats.person_at(peer) {
            Some((_, person)) if holds_seat && person.token.is_some() => {
                person.presence = Presence::Lost { held_until: now + self.seat_grace };
                self.changed = true;
            }
            _ => self.remove(peer),
        }
        self.settle(now);
    }

    pub(super) fn remove(&mut self, peer: PeerId) {
        if let Some((seat, _)) = self.seats.person_at(peer) {
            self.seats.place(seat).person = None;
            self.changed = true;
        } else if let Some(index) = self.spectators.iter().position(|spectator| *spectator == peer) {
            self.spectators.swap_remove(index);
            self.changed = true;
        }
    }

    fn seat_newcomer(&mut self, peer: PeerId, name: &str, token: Option<&Token>) -> Result<Seat, Refusal> {
        let full = || Refusal::new(ErrorCode::RoomFull, "All four seats are taken. You can still watch.");
        let seat = self.seats.seat_for_person().ok_or_else(full)?;
        self.seats.arrivals = self.seats.arrivals.wrapping_add(1);
        self.seats.place(seat).person = Some(Person {
            number: self.seats.arrivals,
            name: clean_name(name).unwrap_or_else(|| format!("Player {}", seat.index() + 1)),
            token: token.map(Token::hash),
            presence: Presence::Connected(peer),
            ready: false,
            away: false,
            wins: 0,
        });
        Ok(seat)
    }

    fn seat_again(&mut self, peer: PeerId, token: &Token) -> Result<Seat, Refusal> {
        let hash = Some(token.hash());
        let gone = || Refusal::new(ErrorCode::BadToken, "That seat is no longer held for you.");
        let (seat, person) =
            self.seats.people_mut().find(|(_, person)| person.token == hash).ok_or_else(gone)?;
        person.away = false;
        if let Presence::Connected(older) = std::mem::replace(&mut person.presence, Presence::Connected(peer))
        {
            let reason =
                Refusal::new(ErrorCode::Replaced, "Your seat is now played from another tab or device.");
            self.actions.push(Action::Dismiss(older, Some(reason)));
        }
        if let Stage::Match { play, .. } = &mut self.stage {
            play.forget_inputs(seat);
        }
        Ok(seat)
    }

    fn admit_spectator(&mut self, peer: PeerId) -> Result<(), Refusal> {
        if self.spectators.len() >= self.max_spectators {
            let cause = format!("This room has its limit of {} spectators.", self.max_spectators);
            return Err(Refusal::new(ErrorCode::SpectatorsFull, cause));
        }
        self.spectators.push(peer);
        Ok(())
    }
}
