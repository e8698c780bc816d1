//! What is kept of each match, as `--json` prints it.

use brickpong_sim::{EndCause, SEATS, Seat, Stats};
use serde::Serialize;

/// A match that was played to its end.
#[derive(Serialize)]
pub(super) struct MatchReport {
    pub seed: u64,
    pub seconds: f64,
    pub reason: String,
    pub cause: EndCause,
    pub scores: [i32; SEATS],
    pub winners: Vec<Seat>,
    pub won: Option<bool>,
    /// By seat, as `--seat` takes them.
    pub players: [Option<String>; SEATS],
    pub stats: [Option<Stats>; SEATS],
    /// The share of the match that its last five bricks took, if the board was cleared.
    pub last_five_share: Option<f64>,
    /// Of the final state. In hexadecimal, because 64 bits do not fit a JSON reader's numbers.
    pub hash: String,
}

/// A match that broke an invariant.
#[derive(Serialize)]
pub(super) struct FailedMatch {
    pub seed: u64,
    pub cause: String,
}
