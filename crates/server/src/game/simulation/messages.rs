//! What clients say to a room, and what they and their machines do to it.

use super::client::Client;
use super::driver::{Run, SHORT_MODES};
use super::fairness::Event;
use crate::room::rig::{host_key, player_id};
use crate::room::{ClientKind, ConnectionId, Credential, RoomKind, SeatRequest};
use crate::secret::Token;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Format, Input, Join, PersonId, Phase, Reaction, Rotation, Seat, Steering,
    Strength, Tick,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::time::Duration;

impl Run {
    /// Any message but `leave` and the kicks. It comes from the host half the time.
    pub(super) fn say_anything(&mut self, but_not: Option<ConnectionId>) {
        let (seat, coin) = (*Seat::ALL.choose(&mut self.random).unwrap(), self.random.random_bool(0.4));
        let message = match self.random.random_range(0..18) {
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
            16 => ClientMessage::Choose { option: self.random.random_range(0..3) },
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

    fn any_connection(&mut self) -> Option<ConnectionId> {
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

    /// One tick's worth.
    pub(super) fn behave(&mut self, faults_a_second: f64) {
        let hz = f64::from(self.physics_hz());
        if self.random.random_bool(10.0 / hz) {
            self.steer();
        }
        if self.random.random_bool(4.0 / hz) {
            self.someone_says(ClientMessage::Ready);
        }
        if self.random.random_bool(faults_a_second / hz) {
            self.fault();
        }
    }

    fn fault(&mut self) {
        let coin = self.random.random_bool(0.4);
        match self.random.random_range(0..47) {
            0..6 => self.arrive(true),
            6 => self.arrive(false),
            7..11 => self.use_a_token(),
            11..14 => self.drop_someone(coin),
            14..17 => self.clients.choose(&mut self.random).iter().for_each(|client| client.stall(coin)),
            17 => self.someone_says(ClientMessage::Leave),
            18 => self.kick(),
            19 => {
                let longest = *[250, 3000, 3_600_000].choose(&mut self.random).unwrap();
                let span = Duration::from_millis(self.random.random_range(10..longest));
                self.freeze(span);
            }
            20 | 21 => self.restart(coin),
            22 => (0..20).for_each(|_| self.say_anything(None)),
            23 | 24 => self.cut_someone_off(),
            25 => self.lull(),
            26 => {
                // The host waits for someone who has dropped out.
                self.drop_someone(false);
                self.host()
                    .into_iter()
                    .for_each(|host| self.say(host, ClientMessage::Pause { paused: true }));
                self.lull();
            }
            27 | 28 => self.shrink_a_full_room(),
            _ => self.say_anything(None),
        }
    }

    /// More people come than there are seats, a match of four is played, and the host changes to a mode for two.
    fn shrink_a_full_room(&mut self) {
        (self.open_connections().len()..6).for_each(|_| self.arrive(true));
        self.may_have_lost_seats = true;
        let set_mode = |name: &str| ClientMessage::SetMode { mode: name.to_owned() };
        for (message, seconds) in [(set_mode("bare"), 2), (ClientMessage::Start, 8), (set_mode("pair"), 2)] {
            let Some(host) = self.host() else { return };
            self.say(host, message);
            self.advance(Duration::from_secs(seconds));
        }
    }

    /// Until they next say something.
    fn cut_someone_off(&mut self) {
        let Some(connection) = self.any_connection() else { return };
        self.clients[connection.0 as usize].is_cut = true;
        let span = Duration::from_millis(self.random.random_range(0..3000));
        self.advance(span);
    }

    /// Nobody does anything, for long enough that any timer may run out.
    fn lull(&mut self) {
        let span = Duration::from_millis(self.random.random_range(0..70_000));
        self.advance(span);
    }

    /// Few keys are in use, so one is often in two seats, or has been kicked.
    pub(super) fn arrive(&mut self, wants_seat: bool) {
        let (token, can_queue) =
            (Token::from(format!("{:032x}", self.random.random::<u128>())), self.random.random_bool(0.7));
        let client = match (can_queue, wants_seat) {
            (true, _) => ClientKind::Queueing,
            (false, true) => ClientKind::Seated,
            (false, false) => ClientKind::Tokenless,
        };
        let player = self.random.random_bool(0.6).then(|| player_id(self.random.random_range(0..8)));
        let is_host = self.room().setup().kind == RoomKind::Created && self.random.random_ratio(1, 8);
        let host_key = is_host.then(|| host_key().hash());
        let usual =
            SeatRequest::new(format!("P{}", self.clients.len()), &token, client, Duration::from_secs(10));
        let is_known = player.is_some()
            && self.room().detail(|_| None).people.iter().any(|other| other.player == player);
        let is_shut_out = wants_seat && !can_queue && self.room().listing().free_seats() == 0;
        let reserved = self.game.reserve(SeatRequest { player, host_key, wants_seat, ..usual }, self.now);
        self.take_outputs();
        match reserved.map_err(|refusal| refusal.code) {
            Ok(()) => {
                assert!(
                    self.enter(Credential {
                        token,
                        player,
                        host_key,
                        can_queue,
                        program: false,
                        address: None
                    })
                    .is_ok()
                        && !is_shut_out
                )
            }
            Err(ErrorCode::Kicked) => assert!(player.is_some() && !is_host),
            Err(ErrorCode::RoomLocked) => {
                assert!(!is_host && !is_known, "a lock shuts out one of the room's own")
            }
            Err(code) => assert!(code == ErrorCode::RoomFull && is_shut_out, "{code}"),
        }
    }

    /// Any token ever given out: a live one, a held one, or a dead one.
    fn use_a_token(&mut self) {
        let Some(holder) = self.clients.choose(&mut self.random) else { return };
        let Some(token) = holder.token() else { return };
        let must_work = holder.is_open() || holder.held_until.is_some_and(|until| self.now < until);
        let knows_seat = holder.is_open() || !self.may_have_lost_seats;
        let fixed_seat =
            holder.seat().filter(|_| must_work && knows_seat && !self.game.room().can_queue(holder.id()));
        match self.enter(Token::from(token.clone()).into()) {
            Ok(seat) => {
                assert!(fixed_seat.is_none() || seat == fixed_seat, "a client that cannot queue was moved")
            }
            Err(code) => assert!(code == ErrorCode::BadToken && !must_work, "a held place was lost"),
        }
        let holders = self.clients.iter_mut().filter(|client| client.token().as_ref() == Some(&token));
        holders.for_each(|client| client.held_until = None);
    }

    pub(super) fn enter(&mut self, credential: Credential) -> Result<Option<Seat>, ErrorCode> {
        let (connection, mut join) = (ConnectionId(self.clients.len() as u64), Join::new(""));
        (join.format, join.compact) = match self.random.random_range(0..5) {
            0 => (Format::Json, false),
            other => (Format::Binary, other > 2),
        };
        self.game.connect(connection, credential, self.now).map_err(|refusal| refusal.code)?;
        self.clients.push(Client::new(connection, &join));
        self.take_outputs();
        self.check_newcomer();
        Ok(self.clients.last().and_then(Client::seat))
    }

    fn drop_someone(&mut self, deliberate: bool) {
        let Some(connection) = self.any_connection() else { return };
        let is_held = !deliberate || !matches!(self.room().phase(), Phase::Lobby | Phase::Results);
        let client = self
            .clients
            .iter_mut()
            .find(|client| client.is_open() && client.connection == connection)
            .unwrap();
        client.held_until = is_held.then_some(self.now + self.config.seat_grace);
        client.close();
        let event =
            if is_held && client.token().is_some() { Event::Other } else { Event::GivesUp(client.id()) };
        self.game.disconnect(connection, deliberate, self.now);
        self.take_outputs_of(event);
    }

    /// An orderly restart keeps the exact state. A crash goes back to the last checkpoint, and so loses a change
    /// that was yet to be announced.
    fn restart(&mut self, orderly: bool) {
        let was_throttled = self.room().is_throttled();
        if orderly {
            self.game.save(self.now, &mut self.clients);
            self.take_outputs();
        }
        let state = |run: &Run| {
            run.room().current_match().map(|current| (current.world().tick(), current.world().hash()))
        };
        let (before, holders) = (state(self), self.clients.iter().filter(|client| client.is_open()));
        let tokens: Vec<_> = holders.filter_map(Client::token).collect();
        self.restore();
        let lost_ticks = before.zip(state(self)).map_or(0, |((before, _), (after, _))| before - after);
        assert!(lost_ticks <= 2 * i64::from(self.physics_hz()), "a crash lost {lost_ticks} ticks");
        assert!(!orderly || was_throttled || state(self) == before, "a restart changed the match");
        if was_throttled && !orderly {
            self.clients.iter_mut().for_each(|client| client.held_until = None);
        }
        for token in tokens {
            if self.random.random_ratio(9, 10) {
                assert!(self.enter(Token::from(token).into()).is_ok() || was_throttled && !orderly);
            }
        }
    }
}
