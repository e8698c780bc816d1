//! The handle, to which each file of this folder adds its own methods.

use crate::database::{Bulk, Connection, Pools, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::queue::WriteQueue;
use crate::status::WriterStatus;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout};

/// Past this, a list lacks the matches that have just ended.
const WAIT_FOR_WRITES: Duration = Duration::from_millis(1500);
/// For that wait and the list's query together.
const LIST_TIMEOUT: Duration = Duration::from_millis(2800);

/// A match that this node has finished is in every answer from then on, although it may still be queued. A request
/// fails within 3 s if the database is silent.
#[derive(Clone)]
pub struct History {
    pub(crate) pools: Pools,
    pub(crate) queue: Arc<Mutex<WriteQueue>>,
    pub(crate) status: watch::Receiver<WriterStatus>,
    pub(crate) replay_jobs: Arc<Notify>,
}

impl History {
    /// Whether other nodes write here too, so that a match that is missing may be on its way.
    pub fn has_other_writers(&self) -> bool {
        self.pools.readers.postgres().is_some()
    }

    /// Waits until the matches queued so far are written, or have failed to be.
    pub(super) async fn reader_after_writes(&self) -> Result<Connection, StoreError> {
        let (began, newest) = (Instant::now(), self.queue.lock().newest_untried_match());
        if let Some(id) = newest {
            let mut status = self.status.clone();
            let written = async {
                while !status.borrow_and_update().disconnected && self.queue.lock().is_untried(&id) {
                    status.changed().await.ok()?;
                }
                Some(())
            };
            timeout(WAIT_FOR_WRITES, written).await.ok();
        }
        self.pools.readers.connect(LIST_TIMEOUT.saturating_sub(began.elapsed()).min(REQUEST_TIMEOUT)).await
    }
}

/// Keeps those who change the same stored matches from deadlocking on PostgreSQL.
/// Call it in a transaction, before changing these matches or their replay jobs. Everyone locks in the same order.
pub(super) async fn lock_matches<'a>(
    connection: &mut Connection,
    ids: impl Iterator<Item = &'a str>,
) -> Result<(), StoreError> {
    if connection.is_postgres() {
        let sql = "SELECT 1 FROM matches WHERE id IN ({rows}) ORDER BY id FOR NO KEY UPDATE";
        let locking = Bulk::over(ids).text(|id| id).sql(sql);
        connection.fetch_bulk::<()>(&locking).await?;
    }
    Ok(())
}
