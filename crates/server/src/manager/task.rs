//! The manager's task: it finds, opens, restores and stops rooms.

use super::directory::{Directory, Entry};
use super::factory::{RoomFactory, random_code};
use super::handle::{Destination, ManagerCommand, RoomSearch};
use crate::admission::{Address, NewRoomLimiter, Permit};
use crate::modes::room_cost;
use crate::refusals::{drained, no_such_room, restarting};
use crate::room::{ModeQuery, PlayerForm, Room, RoomSetup, Roster};
use crate::sharing::ModeLibrary;
use crate::worker::{GameSpawner, Mailbox, Reply, Report, RoomCommand, RoomId, RoomOrigin};
use brickpong_protocol::admin::RoomSummary;
use brickpong_protocol::{ErrorCode, Refusal, RoomCode};
use brickpong_sim::Mode;
use brickpong_store::{Lease, Notice, SavedRoom, UnreadableRooms};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::{error, warn};

struct OpenRoom {
    mailbox: Mailbox,
    roster: Roster,
    /// Counts the room against the address that opened it. A restored room counts against none.
    permit: Option<Permit>,
}

type Lookup = (RoomId, ModeQuery, Result<Arc<Mode>, Refusal>);

pub(crate) struct Manager {
    factory: RoomFactory,
    spawner: GameSpawner,
    limiter: NewRoomLimiter,
    library: ModeLibrary,
    /// For the hosts who have chosen a shared mode.
    lookups: JoinSet<Lookup>,
    /// What waits for the database: results that are yet to be told, players' forms, and rooms that are being given up.
    store_calls: JoinSet<()>,
    /// Once this is cancelled, every request for a room is refused.
    stopping: CancellationToken,
    /// Every room is handed on, and none is opened.
    is_draining: bool,
    directory: Directory<OpenRoom>,
    rooms_run: u64,
    /// Told once the last room is saved.
    stopped: Option<oneshot::Sender<()>>,
}

impl Manager {
    pub(crate) fn new(
        factory: RoomFactory,
        spawner: GameSpawner,
        limiter: NewRoomLimiter,
        library: ModeLibrary,
        stopping: CancellationToken,
    ) -> Manager {
        Manager {
            factory,
            spawner,
            limiter,
            library,
            lookups: JoinSet::new(),
            store_calls: JoinSet::new(),
            stopping,
            is_draining: false,
            directory: Directory::new(),
            rooms_run: 0,
            stopped: None,
        }
    }

    pub(crate) async fn run(
        mut self,
        mut requests: UnboundedReceiver<ManagerCommand>,
        mut reports: UnboundedReceiver<Report>,
        mut notices: UnboundedReceiver<Notice>,
    ) {
        loop {
            tokio::select! {
                // A request must see all that its sender has learnt: that a room is here, or is gone.
                biased;
                Some(notice) = notices.recv() => self.handle_notice(notice),
                Some(report) = reports.recv() => self.handle_report(report),
                Some(Ok(lookup)) = self.lookups.join_next() => self.deliver_mode(lookup),
                Some(_) = self.store_calls.join_next() => {}
                Some(request) = requests.recv() => self.handle_command(request),
                else => return,
            }
            if let Some(stopped) = self.stopped.take_if(|_| self.directory.population().rooms == 0) {
                _ = stopped.send(());
            }
        }
    }

    pub(crate) fn restore(&mut self, saved: SavedRoom) {
        let lease = saved.lease;
        self.disown(lease.code);
        match self.factory.restore(saved, Instant::now()) {
            Ok(room) => self.spawn(room, RoomOrigin::Restored(lease), None),
            Err(cause) => {
                self.store_calls.spawn(give_up(
                    self.spawner.store.unreadable_rooms(),
                    lease,
                    cause.to_string(),
                ));
            }
        }
    }

    fn handle_notice(&mut self, notice: Notice) {
        match notice {
            // The store gives it up again, untouched, with all the others.
            Notice::Adopted(_) if self.stopping.is_cancelled() => {}
            Notice::Adopted(saved) if self.is_draining => self.spawner.store.hand_on(saved.lease),
            Notice::Adopted(saved) => self.restore(saved),
            Notice::Lost(lease) => self.disown(lease.code),
        }
    }

    fn handle_report(&mut self, report: Report) {
        match report {
            Report::Listing { room, listing, answers_promise } => {
                self.directory.update(room, listing, answers_promise.into())
            }
            Report::Roster(room, roster) => {
                self.directory.set_public(room, roster.is_listed);
                if let Some(open) = self.directory.handle_mut(room) {
                    open.roster = roster;
                }
            }
            Report::FindMode { room, query } => {
                let library = self.library.clone();
                self.lookups.spawn(async move {
                    let found = library.find_board(Some(&query.name), query.board.as_ref()).await;
                    (room, query, found)
                });
            }
            Report::SyncForm(room, PlayerForm { player, mode, form }) => {
                let Some(open) = self.directory.handle_mut(room) else { return };
                let (history, mailbox) = (self.spawner.store.history().clone(), open.mailbox.clone());
                self.store_calls.spawn(async move {
                    if let Ok(Some(newer)) = history.sync_form(player, &mode, form).await {
                        mailbox.send(RoomCommand::Form(player, newer));
                    }
                });
            }
            Report::AwaitsStore(room, lease) => {
                let Some(open) = self.directory.handle_mut(room) else { return };
                let (store, mailbox) = (self.spawner.store.clone(), open.mailbox.clone());
                self.store_calls.spawn(async move {
                    if store.all_written(lease).await {
                        mailbox.send(RoomCommand::Stored);
                    }
                });
            }
            Report::Gone(room) => _ = self.directory.remove_exactly(room),
        }
    }

    /// A room is admitted again for a mode that costs more than any that it has had.
    fn deliver_mode(&mut self, (room, query, mut found): Lookup) {
        let Some(mut entry) = self.directory.remove_exactly(room) else { return };
        if let Some(cost) = found.as_deref().ok().map(room_cost).filter(|&cost| cost > entry.cost) {
            let (permit, others) = (entry.handle.permit.as_mut(), self.directory.cost());
            match self.limiter.allow_costlier(permit, cost, others, Instant::now()) {
                Ok(()) => entry.cost = cost,
                Err(refusal) => found = Err(refusal),
            }
        }
        entry.handle.mailbox.send(RoomCommand::Mode(query, found));
        self.directory.insert(entry);
    }

    fn handle_command(&mut self, request: ManagerCommand) {
        match request {
            ManagerCommand::Reserve(destination, reserving) => match self.find(destination) {
                Ok(mailbox) => mailbox.send(RoomCommand::Reserve(reserving)),
                Err(refusal) => _ = reserving.reply.send(Err(refusal)),
            },
            ManagerCommand::Connect(code, connecting) => match self.find(Destination::Code(code)) {
                Ok(mailbox) => mailbox.send(RoomCommand::Connect(connecting)),
                Err(refusal) => _ = connecting.reply.send(Err(refusal)),
            },
            ManagerCommand::Create(setup, by, reply) => match self.allow_new_room(by, room_cost(&setup.mode))
            {
                Ok(permit) => self.open(*setup, Some(reply), permit),
                Err(refusal) => _ = reply.send(Err(refusal)),
            },
            ManagerCommand::Admit(by, reply) => _ = reply.send(self.count_new_room(by, 1).map(drop)),
            ManagerCommand::List(reply) => _ = reply.send(self.directory.listings()),
            ManagerCommand::Count(reply) => _ = reply.send(self.directory.population()),
            ManagerCommand::Search(search, reply) => _ = reply.send(self.search(&search)),
            ManagerCommand::Forward(code, command) => {
                if let Some(room) = self.directory.handle(code) {
                    room.mailbox.send(command);
                }
            }
            ManagerCommand::Drain(is_draining, reply) => {
                self.set_draining(is_draining);
                _ = reply.send(());
            }
            ManagerCommand::Stop(reply) => {
                self.stopped = Some(reply);
                for room in self.directory.handles() {
                    room.mailbox.send(RoomCommand::Save);
                }
            }
        }
    }

    fn search(&self, RoomSearch { term, after, limit }: &RoomSearch) -> Vec<RoomSummary> {
        let found =
            self.directory.after(*after).filter(|room| term.finds(&room.listing, &room.handle.roster));
        found.take(*limit).map(|room| room.handle.roster.summary(&room.listing)).collect()
    }

    fn set_draining(&mut self, is_draining: bool) {
        self.is_draining = is_draining;
        if is_draining {
            self.spawner.store.begin_draining();
            self.directory.handles().for_each(|room| room.mailbox.send(RoomCommand::HandOn));
        } else if !self.stopping.is_cancelled() {
            self.spawner.store.end_draining();
        }
    }

    fn find(&mut self, destination: Destination) -> Result<Mailbox, Refusal> {
        self.check_running()?;
        match destination {
            Destination::Code(code) => {
                self.directory.handle(code).map(|room| room.mailbox.clone()).ok_or_else(|| no_such_room(code))
            }
            Destination::Vacancy(kind, mode) => {
                let none =
                    || Refusal::new(ErrorCode::RoomNotFound, "No room on this server has a free seat.");
                self.directory
                    .promise_seat(kind, mode.name())
                    .map(|room| room.mailbox.clone())
                    .ok_or_else(none)
            }
            Destination::Any(kind, mode, by) => loop {
                if let Some(room) = self.directory.promise_seat(kind, mode.name()) {
                    return Ok(room.mailbox.clone());
                }
                let permit = self.allow_new_room(by, room_cost(&mode))?;
                self.open(self.factory.usual_setup(kind, mode.clone()), None, permit);
            },
        }
    }

    fn check_running(&self) -> Result<(), Refusal> {
        if self.stopping.is_cancelled() { Err(restarting()) } else { Ok(()) }
    }

    fn allow_new_room(&mut self, by: Address, cost: u32) -> Result<Permit, Refusal> {
        if self.is_draining { Err(drained()) } else { self.count_new_room(by, cost) }
    }

    /// A booked room counts too, though another node may be the one to run it.
    fn count_new_room(&mut self, by: Address, cost: u32) -> Result<Permit, Refusal> {
        self.check_running()?;
        self.limiter.allow(by, cost, self.directory.cost(), Instant::now())
    }

    fn open(&mut self, setup: RoomSetup, reply: Option<Reply<RoomCode>>, permit: Permit) {
        let code = loop {
            let code = random_code();
            if self.directory.handle(code).is_none() {
                break code;
            }
        };
        self.spawn(self.factory.open(code, setup, Instant::now()), RoomOrigin::New(reply), Some(permit));
    }

    fn spawn(&mut self, room: Room, origin: RoomOrigin, permit: Option<Permit>) {
        self.rooms_run += 1;
        let (listing, roster, number) = (room.listing(), room.roster(), self.rooms_run);
        let (kind, public) = (room.setup().kind, room.is_listed());
        let cost = room_cost(&room.setup().mode);
        let mailbox = self.spawner.spawn(RoomId { code: listing.code, number }, room, origin);
        let handle = OpenRoom { mailbox, roster, permit };
        self.directory.insert(Entry { handle, number, kind, public, listing, promised: 0, cost });
    }

    fn disown(&mut self, code: RoomCode) {
        if let Some(entry) = self.directory.remove(code) {
            entry.handle.mailbox.send(RoomCommand::Disown);
        }
    }
}

/// Gives up a room that this node cannot read. It keeps trying while the database is out of reach.
async fn give_up(unreadable: UnreadableRooms, lease: Lease, cause: String) {
    let room = lease.code;
    loop {
        match unreadable.give_up(lease, &cause).await {
            Ok(true) => return error!(%room, cause, "no node can read a saved room, so it is set aside"),
            Ok(false) => {
                return warn!(%room, cause, "this node cannot read a saved room, and leaves it to the others");
            }
            Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
        }
    }
}
