//! Drives one match as its clients see it: inputs go in, and batches and a result come out. Start at [`Match`].
//!
//! It has no clock and no IO. The server's rooms and `brickpong simulate` both play their matches with it, so a program
//! meets the same acks, keyframes and `game_over` in both.

mod inputs;
mod journal;
mod live_match;
pub mod player_bytes;
pub mod replay;
mod stays;

pub use journal::v1::Strength as StoredStrength;
pub use journal::{DamagedJournal, Entry, Journal};
pub use live_match::{JOURNAL_BYTES, Match, RecordedMatch};
pub use stays::{Controller, STAYS, SeatTotals, Stay, Stays};
