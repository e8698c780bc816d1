//! What the server calls. Each handle is cheap to clone.

mod cluster;
mod history;
mod start;
mod store;

pub use cluster::{Cluster, Handover, HandoverAnswer};
pub use history::History;
pub use start::Options;
pub use store::Store;
