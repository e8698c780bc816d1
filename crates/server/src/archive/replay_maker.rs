//! Makes the replays that the store has jobs for, off the game's threads.

use brickpong_driver::replay::{self, ReplayError};
use brickpong_store::{History, MadeReplay, Replay, ReplayJob, StoreError};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::{debug, error};

/// No more is made while a save is under way.
const SAVED_AT_ONCE_BYTES: usize = 4 << 20;
const WAIT_FOR_WORKER: Duration = Duration::from_secs(10);

/// Why a replay cannot be given now.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoReplayYet {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("Too many replays are being made. Try again in a moment.")]
    Busy,
    #[error("A server of another version has yet to make this replay. Try again in a moment.")]
    OtherVersion,
}

/// [`run`](Self::run) works through the jobs on one thread. A replay that is asked for before its turn is made
/// for that request.
#[derive(Clone)]
pub(crate) struct ReplayMaker {
    history: History,
    /// For requests.
    workers: Arc<Semaphore>,
}

impl ReplayMaker {
    pub(crate) fn new(history: History) -> ReplayMaker {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        ReplayMaker { history, workers: Arc::new(Semaphore::new(cores.div_ceil(2))) }
    }

    /// It may be stopped at any moment: a job lasts until its replay is saved.
    ///
    /// Each save takes what was made during the one before. So few replays are in memory beside a quick database,
    /// and a distant one gets many for each round trip.
    pub(crate) async fn run(self) {
        let mut made = Vec::new();
        loop {
            let mut jobs = self.history.next_replay_jobs().await.into_iter();
            while jobs.len() + made.len() > 0 {
                let saved = CancellationToken::new();
                let saving = self.save(std::mem::take(&mut made), saved.clone().drop_guard());
                ((), made) = tokio::join!(saving, make_until(&mut jobs, &saved));
            }
        }
    }

    async fn save(&self, made: Vec<MadeReplay>, _until_saved: DropGuard) {
        if !made.is_empty()
            && let Err(cause) = self.history.save_replays(&made).await
        {
            debug!(%cause, "some replays were not saved, and will be made again");
        }
    }

    /// `None` if there is no such match, or it has no replay.
    pub(crate) async fn replay(&self, id: &str) -> Result<Option<Vec<u8>>, NoReplayYet> {
        let mut worker = None;
        loop {
            let file = match self.history.replay(id).await? {
                None => return Ok(None),
                Some(Replay::Ready(file)) => file,
                Some(Replay::Pending(job)) => {
                    worker = worker.or_else(|| self.workers.clone().try_acquire_owned().ok());
                    if worker.is_none() {
                        // Read again afterwards, so that those who wait hold no memory.
                        drop(job);
                        let waited = timeout(WAIT_FOR_WORKER, self.workers.clone().acquire_owned()).await;
                        worker = waited.map_err(|_| NoReplayYet::Busy)?.ok();
                        continue;
                    }
                    make(*job, worker).await.ok_or(NoReplayYet::OtherVersion)?
                }
            };
            return Ok(Some(file).filter(|file| !file.is_empty()));
        }
    }
}

/// Does at least one job, if there is one.
async fn make_until(jobs: &mut impl Iterator<Item = ReplayJob>, stop: &CancellationToken) -> Vec<MadeReplay> {
    let (mut made, mut bytes) = (Vec::new(), 0);
    for job in jobs {
        if let Some(file) = make(job.clone(), None).await {
            bytes += file.len();
            made.push(job.done(file));
        }
        if stop.is_cancelled() || bytes >= SAVED_AT_ONCE_BYTES {
            break;
        }
    }
    made
}

/// Empty if the match can have no replay, and `None` if only another version can make it.
async fn make(job: ReplayJob, worker: Option<OwnedSemaphorePermit>) -> Option<Vec<u8>> {
    if job.input.is_empty() {
        return Some(Vec::new());
    }
    let mode = job.record.mode.clone();
    let made = spawn_blocking(move || {
        let _worker = worker;
        replay::make(&job.input, &job.record.result)
    });
    let cause = match made.await {
        Ok(Ok(file)) => return Some(file),
        Ok(Err(ReplayError::NewerFormat(_) | ReplayError::OtherSimulation(_))) => return None,
        Ok(Err(cause)) => cause.to_string(),
        Err(stopped) if stopped.is_cancelled() => return None,
        Err(panic) => panic.to_string(),
    };
    error!(mode, cause, "a match is kept without its replay");
    Some(Vec::new())
}
