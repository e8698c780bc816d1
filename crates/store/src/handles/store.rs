//! The handle through which rooms write.

use super::cluster::Cluster;
use super::history::History;
use super::ledger::Ledger;
use super::shared_modes::SharedModes;
use crate::contests::{Bookings, DailyBoards, Ladder, Tickets, Tournaments};
use crate::database::Database;
use crate::error::{OpenRoomError, StoreError};
use crate::finished_match::FinishedMatch;
use crate::queue::{Lane, QueuedMatch, WriteQueue};
use crate::room::{Checkpoint, Lease};
use crate::set_aside::UnreadableRooms;
use crate::status::{Health, WriterStatus};
use crate::stored::ListingV1;
use crate::tables::ownership::NewRoom;
use crate::tasks::{Claims, Release, Retirer};
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::RoomListing;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout, timeout_at};

/// A claim waits for the transaction under way, and then for its own.
const CLAIM_TIMEOUT: Duration = Duration::from_millis(2500);
const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);
/// A release gets this many round trips more, enough for several batches, up to `LONGEST_RELEASE`.
const RELEASE_ROUND_TRIPS: u32 = 60;
const LONGEST_RELEASE: Duration = Duration::from_secs(10);

/// A server's database. No call of a game task waits for it, but for the claim of a code in a cluster: writes go
/// into a queue, and one background writer sends what has gathered there as one transaction, about every second.
///
/// To drive it:
///
/// 1. [`open`](Self::open) it. Restore the rooms that it returns, and from then on act on each [`Notice`](crate::Notice).
/// 2. For each new room, get a [`Lease`] from [`open_room`](Self::open_room). Every write names its lease, and one
///    whose lease is stale is dropped.
/// 3. [`checkpoint`](Self::checkpoint) the room as it changes. When a match ends, call
///    [`finish_match`](Self::finish_match) before any player is told, and then the checkpoint that has the results.
///    The room's state is never stored ahead of its match.
/// 4. [`close_room`](Self::close_room) when the room ends.
/// 5. To stop: [`begin_draining`](Self::begin_draining), give each room its last checkpoint, and
///    [`release`](Self::release). Dropping the last handle without that leaves the database as a crash would.
///
/// Reads go through [`history`](Self::history), which also has the replays that are yet to be made, and through
/// [`cluster`](Self::cluster).
#[derive(Clone)]
pub struct Store {
    pub(super) database: Arc<Database>,
    pub(super) queue: Arc<Mutex<WriteQueue>>,
    pub(super) claims: Claims,
    pub(super) wake_writer: Arc<Notify>,
    pub(super) releases: mpsc::UnboundedSender<Release>,
    pub(super) status: watch::Sender<WriterStatus>,
    pub(super) draining: Arc<AtomicBool>,
    pub(super) retirer: Retirer,
    pub(super) history: History,
    pub(super) bookings: Bookings,
    pub(super) unreadable_rooms: UnreadableRooms,
    pub(super) cluster: Option<Cluster>,
    pub(super) _tasks: Arc<JoinSet<()>>,
}

impl Store {
    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn bookings(&self) -> Bookings {
        self.bookings.clone()
    }

    pub fn tournaments(&self) -> Tournaments {
        Tournaments(self.bookings())
    }

    pub fn tickets(&self) -> Tickets {
        Tickets(self.bookings())
    }

    pub fn ladder(&self) -> Ladder {
        Ladder(self.bookings())
    }

    pub fn daily_boards(&self) -> DailyBoards {
        DailyBoards(self.bookings())
    }

    pub fn ledger(&self) -> Ledger {
        Ledger { readers: self.history.readers.clone(), editors: self.history.editors.clone() }
    }

    pub fn shared_modes(&self) -> SharedModes {
        SharedModes { readers: self.history().readers.clone(), editors: self.history().editors.clone() }
    }

    pub fn unreadable_rooms(&self) -> UnreadableRooms {
        self.unreadable_rooms.clone()
    }

    /// `None` on SQLite, which no other node can share.
    pub fn cluster(&self) -> Option<&Cluster> {
        self.cluster.as_ref()
    }

    /// On SQLite this only queues a write. On PostgreSQL it waits, 2.5 s at most, to claim the code cluster-wide.
    pub async fn open_room(
        &self,
        code: RoomCode,
        setup: Vec<u8>,
        listing: Option<RoomListing>,
    ) -> Result<Lease, OpenRoomError> {
        {
            let mut queue = self.queue.lock();
            if queue.knows(code) {
                return Err(OpenRoomError::Taken);
            }
            if self.cluster.is_none() {
                let lease = Lease { code, epoch: 1 };
                queue.own_new(lease, setup);
                return Ok(lease);
            }
        }
        if self.status.borrow().disconnected || self.draining.load(Relaxed) {
            return Err(OpenRoomError::Unavailable);
        }
        let answer = self.claims.add(NewRoom { code, setup, listing: listing.as_ref().map(ListingV1::of) });
        self.wake_writer.notify_one();
        let answer = timeout(CLAIM_TIMEOUT, answer).await;
        if answer.is_err() {
            // Until the writer gets an answer, the next to ask are refused at once.
            self.status.send_modify(|status| status.disconnected = true);
        }
        answer.ok().and_then(Result::ok).unwrap_or(Err(OpenRoomError::Unavailable))
    }

    /// Held until the room's next checkpoint, and written in the same transaction as that.
    pub fn replace_setup(&self, lease: Lease, setup: Vec<u8>) {
        self.queue.lock().replace_setup(lease, setup);
    }

    /// Written within about a second, merged with any of the room's checkpoints that still wait.
    pub fn checkpoint(&self, lease: Lease, checkpoint: Checkpoint) {
        let (relisted, follows_result) = self.queue.lock().checkpoint(lease, checkpoint);
        // Other nodes place players by the listing.
        let is_urgent = follows_result || (relisted && self.cluster.is_some());
        if is_urgent && !self.draining.load(Relaxed) {
            self.wake_writer.notify_one();
        }
    }

    /// Written at once with the checkpoint that follows, and only the first time that its id is given. It can be
    /// read from this call on. Returns false if it is dropped.
    pub fn finish_match(&self, lease: Lease, finished: FinishedMatch) -> bool {
        let queued = QueuedMatch::new(lease, finished);
        let outcome = self.queue.lock().finish(queued);
        if let Err(cause) = outcome {
            tracing::error!(cause, "a finished match is not stored");
        }
        outcome.is_ok()
    }

    /// Waits, for however long, until the database has the room's finished matches and the checkpoint that follows
    /// them. Returns false if the room closes first, or passes to another node.
    pub async fn all_written(&self, lease: Lease) -> bool {
        let mut status = self.status.subscribe();
        loop {
            let has_writes = self.queue.lock().has_writes(lease);
            if has_writes != Some(true) || status.changed().await.is_err() {
                return has_writes == Some(false);
            }
        }
    }

    /// Deletes the room. Its finished matches stay.
    pub fn close_room(&self, lease: Lease) {
        if self.queue.lock().close(lease) {
            self.wake_writer.notify_one();
        }
    }

    /// Call it after [`close_room`](Self::close_room). Once it succeeds, no restart brings the room back.
    pub async fn closing_written(&self, code: RoomCode) -> Result<(), StoreError> {
        let mut status = self.status.subscribe();
        self.wake_writer.notify_one();
        let written = async { while self.queue.lock().knows(code) && status.changed().await.is_ok() {} };
        timeout(CLAIM_TIMEOUT, written).await.map_err(|_| StoreError::timed_out())
    }

    /// Gives a room to the other nodes, once all its writes are made. Call it after its last checkpoint.
    pub fn hand_on(&self, lease: Lease) {
        self.queue.lock().hand_on(lease);
        self.wake_writer.notify_one();
    }

    /// Undoes [`begin_draining`](Self::begin_draining).
    pub fn end_draining(&self) {
        self.draining.store(false, Relaxed);
        self.wake_writer.notify_one();
    }

    /// From now on this node adopts no rooms, and the others find its rooms to be moving.
    pub fn begin_draining(&self) {
        self.draining.store(true, Relaxed);
        self.wake_writer.notify_one();
    }

    /// Writes everything and gives up every room, to the live nodes or to the next start. It gives up after two
    /// seconds, or after up to ten if the database is far away. Rescuing a SQLite file takes as long as it takes.
    pub async fn release(&self) -> Result<(), StoreError> {
        self.begin_draining();
        if let Some(sqlite) = &self.database.sqlite {
            sqlite.rescue_if_lost(true).await?;
        }
        let distance = self.status.borrow().round_trip.saturating_mul(RELEASE_ROUND_TRIPS);
        let (now, time) = (Instant::now(), RELEASE_TIMEOUT.saturating_add(distance).min(LONGEST_RELEASE));
        let (reply, answer) = oneshot::channel();
        self.releases.send(Release { give_up_at: now + time * 2 / 3, reply }).ok();
        let answer = timeout_at(now + time, answer).await;
        let whereabouts = self.database.check();
        if let Some(sqlite) = &self.database.sqlite {
            timeout_at(now + time, sqlite.close()).await.ok();
        }
        answer.ok().and_then(Result::ok).unwrap_or_else(|| Err(StoreError::timed_out())).and(whereabouts)
    }

    /// The size that the database is kept within.
    pub fn max_bytes(&self) -> i64 {
        self.retirer.max_bytes
    }

    pub fn health(&self) -> Health {
        let is_rescued = matches!(self.database.check(), Err(StoreError::Rescued { .. }));
        let (queue, status) = (self.queue.lock(), self.status.borrow());
        let reachable = !status.disconnected && !queue.has_any(Lane::Retry);
        Health {
            reachable: reachable && !is_rescued,
            queued: queue.len() as u64 + u64::from(reachable && self.retirer.is_due()),
            write_failures: status.failures,
            dropped: queue.dropped(),
        }
    }
}
