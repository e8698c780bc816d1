//! How a game task begins and ends.

use super::game_loop::{GameLoop, Schedule};
use super::mailbox::{Mail, Mailbox, Reply, Report, RoomId};
use super::outputs::Outputs;
use super::task::{Exit, GameTask};
use crate::room::Room;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_store::{Lease, OpenRoomError, Store};
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::task::TaskTracker;
use tracing::{debug, error, info, warn};

pub(crate) enum RoomOrigin {
    /// Its code is yet to be claimed. Whoever asked for the room is told once that is done.
    New(Option<Reply<RoomCode>>),
    Restored(Lease),
}

/// Spawns a task for each room. A panic in one ends that room alone.
pub(crate) struct GameSpawner {
    pub(crate) schedule: Schedule,
    pub(crate) outputs: Arc<Outputs>,
    pub(crate) tasks: TaskTracker,
}

impl GameSpawner {
    pub(crate) fn spawn(&self, id: RoomId, room: Room, origin: RoomOrigin) -> Mailbox {
        let (mailbox, mut mail) = unbounded_channel();
        let (outputs, schedule) = (self.outputs.clone(), self.schedule);
        // Boxed, so that the task does not carry the state of its start for life.
        let starting = Box::pin(async move {
            let lease = take_lease(&outputs.store, id.code, &room, origin).await?;
            let game = GameLoop::new(room, schedule, id.number, Instant::now());
            Ok(Box::new(GameTask { game, id, lease, outputs }))
        });
        let outputs = self.outputs.clone();
        self.tasks.spawn(async move {
            match starting.await {
                Ok(mut task) => {
                    let exit = AssertUnwindSafe(task.run(&mut mail)).catch_unwind().await;
                    end(&mut task, exit.ok());
                }
                Err(OpenRoomError::Taken) => {}
                Err(OpenRoomError::Unavailable) => refuse_waiting(&mut mail),
            }
            outputs.report(Report::Gone(id));
        });
        mailbox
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

fn refuse_waiting(mail: &mut UnboundedReceiver<Mail>) {
    while let Ok(mail) = mail.try_recv() {
        mail.refuse(no_database());
    }
}

fn no_database() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "No room can be opened while the database is out of reach.")
}

/// With no exit, the room has panicked.
fn end(task: &mut GameTask, exit: Option<Exit>) {
    let room = task.id.code;
    let (code, cause) = match exit {
        Some(Exit::Saved) => {
            log_state(task.lease, task.game.room(), "room saved");
            (ErrorCode::Restarting, "The server is restarting. Your seat is saved.")
        }
        Some(Exit::Disowned) => {
            warn!(%room, "room lost to another node");
            (ErrorCode::Restarting, "The room has moved to another server. Your seat is saved.")
        }
        Some(Exit::Deserted) => {
            debug!(%room, "room closed");
            task.outputs.store.close_room(task.lease);
            (ErrorCode::RoomClosed, "The room has closed, because its players have left.")
        }
        None => {
            error!(%room, "room crashed");
            task.outputs.store.close_room(task.lease);
            (ErrorCode::RoomCrashed, "A fault in the server has ended this room.")
        }
    };
    task.game.dismiss_all(&Refusal::new(code, cause));
}

/// The two sides of a restart or a handoff log the same tick and hash.
fn log_state(lease: Lease, room: &Room, what: &str) {
    match room.current_match().map(|current| current.world()) {
        Some(world) => {
            let hash = format_args!("{:016x}", world.hash());
            info!(room = %lease.code, epoch = lease.epoch, tick = world.tick().0, %hash, "{what}");
        }
        None => debug!(room = %lease.code, epoch = lease.epoch, "{what}"),
    }
}
