//! A client that decodes the real frames and keeps a checked view.

use crate::game::broadcaster::{Encoder, Encoding, Transport};
use crate::room::ConnectionId;
use crate::socket::Payload;
use brickpong_protocol::{
    ErrorCode, GameOver, Join, PersonId, Refusal, RoomState, Seat, ServerMessage, Spectator, TallyRow, View,
    Welcome, binary,
};
use std::cell::RefCell;
use std::time::Instant;

pub(super) struct Client {
    pub(super) connection: ConnectionId,
    /// Until when its token must take its seat back, if that is certain.
    pub(super) held_until: Option<Instant>,
    /// Nothing that it sends arrives, and the server has not been told.
    pub(super) is_cut: bool,
    /// A ping waits for its answer.
    pub(super) is_pinged: bool,
    pub(super) has_answered: bool,
    /// How long its paddle has been left to itself since the cut.
    pub(super) unminded_ticks: u32,
    encoding: Encoding,
    is_compact: bool,
    heard: RefCell<Heard>,
}

#[derive(Default)]
struct Heard {
    welcome: Option<(Welcome, View)>,
    room: Option<RoomState>,
    result: Option<GameOver>,
    queue: Option<Vec<Spectator>>,
    tally: Option<Vec<TallyRow>>,
    stalled: bool,
    loses_next: bool,
    closed: bool,
}

impl Client {
    pub(super) fn new(connection: ConnectionId, join: &Join) -> Client {
        let (encoding, is_compact) = (Encoding::of(join), join.compact);
        let (held_until, is_cut, is_pinged, has_answered, unminded_ticks, heard) = Default::default();
        Client {
            connection,
            held_until,
            is_cut,
            is_pinged,
            has_answered,
            unminded_ticks,
            encoding,
            is_compact,
            heard,
        }
    }

    pub(super) fn close(&self) {
        self.heard.borrow_mut().closed = true;
    }

    pub(super) fn is_open(&self) -> bool {
        !self.heard.borrow().closed
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.heard.borrow().stalled
    }

    pub(super) fn stall(&self, stalled: bool) {
        self.heard.borrow_mut().stalled = stalled;
    }

    pub(super) fn lose_next_message(&self) {
        self.heard.borrow_mut().loses_next = true;
    }

    pub(super) fn seat(&self) -> Option<Seat> {
        self.heard.borrow().welcome.as_ref()?.0.seat
    }

    pub(super) fn id(&self) -> PersonId {
        self.heard.borrow().welcome.as_ref().unwrap().0.id.unwrap()
    }

    pub(super) fn lists(&self) -> (Vec<Spectator>, Vec<TallyRow>) {
        let heard = self.heard.borrow();
        (heard.queue.clone().unwrap(), heard.tally.clone().unwrap())
    }

    pub(super) fn token(&self) -> Option<String> {
        self.heard.borrow().welcome.as_ref()?.0.token.clone()
    }

    /// Not live from a `welcome` until the next keyframe.
    pub(super) fn view(&self) -> View {
        self.heard.borrow().welcome.as_ref().unwrap().1.clone()
    }

    pub(super) fn room(&self) -> RoomState {
        self.heard.borrow().room.clone().unwrap()
    }

    pub(super) fn result(&self) -> Option<GameOver> {
        self.heard.borrow().result.clone()
    }

    fn hear(&self, payload: Payload) {
        let mut heard = self.heard.borrow_mut();
        assert!(!heard.closed, "a message came after the close");
        if std::mem::take(&mut heard.loses_next) {
            return;
        }
        match decode(payload) {
            ServerMessage::Welcome(welcome) => {
                let view = if self.is_compact { View::compact(&welcome) } else { View::new(&welcome) };
                heard.welcome = Some((*welcome, view));
            }
            ServerMessage::Room(room) => heard.room = Some(*room),
            ServerMessage::GameOver(result) => heard.result = Some(*result),
            ServerMessage::Queue { people } => heard.queue = Some(people),
            ServerMessage::Tally { rows } => heard.tally = Some(rows),
            ServerMessage::Error(refusal) => {
                let known = [ErrorCode::BadMessage, ErrorCode::NotHost, ErrorCode::NotSeated];
                assert!(known.contains(&refusal.code), "a client would take {refusal:?} as fatal");
            }
            ServerMessage::Batch(batch) => {
                let (_, view) = heard.welcome.as_mut().expect("the welcome comes first");
                view.apply(&batch).unwrap_or_else(|mismatch| panic!("{mismatch}"));
            }
            _ => {}
        }
    }
}

/// A connection's id is its client's index.
impl Transport for Vec<Client> {
    fn is_behind(&self, to: ConnectionId) -> bool {
        self[to.0 as usize].is_stalled()
    }

    fn send(&mut self, message: &ServerMessage, to: impl Iterator<Item = ConnectionId>) -> usize {
        let mut encoder = Encoder::default();
        let mut outgoing = encoder.begin(message);
        for to in to {
            let client = &mut self[to.0 as usize];
            let payload = outgoing.payload(&mut client.encoding);
            client.hear(payload);
        }
        0
    }

    fn probe(&mut self, to: ConnectionId, _: Instant) {
        self[to.0 as usize].is_pinged = true;
    }

    fn close(&mut self, to: ConnectionId, _: Option<Refusal>) {
        self[to.0 as usize].close();
    }
}

fn decode(Payload { is_binary, body, tail }: Payload) -> ServerMessage {
    if is_binary {
        ServerMessage::Batch(Box::new(binary::decode(&[body, tail].concat()).unwrap()))
    } else {
        serde_json::from_slice(body).unwrap()
    }
}
