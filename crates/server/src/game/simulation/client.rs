//! A client that decodes the real frames and keeps a checked view.

use crate::game::link::{Link, Outgoing};
use crate::room::ConnectionId;
use brickpong_protocol::{
    ErrorCode, Format, GameOver, PersonId, Refusal, RoomState, Seat, ServerMessage, Spectator, TallyRow,
    View, Welcome, binary,
};
use parking_lot::Mutex;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Instant;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

pub(super) struct Client {
    pub(super) connection: ConnectionId,
    /// Until when its token must take its seat back, if that is certain.
    pub(super) held_until: Option<Instant>,
    wire: Arc<Wire>,
}

struct Wire {
    format: Format,
    heard: Mutex<Heard>,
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
    pub(super) fn new(format: Format) -> Client {
        Client {
            connection: ConnectionId(0),
            held_until: None,
            wire: Arc::new(Wire { format, heard: Mutex::default() }),
        }
    }

    pub(super) fn link(&self) -> Arc<dyn Link> {
        self.wire.clone()
    }

    pub(super) fn is_open(&self) -> bool {
        !self.wire.heard.lock().closed
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.wire.is_behind()
    }

    pub(super) fn stall(&self, stalled: bool) {
        self.wire.heard.lock().stalled = stalled;
    }

    pub(super) fn lose_next_message(&self) {
        self.wire.heard.lock().loses_next = true;
    }

    pub(super) fn seat(&self) -> Option<Seat> {
        self.wire.heard.lock().welcome.as_ref()?.0.seat
    }

    pub(super) fn id(&self) -> PersonId {
        self.wire.heard.lock().welcome.as_ref().unwrap().0.id.unwrap()
    }

    /// `None` for a client that knows of no queue.
    pub(super) fn lists(&self) -> Option<(Vec<Spectator>, Vec<TallyRow>)> {
        let heard = self.wire.heard.lock();
        heard.queue.clone().zip(heard.tally.clone())
    }

    pub(super) fn token(&self) -> Option<String> {
        self.wire.heard.lock().welcome.as_ref()?.0.token.clone()
    }

    /// Not live from a `welcome` until the next keyframe.
    pub(super) fn view(&self) -> View {
        self.wire.heard.lock().welcome.as_ref().unwrap().1.clone()
    }

    pub(super) fn room(&self) -> RoomState {
        self.wire.heard.lock().room.clone().unwrap()
    }

    pub(super) fn result(&self) -> Option<GameOver> {
        self.wire.heard.lock().result.clone()
    }
}

impl Link for Wire {
    fn is_behind(&self) -> bool {
        self.heard.lock().stalled
    }

    fn send(&self, outgoing: &mut Outgoing) -> usize {
        let mut heard = self.heard.lock();
        assert!(!heard.closed, "a message came after the close");
        if std::mem::take(&mut heard.loses_next) {
            return 0;
        }
        match decode(outgoing.frame(self.format)) {
            ServerMessage::Welcome(welcome) => heard.welcome = Some((*welcome.clone(), View::new(&welcome))),
            ServerMessage::Room(room) => heard.room = Some(*room),
            ServerMessage::GameOver(result) => heard.result = Some(*result),
            ServerMessage::Queue { people } => heard.queue = Some(people),
            ServerMessage::Tally { rows } => heard.tally = Some(rows),
            ServerMessage::Error(refusal) => {
                let known = [ErrorCode::BadMessage, ErrorCode::NotHost, ErrorCode::NotSeated];
                assert!(known.contains(&refusal.code), "a released client would take {refusal:?} as fatal");
            }
            ServerMessage::Batch(batch) => {
                let (_, view) = heard.welcome.as_mut().expect("the welcome comes first");
                view.apply(&batch).unwrap_or_else(|mismatch| panic!("{mismatch}"));
            }
            _ => {}
        }
        0
    }

    fn close(&self, _: Option<Refusal>) {
        self.heard.lock().closed = true;
    }
}

fn decode(frame: &[u8]) -> ServerMessage {
    let mut cursor = Cursor::new(frame);
    let (header, length) = FrameHeader::parse(&mut cursor).unwrap().unwrap();
    let payload = &frame[cursor.position() as usize..];
    assert_eq!(payload.len() as u64, length);
    match header.opcode {
        OpCode::Data(Data::Binary) => ServerMessage::Batch(Box::new(binary::decode(payload).unwrap())),
        _ => serde_json::from_slice(payload).unwrap(),
    }
}
