//! What this node does for another: seating a client whose socket is there, and passing on its console's questions.

use crate::admission::{Address, Quota};
use crate::decode::decode;
use crate::link::{LinkSender, Packet, Privilege, StreamId};
use crate::manager::{Destination, Rooms};
use crate::session::{JoinReader, JoinRequest};
use crate::worker::Route;
use brickpong_protocol::Refusal;
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// A question from another node's console, and where its answer goes. Both are JSON.
pub(crate) type Asked = (Vec<u8>, oneshot::Sender<Vec<u8>>);

pub(crate) struct Host {
    pub(crate) reader: JoinReader,
    pub(crate) rooms: Rooms,
    pub(crate) connections: Quota,
    pub(crate) questions: mpsc::UnboundedSender<Asked>,
}

impl Host {
    /// Answers a link's `Open`. The room's worker says that it is accepted, so that no frame overtakes that.
    pub(super) async fn admit(
        self: Arc<Self>,
        link: LinkSender,
        stream: StreamId,
        client: Address,
        join: Vec<u8>,
        privilege: Privilege,
    ) {
        let entering = async {
            let route = Route::Stream(link.clone(), stream, Arc::new(self.connections.acquire(client)?));
            self.place(&self.reader.interpret(decode(&join)?, client, route, privilege).await?).await
        };
        if let Err(refusal) = entering.await {
            let refusal = serde_json::to_vec(&refusal).expect("a refusal is plain data");
            link.send(&Packet::Refused { stream, refusal: &refusal });
        }
    }

    pub(super) async fn answer(self: Arc<Self>, link: LinkSender, number: u64, question: Vec<u8>) {
        let (reply, answer) = oneshot::channel();
        _ = self.questions.send((question, reply));
        if let Ok(json) = answer.await {
            link.send(&Packet::Answer { number, json: &json });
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
