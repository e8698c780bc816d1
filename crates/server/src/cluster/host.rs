//! Seating a client whose socket is on another node.

use crate::admission::{Address, Quota};
use crate::decode::decode;
use crate::link::{LinkSender, Packet, StreamId};
use crate::manager::{Destination, Rooms};
use crate::session::{JoinReader, JoinRequest};
use crate::worker::Route;
use brickpong_protocol::Refusal;
use std::sync::Arc;

pub(crate) struct Host {
    pub(crate) reader: JoinReader,
    pub(crate) rooms: Rooms,
    pub(crate) connections: Quota,
}

impl Host {
    /// Answers a link's `Open`. The room's worker says that it is accepted, so that no frame overtakes that.
    pub(super) async fn admit(
        self: Arc<Self>,
        link: LinkSender,
        stream: StreamId,
        client: Address,
        join: Vec<u8>,
    ) {
        let entering = async {
            let route = Route::Stream(link.clone(), stream, Arc::new(self.connections.acquire(client)?));
            self.place(&self.reader.interpret(decode(&join)?, client, route)?).await
        };
        if let Err(refusal) = entering.await {
            let refusal = serde_json::to_vec(&refusal).expect("a refusal is plain data");
            link.send(&Packet::Refused { stream, refusal: &refusal });
        }
    }

    /// The client is never relayed on, and opens no room.
    pub(super) async fn place(&self, join: &JoinRequest) -> Result<(), Refusal> {
        match join.destination.clone() {
            Destination::Any(kind, mode, _) => {
                join.enter(&self.rooms, Destination::Vacancy(kind, mode)).await
            }
            destination => join.enter(&self.rooms, destination).await,
        }
    }
}
