//! What the nodes on one PostgreSQL know of each other: their leases, and which has which room.

mod census;
pub(crate) mod directory;
mod handle;
mod handover;
pub(crate) mod nodes;
pub(crate) mod ownership;

pub use census::{Member, StoredRoomFilter};
pub use directory::Vacancies;
pub use handle::Cluster;
pub use handover::{Handover, HandoverAnswer};
