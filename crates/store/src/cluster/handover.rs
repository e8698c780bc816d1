//! A node that has lost the database gives its rooms and waiting writes to one that has it.

use super::handle::Cluster;
use super::{nodes, ownership};
use crate::database::Connection;
use crate::error::StoreError;
use crate::queue::Batch;
use crate::room::{Lease, Notice};
use crate::saving;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const HANDOVER_TIMEOUT: Duration = Duration::from_secs(4);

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
        saving::save(&mut connection, &writes).await?;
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
