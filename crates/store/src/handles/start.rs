//! Opens the database, and wires the store's parts together.

use super::cluster::Cluster;
use super::history::History;
use super::store::Store;
use crate::contests::Bookings;
use crate::database::{Database, REQUEST_TIMEOUT, own_address};
use crate::error::OpenError;
use crate::queue::WriteQueue;
use crate::room::{Notice, SavedRoom};
use crate::set_aside::UnreadableRooms;
use crate::status::WriterStatus;
use crate::tables::nodes::{self, Node};
use crate::tables::size;
use crate::tasks::{
    Adopter, Claims, LeaseRenewer, MatchesWritten, Membership, Retirer, WriteLoop, Writer, locator,
    orphan_listener,
};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use tokio::sync::{Notify, mpsc, watch};
use tokio::task::JoinSet;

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
}

impl Store {
    /// Returns the store, the rooms to restore now, and word of later changes in which rooms are this node's.
    pub async fn open(
        options: Options,
    ) -> Result<(Store, Vec<SavedRoom>, mpsc::UnboundedReceiver<Notice>), OpenError> {
        let database = Arc::new(Database::open(&options.url).await?);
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
            tasks.spawn(locator::run(pools.readers.clone(), node.clone(), questions));
            tasks.spawn(orphan_listener::run(pool.clone(), status.subscribe(), wake_writer.clone()));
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

        let history = History {
            readers: pools.readers.clone(),
            editors: pools.editors.clone(),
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
}
