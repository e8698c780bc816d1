//! The handle that the server holds.

use crate::database::{Database, PATIENCE, Pool, own_address};
use crate::history::{self, Cursor};
use crate::leases::{self, Claim, Node, Vacancies};
use crate::locator::{self, Question};
use crate::writer::{self, Shared, Writer};
use crate::{
    Checkpoint, FinishedMatch, Health, Lease, Location, Notice, OpenError, OpenRoomError, Options, SavedRoom,
    StoreError,
};
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::{BestScore, MatchPage, MatchRecord, RoomListing};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout, timeout_at};

/// Dropping the last handle without [`Store::release`] leaves the database as a crash would.
#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    writer: Arc<Mutex<Writer>>,
    locator: mpsc::UnboundedSender<Question>,
    peer_secret: Option<Arc<str>>,
    _tasks: Arc<JoinSet<()>>,
}

impl Store {
    /// Returns the store, the rooms to restore now, and word of later changes in which rooms are this node's.
    pub async fn open(
        options: Options,
    ) -> Result<(Store, Vec<SavedRoom>, mpsc::UnboundedReceiver<Notice>), OpenError> {
        let database = Database::open(&options.url).await?;
        let place = database.place.clone();
        let unavailable = |error| OpenError::unavailable(&place, error);
        let (mut node, mut peer_secret) = (None, None);
        if let Some(pool) = database.postgres() {
            let advertised = options.advertise.ok_or(OpenError::NoAddress)?;
            let address = own_address(pool, advertised).await.ok_or(OpenError::NoAddress)?;
            tracing::info!(advertise = address, "joining the cluster");
            node = Some(Node::new(address));
            let mut connection = database.readers.connect().await.map_err(unavailable)?;
            peer_secret = Some(leases::peer_secret(&mut connection).await.map_err(unavailable)?.into());
        }

        let shared = Arc::new(Shared::new(database, node));
        let (notify, notices) = mpsc::unbounded_channel();
        let mut writer = Writer::new(shared.clone(), notify, options.keep_matches);
        let saved = writer.start().await.map_err(unavailable)?;
        let writer = Arc::new(Mutex::new(writer));

        let (locator, questions) = mpsc::unbounded_channel();
        let mut tasks = JoinSet::new();
        tasks.spawn(writer::take_turns(shared.clone(), writer.clone()));
        if let Some(pool) = shared.database.postgres() {
            tasks.spawn(writer::listen_for_orphans(shared.clone(), pool.clone()));
            tasks.spawn(locator::answer(shared.clone(), questions));
        }
        Ok((Store { shared, writer, locator, peer_secret, _tasks: Arc::new(tasks) }, saved, notices))
    }

    /// On SQLite this only queues a write. On PostgreSQL it waits, briefly, to claim the code cluster-wide.
    pub async fn open_room(
        &self,
        code: RoomCode,
        setup: Vec<u8>,
        listing: Option<RoomListing>,
    ) -> Result<Lease, OpenRoomError> {
        {
            let mut ledger = self.shared.ledger.lock();
            if ledger.knows(code) {
                return Err(OpenRoomError::Taken);
            }
            if !self.is_cluster() {
                let lease = Lease { code, epoch: 1 };
                ledger.hold_new(lease, setup);
                return Ok(lease);
            }
        }
        if !self.shared.reachable.load(Relaxed) || self.shared.draining.load(Relaxed) {
            return Err(OpenRoomError::Unavailable);
        }
        let (reply, answer) = oneshot::channel();
        self.shared.claims.lock().push((Claim { code, setup, listing }, reply));
        self.shared.wake.notify_one();
        timeout(PATIENCE, answer).await.ok().and_then(Result::ok).unwrap_or(Err(OpenRoomError::Unavailable))
    }

    /// Written within about a second, merged with any of the room's checkpoints that still wait.
    pub fn checkpoint(&self, lease: Lease, checkpoint: Checkpoint) {
        let relisted = self.shared.ledger.lock().checkpoint(lease, checkpoint);
        // Other nodes place players by the listing.
        if relisted && self.is_cluster() && !self.shared.draining.load(Relaxed) {
            self.shared.wake.notify_one();
        }
    }

    /// Written at once, and only the first time that its id is given.
    pub fn finish_match(&self, lease: Lease, finished: FinishedMatch) {
        let queued = self.shared.ledger.lock().finish(lease, finished);
        match queued {
            Ok(()) => self.shared.wake.notify_one(),
            Err(cause) => tracing::error!(cause, "a finished match is not stored"),
        }
    }

    /// Waits until the matches queued so far are in the lists, or the database has refused a write.
    pub async fn wait_for_matches(&self) {
        let Some(id) = self.shared.ledger.lock().newest_queued_id() else { return };
        loop {
            let turned = self.shared.turned.notified();
            if self.queued_match(&id).is_none() || !self.shared.reachable.load(Relaxed) {
                return;
            }
            turned.await;
        }
    }

    /// Deletes the room. Its finished matches stay.
    pub fn close_room(&self, lease: Lease) {
        self.shared.ledger.lock().close(lease);
    }

    /// From now on this node adopts no rooms, and the others find its rooms to be moving.
    pub fn begin_draining(&self) {
        self.shared.draining.store(true, Relaxed);
        self.shared.wake.notify_one();
    }

    /// Writes everything and gives up every room, to the live nodes or to the next start. Call it after each
    /// room's last checkpoint. It gives up after two seconds.
    pub async fn release(&self) -> Result<(), StoreError> {
        self.begin_draining();
        let deadline = Instant::now() + PATIENCE;
        let mut failure = StoreError::timed_out();
        let finished =
            timeout_at(deadline, async { self.writer.lock().await.finish(&mut failure).await }).await;
        timeout_at(deadline, self.shared.database.close()).await.ok();
        finished.map_err(|_| failure)
    }

    /// Whether other nodes may share this database.
    pub fn is_cluster(&self) -> bool {
        self.shared.node.is_some()
    }

    /// What the nodes of a cluster show each other.
    pub fn peer_secret(&self) -> Option<&str> {
        self.peer_secret.as_deref()
    }

    pub fn health(&self) -> Health {
        let ledger = self.shared.ledger.lock();
        Health {
            reachable: self.shared.reachable.load(Relaxed),
            queued: ledger.queued(),
            write_failures: self.shared.write_failures.load(Relaxed),
            dropped: ledger.dropped(),
        }
    }

    pub async fn locate(&self, code: RoomCode) -> Result<Location, StoreError> {
        let (open, known) = {
            let ledger = self.shared.ledger.lock();
            (ledger.is_open(code), ledger.knows(code))
        };
        if known || !self.is_cluster() {
            return Ok(if open { Location::Here } else { Location::Nowhere });
        }
        let (reply, answer) = oneshot::channel();
        self.locator.send((code, reply)).ok();
        answer.await.unwrap_or_else(|_| Err(StoreError::timed_out()))
    }

    /// Up to a thousand public rooms that this node does not run.
    pub async fn rooms_elsewhere(&self) -> Result<Vec<RoomListing>, StoreError> {
        let Some(node) = &self.shared.node else { return Ok(Vec::new()) };
        self.shared.database.read(async |connection| node.rooms_elsewhere(connection).await).await
    }

    /// `None` outside a cluster.
    pub async fn vacancies_elsewhere(&self, mode: &str) -> Result<Option<Vacancies>, StoreError> {
        let (Some(node), Pool::Postgres(pool)) = (&self.shared.node, &self.shared.database.readers) else {
            return Ok(None);
        };
        timeout(PATIENCE, node.find_vacancies(pool, mode))
            .await
            .map_err(|_| StoreError::timed_out())?
            .map(Some)
    }

    /// Public matches, newest first.
    pub async fn matches(
        &self,
        mode: Option<&str>,
        before: Option<&str>,
        limit: u32,
    ) -> Result<MatchPage, StoreError> {
        let before = Cursor::parse(before)?;
        self.shared
            .database
            .read(async |connection| history::page(connection, mode, before, limit).await)
            .await
    }

    pub async fn match_record(&self, id: &str) -> Result<Option<MatchRecord>, StoreError> {
        match self.queued_match(id) {
            Some(queued) => Ok(Some(queued.record.clone())),
            None => self.shared.database.read(async |connection| history::record(connection, id).await).await,
        }
    }

    pub async fn replay(&self, id: &str) -> Result<Option<Vec<u8>>, StoreError> {
        match self.queued_match(id) {
            Some(queued) => Ok(Some(queued.replay.clone())),
            None => self.shared.database.read(async |connection| history::replay(connection, id).await).await,
        }
    }

    /// People's best scores in the public matches that are kept, highest first.
    pub async fn best_scores(&self, mode: &str, limit: u32) -> Result<Vec<BestScore>, StoreError> {
        self.shared
            .database
            .read(async |connection| history::best_scores(connection, mode, limit).await)
            .await
    }

    fn queued_match(&self, id: &str) -> Option<Arc<FinishedMatch>> {
        self.shared.ledger.lock().queued_match(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A server awaits these in spawned tasks.
    #[test]
    fn every_future_can_be_spawned() {
        let _ = |store: Store, options: Options, code: RoomCode| {
            tokio::spawn(async move {
                let _ = Store::open(options).await;
                let _ = store.open_room(code, Vec::new(), None).await;
                let _ = store.locate(code).await;
                let _ = store.rooms_elsewhere().await;
                let _ = store.matches(None, None, 1).await;
                let _ = store.match_record("").await;
                let _ = store.replay("").await;
                let _ = store.best_scores("", 1).await;
                let _ = store.release().await;
            })
        };
    }
}
