//! A public room, as other nodes list it.

use super::record::{name_of, named};
use brickpong_protocol::api::RoomListing;
use brickpong_protocol::modes::{is_mode_id, pool_name};
use brickpong_protocol::{Phase, SEATS};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListingV1 {
    code: String,
    mode: String,
    phase: String,
    players: u8,
    spectators: u32,
    quick_play: bool,
    /// Absent if all four are in play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seats: Option<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    for_bots: bool,
}

impl ListingV1 {
    pub(crate) fn of(listing: &RoomListing) -> ListingV1 {
        ListingV1 {
            code: listing.code.to_string(),
            mode: listing.mode.clone(),
            phase: name_of(listing.phase),
            players: listing.players,
            spectators: listing.spectators,
            quick_play: listing.quick_play,
            seats: Some(listing.seats).filter(|&seats| usize::from(seats) < SEATS),
            for_bots: listing.for_bots,
        }
    }

    /// `None` for what only a later version can read.
    pub(crate) fn read(json: &str) -> Option<RoomListing> {
        let ListingV1 { code, mode, phase, players, spectators, quick_play, seats, for_bots } =
            serde_json::from_str(json).ok()?;
        Some(RoomListing {
            code: code.parse().ok()?,
            mode,
            phase: named(&phase)?,
            players,
            spectators,
            quick_play,
            seats: seats.unwrap_or(SEATS as u8),
            for_bots,
        })
    }

    /// `None` for a room of a player's mode or of bots, which quick play can find but no list has.
    pub(crate) fn listed_json(&self) -> Option<String> {
        (!is_mode_id(&self.mode) && !self.for_bots).then(|| self.to_json())
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a listing is plain data")
    }

    /// The room's pool, while quick play has a seat to fill there.
    pub(crate) fn vacancy(&self) -> Option<String> {
        let has_seat = self.players < self.seats.unwrap_or(SEATS as u8)
            && !matches!(named(&self.phase), Some(Phase::Results | Phase::Paused));
        (self.quick_play && has_seat).then(|| pool_name(&self.mode, self.for_bots))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_listing_is_read_and_written_as_it_was() {
        let json = r#"{"code":"BCDFGH","mode":"arena","phase":"playing","players":3,"spectators":1,"quick_play":true}"#;
        let listing = ListingV1::of(&ListingV1::read(json).unwrap());
        assert_eq!((&*listing.to_json(), listing.vacancy()), (json, Some("arena".to_owned())));
    }

    #[test]
    fn two_players_fill_a_room_of_two_seats() {
        let json = r#"{"code":"BCDFGH","mode":"duel","phase":"lobby","players":2,"spectators":0,"quick_play":true,"seats":2}"#;
        let listing = ListingV1::of(&ListingV1::read(json).unwrap());
        assert_eq!((&*listing.to_json(), listing.vacancy()), (json, None));
    }
}
