//! Refusals: the same codes on the WebSocket and over HTTP.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    /// A sentence that names the cause.
    pub message: String,
    /// Only if an operator is the cause: the reason that they gave, which may be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Box<str>>,
    /// With `banned`, unless the ban is for good.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds_left: Option<u32>,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Refusal {
        Refusal { code, message: message.into(), reason: None, seconds_left: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// Not JSON, or not a message that can be acted on now.
    BadMessage,
    /// The `join` names a `protocol` that this server does not speak.
    UnsupportedProtocol,
    /// A message or a request's body is over its limit.
    MessageTooLarge,
    /// Too many of something in too short a time. The message says of what.
    RateLimited,
    /// The socket sent no `join` in time.
    JoinTimeout,
    /// No room has that code, or it has closed.
    RoomNotFound,
    /// No seat is free, and the client cannot queue.
    RoomFull,
    /// The room holds no more people without a seat.
    SpectatorsFull,
    /// No mode has that name or id.
    UnknownMode,
    /// The token holds no seat in that room, or no longer does.
    BadToken,
    /// Only the room's host may send that.
    NotHost,
    /// A spectator tried what only a player may do.
    NotSeated,
    /// The client was sent away from the room or the tournament.
    Kicked,
    /// A newer connection has taken the seat with its token.
    Replaced,
    /// The client does not read what it is sent.
    TooSlow,
    /// Pings went unanswered, or a request's body came too slowly.
    TimedOut,
    /// The server, or the client's address, holds all the connections or seats that it may.
    TooManyConnections,
    /// The server, or the client's address, has all the rooms that it may.
    TooManyRooms,
    /// The server's ticks are running late, so it opens no new rooms; or too many requests are waiting.
    Overloaded,
    /// The page is from a site that may not use this server.
    ForbiddenOrigin,
    /// There is no such route, match, player or tournament.
    NotFound,
    /// Not now: the database or the room's node cannot be reached. Try again.
    Unavailable,
    /// The server is stopping and the room is saved. Join again with the token.
    Restarting,
    /// The room has ended, because its players left, its match was called off, or an operator closed it.
    RoomClosed,
    /// The room has ended, because of a fault in the server.
    RoomCrashed,
    /// A route needs a player's key, a host key or the console's token, and got none or a wrong one.
    Unauthorized,
    /// The host lets no newcomer in.
    RoomLocked,
    /// The request is sound, but what it is about is full, removed or in another state. The message says which.
    Conflict,
    /// The tournament takes no more entrants, because it has gone too far.
    EntryClosed,
    /// The tournament has all the entrants that it may.
    TournamentFull,
    /// The cluster, or the client's address, has all the unfinished tournaments that it may.
    TooManyTournaments,
    /// An operator keeps this player or address out.
    Banned,
    /// The operator has turned players' modes off.
    SharingOff,
    /// What the server stored of it cannot be read. Trying again will not help.
    Damaged,
    /// A code of a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl ErrorCode {
    /// The code of the close frame that follows, when this error is fatal.
    pub fn close_code(self) -> u16 {
        use ErrorCode::*;
        match self {
            RoomClosed => 1000,
            MessageTooLarge => 1009,
            RoomCrashed | Damaged => 1011,
            Restarting => 1012,
            TooManyConnections | TooManyRooms | Overloaded | Unavailable | TooSlow | TimedOut => 1013,
            TooManyTournaments => 1013,
            BadMessage | UnsupportedProtocol | RateLimited | JoinTimeout | RoomNotFound | RoomFull
            | SpectatorsFull | UnknownMode | BadToken | NotHost | NotSeated | Kicked | Replaced
            | ForbiddenOrigin | NotFound | Unauthorized | RoomLocked | Conflict | EntryClosed
            | TournamentFull | Banned | SharingOff | Unknown => 1008,
        }
    }

    /// Whether the same join may succeed a moment later.
    pub fn is_passing(self) -> bool {
        matches!(self.close_code(), 1012 | 1013)
    }
}

impl std::fmt::Display for ErrorCode {
    /// The code as it is on the wire.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
