//! One PonGo client's connection.

use super::translator::Translator;
use super::wire;
use crate::admission::{Address, Quota};
use crate::game::{Link, Outgoing, RoomConnection};
use crate::manager::{Destination, Rooms};
use crate::modes::Modes;
use crate::room::{ClientKind, RoomKind, SeatRequest};
use crate::secret::Token;
use crate::session::forward;
use crate::socket::{Frame, Outbox, Socket};
use brickpong_protocol::{ClientMessage, Input, Refusal, ServerMessage};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

const MODE: &str = "classic";
/// The connection exists already, so this only outlasts a busy moment.
const RESERVATION: Duration = Duration::from_secs(10);

pub(crate) struct PongoSessions {
    pub(crate) rooms: Rooms,
    pub(crate) modes: Modes,
    pub(crate) seats: Quota,
}

impl PongoSessions {
    pub(crate) async fn serve(self: Arc<Self>, mut socket: Box<Socket>, address: Address) {
        let reason = match Box::pin(self.enter(address, socket.outbox.clone())).await {
            Ok(room) => forward::forward(&mut socket, room, decode).await,
            Err(refusal) => socket.refuse(refusal),
        };
        socket.finish(reason).await;
    }

    /// Connecting is joining. The format has no tokens, so a seat lasts as long as its connection.
    async fn enter(&self, address: Address, outbox: Arc<Outbox>) -> Result<RoomConnection, Refusal> {
        let destination = Destination::Any(RoomKind::Instant, self.modes.named(Some(MODE))?, address);
        let token = Token::random();
        let request = SeatRequest {
            source: address.short_hash(),
            permit: Some(Arc::new(self.seats.acquire(address)?)),
            ..SeatRequest::new(String::new(), &token, ClientKind::Tokenless, RESERVATION)
        };
        let room = self.rooms.reserve(destination, request).await?;
        let link = Arc::new(PongoLink { outbox, translator: Mutex::default() });
        self.rooms.connect(room, token.into(), link).await
    }
}

pub(crate) fn error_frame(refusal: Refusal) -> Frame {
    Frame::json(&wire::Message::Error(refusal))
}

fn decode(message: &[u8]) -> Result<ClientMessage, Refusal> {
    let message: wire::DirectionMessage = forward::decode(message)?;
    Ok(ClientMessage::Input(Input::new(0, message.steering(), None)))
}

struct PongoLink {
    outbox: Arc<Outbox>,
    /// Set by the room's `welcome`.
    translator: Mutex<Option<Translator>>,
}

impl Link for PongoLink {
    fn is_behind(&self) -> bool {
        self.outbox.is_behind()
    }

    fn send(&self, outgoing: &mut Outgoing) -> usize {
        let mut translator = self.translator.lock();
        if let ServerMessage::Welcome(welcome) = outgoing.message {
            *translator = Some(Translator::new(welcome));
        }
        let mut bytes = 0;
        for message in translator.iter_mut().flat_map(|translator| translator.translate(outgoing.message)) {
            let frame = Frame::json(&message);
            self.outbox.send(frame.bytes());
            bytes += frame.bytes().len();
        }
        if matches!(outgoing.message, ServerMessage::GameOver(_)) {
            self.outbox.close(None);
        }
        bytes
    }

    fn close(&self, reason: Option<Refusal>) {
        self.outbox.close(reason);
    }
}
