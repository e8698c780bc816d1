//! What each client message does. Those that only the host may send are in `hosting.rs`.

use super::action::Action;
use super::objection::Objection;
use super::person::{ConnectionId, Person};
use super::setup::RoomKind;
use super::state::{PhaseState, Room};
use super::throttle::REACTIONS;
use crate::refusals::NAME_IS_LOCKED;
use brickpong_protocol::{ClientMessage, ErrorCode, PersonId, Reaction, Refusal, ServerMessage, clean_name};
use std::mem::replace;
use std::time::Instant;

impl Room {
    pub(crate) fn receive(&mut self, connection: ConnectionId, message: ClientMessage, now: Instant) {
        let Some(id) = self.people.on(connection).map(|person| person.id()) else { return };
        let was_changed = replace(&mut self.throttle.changed, false);
        if let Err(objection) = self.handle(id, connection, message, now) {
            self.actions.push_back(Action::Send(connection, objection.into_message()));
        }
        let has_changed = self.throttle.changed;
        self.throttle.changed |= was_changed;
        if has_changed {
            self.commit_change(id, now);
        }
    }

    fn handle(
        &mut self,
        id: PersonId,
        connection: ConnectionId,
        message: ClientMessage,
        now: Instant,
    ) -> Result<(), Objection> {
        let is_between_matches = self.is_between_matches();
        let (is_booked, awaits_booked_match) = (self.is_booked(), self.awaits_booked_match());
        let (person, changed) =
            (self.people.get_mut(id).expect("it is connected"), &mut self.throttle.changed);
        let watching = || Refusal::new(ErrorCode::NotSeated, "Only a player with a seat may do that.");
        if person.is_operator && !matches!(message, ClientMessage::Ping { .. } | ClientMessage::Leave) {
            return Err(watching().into());
        }
        match message {
            ClientMessage::Input(input) => {
                let seat = person.seat.ok_or_else(watching)?;
                input.steering_if_any()?;
                *changed |= person.minded_until.take().is_some();
                // Held through a pause too, or a key that is let go in one would stay down.
                if let PhaseState::Match { current, .. } = &mut self.phase {
                    current.hold_input(seat, input)?;
                }
            }
            ClientMessage::Ping { id } => {
                let tick = self.running_match().map(|running| running.world().tick());
                self.actions.push_back(Action::Send(connection, ServerMessage::Pong { id, tick }));
            }
            ClientMessage::Ready | ClientMessage::Unready => {
                person.seat.ok_or_else(watching)?;
                let ready = message == ClientMessage::Ready;
                *changed |= is_between_matches && replace(&mut person.ready, ready) != ready;
            }
            ClientMessage::Away { away } => {
                *changed |= replace(&mut person.away, away) != away;
            }
            ClientMessage::Rename { name } => {
                let name = clean_name(&name)
                    .ok_or_else(|| Objection::bad("A name needs a character that shows."))?;
                if self
                    .config
                    .moderation
                    .imposed_name(person.identity.player, &name, now + self.lag)
                    .is_some()
                {
                    return Err(Objection::ignored(NAME_IS_LOCKED));
                }
                *changed |= replace(&mut person.identity.name, name) != person.identity.name;
                self.tally.rename(&person.identity);
            }
            ClientMessage::React { reaction: Reaction::Unknown } => {
                return Err(Objection::bad("This server does not know that reaction."));
            }
            ClientMessage::React { reaction } => {
                if person.reactions.take(REACTIONS, now) {
                    let message = ServerMessage::Reaction { id, reaction };
                    self.actions.push_back(Action::Announce(message));
                }
            }
            ClientMessage::Sit | ClientMessage::Stand if is_booked => {
                return Err(Objection::ignored("The seats of this room are booked."));
            }
            ClientMessage::Leave if awaits_booked_match && person.seat.is_some() => {
                self.resign(id, connection, now)
            }
            ClientMessage::Sit => self.sit(id),
            ClientMessage::Stand => {
                let is_other_player = |other: &Person| other.wants_seat && other.id() != id;
                if self.setup.kind != RoomKind::Created && !self.people.iter().any(is_other_player) {
                    return Err(Objection::ignored("Quick play ends with its last player."));
                }
                self.stand(id);
            }
            ClientMessage::Leave => {
                *changed = true;
                self.people.remove(id);
                self.actions.push_back(Action::Dismiss(connection, None));
            }
            ClientMessage::Join(_) => return Err(Objection::bad("This connection is in a room already.")),
            ClientMessage::Unknown => {
                return Err(Objection::bad("This server does not know that type of message."));
            }
            for_the_host => self.handle_host(id, for_the_host, now)?,
        }
        Ok(())
    }
}
