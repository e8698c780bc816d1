//! What each client message does, and who may send it.

use super::action::Action;
use super::seats::{ConnectionId, Person, Presence};
use super::setup::RoomKind;
use super::state::{PhaseState, Room};
use brickpong_protocol::{ClientMessage, ErrorCode, Input, Refusal, Seat, ServerMessage, Strength};
use std::time::Instant;

impl Room {
    pub(crate) fn receive(&mut self, connection: ConnectionId, message: ClientMessage, now: Instant) {
        if let Err(refusal) = self.handle(connection, message, now) {
            self.actions.push_back(Action::Send(connection, ServerMessage::Error(refusal)));
        }
        if self.changed {
            self.update(now);
        }
    }

    /// Of the people who are here, the one who came first. So a host who reloads gets the role back.
    pub(super) fn host(&self) -> Option<Seat> {
        let first = self.seats.people().min_by_key(|(_, person)| (person.is_lost(), person.number));
        first.map(|(seat, _)| seat).filter(|_| self.setup.kind == RoomKind::Created)
    }

    fn handle(
        &mut self,
        connection: ConnectionId,
        message: ClientMessage,
        now: Instant,
    ) -> Result<(), Refusal> {
        match message {
            ClientMessage::Input(input) => self.steer(connection, input)?,
            ClientMessage::Ping { id } => {
                let tick = self.running_match().map(|play| play.world().tick());
                self.actions.push_back(Action::Send(connection, ServerMessage::Pong { id, tick }));
            }
            ClientMessage::Ready => self.set_ready(connection, true)?,
            ClientMessage::Unready => self.set_ready(connection, false)?,
            ClientMessage::Away { away } => {
                self.changed |= std::mem::replace(&mut self.player(connection)?.1.away, away) != away;
            }
            ClientMessage::Leave => {
                self.remove(connection);
                self.actions.push_back(Action::Dismiss(connection, None));
            }
            ClientMessage::Start => {
                self.require_host(connection)?;
                if matches!(self.stage, PhaseState::BetweenMatches { .. }) {
                    self.count_down(now);
                }
            }
            ClientMessage::Pause { paused: wanted } => {
                self.require_host(connection)?;
                if let PhaseState::Match { paused, .. } = &mut self.stage {
                    self.changed |= std::mem::replace(paused, wanted) != wanted;
                }
            }
            ClientMessage::AddBot { seat, strength } => {
                self.require_host(connection)?;
                let seat = seat.or(self.seats.empty_seat()).ok_or_else(|| bad("No seat is empty."))?;
                self.set_bot(seat, Some(strength.unwrap_or(self.setup.strength)))?;
            }
            ClientMessage::RemoveBot { seat } => {
                self.require_host(connection)?;
                self.set_bot(seat, None)?;
            }
            ClientMessage::Kick { seat } => {
                self.require_host(connection)?;
                self.kick(seat)?;
            }
            ClientMessage::Join(_) => return Err(bad("This connection is in a room already.")),
            _ => return Err(bad("This server does not know that type of message.")),
        }
        Ok(())
    }

    fn steer(&mut self, connection: ConnectionId, input: Input) -> Result<(), Refusal> {
        let (seat, _) = self.player(connection)?;
        let steering = input.steering()?;
        // Held through a pause too, or a key that is let go in one would stay down.
        if let PhaseState::Match { play, .. } = &mut self.stage {
            play.steer(seat, input.seq, steering, input.tick);
        }
        Ok(())
    }

    fn set_ready(&mut self, connection: ConnectionId, ready: bool) -> Result<(), Refusal> {
        let gathering = matches!(self.stage, PhaseState::BetweenMatches { .. });
        let (_, person) = self.player(connection)?;
        if gathering {
            self.changed |= std::mem::replace(&mut person.ready, ready) != ready;
        }
        Ok(())
    }

    fn set_bot(&mut self, seat: Seat, bot: Option<Strength>) -> Result<(), Refusal> {
        let place = self.seats.place(seat);
        if place.person.is_some() {
            return Err(bad("A person has that seat."));
        }
        self.changed |= std::mem::replace(&mut place.bot, bot) != bot;
        Ok(())
    }

    fn kick(&mut self, seat: Seat) -> Result<(), Refusal> {
        if Some(seat) == self.host() {
            return Err(bad("The host leaves, and is not kicked."));
        }
        let person = self.seats.place(seat).person.take().ok_or_else(|| bad("No person has that seat."))?;
        if let Presence::Connected(connection) = person.presence {
            let reason = Refusal::new(ErrorCode::Kicked, "The host has removed you from the room.");
            self.actions.push_back(Action::Dismiss(connection, Some(reason)));
        }
        self.changed = true;
        Ok(())
    }

    fn player(&mut self, connection: ConnectionId) -> Result<(Seat, &mut Person), Refusal> {
        let watching = || Refusal::new(ErrorCode::NotSeated, "Only a player with a seat may do that.");
        self.seats.person_at(connection).ok_or_else(watching)
    }

    fn require_host(&mut self, connection: ConnectionId) -> Result<(), Refusal> {
        let host = self.host();
        match self.seats.person_at(connection) {
            Some((seat, _)) if Some(seat) == host => Ok(()),
            _ => Err(Refusal::new(ErrorCode::NotHost, "Only the room's host may do that.")),
        }
    }
}

fn bad(cause: &str) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, cause)
}
