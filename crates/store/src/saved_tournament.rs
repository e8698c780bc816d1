//! Tournaments, as the server and the store hand them to each other.

use crate::source::Source;
use brickpong_contest::tournament::Tournament;
use brickpong_protocol::{PlayerId, RoomCode};

#[derive(Clone, Debug, PartialEq)]
pub struct SavedTournament {
    pub setup: TournamentSetup,
    /// Rises with each change.
    pub revision: i64,
    pub state: Tournament,
    /// By their index in `state`.
    pub entrants: Vec<NamedPlayer>,
}

/// What is fixed when a tournament is created.
#[derive(Clone, Debug, PartialEq)]
pub struct TournamentSetup {
    pub code: RoomCode,
    pub name: Option<String>,
    pub mode: String,
    pub mode_contents: String,
    pub no_show_seconds: u32,
    pub host_key_hash: Vec<u8>,
    /// A hash of the address that it counts against.
    pub source: Option<Source>,
    pub created_at_ms: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPlayer {
    pub player: PlayerId,
    pub name: String,
}

/// Tournaments that are not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenTournaments {
    pub in_all: u32,
    pub of_source: u32,
}

impl SavedTournament {
    pub fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player == player)
    }
}
