//! The handle for booked rooms, which tournaments, ranked play and the daily board share.

use crate::booking::{Booking, Due, Subject};
use crate::clock::now_ms;
use crate::database::{Connection, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::queue::WriteQueue;
use crate::room::{Lease, Notice, SavedRoom};
use crate::tables::contests::bookings::{self, FIRST_EPOCH};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, mpsc};

/// For one transaction, its wait for a lock included.
const TRANSACTION_TIMEOUT: Duration = Duration::from_secs(4);
/// A commit that outlived its caller would leave rooms that nobody runs.
const SQLITE_COMMIT_TIMEOUT: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct Bookings {
    pub(super) readers: Pool,
    /// On SQLite, whoever reads a seat through these finds its room already given to the server.
    pub(super) editors: Pool,
    pub(super) queue: Arc<Mutex<WriteQueue>>,
    pub(super) notices: mpsc::UnboundedSender<Notice>,
    pub(super) results: Arc<Notify>,
}

impl Bookings {
    /// What is to be done now, on any node. The earliest results come first, and a tournament may come many times.
    pub async fn due(&self) -> Result<Vec<Due>, StoreError> {
        bookings::due(&mut self.reader().await?, now_ms()).await
    }

    /// Waits until this node has written some match since the last call. For one caller only.
    pub async fn result_written(&self) {
        self.results.notified().await;
    }

    pub(super) async fn reader(&self) -> Result<Connection, StoreError> {
        self.readers.connect(REQUEST_TIMEOUT).await
    }

    pub(super) async fn editor(&self) -> Result<Connection, StoreError> {
        self.editors.connect(TRANSACTION_TIMEOUT).await
    }

    /// Commits a transaction with these bookings. On SQLite their rooms are then [`Notice::Adopted`], so this must
    /// not be cancelled while the server runs.
    pub(super) async fn commit(
        &self,
        mut connection: Connection,
        booked: Vec<(Subject<'_>, Booking)>,
    ) -> Result<(), StoreError> {
        if booked.iter().any(|(_, booking)| self.queue.lock().knows(booking.room)) {
            return Err(StoreError::CodeTaken);
        }
        bookings::add(&mut connection, &booked).await?;
        if connection.is_postgres() {
            return connection.commit().await;
        }
        connection.allow(SQLITE_COMMIT_TIMEOUT);
        connection.commit().await?;
        for (_, Booking { room, setup, .. }) in booked {
            let lease = Lease { code: room, epoch: FIRST_EPOCH };
            self.queue.lock().own(lease, 0);
            self.notices
                .send(Notice::Adopted(SavedRoom { lease, setup, state: Vec::new(), journal: Vec::new() }))
                .ok();
        }
        Ok(())
    }
}
