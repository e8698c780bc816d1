//! Tells of newly stored matches, to what follows from them: their replays, their contests, and the retirement of old ones.

use crate::queue::Batch;
use std::sync::Arc;
use tokio::sync::{Notify, watch};

/// What has been written since retention last ran.
#[derive(Clone, Copy, Default)]
pub(crate) struct Growth {
    pub(super) matches: usize,
    pub(super) bytes: usize,
}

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
