//! What the server calls. Each handle is cheap to clone.

mod cluster;
mod curation;
mod history;
mod ledger;
mod shared_modes;
mod start;
mod store;

pub use cluster::{Cluster, Handover, HandoverAnswer};
pub use history::History;
pub use ledger::{InForce, Ledger};
pub use shared_modes::SharedModes;
pub use start::Options;
pub use store::Store;
