//! The game task: it drives one [`GameLoop`] with tokio's timer and a mailbox.

use super::game_loop::GameLoop;
use super::mailbox::{Connecting, Mail, Report, Reserving, RoomConnection, RoomId};
use super::outputs::Outputs;
use brickpong_protocol::{Phase, SEATS};
use brickpong_store::Lease;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::sleep_until;

/// How long a room with nothing to wait for sleeps.
const IDLE: Duration = Duration::from_hours(1);

pub(super) struct GameTask {
    pub(super) game: GameLoop,
    pub(super) id: RoomId,
    pub(super) lease: Lease,
    pub(super) outputs: Arc<Outputs>,
}

pub(super) enum Exit {
    Deserted,
    Saved,
    Disowned,
}

impl GameTask {
    pub(super) async fn run(&mut self, mailbox: &mut UnboundedReceiver<Mail>) -> Exit {
        let (mut now, mut longest_tick, mut exit) = (Instant::now(), Duration::ZERO, None);
        let mut alarm = std::pin::pin!(sleep_until((now + IDLE).into()));
        loop {
            while let Some(output) = self.game.poll_output(now) {
                self.outputs.accept(output, self.id, self.lease, &mut longest_tick);
            }
            if let Some(exit) = exit.or_else(|| self.game.is_closed(now).then_some(Exit::Deserted)) {
                return exit;
            }
            let wake = self.game.deadline().unwrap_or_else(|| now + IDLE).into();
            if wake != alarm.deadline() {
                alarm.as_mut().reset(wake);
            }
            let mail = tokio::select! {
                biased;
                () = &mut alarm => None,
                mail = mailbox.recv() => Some(mail.unwrap_or(Mail::Disown)),
            };
            now = Instant::now();
            if mail.is_none() && self.game.handle_timeout(now) {
                longest_tick = longest_tick.max(now.elapsed());
            }
            exit = mail.and_then(|mail| self.read(mail, now));
        }
    }

    fn read(&mut self, mail: Mail, now: Instant) -> Option<Exit> {
        match mail {
            Mail::Message(from, message) => self.game.receive(from, *message, now),
            Mail::Reserve(reserving) => self.reserve(*reserving, now),
            Mail::Connect(connecting, mailbox) => {
                let Connecting { credential, link, reply } = *connecting;
                _ = reply.send(
                    self.game.connect(credential, link, now).map(|id| RoomConnection::new(mailbox, id)),
                );
            }
            Mail::Disconnect { connection, deliberate } => self.game.disconnect(connection, deliberate, now),
            Mail::Save => {
                self.game.save();
                return Some(Exit::Saved);
            }
            Mail::Disown => return Some(Exit::Disowned),
        }
        None
    }

    /// A promise that the room can no longer keep gets no answer, so that quick play looks again.
    fn reserve(&mut self, Reserving { request, is_promised, reply }: Reserving, now: Instant) {
        if !is_promised {
            _ = reply.send(self.game.reserve(request, now).map(|()| self.id.code));
            return;
        }
        let room = self.game.room().listing();
        let is_open = room.phase != Phase::Results && usize::from(room.players) < SEATS;
        let is_kept = is_open && self.game.reserve(request, now).is_ok();
        let listing = self.game.room().listing();
        self.outputs.report(Report::Listing { room: self.id, listing, answers_promise: true });
        if is_kept {
            _ = reply.send(Ok(self.id.code));
        }
    }
}
