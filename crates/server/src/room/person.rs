//! One person in a room, with a seat or without.

use super::player_bytes;
use crate::admission::{Address, Permit, Visitor};
use crate::rate_limiter::TokenBucket;
use crate::secret::{Token, TokenHash};
use brickpong_protocol::{PersonId, PlayerId, Seat};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Time to find one's paddle, in a match that is already running.
const DROP_IN_GRACE: Duration = Duration::from_secs(3);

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// Has not connected yet, and so takes no part in a match.
    Reserved {
        held_until: Instant,
    },
    Connected(ConnectionId),
    /// Was connected when the room was saved.
    Reconnecting,
    Lost {
        held_until: Instant,
    },
}

/// Who a person is. All of it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Identity {
    #[serde(rename = "i")]
    pub(super) id: PersonId,
    /// Empty only for a spectator who has never asked for a seat.
    #[serde(rename = "n")]
    pub(super) name: String,
    #[serde(rename = "p", with = "player_bytes")]
    pub(super) player: Option<PlayerId>,
    #[serde(rename = "t")]
    pub(super) token: TokenHash,
    #[serde(rename = "c")]
    pub(super) client: ClientKind,
    /// A short hash of the address, by which the history is shared out.
    #[serde(rename = "s")]
    pub(super) source: Option<u16>,
}

pub(super) struct Person {
    pub(super) identity: Identity,
    pub(super) presence: Presence,
    pub(super) seat: Option<Seat>,
    /// True of everyone who has a seat.
    pub(super) wants_seat: bool,
    pub(super) ready: bool,
    /// Connected, but has said that nobody is at the screen.
    pub(super) away: bool,
    /// Has left a booked room before its match.
    pub(super) has_resigned: bool,
    /// Watches through the console. The others are not told of them.
    pub(super) is_operator: bool,
    /// Of their newest connection. It is never stored.
    pub(super) address: Option<Address>,
    pub(super) wins: u32,
    /// Until when a bot steers for someone who has dropped into a match, unless they steer first.
    pub(super) minded_until: Option<Instant>,
    /// The token as the connection showed it, for each new `welcome`. It is never stored.
    pub(super) shown_token: Option<Token>,
    /// The seat that the connection's latest `welcome` gave. `None` if it needs one.
    pub(super) welcomed_to: Option<Option<Seat>>,
    pub(super) changes: TokenBucket,
    pub(super) reactions: TokenBucket,
    /// Counts this place against the address that asked for it.
    pub(super) _permit: Option<Arc<Permit>>,
}

impl Person {
    /// With no seat, and no wish for one.
    pub(super) fn new(identity: Identity, presence: Presence, now: Instant) -> Person {
        Person {
            identity,
            presence,
            seat: None,
            wants_seat: false,
            ready: false,
            away: false,
            has_resigned: false,
            is_operator: false,
            address: None,
            wins: 0,
            minded_until: None,
            shown_token: None,
            welcomed_to: None,
            changes: TokenBucket::full(now),
            reactions: TokenBucket::full(now),
            _permit: None,
        }
    }

    pub(super) fn id(&self) -> PersonId {
        self.identity.id
    }

    pub(super) fn connection(&self) -> Option<ConnectionId> {
        match self.presence {
            Presence::Connected(connection) => Some(connection),
            _ => None,
        }
    }

    pub(super) fn visitor(&self) -> Visitor {
        Visitor { address: self.address, player: self.identity.player }
    }

    /// Was sent out of a booked room, whose result must still have them.
    pub(super) fn is_expelled(&self) -> bool {
        self.identity.token == TokenHash::VOID
    }

    pub(super) fn can_queue(&self) -> bool {
        self.identity.client == ClientKind::Queueing
    }

    pub(super) fn is_lost(&self) -> bool {
        matches!(self.presence, Presence::Lost { .. })
    }

    pub(super) fn has_arrived(&self) -> bool {
        !matches!(self.presence, Presence::Reserved { .. })
    }

    /// Whether someone is at the screen, or was when the room was saved.
    pub(super) fn is_available(&self) -> bool {
        self.has_arrived() && !self.is_lost() && !self.away
    }

    /// Whether the others should see this person as not there.
    pub(super) fn seems_away(&self) -> bool {
        self.away || self.connection().is_none()
    }

    pub(super) fn needs_minding(&self) -> bool {
        self.away || self.is_lost() || self.minded_until.is_some()
    }

    /// Has a bot steer for a moment, unless the client would not expect that.
    pub(super) fn drop_in(&mut self, now: Instant) {
        self.minded_until = (self.can_queue() && self.seat.is_some()).then(|| now + DROP_IN_GRACE);
    }

    /// When the place is given up, unless the person connects.
    pub(super) fn expiry(&self) -> Option<Instant> {
        match self.presence {
            Presence::Reserved { held_until } | Presence::Lost { held_until } => Some(held_until),
            Presence::Connected(_) | Presence::Reconnecting => None,
        }
    }
}
