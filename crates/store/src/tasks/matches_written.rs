//! Tells of newly stored matches, to what follows from them: their replays, their contests, and the retirement of old ones.

use std::sync::Arc;
use tokio::sync::{Notify, watch};

#[derive(Clone)]
pub(crate) struct MatchesWritten {
    /// How many matches were written since retention last ran.
    pub(crate) since_retention: watch::Sender<usize>,
    pub(crate) replay_jobs: Arc<Notify>,
    pub(crate) results: Arc<Notify>,
}

impl MatchesWritten {
    pub(crate) fn add(&self, matches: usize) {
        if matches > 0 {
            self.since_retention.send_modify(|count| *count += matches);
            self.replay_jobs.notify_one();
            self.results.notify_one();
        }
    }
}
