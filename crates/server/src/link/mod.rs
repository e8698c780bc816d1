//! What two nodes say on the link between them, and the way to send on one.
//!
//! The *edge* has a client's socket, and the *owner* has its room. Each such client is a numbered *stream*. The
//! streams whose rooms are on one of the owner's workers make a *lane*, which has that worker's number. Either node
//! may be the edge of some streams and the owner of others.

mod wire;

use crate::limits::LINK_QUEUE_BYTES;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub(crate) use wire::{
    LaneNumber, PROTOCOL_PREFIX, Packet, PeerQuestion, Privilege, StreamId, ToEdge, ToOwner, append,
    protocol, read_all,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LinkId(u64);

/// Sends from any thread, and never waits for the link.
#[derive(Clone)]
pub(crate) struct LinkSender {
    pub(crate) id: LinkId,
    packets: mpsc::UnboundedSender<Vec<u8>>,
    load: Arc<Load>,
}

pub(crate) struct LinkQueue {
    packets: mpsc::UnboundedReceiver<Vec<u8>>,
    load: Arc<Load>,
}

#[derive(Default)]
struct Load {
    sent_bytes: AtomicU64,
    taken_bytes: AtomicU64,
    is_behind: AtomicBool,
    overflow: CancellationToken,
}

impl LinkSender {
    pub(crate) fn channel() -> (LinkSender, LinkQueue) {
        static LINKS: AtomicU64 = AtomicU64::new(0);
        let (sender, packets) = mpsc::unbounded_channel();
        let (id, load) = (LinkId(LINKS.fetch_add(1, Relaxed)), Arc::<Load>::default());
        (LinkSender { id, packets: sender, load: load.clone() }, LinkQueue { packets, load })
    }

    /// Queues a packet. If the link has ended, the packet is dropped.
    pub(crate) fn send(&self, packet: &Packet) {
        let bytes = packet.framed();
        let sent = self.load.sent_bytes.fetch_add(bytes.len() as u64, Relaxed) + bytes.len() as u64;
        if sent > self.load.taken_bytes.load(Relaxed) + LINK_QUEUE_BYTES as u64 {
            return self.load.overflow.cancel();
        }
        _ = self.packets.send(bytes);
    }

    /// The bytes sent since the link began, including those that are still queued.
    pub(crate) fn sent_bytes(&self) -> u64 {
        self.load.sent_bytes.load(Relaxed)
    }

    /// While the link is behind, rooms skip the batches of its clients.
    pub(crate) fn is_behind(&self) -> bool {
        self.load.is_behind.load(Relaxed)
    }

    pub(crate) fn set_behind(&self, is_behind: bool) {
        self.load.is_behind.store(is_behind, Relaxed);
    }

    /// Returns if the queue has passed its limit. The link must then end.
    pub(crate) async fn overflowed(&self) {
        self.load.overflow.cancelled().await;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.packets.is_closed()
    }
}

impl LinkQueue {
    /// All that waits, for one write. `None` once the queue is closed and empty. Cancel-safe.
    pub(crate) async fn take(&mut self) -> Option<Vec<u8>> {
        let mut bytes = self.packets.recv().await?;
        while let Ok(more) = self.packets.try_recv() {
            bytes.extend(more);
        }
        self.load.taken_bytes.fetch_add(bytes.len() as u64, Relaxed);
        Some(bytes)
    }

    pub(crate) fn close(&mut self) {
        self.packets.close();
    }
}
