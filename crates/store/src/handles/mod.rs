//! What the server calls. Each handle is cheap to clone.

mod bookings;
mod cluster;
mod curation;
mod daily_boards;
mod history;
mod ladder;
mod ledger;
mod shared_modes;
mod start;
mod store;
mod tournaments;

pub use bookings::Bookings;
pub use cluster::{Cluster, Handover, HandoverAnswer};
pub use daily_boards::DailyBoards;
pub use history::History;
pub use ladder::{Ladder, QueueLock};
pub use ledger::{InForce, Ledger};
pub use shared_modes::SharedModes;
pub use start::Options;
pub use store::Store;
pub use tournaments::{TournamentEdit, Tournaments};
