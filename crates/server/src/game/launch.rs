//! How a game task begins and ends.

use super::broadcaster::Broadcaster;
use super::keeper::Keeper;
use super::{Exit, Game, Mail, Mailbox, Timing};
use crate::Shared;
use crate::manager::RoomId;
use crate::room::Room;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_store::{Lease, OpenRoomError};
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::oneshot;
use tracing::{debug, error, info, warn};

/// Told once a new room's code is its own. If it is dropped untold, another code may be tried.
pub(crate) type Opened = oneshot::Sender<Result<RoomCode, Refusal>>;

pub(crate) enum Birth {
    New(Option<Opened>),
    Restored(Lease),
}

pub(crate) fn spawn(shared: &Arc<Shared>, id: RoomId, room: Room, birth: Birth) -> Mailbox {
    let (mailbox, mut mail) = unbounded_channel();
    let (shared, room) = (shared.clone(), Box::new(room));
    shared.clone().tasks.spawn(async move {
        if let Some(mut game) = Box::pin(begin(&shared, id, room, birth, &mut mail)).await {
            let exit = AssertUnwindSafe(game.run(&mut mail)).catch_unwind().await;
            game.end(exit.ok());
        }
        // Before the mail is dropped, so that whoever tries again is not sent back here.
        shared.rooms.report_gone(id);
    });
    mailbox
}

async fn begin(
    shared: &Arc<Shared>,
    id: RoomId,
    room: Box<Room>,
    birth: Birth,
    mail: &mut UnboundedReceiver<Mail>,
) -> Option<Box<Game>> {
    let lease = match birth {
        Birth::New(opened) => claim(shared, id.code, &room, opened, mail).await?,
        Birth::Restored(lease) => {
            log_state(lease, &room, "room restored");
            lease
        }
    };
    Some(Box::new(Game {
        shared: shared.clone(),
        id,
        lease,
        deadline: room.deadline(),
        room: *room,
        broadcaster: Broadcaster::new(shared.settings.keyframe_every()),
        keeper: Keeper::new(Instant::now()),
        pace: None,
        timing: Timing::default(),
        peers: 0,
        kept_promises: 0,
    }))
}

async fn claim(
    shared: &Shared,
    code: RoomCode,
    room: &Room,
    opened: Option<Opened>,
    mail: &mut UnboundedReceiver<Mail>,
) -> Option<Lease> {
    let listing = room.setup().public.then(|| room.listing());
    let answer = match shared.store.open_room(code, room.setup().save(), listing).await {
        Ok(lease) => Ok(lease),
        Err(OpenRoomError::Taken) => return None,
        Err(_) => Err(Refusal::new(
            ErrorCode::Unavailable,
            "No room can be opened while the database is out of reach.",
        )),
    };
    if let Some(opened) = opened {
        _ = opened.send(answer.clone().map(|_| code));
    }
    match answer {
        Ok(lease) => {
            debug!(room = %code, mode = room.setup().mode.name(), "room opened");
            Some(lease)
        }
        Err(refusal) => {
            while let Ok(Mail::Join(joining, _)) = mail.try_recv() {
                _ = joining.reply.send(Err(refusal.clone()));
            }
            None
        }
    }
}

impl Game {
    /// With no exit, the room has panicked.
    fn end(&mut self, exit: Option<Exit>) {
        let room = self.id.code;
        let (code, cause) = match exit {
            Some(Exit::Saved) => {
                if let Some(play) = self.room.running_play() {
                    self.broadcaster.broadcast(play);
                }
                self.publish(Instant::now());
                log_state(self.lease, &self.room, "room saved");
                (ErrorCode::Restarting, "The server is restarting. Your seat is saved.")
            }
            Some(Exit::Disowned) => {
                warn!(%room, "room lost to another node");
                (ErrorCode::Restarting, "The room has moved to another server. Your seat is saved.")
            }
            Some(Exit::Deserted) => {
                debug!(%room, "room closed");
                self.shared.store.close_room(self.lease);
                (ErrorCode::RoomClosed, "The room has closed, because its players have left.")
            }
            None => {
                error!(%room, "room crashed");
                self.shared.store.close_room(self.lease);
                (ErrorCode::RoomCrashed, "A fault in the server has ended this room.")
            }
        };
        self.broadcaster.dismiss_all(&Refusal::new(code, cause));
    }
}

/// The two sides of a restart or a handoff log the same tick and hash.
fn log_state(lease: Lease, room: &Room, what: &str) {
    match room.play().map(|play| play.world()) {
        Some(world) => {
            let hash = format_args!("{:016x}", world.hash());
            info!(room = %lease.code, epoch = lease.epoch, tick = world.tick().0, %hash, "{what}");
        }
        None => debug!(room = %lease.code, epoch = lease.epoch, "{what}"),
    }
}
