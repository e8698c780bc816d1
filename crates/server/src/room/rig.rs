//! A room for tests to drive, with no socket and no sleep.

use super::*;
use crate::secret::{MatchIds, Token};
use brickpong_driver::RecordedMatch;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{
    Batch, ClientMessage, ErrorCode, Event, Input, PersonId, Phase, PlayerId, RoomCode, RoomState, Rotation,
    Seat, ServerMessage, Steering, Tick,
};
use brickpong_sim::Mode;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Two seconds long, with bots.
pub(crate) const SPRINT: &str =
    "name = 'sprint'\n[timer]\nseconds = 2\non_expire = 'end'\n[bots]\nfill = true";
pub(super) const NO_BOTS: &str = "name = 'plain'";

pub(crate) fn setup(kind: RoomKind, mode: &str) -> RoomSetup {
    let mode = Arc::new(Mode::parse(mode.as_bytes(), "test.toml").unwrap());
    let host_key = Some(host_key().hash());
    RoomSetup { seed: 7, match_ids: MatchIds([7; 16]), host_key, ..RoomSetup::new(kind, mode, 120) }
}

/// Booked for players 0, 1…, who have 45 s to come.
pub(crate) fn booked_setup(mode: &str, players: u64) -> RoomSetup {
    let player = |number| BookedPlayer {
        player: player_id(number),
        name: format!("P{number}"),
        token: token_of(number).hash(),
        program: false,
    };
    let booking = RoomBooking {
        board_seed: None,
        contest: ContestKind::Tournament,
        no_show: Duration::from_secs(45),
        players: (0..players).map(player).collect(),
    };
    RoomSetup { booking: Some(Arc::new(booking)), host_key: None, ..setup(RoomKind::Created, mode) }
}

/// Where someone in a room is, whether or not that has been announced yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub(crate) id: PersonId,
    pub(crate) connection: Option<ConnectionId>,
    pub(crate) seat: Option<Seat>,
    pub(crate) wants_seat: bool,
    pub(crate) can_queue: bool,
    pub(crate) is_ready: bool,
    /// Connected, and neither away nor silent.
    pub(crate) is_present: bool,
    pub(crate) is_silent: bool,
}

impl Room {
    /// Those without a seat are in order of turn.
    pub(crate) fn places(&self) -> Vec<Place> {
        let place = |person: &seating::Person| Place {
            id: person.id(),
            connection: person.connection(),
            seat: person.seat(),
            wants_seat: person.wants_seat(),
            can_queue: person.can_queue(),
            is_ready: person.is_ready(),
            is_present: person.connection().is_some() && person.is_available(),
            is_silent: person.silence.is_silent(),
        };
        self.seating.iter().map(place).collect()
    }

    pub(crate) fn rotation(&self) -> Rotation {
        self.hosting.rotation
    }

    pub(crate) fn allows_drop_in(&self) -> bool {
        self.hosting.drop_in
    }
}

/// A room, a clock, and everything that the room has asked for. Clients are known by their connection's number.
pub(crate) struct Rig {
    pub(crate) room: Room,
    pub(super) now: Instant,
    actions: Vec<Action>,
}

impl Rig {
    pub(crate) fn new(kind: RoomKind, mode: &str) -> Rig {
        let now = Instant::now();
        let room = Room::new(RoomCode::from_entropy(0), setup(kind, mode), Arc::default(), now);
        Rig { room, now, actions: Vec::new() }
    }

    /// Clients 0, 1… are seated in this order, and the match has begun.
    pub(crate) fn playing(mode: &str, people: u64) -> Rig {
        let mut rig = Rig::new(RoomKind::Created, mode);
        for client in 0..people {
            rig.sit(client).unwrap();
        }
        rig.start(0);
        rig
    }

    /// A created room that players 0, 1… have come to, each with a key of their own.
    pub(super) fn evening(mode: &str, people: u64) -> Rig {
        let mut rig = Rig::new(RoomKind::Created, mode);
        for client in 0..people {
            rig.enter(client, player(client)).unwrap();
        }
        rig.wait(10_000);
        rig
    }

    pub(super) fn start(&mut self, host: u64) {
        assert_eq!(self.say(host, ClientMessage::Start), None);
        self.wait(3000);
        assert_eq!(self.room.phase(), Phase::Playing);
    }

    pub(super) fn reserve(&mut self, request: SeatRequest) -> Result<(), ErrorCode> {
        self.room.reserve(request, self.now).map_err(|refusal| refusal.code)
    }

    pub(super) fn connect(&mut self, client: u64, credential: Credential) -> Result<Option<Seat>, ErrorCode> {
        self.room.connect(ConnectionId(client), credential, self.now).map_err(|refusal| refusal.code)?;
        Ok(self.seat_of(client))
    }

    /// Reserves and connects, as a session does.
    pub(super) fn enter(&mut self, client: u64, request: SeatRequest) -> Result<Option<Seat>, ErrorCode> {
        let SeatRequest { player, host_key, .. } = request;
        self.reserve(SeatRequest { token: token_of(client).hash(), ..request })?;
        self.connect(client, Credential { player, host_key, ..token_of(client).into() })
    }

    /// As a guest whose client knows of no queue.
    pub(crate) fn sit(&mut self, client: u64) -> Result<Option<Seat>, ErrorCode> {
        self.enter(client, guest(client))
    }

    pub(super) fn sit_again(&mut self, client: u64, as_client: u64) -> Result<Option<Seat>, ErrorCode> {
        self.connect(client, token_of(as_client).into())
    }

    pub(super) fn watch(&mut self, client: u64) -> Result<Option<Seat>, ErrorCode> {
        self.enter(client, SeatRequest { wants_seat: false, ..tokenless(client) })
    }

    pub(super) fn lose(&mut self, client: u64) {
        self.room.disconnect(ConnectionId(client), false, self.now);
    }

    pub(super) fn seat_of(&mut self, client: u64) -> Option<Seat> {
        self.room.seating.on(ConnectionId(client))?.seat()
    }

    pub(super) fn id_of(&mut self, client: u64) -> PersonId {
        self.room.seating.on(ConnectionId(client)).unwrap().id()
    }

    fn collect_actions(&mut self) {
        self.actions.extend(std::iter::from_fn(|| self.room.next_action()));
    }

    fn answers(&mut self, client: u64, message: ClientMessage) -> &[Action] {
        self.collect_actions();
        let earlier = self.actions.len();
        self.room.receive(ConnectionId(client), message, self.now);
        self.collect_actions();
        &self.actions[earlier..]
    }

    /// Gives the error that the message drew.
    pub(crate) fn say(&mut self, client: u64, message: ClientMessage) -> Option<ErrorCode> {
        self.answers(client, message).iter().find_map(|action| match action {
            Action::Send(_, ServerMessage::Error(refusal)) => Some(refusal.code),
            _ => None,
        })
    }

    /// Whether the message was answered by `ignored`.
    pub(super) fn is_ignored(&mut self, client: u64, message: ClientMessage) -> bool {
        matches!(self.answers(client, message), [Action::Send(_, ServerMessage::Ignored { .. })])
    }

    /// All that this client has been sent since any was last asked.
    pub(super) fn heard_by(&mut self, client: u64) -> Vec<ServerMessage> {
        self.collect_actions();
        let heard = self.actions.drain(..).filter_map(|action| match action {
            Action::Send(to, message) if to.0 == client => Some(message),
            Action::Multicast(to, message) if to.contains(&ConnectionId(client)) => Some(message),
            Action::Announce(message) => Some(message),
            _ => None,
        });
        heard.collect()
    }

    pub(crate) fn steer(&mut self, client: u64, seq: u32, steering: Steering, tick: Option<Tick>) {
        assert_eq!(self.say(client, ClientMessage::Input(Input::new(seq, steering, tick))), None);
    }

    /// Wakes the room at its own deadlines only, as the game loop does. No tick is played.
    pub(crate) fn wait(&mut self, ms: u64) {
        let until = self.now + Duration::from_millis(ms);
        while let Some(deadline) = self.room.deadline().filter(|deadline| *deadline <= until)
            && !self.room.is_closed(self.now)
        {
            self.now = deadline;
            self.room.handle_timeout(deadline);
        }
        self.now = until;
    }

    pub(crate) fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.room.step(self.now);
        }
    }

    pub(crate) fn finish(&mut self) -> RecordedMatch {
        self.finish_for_the_store().recorded
    }

    pub(super) fn finish_for_the_store(&mut self) -> super::phases::Finished {
        while self.room.phase() == Phase::Playing {
            self.step(1);
        }
        self.collect_actions();
        let index = self.actions.iter().rposition(|action| matches!(action, Action::Finished(_))).unwrap();
        let Action::Finished(finished) = self.actions.remove(index) else { unreachable!() };
        *finished
    }

    /// The mode that the room has last asked for.
    pub(super) fn query(&mut self) -> ModeQuery {
        self.collect_actions();
        let mut newest_first = self.actions.iter().rev();
        newest_first
            .find_map(|action| if let Action::FindMode(query) = action { Some(query.clone()) } else { None })
            .unwrap()
    }

    /// Checks for silence so many times, and gives how often this client was pinged.
    pub(super) fn pings_in_checks(&mut self, client: u64, checks: u32) -> usize {
        self.heard_by(client);
        (0..checks).for_each(|_| self.room.check_for_silence(self.now));
        self.collect_actions();
        self.actions.iter().filter(|action| matches!(action, Action::Probe(to) if to.0 == client)).count()
    }

    pub(super) fn dismissals(&mut self) -> Vec<(u64, Option<ErrorCode>)> {
        self.collect_actions();
        let dismissals = self.actions.iter().filter_map(|action| match action {
            Action::Dismiss(client, reason) => Some((client.0, reason.as_ref().map(|reason| reason.code))),
            _ => None,
        });
        dismissals.collect()
    }

    pub(super) fn state(&self) -> RoomState {
        self.room.state(self.now)
    }

    /// By seat, with "" for an empty one.
    pub(super) fn names(&self) -> [String; 4] {
        self.state().seats.map(|seat| seat.map(|occupant| occupant.name).unwrap_or_default())
    }

    pub(super) fn queue(&self) -> Vec<String> {
        self.room.seating.queue().into_iter().map(|spectator| spectator.name).collect()
    }

    pub(super) fn restart(&mut self) {
        let config = self.room.config.clone();
        let setup = RoomSetup::restore(&self.room.setup.save(), &config.modes).unwrap();
        let journal =
            self.room.current_match().map_or(Vec::new(), |current| current.journal().bytes().to_vec());
        self.room =
            Room::restore(self.room.code, setup, (&self.room.save(self.now), journal), config, self.now)
                .unwrap();
    }

    pub(super) fn acks(&mut self) -> Vec<(u32, u32)> {
        let mut batch = Batch::default();
        self.room.running_match().unwrap().take_batch(1, false, &mut batch);
        let acks = batch.updates.iter().filter_map(|update| match update.event {
            Event::Ack { seq, .. } => Some((seq, update.tick.0)),
            _ => None,
        });
        acks.collect()
    }
}

pub(crate) fn token_of(client: u64) -> Token {
    format!("token {client}").into()
}

pub(crate) fn host_key() -> Token {
    "host key".to_owned().into()
}

pub(crate) fn player_id(number: u64) -> PlayerId {
    [number as u8; 12].into()
}

pub(super) fn guest(client: u64) -> SeatRequest {
    SeatRequest::new(format!("P{client}"), &token_of(client), ClientKind::Seated, Duration::from_secs(10))
}

pub(super) fn tokenless(client: u64) -> SeatRequest {
    SeatRequest { name: String::new(), client: ClientKind::Tokenless, ..guest(client) }
}

pub(crate) fn player(number: u64) -> SeatRequest {
    SeatRequest { player: Some(player_id(number)), client: ClientKind::Queueing, ..guest(number) }
}

pub(super) fn big_screen() -> SeatRequest {
    let host_key = Some(host_key().hash());
    SeatRequest { client: ClientKind::Queueing, wants_seat: false, host_key, ..tokenless(0) }
}
