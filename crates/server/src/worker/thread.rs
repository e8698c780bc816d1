//! A worker's loop. Each tick takes all its sockets' input, runs the rooms that are due, and sends all their frames.

use super::clients::{Clients, Input};
use super::inbox::Inbox;
use super::order::Order;
use super::scheduler::Scheduler;
use crate::game::Ticker;
use crate::refusals::restarting;
use brickpong_io::Driver;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// While anything is going on, sockets are read at least this often. It is the usual rate of the physics tickers.
const POLL_HZ: u16 = 120;

pub(super) struct Worker {
    driver: Box<dyn Driver>,
    inbox: Inbox<Order>,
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
        inbox: Inbox<Order>,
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
            let stopping = self.read_orders(now);
            if is_tick {
                self.clients.beat(now);
                self.scheduler.tick(now, &mut self.clients);
            }
            self.flush(now);
            self.scheduler.outlet.store_checkpoints();
            if stopping.is_some() {
                return;
            }
        }
    }

    /// Gives the time at which it woke, and false if that was only for an order.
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
            let until = [deadline, self.clients.next_beat()].into_iter().flatten().min();
            self.inbox.wait_on_sockets(&mut *self.driver, until);
        }
        let now = Instant::now();
        self.poll.take_due(now);
        (now, !is_polling || now >= next_tick)
    }

    /// Gives what to drop once the worker has stopped, if it was told to.
    fn read_orders(&mut self, now: Instant) -> Option<oneshot::Sender<()>> {
        while let Some(order) = self.inbox.next() {
            let clients = &mut self.clients;
            match order {
                Order::Expect(room) => self.scheduler.expect(room),
                Order::Start(task) => self.scheduler.start(*task, now, clients),
                Order::Abandon(room, refusal) => self.scheduler.abandon(room, refusal),
                Order::Mail(room, mail) => self.scheduler.deliver(room, mail, now, clients),
                Order::Relay(socket, link, lane, stream) => clients.relay(*socket, link, lane, stream),
                Order::FromOwner(link, lane, records) => clients.read_from_owner(link, lane, &records, now),
                Order::FromEdge(link, records) => clients.read_from_edge(link, &records, &mut self.inputs),
                Order::LinkEnded(link) => clients.lose_link(link),
                Order::Moderate => self.scheduler.moderate(now, clients),
                Order::Announce(message) => clients.send_to_all(&message),
                Order::HandOn(_done) => self.scheduler.hand_on_all(now, clients),
                Order::Stop(stopped) => {
                    clients.end_all(&restarting());
                    return Some(stopped);
                }
            }
            clients.start_new_sockets(&mut *self.driver, now, &mut self.inputs);
            self.apply_inputs(now);
        }
        None
    }

    /// A room that hears of a client's end has more to send.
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
