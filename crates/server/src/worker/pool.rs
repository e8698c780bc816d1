//! Starting the workers, and choosing the one for a room or a relayed client.

use super::clients::Clients;
use super::command::RoomId;
use super::scheduler::Scheduler;
use super::task::Recorder;
use super::thread::{Inbox, InboxSender, Worker, WorkerCommand};
use crate::datagrams::{Delivery, Offers};
use crate::link::{LaneNumber, LinkId, LinkSender, StreamId};
use crate::socket::Borrowed;
use brickpong_io::Backend;
use brickpong_protocol::{Announcement, ServerMessage};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{io, process};
use tokio::sync::oneshot;

/// The way to the workers. They stop when its last clone is dropped.
#[derive(Clone)]
pub(crate) struct Workers(Arc<[Handle]>);

struct Handle(InboxSender<WorkerCommand>);

impl Workers {
    /// `epoch` is the origin of the rooms' tickers.
    pub(crate) fn start(
        count: u16,
        backend: Backend,
        epoch: Instant,
        recorder: impl Fn() -> Recorder,
    ) -> io::Result<Workers> {
        let mut threads = Vec::new();
        let handles = (0..count).map(|number| start(number, backend, epoch, recorder(), &mut threads));
        let started = handles.collect::<io::Result<_>>().map(Workers);
        if started.is_err() {
            // The workers that did start stop now that their handles are gone. Wait for them, as the next try may need
            // what they hold.
            threads.into_iter().for_each(|thread| drop(thread.join()));
        }
        started
    }

    /// The worker of a room, and the room's number among that worker's rooms. Rooms go to the workers in turn.
    pub(super) fn of_room(&self, room: RoomId) -> (&InboxSender<WorkerCommand>, u64) {
        let count = self.0.len() as u64;
        (&self.0[(room.number % count) as usize].0, room.number / count)
    }

    /// The owner's worker is the one that has the lane's number. The edge gives a whole lane to one worker, so that
    /// a room's frame is read once.
    fn of_lane(&self, lane: LaneNumber) -> &InboxSender<WorkerCommand> {
        &self.0[usize::from(lane) % self.0.len()].0
    }

    pub(crate) fn relay(&self, socket: Borrowed, link: LinkSender, lane: LaneNumber, stream: StreamId) {
        self.of_lane(lane).send(WorkerCommand::Relay(Box::new(socket), link, lane, stream));
    }

    pub(crate) fn pass_from_owner(&self, link: LinkId, lane: LaneNumber, records: &[u8]) {
        self.of_lane(lane).send_urgently(WorkerCommand::FromOwner(link, lane, records.to_vec()));
    }

    /// Inputs count only from the next tick, so they do not wake a worker that is between ticks.
    pub(crate) fn pass_from_edge(&self, link: LinkId, lane: LaneNumber, records: &[u8]) {
        self.of_lane(lane).send(WorkerCommand::FromEdge(link, records.to_vec()));
    }

    pub(crate) fn lose_link(&self, link: LinkId) {
        self.0.iter().for_each(|worker| worker.0.send(WorkerCommand::LinkEnded(link)));
    }

    pub(crate) fn begin_offering(&self, offers: &Arc<Offers>) {
        self.0.iter().for_each(|worker| worker.0.send(WorkerCommand::BeginOffering(offers.clone())));
    }

    /// Like inputs from an edge, these do not wake a worker that is between ticks.
    pub(crate) fn pass_datagrams(&self, worker: u16, deliveries: Vec<Delivery>) {
        self.0[usize::from(worker)].0.send(WorkerCommand::Datagrams(deliveries));
    }

    /// Has every room act on the bans and name locks.
    pub(crate) fn moderate(&self) {
        self.0.iter().for_each(|worker| worker.0.send(WorkerCommand::Moderate));
    }

    /// Sends an announcement to everyone in this node's rooms.
    pub(crate) fn announce(&self, announcement: &Announcement) {
        for worker in self.0.iter() {
            worker
                .0
                .send(WorkerCommand::Announce(Box::new(ServerMessage::Announcement(announcement.clone()))));
        }
    }

    /// Returns when every room has stopped, and the store has its last checkpoint.
    pub(crate) async fn hand_on_rooms(&self) {
        for worker in self.0.iter() {
            let (sender, done) = oneshot::channel();
            worker.0.send_urgently(WorkerCommand::HandOn(sender));
            _ = done.await;
        }
    }

    /// Returns when every client has been sent away.
    pub(crate) async fn stop(&self) {
        for stopped in self.0.iter().map(Handle::stop).collect::<Vec<_>>() {
            _ = stopped.await;
        }
    }
}

impl Handle {
    fn stop(&self) -> oneshot::Receiver<()> {
        let (sender, stopped) = oneshot::channel();
        self.0.send_urgently(WorkerCommand::Stop(sender));
        stopped
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        drop(self.stop());
    }
}

fn start(
    number: u16,
    backend: Backend,
    epoch: Instant,
    recorder: Recorder,
    threads: &mut Vec<JoinHandle<()>>,
) -> io::Result<Handle> {
    let (report, started) = mpsc::channel();
    let thread = thread::Builder::new().name(format!("worker-{number}")).spawn(move || {
        // A ring belongs to the thread that made it.
        let driver = match backend.open() {
            Ok(driver) => driver,
            Err(error) => return drop(report.send(Err(error))),
        };
        let (sender, inbox) = Inbox::new(&*driver);
        _ = report.send(Ok(Handle(sender)));
        let worker = Worker::new(driver, inbox, Scheduler::new(recorder), Clients::new(number), epoch);
        // A dead worker's rooms would keep their leases and never tick. After an abort they resume from checkpoints.
        if catch_unwind(AssertUnwindSafe(|| worker.run())).is_err() {
            process::abort();
        }
    })?;
    threads.push(thread);
    started.recv().map_err(io::Error::other)?
}
