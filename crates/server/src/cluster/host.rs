//! What this node does for another: seating a client whose socket is there, and answering its questions.

use crate::admission::{Address, Quota};
use crate::decode::decode;
use crate::link::{LinkSender, Packet, PeerQuestion, Privilege, StreamId};
use crate::manager::{Destination, Rooms};
use crate::refusals::owner_is_silent;
use crate::session::{JoinReader, JoinRequest};
use crate::worker::{RemoteClient, Route};
use brickpong_protocol::{Join, Refusal};
use brickpong_store::{Cluster, StoreError};
use serde::Serialize;
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::{mpsc, oneshot};
use tracing::warn;

/// A question from another node's console, and where its answer goes. Both are JSON.
pub(crate) type Asked = (Vec<u8>, oneshot::Sender<Vec<u8>>);

pub(crate) struct Host {
    pub(crate) reader: JoinReader,
    pub(crate) rooms: Rooms,
    pub(crate) connections: Quota,
    pub(crate) questions: mpsc::UnboundedSender<Asked>,
    pub(crate) cluster: Option<Cluster>,
}

impl Host {
    /// Answers a link's `Open`. The room's worker sends the acceptance itself, so that none of its frames can come
    /// first.
    pub(super) async fn admit(
        self: Arc<Self>,
        link: LinkSender,
        stream: StreamId,
        expires: Instant,
        client: Address,
        join: Vec<u8>,
        privilege: Privilege,
    ) {
        let entering = async {
            if Instant::now() > expires {
                return Err(owner_is_silent());
            }
            let join: Join = decode(&join)?;
            // Quick play may still have to wait for the database to open a room.
            let expires = join.room.is_some().then_some(expires);
            let permit = Arc::new(self.connections.acquire(client)?);
            let route = Route::Remote(RemoteClient { link: link.clone(), stream, expires, permit });
            self.place(&self.reader.interpret(join, client, route, privilege).await?).await
        };
        if let Err(refusal) = entering.await {
            let refusal = serde_json::to_vec(&refusal).expect("a refusal is plain data");
            link.send(&Packet::Refused { stream, refusal: &refusal });
        }
    }

    /// Gives JSON. `None` if the question has expired, or needs a database that this node has lost too.
    pub(super) async fn answer(
        &self,
        question: PeerQuestion,
        expires: Instant,
        handover: &[u8],
    ) -> Option<Vec<u8>> {
        if Instant::now() > expires {
            return None;
        }
        let cluster = self.cluster.as_ref().filter(|cluster| cluster.is_connected());
        match question {
            PeerQuestion::Console(json) => {
                let (reply, answer) = oneshot::channel();
                _ = self.questions.send((json, reply));
                answer.await.ok()
            }
            PeerQuestion::Locate(code) => json(cluster?.locate(code).await),
            PeerQuestion::HoldLease { node } => json(cluster?.hold_lease(node).await),
            PeerQuestion::HandOver => {
                let stored = cluster?.accept_handover(handover).await;
                json(stored.inspect_err(|cause| warn!(%cause, "another node's handover cannot be stored")))
            }
        }
    }

    /// The client is never relayed on, and opens a room only if its own node is drained.
    async fn place(&self, join: &JoinRequest) -> Result<(), Refusal> {
        match join.destination.clone() {
            Destination::Any(kind, mode, _) if join.privilege != Privilege::OpenRoom => {
                join.enter(&self.rooms, Destination::Vacancy(kind, mode)).await
            }
            destination => join.enter(&self.rooms, destination).await,
        }
    }
}

fn json(answer: Result<impl Serialize, StoreError>) -> Option<Vec<u8>> {
    Some(serde_json::to_vec(&answer.ok()?).expect("an answer is plain data"))
}
