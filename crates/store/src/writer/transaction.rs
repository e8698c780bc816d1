//! What one of the writer's transactions is to do, and what it brings back.

use crate::cluster::ownership::NewRoom;
use crate::error::OpenRoomError;
use crate::queue::{Attempt, Batch, WriteQueue};
use crate::room::{Lease, SavedRoom};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Job {
    /// A batch of this group. With a new one, the node also claims and adopts rooms.
    Write(Attempt),
    /// A batch of this group, and if that is all that waits, the node gives up its rooms.
    Drain(Attempt),
    /// The node gives up its rooms, and writes nothing.
    Leave,
}

/// A transaction's contents and its results, which count only once it has committed.
#[derive(Default)]
pub(super) struct Transaction {
    pub(super) batch: Batch,
    pub(super) claims: Vec<Claim>,
    pub(super) leaves: bool,
    /// It got as far as its batch, which may therefore be the cause of a failure.
    pub(super) was_tried: bool,
    pub(super) granted: HashSet<Lease>,
    pub(super) adopted: Vec<SavedRoom>,
    pub(super) again_in: Option<Duration>,
}

pub(super) struct Claim {
    pub(super) room: NewRoom,
    reply: oneshot::Sender<Result<Lease, OpenRoomError>>,
}

/// New rooms that wait for the writer to claim their codes, cluster-wide.
#[derive(Clone, Default)]
pub(crate) struct Claims(Arc<Mutex<Vec<Claim>>>);

impl Claims {
    pub(crate) fn add(&self, room: NewRoom) -> oneshot::Receiver<Result<Lease, OpenRoomError>> {
        let (reply, answer) = oneshot::channel();
        self.0.lock().push(Claim { room, reply });
        answer
    }

    /// Those that someone still waits for.
    pub(super) fn take(&self) -> Vec<Claim> {
        self.0.lock().drain(..).filter(|claim| !claim.reply.is_closed()).collect()
    }

    pub(super) fn put_back(&self, claims: Vec<Claim>) {
        self.0.lock().extend(claims);
    }
}

/// Call it once the transaction that was `granted` these leases has committed.
pub(super) fn answer_claims(claims: Vec<Claim>, mut granted: HashSet<Lease>, queue: &mut WriteQueue) {
    for Claim { room, reply } in claims {
        let Some(lease) = granted.take(&Lease { code: room.code, epoch: 1 }) else {
            reply.send(Err(OpenRoomError::Taken)).ok();
            continue;
        };
        queue.own(lease, 0);
        if reply.send(Ok(lease)).is_err() {
            queue.close(lease);
        }
    }
}
