//! What clients and machines do to a room.

use super::client::Client;
use super::driver::Run;
use crate::room::{Credential, SeatRequest};
use crate::secret::Token;
use brickpong_protocol::{ClientMessage, ErrorCode, Format, Input, Phase, Seat, Steering, Strength, Tick};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::time::Duration;

impl Run {
    /// One tick's worth.
    pub(super) fn behave(&mut self, faults_a_second: f64) {
        let hz = f64::from(self.physics_hz());
        if self.random.random_bool(10.0 / hz) {
            self.steer();
        }
        if self.random.random_bool(2.0 / hz) {
            self.someone_says(ClientMessage::Ready);
        }
        if self.random.random_bool(faults_a_second / hz) {
            self.fault();
        }
    }

    fn fault(&mut self) {
        let (seat, coin) = (*Seat::ALL.choose(&mut self.random).unwrap(), self.random.random_bool(0.4));
        match self.random.random_range(0..25) {
            0..4 => self.arrive(),
            4 => _ = self.enter(Credential::Spectator),
            5..9 => self.use_a_token(),
            9..12 => self.drop_someone(coin),
            12..15 => self.clients.choose(&mut self.random).iter().for_each(|client| client.stall(coin)),
            15 => self.someone_says(ClientMessage::Leave),
            16 => self.someone_says(ClientMessage::Away { away: coin }),
            17 => self.someone_says(ClientMessage::Pause { paused: coin }),
            18 => self.someone_says(if coin { ClientMessage::Unready } else { ClientMessage::Start }),
            19 => self.someone_says(ClientMessage::AddBot {
                seat: Some(seat),
                strength: coin.then_some(Strength::Hard),
            }),
            20 => self.someone_says(ClientMessage::RemoveBot { seat }),
            21 => {
                self.someone_says(ClientMessage::Kick { seat });
                self.clients
                    .iter_mut()
                    .filter(|client| client.seat() == Some(seat))
                    .for_each(|client| client.held_until = None);
            }
            22 => {
                let span = Duration::from_millis(self.random.random_range(10..if coin { 250 } else { 3000 }));
                self.freeze(span);
            }
            _ => self.restart(coin),
        }
    }

    pub(super) fn arrive(&mut self) {
        let full = self.room().listing().players == 4;
        let token = Token::from(format!("{:032x}", self.random.random::<u128>()));
        let (name, hold) = (format!("P{}", self.clients.len()), Duration::from_secs(10));
        let reserved =
            self.game.reserve(SeatRequest { name, token: token.hash(), resumable: true, hold }, self.now);
        self.take_outputs();
        assert_eq!(reserved.err().map(|refusal| refusal.code), full.then_some(ErrorCode::RoomFull));
        assert_eq!(self.enter(Credential::Token(token)).err(), full.then_some(ErrorCode::BadToken));
    }

    /// Any token ever given out: a live one, a held one, or a dead one.
    fn use_a_token(&mut self) {
        let Some(holder) = self.clients.choose(&mut self.random) else { return };
        let (Some(token), seat) = (holder.token(), holder.seat()) else { return };
        let must_work = holder.is_open() || holder.held_until.is_some_and(|until| self.now < until);
        match self.enter(Credential::Token(token.clone().into())) {
            Ok(taken) => assert_eq!(taken, seat),
            Err(code) => assert!(code == ErrorCode::BadToken && !must_work, "a held seat was lost"),
        }
        self.clients
            .iter_mut()
            .filter(|client| client.token().as_ref() == Some(&token))
            .for_each(|client| client.held_until = None);
    }

    fn enter(&mut self, credential: Credential) -> Result<Option<Seat>, ErrorCode> {
        let mut client =
            Client::new(if self.random.random_ratio(1, 5) { Format::Json } else { Format::Binary });
        client.connection =
            self.game.connect(credential, client.link(), self.now).map_err(|refusal| refusal.code)?;
        self.clients.push(client);
        self.take_outputs();
        Ok(self.clients.last().and_then(Client::seat))
    }

    fn drop_someone(&mut self, deliberate: bool) {
        let Some(&connection) = self.open_connections().choose(&mut self.random) else { return };
        let is_held = !deliberate || !matches!(self.room().phase(), Phase::Lobby | Phase::Results);
        let client = self
            .clients
            .iter_mut()
            .find(|client| client.is_open() && client.connection == connection)
            .unwrap();
        client.held_until = is_held.then_some(self.now + self.config.seat_grace);
        client.link().close(None);
        self.game.disconnect(connection, deliberate, self.now);
        self.take_outputs();
    }

    /// An orderly restart keeps the exact state. A crash goes back to the last checkpoint.
    fn restart(&mut self, orderly: bool) {
        if orderly {
            self.game.save();
            self.take_outputs();
        }
        let state =
            |run: &Run| run.room().current_match().map(|play| (play.world().tick(), play.world().hash()));
        let (before, holders) = (state(self), self.clients.iter().filter(|client| client.is_open()));
        let tokens: Vec<_> = holders.filter_map(Client::token).collect();
        self.restore();
        let lost_ticks = before.zip(state(self)).map_or(0, |((before, _), (after, _))| before - after);
        assert!(lost_ticks <= 2 * i64::from(self.physics_hz()), "a crash lost {lost_ticks} ticks");
        assert!(!orderly || state(self) == before, "a restart changed the match");
        for token in tokens {
            if self.random.random_ratio(9, 10) {
                self.enter(Credential::Token(token.into())).unwrap();
            }
        }
    }

    fn steer(&mut self) {
        let steering = [
            Steering::Stop,
            Steering::Lower,
            Steering::Raise,
            Steering::Target(self.random.random_range(-9999..300_000)),
        ];
        let steering = *steering.choose(&mut self.random).unwrap();
        let now = self.room().current_match().map_or(0, |play| play.world().tick().0);
        let tick = self
            .random
            .random_bool(0.5)
            .then(|| Tick((now + self.random.random_range(0..40)).saturating_sub(10)));
        self.someone_says(ClientMessage::Input(Input::new(now, steering, tick)));
    }

    fn someone_says(&mut self, message: ClientMessage) {
        if let Some(&connection) = self.open_connections().choose(&mut self.random) {
            self.say(connection, message);
        }
    }
}
