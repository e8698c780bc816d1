//! This node's links, by the other node's address. Whichever of two nodes first needs a link dials it.

mod flow;
mod handshake;
mod link;

use super::host::Host;
use crate::link::{LinkSender, PeerQuestion};
use crate::worker::Workers;
use handshake::{Secure, Tls};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::warn;

pub(crate) use handshake::LINK_PATH;
pub(super) use link::Link;

/// How long a caller has to prove that it is a node.
const HANDSHAKE: Duration = Duration::from_secs(5);
/// Keeps the log short: when a node dies, each of its players fails to reach it several times a second.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

/// One node's link. It is empty while it is being dialled, so that joins which arrive together share one link.
type Slot = Arc<OnceCell<Arc<Link>>>;

pub(crate) struct Links {
    own_address: String,
    tls: Tls,
    workers: Workers,
    host: Arc<Host>,
    slots: Mutex<HashMap<String, Slot>>,
    tasks: TaskTracker,
    closing: CancellationToken,
    warned_at: Mutex<Option<Instant>>,
}

impl Links {
    pub(crate) fn new(own_address: &str, secret: &str, workers: Workers, host: Arc<Host>) -> Links {
        let (slots, tasks, closing, warned_at) = Default::default();
        Links {
            own_address: own_address.to_owned(),
            tls: Tls::new(secret),
            workers,
            host,
            slots,
            tasks,
            closing,
            warned_at,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.tasks.len()
    }

    /// `None` if that node cannot be reached, or gives no answer in time.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        node: &str,
        question: PeerQuestion,
        patience: Duration,
    ) -> Option<T> {
        let began = Instant::now();
        let link = self.link_to(node, patience).await?;
        serde_json::from_slice(&link.ask(question, patience.saturating_sub(began.elapsed())).await?).ok()
    }

    /// `None` if the node is stopping or full. Also if it cannot be reached, which is logged.
    pub(super) async fn link_to(&self, node: &str, patience: Duration) -> Option<Arc<Link>> {
        let slot = self.slot(node);
        let dialling = slot.get_or_try_init(async || {
            let epoch = Instant::now();
            let dialled = handshake::dial(node, &self.own_address, &self.tls).await;
            let stream = dialled.map_err(|cause| self.warn_of(node, &cause))?.ok_or(())?;
            Ok::<_, ()>(self.start(node, stream, epoch))
        });
        let dialled = timeout(patience, dialling).await;
        dialled.map_err(|elapsed| self.warn_of(node, &elapsed.into())).ok()?.ok().cloned()
    }

    fn warn_of(&self, node: &str, cause: &io::Error) {
        let mut warned_at = self.warned_at.lock();
        if warned_at.is_none_or(|at| at.elapsed() > BETWEEN_WARNINGS) {
            *warned_at = Some(Instant::now());
            warn!(node, %cause, "another node cannot be reached at the address that it advertises");
        }
    }

    /// Takes a stream on which anyone has asked for a link. If both nodes dialled at once, each uses its own.
    pub(crate) async fn accept(&self, stream: TcpStream) {
        let epoch = Instant::now();
        if let Ok(Ok((stream, node))) = timeout(HANDSHAKE, handshake::accept(stream, &self.tls)).await {
            _ = self.slot(&node).set(self.start(&node, stream, epoch));
        }
    }

    /// Returns when the other nodes have all that was sent.
    pub(crate) async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    fn slot(&self, node: &str) -> Slot {
        let mut slots = self.slots.lock();
        slots.retain(|_, slot| {
            slot.get().map_or(Arc::strong_count(slot) > 1, |link| !link.sender.has_ended())
        });
        slots.entry(node.to_owned()).or_default().clone()
    }

    fn start(&self, node: &str, stream: Secure, epoch: Instant) -> Arc<Link> {
        let (sender, queue) = LinkSender::channel();
        let link = Arc::new(Link::new(node.to_owned(), sender, epoch));
        let (running, workers, host, closing) =
            (link.clone(), self.workers.clone(), self.host.clone(), self.closing.clone());
        self.tasks.spawn(async move { running.run(stream, queue, &workers, &host, &closing).await });
        link
    }
}
