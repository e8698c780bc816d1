//! Getting a seat, connecting to it, and going out of a room.

use super::action::Action;
use super::seats::{ConnectionId, Person, Presence};
use super::state::{PhaseState, Room};
use crate::secret::{Token, TokenHash};
use brickpong_protocol::{ErrorCode, Phase, Refusal, Seat, ServerMessage, Still, Welcome, clean_name};
use std::time::{Duration, Instant};

/// Asks for any seat, on behalf of whoever will show the token. It needs no connection.
#[derive(Clone)]
pub(crate) struct SeatRequest {
    pub(crate) name: String,
    pub(crate) token: TokenHash,
    /// Whether the seat outlasts a lost connection. It does not for a client that is never told its token.
    pub(crate) resumable: bool,
    /// How long the seat waits for its first connection.
    pub(crate) hold: Duration,
}

/// What a connection shows to be let into a room.
#[derive(Clone)]
pub(crate) enum Credential {
    /// For the seat that is reserved or held for it.
    Token(Token),
    Spectator,
}

impl Room {
    /// Sets a seat aside. The others hear of it with the room's next change.
    pub(crate) fn reserve(&mut self, request: SeatRequest, now: Instant) -> Result<(), Refusal> {
        let full = || Refusal::new(ErrorCode::RoomFull, "All four seats are taken. You can still watch.");
        let seat = self.seats.seat_for_person().ok_or_else(full)?;
        self.seats.arrivals = self.seats.arrivals.wrapping_add(1);
        self.seats.place(seat).person = Some(Person {
            number: self.seats.arrivals,
            name: clean_name(&request.name).unwrap_or_else(|| format!("Player {}", seat.index() + 1)),
            token: request.token,
            resumable: request.resumable,
            presence: Presence::Reserved { held_until: now + request.hold },
            ready: false,
            away: false,
            wins: 0,
        });
        self.update(now);
        Ok(())
    }

    pub(crate) fn connect(
        &mut self,
        connection: ConnectionId,
        credential: Credential,
        now: Instant,
    ) -> Result<(), Refusal> {
        let (seat, token) = match credential {
            Credential::Token(token) => (Some(self.take_seat(connection, &token)?), Some(token)),
            Credential::Spectator => self.admit_spectator(connection).map(|()| (None, None))?,
        };
        let welcome = Welcome::builder()
            .room(self.code)
            .maybe_seat(seat)
            .maybe_token(token.map(Token::reveal))
            .physics_hz(self.setup.physics_hz)
            .broadcast_hz(self.config.broadcast_hz)
            .arena(self.setup.mode.arena())
            .rules(self.setup.mode.rules_sheet(self.setup.physics_hz))
            .build();
        self.actions.push_back(Action::Send(connection, ServerMessage::Welcome(Box::new(welcome))));

        self.changed = true;
        self.update(now);
        self.actions.extend(self.what_was_missed().map(|message| Action::Send(connection, message)));
        Ok(())
    }

    /// What is on the others' screens, and will not be sent again.
    fn what_was_missed(&self) -> Option<ServerMessage> {
        match &self.stage {
            PhaseState::BetweenMatches { result, .. } => result.clone().map(ServerMessage::GameOver),
            PhaseState::Match { play, .. } if self.phase() == Phase::Paused => {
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
    pub(crate) fn disconnect(&mut self, connection: ConnectionId, deliberate: bool, now: Instant) {
        // A page that reloads in mid-match may close in good order too.
        let holds_seat = !deliberate || !matches!(self.stage, PhaseState::BetweenMatches { .. });
        match self.seats.person_at(connection) {
            Some((_, person)) if holds_seat && person.resumable => {
                person.presence = Presence::Lost { held_until: now + self.config.seat_grace };
                self.changed = true;
            }
            _ => self.remove(connection),
        }
        self.update(now);
    }

    pub(super) fn remove(&mut self, connection: ConnectionId) {
        if let Some((seat, _)) = self.seats.person_at(connection) {
            self.seats.place(seat).person = None;
            self.changed = true;
        } else if let Some(index) = self.spectators.iter().position(|spectator| *spectator == connection) {
            self.spectators.swap_remove(index);
            self.changed = true;
        }
    }

    fn take_seat(&mut self, connection: ConnectionId, token: &Token) -> Result<Seat, Refusal> {
        let hash = token.hash();
        let gone = || Refusal::new(ErrorCode::BadToken, "That seat is no longer held for you.");
        let (seat, person) =
            self.seats.people_mut().find(|(_, person)| person.token == hash).ok_or_else(gone)?;
        person.away = false;
        if let Presence::Connected(older) =
            std::mem::replace(&mut person.presence, Presence::Connected(connection))
        {
            let reason =
                Refusal::new(ErrorCode::Replaced, "Your seat is now played from another tab or device.");
            self.actions.push_back(Action::Dismiss(older, Some(reason)));
        }
        if let PhaseState::Match { play, .. } = &mut self.stage {
            play.forget_inputs(seat);
        }
        Ok(seat)
    }

    fn admit_spectator(&mut self, connection: ConnectionId) -> Result<(), Refusal> {
        if self.spectators.len() >= self.config.max_spectators as usize {
            let cause = format!("This room has its limit of {} spectators.", self.config.max_spectators);
            return Err(Refusal::new(ErrorCode::SpectatorsFull, cause));
        }
        self.spectators.push(connection);
        Ok(())
    }
}
