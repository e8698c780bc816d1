//! Looks rooms up, many to a query. When a node goes, all its players ask at once, and again until their rooms
//! have moved; a query for each would slow the very handoff that they wait for.

use crate::writer::Shared;
use crate::{Location, StoreError};
use brickpong_protocol::RoomCode;
use std::collections::BTreeSet;
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

pub(crate) type Question = (RoomCode, oneshot::Sender<Result<Location, StoreError>>);

pub(crate) async fn answer(shared: Arc<Shared>, mut questions: mpsc::UnboundedReceiver<Question>) {
    let Some(node) = &shared.node else { return };
    let mut asked = Vec::new();
    while questions.recv_many(&mut asked, usize::MAX).await > 0 {
        let codes: BTreeSet<RoomCode> = asked.iter().map(|(code, _)| *code).collect();
        let found = shared.database.read(async |connection| node.locate(connection, &codes).await).await;
        for (code, reply) in asked.drain(..) {
            let found = found.as_ref().map_err(StoreError::clone);
            reply
                .send(found.map(|found| found.get(code.as_str()).cloned().unwrap_or(Location::Nowhere)))
                .ok();
        }
    }
}
