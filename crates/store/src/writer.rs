//! The one writer. Each of its turns is one transaction.

use crate::database::{Connection, Database};
use crate::leases::{self, Claim, Node};
use crate::ledger::{Batch, Ledger};
use crate::{Lease, Notice, OpenRoomError, SavedRoom, StoreError, history, rooms};
use parking_lot::Mutex;
use sqlx::PgPool;
use sqlx::postgres::PgListener;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{Instant, sleep, timeout, timeout_at};

/// Between turns, unless something wakes the writer. On PostgreSQL this is the heartbeat.
const PERIOD: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_millis(250);
/// Shorter than a lease, so that a node whose connection has gone silent makes another in time.
const LONGEST_TURN: Duration = Duration::from_secs(4);
/// Orphans beyond this node's fair share are left this long for the other nodes.
const COURTESY: Duration = Duration::from_millis(60);
/// The first rooms run again while the rest are loaded.
const ADOPTED_AT_ONCE: usize = 64;

pub(crate) type ClaimReply = oneshot::Sender<Result<Lease, OpenRoomError>>;

/// What the store's handles and its writer both use.
pub(crate) struct Shared {
    pub(crate) database: Database,
    /// `None` on SQLite.
    pub(crate) node: Option<Node>,
    pub(crate) ledger: Mutex<Ledger>,
    pub(crate) claims: Mutex<Vec<(Claim, ClaimReply)>>,
    pub(crate) wake: Notify,
    /// Told after each turn, whether or not it succeeded.
    pub(crate) turned: Notify,
    pub(crate) draining: AtomicBool,
    pub(crate) reachable: AtomicBool,
    pub(crate) write_failures: AtomicU64,
}

pub(crate) struct Writer {
    shared: Arc<Shared>,
    notices: mpsc::UnboundedSender<Notice>,
    connection: Option<Connection>,
    keep_matches: u32,
    /// Finding the oldest match to keep walks the index, so it is done once for each hundredth that is new.
    matches_until_retention: usize,
    orphans_since: Option<Instant>,
    has_warned_of_namesake: bool,
    stopped: bool,
}

/// What a transaction brings back. It counts only once that has committed.
#[derive(Default)]
struct Gains {
    granted: Vec<Lease>,
    adopted: Vec<SavedRoom>,
    /// How soon the next turn is needed, if before its time.
    again_in: Option<Duration>,
}

impl Shared {
    pub(crate) fn new(database: Database, node: Option<Node>) -> Shared {
        Shared {
            database,
            node,
            ledger: Mutex::default(),
            claims: Mutex::default(),
            wake: Notify::new(),
            turned: Notify::new(),
            draining: AtomicBool::new(false),
            reachable: AtomicBool::new(true),
            write_failures: AtomicU64::new(0),
        }
    }
}

impl Writer {
    pub(crate) fn new(
        shared: Arc<Shared>,
        notices: mpsc::UnboundedSender<Notice>,
        keep_matches: u32,
    ) -> Writer {
        Writer {
            shared,
            notices,
            connection: None,
            keep_matches,
            matches_until_retention: 0,
            orphans_since: None,
            has_warned_of_namesake: false,
            stopped: false,
        }
    }

    /// Joins the cluster, or takes over the file. Returns the rooms to restore.
    pub(crate) async fn start(&mut self) -> Result<Vec<SavedRoom>, StoreError> {
        let mut connection = self.shared.database.writer.connect().await?;
        let saved = match self.shared.node {
            Some(_) => self.transact(&mut connection, &mut Batch::default(), &[], false).await?.adopted,
            None => rooms::take_all(&mut connection).await?,
        };
        self.connection = Some(connection);
        saved.iter().for_each(|room| self.hold(room));
        Ok(saved)
    }

    /// Writes everything, and gives up every room. Tries until it succeeds.
    pub(crate) async fn finish(&mut self, last_failure: &mut StoreError) {
        self.stopped = true;
        loop {
            match self.turn(true).await {
                Ok(None) => break,
                Ok(Some(_)) => {}
                Err(failure) => {
                    *last_failure = failure;
                    sleep(RETRY).await;
                }
            }
        }
        self.connection = None;
    }

    /// Returns how soon the next turn is needed, if before its time.
    async fn turn(&mut self, leaving: bool) -> Result<Option<Duration>, StoreError> {
        let shared = self.shared.clone();
        let mut batch = shared.ledger.lock().take_batch();
        if batch.is_empty() && shared.node.is_none() && shared.reachable.load(Relaxed) {
            return Ok(None);
        }
        let (claims, replies): (Vec<_>, Vec<_>) =
            std::mem::take(&mut *shared.claims.lock()).into_iter().unzip();
        match self.attempt(&mut batch, &claims, leaving).await {
            Ok(gains) => {
                shared.ledger.lock().written(&batch);
                if !shared.reachable.swap(true, Relaxed) {
                    tracing::info!("the database takes writes again");
                }
                self.answer(&claims, replies, gains.granted);
                for room in gains.adopted {
                    self.hold(&room);
                    self.notices.send(Notice::Adopted(room)).ok();
                }
                Ok(if batch.partial { Some(Duration::ZERO) } else { gains.again_in })
            }
            Err(failure) => {
                shared.ledger.lock().put_back(batch);
                shared.write_failures.fetch_add(1, Relaxed);
                if shared.reachable.swap(false, Relaxed) {
                    tracing::warn!(cause = %failure, "cannot write to the database; play goes on and writes are retried");
                }
                Err(failure)
            }
        }
    }

    async fn attempt(
        &mut self,
        batch: &mut Batch,
        claims: &[Claim],
        leaving: bool,
    ) -> Result<Gains, StoreError> {
        self.shared.database.check_present()?;
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.shared.database.writer.connect().await?,
        };
        // A slow disk is no reason to start again, but a silent socket is.
        let patience = if self.shared.node.is_some() { LONGEST_TURN } else { Duration::MAX };
        let outcome = timeout(patience, self.transact(&mut connection, batch, claims, leaving)).await;
        let outcome = outcome.unwrap_or_else(|_| Err(StoreError::timed_out()));
        match outcome {
            Ok(_) => self.connection = Some(connection),
            Err(_) => connection.discard(),
        }
        outcome
    }

    async fn transact(
        &mut self,
        connection: &mut Connection,
        batch: &mut Batch,
        claims: &[Claim],
        leaving: bool,
    ) -> Result<Gains, StoreError> {
        let shared = self.shared.clone();
        let mut gains = Gains::default();
        connection.begin().await?;
        if let Some(node) = &shared.node {
            let orphans = self.renew(node, connection, batch).await?;
            self.save(connection, batch).await?;
            leases::relist(connection, &batch.rooms).await?;
            if leaving && !batch.partial {
                node.leave(connection).await?;
            } else {
                gains.granted = node.claim(connection, claims).await?;
            }
            if orphans && !shared.draining.load(Relaxed) {
                self.adopt(node, connection, &mut gains).await?;
            } else {
                self.orphans_since = None;
            }
        } else {
            self.save(connection, batch).await?;
        }
        connection.commit().await?;
        Ok(gains)
    }

    /// Renews the lease, and fences the batch by what the database says is this node's. Returns whether any
    /// room has no owner.
    async fn renew(
        &mut self,
        node: &Node,
        connection: &mut Connection,
        batch: &mut Batch,
    ) -> Result<bool, StoreError> {
        let held: Vec<Lease> = self.shared.ledger.lock().leases().collect();
        let pulse = node.renew(connection, held.len(), self.shared.draining.load(Relaxed)).await?;
        if pulse.namesake && !std::mem::replace(&mut self.has_warned_of_namesake, true) {
            tracing::warn!("another node advertises this node's address; give each its own --advertise");
        }
        let mut owned = node.owned(connection).await?;
        for lost in held.into_iter().filter(|lease| !owned.remove(lease)) {
            batch.leave_out(lost);
            if self.shared.ledger.lock().lose(lost) {
                self.notices.send(Notice::Lost(lost)).ok();
            }
        }
        // What remains was claimed or adopted by a commit whose answer was lost, and nobody is running it.
        leases::disown(connection, &Vec::from_iter(owned)).await?;

        let evicted = if pulse.may_evict { leases::evict(connection).await? } else { Vec::new() };
        for address in &evicted {
            tracing::warn!(node = address, "a node's lease ran out; its rooms are free to adopt");
        }
        Ok(pulse.orphans || !evicted.is_empty())
    }

    async fn save(&mut self, connection: &mut Connection, batch: &Batch) -> Result<(), StoreError> {
        for (_, finished) in &batch.matches {
            history::add(connection, finished).await?;
        }
        rooms::save(connection, &batch.rooms).await?;

        self.matches_until_retention = self.matches_until_retention.saturating_sub(batch.matches.len());
        if self.matches_until_retention == 0
            && (self.shared.node.is_none() || leases::may_retire(connection).await?)
            && !history::retire(connection, self.keep_matches).await?
        {
            self.matches_until_retention = (self.keep_matches as usize / 100).max(1);
        }
        Ok(())
    }

    async fn adopt(
        &mut self,
        node: &Node,
        connection: &mut Connection,
        gains: &mut Gains,
    ) -> Result<(), StoreError> {
        let most = if self.orphans_since.is_some_and(|since| since.elapsed() >= COURTESY) {
            ADOPTED_AT_ONCE
        } else {
            let held = self.shared.ledger.lock().leases().count();
            node.fair_share(connection).await?.saturating_sub(held).min(ADOPTED_AT_ONCE)
        };
        gains.adopted = node.adopt(connection, most).await?;
        let more_to_take = gains.adopted.len() == ADOPTED_AT_ONCE;
        if !more_to_take {
            self.orphans_since.get_or_insert_with(Instant::now);
        }
        gains.again_in = Some(if more_to_take { Duration::ZERO } else { COURTESY });
        Ok(())
    }

    /// A node whose writes are refused, as when a table is locked for upkeep, is still alive and keeps its rooms.
    async fn renew_alone(&mut self) -> Result<(), StoreError> {
        let Some(node) = &self.shared.node else { return Ok(()) };
        let held = self.shared.ledger.lock().leases().count();
        let mut connection = self.shared.database.writer.connect().await?;
        match timeout(PERIOD, node.renew(&mut connection, held, self.shared.draining.load(Relaxed))).await {
            Ok(renewed) => renewed.map(drop),
            Err(_) => {
                connection.discard();
                Err(StoreError::timed_out())
            }
        }
    }

    fn hold(&self, room: &SavedRoom) {
        self.shared.ledger.lock().hold(room.lease, room.journal.len() as u32);
    }

    fn answer(&self, claims: &[Claim], replies: Vec<ClaimReply>, mut granted: Vec<Lease>) {
        let mut ledger = self.shared.ledger.lock();
        for (claim, reply) in claims.iter().zip(replies) {
            let Some(index) = granted.iter().position(|lease| lease.code == claim.code) else {
                reply.send(Err(OpenRoomError::Taken)).ok();
                continue;
            };
            let lease = granted.swap_remove(index);
            ledger.hold(lease, 0);
            if reply.send(Ok(lease)).is_err() {
                ledger.close(lease);
            }
        }
    }
}

pub(crate) async fn take_turns(shared: Arc<Shared>, writer: Arc<tokio::sync::Mutex<Writer>>) {
    loop {
        let began = Instant::now();
        let outcome = match &mut *writer.lock().await {
            writer if writer.stopped => return,
            writer => writer.turn(false).await,
        };
        shared.turned.notify_waiters();
        match outcome {
            Ok(again_in) => {
                let next = again_in.map_or(began + PERIOD, |wait| Instant::now() + wait);
                timeout_at(next, shared.wake.notified()).await.ok();
            }
            Err(_) => {
                sleep(RETRY).await;
                // Under the lock, so that it cannot bring back the row of a node that has just left.
                let mut writer = writer.lock().await;
                if !writer.stopped {
                    writer.renew_alone().await.ok();
                }
            }
        }
    }
}

/// Wakes the writer when another node gives rooms up. If a notification is missed, the next heartbeat finds
/// them.
pub(crate) async fn listen_for_orphans(shared: Arc<Shared>, pool: PgPool) {
    loop {
        if let Ok(mut listener) = PgListener::connect_with(&pool).await
            && listener.listen(leases::ORPHANS_CHANNEL).await.is_ok()
        {
            while listener.recv().await.is_ok() {
                shared.wake.notify_one();
            }
        }
        sleep(PERIOD).await;
    }
}
