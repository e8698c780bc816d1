//! What the console can ask of this node's rooms.

use super::handle::{ManagerCommand, RoomSearch, Rooms};
use crate::worker::{Closing, Kicking, RoomCommand};
use brickpong_protocol::admin::{RoomDetail, RoomSummary};
use brickpong_protocol::{PersonId, Refusal, RoomCode};

impl Rooms {
    /// In order of code. No worker is asked.
    pub(crate) async fn search(&self, search: RoomSearch) -> Vec<RoomSummary> {
        self.ask(|reply| ManagerCommand::Search(Box::new(search), reply)).await.unwrap_or_default()
    }

    /// It also has the room's clients pinged. `None` if this node has no such room.
    pub(crate) async fn inspect(&self, room: RoomCode) -> Option<RoomDetail> {
        self.ask(|reply| ManagerCommand::Forward(room, RoomCommand::Inspect(reply))).await
    }

    /// Ends the room for good. `None` if this node has no such room.
    pub(crate) async fn close(&self, room: RoomCode, refusal: Refusal) -> Option<()> {
        self.ask(|reply| {
            ManagerCommand::Forward(room, RoomCommand::Close(Box::new(Closing { refusal, reply })))
        })
        .await
    }

    /// Gives the person's name, unless they have left. The outer `None` is for no such room.
    pub(crate) async fn kick(
        &self,
        room: RoomCode,
        id: PersonId,
        refusal: Refusal,
    ) -> Option<Option<String>> {
        self.ask(|reply| {
            ManagerCommand::Forward(room, RoomCommand::Kick(Box::new(Kicking { id, refusal, reply })))
        })
        .await
    }

    /// A node that drains hands each of its rooms on, and takes no more.
    pub(crate) async fn set_draining(&self, is_draining: bool) {
        self.ask(|reply| ManagerCommand::Drain(is_draining, reply)).await;
    }
}
