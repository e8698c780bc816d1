//! Opens the database and wires the parts together. Rooms write through this handle.

use crate::certificates::CertificateRow;
use crate::cluster::nodes::Node;
use crate::cluster::ownership::{Adopter, NewRoom};
use crate::cluster::{Cluster, directory, nodes, ownership};
use crate::console::Ledger;
use crate::contests::{Bookings, DailyBoards, Ladder, Tickets, Tournaments};
use crate::database::{BackupOptions, BackupStatus, Database, REQUEST_TIMEOUT, own_address};
use crate::error::{OpenError, OpenRoomError, StoreError};
use crate::history::History;
use crate::queue::{Attempt, FinishedMatch, QueuedMatch, WriteQueue};
use crate::retention::{Retirer, size};
use crate::room::{Checkpoint, Lease, Notice, SavedRoom};
use crate::set_aside::UnreadableRooms;
use crate::shared_modes::SharedModes;
use crate::status::{Health, MatchesWritten, WriterStatus};
use crate::stored::ListingV1;
use crate::writer::{Claims, LeaseRenewer, Membership, Release, WriteLoop, Writer};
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

// Not `Debug`: the URL may hold a password.
#[derive(Clone)]
pub struct Options {
    /// `sqlite:PATH`, `sqlite::memory:` or `postgres://...`.
    pub url: String,
    /// The `host:port` at which other nodes reach this one. PostgreSQL needs it. A host of `0.0.0.0` or `[::]`
    /// stands for the interface that leads to the database.
    pub advertise: Option<String>,
    /// How many finished matches are kept.
    pub keep_matches: u32,
    /// How many ranked matches are kept besides, and how many of tournaments.
    pub keep_contest_matches: u32,
    /// `None` for the default, which leaves room for all that the database held before it had a limit.
    pub max_bytes: Option<u64>,
    /// `None` makes none. Only a SQLite file is backed up.
    pub backups: Option<BackupOptions>,
}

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
    database: Arc<Database>,
    queue: Arc<Mutex<WriteQueue>>,
    claims: Claims,
    wake_writer: Arc<Notify>,
    releases: mpsc::UnboundedSender<Release>,
    status: watch::Sender<WriterStatus>,
    draining: Arc<AtomicBool>,
    retirer: Retirer,
    history: History,
    bookings: Bookings,
    unreadable_rooms: UnreadableRooms,
    cluster: Option<Cluster>,
    _tasks: Arc<JoinSet<()>>,
}

impl Store {
    /// Returns the store, the rooms to restore now, and word of later changes in which rooms are this node's.
    pub async fn open(
        options: Options,
    ) -> Result<(Store, Vec<SavedRoom>, mpsc::UnboundedReceiver<Notice>), OpenError> {
        let database = Arc::new(Database::open(&options.url, options.backups).await?);
        let pools = &database.pools;
        let unavailable = |error| OpenError::unavailable(&pools.place, error);
        let queue = Arc::new(Mutex::new(WriteQueue::default()));
        let status = watch::Sender::new(WriterStatus::default());
        let written = MatchesWritten {
            since_retention: watch::Sender::default(),
            replay_jobs: Arc::default(),
            results: Arc::default(),
        };
        let (claims, draining) = (Claims::default(), Arc::new(AtomicBool::new(false)));
        let wake_writer = Arc::new(Notify::new());
        let (notices, notice_receiver) = mpsc::unbounded_channel();
        let mut tasks = JoinSet::new();

        let bookings = Bookings::open(pools, queue.clone(), notices.clone(), written.results.clone());
        let bookings = bookings.await.map_err(unavailable)?;

        let (mut cluster, mut membership) = (None, None);
        if let Some(pool) = pools.writer.postgres() {
            let advertised = options.advertise.clone().ok_or(OpenError::NoAddress)?;
            let address = own_address(pool, advertised).await.ok_or(OpenError::NoAddress)?;
            tracing::info!(advertise = address, "joining the cluster");
            let node = Node { id: rand::random(), address };
            let mut connection = pools.readers.connect(2 * REQUEST_TIMEOUT).await.map_err(unavailable)?;
            let (locator, questions) = mpsc::unbounded_channel();
            tasks.spawn(directory::answer_lookups(pools.readers.clone(), node.clone(), questions));
            tasks.spawn(ownership::listen_for_orphans(pool.clone(), status.subscribe(), wake_writer.clone()));
            let link_secret = nodes::link_secret(&mut connection).await.map_err(unavailable)?;
            cluster = Some(Cluster {
                node: node.clone(),
                link_secret: link_secret.into(),
                pool: pools.readers.clone(),
                queue: queue.clone(),
                status: status.clone(),
                matches_written: written.clone(),
                notices: notices.clone(),
                draining: draining.clone(),
                locator,
            });
            let renewer = LeaseRenewer::new(node, draining.clone());
            let (adopter, claims) = (Adopter::default(), claims.clone());
            membership = Some(Membership { renewer, adopter, claims, notices, connection: None });
        }

        let unreadable_rooms = UnreadableRooms {
            readers: pools.readers.clone(),
            editors: pools.editors.clone(),
            queue: queue.clone(),
        };
        unreadable_rooms.try_again().await.map_err(unavailable)?;

        let mut writer = Writer {
            database: database.clone(),
            queue: queue.clone(),
            status: status.clone(),
            matches_written: written.clone(),
            membership,
        };
        let saved = writer.start().await.map_err(unavailable)?;
        let (releases, release_receiver) = mpsc::unbounded_channel();
        tasks.spawn(WriteLoop::new(writer).run(wake_writer.clone(), release_receiver));
        let retirer = Retirer {
            pools: pools.clone(),
            keep_matches: options.keep_matches,
            keep_contest_matches: options.keep_contest_matches,
            max_bytes: size::limit(pools, options.max_bytes).await.map_err(unavailable)?,
            clock: bookings.clock.clone(),
            written: written.since_retention,
        };
        tasks.spawn(retirer.clone().run());
        tasks.spawn(database.clone().keep_backing_up(retirer.max_bytes as u64));

        let history = History {
            pools: pools.clone(),
            queue: queue.clone(),
            status: status.subscribe(),
            replay_jobs: written.replay_jobs,
        };
        let _tasks = Arc::new(tasks);
        let store = Store {
            database,
            queue,
            claims,
            wake_writer,
            releases,
            status,
            draining,
            retirer,
            history,
            bookings,
            unreadable_rooms,
            cluster,
            _tasks,
        };
        Ok((store, saved, notice_receiver))
    }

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
        Ledger(self.database.pools.clone())
    }

    pub fn shared_modes(&self) -> SharedModes {
        SharedModes(self.database.pools.clone())
    }

    pub fn certificate(&self, directory: &str, domain: &str) -> CertificateRow {
        CertificateRow {
            pools: self.database.pools.clone(),
            directory: directory.to_owned(),
            domain: domain.to_owned(),
        }
    }

    /// Makes a SQLite file unreadable to the machine's other users. Call it before storing a private key.
    pub fn keep_private(&self) -> std::io::Result<()> {
        self.database.sqlite.as_ref().map_or(Ok(()), |sqlite| sqlite.keep_private())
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

    /// `None` if this server makes no backups.
    pub fn backup_status(&self) -> Option<BackupStatus> {
        self.database.backup_status()
    }

    pub fn health(&self) -> Health {
        let is_rescued = matches!(self.database.check(), Err(StoreError::Rescued { .. }));
        let (queue, status) = (self.queue.lock(), self.status.borrow());
        let reachable = !status.disconnected && !queue.has_any(Attempt::Retry);
        Health {
            reachable: reachable && !is_rescued,
            queued: queue.len() as u64 + u64::from(reachable && self.retirer.is_due()),
            write_failures: status.failures,
            dropped: queue.dropped(),
        }
    }
}
