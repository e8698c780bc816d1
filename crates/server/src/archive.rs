//! From a finished match to the store, by way of its replay.

use crate::replay;
use crate::room::FinishedPlay;
use brickpong_protocol::api::MatchRecord;
use brickpong_store::{FinishedMatch, Lease, Store};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::SystemTime;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tracing::{error, info};

pub(crate) struct Archive {
    store: Store,
    /// Making a replay takes milliseconds, and many matches can end at once.
    workers: Semaphore,
    /// By id, the matches whose replay is still being made.
    in_hand: Mutex<HashMap<String, CancellationToken>>,
}

impl Archive {
    pub(crate) fn new(store: Store) -> Archive {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Archive { store, workers: Semaphore::new(cores.div_ceil(2)), in_hand: Mutex::default() }
    }

    /// A match that everyone walked out of is kept, but not listed.
    pub(crate) async fn file(&self, lease: Lease, public: bool, play: Box<FinishedPlay>) {
        let (id, outcome) = (play.result.id.clone(), &play.result.outcome);
        let filed = CancellationToken::new();
        self.in_hand.lock().insert(id.clone(), filed.clone());
        let record = MatchRecord {
            mode: play.setup.mode.name().to_owned(),
            ended_at_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            seconds: f64::from(outcome.ticks) / f64::from(play.setup.physics_hz),
            bots: play.bots,
            result: play.result.clone(),
        };
        let public = public && play.result.names.iter().any(Option::is_some);
        info!(room = %lease.code, mode = ?record.mode, seconds = record.seconds, cause = ?outcome.cause, "match finished");

        let worker = self.workers.acquire().await;
        let replay = tokio::task::spawn_blocking(move || replay::write(&play)).await;
        drop(worker);
        let replay = replay
            .map_err(|error| error.to_string())
            .and_then(|made| made.map_err(|error| error.to_string()));
        let replay = replay
            .inspect_err(|cause| error!(room = %lease.code, cause, "a match is kept without its replay"));
        self.store.finish_match(lease, FinishedMatch { record, public, replay: replay.unwrap_or_default() });
        self.in_hand.lock().remove(&id);
        filed.cancel();
    }

    /// Players learn a match's id a moment before the store does.
    pub(crate) async fn wait_for(&self, id: &str) {
        let filed = self.in_hand.lock().get(id).cloned();
        if let Some(filed) = filed {
            filed.cancelled().await;
        }
    }
}
