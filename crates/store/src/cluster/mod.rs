//! What the nodes on one PostgreSQL know of each other: their leases, and which has which room.

pub(crate) mod directory;
mod handle;
pub(crate) mod nodes;
pub(crate) mod ownership;

pub use directory::Vacancies;
pub use handle::{Cluster, Handover, HandoverAnswer, Member, StoredRoomFilter};
