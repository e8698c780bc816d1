//! The handle through which a node sees the others. Other files of this folder add methods to it.

use super::nodes::Node;
use crate::database::Pool;
use crate::error::StoreError;
use crate::queue::WriteQueue;
use crate::room::{Location, Notice};
use crate::status::{MatchesWritten, WriterStatus};
use brickpong_protocol::RoomCode;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use tokio::sync::{mpsc, oneshot, watch};

pub(crate) type Question = (RoomCode, oneshot::Sender<Result<Location, StoreError>>);

/// A lookup fails within two seconds if the database is silent.
#[derive(Clone)]
pub struct Cluster {
    pub(crate) node: Node,
    pub(crate) link_secret: Arc<str>,
    pub(crate) pool: Pool,
    pub(crate) queue: Arc<Mutex<WriteQueue>>,
    pub(crate) status: watch::Sender<WriterStatus>,
    pub(crate) matches_written: MatchesWritten,
    pub(crate) notices: mpsc::UnboundedSender<Notice>,
    pub(crate) draining: Arc<AtomicBool>,
    pub(crate) locator: mpsc::UnboundedSender<Question>,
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

    /// How often this node has renewed its lease: at least once a second, while it has the database.
    pub fn renewals(&self) -> u64 {
        self.status.borrow().renewals
    }
}
