//! What one node's console asks another's agent, as JSON on their link. The answer is a `Result` with a `Refusal`.
//!
//! A change to one needs a new version of the link. A new one does not, since an agent refuses what it does not know.

use crate::admission::Address;
use brickpong_protocol::{PersonId, RoomCode};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Question {
    /// Gives a `NodeStatus`.
    Status,
    /// Gives a list of `RoomSummary`.
    Rooms(RoomQuery),
    /// Gives a `RoomDetail`.
    Room(RoomCode),
    /// Answered once the database has the closing.
    Close {
        room: RoomCode,
        reason: String,
    },
    /// Gives the person's name.
    Kick {
        room: RoomCode,
        id: PersonId,
        reason: String,
    },
    /// Answered once the node has read the bans, name locks and announcement again.
    Refresh,
    Drain(bool),
    /// From a drained node, with the room's setup as it is stored. Gives the room's code.
    Create {
        setup: Vec<u8>,
        by: Address,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RoomQuery {
    /// Empty for every room.
    pub(crate) term: String,
    pub(crate) after: Option<RoomCode>,
    pub(crate) limit: u32,
}

impl Question {
    /// After this a node counts as silent.
    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(if matches!(self, Question::Close { .. } | Question::Create { .. }) {
            3
        } else {
            1
        })
    }
}
