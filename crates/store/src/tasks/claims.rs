//! New rooms that wait for the writer to claim their codes, cluster-wide.

use crate::error::OpenRoomError;
use crate::queue::WriteQueue;
use crate::room::Lease;
use crate::tables::ownership::NewRoom;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use tokio::sync::oneshot;

pub(super) struct Claim {
    pub(super) room: NewRoom,
    reply: oneshot::Sender<Result<Lease, OpenRoomError>>,
}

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
pub(super) fn answer(claims: Vec<Claim>, mut granted: HashSet<Lease>, queue: &mut WriteQueue) {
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
