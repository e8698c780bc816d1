//! From a finished match to the store, by way of its replay.

use crate::replay;
use crate::room::FinishedPlay;
use brickpong_protocol::api::MatchRecord;
use brickpong_store::{FinishedMatch, Lease, Store};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::{Duration, SystemTime};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tracing::{error, info};

/// Past this, a list is given without the matches that have only just ended.
const LIST_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct Archive {
    store: Store,
    /// Making a replay takes milliseconds, and many matches can end at once.
    workers: Semaphore,
    /// By id, the matches whose replay is still being made.
    in_hand: Mutex<HashMap<String, CancellationToken>>,
}

/// Keeps those who ask for a match waiting, until it is dropped.
pub(crate) struct InHand<'a> {
    archive: &'a Archive,
    id: String,
}

impl Drop for InHand<'_> {
    fn drop(&mut self) {
        if let Some(filed) = self.archive.in_hand.lock().remove(&self.id) {
            filed.cancel();
        }
    }
}

impl Archive {
    pub(crate) fn new(store: Store) -> Archive {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Archive { store, workers: Semaphore::new(cores.div_ceil(2)), in_hand: Mutex::default() }
    }

    /// To be held from before anyone hears that the match is over, until it is filed.
    pub(crate) fn take_in_hand(&self, id: &str) -> Box<InHand<'_>> {
        self.in_hand.lock().entry(id.to_owned()).or_default();
        Box::new(InHand { archive: self, id: id.to_owned() })
    }

    /// A match that everyone walked out of is kept, but not listed.
    pub(crate) async fn file(&self, lease: Lease, public: bool, play: Box<FinishedPlay>) {
        let outcome = &play.result.outcome;
        let record = MatchRecord::builder()
            .mode(play.setup.mode.name().to_owned())
            .ended_at_ms(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64)
            .seconds(f64::from(outcome.ticks) / f64::from(play.setup.physics_hz))
            .bots(play.bots)
            .result(play.result.clone())
            .build();
        let public = public && play.result.names.iter().any(Option::is_some);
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

    /// Players learn a match's id a moment before the store does.
    pub(crate) async fn wait_for(&self, id: &str) {
        let filed = self.in_hand.lock().get(id).cloned();
        if let Some(filed) = filed {
            filed.cancelled().await;
        }
    }

    /// So that whoever has heard a `game_over` finds that match in the lists.
    pub(crate) async fn wait_for_all(&self) {
        let in_hand: Vec<_> = self.in_hand.lock().values().cloned().collect();
        let written = async {
            for filed in in_hand {
                filed.cancelled().await;
            }
            self.store.wait_for_matches().await;
        };
        _ = tokio::time::timeout(LIST_PATIENCE, written).await;
    }
}
