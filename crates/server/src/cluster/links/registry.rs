//! This node's links, by the other node's address. Whichever of two nodes first needs a link dials it.

use super::handshake::{self, Secure};
use super::link::{Answer, Link};
use super::tls::Tls;
use crate::cluster::host::Host;
use crate::link::{LinkSender, Packet};
use crate::session::JoinRequest;
use crate::socket::Offer;
use crate::worker::Workers;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// The kernel of a frozen node still accepts connections.
const HANDSHAKE: Duration = Duration::from_secs(1);

/// Empty while it is being dialled, so that joins which arrive together share one link.
type Slot = Arc<OnceCell<Arc<Link>>>;

pub(crate) struct Links {
    own_address: String,
    tls: Tls,
    workers: Workers,
    host: Arc<Host>,
    slots: Mutex<HashMap<String, Slot>>,
    tasks: TaskTracker,
    closing: CancellationToken,
}

impl Links {
    pub(crate) fn new(own_address: &str, secret: &str, workers: Workers, host: Arc<Host>) -> Links {
        let (slots, tasks, closing) = Default::default();
        Links {
            own_address: own_address.to_owned(),
            tls: Tls::new(secret),
            workers,
            host,
            slots,
            tasks,
            closing,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.tasks.len()
    }

    /// Asks that node for a place. The error is why it cannot be reached.
    pub(in crate::cluster) async fn join(
        &self,
        node: &str,
        join: &JoinRequest,
        socket: Offer,
    ) -> io::Result<Answer> {
        let Some(link) = self.link_to(node).await? else { return Ok(None) };
        Ok(link.join(join, socket).await)
    }

    /// Puts a question of the console's to that node. `None` if it cannot be reached. The caller limits the wait.
    pub(crate) async fn ask(&self, node: &str, question: &[u8]) -> Option<Vec<u8>> {
        self.link_to(node).await.ok()??.ask(question).await
    }

    /// `None` if the node is stopping, or is full.
    async fn link_to(&self, node: &str) -> io::Result<Option<Arc<Link>>> {
        let slot = self.slot(node);
        let dialling = slot.get_or_try_init(async || {
            let link = self.start(handshake::dial(node, &self.tls).await.map_err(Some)?.ok_or(None)?, true);
            Ok::<_, Option<io::Error>>(link)
        });
        match timeout(HANDSHAKE, dialling).await? {
            Ok(link) => Ok(Some(link.clone())),
            Err(failure) => failure.map_or(Ok(None), Err),
        }
    }

    /// Takes a stream on which anyone has asked for a link. If both nodes dialled at once, each uses its own.
    pub(crate) async fn accept(&self, stream: TcpStream) {
        if let Ok(Ok((stream, node))) = timeout(HANDSHAKE, handshake::accept(stream, &self.tls)).await {
            _ = self.slot(&node).set(self.start(stream, false));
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

    fn start(&self, stream: Secure, has_dialled: bool) -> Arc<Link> {
        let (sender, queue) = LinkSender::channel();
        if has_dialled {
            sender.send(&Packet::Hello { address: &self.own_address });
        }
        let link = Arc::new(Link::new(sender));
        let (running, workers, host, closing) =
            (link.clone(), self.workers.clone(), self.host.clone(), self.closing.clone());
        self.tasks.spawn(async move { running.run(stream, queue, &workers, &host, &closing).await });
        link
    }
}
