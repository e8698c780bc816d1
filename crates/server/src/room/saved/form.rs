//! What is stored of a room. It is CBOR, in which each field has its name, so it grows without a new version.
//!
//! These rules hold here, and for the room's own types that these hold:
//!
//! - A new field is an `Option` or has `#[serde(default)]`. An older node passes over it.
//! - A new variant makes the room unreadable to an older node, which leaves it to a newer one.
//! - A stored name never changes. To rename a field or a variant, keep its old name in `#[serde(rename)]`.
//! - What is stored for each person has names of one letter, because a running match is saved every 1.5 s.

use crate::room::booking::RoomBooking;
use crate::room::bots::Bots;
use crate::room::person::Identity;
use crate::room::setup::RoomKind;
use crate::room::state::{AwaitedMode, HostSettings};
use crate::room::stays::Stays;
use crate::room::tally::Tally;
use crate::secret::{MatchIds, TokenHash};
use brickpong_protocol::{PlayerId, Seat, Strength, Tick};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) kind: RoomKind,
    /// The mode's contents.
    pub(super) mode: String,
    pub(super) public: bool,
    pub(super) physics_hz: u16,
    pub(super) seed: u64,
    pub(super) fills_with_bots: bool,
    pub(super) strength: Strength,
    pub(super) match_ids: MatchIds,
    pub(super) host_key: Option<TokenHash>,
    pub(super) booking: Option<Arc<RoomBooking>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub(super) people: Vec<Person>,
    pub(super) arrivals: u32,
    pub(super) bots: Bots,
    pub(super) settings: HostSettings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) expelled: Vec<(TokenHash, Option<PlayerId>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) awaited_mode: Option<AwaitedMode>,
    pub(super) tally: Tally,
    pub(super) matches: u32,
    pub(super) next_start: Tick,
    pub(super) phase: Phase,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Person {
    #[serde(rename = "i")]
    pub(super) identity: Identity,
    #[serde(rename = "p", default, skip_serializing_if = "is_default")]
    pub(super) presence: Presence,
    #[serde(rename = "s")]
    pub(super) seat: Option<Seat>,
    #[serde(rename = "q")]
    pub(super) wants_seat: bool,
    #[serde(rename = "r", default, skip_serializing_if = "is_default")]
    pub(super) ready: bool,
    #[serde(rename = "x", default, skip_serializing_if = "is_default")]
    pub(super) has_resigned: bool,
    /// A bot steers until they have found their paddle.
    #[serde(rename = "d", default, skip_serializing_if = "is_default")]
    pub(super) is_dropping_in: bool,
    #[serde(rename = "w", default, skip_serializing_if = "is_default")]
    pub(super) wins: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Presence {
    #[default]
    Connected,
    Lost,
    Reserved {
        ms_left: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Phase {
    Lobby,
    /// The `game_over` message, as JSON.
    Results(String),
    Countdown,
    Match(Match),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Match {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) pause: Pause,
    pub(super) pause_ms_left: u32,
    #[serde(with = "serde_bytes")]
    pub(super) world: Vec<u8>,
    pub(super) stays: Stays,
    pub(super) source: Option<u16>,
    pub(super) journal_bytes: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Pause {
    #[default]
    None,
    Held,
    /// The host has said `resume`.
    CountingDown,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
