//! A worker's queue of commands, and the two ways in which it sleeps.

use brickpong_io::Driver;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, fence};
use std::sync::mpsc;
use std::task::Waker;
use std::thread::{self, Thread};
use std::time::Instant;

/// Unbounded, because every sender is held to a rate.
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

    /// Sockets do not end this sleep. An urgent command does.
    pub(super) fn sleep(&self, until: Instant) {
        thread::park_timeout(until.saturating_duration_since(Instant::now()));
    }

    /// Any input or command ends this one.
    pub(super) fn wait_on_sockets(&mut self, driver: &mut dyn Driver, until: Option<Instant>) {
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
    /// A worker that is ticking reads it on its next tick. One that has stopped drops it.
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
