//! What clients say to a room.

use super::client::Client;
use super::driver::{Run, SHORT_MODES};
use crate::room::ConnectionId;
use brickpong_protocol::{
    ClientMessage, Input, PersonId, Reaction, Rotation, Seat, Steering, Strength, Tick,
};
use rand::RngExt;
use rand::seq::IndexedRandom;

impl Run {
    /// Any message but `leave` and the kicks. It comes from the host half the time.
    pub(super) fn say_anything(&mut self, but_not: Option<ConnectionId>) {
        let (seat, coin) = (*Seat::ALL.choose(&mut self.random).unwrap(), self.random.random_bool(0.4));
        let message = match self.random.random_range(0..17) {
            0 => ClientMessage::Away { away: coin },
            1 | 2 => ClientMessage::Pause { paused: coin },
            3 => ClientMessage::Resume,
            4 => ClientMessage::Unready,
            5 if but_not.is_none() => ClientMessage::Start,
            6 => ClientMessage::AddBot { seat: Some(seat), strength: coin.then_some(Strength::Hard) },
            7 => ClientMessage::RemoveBot { seat },
            8 => ClientMessage::Rename { name: format!("N{}", self.random.random_range(0..3)) },
            9 => ClientMessage::Stand,
            10 => ClientMessage::SetMode { mode: SHORT_MODES.choose(&mut self.random).unwrap().0.to_owned() },
            11 => ClientMessage::SetRotation {
                rotation: if coin { Rotation::WinnerStays } else { Rotation::Everyone },
            },
            12 => ClientMessage::SetDropIn { allowed: coin },
            13 => ClientMessage::Lock { locked: coin && but_not.is_none() },
            14 => ClientMessage::MakeHost { id: self.anyone() },
            15 => ClientMessage::React { reaction: Reaction::Clap },
            _ => ClientMessage::Sit,
        };
        if let ClientMessage::SetMode { mode } = &message {
            // By the rules that asks everyone to get ready again.
            if but_not.is_some() {
                return;
            }
            self.may_have_lost_seats |= ["pair", "rivals"].contains(&mode.as_str());
        }
        let speaker = if self.random.random_bool(0.5) { self.host() } else { self.any_connection() };
        if let Some(speaker) = speaker.filter(|speaker| Some(*speaker) != but_not) {
            self.say(speaker, message);
        }
    }

    pub(super) fn kick(&mut self) {
        let seat = *Seat::ALL.choose(&mut self.random).unwrap();
        let by_seat = self.random.random_bool(0.5);
        let message = if by_seat {
            ClientMessage::Kick { seat }
        } else {
            ClientMessage::KickPerson { id: self.anyone() }
        };
        if let Some(host) = self.host() {
            self.say(host, message);
            self.clients.iter_mut().for_each(|client| client.held_until = None);
        }
    }

    pub(super) fn steer(&mut self) {
        let target = Steering::Target(self.random.random_range(-9999..300_000));
        let steering =
            *[Steering::Stop, Steering::Lower, Steering::Raise, target].choose(&mut self.random).unwrap();
        let now = self.room().current_match().map_or(0, |current| current.world().tick().0);
        let tick = self
            .random
            .random_bool(0.5)
            .then(|| Tick((now + self.random.random_range(0..40)).saturating_sub(10)));
        let mut input = if self.random.random_bool(0.1) {
            Input::act(now, tick)
        } else {
            Input::new(now, steering, tick)
        };
        input.action |= self.random.random_bool(0.1);
        self.someone_says(ClientMessage::Input(input));
    }

    pub(super) fn someone_says(&mut self, message: ClientMessage) {
        if let Some(connection) = self.any_connection() {
            self.say(connection, message);
        }
    }

    pub(super) fn any_connection(&mut self) -> Option<ConnectionId> {
        self.open_connections().choose(&mut self.random).copied()
    }

    pub(super) fn host(&self) -> Option<ConnectionId> {
        let is_host = |client: &&Client| client.is_open() && client.room().host_id == Some(client.id());
        self.clients.iter().find(is_host).map(|client| client.connection)
    }

    /// Someone who is or was in the room.
    fn anyone(&mut self) -> PersonId {
        self.clients.choose(&mut self.random).map_or(PersonId(0), Client::id)
    }
}
