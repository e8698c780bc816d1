//! How a game task begins.

use super::command::{Reply, RoomCommand, RoomId};
use super::pool::Workers;
use super::task::{GameTask, log_state};
use super::thread::WorkerCommand;
use crate::game::{GameLoop, Schedule};
use crate::room::Room;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_store::{Lease, OpenRoomError, Store};
use std::time::Instant;
use tokio_util::task::TaskTracker;
use tracing::debug;

pub(crate) enum RoomOrigin {
    /// A new room, whose code is yet to be claimed. Whoever asked for it is told once that is done.
    New(Option<Reply<RoomCode>>),
    Restored(Lease),
}

/// Spawns a game task for each room, on one of the workers.
pub(crate) struct GameSpawner {
    pub(crate) schedule: Schedule,
    pub(crate) workers: Workers,
    pub(crate) store: Store,
    pub(crate) tasks: TaskTracker,
}

/// The way to one game task.
#[derive(Clone)]
pub(crate) struct Mailbox {
    workers: Workers,
    room: RoomId,
}

impl GameSpawner {
    pub(crate) fn spawn(&self, id: RoomId, room: Room, origin: RoomOrigin) -> Mailbox {
        let (workers, store, schedule, counted) =
            (self.workers.clone(), self.store.clone(), self.schedule, self.tasks.token());
        workers.of_room(id).0.send(WorkerCommand::Expect(id));
        tokio::spawn(async move {
            let lease = take_lease(&store, id.code, &room, origin).await;
            let (worker, number) = workers.of_room(id);
            worker.send_urgently(match lease {
                Ok(lease) => {
                    let game = GameLoop::new(room, schedule, number, Instant::now());
                    WorkerCommand::Start(Box::new(GameTask::new(game, id, lease, counted)))
                }
                Err(OpenRoomError::Taken) => WorkerCommand::Abandon(id, None),
                Err(OpenRoomError::Unavailable) => WorkerCommand::Abandon(id, Some(no_database())),
            });
        });
        Mailbox { workers: self.workers.clone(), room: id }
    }
}

impl Mailbox {
    /// A command for a task that has ended is dropped.
    pub(crate) fn send(&self, command: RoomCommand) {
        self.workers.of_room(self.room).0.send_urgently(WorkerCommand::Room(self.room, command));
    }
}

async fn take_lease(
    store: &Store,
    code: RoomCode,
    room: &Room,
    origin: RoomOrigin,
) -> Result<Lease, OpenRoomError> {
    let reply = match origin {
        RoomOrigin::New(reply) => reply,
        RoomOrigin::Restored(lease) => {
            log_state(lease, room, "room restored");
            return Ok(lease);
        }
    };
    let lease = store.open_room(code, room.setup().save(), room.setup().public.then(|| room.listing())).await;
    let answer = match lease {
        Ok(_) => {
            debug!(room = %code, mode = room.setup().mode.name(), "room opened");
            Ok(code)
        }
        // With no answer, another code is tried.
        Err(OpenRoomError::Taken) => return lease,
        Err(OpenRoomError::Unavailable) => Err(no_database()),
    };
    if let Some(reply) = reply {
        _ = reply.send(answer);
    }
    lease
}

fn no_database() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "No room can be opened while the database is out of reach.")
}
