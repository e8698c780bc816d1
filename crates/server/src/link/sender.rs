//! The queue of packets that wait to be written to a link.

use super::wire::{Packet, append};
use crate::limits::LINK_QUEUE_BYTES;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LinkId(u64);

/// Sends from any thread, and never waits for the link.
#[derive(Clone)]
pub(crate) struct LinkSender {
    pub(crate) id: LinkId,
    packets: mpsc::UnboundedSender<Vec<u8>>,
    queued_bytes: Arc<AtomicUsize>,
    overflow: CancellationToken,
}

pub(crate) struct LinkQueue {
    packets: mpsc::UnboundedReceiver<Vec<u8>>,
    queued_bytes: Arc<AtomicUsize>,
    /// Cancelled if the queue has passed its limit. The link must then end.
    pub(crate) overflow: CancellationToken,
}

impl LinkSender {
    pub(crate) fn channel() -> (LinkSender, LinkQueue) {
        static LINKS: AtomicU64 = AtomicU64::new(0);
        let (sender, packets) = mpsc::unbounded_channel();
        let queue = LinkQueue { packets, queued_bytes: Arc::default(), overflow: CancellationToken::new() };
        let (queued_bytes, overflow) = (queue.queued_bytes.clone(), queue.overflow.clone());
        (
            LinkSender { id: LinkId(LINKS.fetch_add(1, Relaxed)), packets: sender, queued_bytes, overflow },
            queue,
        )
    }

    /// On a link that has ended it is dropped.
    pub(crate) fn send(&self, packet: &Packet) {
        let mut bytes = vec![0; size_of::<u32>()];
        append(packet, &mut bytes);
        let length = (bytes.len() - size_of::<u32>()) as u32;
        bytes[..size_of::<u32>()].copy_from_slice(&length.to_be_bytes());
        if self.queued_bytes.fetch_add(bytes.len(), Relaxed) + bytes.len() > LINK_QUEUE_BYTES {
            return self.overflow.cancel();
        }
        _ = self.packets.send(bytes);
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
        self.queued_bytes.fetch_sub(bytes.len(), Relaxed);
        Some(bytes)
    }

    pub(crate) fn close(&mut self) {
        self.packets.close();
    }
}
