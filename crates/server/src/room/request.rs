//! What someone shows to get into a room.

use crate::admission::{Address, Permit};
use crate::secret::{Token, TokenHash};
use brickpong_protocol::PlayerId;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// One connection to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConnectionId(pub(crate) u64);

/// How much of the protocol a client knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ClientKind {
    /// It is never told its token, so its place ends with its connection.
    Tokenless,
    /// It can take its seat back, and is never moved out of it.
    #[serde(rename = "s")]
    Seated,
    /// It may be moved between a seat and the queue, and can take either back.
    #[serde(rename = "q")]
    Queueing,
}

/// Asks for a place, on behalf of whoever will show the token. It needs no connection.
#[derive(Clone)]
pub(crate) struct SeatRequest {
    pub(crate) name: String,
    pub(crate) player: Option<PlayerId>,
    pub(crate) token: TokenHash,
    pub(crate) host_key: Option<TokenHash>,
    pub(crate) client: ClientKind,
    /// The client has said that it is a bot.
    pub(crate) program: bool,
    /// False for a spectator.
    pub(crate) wants_seat: bool,
    /// An operator, who only watches, and whom no lock or limit keeps out.
    pub(crate) is_operator: bool,
    /// How long the place waits for its first connection.
    pub(crate) hold: Duration,
    /// A short hash of the address, by which the history is shared out.
    pub(crate) source: Option<u16>,
    /// Kept for as long as the place is.
    pub(crate) permit: Option<Arc<Permit>>,
}

/// What a connection shows to take the place that is reserved or held for it.
#[derive(Clone)]
pub(crate) struct Credential {
    pub(crate) token: Token,
    pub(crate) player: Option<PlayerId>,
    pub(crate) host_key: Option<TokenHash>,
    /// The client knows of queues, whether or not it did when it first came.
    pub(crate) can_queue: bool,
    /// The client has said that it is a bot.
    pub(crate) program: bool,
    /// `None` for an operator, whom no ban keeps out.
    pub(crate) address: Option<Address>,
}

impl SeatRequest {
    /// A guest who wants a seat.
    pub(crate) fn new(name: String, token: &Token, client: ClientKind, hold: Duration) -> SeatRequest {
        let (player, host_key, source, permit) = Default::default();
        SeatRequest {
            name,
            player,
            token: token.hash(),
            host_key,
            client,
            program: false,
            wants_seat: true,
            is_operator: false,
            hold,
            source,
            permit,
        }
    }
}

impl From<Token> for Credential {
    fn from(token: Token) -> Credential {
        Credential { token, player: None, host_key: None, can_queue: false, program: false, address: None }
    }
}
