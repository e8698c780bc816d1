//! The manager's side: it finds, opens, restores and stops rooms.

use super::directory::{Directory, Entry};
use super::{Destination, Request, RoomId, no_such_room, restarting};
use crate::Shared;
use crate::game::{self, Birth, Mail, Mailbox, Opened};
use crate::gate::Address;
use crate::room::{Room, RoomSetup};
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_store::{Notice, SavedRoom};
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tracing::error;

pub(crate) struct Manager {
    shared: Arc<Shared>,
    directory: Directory<Mailbox>,
    rooms_run: u64,
    /// Set once the server is stopping.
    stopped: Option<oneshot::Sender<()>>,
}

impl Manager {
    pub(crate) fn new(shared: Arc<Shared>, saved: Vec<SavedRoom>) -> Manager {
        let mut manager = Manager { shared, directory: Directory::new(), rooms_run: 0, stopped: None };
        for room in saved {
            manager.restore(room);
        }
        manager
    }

    pub(crate) async fn run(
        mut self,
        mut requests: UnboundedReceiver<Request>,
        mut notices: UnboundedReceiver<Notice>,
    ) {
        loop {
            tokio::select! {
                // A join that has just learnt that a room is here must find it.
                biased;
                Some(notice) = notices.recv() => self.note(notice),
                Some(request) = requests.recv() => self.answer(request),
                else => return,
            }
            if let Some(stopped) = self.stopped.take_if(|_| self.directory.population().rooms == 0) {
                _ = stopped.send(());
            }
        }
    }

    fn note(&mut self, notice: Notice) {
        match notice {
            // The store gives it up again, untouched, with all the others.
            Notice::Adopted(_) if self.shared.stopping.is_cancelled() => {}
            Notice::Adopted(saved) => self.restore(saved),
            Notice::Lost(lease) => self.disown(lease.code),
        }
    }

    fn answer(&mut self, request: Request) {
        match request {
            Request::Join(destination, joining) => match self.find(destination) {
                Ok(mailbox) => _ = mailbox.send(Mail::Join(joining, mailbox.clone())),
                Err(refusal) => _ = joining.reply.send(Err(refusal)),
            },
            Request::Create(setup, by, opened) => match self.allow_new_room(by) {
                Ok(()) => self.open(*setup, Some(opened)),
                Err(refusal) => _ = opened.send(Err(refusal)),
            },
            Request::List(reply) => _ = reply.send(self.directory.listings()),
            Request::Count(reply) => _ = reply.send(self.directory.population()),
            Request::Report(id, listing, kept_promises) => self.directory.update(id, listing, kept_promises),
            Request::Gone(id) => _ = self.directory.remove_exactly(id),
            Request::Stop(reply) => {
                self.stopped = Some(reply);
                for mailbox in self.directory.handles() {
                    _ = mailbox.send(Mail::Save);
                }
            }
        }
    }

    fn find(&mut self, destination: Destination) -> Result<Mailbox, Refusal> {
        self.check_running()?;
        match destination {
            Destination::Code(code) => self.directory.handle(code).cloned().ok_or_else(|| no_such_room(code)),
            Destination::Vacancy(kind, mode) => {
                let none =
                    || Refusal::new(ErrorCode::RoomNotFound, "No room on this server has a free seat.");
                self.directory.promise_seat(kind, mode.name()).cloned().ok_or_else(none)
            }
            Destination::Any(kind, mode, by) => loop {
                if let Some(mailbox) = self.directory.promise_seat(kind, mode.name()) {
                    return Ok(mailbox.clone());
                }
                self.allow_new_room(by)?;
                self.open(RoomSetup::new(kind, mode.clone(), self.shared.settings.physics_hz), None);
            },
        }
    }

    fn check_running(&self) -> Result<(), Refusal> {
        if self.shared.stopping.is_cancelled() { Err(restarting()) } else { Ok(()) }
    }

    fn allow_new_room(&self, by: Address) -> Result<(), Refusal> {
        self.check_running()?;
        self.shared.gate.allow_new_room(by, self.directory.population().rooms as usize, Instant::now())
    }

    fn open(&mut self, setup: RoomSetup, opened: Option<Opened>) {
        let code = loop {
            let code = RoomCode::from_entropy(rand::random());
            if self.directory.handle(code).is_none() {
                break code;
            }
        };
        self.launch(Room::new(code, setup, &self.shared.settings.limits, Instant::now()), Birth::New(opened));
    }

    fn restore(&mut self, SavedRoom { lease, setup, state, journal }: SavedRoom) {
        self.disown(lease.code);
        let limits = &self.shared.settings.limits;
        let room = RoomSetup::restore(&setup, &self.shared.modes)
            .and_then(|setup| Room::restore(lease.code, setup, (&state, journal), limits, Instant::now()));
        match room {
            Ok(room) => self.launch(room, Birth::Restored(lease)),
            Err(cause) => {
                error!(room = %lease.code, %cause, "a saved room cannot be restored, and is left as it is")
            }
        }
    }

    fn launch(&mut self, room: Room, birth: Birth) {
        self.rooms_run += 1;
        let (listing, number) = (room.listing(), self.rooms_run);
        let RoomSetup { kind, public, .. } = *room.setup();
        let handle = game::spawn(&self.shared, RoomId { code: listing.code, number }, room, birth);
        self.directory.insert(Entry { handle, number, kind, public, listing, promised: 0 });
    }

    fn disown(&mut self, code: RoomCode) {
        if let Some(entry) = self.directory.remove(code) {
            _ = entry.handle.send(Mail::Disown);
        }
    }
}
