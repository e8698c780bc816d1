//! What the writer tells the other parts: how it is faring, and that it has stored matches.

use crate::queue::Batch;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, watch};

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

/// What has been written since retention last ran.
#[derive(Clone, Copy, Default)]
pub(crate) struct Growth {
    pub(crate) matches: usize,
    pub(crate) bytes: usize,
}

/// Wakes what follows from new matches: their replays, their contests, and the retirement of old ones.
#[derive(Clone)]
pub(crate) struct MatchesWritten {
    pub(crate) since_retention: watch::Sender<Growth>,
    pub(crate) replay_jobs: Arc<Notify>,
    pub(crate) results: Arc<Notify>,
}

impl MatchesWritten {
    pub(crate) fn add(&self, Batch { matches, .. }: &Batch) {
        if !matches.is_empty() {
            self.since_retention.send_modify(|growth| {
                growth.matches += matches.len();
                growth.bytes += matches.iter().map(|queued| queued.bytes()).sum::<usize>();
            });
            self.replay_jobs.notify_one();
            self.results.notify_one();
        }
    }
}
