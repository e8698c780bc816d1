//! The first message of a session: reading it, and carrying it out on this node.

use crate::admission::{Address, GuessLimiter, Moderation, Quota, Visitor};
use crate::decode::decode;
use crate::game::Encoding;
use crate::link::Privilege;
use crate::manager::{Destination, Rooms};
use crate::refusals::restarting;
use crate::room::{ClientKind, Credential, RoomKind, SeatRequest};
use crate::secret::Token;
use crate::sharing::ModeLibrary;
use crate::socket::{CloseReason, Frame, Offer, Socket};
use crate::worker::{Arrival, Dialect, Route};
use brickpong_protocol::{
    ClientMessage, ErrorCode, Format, Join, PROTOCOL_VERSION, PlayerId, PlayerKey, Refusal, RoomCode,
    ServerMessage,
};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

/// Turns a new socket's first message into a [`JoinRequest`].
pub(crate) struct JoinReader {
    pub(crate) modes: ModeLibrary,
    pub(crate) guesses: GuessLimiter,
    pub(crate) seats: Quota,
    pub(crate) moderation: Moderation,
    pub(crate) timeout: Duration,
    pub(crate) stopping: CancellationToken,
}

/// A valid `join`, which may be tried in several places.
pub(crate) struct JoinRequest {
    pub(crate) message: Join,
    pub(crate) address: Address,
    pub(crate) destination: Destination,
    pub(crate) privilege: Privilege,
    credential: Credential,
    /// Set if the client has no place in the room yet.
    new_place: Option<SeatRequest>,
    arrival: Arrival,
}

pub(crate) fn error_frame(refusal: Refusal) -> Frame {
    Frame::json(&ServerMessage::Error(refusal))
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
            Ok(ClientMessage::Join(join)) => {
                if join.datagrams && join.format == Format::Binary {
                    socket.want_datagrams();
                }
                Ok(join)
            }
            Ok(_) => {
                Err(socket.refuse(Refusal::new(ErrorCode::BadMessage, "The first message must be a join.")))
            }
            Err(refusal) => Err(socket.refuse(refusal)),
        }
    }

    /// As [`read`](Self::read), but it refuses whoever is banned, and resets a name that is locked.
    pub(crate) async fn read_moderated(
        &self,
        socket: &mut Socket,
        address: Address,
    ) -> Result<Join, CloseReason> {
        let stranger = Visitor { address: Some(address), player: None };
        let read = self.moderation.unless_banned(stranger, self.read(socket)).await;
        let mut join = read.map_err(|banned| socket.refuse(banned))??;
        let (visitor, now) =
            (Visitor { player: player_of(&join).ok().flatten(), ..stranger }, Instant::now());
        self.moderation.check(visitor, now).map_err(|banned| socket.refuse(banned))?;
        join.name = self.moderation.imposed_name(visitor.player, &join.name, now).unwrap_or(join.name);
        Ok(join)
    }

    pub(crate) async fn interpret(
        &self,
        join: Join,
        address: Address,
        route: Route,
        privilege: Privilege,
    ) -> Result<JoinRequest, Refusal> {
        check_protocol(&join)?;
        if privilege == Privilege::Operator {
            return self.watch(&join, address, route);
        }
        let (credential, new_place) = self.identify(&join, address)?;
        let destination = match (join.room.as_deref().filter(|code| !code.trim().is_empty()), &new_place) {
            (Some(code), _) => {
                // One prankster at a LAN party must not keep the others from taking their seats back.
                if new_place.is_some() {
                    self.guesses.allow(address, Instant::now())?;
                }
                let code = code.parse::<RoomCode>();
                Destination::Code(code.map_err(|bad| Refusal::new(ErrorCode::RoomNotFound, bad.to_string()))?)
            }
            (None, Some(SeatRequest { wants_seat: true, host_key: None, .. })) => {
                let kind = if join.bot { RoomKind::BotPlay } else { RoomKind::QuickPlay };
                Destination::Any(kind, self.modes.find_board(join.mode.as_deref(), None).await?, address)
            }
            (None, _) => {
                return Err(Refusal::new(
                    ErrorCode::BadMessage,
                    "A token, a host key or a spectator needs a room's code.",
                ));
            }
        };
        let arrival = Arrival { route, dialect: Dialect::Native(Encoding::of(&join)) };
        Ok(JoinRequest { message: join, address, destination, privilege, credential, new_place, arrival })
    }

    /// Of an operator's `join`, only the room and the format count.
    fn watch(&self, join: &Join, address: Address, route: Route) -> Result<JoinRequest, Refusal> {
        let code = join.room.as_deref().unwrap_or_default().parse::<RoomCode>();
        let code = code.map_err(|bad| Refusal::new(ErrorCode::RoomNotFound, bad.to_string()))?;
        let mut message = Join::new("");
        (message.room, message.spectate, message.format) = (Some(code.into()), true, join.format);
        let token = Token::random();
        let spectator = SeatRequest::new(String::new(), &token, ClientKind::Tokenless, self.timeout);
        Ok(JoinRequest {
            arrival: Arrival { route, dialect: Dialect::Native(Encoding::of(&message)) },
            message,
            address,
            destination: Destination::Code(code),
            privilege: Privilege::Operator,
            credential: token.into(),
            new_place: Some(SeatRequest { wants_seat: false, is_operator: true, ..spectator }),
        })
    }

    /// What the client shows the room, and the place that it asks for if it has none there.
    fn identify(&self, join: &Join, address: Address) -> Result<(Credential, Option<SeatRequest>), Refusal> {
        let secret = |text: &Option<String>| text.clone().filter(|text| !text.is_empty()).map(Token::from);
        let player = player_of(join)?;
        let host_key = secret(&join.host_key).map(|key| key.hash());
        let can_queue = join.queue.unwrap_or(player.is_some() || host_key.is_some());
        let credential = |token| Credential {
            token,
            player,
            host_key,
            can_queue,
            program: join.bot,
            address: Some(address),
        };
        // A spectator who cannot queue was never given a token, so one that it shows is a seat's.
        if let Some(token) = secret(&join.token).filter(|_| can_queue || !join.spectate) {
            return Ok((credential(token), None));
        }
        let client = match (can_queue, join.spectate) {
            (true, _) => ClientKind::Queueing,
            (false, false) => ClientKind::Seated,
            (false, true) => ClientKind::Tokenless,
        };
        let token = Token::random();
        let request = SeatRequest {
            player,
            host_key,
            program: join.bot,
            wants_seat: !join.spectate,
            source: address.short_hash(),
            permit: Some(Arc::new(self.seats.acquire(address)?)),
            ..SeatRequest::new(join.name.clone(), &token, client, self.timeout)
        };
        Ok((credential(token), Some(request)))
    }

    /// What to tell a client whose join was refused. A wrong code or token counts against its address.
    pub(crate) fn count_refusal(&self, address: Address, refusal: Refusal) -> Refusal {
        self.guesses.count(address, refusal, Instant::now())
    }
}

impl JoinRequest {
    pub(crate) fn wants_new_seat(&self) -> bool {
        self.new_place.is_some()
    }

    /// `None` if another node has it.
    pub(crate) fn socket(&self) -> Option<Offer> {
        if let Route::Socket(offer) = &self.arrival.route { Some(offer.clone()) } else { None }
    }

    /// Reserves a place, unless the client has one, and then connects to the room.
    pub(crate) async fn enter(&self, rooms: &Rooms, destination: Destination) -> Result<(), Refusal> {
        let room = match (&self.new_place, destination) {
            (Some(request), destination) => rooms.reserve(destination, request.clone()).await?,
            (None, Destination::Code(room)) => room,
            (None, _) => unreachable!("only a new place is looked for without a code"),
        };
        rooms.connect(room, self.credential.clone(), self.arrival.clone()).await
    }
}

pub(crate) fn check_protocol(join: &Join) -> Result<(), Refusal> {
    if join.protocol != PROTOCOL_VERSION {
        let cause = format!("This server speaks protocol {PROTOCOL_VERSION}, not {}.", join.protocol);
        return Err(Refusal::new(ErrorCode::UnsupportedProtocol, cause));
    }
    Ok(())
}

/// `None` for a guest.
pub(crate) fn player_of(join: &Join) -> Result<Option<PlayerId>, Refusal> {
    let key = join.key.as_deref().map(str::parse::<PlayerKey>).transpose();
    Ok(key.map_err(|bad| Refusal::new(ErrorCode::BadMessage, bad.to_string()))?.map(|key| key.player_id()))
}
