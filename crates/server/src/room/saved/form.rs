//! What is stored of a room. It is CBOR, in which each field has its name, so it grows without a new version.
//!
//! These rules hold here, and for every type that these hold:
//!
//! - A new field is an `Option` or has `#[serde(default)]`. An older node passes over it.
//! - A new variant makes the room unreadable to an older node, which leaves it to a newer one.
//! - A stored name never changes. To rename a field or a variant, keep its old name in `#[serde(rename)]`.
//! - What is stored for each person has names of one letter, because a running match is saved every 1.5 s.

use crate::room::hosting::Hosting;
use crate::room::phases::SavedPhase;
use crate::room::seating::{Bots, SavedPerson};
use crate::room::setup::{RoomBooking, RoomKind, Seeding};
use crate::room::state::AwaitedMode;
use crate::room::tally::Tally;
use crate::secret::{MatchIds, TokenHash};
use brickpong_protocol::{PlayerId, Strength, Tick};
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
    #[serde(default)]
    pub(super) seeding: Seeding,
    pub(super) fills_with_bots: bool,
    pub(super) strength: Strength,
    pub(super) match_ids: MatchIds,
    pub(super) host_key: Option<TokenHash>,
    pub(super) booking: Option<Arc<RoomBooking>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub(super) people: Vec<SavedPerson>,
    pub(super) arrivals: u32,
    pub(super) bots: Bots,
    #[serde(rename = "settings")]
    pub(super) hosting: Hosting,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) expelled: Vec<(TokenHash, Option<PlayerId>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) awaited_mode: Option<AwaitedMode>,
    pub(super) tally: Tally,
    pub(super) matches: u32,
    pub(super) next_start: Tick,
    pub(super) phase: SavedPhase,
}
