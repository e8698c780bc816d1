//! One person in a room, with a seat or without.

use super::silence::Silence;
use crate::admission::{Address, Permit, Visitor};
use crate::rate_limiter::TokenBucket;
use crate::room::request::{ClientKind, ConnectionId, Credential};
use crate::secret::{Token, TokenHash};
use brickpong_contest::adapting::Form;
use brickpong_driver::player_bytes;
use brickpong_protocol::{Occupant, PersonId, PlayerId, Seat, Spectator};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Time to find one's paddle, in a match that is already running.
pub(super) const DROP_IN_GRACE: Duration = Duration::from_secs(3);
/// No flag takes a longer time.
pub(super) const LONGEST_HOLD: Duration = Duration::from_hours(24);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// Has not connected yet, and so takes no part in a match.
    Reserved {
        held_until: Instant,
    },
    Connected(ConnectionId),
    /// Was connected when the room was saved.
    Reconnecting,
    /// `since` is put forward by any time in which the holds stand still.
    Lost {
        since: Instant,
    },
}

/// Why someone should keep their seat when there are too few. The best comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Claim {
    /// The last match, in a room where not everyone takes turns.
    #[serde(rename = "w")]
    HasWon,
    /// Since they sat down.
    #[default]
    #[serde(rename = "y")]
    YetToPlay,
    #[serde(rename = "p")]
    HasPlayed,
}

/// Who a person is. All of it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    #[serde(rename = "i")]
    pub(crate) id: PersonId,
    /// Empty only for a spectator who has never asked for a seat.
    #[serde(rename = "n")]
    pub(crate) name: String,
    #[serde(rename = "p", with = "player_bytes")]
    pub(crate) player: Option<PlayerId>,
    #[serde(rename = "t")]
    pub(crate) token: TokenHash,
    #[serde(rename = "c")]
    pub(crate) client: ClientKind,
    /// A short hash of the address, by which the history is shared out.
    #[serde(rename = "s")]
    pub(crate) source: Option<u16>,
    /// The client has said that it is a bot.
    #[serde(rename = "o", default, skip_serializing_if = "is_default")]
    pub(crate) program: bool,
}

pub(crate) struct Person {
    pub(super) identity: Identity,
    pub(super) presence: Presence,
    pub(super) seat: Option<Seat>,
    /// True of everyone who has a seat.
    pub(super) wants_seat: bool,
    pub(super) ready: bool,
    pub(super) claim: Claim,
    /// Let the ready timer run out, and has not said `ready`, asked for a seat or steered since.
    pub(super) has_missed_a_start: bool,
    /// Connected, but has said that nobody is at the screen.
    pub(super) away: bool,
    /// Of their newest connection.
    pub(crate) silence: Silence,
    /// Has left a booked room before its match.
    pub(super) has_resigned: bool,
    /// Watches through the console. The others are not told of them.
    pub(super) is_operator: bool,
    pub(super) wins: u32,
    /// It changes only in a room whose bots adapt.
    pub(crate) form: Form,
    /// Until when a bot steers for someone who has dropped into a match, unless they steer first.
    pub(super) minded_until: Option<Instant>,
    /// Counts this place against the address that asked for it.
    pub(super) _permit: Option<Arc<Permit>>,
    /// Of their newest connection. It is never stored.
    address: Option<Address>,
    /// The token as the connection showed it, for each new `welcome`. It is never stored.
    shown_token: Option<Token>,
    /// The seat that the connection's latest `welcome` gave. `None` if it needs one.
    pub(super) welcomed_to: Option<Option<Seat>>,
    /// The announcer charges these for what the person makes it send.
    pub(crate) changes: TokenBucket,
    pub(crate) reactions: TokenBucket,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPerson {
    #[serde(rename = "i")]
    pub(crate) identity: Identity,
    #[serde(rename = "p", default, skip_serializing_if = "is_default")]
    pub(crate) presence: SavedPresence,
    #[serde(rename = "s")]
    pub(crate) seat: Option<Seat>,
    #[serde(rename = "q")]
    pub(crate) wants_seat: bool,
    #[serde(rename = "r", default, skip_serializing_if = "is_default")]
    pub(crate) ready: bool,
    #[serde(rename = "c", default, skip_serializing_if = "is_default")]
    pub(crate) claim: Claim,
    #[serde(rename = "m", default, skip_serializing_if = "is_default")]
    pub(crate) has_missed_a_start: bool,
    #[serde(rename = "x", default, skip_serializing_if = "is_default")]
    pub(crate) has_resigned: bool,
    #[serde(rename = "d", default, skip_serializing_if = "is_default")]
    pub(crate) is_dropping_in: bool,
    #[serde(rename = "w", default, skip_serializing_if = "is_default")]
    pub(crate) wins: u32,
    #[serde(rename = "f", default, skip_serializing_if = "is_default")]
    pub(crate) form: Form,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum SavedPresence {
    #[default]
    Connected,
    Lost,
    Reserved {
        ms_left: u64,
    },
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
            claim: Claim::default(),
            has_missed_a_start: false,
            away: false,
            silence: Silence::default(),
            has_resigned: false,
            is_operator: false,
            wins: 0,
            form: Form::default(),
            minded_until: None,
            _permit: None,
            address: None,
            shown_token: None,
            welcomed_to: None,
            changes: TokenBucket::full(now),
            reactions: TokenBucket::full(now),
        }
    }

    /// The hold of someone who was lost starts afresh.
    pub(super) fn restore(saved: SavedPerson, now: Instant) -> Person {
        let presence = match saved.presence {
            SavedPresence::Connected => Presence::Reconnecting,
            SavedPresence::Lost => Presence::Lost { since: now },
            SavedPresence::Reserved { ms_left } => {
                Presence::Reserved { held_until: now + Duration::from_millis(ms_left).min(LONGEST_HOLD) }
            }
        };
        Person {
            seat: saved.seat,
            wants_seat: saved.wants_seat,
            ready: saved.ready,
            claim: saved.claim,
            has_missed_a_start: saved.has_missed_a_start,
            has_resigned: saved.has_resigned,
            wins: saved.wins,
            form: saved.form,
            minded_until: saved.is_dropping_in.then(|| now + DROP_IN_GRACE),
            ..Person::new(saved.identity, presence, now)
        }
    }

    /// `None` for someone who has no token to come back with.
    pub(crate) fn save(&self, now: Instant) -> Option<SavedPerson> {
        self.has_token().then(|| SavedPerson {
            identity: self.identity.clone(),
            presence: match self.presence {
                Presence::Connected(_) | Presence::Reconnecting => SavedPresence::Connected,
                Presence::Lost { .. } => SavedPresence::Lost,
                Presence::Reserved { held_until } => SavedPresence::Reserved {
                    ms_left: held_until.saturating_duration_since(now).as_millis() as u64,
                },
            },
            seat: self.seat,
            wants_seat: self.wants_seat,
            ready: self.ready,
            claim: self.claim,
            has_missed_a_start: self.has_missed_a_start,
            has_resigned: self.has_resigned,
            is_dropping_in: self.minded_until.is_some(),
            wins: self.wins,
            form: self.form,
        })
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    pub(crate) fn id(&self) -> PersonId {
        self.identity.id
    }

    pub(crate) fn seat(&self) -> Option<Seat> {
        self.seat
    }

    pub(crate) fn wants_seat(&self) -> bool {
        self.wants_seat
    }

    #[cfg(test)]
    pub(crate) fn is_ready(&self) -> bool {
        self.ready
    }

    pub(crate) fn is_operator(&self) -> bool {
        self.is_operator
    }

    pub(crate) fn has_resigned(&self) -> bool {
        self.has_resigned
    }

    pub(crate) fn connection(&self) -> Option<ConnectionId> {
        match self.presence {
            Presence::Connected(connection) => Some(connection),
            Presence::Reserved { .. } | Presence::Reconnecting | Presence::Lost { .. } => None,
        }
    }

    pub(crate) fn visitor(&self) -> Visitor {
        Visitor { address: self.address, player: self.identity.player }
    }

    /// Was sent out of a booked room, whose result must still have them.
    pub(crate) fn is_expelled(&self) -> bool {
        self.identity.token == TokenHash::VOID
    }

    pub(crate) fn has_token(&self) -> bool {
        self.identity.client != ClientKind::Tokenless
    }

    pub(crate) fn can_queue(&self) -> bool {
        self.identity.client == ClientKind::Queueing
    }

    pub(crate) fn has_arrived(&self) -> bool {
        !matches!(self.presence, Presence::Reserved { .. })
    }

    /// Whether someone is at the screen, or was when the room was saved.
    pub(crate) fn is_available(&self) -> bool {
        self.has_arrived() && !self.is_lost() && !self.is_away()
    }

    pub(crate) fn needs_minding(&self) -> bool {
        self.is_away() || self.is_lost() || self.minded_until.is_some()
    }

    pub(crate) fn is_lost(&self) -> bool {
        matches!(self.presence, Presence::Lost { .. })
    }

    /// Gives the connection that this one replaces.
    pub(crate) fn connect(
        &mut self,
        connection: ConnectionId,
        credential: Credential,
        is_mid_match: bool,
        now: Instant,
    ) -> Option<ConnectionId> {
        if credential.can_queue {
            self.identity.client = ClientKind::Queueing;
        }
        if is_mid_match && !self.has_arrived() {
            self.drop_in(now);
        }
        let replaced = self.connection();
        self.presence = Presence::Connected(connection);
        self.shown_token = Some(credential.token);
        (self.address, self.silence) = (credential.address, Silence::default());
        (self.away, self.has_resigned, self.welcomed_to) = (false, false, None);
        replaced
    }

    pub(crate) fn lose(&mut self, now: Instant) {
        (self.presence, self.shown_token) = (Presence::Lost { since: now }, None);
    }

    /// Whoever leaves a booked room before its match is not waited for, but is in its result as having left.
    pub(crate) fn resign(&mut self, now: Instant) {
        self.lose(now);
        (self.ready, self.has_resigned) = (true, true);
    }

    /// As `resign`, with no way back.
    pub(crate) fn expel(&mut self, now: Instant) {
        self.resign(now);
        self.identity.token = TokenHash::VOID;
    }

    pub(crate) fn rename(&mut self, name: String) {
        self.identity.name = name;
    }

    pub(crate) fn set_ready(&mut self, ready: bool) {
        self.ready = ready;
        self.has_missed_a_start &= !ready;
    }

    pub(crate) fn set_away(&mut self, away: bool) {
        self.away = away;
    }

    /// Has a bot steer for a moment. A client with a fixed seat has its paddle at once.
    pub(super) fn drop_in(&mut self, now: Instant) {
        self.minded_until = (self.can_queue() && self.seat.is_some()).then(|| now + DROP_IN_GRACE);
    }

    /// They have steered. Returns whether a bot was still steering for them since they dropped in.
    pub(crate) fn take_paddle(&mut self) -> bool {
        self.has_missed_a_start = false;
        self.minded_until.take().is_some()
    }

    /// The connection and its token, if it is new, or its seat or the mode is. It then counts as welcomed.
    pub(crate) fn take_welcome(&mut self) -> Option<(ConnectionId, Option<Token>)> {
        let connection = self.connection().filter(|_| self.welcomed_to != Some(self.seat))?;
        self.welcomed_to = Some(self.seat);
        Some((connection, self.shown_token.clone().filter(|_| self.has_token())))
    }

    pub(super) fn occupant(&self) -> Occupant {
        let Identity { id, player, program, .. } = self.identity;
        let (name, away) = (self.identity.name.clone(), self.seems_away());
        Occupant { id: Some(id), name, player, ready: self.ready, away, wins: self.wins, bot: None, program }
    }

    pub(super) fn spectator(&self) -> Spectator {
        let Identity { id, player, program, .. } = self.identity;
        Spectator {
            id,
            name: self.identity.name.clone(),
            player,
            wants_seat: self.wants_seat,
            away: self.seems_away(),
            program,
        }
    }

    fn is_away(&self) -> bool {
        self.away || self.silence.is_silent()
    }

    fn seems_away(&self) -> bool {
        self.is_away() || self.connection().is_none()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
