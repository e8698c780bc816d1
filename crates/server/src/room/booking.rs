//! Whom a booked room is for.

use crate::secret::TokenHash;
use brickpong_protocol::PlayerId;
use brickpong_protocol::contest::ContestKind;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Part of the setup of a room that plays one match, for a tournament, a rating or the daily board.
#[derive(Serialize, Deserialize)]
pub(crate) struct RoomBooking {
    pub(crate) contest: ContestKind,
    /// How long the match waits for its players.
    pub(crate) no_show: Duration,
    pub(crate) players: Vec<BookedPlayer>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BookedPlayer {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    pub(crate) token: TokenHash,
}
