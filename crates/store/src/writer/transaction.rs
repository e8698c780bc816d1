//! What one of the writer's transactions is to do, and what it brings back.

use crate::cluster::nodes::{LINK_VERSION, Node};
use crate::cluster::ownership::{Adopter, NewRoom};
use crate::cluster::{directory, nodes, ownership};
use crate::database::Connection;
use crate::error::{OpenRoomError, StoreError};
use crate::queue::{Attempt, Batch, WriteQueue};
use crate::room::{Lease, Notice, SavedRoom};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Job {
    /// Write a batch from this group. With the group of new writes, also claim and adopt rooms.
    Write(Attempt),
    /// Write a batch from this group, and if nothing else waits, give up the node's rooms.
    Drain(Attempt),
    /// Give up the node's rooms, and write nothing.
    Leave,
}

/// A transaction's contents and its results, which count only once it has committed.
#[derive(Default)]
pub(super) struct Transaction {
    pub(super) batch: Batch,
    pub(super) claims: Vec<Claim>,
    pub(super) leaves: bool,
    /// It got as far as its batch, which may therefore be the cause of a failure.
    pub(super) was_tried: bool,
    pub(super) granted: HashSet<Lease>,
    pub(super) adopted: Vec<SavedRoom>,
    pub(super) again_in: Option<Duration>,
}

pub(super) struct Claim {
    pub(super) room: NewRoom,
    reply: oneshot::Sender<Result<Lease, OpenRoomError>>,
}

/// New rooms that wait for the writer to claim their codes, cluster-wide.
#[derive(Clone, Default)]
pub(crate) struct Claims(Arc<Mutex<Vec<Claim>>>);

impl Claims {
    pub(crate) fn add(&self, room: NewRoom) -> oneshot::Receiver<Result<Lease, OpenRoomError>> {
        let (reply, answer) = oneshot::channel();
        self.0.lock().push(Claim { room, reply });
        answer
    }

    /// Takes the claims that someone still waits for.
    pub(super) fn take(&self) -> Vec<Claim> {
        self.0.lock().drain(..).filter(|claim| !claim.reply.is_closed()).collect()
    }

    pub(super) fn put_back(&self, claims: Vec<Claim>) {
        self.0.lock().extend(claims);
    }
}

/// Call it once the transaction that was `granted` these leases has committed.
pub(super) fn answer_claims(claims: Vec<Claim>, mut granted: HashSet<Lease>, queue: &mut WriteQueue) {
    for Claim { room, reply } in claims {
        let Some(lease) = granted.take(&Lease { code: room.code, epoch: 1 }) else {
            reply.send(Err(OpenRoomError::Taken)).ok();
            continue;
        };
        queue.own(lease, 0);
        if reply.send(Ok(lease)).is_err() {
            queue.close(lease);
        }
    }
}

/// The steps that a node of a cluster adds to each transaction.
pub(crate) struct Membership {
    pub(crate) renewer: LeaseRenewer,
    pub(crate) adopter: Adopter,
    pub(crate) claims: Claims,
    pub(crate) notices: mpsc::UnboundedSender<Notice>,
    /// Kept between transactions, which saves the pool's round trips.
    pub(crate) connection: Option<Connection>,
}

impl Membership {
    /// Renews the lease, and takes out of the queue and the batch every room that is no longer this node's.
    pub(super) async fn before_batch(
        &mut self,
        connection: &mut Connection,
        queue: &Mutex<WriteQueue>,
        batch: &mut Batch,
    ) -> Result<ClusterView, StoreError> {
        let running = queue.lock().leases();
        let view = self.renewer.renew(connection, running).await?;
        let mut queue = queue.lock();
        for &lost in view.lost.iter().filter(|&&lost| queue.lose(lost)) {
            self.notices.send(Notice::Lost(lost)).ok();
        }
        queue.fence(batch);
        Ok(view)
    }

    /// Lists and claims rooms, and then leaves or adopts.
    pub(super) async fn after_batch(
        &mut self,
        connection: &mut Connection,
        transaction: &mut Transaction,
        job: Job,
        view: &ClusterView,
    ) -> Result<(), StoreError> {
        let node = &self.renewer.node;
        directory::relist(connection, &transaction.batch.rooms).await?;
        let new_rooms = transaction.claims.iter().map(|claim| &claim.room).collect();
        transaction.granted = ownership::claim(connection, node, new_rooms).await?;
        if transaction.leaves {
            nodes::remove(connection, node.id).await?;
        } else if !view.may_adopt {
            self.adopter.reset();
        } else if job == Job::Write(Attempt::First) {
            let (adopted, again_in) = self.adopter.adopt(connection, node, view.owned).await?;
            (transaction.adopted, transaction.again_in) = (adopted, transaction.again_in.or(Some(again_in)));
        }
        Ok(())
    }
}

/// Keeps this node's lease, and ends those that have run out.
pub(crate) struct LeaseRenewer {
    pub(super) node: Node,
    draining: Arc<AtomicBool>,
    has_warned_of_address: bool,
    /// The node of another version that the log last named, while it is there.
    other_version: Option<(String, i64)>,
}

/// What the database says of the cluster, true until the transaction ends.
pub(super) struct ClusterView {
    /// The rooms that this node believed were its own, and are not. Nothing may be written for them.
    pub(super) lost: Vec<Lease>,
    /// How many rooms it still has.
    pub(super) owned: usize,
    /// Some room has no owner, and this node takes new ones.
    may_adopt: bool,
    pub(super) peers: Vec<String>,
}

impl LeaseRenewer {
    pub(crate) fn new(node: Node, draining: Arc<AtomicBool>) -> LeaseRenewer {
        LeaseRenewer { node, draining, has_warned_of_address: false, other_version: None }
    }

    /// The first step of every transaction. `running` are the rooms that this node believes it owns.
    pub(super) async fn renew(
        &mut self,
        connection: &mut Connection,
        mut running: Vec<Lease>,
    ) -> Result<ClusterView, StoreError> {
        let draining = self.draining.load(Relaxed);
        let renewal = nodes::renew(connection, &self.node, running.len(), draining).await?;
        if renewal.address_is_shared && !std::mem::replace(&mut self.has_warned_of_address, true) {
            tracing::warn!("another node advertises this node's address; give each its own --advertise");
        }
        if renewal.other_version != self.other_version
            && let Some((node, theirs)) = &renewal.other_version
        {
            let (what, ours) =
                ("another node has a different link version, so neither relays to the other", LINK_VERSION);
            tracing::warn!(node, theirs, ours, "{what}");
        }
        self.other_version = renewal.other_version;
        let mut owned = ownership::owned_by(connection, self.node.id).await?;
        let believed = running.len();
        running.retain(|lease| !owned.remove(lease));
        // Nobody runs what remains. It was handed on, or claimed or adopted by a commit whose answer was lost.
        ownership::disown(connection, owned).await?;

        let evicted = if renewal.may_evict { nodes::evict(connection).await? } else { Vec::new() };
        for address in &evicted {
            tracing::warn!(node = address, "a node's lease ran out; its rooms are free to adopt");
        }
        let has_orphans = renewal.has_orphans || !evicted.is_empty();
        Ok(ClusterView {
            owned: believed - running.len(),
            lost: running,
            may_adopt: has_orphans && !self.draining.load(Relaxed),
            peers: renewal.peers,
        })
    }

    /// Renews the lease outside any transaction. A node whose writes are refused, as when a table is locked for upkeep,
    /// is still alive and keeps its rooms.
    pub(super) async fn renew_alone(
        &self,
        connection: &mut Connection,
        rooms: usize,
    ) -> Result<(), StoreError> {
        nodes::renew(connection, &self.node, rooms, self.draining.load(Relaxed)).await.map(drop)
    }
}
