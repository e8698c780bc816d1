//! A worker's loop, its queue of commands, and the two ways in which it sleeps. Each tick takes all its sockets' input,
//! runs the rooms that are due, and sends all their frames.

use super::clients::{Clients, Input};
use super::command::{RoomCommand, RoomId};
use super::scheduler::Scheduler;
use super::task::GameTask;
use crate::datagrams::{Delivery, Offers};
use crate::game::Ticker;
use crate::link::{LaneNumber, LinkId, LinkSender, StreamId};
use crate::refusals::restarting;
use crate::socket::Borrowed;
use brickpong_io::Driver;
use brickpong_protocol::{Refusal, ServerMessage};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, fence};
use std::sync::{Arc, mpsc};
use std::task::Waker;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// While anything is going on, sockets are read at least this often. It is the usual rate of the physics tickers.
pub(crate) const POLL_HZ: u16 = 120;

/// What other threads can ask of a worker.
pub(super) enum WorkerCommand {
    /// Keep this room's commands until a `Start` or an `Abandon` comes.
    Expect(RoomId),
    Start(Box<GameTask>),
    /// The room could not be opened. Its commands get this refusal, or else no answer.
    Abandon(RoomId, Option<Refusal>),
    Room(RoomId, RoomCommand),
    /// Carry this socket's messages to its room on another node.
    Relay(Box<Borrowed>, LinkSender, LaneNumber, StreamId),
    FromOwner(LinkId, LaneNumber, Vec<u8>),
    FromEdge(LinkId, Vec<u8>),
    LinkEnded(LinkId),
    /// The UDP port is open.
    BeginOffering(Arc<Offers>),
    Datagrams(Vec<Delivery>),
    /// The bans or the name locks have changed.
    Moderate,
    Announce(Box<ServerMessage>),
    /// Save and end every room. The sender is dropped once the store has their checkpoints.
    HandOn(oneshot::Sender<()>),
    /// Send the remaining clients away, and end the thread. The sender is dropped once that is done.
    Stop(oneshot::Sender<()>),
}

pub(super) struct Worker {
    driver: Box<dyn Driver>,
    inbox: Inbox<WorkerCommand>,
    scheduler: Scheduler,
    clients: Clients,
    inputs: Vec<Input>,
    poll: Ticker,
    /// The last look at the sockets found input, so the next probably will.
    has_traffic: bool,
}

impl Worker {
    pub(super) fn new(
        driver: Box<dyn Driver>,
        inbox: Inbox<WorkerCommand>,
        scheduler: Scheduler,
        clients: Clients,
        epoch: Instant,
    ) -> Worker {
        let poll = Ticker::new(epoch, POLL_HZ, Instant::now());
        Worker { driver, inbox, scheduler, clients, inputs: Vec::new(), poll, has_traffic: false }
    }

    pub(super) fn run(mut self) {
        loop {
            let (now, is_tick) = self.sleep();
            if is_tick {
                self.has_traffic = self.clients.read_sockets(&mut *self.driver, now, &mut self.inputs);
                self.apply_inputs(now);
            }
            let stopping = self.read_commands(now);
            if is_tick {
                self.clients.beat(now);
                self.scheduler.tick(now, &mut self.clients);
            }
            self.flush(now);
            self.scheduler.recorder.store_checkpoints();
            if stopping.is_some() {
                return;
            }
        }
    }

    /// Sleeps until there is work. Gives the time at which it woke, and false if that was only for a command.
    fn sleep(&mut self) -> (Instant, bool) {
        let deadline = self.scheduler.deadline();
        let next_tick = deadline.map_or(self.poll.next(), |deadline| deadline.min(self.poll.next()));
        // A little slack, because the rooms' grid and this one may differ by a rounding.
        let is_due_soon =
            deadline.is_some_and(|deadline| deadline <= self.poll.next() + Duration::from_millis(1));
        let is_polling = is_due_soon || self.has_traffic || self.clients.has_backlog();
        if is_polling {
            self.inbox.sleep(next_tick);
        } else {
            let until = [deadline, self.clients.next_beat(), self.clients.next_path_deadline()]
                .into_iter()
                .flatten()
                .min();
            self.inbox.wait_on_sockets(&mut *self.driver, until);
        }
        let now = Instant::now();
        self.poll.take_due(now);
        (now, !is_polling || now >= next_tick)
    }

    /// Gives what to drop once the worker has stopped, if it was told to.
    fn read_commands(&mut self, now: Instant) -> Option<oneshot::Sender<()>> {
        while let Some(command) = self.inbox.next() {
            let clients = &mut self.clients;
            match command {
                WorkerCommand::Expect(room) => self.scheduler.expect(room),
                WorkerCommand::Start(task) => self.scheduler.start(*task, now, clients),
                WorkerCommand::Abandon(room, refusal) => self.scheduler.abandon(room, refusal),
                WorkerCommand::Room(room, command) => self.scheduler.deliver(room, command, now, clients),
                WorkerCommand::Relay(socket, link, lane, stream) => {
                    clients.relay(*socket, link, lane, stream)
                }
                WorkerCommand::FromOwner(link, lane, records) => {
                    clients.read_from_owner(link, lane, &records, now)
                }
                WorkerCommand::FromEdge(link, records) => {
                    clients.read_from_edge(link, &records, &mut self.inputs)
                }
                WorkerCommand::LinkEnded(link) => clients.lose_link(link),
                WorkerCommand::BeginOffering(offers) => clients.begin_offering(offers),
                WorkerCommand::Datagrams(deliveries) => {
                    clients.read_deliveries(deliveries, now, &mut self.inputs)
                }
                WorkerCommand::Moderate => self.scheduler.moderate(now, clients),
                WorkerCommand::Announce(message) => clients.send_to_all(&message),
                WorkerCommand::HandOn(_done) => self.scheduler.hand_on_all(now, clients),
                WorkerCommand::Stop(stopped) => {
                    clients.end_all(&restarting());
                    return Some(stopped);
                }
            }
            clients.start_new_sockets(&mut *self.driver, now, &mut self.inputs);
            self.apply_inputs(now);
        }
        None
    }

    /// Writes all frames. It repeats, because a room that hears of a client's end has more to send.
    fn flush(&mut self, now: Instant) {
        loop {
            self.clients.flush(&mut *self.driver, now, &mut self.inputs);
            if self.inputs.is_empty() {
                return;
            }
            self.apply_inputs(now);
        }
    }

    fn apply_inputs(&mut self, now: Instant) {
        self.scheduler.apply(&mut self.inputs, now, &mut self.clients);
    }
}

/// A worker's queue of commands. It is unbounded, because every sender is held to a rate.
pub(super) struct Inbox<T> {
    commands: mpsc::Receiver<T>,
    peeked: Option<T>,
    waits_on_sockets: Arc<AtomicBool>,
}

pub(super) struct InboxSender<T> {
    commands: mpsc::Sender<T>,
    waits_on_sockets: Arc<AtomicBool>,
    driver: Waker,
    thread: Thread,
}

impl<T> Inbox<T> {
    /// Call it on the worker's thread.
    pub(super) fn new(driver: &dyn Driver) -> (InboxSender<T>, Inbox<T>) {
        let (sender, commands) = mpsc::channel();
        let inbox = Inbox { commands, peeked: None, waits_on_sockets: Arc::default() };
        let waits_on_sockets = inbox.waits_on_sockets.clone();
        (
            InboxSender {
                commands: sender,
                waits_on_sockets,
                driver: driver.waker(),
                thread: thread::current(),
            },
            inbox,
        )
    }

    pub(super) fn next(&mut self) -> Option<T> {
        self.peeked.take().or_else(|| self.commands.try_recv().ok())
    }

    /// Sleeps until this time or an urgent command, whatever the sockets receive.
    pub(super) fn sleep(&self, until: Instant) {
        thread::park_timeout(until.saturating_duration_since(Instant::now()));
    }

    /// Sleeps until this time, any input or any command.
    fn wait_on_sockets(&mut self, driver: &mut dyn Driver, until: Option<Instant>) {
        self.waits_on_sockets.store(true, SeqCst);
        // This fence pairs with the one in `send`: either this sees the command, or its sender sees the flag.
        fence(SeqCst);
        self.peeked = self.commands.try_recv().ok();
        if self.peeked.is_none() {
            driver.wait(until.map(|until| until.saturating_duration_since(Instant::now())));
        }
        self.waits_on_sockets.store(false, SeqCst);
    }
}

impl<T> InboxSender<T> {
    /// Queues a command. A worker that is ticking reads it on its next tick, and one that has stopped drops it.
    pub(super) fn send(&self, command: T) {
        _ = self.commands.send(command);
        fence(SeqCst);
        if self.waits_on_sockets.swap(false, SeqCst) {
            self.driver.wake_by_ref();
        }
    }

    pub(super) fn send_urgently(&self, command: T) {
        self.send(command);
        self.thread.unpark();
    }
}
