//! The first message of a session: reading it, and carrying it out on this node.

use super::forward::decode;
use super::link::SocketLink;
use crate::admission::{Address, GuessLimiter};
use crate::game::{Link, RoomConnection};
use crate::manager::{Destination, Rooms};
use crate::modes::Modes;
use crate::refusals::restarting;
use crate::room::{Credential, RoomKind, SeatRequest};
use crate::secret::Token;
use crate::socket::{CloseReason, Outbox, Socket};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, PROTOCOL_VERSION, Refusal, RoomCode};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

/// Turns a new socket's first message into a [`JoinRequest`].
pub(crate) struct JoinReader {
    pub(crate) modes: Modes,
    pub(crate) guesses: GuessLimiter,
    pub(crate) timeout: Duration,
    pub(crate) stopping: CancellationToken,
}

/// A valid `join`, which may be tried in several places.
pub(crate) struct JoinRequest {
    pub(crate) message: Join,
    pub(crate) address: Address,
    pub(crate) destination: Destination,
    credential: Credential,
    /// Set if the client has no seat yet, and wants one.
    new_seat: Option<SeatRequest>,
    link: Arc<dyn Link>,
}

impl JoinReader {
    /// A failure has closed the socket.
    pub(crate) async fn read(&self, socket: &mut Socket) -> Result<Join, CloseReason> {
        let first = tokio::select! {
            message = socket.next() => decode(&message?),
            () = self.stopping.cancelled() => Err(restarting()),
            () = tokio::time::sleep(self.timeout) => {
                Err(Refusal::new(ErrorCode::JoinTimeout, format!("No join came within {:?}.", self.timeout)))
            }
        };
        match first {
            Ok(ClientMessage::Join(join)) => Ok(join),
            Ok(_) => {
                Err(socket.refuse(Refusal::new(ErrorCode::BadMessage, "The first message must be a join.")))
            }
            Err(refusal) => Err(socket.refuse(refusal)),
        }
    }

    pub(crate) fn interpret(
        &self,
        join: Join,
        address: Address,
        outbox: Arc<Outbox>,
    ) -> Result<JoinRequest, Refusal> {
        if join.protocol != PROTOCOL_VERSION {
            let cause = format!("This server speaks protocol {PROTOCOL_VERSION}, not {}.", join.protocol);
            return Err(Refusal::new(ErrorCode::UnsupportedProtocol, cause));
        }
        let (credential, new_seat) = match join.token.clone().filter(|token| !token.is_empty()) {
            _ if join.spectate => (Credential::Spectator, None),
            Some(token) => (Credential::Token(token.into()), None),
            None => {
                let (token, name) = (Token::random(), join.name.clone());
                let request = SeatRequest { name, token: token.hash(), resumable: true, hold: self.timeout };
                (Credential::Token(token), Some(request))
            }
        };
        let destination = match join.room.as_deref().filter(|code| !code.trim().is_empty()) {
            Some(code) => {
                // One prankster at a LAN party must not keep the others from taking their seats back.
                if join.spectate || new_seat.is_some() {
                    self.guesses.allow(address, Instant::now())?;
                }
                let code = code.parse::<RoomCode>();
                Destination::Code(code.map_err(|bad| Refusal::new(ErrorCode::RoomNotFound, bad.to_string()))?)
            }
            None if new_seat.is_some() => {
                Destination::Any(RoomKind::QuickPlay, self.modes.named(join.mode.as_deref())?, address)
            }
            None => {
                return Err(Refusal::new(
                    ErrorCode::BadMessage,
                    "A token or a spectator needs a room's code.",
                ));
            }
        };
        let link = Arc::new(SocketLink { outbox, format: join.format });
        Ok(JoinRequest { message: join, address, destination, credential, new_seat, link })
    }

    /// What to tell a client whose join was refused. A wrong code or token counts against its address.
    pub(crate) fn count_refusal(&self, address: Address, refusal: Refusal) -> Refusal {
        self.guesses.count(address, refusal, Instant::now())
    }
}

impl JoinRequest {
    pub(crate) fn wants_new_seat(&self) -> bool {
        self.new_seat.is_some()
    }

    /// Reserves a seat, unless the client has one or wants none, and then connects to the room.
    pub(crate) async fn enter(
        &self,
        rooms: &Rooms,
        destination: Destination,
    ) -> Result<RoomConnection, Refusal> {
        let room = match (&self.new_seat, destination) {
            (Some(request), destination) => rooms.reserve(destination, request.clone()).await?,
            (None, Destination::Code(room)) => room,
            (None, _) => unreachable!("only a new seat is looked for without a code"),
        };
        rooms.connect(room, self.credential.clone(), self.link.clone()).await
    }
}
