//! Keeps this node's lease, and ends those that have run out.

use crate::database::Connection;
use crate::error::StoreError;
use crate::room::Lease;
use crate::tables::nodes::{self, LINK_VERSION, Node};
use crate::tables::ownership;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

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
    pub(super) may_adopt: bool,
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

    /// Outside any transaction. A node whose writes are refused, as when a table is locked for upkeep, is still
    /// alive and keeps its rooms.
    pub(super) async fn renew_alone(
        &self,
        connection: &mut Connection,
        rooms: usize,
    ) -> Result<(), StoreError> {
        nodes::renew(connection, &self.node, rooms, self.draining.load(Relaxed)).await.map(drop)
    }
}
