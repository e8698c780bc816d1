//! PonGo's wire format, for its clients. To a room they are ordinary players in the `classic` mode.

mod translator;
mod wire;

use crate::admission::{Address, Moderation, Quota};
use crate::decode::decode;
use crate::manager::{Destination, Rooms};
use crate::modes::Modes;
use crate::room::{ClientKind, Credential, RoomKind, SeatRequest};
use crate::secret::Token;
use crate::socket::{Frame, Loan, Offer, Socket};
use crate::worker;
use crate::worker::{Arrival, Dialect, Route};
use brickpong_protocol::{ClientMessage, Input, Refusal, ServerMessage};
use std::sync::Arc;
use std::time::{Duration, Instant};
use translator::Translator;

const MODE: &str = "classic";
/// The connection exists already, so this only outlasts a busy moment.
const RESERVATION: Duration = Duration::from_secs(10);

pub(crate) struct PongoSessions {
    pub(crate) rooms: Rooms,
    pub(crate) modes: Modes,
    pub(crate) seats: Quota,
    pub(crate) moderation: Moderation,
}

impl PongoSessions {
    pub(crate) async fn serve(self: Arc<Self>, socket: Box<Socket>, address: Address) {
        let loan = Loan::new(socket);
        let entered = Box::pin(self.enter(address, loan.offer())).await;
        match entered.err().zip(loan.withdraw()) {
            Some((refusal, mut socket)) => {
                let reason = socket.refuse(refusal);
                Box::pin(socket.finish(reason)).await;
            }
            None => loan.finish().await,
        }
    }

    /// Connecting is joining. The format has no tokens, so a seat lasts as long as its connection.
    async fn enter(&self, address: Address, socket: Offer) -> Result<(), Refusal> {
        self.moderation.check_address(address, Instant::now())?;
        let destination = Destination::Any(RoomKind::Instant, self.modes.named(Some(MODE))?, address);
        let token = Token::random();
        let request = SeatRequest {
            source: address.short_hash(),
            permit: Some(Arc::new(self.seats.acquire(address)?)),
            ..SeatRequest::new(String::new(), &token, ClientKind::Tokenless, RESERVATION)
        };
        let room = self.rooms.reserve(destination, request).await?;
        let dialect = Dialect::Foreign(|| Box::new(Pongo(None)));
        let credential = Credential { address: Some(address), ..token.into() };
        self.rooms.connect(room, credential, Arrival { route: Route::Socket(socket), dialect }).await
    }
}

pub(crate) fn error_frame(refusal: Refusal) -> Frame {
    Frame::json(&wire::Message::Error(refusal))
}

/// Its translator is set by the room's `welcome`.
struct Pongo(Option<Translator>);

impl worker::Translator for Pongo {
    fn decode(&self, message: &[u8]) -> Result<ClientMessage, Refusal> {
        let message: wire::DirectionMessage = decode(message)?;
        Ok(ClientMessage::Input(Input::new(0, message.steering(), None)))
    }

    fn encode(&mut self, message: &ServerMessage) -> Vec<Vec<u8>> {
        if let ServerMessage::Welcome(welcome) = message {
            self.0 = Some(Translator::new(welcome));
        }
        let messages = self.0.iter_mut().flat_map(|translator| translator.translate(message));
        messages.map(|message| serde_json::to_vec(&message).expect("it is plain data")).collect()
    }

    fn is_last(&self, message: &ServerMessage) -> bool {
        matches!(message, ServerMessage::GameOver(_))
    }
}
