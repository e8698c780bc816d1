//! From a finished match to the store, by way of its replay.

use crate::replay;
use crate::room::RecordedMatch;
use brickpong_protocol::api::MatchRecord;
use brickpong_store::{FinishedMatch, Lease, Store};
use std::time::SystemTime;
use tokio::sync::Semaphore;
use tracing::{error, info};

pub(crate) struct Archive {
    store: Store,
    /// Making a replay takes milliseconds, and many matches can end at once.
    workers: Semaphore,
}

impl Archive {
    pub(crate) fn new(store: Store) -> Archive {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Archive { store, workers: Semaphore::new(cores.div_ceil(2)) }
    }

    /// Returns once the store can give the match to whoever asks. One that everyone left is kept, but not listed.
    pub(crate) async fn store(&self, lease: Lease, play: Box<RecordedMatch>) {
        let outcome = &play.result.outcome;
        let record = MatchRecord::builder()
            .mode(play.setup.mode.name().to_owned())
            .ended_at_ms(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64)
            .seconds(f64::from(outcome.ticks) / f64::from(play.setup.physics_hz))
            .bots(play.bots)
            .result(play.result.clone())
            .build();
        let public = play.public && play.result.names.iter().any(Option::is_some);
        info!(room = %lease.code, mode = record.mode, seconds = record.seconds, cause = ?outcome.cause, "match finished");

        let worker = self.workers.acquire().await;
        let replay = tokio::task::spawn_blocking(move || replay::write(&play)).await;
        drop(worker);
        let replay = replay
            .map_err(|error| error.to_string())
            .and_then(|made| made.map_err(|error| error.to_string()));
        let replay = replay
            .inspect_err(|cause| error!(room = %lease.code, cause, "a match is kept without its replay"));
        self.store.finish_match(lease, FinishedMatch { record, public, replay: replay.unwrap_or_default() });
    }
}
