//! The task that empties the queue into the database. In a cluster its transactions also renew the node's lease.

mod transaction;
mod write_batch;

use crate::error::StoreError;
use crate::queue::Attempt;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{Instant, sleep, sleep_until};
use transaction::Job;
use write_batch::{Committed, Failed};

pub(crate) use transaction::{Claims, LeaseRenewer, Membership};
pub(crate) use write_batch::Writer;

/// The time between transactions, unless something wakes the loop. On PostgreSQL this is the heartbeat.
const PERIOD: Duration = Duration::from_secs(1);
/// The wait after a failure that a smaller batch cannot mend.
const BACKOFF: Duration = Duration::from_millis(250);
const BACKOFF_WHILE_RELEASING: Duration = Duration::from_millis(25);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

/// Asks the loop to write everything, give up every room, and end.
pub(crate) struct Release {
    /// Writes that still fail at this time are abandoned, so that the other rooms can be handed on.
    pub(crate) give_up_at: Instant,
    pub(crate) reply: oneshot::Sender<Result<(), StoreError>>,
}

/// Decides when the writer runs, and on which group.
pub(crate) struct WriteLoop {
    writer: Writer,
    renewed_at: Instant,
    /// `None` while writes succeed.
    warned_at: Option<Instant>,
}

impl WriteLoop {
    pub(crate) fn new(writer: Writer) -> WriteLoop {
        WriteLoop { writer, renewed_at: Instant::now(), warned_at: None }
    }

    /// `wake` asks for the new writes to be made now.
    pub(crate) async fn run(mut self, wake: Arc<Notify>, mut releases: mpsc::UnboundedReceiver<Release>) {
        let (mut new_due, mut retry_due) = (Instant::now(), Instant::now());
        loop {
            let due = if self.has_retries() { new_due.min(retry_due) } else { new_due };
            tokio::select! {
                biased;
                Some(release) = releases.recv() => {
                    release.reply.send(self.release(release.give_up_at).await).ok();
                    return;
                }
                () = wake.notified() => new_due = Instant::now(),
                () = sleep_until(due) => {}
            }
            if new_due <= Instant::now() {
                let began = Instant::now();
                new_due = match self.write(Attempt::First).await {
                    Ok(Committed { again_in: Some(wait), .. }) => Instant::now() + wait,
                    Ok(_) => began + PERIOD,
                    Err(_) => Instant::now(),
                };
            }
            if retry_due <= Instant::now() && self.has_retries() && releases.is_empty() {
                retry_due = match self.write(Attempt::Retry).await {
                    Err(Failed { tried: 1, .. }) => Instant::now() + BACKOFF,
                    _ => Instant::now(),
                };
                // Rooms that were held back for a result may go now.
                if !self.has_retries() {
                    new_due = Instant::now();
                }
            }
        }
    }

    fn has_retries(&self) -> bool {
        self.writer.queue.lock().has_any(Attempt::Retry)
    }

    async fn write(&mut self, attempt: Attempt) -> Result<Committed, Failed> {
        let began = Instant::now();
        let outcome = self.writer.run(Job::Write(attempt)).await;
        match &outcome {
            Ok(_) => {
                self.renewed_at = began;
                if !self.has_retries() && self.warned_at.take().is_some() {
                    tracing::info!("the database takes writes again");
                }
            }
            Err(failed) => {
                self.warn_of(failed);
                if failed.tried == 0 {
                    sleep(BACKOFF).await;
                }
                let now = Instant::now();
                if self.writer.membership.is_some()
                    && now - self.renewed_at >= PERIOD
                    && self.writer.renew_lease().await.is_ok()
                {
                    self.renewed_at = now;
                }
            }
        }
        outcome
    }

    fn warn_of(&mut self, Failed { cause, room, .. }: &Failed) {
        if self.warned_at.is_none_or(|at| at.elapsed() >= BETWEEN_WARNINGS) {
            self.warned_at = Some(Instant::now());
            let room = room.map(|lease| lease.code.to_string());
            tracing::warn!(%cause, room, "cannot write to the database; play goes on and writes are retried");
        }
    }

    async fn release(&mut self, give_up_at: Instant) -> Result<(), StoreError> {
        let mut attempt = Attempt::First;
        loop {
            match self.writer.run(Job::Drain(attempt)).await {
                Ok(Committed { has_left: true, .. }) => return Ok(()),
                Ok(_) => {}
                Err(failed) if Instant::now() >= give_up_at => {
                    if failed.tried > 0 {
                        self.writer.run(Job::Leave).await.ok();
                    }
                    return Err(failed.cause);
                }
                Err(Failed { tried: 0 | 1, .. }) => sleep(BACKOFF_WHILE_RELEASING).await,
                Err(_) => {}
            }
            let other = if attempt == Attempt::First { Attempt::Retry } else { Attempt::First };
            if self.writer.queue.lock().has_any(other) {
                attempt = other;
            }
        }
    }
}
