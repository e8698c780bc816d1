//! Finished matches, and what comes of them: replays, best scores, stars and players' totals.

pub(crate) mod adding;
mod curation;
mod forgetting;
mod reading;
pub(crate) mod replays;
pub(crate) mod scores;
mod stars;
pub(crate) mod tombstones;
mod totals;

pub use reading::{Audience, History, MatchFilter};
pub use replays::{MadeReplay, Replay, ReplayJob};
pub use stars::Stars;
