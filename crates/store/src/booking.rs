//! Booked rooms, as the server and the store hand them to each other.

use brickpong_protocol::contest::Reserved;
use brickpong_protocol::{PlayerId, RoomCode};

/// A room to be opened for one match. It is stored by the transaction that decides on it, and some node then
/// restores it like any other room. So it is opened once, whichever node stops when.
#[derive(Clone, Debug)]
pub struct Booking {
    /// The id that the room's match will have.
    pub match_id: String,
    pub room: RoomCode,
    pub setup: Vec<u8>,
    /// Each player with their token.
    pub seats: Vec<(PlayerId, String)>,
    /// With no result by then, the match is lost.
    pub expires_at_ms: i64,
}

/// A seat in a booked room whose match has no result yet.
#[derive(Clone, Debug, PartialEq)]
pub struct BookedSeat {
    pub match_id: String,
    pub player: PlayerId,
    pub reserved: Reserved,
}

/// Something that a result, a lost match or the time has left to be done.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    Tournament(RoomCode),
    /// By the match's id.
    Ranked(String),
    Daily(String),
}

/// What a booking counts for.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Tournament(RoomCode),
    /// By mode.
    Ranked(&'a str),
    /// By day.
    Daily(i64),
}

impl Subject<'_> {
    /// Its `contest` and `subject` columns.
    pub(crate) fn columns(self) -> (&'static str, String) {
        match self {
            Subject::Tournament(code) => ("tournament", code.to_string()),
            Subject::Ranked(mode) => ("ranked", mode.to_owned()),
            Subject::Daily(day) => ("daily", day.to_string()),
        }
    }
}
