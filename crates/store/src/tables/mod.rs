//! The statements. Each function costs a fixed number of round trips, however many rows it is given.

pub(crate) mod batches;
pub(crate) mod console;
pub(crate) mod directory;
pub(crate) mod forgetting;
pub(crate) mod history;
mod matches;
pub(crate) mod nodes;
pub(crate) mod ownership;
pub(crate) mod replays;
pub(crate) mod retention;
pub(crate) mod rooms;
mod row_locks;
pub(crate) mod scores;
pub(crate) mod shared_modes;
pub(crate) mod size;
pub(crate) mod tombstones;
pub(crate) mod totals;
