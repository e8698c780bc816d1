//! How the writer is faring. It reports here, and the handles read.

use std::time::Duration;

/// The store's figures, for metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    /// Whether the database is where it should be and answers, and no write that it failed is still waiting.
    pub reachable: bool,
    /// Rooms and finished matches that wait to be written, and one more while old matches wait to be retired.
    pub queued: u64,
    pub write_failures: u64,
    /// Finished matches given up, because the queue was full or their room had passed to another node.
    pub dropped: u64,
}

/// Published through a watch channel, after each of the writer's transactions.
#[derive(Clone, Debug, Default)]
pub(crate) struct WriterStatus {
    /// The latest transaction got no answer, or could not even renew the lease.
    pub(crate) disconnected: bool,
    pub(crate) failures: u64,
    /// How often this node's lease has been renewed.
    pub(crate) renewals: u64,
    /// To the database and back.
    pub(crate) round_trip: Duration,
    /// The addresses of the other nodes, as of the latest renewal.
    pub(crate) peers: Vec<String>,
}
