//! The handle through which a node sees the others.

use crate::database::{Connection, Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::queue::{Batch, WriteQueue};
use crate::room::{Lease, Location, Notice, SavedRoom};
use crate::status::WriterStatus;
use crate::tables::console::census::{self, Member, StoredRoomFilter};
use crate::tables::directory::{self, Vacancies};
use crate::tables::nodes::{self, Node};
use crate::tables::{batches, ownership};
use crate::tasks::MatchesWritten;
use crate::tasks::locator::Question;
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::RoomListing;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;

const HANDOVER_TIMEOUT: Duration = Duration::from_secs(4);

/// A lookup fails within two seconds if the database is silent.
#[derive(Clone)]
pub struct Cluster {
    pub(super) node: Node,
    pub(super) link_secret: Arc<str>,
    pub(super) pool: Pool,
    pub(super) queue: Arc<Mutex<WriteQueue>>,
    pub(super) status: watch::Sender<WriterStatus>,
    pub(super) matches_written: MatchesWritten,
    pub(super) notices: mpsc::UnboundedSender<Notice>,
    pub(super) draining: Arc<AtomicBool>,
    pub(super) locator: mpsc::UnboundedSender<Question>,
}

/// The rooms and waiting writes of a node that has lost the database, for a node that has it.
///
/// Once the other node's [`Cluster::hold_lease`] has accepted, stop the rooms and call [`Cluster::begin_handover`].
/// Have the other node give the bytes to [`Cluster::accept_handover`], and bring its answer to
/// [`Cluster::finish_handover`].
pub struct Handover {
    leases: Vec<Lease>,
    writes: Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HandoverAnswer {
    /// The node is cut off and still has its lease, so what it asked for is done.
    Accepted,
    /// It is not yet clear that the one node is cut off. Nothing has changed.
    TooSoon,
    /// The lease has run out, and the rooms have gone on from their last checkpoints.
    TooLate,
}

impl Cluster {
    /// What the key of the nodes' links is made from. It must never be sent.
    pub fn link_secret(&self) -> &str {
        &self.link_secret
    }

    /// Names this process's lease.
    pub fn id(&self) -> i64 {
        self.node.id
    }

    /// Where the other nodes reach this one.
    pub fn address(&self) -> &str {
        &self.node.address
    }

    /// The addresses of a few other nodes of this version, as the database last gave them.
    pub fn peers(&self) -> Vec<String> {
        self.status.borrow().peers.clone()
    }

    /// Whether the database answered this node's latest transaction.
    pub fn is_connected(&self) -> bool {
        !self.status.borrow().disconnected
    }

    /// Whether this node takes no rooms, because it is stopping or was drained.
    pub fn is_draining(&self) -> bool {
        self.draining.load(Relaxed)
    }

    /// Every node that has a lease, in order of address.
    pub async fn members(&self) -> Result<Vec<Member>, StoreError> {
        census::members(&mut self.pool.connect(REQUEST_TIMEOUT).await?).await
    }

    /// Rooms as of their last checkpoints, without their journals, each with its owner's address.
    pub async fn stored_rooms(
        &self,
        filter: StoredRoomFilter<'_>,
    ) -> Result<Vec<(Option<String>, SavedRoom)>, StoreError> {
        census::stored_rooms(&mut self.pool.connect(REQUEST_TIMEOUT).await?, filter).await
    }

    /// For a room whose owner cannot be asked to close it. Returns whether there was one.
    pub async fn delete_room(&self, code: RoomCode) -> Result<bool, StoreError> {
        census::delete_room(&mut self.pool.connect(REQUEST_TIMEOUT).await?, code).await
    }

    /// How often this node has renewed its lease: at least once a second, while it has the database.
    pub fn renewals(&self) -> u64 {
        self.status.borrow().renewals
    }

    /// `None` unless this node owns the room, or has just closed it.
    pub fn locate_here(&self, code: RoomCode) -> Option<Location> {
        let queue = self.queue.lock();
        queue.knows(code).then(|| if queue.is_open(code) { Location::Here } else { Location::Nowhere })
    }

    pub async fn locate(&self, code: RoomCode) -> Result<Location, StoreError> {
        if let Some(location) = self.locate_here(code) {
            return Ok(location);
        }
        let (reply, answer) = oneshot::channel();
        self.locator.send((code, reply)).ok();
        timeout(REQUEST_TIMEOUT, answer)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_else(|| Err(StoreError::timed_out()))
    }

    /// Up to a thousand public rooms that this node does not run.
    pub async fn rooms_elsewhere(&self) -> Result<Vec<RoomListing>, StoreError> {
        directory::rooms_elsewhere(&mut self.pool.connect(REQUEST_TIMEOUT).await?, &self.node).await
    }

    pub async fn vacancies_elsewhere(&self, mode: &str) -> Result<Vacancies, StoreError> {
        directory::vacancies(self.pool.connect(REQUEST_TIMEOUT).await?, &self.node, mode).await
    }

    /// Whether this node has any room, or any write that waits.
    pub fn has_work(&self) -> bool {
        let queue = self.queue.lock();
        queue.len() > 0 || !queue.leases().is_empty()
    }

    /// Keeps the lease of a node that is cut off from running out for 3.5 s, so that it has time to hand over.
    pub async fn hold_lease(&self, node: i64) -> Result<HandoverAnswer, StoreError> {
        let mut connection = self.pool.connect(HANDOVER_TIMEOUT).await?;
        let answer = self.lock_cut_off(&mut connection, node).await?;
        if answer == HandoverAnswer::Accepted {
            nodes::hold_lease(&mut connection, node).await?;
        }
        connection.commit().await.map(|()| answer)
    }

    /// Begins a transaction, which has the node's lease locked if the answer is to accept.
    async fn lock_cut_off(
        &self,
        connection: &mut Connection,
        node: i64,
    ) -> Result<HandoverAnswer, StoreError> {
        connection.begin().await?;
        Ok(if nodes::lock_cut_off(connection, node, &self.node).await? {
            HandoverAnswer::Accepted
        } else if nodes::exists(connection, node).await? {
            HandoverAnswer::TooSoon
        } else {
            HandoverAnswer::TooLate
        })
    }

    /// Also gives the bytes to send. What a room writes after this call is lost.
    pub fn begin_handover(&self) -> (Handover, Vec<u8>) {
        let handover = {
            let queue = self.queue.lock();
            Handover { leases: queue.leases(), writes: queue.snapshot() }
        };
        let bytes = handover.writes.encode(self.node.id);
        (handover, bytes)
    }

    /// Makes another node's last writes for it, and ends its lease in the same transaction.
    pub async fn accept_handover(&self, bytes: &[u8]) -> Result<HandoverAnswer, StoreError> {
        let (node, mut writes) = Batch::decode(bytes).ok_or(StoreError::BadHandover)?;
        let mut connection = self.pool.connect(HANDOVER_TIMEOUT).await?;
        let answer = self.lock_cut_off(&mut connection, node).await?;
        if answer != HandoverAnswer::Accepted {
            return Ok(answer);
        }
        let owned = ownership::owned_by(&mut connection, node).await?;
        writes.retain(|lease| owned.contains(lease));
        batches::save(&mut connection, &writes).await?;
        nodes::remove(&mut connection, node).await?;
        connection.commit().await?;
        self.matches_written.add(&writes);
        Ok(HandoverAnswer::Accepted)
    }

    /// Unless it was too soon, each of the rooms is now [`Notice::Lost`].
    pub fn finish_handover(&self, Handover { leases, writes }: Handover, answer: HandoverAnswer) {
        let mut queue = self.queue.lock();
        match answer {
            HandoverAnswer::TooSoon => return,
            HandoverAnswer::Accepted => queue.written_elsewhere(&writes),
            HandoverAnswer::TooLate => {}
        }
        // The writer may still be waiting on a silent socket.
        self.status.send_modify(|status| status.disconnected = true);
        for lease in leases.into_iter().filter(|&lease| queue.lose(lease)) {
            self.notices.send(Notice::Lost(lease)).ok();
        }
    }
}
