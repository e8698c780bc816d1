//! What a room is opened with.

use crate::admission::Moderation;
use crate::limits::Limits;
use crate::modes::Modes;
use crate::secret::{MatchIds, TokenHash};
use brickpong_contest::adapting::Form;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{PlayerId, Strength};
use brickpong_sim::Mode;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// What the server sets for all its rooms. It is not stored.
pub(crate) struct RoomConfig {
    pub(crate) broadcast_hz: u16,
    pub(crate) seat_grace: Duration,
    pub(crate) room_grace: Duration,
    pub(crate) unused_room_timeout: Duration,
    pub(crate) countdown: Duration,
    pub(crate) max_spectators: u32,
    /// Those that a host may change to.
    pub(crate) modes: Modes,
    pub(crate) moderation: Moderation,
}

impl RoomConfig {
    pub(crate) fn new(limits: &Limits, broadcast_hz: u16, modes: Modes) -> RoomConfig {
        let Limits { seat_grace, room_grace, unused_room_timeout, max_spectators, .. } = *limits;
        let moderation = Moderation::default();
        RoomConfig {
            broadcast_hz,
            seat_grace,
            room_grace,
            unused_room_timeout,
            countdown: limits.countdown,
            max_spectators,
            modes,
            moderation,
        }
    }
}

#[cfg(any(test, fuzzing))]
impl Default for RoomConfig {
    fn default() -> RoomConfig {
        static MODES: std::sync::LazyLock<Modes> = std::sync::LazyLock::new(|| Modes::new(Vec::new()));
        RoomConfig::new(&Limits::default(), 30, MODES.clone())
    }
}

/// Stored apart from the room's state, because a mode is large. Only the mode ever changes.
#[derive(Clone)]
pub(crate) struct RoomSetup {
    pub(crate) kind: RoomKind,
    pub(crate) mode: Arc<Mode>,
    pub(crate) public: bool,
    pub(crate) physics_hz: u16,
    /// The first match's.
    pub(crate) seed: u64,
    pub(crate) seeding: Seeding,
    pub(crate) fills_with_bots: bool,
    /// Of those bots.
    pub(crate) strength: Strength,
    pub(crate) match_ids: MatchIds,
    pub(crate) host_key: Option<TokenHash>,
    /// A created room with this has no host, and plays one match.
    pub(crate) booking: Option<Arc<RoomBooking>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum RoomKind {
    /// Someone asked for it, and it has a host.
    Created,
    QuickPlay,
    /// Quick play with no lobby and no countdown.
    Instant,
    /// Quick play for clients that say they are bots. It is private.
    BotPlay,
}

impl RoomKind {
    /// Whether quick play brings people here who have not chosen their company.
    pub(super) fn is_for_people(self) -> bool {
        matches!(self, RoomKind::QuickPlay | RoomKind::Instant)
    }
}

/// A player's form in the mode of this name, as a room has it.
pub(crate) struct PlayerForm {
    pub(crate) player: PlayerId,
    pub(crate) mode: String,
    pub(crate) form: Form,
}

/// Where a room's seeds come from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Seeding {
    /// Each is drawn in secret. A replay tells its own seed, and must not tell the next.
    Secret,
    /// Whoever opened the room chose the first, and each rematch adds one.
    Chosen,
    /// Each rematch adds one, and the room was stored without saying where the first came from.
    #[default]
    Unknown,
}

/// Part of the setup of a room that plays one match, for a tournament, a rating or the daily board.
#[derive(Serialize, Deserialize)]
pub(crate) struct RoomBooking {
    pub(crate) contest: ContestKind,
    /// How long the match waits for its players.
    pub(crate) no_show: Duration,
    pub(crate) players: Vec<BookedPlayer>,
    /// It lays out the bricks, and the room's own seed decides the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) board_seed: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BookedPlayer {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    pub(crate) token: TokenHash,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) program: bool,
}

impl RoomSetup {
    /// As the mode would have it, with a random seed.
    pub(crate) fn new(kind: RoomKind, mode: Arc<Mode>, physics_hz: u16) -> RoomSetup {
        RoomSetup {
            kind,
            public: kind != RoomKind::Created,
            physics_hz,
            seed: rand::random(),
            seeding: Seeding::Secret,
            fills_with_bots: mode.fills_with_bots(),
            strength: mode.bot_strength(),
            match_ids: MatchIds(rand::random()),
            host_key: None,
            booking: None,
            mode,
        }
    }

    /// A room is private while it has a player's mode, whatever it was opened as.
    pub(super) fn is_public(&self) -> bool {
        self.public && !self.mode.is_shared() && self.kind != RoomKind::BotPlay
    }

    /// That of the match which follows this many.
    pub(super) fn seed_after(&self, matches: u32) -> u64 {
        match self.seeding {
            Seeding::Secret if matches > 0 => self.match_ids.nth_seed(matches),
            _ => self.seed.wrapping_add(matches.into()),
        }
    }

    /// Whether the bots follow the people's results. A team's bots are no rivals, and a mode that asks for easy or hard
    /// ones gets those.
    pub(super) fn adapts_bots(&self) -> bool {
        let has_usual_rivals =
            self.fills_with_bots && self.strength == Strength::Normal && !self.mode.is_team();
        self.kind == RoomKind::QuickPlay && has_usual_rivals
    }

    pub(super) fn form_of(&self, player: PlayerId, form: Form) -> PlayerForm {
        PlayerForm { player, mode: self.mode.name().to_owned(), form }
    }

    pub(super) fn contest(&self) -> Option<ContestKind> {
        self.booking.as_ref().map(|booking| booking.contest)
    }

    /// Of the bots that mind paddles. Where the result counts, stepping away must not pay, and on the daily board
    /// every point is the player's own.
    pub(super) fn minder(&self) -> Option<Strength> {
        match self.contest() {
            None => Some(self.strength),
            Some(ContestKind::Daily) => None,
            Some(_) => Some(Strength::Easy),
        }
    }
}
