//! Looks rooms up, many to a query. When a node goes, all its players ask at once, and again until their rooms
//! have moved; a query for each would slow the very handoff that they wait for.

use crate::database::{Pool, REQUEST_TIMEOUT};
use crate::error::StoreError;
use crate::room::Location;
use crate::tables::directory;
use crate::tables::nodes::Node;
use brickpong_protocol::RoomCode;
use std::collections::BTreeSet;
use tokio::sync::{mpsc, oneshot};

pub(crate) type Question = (RoomCode, oneshot::Sender<Result<Location, StoreError>>);

pub(crate) async fn run(readers: Pool, node: Node, mut questions: mpsc::UnboundedReceiver<Question>) {
    let mut asked = Vec::new();
    while questions.recv_many(&mut asked, usize::MAX).await > 0 {
        let codes: BTreeSet<RoomCode> = asked.iter().map(|(code, _)| *code).collect();
        let found =
            async { directory::locate(&mut readers.connect(REQUEST_TIMEOUT).await?, &node, &codes).await }
                .await;
        for (code, reply) in asked.drain(..) {
            let found = found.as_ref().map_err(StoreError::clone);
            reply
                .send(found.map(|found| found.get(code.as_str()).cloned().unwrap_or(Location::Nowhere)))
                .ok();
        }
    }
}
