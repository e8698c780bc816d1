//! Finished matches, and what comes of them: replays, best scores and players' totals.

pub(crate) mod adding;
mod curation;
mod forgetting;
mod handle;
mod reading;
pub(crate) mod replays;
pub(crate) mod scores;
pub(crate) mod tombstones;
mod totals;

pub use handle::History;
pub use reading::{Audience, MatchFilter};
pub use replays::{MadeReplay, Replay, ReplayJob};
